/** @file Shared memory barrier by barrier: one row for each round, wired to the values that made it. */
import { clamp, distinct, html, part, range, roomIn, svg, titled } from "./dom.js";
import { isFaultyCell } from "./fault.js";
import { cell, drawing, firstOf, hue, interactive, label, legend, wire } from "./marks.js";
import { cellsUsed, visitsTo, writes } from "./model.js";
import { hasRounds, writesTo } from "./rounds.js";
import { cellText } from "./values.js";
import { cellStory, shortSubscriptText } from "./words.js";

/**
 * A stretch of cells over some rounds, and where it is drawn. Only a close-up has room for values.
 * @typedef {object} Pane
 * @property {number} first
 * @property {number} count
 * @property {number[]} rounds
 * @property {number} x
 * @property {number} pitch
 * @property {boolean} isCloseUp
 */

const mostRounds = 12;
const mostMarksInRow = 256;
const roundHeight = 38;
const roundCellHeight = 18;
const roundsTop = 18;

/**
 * The cell to keep in view: the chosen one, or else the next that this warp writes.
 * @type {(scene: Scene, memory: Memory, now: Step) => number}
 */
function cellInView(scene, memory, now) {
  if (scene.focus?.memory === memory) return scene.focus.cell;
  const next = writesTo(memory, scene.block).find(
    ({ step }) => step.warp === now.warp && step.round === now.round && step.time >= now.time,
  );
  const touched =
    now.memory === memory && now.lanes.length > 0 ? Math.floor(now.lanes[0].target / memory.unit) : 0;
  return next?.cell ?? touched;
}

/** @type {(pane: Pane, cell: number) => number} */
const leftOf = (pane, cell) => pane.x + (cell - pane.first) * pane.pitch;

/** @type {(rounds: number[], round: number) => number} */
const topOf = (rounds, round) => roundsTop + rounds.indexOf(round) * roundHeight;

/** @type {(pane: Pane, cell: number) => boolean} */
const isIn = (pane, cell) => cell >= pane.first && cell < pane.first + pane.count;

/**
 * The writes to a pane's cells in one round. Of those that would share a pixel, the one with the most sources
 * stands for all.
 * @type {(memory: Memory, block: Block, pane: Pane, round: number) => import("./rounds.js").Write[]}
 */
function writesIn(memory, block, pane, round) {
  const cellsInMark = Math.ceil(pane.count / mostMarksInRow);
  const all = writesTo(memory, block).filter((write) => write.step.round === round && isIn(pane, write.cell));
  all.sort((a, b) => a.sources.length - b.sources.length);
  return [...new Map(all.map((write) => [Math.floor(write.cell / cellsInMark), write])).values()];
}

/** @type {(scene: Scene, memory: Memory, now: Step, pane: Pane) => SVGElement[]} */
function drawSources(scene, memory, now, pane) {
  const { rounds } = pane;
  return rounds.flatMap((round) => {
    const written = writesIn(memory, scene.block, pane, round);
    const weight = pane.isCloseUp ? "" : written.length > 32 ? "hair" : "fine";
    return written.flatMap(({ cell: index, step, sources }) => {
      const to = { x: leftOf(pane, index + 0.5), y: topOf(rounds, round) };
      const classes = `${hue(step.warp)} ${weight} ${step.time > now.time ? "later" : ""}`;
      return sources
        .filter((source) => rounds.includes(source.round))
        .map((source) => {
          const from = {
            x: leftOf(pane, source.cell + 0.5),
            y: topOf(rounds, source.round) + roundCellHeight,
          };
          const stub = { x: to.x + 0.45 * pane.pitch * Math.sign(source.cell - index), y: to.y - 11 };
          return wire(isIn(pane, source.cell) ? from : stub, to, classes, { head: 0 });
        });
    });
  });
}

/**
 * One cell at the end of one round.
 * @type {(scene: Scene, memory: Memory, now: Step, pane: Pane, round: number, index: number) => SVGElement}
 */
function drawRoundCell(scene, memory, now, pane, round, index) {
  const visits = visitsTo(memory, scene.block).get(index) ?? [];
  const written = visits.filter(({ step }) => writes(step));
  const last = written.filter(({ step }) => step.round <= round).at(-1)?.step;
  const writer = last?.round === round ? last : undefined;
  const roundOfFault = pane.rounds.filter((one) => one <= (scene.fault?.step?.round ?? 0)).at(-1);
  const isFaulty = round === roundOfFault && isFaultyCell(scene, memory, index);

  const roundSeen = written.filter(({ step }) => step.time <= now.time).at(-1)?.step.round;
  const isNow = pane.isCloseUp && round === roundSeen && visits.some(({ step }) => step === now);
  const look = firstOf({ faulty: isFaulty, now: isNow, solid: !pane.isCloseUp, idle: !last, other: !writer });
  const colour = writer ? `written ${hue(isNow ? now.warp : writer.warp)}` : "";
  const isLater = !isFaulty && (writer ? writer.time > now.time : round > now.round);

  const inset = pane.pitch > 5 ? 1 : 0;
  const width = inset ? pane.pitch - 2 : Math.max(pane.pitch + 0.5, 1.5);
  const box = {
    x: leftOf(pane, index) + inset,
    y: topOf(pane.rounds, round),
    width,
    height: roundCellHeight,
  };
  const time = last?.time ?? -1;
  const value = (/** @type {number} */ room) => cellText(memory, index, written, time, room);
  const mark = cell(box, `${look} ${colour} ${isLater ? "later" : ""}`, pane.isCloseUp ? value : "");
  const sinceWritten = visits.filter(({ step }) => step.time >= time);
  const choose = writer && (() => scene.go(writer, { memory, cell: index }));
  return interactive(mark, () => cellStory(memory, index, sinceWritten, time), choose);
}

