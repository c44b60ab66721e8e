// Finds slices by what they are called, where they were called, and what they touch.
import {lowerBound} from './trace.js';
/** @import {Shape, SliceRef, Trace} from './trace.js' */

export class Search {
  /** @param {Trace} trace @param {string} query `file:line`, or words that must all occur */
  constructor(trace, query) {
    const place = /^(.*):(\d+)$/.exec(query);
    const words = query.toLowerCase().split(/\s+/);
    /** @param {Shape} shape */
    const accepts = (shape) => {
      if (place && shape.line === Number(place[2]) && shape.file.endsWith(place[1])) return true;
      const text = [shape.name, shape.stage, shape.tensor, ...shape.tiles, trace.sourceAt(shape)].join('\n');
      return words.every((word) => text.toLowerCase().includes(word));
    };
    this.trace = trace;
    this.matches = trace.shapes.map(accepts);
    this.count = 0;
    for (const track of trace.tracks) for (const shape of track.shape) if (this.matches[shape]) ++this.count;
  }

  /**
   * The next match in order of time, and then of track. It goes round at the ends.
   * @param {SliceRef | null} from @param {1 | -1} step @returns {SliceRef | null}
   */
  next(from, step) {
    /** @param {SliceRef} a @param {SliceRef} b */
    const follows = (a, b) =>
      step * (a.track.begin[a.index] - b.track.begin[b.index] || a.track.number - b.track.number || a.index - b.index) >
      0;
    const time = from ? from.track.begin[from.index] : -step * Infinity;
    /** @type {SliceRef | null} */
    let best = null;
    for (const track of this.trace.tracks) {
      let index = step > 0 ? lowerBound(track.begin, time) : lowerBound(track.begin, time + 1) - 1;
      for (; index >= 0 && index < track.count; index += step) {
        if (!this.matches[track.shape[index]] || (from && !follows({track, index}, from))) continue;
        if (!best || follows(best, {track, index})) best = {track, index};
        break;
      }
    }
    return best ?? (from && this.next(null, step));
  }
}
