/** @file The finding in words, and a picture of the cell at fault with the threads that touch it. */
import { button, clamp, html, part, prose, range, roomIn, svg } from "./dom.js";
import { cell, drawing, hue, label, wire } from "./marks.js";
import { sameLine, visitsTo, warpSize } from "./model.js";
import { cellText } from "./values.js";
import { capitalised, extentText, shortSubscriptText, threadName, verbFor } from "./words.js";

/** @type {(fault: Fault, spot: Spot) => string} */
function evidenceCaption({ finding, suspects }, { memory, cell: index }) {
  if (finding.kind === "data-race")
    return (
      "Two threads touch one element, at least one of them writes, and nothing makes either wait for " +
      "the other."
    );
  if (index < 0 || index >= memory.cells)
    return `The array has only ${extentText(memory)}. The dashed cells are not part of it.`;
  if (suspects.length === 0) return "No step on this page writes the outlined element.";
  return `The outlined element of \`${memory.name}\` is the one at fault.`;
}

/**
 * The cells to draw: those around the spot, or the array's nearer end and then the spot. NaN is a gap.
 * @type {(spot: Spot, count: number) => number[]}
 */
function cellsAround({ memory, cell: index }, count) {
  const half = Math.floor(count / 2);
  if (index >= memory.cells + half)
    return [...range(Math.max(0, memory.cells - half), memory.cells + 1), NaN, index];
  if (index < -half) return [index, NaN, ...range(-1, Math.min(half, memory.cells))];
  if (index < 0 || index >= memory.cells)
    return range(Math.max(Math.min(index - 1, 0), index - half), index + 3);
  const first = clamp(index - half, 0, Math.max(0, memory.cells - count));
  return range(first, Math.min(memory.cells, first + count));
}

/** @type {(block: Block | null, fault: Fault, spot: Spot, width: number) => SVGElement} */
function drawEvidence(block, fault, spot, width) {
  const { memory } = spot;
  const pitch = 44;
  const cells = cellsAround(spot, clamp(Math.floor(width / pitch) - 1, 5, 9));
  const left = (width - cells.length * pitch) / 2;
  const top = fault.suspects.length > 0 ? 84 : 4;
  const figure = drawing(width, top + 68, evidenceCaption(fault, spot));
  const visits = block === null ? new Map() : visitsTo(memory, block);
  const time = fault.finding.kind === "wrong-answer" ? Infinity : (fault.step?.time ?? Infinity);
  cells.forEach((index, i) => {
    const box = { x: left + i * pitch + 2, y: top, width: pitch - 4, height: 30 };
    const below = { x: box.x + box.width / 2, y: top + 41 };
    if (Number.isNaN(index)) return figure.append(label({ ...below, y: top + 15 }, "…"));
    const isOutside = index < 0 || index >= memory.cells;
    const look = index === spot.cell ? "faulty" : isOutside ? "outside" : "other odd";
    const value = (/** @type {number} */ room) =>
      cellText(memory, index, visits.get(index) ?? [], time, room);
    figure.append(
      cell(box, look, isOutside ? (index === spot.cell ? "×" : "") : value),
      label(below, shortSubscriptText(memory, index), index === spot.cell ? "alarm" : ""),
    );
  });
  figure.append(
    label(
      { x: width / 2, y: top + 58 },
      `${memory.space === "shared" ? "shared " : ""}${memory.name}`,
      "strong",
    ),
  );

  const target = left + (cells.indexOf(spot.cell) + 0.5) * pitch;
  const cardWidth = Math.min(190, width / 2 - 6);
  const isPair = fault.suspects.length === 2;
  const centre = clamp(
    target,
    isPair ? cardWidth + 6 : cardWidth / 2,
    width - (isPair ? cardWidth + 6 : cardWidth / 2),
  );
  fault.suspects.forEach((suspect, i) => {
    const side = isPair ? 2 * i - 1 : 0;
    const x = centre + side * (cardWidth / 2 + 6);
    const colour = hue(Math.floor(suspect.thread / warpSize));
    const line = suspect.step?.where ? `, line ${suspect.step.where.line}` : "";
    const ends = [
      { x, y: 41 },
      { x: target + side * 8, y: top - 3 },
    ];
    const [from, to] = suspect.deed === "load" ? ends.reverse() : ends;
    figure.append(
      svg(
        "g",
        { class: "suspect" },
        cell({ x: x - cardWidth / 2, y: 0, width: cardWidth, height: 40 }, colour),
        svg(
          "text",
          { x, y: 13, "font-size": 11.5, class: "strong" },
          threadName(suspect.launch, suspect.block, suspect.thread),
        ),
        svg("text", { x, y: 28, "font-size": 11.5 }, `${verbFor(suspect.deed)} it${line}`),
      ),
      wire(from, to, "faulty", { head: 8 }),
    );
  });
  return figure;
}

/**
 * Draws the finding, with the values that this block sees. It does not change from step to step.
 * @type {(fault: Fault | null, block: Block | null, go: Scene["go"]) => void}
 */
export function showFinding(fault, block, go) {
  const card = part("finding");
  card.hidden = fault === null;
  if (fault === null) return;
  const { finding, spot, suspects } = fault;
  const notes = finding.notes.map(({ where, text }, i) => {
    const step = suspects[i]?.step;
    const line = where === null ? "" : `Line ${where.line}`;
    if (step && sameLine(step.where, where) && where !== null)
      return html(
        "li",
        {},
        button(line, () => go(step, spot ?? undefined)),
        html("span", {}, ...prose(text)),
      );
    return html("li", {}, html("span", {}, ...prose(line === "" ? capitalised(text) : `${line}: ${text}`)));
  });
  const words = html(
    "div",
    {},
    html("h2", {}, ...prose(capitalised(finding.title))),
    html("ul", {}, ...notes),
    html("p", { class: "caption" }, ...prose(finding.advice)),
  );
  card.replaceChildren(words);
  if (spot === null) return;
  const evidence = html("div", { class: "evidence" });
  card.append(evidence);
  evidence.append(
    drawEvidence(block, fault, spot, roomIn(evidence)),
    html("p", { class: "caption" }, ...prose(evidenceCaption(fault, spot))),
  );
}
