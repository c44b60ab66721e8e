// The map of one AI core's buffers, on the timeline's axis: addresses upwards, and live data in its writer's colour.
import {rgbOf, workColour} from './colours.js';
import {chooser, el} from './dom.js';
import {byteSize, percent, share} from './format.js';
import {liveRanges, peakBytes} from './live_ranges.js';
import {GUTTER, Plot} from './plot.js';
/** @import {LiveRange} from './live_ranges.js' */
/** @import {Hit} from './plot.js' */
/** @import {View} from './view.js' */

/**
 * @typedef {object} Band one buffer
 * @property {string} name
 * @property {LiveRange[]} ranges
 * @property {number} capacity
 * @property {number} peak
 * @property {number} extent the addresses that are drawn: up to the highest in use
 * @property {number} top
 * @property {number} height
 */

const BAND_HEIGHTS = new Map([
  ['L1', 56],
  ['L0A', 32],
  ['L0B', 32],
  ['L0C', 32],
  ['UB', 64],
]);
const BAND_GAP = 4;
const LABEL_HEIGHT = 14;

/** @param {{extent: number, capacity: number}} band */
function axisOf({extent, capacity}) {
  return `addresses up to ${byteSize(extent)}, the highest in use, of ${byteSize(capacity)}`;
}

export class BufferMap {
  /** @type {Band[]} */
  #bands = [];
  #aiCore = '';
  #pixels = new ImageData(1, 1);
  /** @type {Map<string, Set<string>>} the spaces that are used, by core */
  #used = new Map();

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    for (const {core, space} of view.trace.shapes.flatMap((shape) => shape.uses)) {
      if (BAND_HEIGHTS.has(space)) this.#used.set(core, (this.#used.get(core) ?? new Set()).add(space));
    }
    const aiCores = [...new Set([...this.#used.keys()].map((core) => core.split('.')[0]))].sort((a, b) =>
      a.localeCompare(b, 'en', {numeric: true}),
    );
    this.plot = new Plot(view, 'buffer-map', 'Live data in the buffers over time', () => this.#paint());
    this.plot.followPointer((x, y) => this.#hitAt(x, y));
    this.element = el(
      'div',
      {id: 'buffers'},
      el(
        'h3',
        {},
        'Buffers',
        el('small', {}, 'live data by address, from a write to its last read; the peak is a share of the whole buffer'),
        aiCores.length > 1 && chooser('AI core', aiCores, (aiCore) => this.#showAiCore(aiCore)),
      ),
      aiCores.length > 0 ? this.plot.canvas : el('p', 'muted', 'No traced instruction touches a buffer.'),
    );
    if (aiCores.length > 0) this.#showAiCore(aiCores[0]);
    view.on('select', () => {
      const aiCore = view.selected?.track.core.split('.')[0] ?? '';
      if (aiCore !== this.#aiCore && aiCores.includes(aiCore)) this.#showAiCore(aiCore);
    });
  }

  /** @param {string} aiCore */
  #showAiCore(aiCore) {
    const {trace} = this.view;
    const select = this.element.querySelector('select');
    this.#aiCore = aiCore;
    if (select) select.value = aiCore;
    let top = 0;
    this.#bands = [];
    for (const core of [...this.#used.keys()].filter((name) => name.startsWith(`${aiCore}.`)).sort()) {
      for (const [space, height] of BAND_HEIGHTS) {
        if (!this.#used.get(core)?.has(space)) continue;
        const ranges = liveRanges(trace, core, space);
        const extent = ranges.reduce((most, {end}) => Math.max(most, end), 1);
        const name = space === 'UB' ? `UB vec${core.at(-1)}` : space;
        top += LABEL_HEIGHT;
        this.#bands.push({name, ranges, capacity: trace.capacity[space], peak: peakBytes(ranges), extent, top, height});
        top += height + BAND_GAP;
      }
    }
    const peaks = this.#bands.map((band) => `${band.name} peak ${byteSize(band.peak)}, ${axisOf(band)}`);
    this.plot.canvas.setAttribute('aria-label', peaks.join('; '));
    this.plot.canvas.style.height = `${top}px`;
    this.view.repaint();
  }

  #paint() {
    const {plot} = this;
    const {theme, canvas} = plot;
    if (canvas.height === 0) return;
    if (this.#pixels.width !== plot.deviceWidth || this.#pixels.height !== canvas.height) {
      this.#pixels = new ImageData(plot.deviceWidth, canvas.height);
    }
    this.#pixels.data.fill(0);
    for (const band of this.#bands) this.#paintRanges(band);
    plot.context.putImageData(this.#pixels, Math.round(GUTTER * devicePixelRatio), 0);
    for (const {name, peak, capacity, extent, top} of this.#bands) {
      plot.write(name, 8, top + 8, theme.ink, '600 11px');
      plot.write(`peak ${byteSize(peak)}, ${percent(share(peak, capacity))}`, 8, top + 23, theme.muted);
      plot.write(axisOf({extent, capacity}), GUTTER, top - LABEL_HEIGHT / 2, theme.muted, '10px');
    }
  }

  /** Straight into pixels, as there can be far more ranges than a canvas takes calls in a frame. @param {Band} band */
  #paintRanges({ranges, extent, top, height}) {
    const {view} = this;
    const {width, data} = this.#pixels;
    const words = new Uint32Array(data.buffer);
    /** @param {string} colour @param {number} alpha */
    const wordOf = (colour, alpha) => {
      const rgb = rgbOf(colour);
      return (alpha << 24) | ((rgb & 255) << 16) | (rgb & 0xff00) | (rgb >> 16);
    };
    const bottom = Math.floor((top + height) * devicePixelRatio);
    const yScale = Math.floor(height * devicePixelRatio) / extent;
    const xScale = width / view.span;
    words.fill(wordOf(this.plot.theme.shade, 255), Math.round(bottom - extent * yScale) * width, bottom * width);

    const wordByShape = new Int32Array(view.trace.shapes.length);
    // Zoomed out, most ranges fall on pixels that the one before them at that address has just painted.
    const paintedTo = new Int32Array(bottom);
    const paintedRows = new Int32Array(bottom);
    for (const {first, end, from, to, origin} of ranges) {
      if (to < view.from || from >= view.to) continue;
      const left = Math.max(Math.floor((from - view.from) * xScale), 0);
      const right = Math.min(withGap(left, Math.floor((to - view.from) * xScale)), width);
      const low = Math.floor(first * yScale);
      const high = withGap(low, Math.floor(end * yScale));
      if (right <= paintedTo[low] && high <= paintedRows[low] && right === left + 1) continue;
      paintedTo[low] = right;
      paintedRows[low] = high;
      const shape = origin.track.shape[origin.index];
      wordByShape[shape] ||= wordOf(
        workColour(view, origin.track.pipe, view.trace.shapes[shape]),
        view.search?.has(origin) === false ? 45 : 190,
      );
      const selected = view.selected?.track === origin.track && view.selected.index === origin.index;
      const word = selected ? wordOf(this.plot.theme.ink, 255) : wordByShape[shape];
      for (let row = low; row < high; ++row) {
        const start = (bottom - 1 - row) * width;
        for (let x = left; x < right; ++x) words[start + x] = word;
      }
    }
  }

  /** @param {number} x @param {number} y @returns {Hit | null} */
  #hitAt(x, y) {
    const band = this.#bands.find(({top, height}) => y >= top && y < top + height);
    if (!band) return null;
    const [low, high] = [y + 1, y].map((edge) => ((band.top + band.height - edge) / band.height) * band.extent);
    const [early, late] = [this.plot.timeAt(x), this.plot.timeAt(x + 1)];
    const range = band.ranges.find(({first, end, from, to}) => first < high && end > low && from < late && to > early);
    if (!range) return null;
    const bytes = `${band.name} bytes ${range.first} to ${range.end}, ${byteSize(range.end - range.first)}`;
    return {slice: range.origin, text: `${bytes}\nlive since ${this.view.trace.shapeOf(range.origin).name}`};
  }
}

/**
 * Where a run of pixels ends: at least one on, and one short if it is long.
 * @param {number} start @param {number} end
 */
function withGap(start, end) {
  return end - start > 3 ? end - 1 : Math.max(end, start + 1);
}
