// The rows of the timeline: a heading for each core, and a row for each of its pipes. Only those in sight are painted.
import {colourOf} from './colours.js';
import {el} from './dom.js';
import {baseName, duration} from './format.js';
import {GUTTER, Plot} from './plot.js';
import {ticksOf} from './ruler.js';
import {SLICE_HEIGHT, SlicePainter} from './slice_painter.js';
import {touching} from './trace.js';
/** @import {Hit} from './plot.js' */
/** @import {SliceRef, Trace, Track} from './trace.js' */
/** @import {View} from './view.js' */

const ROW_HEIGHT = 21;
const HEADING_HEIGHT = 21;
// With the search and the axis above them, the rows must fit into the window.
const TALLEST = 'clamp(160px, 100vh - 250px, 520px)';
const FLIGHT_HEIGHT = 4;

export class Tracks {
  /** @type {number[]} of each track's slices */
  #tops = [];
  #flightOfSelected = 0;

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    /** @type {Trace} */
    this.trace = view.trace;
    let height = 0;
    for (const track of this.trace.tracks) {
      if (this.#opensCore(track)) height += HEADING_HEIGHT;
      this.#tops.push(height);
      height += ROW_HEIGHT;
    }
    this.plot = new Plot(view, 'tracks', 'What each pipe does over time', () => this.#paint());
    this.plot.canvas.style.height = `min(${height}px, ${TALLEST})`;
    this.plot.followPointer((x, y) => this.#hitAt(x, y));
    this.painter = new SlicePainter(this.plot);
    this.element = el(
      'div',
      {class: 'scroller', style: `max-height:${TALLEST}`},
      el('div', {style: `height:${height}px`}, this.plot.canvas),
    );
    this.element.addEventListener('scroll', () => view.repaint());
    view.on('select', () => (this.#flightOfSelected = view.selected ? this.trace.flightOf(view.selected) : 0));
    view.on('reveal', () => this.#scrollToSelected());
    view.on('arrive', () => this.plot.canvas.focus({preventScroll: true}));
    view.on('light', () => this.#scrollToPath());
  }

  /** @param {Track} track */
  #opensCore(track) {
    return this.trace.tracks[track.number - 1]?.core !== track.core;
  }

  /** @param {number} track its number */
  #yOf(track) {
    return this.#tops[track] - Math.round(this.element.scrollTop);
  }

  /** @param {number} track its number */
  #scrollTo(track) {
    const y = this.#yOf(track);
    const {clientHeight} = this.element;
    if (y < 0 || y + ROW_HEIGHT > clientHeight) this.element.scrollTop += y - clientHeight / 2;
  }

  #scrollToSelected() {
    if (!this.view.selected) return;
    this.#scrollTo(this.view.selected.track.number);
    const controls = this.element.closest('section')?.querySelector('.controls');
    this.element.scrollIntoView({block: 'nearest'});
    controls?.scrollIntoView({block: 'nearest'});
  }

  /** To the track that has most of the path in the time that is shown. */
  #scrollToPath() {
    const {critical, tracks} = this.trace;
    const cycles = tracks.map(() => 0);
    const [first, last] = touching(critical, this.view.from, this.view.to);
    for (let i = first; i < last; ++i) cycles[critical.track[i]] += critical.end[i] - critical.begin[i];
    if (first < last) this.#scrollTo(cycles.indexOf(Math.max(...cycles)));
  }

  #paint() {
    const {plot, view} = this;
    const {theme} = plot;
    const inSight = this.trace.tracks.filter(
      ({number}) => this.#yOf(number) > -ROW_HEIGHT && this.#yOf(number) < plot.height + HEADING_HEIGHT,
    );
    for (const {time} of ticksOf(plot)) plot.fill(theme.shade, Math.round(plot.xOf(time)), 0, 1, plot.height);
    for (const track of inSight) {
      const y = this.#yOf(track.number);
      if (this.#opensCore(track)) {
        plot.fill(theme.line, 0, y - HEADING_HEIGHT, GUTTER + plot.width, 1);
        plot.write(track.core, 8, y - 9, theme.ink, '600 11px');
      }
      plot.fill(colourOf(track.pipe), 16, y + 5, 7, 7);
      plot.write(track.pipe, 29, y + 9, theme.muted, '12px');
    }
    plot.withinAxis(() => {
      for (const track of inSight) this.painter.paint(track, this.#yOf(track.number));
      for (const slice of this.trace.unfinished) this.#paintUnfinished(slice);
      if (view.pathLit) this.#paintPath();
      for (const slice of view.marked) this.#frame(slice, theme.error, 3);
      if (view.selected) this.#paintSelection(view.selected);
    });
  }

  /** @param {SliceRef} slice */
  #paintUnfinished(slice) {
    const {plot} = this;
    const [left, right] = this.#edgesOf(slice);
    const y = this.#yOf(slice.track.number);
    plot.fill(plot.theme.error, left, y, right - left, SLICE_HEIGHT);
    plot.write(`never ends: ${this.trace.shapeOf(slice).name}`, Math.max(left, GUTTER) + 5, y + 9, '#fff', '600 11px');
  }

