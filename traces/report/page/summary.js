// The fields of summary.json that the page reads. docs/formats.md says what they mean.

/**
 * @typedef {{file: string, line: number}} Place
 * @typedef {Place & {source: string, callers: Place[]}} Site
 * @typedef {{core: string, pipe: string, cycle: number}} Mark
 * @typedef {{kind: string, severity: string, message: string, fix: string, count: number, sites: Site[],
 *            marks?: Mark[]}} Finding
 * @typedef {{busy_us: number, wait_us: number, critical_us: number}} Times
 * @typedef {{busy_us: number, stalls_us: Record<string, number>, idle_us?: Record<string, number>}} PipeTimes
 * @typedef {Place & Times & {source: string, op: string, pipe: string, count: number, in_calls?: Times}} LineTimes
 * @typedef {{flops: number, gm_bytes: number, hbm_bytes: number, peak_tflops: number, l2_gb_per_s: number,
 *            hbm_gb_per_s: number, floor_us: number, roof: string}} Roofline
 *
 * @typedef {object} Summary
 * @property {string} kernel
 * @property {string} chip
 * @property {{unseen_error: number | null, assumed_share: number, notes: string[]}} [model]
 * @property {Record<string, unknown>} [params]
 * @property {Record<string, number>} [chip_overrides]
 * @property {number} cycles
 * @property {number} time_us
 * @property {number} launch_us
 * @property {number} blocks
 * @property {number} instructions
 * @property {number} tflops
 * @property {Record<string, {count: number, pipes: Record<string, PipeTimes>}>} [cores]
 * @property {{status: string, detail: string, max_abs_err?: number, where?: string[]}} [check]
 * @property {{folder: string, at_fault: boolean}[]} [processes]
 * @property {{enabled: boolean, silenced: number}} [checks]
 * @property {Finding[]} [findings]
 * @property {{bound: string, lines: string[]}} [verdict]
 * @property {(Place & {part: string, op: string, us: number})[]} [critical_path]
 * @property {(Place & {op: string, why: string, fix: string})[]} [slow_lines]
 * @property {Record<string, number>} [critical_path_by_pipe]
 * @property {LineTimes[]} [lines]
 * @property {{sync: string, core: string, pipe: string, count: number, us: number}[]} [waits]
 * @property {{name: string, busy_us: number, critical_us: number}[]} [stages]
 * @property {{core: string, blocks: number, time_us: number, start_us: number, end_us: number,
 *             busy_us: Record<string, number>}[]} [per_core]
 * @property {Roofline} [roofline]
 * @property {{resource: string, time_us: number, gain: number}[]} [what_if]
 */

/** @param {Summary} summary @param {string} severity */
export function findingsOf(summary, severity) {
  return (summary.findings ?? []).filter((finding) => finding.severity === severity);
}

/** Its program may then fail its own check, but that only follows from the hang. @param {Summary} summary */
export function hasHung(summary) {
  return summary.verdict?.bound === 'hang';
}

/** @param {string[]} pipes @returns {string[]} those, in the order in which data flows */
export function inFlowOrder(pipes) {
  const order = ['scalar', 'mte2', 'mte1', 'cube', 'fixpipe', 'vector', 'mte3'];
  return [...pipes].sort((a, b) => order.indexOf(a) - order.indexOf(b));
}
