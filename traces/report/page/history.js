// Lets the browser's Back and Forward undo and redo the links within the page.
/** @import {Place} from './summary.js' */
/** @import {SliceRef} from './trace.js' */
/** @import {View} from './view.js' */

/** @param {View} view */
function snapshotOf(view) {
  /** @param {SliceRef} slice */
  const numbered = ({track, index}) => [track.number, index];
  const {from, span, query} = view;
  /** @type {Place | null} */
  const place = view.place && {file: view.place.file, line: view.place.line};
  const selected = view.selected && numbered(view.selected);
  return {from, span, query, place, selected, marked: view.marked.map(numbered), scroll: scrollY};
}

/** Makes a step of the browser's history out of a jump. @param {View} view @param {() => void} jump */
export function asStep(view, jump) {
  history.replaceState(snapshotOf(view), '');
  // The browser notes where the page is scrolled to as the step begins.
  history.pushState(null, '');
  jump();
  history.replaceState(snapshotOf(view), '');
}

/** @param {View} view */
export function followHistory(view) {
  /** @param {number[]} numbered */
  const sliceOf = ([track, index]) => ({track: view.trace.tracks[track], index});
  addEventListener('popstate', (event) => {
    /** @type {ReturnType<typeof snapshotOf> | null} */
    const earlier = event.state;
    if (!earlier) return;
    view.find(earlier.query);
    view.marked = earlier.marked.map(sliceOf);
    view.show(earlier.from, earlier.span);
    if (earlier.place) view.showSource(earlier.place);
    if (earlier.selected) view.reveal(sliceOf(earlier.selected));
    else view.select(null);
    scrollTo(0, earlier.scroll);
  });
}
