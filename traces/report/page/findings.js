// What the checks found, and the waits that a deadlock cut off.
import {card, el} from './dom.js';
import {baseName, counted, duration, figure} from './format.js';
import {link, sliceLink, sourceLink, withSourceLinks} from './links.js';
import {findingsOf, hasHung} from './summary.js';
import {table} from './table.js';
/** @import {Finding, Site, Summary} from './summary.js' */
/** @import {View} from './view.js' */

/** @param {View} view @param {Site} site */
function siteRow(view, site) {
  return el(
    'div',
    'site',
    sourceLink(view, site),
    el('code', {}, site.source),
    ...site.callers.map((caller) => el('span', 'muted', 'from ', sourceLink(view, caller))),
  );
}

/** Links to the very slices that a finding is about. @param {View} view @param {Finding} finding */
function markedSlices(view, {marks = [], sites}) {
  const found = marks.map((mark) => view.trace.sliceAt(mark, sites));
  const slices = found.filter((slice) => slice !== null);
  const rows = marks.map(({core, pipe, cycle}, i) => {
    const slice = found[i];
    const when = `on ${pipe} of ${core}, at cycle ${figure(cycle)}`;
    if (!slice) return el('span', 'muted', `What ran ${when}, is not in the timeline.`);
    const name = view.trace.shapeOf(slice).name;
    return el(
      'span',
      {},
      link(view, name, () => view.goToMarked(slices, slice)),
      ` ${when}`,
    );
  });
  return rows.length > 0 && el('div', 'marks', el('b', {}, 'In the timeline:'), ...rows);
}

/** @param {View} view @param {Finding} finding */
function findingItem(view, finding) {
  const [first, ...rest] = finding.message.split('\n');
  const item = el(
    'details',
    `finding ${finding.severity}`,
    el(
      'summary',
      {},
      finding.sites.length > 0 &&
        el('span', 'place muted', `${baseName(finding.sites[0].file)}:${finding.sites[0].line}`),
      el('span', 'badge', finding.kind),
      first,
      finding.count > 1 && el('span', 'muted', ` (${counted(finding.count, 'time')})`),
    ),
    rest.length > 0 && el('p', 'message', rest.join('\n')),
    ...finding.sites.map((site) => siteRow(view, site)),
    finding.kind !== 'deadlock' && markedSlices(view, finding),
    finding.fix && el('p', {}, el('b', {}, 'Fix: '), finding.fix),
  );
  item.open = finding.severity !== 'advice';
  return item;
}

/** @param {View} view */
function unfinishedWaits(view) {
  const {trace} = view;
  return el(
    'div',
    {id: 'unfinished'},
    el('h3', 'alarm', `Never ending: ${counted(trace.unfinished.length, 'wait')}`),
    table(
      ['Core', 'Pipe', 'Wait', 'Line', '#Since'],
      trace.unfinished.map((slice) => [
        slice.track.core,
        slice.track.pipe,
        sliceLink(view, slice),
        sourceLink(view, trace.shapeOf(slice)),
        duration(trace.us(slice.track.begin[slice.index])),
      ]),
    ),
  );
}

/** @param {Summary} summary @param {View} view */
export function findingsCard(summary, view) {
  const [errors, warnings, advice] = ['error', 'warning', 'advice'].map((severity) => findingsOf(summary, severity));
  const silenced = summary.checks?.silenced ? `, ${summary.checks.silenced} silenced` : '';
  const faults = `${counted(errors.length, 'error')}, ${counted(warnings.length, 'warning')}`;
  const findings = summary.findings ?? [];
  const hung = view.trace.unfinished.length > 0;
  const failed = summary.check?.status === 'fail' && !hasHung(summary) ? summary.check : null;
  const element = card(
    'findings',
    'Findings',
    `${faults}, ${counted(advice.length, 'piece')} of advice${silenced}`,
    summary.checks?.enabled === false
      ? el('p', 'note', 'The checks were off.')
      : findings.length === 0 && el('p', 'muted', 'The checks found nothing.'),
    failed && el('p', 'alarm', `The check of values failed: ${failed.detail}`),
    ...(failed?.where ?? []).map((line) => el('p', 'where', ...withSourceLinks(view, line, summary.lines ?? []))),
    ...findings.map((finding) => findingItem(view, finding)),
    hung && unfinishedWaits(view),
  );
  element.classList.toggle('urgent', errors.length > 0 || hung || failed !== null);
  return element;
}
