/** @file Which lane holds which element of the matrices that a tensor core's instruction works on. */
import { html, part, range, roomIn, titled } from "./dom.js";
import { cell, drawing, hue, interactive, label } from "./marks.js";

const matrixMargin = 18; // For the numbers of the rows and the columns.
const elementRise = 17;
const narrowestRun = 17;

/** The lane whose fragment is picked out. It stays from step to step. */
let chosenLane = 0;

/**
 * How many elements that lie side by side in a row belong to one lane.
 * @param {FragmentEntry} fragment
 */
const runOf = ({ owners }) => owners.findIndex((lane) => lane !== owners[0]);

/**
 * One matrix, with as many of its columns as can be read.
 * @type {(fragment: FragmentEntry, warp: number, room: number, redraw: () => void) => HTMLElement}
 */
function matrixFigure(fragment, warp, room, redraw) {
  const { name, rows, columns, owners, indices } = fragment;
  const run = runOf(fragment);
  const runsThatFit = Math.floor((room - matrixMargin) / (run === 1 ? narrowestRun : 2 * narrowestRun));
  const shown = Math.min(columns, runsThatFit * run);
  const pitch = Math.min(run > 2 ? 14 : 20, (room - matrixMargin) / shown);
  const figure = drawing(
    matrixMargin + shown * pitch,
    matrixMargin + rows * elementRise,
    `The lane that holds each element of ${name}`,
  );
  /** @type {(row: number, column: number, count: number) => import("./marks.js").Box} */
  const boxAt = (row, column, count) => ({
    x: matrixMargin + column * pitch,
    y: matrixMargin + row * elementRise,
    width: count * pitch - 1.5,
    height: elementRise - 1.5,
  });

  const starts = range(0, shown).filter((column) => column % run === 0);
  for (const column of starts)
    figure.append(label({ x: matrixMargin + (column + 0.5) * pitch, y: matrixMargin / 2 }, String(column)));
  for (const row of range(0, rows)) {
    figure.append(
      label({ x: matrixMargin - 4, y: matrixMargin + (row + 0.5) * elementRise }, String(row), "end"),
    );
    for (const column of starts) {
      const [lane, index] = [owners[row * columns + column], indices[row * columns + column]];
      const isChosen = lane === chosenLane;
      const held = run === 1 ? `${index}` : `${index}${run === 2 ? "," : "–"}${index + run - 1}`;
      const mark = cell(
        boxAt(row, column, run),
        `run ${hue(warp)} ${isChosen ? "now" : ""}`,
        isChosen ? `x${held}` : String(lane),
      );
      const choose = () => {
        chosenLane = lane;
        redraw();
      };
      figure.append(
        interactive(mark, () => `row ${row}, from column ${column}: x[${held}] of lane ${lane}`, choose),
      );
    }
  }
  const cut = shown < columns ? `, the first ${shown} columns` : "";
  return html(
    "div",
    { class: "matrix" },
    html("p", { class: "caption" }, `${name}: ${rows} × ${columns}${cut}`),
    figure,
  );
}

/**
 * Shows the fragments of this step, or else of the block's last step that had any, or else of its first.
 * @param {Scene} scene
 */
export function showFragments(scene) {
  const card = part("fragments");
  const steps = scene.block.steps.filter(({ fragments }) => fragments.length > 0);
  const step = steps.filter(({ time }) => time <= (scene.step?.time ?? -1)).at(-1) ?? steps[0];
  card.hidden = step === undefined;
  if (step === undefined) return;
  const figures = step.fragments.map((fragment) =>
    matrixFigure(fragment, step.warp, roomIn(card), () => showFragments(scene)),
  );
  const caption =
    "A warp's registers hold each matrix, and a lane's share is its fragment. Each cell has the number " +
    `of its lane; those of lane ${chosenLane} have their indices in its fragment, \`x\`. ` +
    "Choose a cell to see another lane's.";
  card.replaceChildren(
    ...titled(
      `The fragments of warp ${step.warp}${step.where ? ` at line ${step.where.line}` : ""}`,
      caption,
      html("span", { class: "tally" }, `lane ${chosenLane}`),
    ),
    html("div", { class: "arrays" }, ...figures),
  );
}
