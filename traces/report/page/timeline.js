// The timeline's card: its controls, the ruler, the tracks, the buffers and the details.
import {BufferMap} from './buffers.js';
import {stageColour} from './colours.js';
import {detailsPanel} from './details.js';
import {button, card, el, swatch} from './dom.js';
import {counted, figure} from './format.js';
import {ruler} from './ruler.js';
import {Tracks} from './tracks.js';
/** @import {View} from './view.js' */

/** @param {View} view */
function searchBox(view) {
  const input = el('input', {
    id: 'search',
    type: 'search',
    'aria-label': 'Search',
    spellcheck: 'false',
    placeholder: 'Search: TLOAD, a core, file:line',
  });
  const count = el('output', {id: 'matches'});
  const steps = el(
    'span',
    'joined',
    button({title: 'Previous match (Shift + Enter)'}, '‹', () => view.nextMatch(-1)),
    button({title: 'Next match (Enter)'}, '›', () => view.nextMatch(1)),
  );
  steps.hidden = true;
  input.addEventListener('input', () => view.find(input.value));
  input.addEventListener('keydown', (event) => event.key === 'Enter' && view.nextMatch(event.shiftKey ? -1 : 1));
  const update = () => {
    const {search, selected} = view;
    const number = search && selected ? search.numberOf(selected) : 0;
    if (input.value !== view.query) input.value = view.query;
    count.value = search ? `${number > 0 ? `${figure(number)} of ` : ''}${counted(search.count, 'slice')}` : '';
    steps.hidden = !search?.count;
  };
  view.on('search', update);
  view.on('select', update);
  return [input, steps, count];
}

/** @param {string} id @param {string} label @param {(pressed: boolean) => void} action */
function toggle(id, label, action) {
  let pressed = false;
  const element = button({id, 'aria-pressed': 'false'}, label, () => {
    pressed = !pressed;
    element.setAttribute('aria-pressed', String(pressed));
    action(pressed);
  });
  return element;
}

/** @param {View} view */
export function timelineCard(view) {
  const {trace} = view;
  const note = trace.note && el('p', 'note', trace.note);
  if (trace.sliceCount === 0)
    return card('timeline', 'Timeline', '', note, el('p', 'muted', 'No instruction was traced.'));

  const range = el('output', {id: 'range'});
  const legend = el('div', 'legend', ...trace.stages.map((stage) => swatch(stageColour(view, stage), stage)));
  view.on('paint', () => {
    const [from, to] = [view.from, Math.min(view.to, trace.end)].map((time) => figure(Math.round(time)));
    range.value = view.from > trace.end ? 'after the run' : `cycles ${from} to ${to}`;
    legend.hidden = !view.byStage;
  });
  const controls = el(
    'div',
    'controls',
    ...searchBox(view),
    el('span', 'spacer'),
    range,
    trace.critical.track.length > 0 && toggle('pathLit', 'Light the critical path', (lit) => view.lightPath(lit)),
    trace.stages.length > 0 && toggle('byStage', 'Colour by stage', (on) => view.colourByStage(on)),
    el(
      'span',
      'joined',
      button({title: 'Zoom out (S)'}, '−', () => view.zoom(0.5)),
      button({title: 'Zoom in (W)'}, '+', () => view.zoom(2)),
      button({title: 'Show the whole run (0)'}, 'Fit', () => view.showAll()),
    ),
  );
  const cores = new Set(trace.tracks.map((track) => track.core)).size;
  const plots = el(
    'div',
    'plots',
    el('div', 'scroller', ruler(view)),
    new Tracks(view).element,
    legend,
    el('div', 'scroller', new BufferMap(view).element),
  );
  return card(
    'timeline',
    'Timeline',
    `${counted(trace.sliceCount, 'slice')} on ${counted(cores, 'core')}`,
    note,
    controls,
    el('div', 'with-details', plots, detailsPanel(view)),
  );
}
