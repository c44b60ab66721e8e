// What the reader is looking at. The parts of the page change it, and follow its changes.
import {Search} from './search.js';
import {lowerBound} from './trace.js';
/** @import {SliceRef, Trace} from './trace.js' */
/** @import {Place} from './summary.js' */

/** @typedef {'paint' | 'select' | 'reveal' | 'arrive' | 'light' | 'search' | 'source'} Change */

const FEWEST_CYCLES = 8;

export class View {
  /** @type {SliceRef | null} */
  selected = null;
  /** @type {SliceRef[]} those of one finding */
  marked = [];
  /** @type {Search | null} */
  search = null;
  /** @type {Place | null} */
  place = null;
  query = '';
  pathLit = false;
  byStage = false;
  #changes = new EventTarget();
  #paintPending = false;

  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    // A wait that never ends runs on past the end of the run, so that even one that began last is seen.
    this.limit = trace.end + (trace.unfinished.length > 0 ? (trace.end - trace.begin) * 0.4 : 0);
    this.from = trace.begin;
    this.to = this.limit;
  }

  /** @param {Change} change @param {() => void} listener */
  on(change, listener) {
    this.#changes.addEventListener(change, listener);
  }

  /** @param {Change} change */
  #announce(change) {
    this.#changes.dispatchEvent(new Event(change));
  }

  /** However often it is asked, the canvases are painted once in a frame. */
  repaint() {
    if (this.#paintPending) return;
    this.#paintPending = true;
    requestAnimationFrame(() => {
      this.#paintPending = false;
      this.#announce('paint');
    });
  }

  get span() {
    return this.to - this.from;
  }

  /** @param {number} fraction of the way across */
  timeAt(fraction) {
    return this.from + fraction * this.span;
  }

  /** @param {number} from @param {number} span */
  show(from, span) {
    const allowed = this.#allowedSpan(span);
    this.from = Math.max(this.trace.begin, Math.min(from, this.limit - allowed));
    this.to = this.from + allowed;
    this.repaint();
  }

  /** @param {number} span */
  #allowedSpan(span) {
    return Math.min(Math.max(span, FEWEST_CYCLES), this.limit - this.trace.begin);
  }

  showAll() {
    this.show(0, Infinity);
  }

  /** @param {number} factor above 1 zooms in @param {number} fraction the place that stays still */
  zoom(factor, fraction = 0.5) {
    const span = this.#allowedSpan(this.span / factor);
    this.show(this.timeAt(fraction) - fraction * span, span);
  }

  /** @param {number} fraction of the width */
  pan(fraction) {
    this.show(this.timeAt(fraction), this.span);
  }

  /** @param {SliceRef} slice */
  zoomTo({track, index}) {
    const span = Math.max(3 * (track.end[index] - track.begin[index]), 100);
    this.show((track.begin[index] + track.end[index] - span) / 2, span);
  }

  /** @param {SliceRef | null} slice */
  select(slice) {
    this.selected = slice;
    this.#announce('select');
    this.repaint();
  }

  /** Selects a slice, and brings it into sight. @param {SliceRef} slice */
  reveal(slice) {
    const begin = slice.track.begin[slice.index];
    if (slice.track.end[slice.index] < this.from || begin > this.to) this.show(begin - this.span / 2, this.span);
    this.select(slice);
    this.#announce('reveal');
  }

  /** Reveals a slice for a link elsewhere on the page, and hands the keys to the timeline. @param {SliceRef} slice */
  goTo(slice) {
    this.reveal(slice);
    this.#announce('arrive');
  }

  /** Shows a finding's slices together, and selects one. @param {SliceRef[]} slices @param {SliceRef} slice */
  goToMarked(slices, slice) {
    const from = Math.min(...slices.map(({track, index}) => track.begin[index]));
    const to = Math.max(...slices.map(({track, index}) => track.end[index]));
    const span = Math.max(2 * (to - from), 100);
    this.marked = slices;
    this.show((from + to - span) / 2, span);
    this.goTo(slice);
  }

  /** Selects a neighbour, or at first a slice in sight. @param {number} along a track @param {number} across */
  stepSelection(along, across) {
    const {selected, trace} = this;
    const track = selected ? (trace.tracks[selected.track.number + across] ?? selected.track) : trace.tracks[0];
    const time = selected ? (selected.track.begin[selected.index] + selected.track.end[selected.index]) / 2 : this.from;
    const index = track === selected?.track ? selected.index + along : lowerBound(track.end, time);
    this.reveal({track, index: Math.max(0, Math.min(index, track.count - 1))});
  }

  /** @param {boolean} lit */
  lightPath(lit) {
    this.pathLit = lit;
    if (lit) this.#announce('light');
    this.repaint();
  }

  /** @param {boolean} byStage */
  colourByStage(byStage) {
    this.byStage = byStage;
    this.repaint();
  }

  /** @param {string} query */
  find(query) {
    this.query = query;
    this.search = query.trim() ? new Search(this.trace, query.trim()) : null;
    this.#announce('search');
    this.repaint();
  }

  /** @param {1 | -1} step */
  nextMatch(step) {
    const match = this.search?.next(this.selected, step);
    if (match) this.reveal(match);
  }

  /** @param {string} query */
  goToFirst(query) {
    this.find(query);
    const match = this.search?.next(null, 1);
    if (match) this.goTo(match);
    else this.select(null);
  }

  /** @param {Place} place */
  showSource(place) {
    this.place = place;
    this.#announce('source');
  }
}
