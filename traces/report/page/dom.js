// Makes elements. Strings only ever become text nodes, so nothing from a kernel is read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes | string} attributes or only the class @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const all = typeof attributes === 'string' ? {class: attributes} : attributes;
  return furnish(document.createElement(tag), all, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {Attributes | string} attributes @param {Child} label @param {() => void} action */
export function button(attributes, label, action) {
  const element = el('button', attributes, label);
  element.addEventListener('click', action);
  return element;
}

/** @param {string} label @param {string[]} choices @param {(choice: string) => void} action */
export function chooser(label, choices, action) {
  const select = el('select', {'aria-label': label}, ...choices.map((choice) => el('option', {}, choice)));
  select.addEventListener('change', () => action(choices[select.selectedIndex]));
  return el('label', 'chooser', label, select);
}

/** @param {string} id @param {string} title @param {string} subtitle @param {Child[]} children */
export function card(id, title, subtitle, ...children) {
  return el('section', {id, class: 'card'}, el('h2', {}, title, el('small', {}, subtitle)), ...children);
}

/** @typedef {{fraction: number, colour: string, title?: string}} BarPart */

/** @param {BarPart[]} parts */
export function bar(...parts) {
  return el(
    'div',
    'bar',
    ...parts.map(
      ({fraction, colour, title = ''}) =>
        fraction > 0 && el('span', {title, style: `width:${Math.min(fraction, 1) * 100}%;background:${colour}`}),
    ),
  );
}

/** @param {string} colour @param {Child[]} label */
export function swatch(colour, ...label) {
  return el('span', 'swatch', el('i', {style: `background:${colour}`}), ...label);
}
