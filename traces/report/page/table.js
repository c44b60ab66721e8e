// Tables that sort by a click on a column's head.
import {button, el} from './dom.js';
/** @import {Child} from './dom.js' */

const UNITS = new Map([
  ['ns', 0.001],
  ['ms', 1000],
]);

/** For a figure that is shown rounded, so that it still sorts exactly. @param {number} value @param {Child[]} shown */
export function exact(value, ...shown) {
  return el('span', {'data-value': value}, ...shown);
}

/** An empty cell counts as less than any. @param {Element} cell */
function numberIn(cell) {
  const given = cell.querySelector('[data-value]')?.getAttribute('data-value');
  const [digits, unit] = (given ?? cell.textContent ?? '').replaceAll(',', '').split(' ');
  return digits ? parseFloat(digits) * (UNITS.get(unit) ?? 1) : -1;
}

/** @param {HTMLTableSectionElement} body @param {HTMLTableCellElement} head */
function sortBy(body, head) {
  const isNumber = head.classList.contains('number');
  const before = head.getAttribute('aria-sort');
  const descends = before ? before === 'ascending' : isNumber;
  for (const other of head.parentElement?.children ?? []) other.removeAttribute('aria-sort');
  head.setAttribute('aria-sort', descends ? 'descending' : 'ascending');
  /** @param {Element} a @param {Element} b */
  const compare = (a, b) =>
    isNumber
      ? numberIn(a) - numberIn(b)
      : (a.textContent ?? '').localeCompare(b.textContent ?? '', 'en', {numeric: true});
  const column = head.cellIndex;
  body.append(...[...body.rows].sort((a, b) => (descends ? -1 : 1) * compare(a.cells[column], b.cells[column])));
}

/** @param {string[]} heads one that starts with '#' is over numbers @param {Child[][]} rows */
export function table(heads, rows) {
  const classes = heads.map((head) => (head.startsWith('#') ? 'number' : ''));
  const body = el('tbody');
  for (const row of rows) body.append(el('tr', {}, ...row.map((cell, i) => el('td', classes[i], cell))));
  const cells = heads.map((text, i) => {
    const head = el('th', classes[i]);
    if (text) head.append(button({class: 'sorter', title: 'Sort'}, text.replace(/^#/, ''), () => sortBy(body, head)));
    return head;
  });
  return el('div', 'table', el('table', {}, el('thead', {}, el('tr', {}, ...cells)), body));
}
