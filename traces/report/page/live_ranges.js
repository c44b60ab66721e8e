// When the bytes of a buffer hold data that is still needed: from a write to the last read before the next write.
/** @import {BufferUse, SliceRef, Trace} from './trace.js' */

/**
 * @typedef {{first: number, end: number, from: number, to: number, origin: SliceRef}} LiveRange bytes, then cycles
 * @typedef {{use: BufferUse, from: number, to: number, slice: SliceRef}} Access
 */

/** @param {Trace} trace @param {string} core @param {string} space @returns {Access[]} in order of time */
function accessesOf(trace, core, space) {
  // An instruction that works in place reads before it writes.
  const usesByShape = trace.shapes.map(({uses}) =>
    uses.filter((use) => use.core === core && use.space === space).sort((a, b) => Number(a.writes) - Number(b.writes)),
  );
  /** @type {Access[]} */
  const accesses = [];
  for (const track of trace.tracks) {
    for (let index = 0; index < track.count; ++index) {
      for (const use of usesByShape[track.shape[index]]) {
        accesses.push({use, from: track.begin[index] + track.held[index], to: track.end[index], slice: {track, index}});
      }
    }
  }
  return accesses.sort((a, b) => a.from - b.from);
}

/** @param {Trace} trace @param {string} core @param {string} space */
export function liveRanges(trace, core, space) {
  const accesses = accessesOf(trace, core, space);
  // The edges of all tiles cut the buffer into cells that are always touched whole.
  const edges = [...new Set([...new Set(accesses.map(({use}) => use))].flatMap((use) => [use.first, use.end]))];
  const cellAt = new Map(edges.sort((a, b) => a - b).map((edge, cell) => [edge, cell]));
  /** @type {(Access | undefined)[]} */
  const origins = new Array(edges.length);
  const neededUntil = new Float64Array(edges.length);
  /** @type {LiveRange[]} */
  const ranges = [];

  /** @param {number} cell @param {number} overwritten */
  const close = (cell, overwritten) => {
    const origin = origins[cell];
    const to = Math.min(neededUntil[cell], overwritten);
    if (!origin || to <= origin.from) return;
    const last = ranges.at(-1);
    if (last?.origin === origin.slice && last.to === to && last.end === edges[cell]) last.end = edges[cell + 1];
    else ranges.push({first: edges[cell], end: edges[cell + 1], from: origin.from, to, origin: origin.slice});
  };

  for (const access of accesses) {
    for (let cell = cellAt.get(access.use.first) ?? 0; edges[cell] < access.use.end; ++cell) {
      if (access.use.writes) close(cell, access.from);
      // Data whose write is not in the timeline counts from its first read.
      if (access.use.writes || !origins[cell]) origins[cell] = access;
      neededUntil[cell] = access.use.writes ? access.to : Math.max(neededUntil[cell], access.to);
    }
  }
  edges.forEach((_, cell) => close(cell, Infinity));
  return ranges;
}

/** The most bytes that are live at once. @param {LiveRange[]} ranges */
export function peakBytes(ranges) {
  /** @type {Map<number, number>} */
  const changes = new Map();
  for (const {first, end, from, to} of ranges) {
    changes.set(from, (changes.get(from) ?? 0) + (end - first));
    changes.set(to, (changes.get(to) ?? 0) - (end - first));
  }
  let live = 0;
  let peak = 0;
  for (const time of Float64Array.from(changes.keys()).sort()) peak = Math.max(peak, (live += changes.get(time) ?? 0));
  return peak;
}
