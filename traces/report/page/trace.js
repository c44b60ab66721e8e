// The timeline as timeline_json.cpp writes it, unpacked into typed arrays. Times are in cycles.

/** @import {Mark, Place} from './summary.js' */

/**
 * @typedef {{core: string, space: string, writes: boolean, first: number, end: number}} BufferUse
 * @typedef {{count: number, gap: number[], length: number[]}} PackedTimes a column of zeros is empty
 * @typedef {PackedTimes & {core: string, pipe: string} &
 *   Record<'shape' | 'block' | 'offset' | 'waited' | 'held' | 'wakerTrack' | 'wakerSlice', number[]>} PackedTrack
 * @typedef {{clockMhz: number, begin: number, end: number, note: string, texts: string[], shapes: number[][],
 *   tileSets: {tiles: string[], uses: BufferUse[], machine: string}[],
 *   sources: {name: string, lines: string[]}[], callers: Record<string, Place[]>,
 *   capacity: Record<string, number>}} PackedTables
 * @typedef {{tracks: PackedTrack[], critical: PackedTimes & Record<'track' | 'kind' | 'signal', number[]>,
 *   tables: PackedTables}} PackedTrace
 *
 * @typedef {{begin: Float64Array, end: Float64Array}} Intervals in order of time, without overlap
 * @typedef {{track: Track, index: number}} SliceRef
 * @typedef {ReturnType<typeof unpackShape>} Shape what the slices of one call have in common
 */

// What the critical path is in, by the `kind` of its span, where that is not a pipe.
const FLIGHTS = ['', 'flags', 'cross_core'];

/** @param {number[]} values @param {number} count */
function column(values, count) {
  const array = new Float64Array(count);
  array.set(values);
  return array;
}

/** @param {PackedTimes} packed @returns {Intervals} */
function unpackTimes(packed) {
  const begin = column(packed.gap, packed.count);
  const end = column(packed.length, packed.count);
  for (let i = 0, time = 0; i < packed.count; ++i) {
    begin[i] += time;
    time = end[i] += begin[i];
  }
  return {begin, end};
}

/** @param {number[]} packed @param {PackedTables} tables */
function unpackShape([kind, finished, name, file, line, stage, tiles, tensor, bytes, place, betweenCores], tables) {
  const {texts, tileSets, callers} = tables;
  return {
    kind: /** @type {const} */ (['work', 'wait', 'signal', 'issue'])[kind],
    finished: finished === 1,
    name: texts[name],
    file: texts[file],
    line,
    stage: texts[stage],
    tensor: texts[tensor],
    bytes,
    callers: callers[place] ?? [],
    flight: FLIGHTS[1 + betweenCores], // for a signal
    ...tileSets[tiles],
  };
}

