// Finds slices by what they are called, where they were called, what they touch, and where they ran.
import {lowerBound} from './trace.js';
/** @import {Shape, SliceRef, Trace, Track} from './trace.js' */

/**
 * Whether the word starts one in the text. So TEXP is not in "constexpr", and core1 is not in "core14".
 * @param {string} text @param {string} word in lower case
 */
function startsWordIn(text, word) {
  const lower = text.toLowerCase();
  for (let at = lower.indexOf(word); at >= 0; at = lower.indexOf(word, at + 1)) {
    const joint = text.slice(Math.max(at - 1, 0), at + 1);
    const isInsideWord = at > 0 && /^[a-z\d]{2}$/i.test(joint) && !/^[a-z][A-Z]$/.test(joint);
    const cutsNumber = /^\d\d$/.test(text.slice(at + word.length - 1, at + word.length + 1));
    if (!isInsideWord && !cutsNumber) return true;
  }
  return false;
}

/** @param {SliceRef} a @param {SliceRef} b */
function byTimeAndTrack(a, b) {
  return a.track.begin[a.index] - b.track.begin[b.index] || a.track.number - b.track.number || a.index - b.index;
}

export class Search {
  /** @type {boolean[][]} by track and shape */
  #matches;

  /** @param {Trace} trace @param {string} query `file:line`, or words that must all occur */
  constructor(trace, query) {
    const place = /^(.*):(\d+)$/.exec(query);
    const words = query.toLowerCase().split(/\s+/);
    /** @param {Shape} shape @param {string[]} wanted */
    const accepts = (shape, wanted) => {
      const lines = [shape, ...shape.callers];
      if (place && lines.some(({file, line}) => line === Number(place[2]) && file.endsWith(place[1]))) return true;
      const files = lines.map(({file}) => file);
      const text = [shape.stage, shape.tensor, ...shape.tiles, ...files, trace.sourceAt(shape)].join('\n');
      return wanted.every((word) => shape.name.toLowerCase().includes(word) || startsWordIn(text, word));
    };
    // Most tracks leave the same words for their slices to have.
    /** @type {Map<string, boolean[]>} */
    const byWords = new Map();
    this.#matches = trace.tracks.map(({core, pipe}) => {
      const wanted = words.filter((word) => word !== pipe && !(word.includes('core') && startsWordIn(core, word)));
      const matches = byWords.get(wanted.join(' ')) ?? trace.shapes.map((shape) => accepts(shape, wanted));
      byWords.set(wanted.join(' '), matches);
      return matches;
    });
    this.trace = trace;
    this.count = this.#countWhere(() => true);
  }

  /** @param {Track} track @returns {boolean[]} by shape */
  matchesOn(track) {
    return this.#matches[track.number];
  }

  /** @param {SliceRef} slice */
  has({track, index}) {
    return this.matchesOn(track)[track.shape[index]];
  }

  /** Which match it is, from 1, or 0 if it is none. @param {SliceRef} slice */
  numberOf(slice) {
    return this.has(slice) ? this.#countWhere((other) => byTimeAndTrack(other, slice) <= 0) : 0;
  }

  /** @param {(slice: SliceRef) => boolean} counts */
  #countWhere(counts) {
    let count = 0;
    for (const track of this.trace.tracks) {
      const matches = this.matchesOn(track);
      for (let index = 0; index < track.count; ++index)
        if (matches[track.shape[index]] && counts({track, index})) ++count;
    }
    return count;
  }

  /**
   * The next match in order of time, and then of track. It goes round at the ends.
   * @param {SliceRef | null} from @param {1 | -1} step @returns {SliceRef | null}
   */
  next(from, step) {
    /** @param {SliceRef} a @param {SliceRef} b */
    const follows = (a, b) => step * byTimeAndTrack(a, b) > 0;
    const time = from ? from.track.begin[from.index] : -step * Infinity;
    /** @type {SliceRef | null} */
    let best = null;
    for (const track of this.trace.tracks) {
      let index = step > 0 ? lowerBound(track.begin, time) : lowerBound(track.begin, time + 1) - 1;
      for (; index >= 0 && index < track.count; index += step) {
        if (!this.has({track, index}) || (from && !follows({track, index}, from))) continue;
        if (!best || follows(best, {track, index})) best = {track, index};
        break;
      }
    }
    return best ?? (from && this.next(null, step));
  }
}
