// Builds the page from the data that it holds.
import {el} from './dom.js';
import {findingsCard} from './findings.js';
import {followHistory} from './history.js';
import {rooflineCard} from './roofline.js';
import {SourceListing} from './source.js';
import {timelineCard} from './timeline.js';
import {Trace} from './trace.js';
import {coresCard, pipesCard, stagesCard, waitsCard, whatIfCard} from './usage.js';
import {masthead, verdictCard} from './verdict.js';
import {View} from './view.js';
/** @import {Summary} from './summary.js' */

/** @param {string} id */
function embedded(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? '');
}

/** @param {Summary} summary @param {View} view */
function buildPage(summary, view) {
  document.title = `${summary.kernel} on ${summary.chip} · ascsim`;
  const findings = findingsCard(summary, view);
  const urgent = findings.classList.contains('urgent');
  const main = el(
    'main',
    {},
    masthead(summary),
    verdictCard(summary, view),
    urgent && findings,
    timelineCard(view),
    el(
      'div',
      'columns',
      pipesCard(summary),
      whatIfCard(summary),
      stagesCard(summary, view),
      rooflineCard(summary),
      waitsCard(summary, view),
    ),
    coresCard(summary),
    new SourceListing(summary, view).element,
    !urgent && findings,
    el('footer', {}, 'Simulated by ascsim, not measured on a board.'),
  );
  const links = [...main.querySelectorAll('section')].map(({id}) => el('a', {href: `#${id}`}, id.replace('-', ' ')));
  document.body.append(el('nav', {}, el('b', {}, 'ascsim'), ...links), main);
  followHistory(view);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => view.repaint());
}

try {
  buildPage(embedded('summary-data'), new View(new Trace(embedded('timeline-data'))));
} catch (error) {
  document.body.append(el('p', 'alarm', `This report cannot be shown: ${error}`));
  throw error;
}
