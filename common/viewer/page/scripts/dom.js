/** @file Makes elements. Text only ever becomes a text node, so a student's source and names stay text. */

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * One of the elements of page.html.
 * @param {string} id
 */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Text in which `backticks` mark code.
 * @param {string} text
 */
export const prose = (text) => text.split("`").map((piece, i) => (i % 2 ? html("code", {}, piece) : piece));

/** @type {(label: string, action: () => void) => HTMLElement} */
export function button(label, action) {
  const element = html("button", {}, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * The width that a card has for its figure.
 * @param {HTMLElement} card
 */
export function roomIn(card) {
  const style = getComputedStyle(card);
  const least = 240; // A page in a frame that is hidden has no width at all.
  return Math.max(least, card.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight));
}

/**
 * A card's title, with something at its right, and its caption.
 * @type {(title: string, caption: string, aside?: Child) => HTMLElement[]}
 */
export const titled = (title, caption, aside = "") => [
  html("div", { class: "heading" }, html("h2", {}, ...prose(title)), aside),
  html("p", { class: "caption" }, ...prose(caption)),
];

/**
 * The whole numbers from `first` up to but not including `end`.
 * @type {(first: number, end: number) => number[]}
 */
export const range = (first, end) => Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * The different numbers among these, in rising order.
 * @param {number[]} numbers
 */
export const distinct = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
