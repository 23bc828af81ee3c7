/** @file The marks that figures are made of: cells, wires, labels and legends. figures.css colours them. */
import { html, svg } from "./dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {string | ((room: number) => string)} Content A text, or one for so many characters of room. */

const smallestFont = 8;
const digitWidth = 0.6; // In ems.

/**
 * The class that gives a mark its warp's colour.
 * @param {number} warp
 */
export const hue = (warp) => `hue${warp % 8}`;

/**
 * The first of these classes whose condition holds, or none.
 * @param {Record<string, boolean>} choices
 */
export const firstOf = (choices) => Object.keys(choices).find((name) => choices[name]) ?? "";

/**
 * An empty drawing.
 * @type {(width: number, height: number, description: string) => SVGElement}
 */
export const drawing = (width, height, description) =>
  svg("svg", { class: "figure", width, height, role: "img", "aria-label": description });

/** @type {(point: Point, text: string, classes?: string) => SVGElement} */
export const label = (point, text, classes = "") =>
  svg("text", { ...point, class: `label ${classes}` }, text);

/**
 * A box with as much of a text as can be read in it.
 * @param {Box} box
 * @param {string} classes
 * @param {Content} content
 */
export function cell(box, classes, content = "") {
  const mark = svg(
    "g",
    { class: `cell ${classes}` },
    svg("rect", { ...box, rx: Math.min(3, box.width / 5) }),
  );
  // A wide cell spends its room on a larger font before it shows more digits.
  const fitting = (/** @type {number} */ font) => Math.floor(box.width / (font * digitWidth));
  const room = Math.max(fitting(12), Math.min(5, fitting(smallestFont)));
  const text = typeof content === "string" ? content : content(room);
  const lines = text.split("\n");
  const longest = Math.max(...lines.map((line) => line.length));
  const size = Math.min(
    box.height > 28 ? 13 : 11,
    (box.height - 1) / lines.length,
    (box.width - 1.5) / (longest * digitWidth + 0.1),
  );
  if (text === "" || size < smallestFont - 1.5) return mark;
  lines.forEach((line, i) => {
    const y = box.y + box.height / 2 + (i - (lines.length - 1) / 2) * size;
    mark.append(svg("text", { x: box.x + box.width / 2, y, "font-size": size }, line));
  });
  return mark;
}

/**
 * Puts a dot in a cell's corner.
 * @type {(mark: SVGElement, box: Box) => SVGElement}
 */
export function dotted(mark, box) {
  mark.append(svg("circle", { class: "dot", cx: box.x + box.width - 2.6, cy: box.y + 2.6, r: 1.3 }));
  return mark;
}

/**
 * An arrow that leaves and arrives vertically, unless it runs `sideways`. With no head it is a straight line.
 * @param {Point} from
 * @param {Point} to
 * @param {string} classes
 */
export function wire(from, to, classes, { sideways = false, head = 5 } = {}) {
  const [dx, dy] = sideways ? [Math.sign(to.x - from.x), 0] : [0, Math.sign(to.y - from.y)];
  const neck = { x: to.x - dx * head, y: to.y - dy * head };
  const bend = (head === 0 ? 0 : 0.45) * Math.abs(sideways ? neck.x - from.x : neck.y - from.y);
  const curve =
    `M${from.x} ${from.y}C${from.x + dx * bend} ${from.y + dy * bend} ` +
    `${neck.x - dx * bend} ${neck.y - dy * bend} ${neck.x} ${neck.y}`;
  const shaft = svg("path", { class: "shaft", d: curve });
  if (!classes.includes("dashed")) shaft.setAttribute("pathLength", "1"); // For the animation.
  const mark = svg("g", { class: `wire ${classes}` }, shaft);
  if (head === 0) return mark;
  const [wx, wy] = [dy * head * 0.6, dx * head * 0.6];
  const tip = `M${to.x} ${to.y}L${neck.x + wx} ${neck.y + wy}L${neck.x - wx} ${neck.y - wy}z`;
  mark.append(svg("path", { class: "head", d: tip }));
  return mark;
}

/**
 * Gives a mark a tooltip, which is worded only when it is needed, and something to do when it is chosen.
 * @param {SVGElement} mark
 * @param {() => string} describe
 * @param {() => void} [choose]
 */
export function interactive(mark, describe, choose) {
  const addTooltip = () => mark.append(svg("title", {}, describe().replaceAll("`", "")));
  mark.addEventListener("pointerenter", addTooltip, { once: true });
  if (choose === undefined) return mark;
  mark.classList.add("pickable");
  mark.addEventListener("click", choose);
  return mark;
}

/**
 * Says what cells of these classes mean.
 * @param {[classes: string, meaning: string][]} entries
 */
export function legend(entries) {
  const box = { x: 1, y: 1, width: 12, height: 12 };
  const items = entries.map(([classes, meaning]) => {
    const sample = classes.includes("dotted") ? dotted(cell(box, classes), box) : cell(box, classes);
    return html("li", {}, svg("svg", { width: 14, height: 14, "aria-hidden": "true" }, sample), meaning);
  });
  return html("ul", { class: "legend" }, ...items);
}
