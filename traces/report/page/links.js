// Links from one part of the page to another.
import {button, el} from './dom.js';
import {baseName} from './format.js';
/** @import {Place} from './summary.js' */
/** @import {SliceRef} from './trace.js' */
/** @import {View} from './view.js' */

/** @param {View} view @param {Place} place */
export function sourceLink(view, place) {
  if (place.line <= 0) return el('span', 'muted', 'no line');
  return button({class: 'link', title: place.file}, `${baseName(place.file)}:${place.line}`, () =>
    view.showSource(place),
  );
}

/** @param {View} view @param {SliceRef} slice */
export function sliceLink(view, slice) {
  return button('link', view.trace.shapeOf(slice).name, () => view.reveal(slice));
}
