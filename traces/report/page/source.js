// The kernel's source with the time of each line. Stretches in which nothing ran are folded.
import {colourOf} from './colours.js';
import {bar, button, card, el, swatch} from './dom.js';
import {baseName, counted, duration, figure, inWords, percent, share} from './format.js';
import {link, sourceLink} from './links.js';
import {table} from './table.js';
/** @import {Child} from './dom.js' */
/** @import {LineTimes, Place, Summary} from './summary.js' */
/** @import {View} from './view.js' */

const CONTEXT_LINES = 3;
const COSTLIEST_LINES = 8;

/** A line's own times and those of the helpers that it calls. @param {LineTimes} times */
function withCalls({busy_us, wait_us, critical_us, in_calls: inner}) {
  return {
    busy_us: busy_us + (inner?.busy_us ?? 0),
    wait_us: wait_us + (inner?.wait_us ?? 0),
    critical_us: critical_us + (inner?.critical_us ?? 0),
  };
}

export class SourceListing {
  /** @type {Map<string, Map<number, LineTimes>>} */
  #files = new Map();
  #tabs = el('div', 'tabs');
  #listing = el('div', 'listing');

  /** @param {Summary} summary @param {View} view */
  constructor(summary, view) {
    this.view = view;
    this.summary = summary;
    for (const times of summary.lines ?? []) if (times.line > 0) this.#timesIn(times.file).set(times.line, times);
    for (const file of view.trace.sources.keys()) this.#timesIn(file);
    this.mostCritical = [...this.#files.values()]
      .flatMap((lines) => [...lines.values()])
      .reduce((most, times) => Math.max(most, withCalls(times).critical_us), 0);
    this.element = card(
      'source',
      'Source',
      'times of a mean core of each kind, added up; italic ones include the helpers that the line calls',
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

  /** @param {Summary} summary */
  #costliest({critical_path: path = [], time_us: total}) {
    return (
      path.length > 0 &&
      table(
        ['Most on the critical path', 'In', '', '#Time', '#Of the run', ''],
        path
          .slice(0, COSTLIEST_LINES)
          .map((step) => [
            sourceLink(this.view, step),
            swatch(colourOf(step.part), inWords(step.part)),
            el('code', {}, this.view.trace.sourceAt(step) || step.op),
            duration(step.us),
            percent(share(step.us, total)),
            bar({fraction: share(step.us, path[0].us), colour: colourOf(step.part)}),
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
    const isHere = (/** @type {Place} */ place) => place.file === file && place.line === line;
    const reasons = (this.summary.slow_lines ?? [])
      .filter(isHere)
      .map(({op, why, fix}) => el('p', 'note', `${op} ${why}. ${fix}`));
    /** @type {Child[]} */
    let cells = ['', '', '', '', '', String(line)];
    if (times) {
      const all = withCalls(times);
      const part = this.summary.critical_path?.find(isHere)?.part ?? (times.in_calls ? '' : times.pipe);
      cells = [
        bar({fraction: share(all.critical_us, this.mostCritical), colour: colourOf(part)}),
        ...[all.critical_us, all.busy_us, all.wait_us].map(
          (us) => us > 0 && el(times.in_calls ? 'i' : 'span', {}, duration(us)),
        ),
        times.count > 0 && figure(times.count),
        link(this.view, String(line), () => this.view.goToFirst(`${file}:${line}`), 'Find in the timeline'),
      ];
    }
    return el('tr', times ? 'ran' : '', ...cells.map((cell) => el('td', {}, cell)), el('td', 'code', text, ...reasons));
  }
}
