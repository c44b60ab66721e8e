// A pipe, a stage and a reason for waiting each have one colour all over the page.
/** @import {Shape} from './trace.js' */
/** @import {View} from './view.js' */

const NAMED_COLOURS = new Map(
  Object.entries({
    scalar: '#8792a6',
    mte2: '#3b82f6',
    mte1: '#0ea5b7',
    cube: '#ee7422',
    fixpipe: '#9463e8',
    vector: '#1fa463',
    mte3: '#dd5499',
    flags: '#c9a227',
    cross_core: '#e0b84a',
    barrier: '#a58d72',
    mutex: '#8fa35a',
    queue_full: '#6b7a99',
    flag_still_set: '#c77f6e',
    dispatch: '#b4bccb',
    hang: '#dc2f3c',
  }),
);
const STAGE_COLOURS = ['#3b82f6', '#ee7422', '#1fa463', '#9463e8', '#dd5499', '#0ea5b7', '#c9a227', '#a58d72'];

/** @param {string} name a pipe, or a key of `critical_path_by_pipe` or `idle_us` */
export function colourOf(name) {
  return NAMED_COLOURS.get(name.replace('flag_from_', '')) ?? '#b4bccb';
}

/** @param {View} view @param {string} stage */
export function stageColour(view, stage) {
  return STAGE_COLOURS[view.trace.stages.indexOf(stage) % STAGE_COLOURS.length] ?? colourOf('scalar');
}

/** @param {View} view @param {string} pipe @param {Shape} shape */
export function workColour(view, pipe, shape) {
  return view.byStage && shape.kind === 'work' ? stageColour(view, shape.stage) : colourOf(pipe);
}

/** @param {string} colour as `#rrggbb` */
export function rgbOf(colour) {
  return parseInt(colour.slice(1), 16);
}

/** The style sheet's colours, for the canvases. @typedef {ReturnType<typeof currentTheme>} Theme */
export function currentTheme() {
  const style = getComputedStyle(document.documentElement);
  const [ink, muted, line, paper, shade, wait, error, link, font] = [
    'ink',
    'muted',
    'line',
    'paper',
    'shade',
    'wait',
    'error',
    'link',
    'font',
  ].map((name) => style.getPropertyValue(`--${name}`).trim());
  return {ink, muted, line, paper, shade, wait, error, link, font};
}
