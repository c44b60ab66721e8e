// The kernel's source with the time of each line. Stretches in which nothing ran are folded.
import {colourOf} from './colours.js';
import {bar, button, card, el, swatch, table} from './dom.js';
import {baseName, counted, duration, figure, percent, share} from './format.js';
import {sourceLink} from './links.js';
/** @import {LineTimes, Summary} from './summary.js' */
/** @import {View} from './view.js' */

const CONTEXT_LINES = 3;
const COSTLIEST_LINES = 8;

export class SourceListing {
  /** @type {Map<string, Map<number, LineTimes>>} */
  #files = new Map();
  #tabs = el('div', 'tabs');
  #listing = el('div', 'listing');

  /** @param {Summary} summary @param {View} view */
  constructor(summary, view) {
    this.view = view;
    for (const times of summary.lines ?? []) if (times.line > 0) this.#add(times);
    for (const file of view.trace.sources.keys()) this.#timesIn(file);
    this.mostCritical = [...this.#files.values()]
      .flatMap((lines) => [...lines.values()])
      .reduce((most, times) => Math.max(most, times.critical_us), 0);
    this.element = card(
      'source',
      'Source',
      'busy and waiting times are those of a mean core of each kind, added up',
      this.#costliest(summary),
      this.#tabs,
      this.#listing,
    );

    const [firstFile] = this.#files.keys();
    const costliest = summary.critical_path?.find(({line}) => line > 0);
    if (firstFile === undefined) this.#listing.append(el('p', 'muted', 'No source line ran.'));
    else requestAnimationFrame(() => this.#show(costliest?.file ?? firstFile, costliest?.line ?? 0));
    view.on('source', () => {
      if (view.place) this.#show(view.place.file, view.place.line);
      this.#listing.scrollIntoView({block: 'nearest'});
    });
  }

  /** @param {string} file */
  #timesIn(file) {
    const lines = this.#files.get(file) ?? /** @type {Map<number, LineTimes>} */ (new Map());
    this.#files.set(file, lines);
    return lines;
  }

  /** A line that ran on several pipes gets their sum. @param {LineTimes} times */
  #add(times) {
    const lines = this.#timesIn(times.file);
    const sum = lines.get(times.line);
    if (!sum) lines.set(times.line, {...times});
    else
      for (const key of /** @type {const} */ (['count', 'busy_us', 'wait_us', 'critical_us'])) sum[key] += times[key];
  }

  /** @param {Summary} summary */
  #costliest({critical_path: path = [], time_us: total}) {
    return (
      path.length > 0 &&
      table(
        ['Most on the critical path', 'Pipe', '', '#Time', '#Of the run', ''],
        path
          .slice(0, COSTLIEST_LINES)
          .map((step) => [
            sourceLink(this.view, step),
            swatch(colourOf(step.pipe), step.pipe),
            el('code', {}, this.view.trace.sourceAt(step) || step.op),
            duration(step.us),
            percent(share(step.us, total)),
            bar({fraction: share(step.us, path[0].us), colour: colourOf(step.pipe)}),
          ]),
      )
    );
  }

  /** @param {string} file @param {number} marked a line, or 0 */
  #show(file, marked) {
    const times = this.#timesIn(file);
    const text = this.view.trace.sources.get(file);
    this.#tabs.replaceChildren(
      ...[...this.#files.keys()].map((name) =>
        button({title: name, 'aria-pressed': String(name === file)}, baseName(name), () => this.#show(name, 0)),
      ),
    );

    const context = text ? CONTEXT_LINES : 0;
    const shown = new Set(
      [...times.keys(), marked]
        .filter((line) => line > 0)
        .flatMap((line) => Array.from({length: 2 * context + 1}, (_, i) => line - context + i)),
    );
    const body = el('tbody');
    let next = 1;
    for (const line of [...shown].sort((a, b) => a - b)) {
      if (line < 1 || (text && line > text.length)) continue;
      if (text && line > next) body.append(this.#fold(file, next, line));
      body.appendChild(this.#row(file, line)).classList.toggle('marked', line === marked);
      next = line + 1;
    }
    if (text && next <= text.length) body.append(this.#fold(file, next, text.length + 1));

    const heads = [
      '',
      'Critical',
      'Busy',
      'Waiting',
      'Count',
      'Line',
      text ? '' : 'The report does not hold this file.',
    ];
    this.#listing.replaceChildren(
      el('table', {}, el('thead', {}, el('tr', {}, ...heads.map((head) => el('th', {}, head)))), body),
    );
    const row = /** @type {HTMLElement | null} */ (body.querySelector('.marked'));
    this.#listing.scrollTop = row ? row.offsetTop - this.#listing.clientHeight / 2 : 0;
  }

  /** @param {string} file @param {number} first @param {number} end */
  #fold(file, first, end) {
    if (end - first === 1) return this.#row(file, first);
    const fold = el(
      'tr',
      'fold',
      el('td', {colspan: 6}),
      el(
        'td',
        {},
        button('link', `show ${counted(end - first, 'line')}`, () => {
          for (let line = first; line < end; ++line) fold.before(this.#row(file, line));
          fold.remove();
        }),
      ),
    );
    return fold;
  }

  /** @param {string} file @param {number} line */
  #row(file, line) {
    const times = this.#timesIn(file).get(line);
    const text = this.view.trace.sources.get(file)?.[line - 1] ?? times?.source ?? '';
    const cells = times
      ? [
          bar({fraction: share(times.critical_us, this.mostCritical), colour: colourOf(times.pipe)}),
          ...[times.critical_us, times.busy_us, times.wait_us].map((us) => us > 0 && duration(us)),
          figure(times.count),
          button({class: 'link', title: 'Find in the timeline'}, String(line), () =>
            this.view.revealFirst(`${file}:${line}`),
          ),
        ]
      : ['', '', '', '', '', String(line)];
    return el('tr', times ? 'ran' : '', ...cells.map((cell) => el('td', {}, cell)), el('td', 'code', text));
  }
}