/** @type {(scene: Scene, memory: Memory, now: Step, pane: Pane) => SVGElement} */
function drawPane(scene, memory, now, pane) {
  const rows = pane.rounds.map((round) => {
    const box = { x: pane.x, y: topOf(pane.rounds, round), width: pane.count * pane.pitch };
    const track = pane.isCloseUp ? [] : [svg("rect", { ...box, height: roundCellHeight, class: "track" })];
    const indices = pane.isCloseUp
      ? range(pane.first, pane.first + pane.count)
      : writesIn(memory, scene.block, pane, round).map((write) => write.cell);
    const cells = indices.map((index) => drawRoundCell(scene, memory, now, pane, round, index));
    return svg("g", { class: "round" }, ...track, ...cells);
  });
  const sources = drawSources(scene, memory, now, pane);
  return svg("g", { class: pane.isCloseUp ? "close-up" : "overview" }, ...sources, ...rows);
}

/** @type {(scene: Scene, memory: Memory, now: Step, width: number) => SVGElement} */
function drawRounds(scene, memory, now, width) {
  const all = distinct(writesTo(memory, scene.block).map(({ step }) => step.round));
  const passed = all.filter((round) => round <= now.round).length;
  const firstShown = clamp(passed - mostRounds / 2, 0, Math.max(0, all.length - mostRounds));
  const rounds = all.slice(firstShown, firstShown + mostRounds);
  const height = roundsTop + (rounds.length - 1) * roundHeight + roundCellHeight + 4;
  const figure = drawing(width, height, `The values of ${memory.name} at each barrier`);

  const isNarrow = width < 560;
  const gutter = isNarrow ? 26 : 66;
  const barriers = scene.block.steps.filter(({ kind }) => kind === "barrier").length;
  rounds.forEach((round) => {
    const text = round === barriers ? "end" : `${isNarrow ? "" : "barrier "}${round + 1}`;
    const point = { x: gutter - 8, y: topOf(rounds, round) + roundCellHeight / 2 };
    figure.append(label(point, text, `end ${round === now.round ? "strong" : ""}`));
  });

  const room = width - gutter;
  const used = cellsUsed(memory, scene.block);
  const fitsWhole = room / used >= 20;
  const count = fitsWhole ? used : isNarrow ? 8 : 16;
  const first = Math.min(
    Math.floor(clamp(cellInView(scene, memory, now), 0, used - 1) / count) * count,
    used - count,
  );
  const pitch = Math.min(44, (fitsWhole ? room : room * 0.62) / count);
  const closeUp = {
    x: fitsWhole ? gutter : width - pitch * count,
    pitch,
    first,
    count,
    rounds,
    isCloseUp: true,
  };
  for (const index of range(first, first + count)) {
    const text = shortSubscriptText(memory, index);
    if (pitch > 7 * text.length + 2 || index % 2 === 0)
      figure.append(label({ x: closeUp.x + (index - first + 0.5) * pitch, y: 7 }, text));
  }
  figure.append(drawPane(scene, memory, now, closeUp));
  if (fitsWhole) return figure;

  const whole = {
    x: gutter,
    pitch: (closeUp.x - gutter - 16) / used,
    first: 0,
    count: used,
    rounds,
    isCloseUp: false,
  };
  const frame = {
    x: gutter + first * whole.pitch - 1,
    y: roundsTop - 3,
    width: count * whole.pitch + 2,
    height: height - roundsTop + 2,
  };
  figure.append(
    label({ x: gutter, y: 7 }, shortSubscriptText(memory, 0), "start"),
    label({ x: closeUp.x - 16, y: 7 }, shortSubscriptText(memory, used - 1), "end"),
    drawPane(scene, memory, now, whole),
    svg("rect", { ...frame, rx: 2, class: "cursor" }),
  );
  return figure;
}

/** @param {Scene} scene */
export function showRounds(scene) {
  const card = part("rounds");
  const now = scene.step;
  const memories = scene.run.memories.filter((memory) => hasRounds(memory, scene.block));
  card.hidden = now === null || memories.length === 0;
  if (now === null || card.hidden) return;
  const figures = memories.map((memory) => drawRounds(scene, memory, now, roomIn(card)));
  const caption =
    "Each row is the array as it stands at a barrier. Lines lead to each new value from those that " +
    "its thread read. " +
    (figures.some((figure) => figure.querySelector(".overview"))
      ? "On the left is the whole array, and on the right the part in the frame, where a short line comes " +
        "from outside it."
      : "");
  const inWords = memories.some(({ isInWords }) => isInWords)
    ? " Each cell is one 4-byte word of a struct."
    : "";
  card.replaceChildren(
    ...titled(
      `Shared ${memories.length === 1 ? `\`${memories[0].name}\`` : "memory"}, barrier by barrier`,
      caption + inWords,
    ),
    ...figures.flatMap((figure, i) =>
      memories.length === 1 ? [figure] : [html("h3", {}, html("code", {}, memories[i].name)), figure],
    ),
    legend([
      [`now ${hue(now.warp)}`, "touched in this step"],
      [hue(0), "new, in its warp's colour"],
      ["other", "unchanged"],
      [`later written ${hue(0)}`, "still to come"],
    ]),
  );
}
