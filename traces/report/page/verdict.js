// The top of the page: what ran, how long it took, and why.
import {colourOf} from './colours.js';
import {bar, el, swatch} from './dom.js';
import {counted, duration, figure, inWords, percent, share} from './format.js';
import {withSourceLinks} from './links.js';
import {findingsOf, hasHung} from './summary.js';
/** @import {Summary} from './summary.js' */
/** @import {View} from './view.js' */

/** @param {Summary} summary */
export function masthead(summary) {
  const settings = Object.entries({...summary.params, ...summary.chip_overrides}).map(([name, value]) =>
    el('code', {}, `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`),
  );
  return el(
    'header',
    {},
    el('h1', {}, summary.kernel, el('span', 'muted', ` on ${summary.chip}`)),
    el('div', 'settings', ...settings),
  );
}

/** @param {string} value @param {string} caption @param {string} tone @param {string} title */
function headline(value, caption, tone = '', title = '') {
  return el('div', {class: `headline ${tone}`, title}, el('b', {}, value), el('span', {}, caption));
}

/** @param {Summary} summary */
function headlines(summary) {
  const [errors, warnings] = ['error', 'warning'].map((severity) => findingsOf(summary, severity).length);
  const hung = hasHung(summary);
  const {status = 'skipped', detail = ''} = hung ? {detail: 'the kernel did not finish'} : (summary.check ?? {});
  const isProgramsWord = status !== 'skipped' && summary.check?.max_abs_err === undefined;
  const faulty = (summary.processes ?? []).filter((process) => process.at_fault).map(({folder}) => folder);
  return el(
    'div',
    'headlines',
    headline(duration(summary.time_us), hung ? 'until it hung' : counted(summary.cycles, 'cycle')),
    summary.tflops > 0
      ? headline(figure(summary.tflops), `TFLOPS, ${counted(summary.blocks, 'block')}`)
      : headline(figure(summary.instructions), `instructions, ${counted(summary.blocks, 'block')}`),
    headline(
      status,
      isProgramsWord ? 'by the program' : 'check of values',
      {pass: 'good', fail: 'bad'}[status],
      detail,
    ),
    summary.checks?.enabled === false && errors === 0
      ? headline('off', 'checks of sync')
      : headline(
          counted(errors, 'error'),
          counted(warnings, 'warning'),
          errors > 0 ? 'bad' : warnings > 0 ? '' : 'good',
        ),
    summary.processes &&
      headline(
        `${faulty.length} at fault`,
        `of ${summary.processes.length} processes`,
        faulty.length > 0 ? 'bad' : '',
        faulty.join(', '),
      ),
  );
}

/** @param {Record<string, number>} byPipe */
function pathShares(byPipe) {
  const entries = Object.entries(byPipe)
    .filter(([, us]) => us > 0)
    .sort((a, b) => b[1] - a[1]);
  const total = entries.reduce((sum, [, us]) => sum + us, 0);
  const parts = entries.map(([name, us]) => ({
    name,
    fraction: share(us, total),
    colour: colourOf(name),
    title: `${inWords(name)}: ${duration(us)}`,
  }));
  return (
    total > 0 &&
    el(
      'div',
      'path-shares',
      el('h4', {}, `Critical path, ${duration(total)}`),
      bar(...parts),
      el(
        'div',
        'legend',
        ...parts
          .filter(({fraction}) => fraction >= 0.005)
          .map(({name, fraction, colour}) => swatch(colour, `${inWords(name)} ${percent(fraction)}`)),
      ),
    )
  );
}

/** @param {Summary} summary */
function trust({model}) {
  if (!model) return false;
  const assumed = `${percent(model.assumed_share)} of the critical path rests on assumed figures.`;
  return el(
    'div',
    {id: 'trust'},
    el('h4', {}, 'How far to trust this run'),
    ...[...model.notes.slice(0, 1), assumed, ...model.notes.slice(1)].map((note) => el('p', 'muted', note)),
  );
}

/** @param {Summary} summary @param {View} view */
export function verdictCard(summary, view) {
  /** @param {string} line */
  const sentence = (line) =>
    el('p', line.startsWith(' ') ? 'indented' : '', ...withSourceLinks(view, line.trim(), summary.lines ?? []));
  const [first = 'This run has no verdict.', ...rest] = summary.verdict?.lines ?? [];
  return el(
    'section',
    {id: 'verdict', class: 'card'},
    el('div', 'sentences', el('h4', {}, 'Verdict'), el('p', 'lead', first), ...rest.map(sentence)),
    el('div', {}, headlines(summary), pathShares(summary.critical_path_by_pipe ?? {}), trust(summary)),
  );
}
