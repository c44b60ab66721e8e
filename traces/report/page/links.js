// Links from one part of the page to another.
import {button, el} from './dom.js';
import {baseName} from './format.js';
import {asStep} from './history.js';
/** @import {Child} from './dom.js' */
/** @import {Place} from './summary.js' */
/** @import {SliceRef} from './trace.js' */
/** @import {View} from './view.js' */

/** @param {View} view @param {string} label @param {() => void} jump @param {string} title */
export function link(view, label, jump, title = '') {
  return button({class: 'link', title}, label, () => asStep(view, jump));
}

/** @param {View} view @param {Place} place */
export function sourceLink(view, place) {
  if (place.line <= 0) return el('span', 'muted', 'no line');
  return link(view, `${baseName(place.file)}:${place.line}`, () => view.showSource(place), place.file);
}

/** @param {View} view @param {SliceRef} slice */
export function sliceLink(view, slice) {
  return link(view, view.trace.shapeOf(slice).name, () => view.goTo(slice));
}

/**
 * A sentence in which each of the places that it names, as in "add.cpp:31", is a link.
 * @param {View} view @param {string} sentence @param {Place[]} places @returns {Child[]}
 */
export function withSourceLinks(view, sentence, places) {
  /** @type {Child[]} */
  const parts = [];
  let done = 0;
  for (const {0: suffix, index} of sentence.matchAll(/:\d+/g)) {
    const before = sentence.slice(done, index);
    const place = places.find(({file, line}) => `:${line}` === suffix && ` ${before}`.endsWith(` ${baseName(file)}`));
    if (!place) continue;
    parts.push(before.slice(0, before.length - baseName(place.file).length), sourceLink(view, place));
    done = index + suffix.length;
  }
  return [...parts, sentence.slice(done)];
}