/** The index of the first value that is at least `value`. @param {Float64Array} sorted @param {number} value */
export function lowerBound(sorted, value) {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The indices [first, last) of those that touch a time.
 * @param {Intervals} intervals @param {number} from @param {number} to
 */
export function touching({begin, end}, from, to) {
  return [lowerBound(end, from), lowerBound(begin, Math.floor(to) + 1)];
}

export class Track {
  /** @param {PackedTrack} packed @param {number} number */
  constructor(packed, number) {
    const {count} = packed;
    const times = unpackTimes(packed);
    this.number = number;
    this.core = packed.core;
    this.pipe = packed.pipe;
    this.count = count;
    this.begin = times.begin;
    this.end = times.end;
    this.shape = new Uint32Array(column(packed.shape, count));
    this.block = column(packed.block, count);
    this.offset = column(packed.offset, count);
    this.waited = column(packed.waited, count);
    this.held = column(packed.held, count); // from its begin, by the unit flag
    this.wakerTrack = column(packed.wakerTrack, count); // counts from 1; 0 is none
    this.wakerSlice = column(packed.wakerSlice, count);
  }
}

export class Trace {
  /** @param {PackedTrace} packed */
  constructor({tracks, critical, tables}) {
    this.clockMhz = tables.clockMhz;
    this.begin = tables.begin;
    this.end = Math.max(tables.end, tables.begin + 1);
    this.note = tables.note;
    this.capacity = tables.capacity;
    this.sources = new Map(tables.sources.map(({name, lines}) => [name, lines]));
    this.shapes = tables.shapes.map((shape) => unpackShape(shape, tables));
    this.stages = [...new Set(this.shapes.map((shape) => shape.stage))].filter(Boolean);
    this.tracks = tracks.map((track, number) => new Track(track, number));
    this.sliceCount = this.tracks.reduce((sum, track) => sum + track.count, 0);
    this.critical = {
      ...unpackTimes(critical),
      track: column(critical.track, critical.count),
      kind: column(critical.kind, critical.count),
      signal: column(critical.signal, critical.count), // the slice whose flight it is, from 1; 0 is none
    };

    /** @type {SliceRef[]} the waits that a deadlock cut off */
    this.unfinished = [];
    for (const track of this.tracks) {
      track.shape.forEach((shape, index) => this.shapes[shape].finished || this.unfinished.push({track, index}));
    }
  }

  /** @param {number} cycles */
  us(cycles) {
    return cycles / this.clockMhz;
  }

  /** @param {SliceRef} slice */
  shapeOf({track, index}) {
    return this.shapes[track.shape[index]];
  }

  /** @param {SliceRef} slice @returns {SliceRef | null} */
  wakerOf({track, index}) {
    const waker = {track: this.tracks[track.wakerTrack[index] - 1], index: track.wakerSlice[index]};
    return waker.track && waker.index < waker.track.count ? waker : null;
  }

  /** The slice before this one on its pipe that is neither a signal nor empty. @param {SliceRef} slice */
  before({track, index}) {
    while (--index >= 0) {
      const slice = {track, index};
      if (this.shapeOf(slice).kind !== 'signal' && track.end[index] > track.begin[index]) return slice;
    }
    return null;
  }

  /** The pipe that a span of the critical path is on, or the kind of its signal. @param {number} span */
  partOf(span) {
    return FLIGHTS[this.critical.kind[span]] || this.tracks[this.critical.track[span]].pipe;
  }

  /** The cycles of a slice that lie on the critical path. A flight is its signal's alone. @param {SliceRef} slice */
  criticalCycles({track, index}) {
    const {critical} = this;
    const [first, last] = touching(critical, track.begin[index], track.end[index]);
    let sum = 0;
    for (let i = first; i < last; ++i) {
      if (critical.track[i] !== track.number) continue;
      if (critical.kind[i] === 0)
        sum += Math.min(critical.end[i], track.end[index]) - Math.max(critical.begin[i], track.begin[index]);
      else if (critical.signal[i] === index + 1) sum += critical.end[i] - critical.begin[i];
    }
    return sum;
  }

  /** The cycles from a signal to the end of the wait for it, or 0 if nothing waited. @param {SliceRef} signal */
  flightOf({track, index}) {
    let arrival = Infinity;
    for (const other of this.tracks) {
      for (let i = lowerBound(other.end, track.end[index]); i < other.count && other.begin[i] < arrival; ++i) {
        const isWoken = other.wakerTrack[i] === track.number + 1 && other.wakerSlice[i] === index;
        if (isWoken && other.waited[i] > 0) arrival = Math.min(arrival, other.end[i]);
      }
    }
    return arrival === Infinity ? 0 : arrival - track.end[index];
  }

  /**
   * The slice that a finding marks. Several may begin in one cycle, so its lines choose.
   * @param {Mark} mark @param {Place[]} lines @returns {SliceRef | null}
   */
  sliceAt({core, pipe, cycle}, lines) {
    const track = this.tracks.find((any) => any.core === core && any.pipe === pipe);
    const [first, last] = track ? touching(track, cycle, cycle) : [0, 0];
    for (let index = last - 1; track && index >= first; --index) {
      const shape = this.shapeOf({track, index});
      if (lines.some(({file, line}) => file === shape.file && line === shape.line)) return {track, index};
    }
    return null;
  }

  /** @param {{file: string, line: number}} place @returns {string} empty if it is not known */
  sourceAt({file, line}) {
    return this.sources.get(file)?.[line - 1]?.trim() ?? '';
  }
}