  /** A line along the path and from pipe to pipe, unless it would be a blur. */
  #paintPath() {
    const {plot, view} = this;
    const {context} = plot;
    const {critical} = this.trace;
    const [first, last] = touching(critical, view.from, view.to);
    for (let i = first; i < last; ++i) {
      if (critical.kind[i] !== 0)
        this.#paintFlight(critical.track[i], critical.begin[i], critical.end[i], this.trace.partOf(i));
    }
    let hops = 0;
    for (let i = first + 1; i < last; ++i) if (critical.track[i] !== critical.track[i - 1]) ++hops;
    if (hops > plot.width / 5) return;
    context.beginPath();
    for (let i = first; i < last; ++i) {
      const y = this.#yOf(critical.track[i]) + SLICE_HEIGHT + 0.5;
      const [left, right] = [critical.begin[i], critical.end[i]].map((time) => Math.round(plot.xOf(time)) - 0.5);
      // Where the path runs through a core that was not traced, the line breaks. A flight keeps its own colour.
      if (i > first && critical.begin[i] === critical.end[i - 1]) context.lineTo(left, y);
      else context.moveTo(left, y);
      if (critical.kind[i] === 0) context.lineTo(right, y);
      else context.moveTo(right, y);
    }
    context.strokeStyle = plot.theme.ink;
    context.lineWidth = 1;
    context.stroke();
  }

  /**
   * Under the row, which may be doing other work meanwhile.
   * @param {number} track @param {number} from @param {number} to @param {string} kind
   */
  #paintFlight(track, from, to, kind) {
    const {plot} = this;
    plot.fill(
      colourOf(kind),
      plot.xOf(from),
      this.#yOf(track) + SLICE_HEIGHT,
      plot.xOf(to) - plot.xOf(from),
      FLIGHT_HEIGHT,
    );
  }

  /** @param {SliceRef} slice @param {string} colour @param {number} gap between the two, in pixels */
  #frame(slice, colour, gap) {
    const {context} = this.plot;
    const [left, right] = this.#edgesOf(slice);
    context.strokeStyle = context.fillStyle = colour;
    context.lineWidth = 2;
    context.strokeRect(left - gap, this.#yOf(slice.track.number) - gap, right - left + 2 * gap, SLICE_HEIGHT + 2 * gap);
  }

  /** A frame round it, and a line from what ended its wait. @param {SliceRef} slice */
  #paintSelection(slice) {
    const {plot} = this;
    const {context} = plot;
    const {track, index} = slice;
    const y = this.#yOf(track.number);
    const {kind, flight} = this.trace.shapeOf(slice);
    if (kind === 'signal')
      this.#paintFlight(track.number, track.end[index], track.end[index] + this.#flightOfSelected, flight);
    this.#frame(slice, plot.theme.ink, 1);

    const waker = this.trace.wakerOf(slice);
    if (!waker) return;
    const released = track.held[index] > 0 ? track.begin[index] + track.held[index] : track.end[index];
    const [fromX, toX] = [Math.min(waker.track.end[waker.index], released), released].map((time) => plot.xOf(time));
    const [fromY, toY] = [this.#yOf(waker.track.number), y].map((top) => top + SLICE_HEIGHT / 2);
    context.lineWidth = 1.5;
    context.beginPath();
    context.moveTo(fromX, fromY);
    context.bezierCurveTo(fromX + 24, fromY, toX + 24, toY, toX, toY);
    context.stroke();
    context.beginPath();
    context.arc(fromX, fromY, 3, 0, 2 * Math.PI);
    context.fill();
  }

  /** @param {SliceRef} slice */
  #edgesOf(slice) {
    const {track, index} = slice;
    const end = this.trace.shapeOf(slice).finished ? track.end[index] : this.view.limit;
    return [this.plot.xOf(track.begin[index]), this.plot.xOf(end)];
  }

  /**
   * The slice under the pointer, or else the nearest within a few pixels.
   * @param {number} x @param {number} y @returns {Hit | null}
   */
  #hitAt(x, y) {
    const {plot, trace} = this;
    const track = trace.tracks.find(({number}) => y >= this.#yOf(number) && y < this.#yOf(number) + ROW_HEIGHT);
    if (!track) return null;
    const time = plot.timeAt(x);
    const onSignals = y >= this.#yOf(track.number) + SLICE_HEIGHT;
    const [first, last] = touching(track, plot.timeAt(x - 3), plot.timeAt(x + 3));
    let slice = trace.unfinished.find((wait) => wait.track === track && track.begin[wait.index] <= time);
    for (let index = first, nearest = slice ? -Infinity : Infinity; index < last; ++index) {
      const preferred = onSignals && trace.shapeOf({track, index}).kind === 'signal';
      const distance = preferred ? -1 : Math.max(track.begin[index] - time, time - track.end[index], 0);
      if (distance < nearest) [slice, nearest] = [{track, index}, distance];
    }
    if (!slice) return null;
    const {name, file, line, finished} = trace.shapeOf(slice);
    const length = finished ? duration(trace.us(track.end[slice.index] - track.begin[slice.index])) : 'never ends';
    return {slice, text: `${name}\n${length}${line > 0 ? ` · ${baseName(file)}:${line}` : ''}`};
  }
}
