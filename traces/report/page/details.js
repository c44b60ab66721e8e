// The panel beside the timeline: all that is known of the selected slice.
import {colourOf} from './colours.js';
import {el, swatch} from './dom.js';
import {byteSize, counted, duration, figure} from './format.js';
import {sliceLink, sourceLink} from './links.js';
/** @import {Child} from './dom.js' */
/** @import {SliceRef} from './trace.js' */
/** @import {View} from './view.js' */

/** @param {[string, Child][]} facts those without a value are left out */
function factList(facts) {
  return el('dl', {}, ...facts.flatMap(([name, value]) => (value ? [el('dt', {}, name), el('dd', {}, value)] : [])));
}

function gestures() {
  return [
    el('h3', {}, 'Click a slice'),
    el('p', 'muted', 'to see its source line, its operands and what it waited for.'),
    factList([
      ['Zoom', 'Ctrl + wheel, W and S, or drag along the ruler'],
      ['Pan', 'Drag, or A and D'],
      ['Select', 'The arrow keys; Enter zooms to the slice'],
      ['Grey', 'A wait'],
      ['Pale', 'Held by the unit flag'],
      ['Notch', 'A signal leaves; a thin bar is its flight'],
    ]),
  ];
}

/** @param {View} view @param {SliceRef} slice @returns {Child[]} */
function waitFacts(view, slice) {
  const {trace} = view;
  const shape = trace.shapeOf(slice);
  const waited = slice.track.waited[slice.index];
  if (!shape.finished) return [el('p', 'alarm', 'This wait never ends.')];
  const waker = trace.wakerOf(slice);
  if (waited === 0 && !waker) return [];
  const heading = el(
    'h4',
    {},
    `Waited ${duration(trace.us(waited))}${shape.kind === 'work' ? ' on the unit flag' : ''}`,
  );
  if (!waker) return [heading, el('p', 'muted', 'What ended the wait is not in the timeline.')];
  // A signal only passes on the end of what came before it, and that is what the reader is after.
  const cause = trace.shapeOf(waker).kind === 'signal' ? trace.before(waker) : null;
  /** @param {SliceRef} other */
  const named = (other) => el('span', {}, sliceLink(view, other), ' at ', sourceLink(view, trace.shapeOf(other)));
  return [
    heading,
    factList([
      ['For', named(waker)],
      ['On', `${waker.track.pipe} of ${waker.track.core}`],
      ['After', cause && named(cause)],
    ]),
  ];
}

/** @param {View} view @param {SliceRef} slice @returns {Child[]} */
function sliceFacts(view, slice) {
  const {trace} = view;
  const {track, index} = slice;
  const shape = trace.shapeOf(slice);
  const cycles = track.end[index] - track.begin[index];
  const critical = trace.criticalCycles(slice);
  const isSignal = shape.kind === 'signal';
  const flight = isSignal ? trace.flightOf(slice) || critical : 0;
  /** @param {number} length */
  const spoken = (length) => `${duration(trace.us(length))}, ${counted(length, 'cycle')}`;
  const source = trace.sourceAt(shape);
  const operands = [...shape.tiles];
  if (shape.tensor) operands.push(`GM byte ${track.offset[index]} of '${shape.tensor}'`);
  return [
    el('h3', {}, shape.name),
    el('p', 'muted', swatch(colourOf(track.pipe), `${track.pipe} of ${track.core}, block ${track.block[index]}`)),
    factList([
      ['Start', `${duration(trace.us(track.begin[index]))}, cycle ${figure(track.begin[index])}`],
      ['Length', shape.finished && !(isSignal && cycles === 0) && spoken(cycles)],
      [
        'Flight',
        isSignal && (flight > 0 ? swatch(colourOf(shape.flight), spoken(flight)) : 'Nothing had to wait for it'),
      ],
      ['Critical', critical > 0 && `${duration(trace.us(critical))} on the path`],
      ['Moves', shape.bytes > 0 && byteSize(shape.bytes)],
      ['Stage', shape.stage],
      ['Line', shape.line > 0 && sourceLink(view, shape)],
      [
        'From',
        shape.callers.length > 0 && el('div', 'callers', ...shape.callers.map((caller) => sourceLink(view, caller))),
      ],
    ]),
    source && el('pre', {}, source),
    operands.length > 0 && el('h4', {}, 'Operands'),
    ...operands.map((operand) => el('code', 'operand', operand)),
    shape.machine && el('h4', {}, 'Machine instructions'),
    shape.machine && el('code', 'operand', shape.machine),
    ...waitFacts(view, slice),
  ];
}

/** @param {View} view */
export function detailsPanel(view) {
  const panel = el('aside', {id: 'details', 'aria-live': 'polite'});
  const update = () =>
    panel.replaceChildren(el('div', {}, ...(view.selected ? sliceFacts(view, view.selected) : gestures())));
  view.on('select', update);
  update();
  return panel;
}
