// Paints the slices of one track.
import {colourOf, rgbOf, workColour} from './colours.js';
import {GUTTER} from './plot.js';
import {Strip} from './strip.js';
import {touching} from './trace.js';
/** @import {Plot} from './plot.js' */
/** @import {Shape, Track} from './trace.js' */

export const SLICE_HEIGHT = 17;
const DIMMED = 0.18;
const HELD = 0.45; // the opacity of an instruction while the unit flag holds it

/** @param {Shape} shape */
function isSync({kind}) {
  return kind === 'wait' || kind === 'signal';
}

export class SlicePainter {
  #strip = new Strip();
  /** @type {Map<string, Int32Array>} the colour of each shape, by pipe and scheme */
  #palettes = new Map();
  /** @type {Map<string, number>} */
  #labelWidths = new Map();

  /** @param {Plot} plot */
  constructor(plot) {
    this.plot = plot;
    this.view = plot.view;
  }

  /** @param {Track} track @param {number} y */
  paint(track, y) {
    const [first, last] = touching(track, this.view.from, this.view.to);
    this.#paintBodies(track, y, first, last);
    // A search has dimmed all but its matches, which must stay in sight.
    if (this.view.pathLit && !this.view.search) this.#dimOffPath(track, y);
    this.#paintMarks(track, y, first, last);
  }

  /** @param {Track} track @param {number} y @param {number} first @param {number} last */
  #paintBodies(track, y, first, last) {
    const {view, plot} = this;
    const palette = this.#paletteOf(track.pipe);
    const matches = view.search?.matchesOn(track);
    const accent = rgbOf(plot.theme.link);
    const {begin, end, held, shape} = track;
    const strip = this.#strip;
    strip.start(plot.deviceWidth, view.from, view.to);
    for (let i = first; i < last; ++i) {
      const found = matches?.[shape[i]];
      // A wait's grey would not stand out, and a signal has no width.
      if (found && isSync(view.trace.shapes[shape[i]])) {
        strip.add(begin[i], end[i], accent, 1, 3);
        continue;
      }
      const opacity = found === false ? DIMMED : 1;
      if (held[i] > 0) strip.add(begin[i], begin[i] + held[i], palette[shape[i]], opacity * HELD);
      strip.add(begin[i] + held[i], end[i], palette[shape[i]], opacity, found ? 2 : 0);
    }
    strip.stretchOnto(plot.context, GUTTER, y, plot.width, SLICE_HEIGHT);
  }

  /**
   * Lays the paper's colour over the gaps between this track's parts of the path.
   * @param {Track} track @param {number} y
   */
  #dimOffPath(track, y) {
    const {view, plot} = this;
    const {critical} = view.trace;
    const paper = rgbOf(plot.theme.paper);
    const [first, last] = touching(critical, view.from, view.to);
    this.#strip.start(plot.deviceWidth, view.from, view.to);
    let time = view.from;
    for (let i = first; i < last; ++i) {
      if (critical.track[i] !== track.number || critical.kind[i] !== 0) continue;
      this.#strip.add(time, critical.begin[i], paper, 0.72);
      time = critical.end[i];
    }
    this.#strip.add(time, view.to, paper, 0.72);
    this.#strip.stretchOnto(plot.context, GUTTER, y, plot.width, SLICE_HEIGHT);
  }

  /**
   * The edges and names of the slices that have room, and signals if they are few.
   * @param {Track} track @param {number} y @param {number} first @param {number} last
   */
  #paintMarks(track, y, first, last) {
    const {view, plot} = this;
    const {theme, context} = plot;
    const {begin, end} = track;
    const narrowest = (4 * view.span) / plot.width;
    const showSignals = last - first < plot.width / 12;
    context.font = `11px ${theme.font}`;
    for (let index = first; index < last; ++index) {
      const wide = end[index] - begin[index] >= narrowest;
      if (!wide && !showSignals) continue;
      const shape = view.trace.shapes[track.shape[index]];
      const left = plot.xOf(track.begin[index]);
      const right = plot.xOf(track.end[index]);
      if (shape.kind === 'signal') plot.fill(colourOf(shape.flight), Math.round(right) - 1, y + SLICE_HEIGHT, 2, 3);
      if (!wide || !shape.finished) continue;
      plot.fill(theme.paper, Math.round(right) - 1, y, 1, SLICE_HEIGHT);

      const x = Math.max(left, GUTTER) + 4;
      const label = [shape.name, shape.name.split('(')[0]].find((text) => x + this.#widthOf(text) + 3 < right);
      if (!label) continue;
      const found = view.search?.has({track, index});
      const dimmed =
        found === false ||
        (view.pathLit && 2 * view.trace.criticalCycles({track, index}) < track.end[index] - track.begin[index]);
      const held = plot.xOf(begin[index] + track.held[index]) > x + this.#widthOf(label) / 2;
      const onGrey = dimmed || (isSync(shape) && !found);
      context.fillStyle = onGrey ? theme.muted : held ? theme.ink : '#fff';
      context.fillText(label, x, y + SLICE_HEIGHT / 2 + 0.5);
    }
  }

  /** @param {string} label */
  #widthOf(label) {
    const width = this.#labelWidths.get(label) ?? this.plot.context.measureText(label).width;
    this.#labelWidths.set(label, width);
    return width;
  }

  /** @param {string} pipe */
  #paletteOf(pipe) {
    const {view} = this;
    const {wait} = this.plot.theme;
    const key = `${pipe} ${view.byStage} ${wait}`;
    const palette =
      this.#palettes.get(key) ??
      Int32Array.from(view.trace.shapes, (shape) => rgbOf(isSync(shape) ? wait : workColour(view, pipe, shape)));
    this.#palettes.set(key, palette);
    return palette;
  }
}
