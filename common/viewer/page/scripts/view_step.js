/** @file The picture of the current step. Sectors and banks have files of their own; the rest are here. */
import { html, part, range, roomIn, titled } from "./dom.js";
import { faultyLanes } from "./fault.js";
import { cell, drawing, hue, interactive, label, wire } from "./marks.js";
import { bytesMoved, isRange, warpSize } from "./model.js";
import { LaneDiagram, farRow, nearRow } from "./lane_diagram.js";
import { valueText } from "./values.js";
import { banksFigure } from "./view_banks.js";
import { sectorsFigure } from "./view_sectors.js";
import { blockName, counted, verbFor } from "./words.js";

/** @type {(step: Step, faulty: number[], width: number) => Figure} */
function shuffleFigure(step, faulty, width) {
  const diagram = new LaneDiagram(width, 138, "Arrows from the lanes that give a value to those that get it");
  const laneAt = (/** @type {number} */ number) => step.lanes.find(({ lane }) => lane === number);
  diagram.name(nearRow, "before");
  diagram.name(farRow, "after");
  diagram.name([farRow[1] + 2, farRow[1] + 20], "lane");
  for (const number of range(0, warpSize)) {
    diagram.add(label(diagram.point(diagram.middle(number), farRow[1] + 11), String(number)));
    const lane = laneAt(number);
    const [before, after] = [nearRow, farRow].map((row) => diagram.box(diagram.slot(number), row));
    if (lane === undefined) {
      diagram.root.append(cell(before, "idle"), cell(after, "idle"));
      continue;
    }
    const got = lane.isUndefined ? null : (laneAt(lane.target)?.bytes ?? null);
    const isGiver = step.lanes.some((other) => other.target === number && other !== lane);
    const look = faulty.includes(number) ? "faulty" : lane.target === number ? "" : "solid";
    const given = cell(before, `before ${hue(step.warp)} ${isGiver ? "solid" : ""}`, (room) =>
      valueText(lane.bytes, step.type, room),
    );
    const gotten = cell(after, `after ${hue(step.warp)} ${look}`, (room) => valueText(got, step.type, room));
    diagram.add(interactive(given, () => `lane ${number} brings ${valueText(lane.bytes, step.type)}`));
    diagram.add(
      interactive(gotten, () => `lane ${number} gets ${valueText(got, step.type)} from lane ${lane.target}`),
    );
    const style = faulty.includes(number)
      ? "faulty"
      : lane.target === number || got === null
        ? "dashed faint"
        : "";
    diagram.connect(diagram.middle(lane.target), diagram.middle(number), false, `${hue(step.warp)} ${style}`);
  }
  return {
    title: `A shuffle between the lanes of warp ${step.warp}`,
    caption:
      "Each lane brings one value and names its source lane, whose value it gets. The arrows show where " +
      "the values go: straight from register to register, with no memory in between." +
      (step.lanes.some(({ isUndefined }) => isUndefined) ? " A question mark is an undefined value." : ""),
    drawing: diagram.root,
  };
}

/** @type {(step: Step, width: number) => Figure} */
function barrierFigure(step, width) {
  const { block } = step;
  const { warps } = block.launch;
  const diagram = new LaneDiagram(width, 138, "The warps of the block, arriving at a barrier");
  const share = Math.min(4, warpSize / warps);
  const done = range(0, warps).map(
    (warp) =>
      block.steps.filter((one) => one.round === step.round && one.warp === warp && one !== step).length,
  );
  diagram.name(nearRow, "warp");
  diagram.name([farRow[1] - 6, farRow[1]], "barrier");
  done.forEach((count, warp) => {
    const along = (warp + 0.5) * share * diagram.pitch;
    const box = diagram.box(diagram.slot(warp * share, share), nearRow);
    const mark = cell(box, `arrival ${hue(warp)} ${count > 0 ? "solid" : ""}`, String(warp));
    diagram.add(
      interactive(mark, () => `warp ${warp}: ${counted(count, "step")} on the way to this barrier`),
    );
    const [from, to] = [diagram.point(along, nearRow[1] + 1), diagram.point(along, farRow[1] - 8)];
    diagram.add(wire(from, to, `${hue(warp)} ${count > 0 ? "" : "dashed"}`, { sideways: diagram.isUpright }));
  });
  diagram.rectangle(diagram.slot(0, warps * share), [farRow[1] - 6, farRow[1]], "bar");
  return {
    title: `The warps of ${blockName(block)} meet at a barrier`,
    caption:
      "No thread passes `__syncthreads()` until all have reached it, so what any of them wrote before " +
      "it, all can read after it. A dashed warp has neither touched memory nor shuffled on its way " +
      "here.",
    tally: `${done.filter((count) => count > 0).length} of ${counted(warps, "warp")} had work`,
    drawing: diagram.root,
  };
}

/**
 * For a bulk copy or a product: the whole array as a bar, and the ranges of it that the step touches.
 * @type {(step: Step, memory: Memory, width: number) => Figure}
 */
function rangesFigure(step, memory, width) {
  const figure = drawing(width, 46, "The parts of the array that are touched");
  const scale = width / memory.bytes;
  figure.append(cell({ x: 0, y: 0, width, height: 28 }, "other"));
  for (const { target, width: bytes } of step.lanes) {
    const box = { x: target * scale, y: 0, width: Math.max(1, bytes * scale), height: 28 };
    figure.append(cell(box, `range solid ${hue(step.warp)}`));
  }
  figure.append(
    label({ x: 0, y: 38 }, "0", "start"),
    label({ x: width, y: 38 }, counted(memory.bytes, "byte"), "end"),
  );
  return {
    title: `The bytes of \`${memory.name}\` that the ${step.agent} ${verbFor(step.kind)}`,
    caption:
      "No lane touches them: the hardware does, while the warp goes on. " +
      "They are in use until a wait covers this step.",
    tally: counted(bytesMoved(step), "byte"),
    drawing: figure,
  };
}

/**
 * For a step that moves no value.
 * @type {(step: Step, faulty: number[], width: number) => Figure}
 */
function lanesFigure(step, faulty, width) {
  const diagram = new LaneDiagram(width, width < 560 ? 138 : 30, "The lanes of the warp");
  diagram.lanes(step, faulty);
  const caption =
    step.kind === "halt"
      ? "The lane with the thick outline is the thread that the finding names, at the marked line of the " +
        "source."
      : "The filled lanes take part in this step. It moves no value, but puts their other steps in order.";
  return { title: `The lanes of warp ${step.warp}`, caption, drawing: diagram.root };
}

/** @type {(scene: Scene, step: Step, width: number) => Figure} */
function figureOf(scene, step, width) {
  const faulty = faultyLanes(scene.fault, step);
  const { memory } = step;
  if (memory !== null && isRange(step)) return rangesFigure(step, memory, width);
  if (memory !== null)
    return (memory.space === "shared" ? banksFigure : sectorsFigure)(scene, step, memory, faulty, width);
  if (step.kind === "barrier") return barrierFigure(step, width);
  return (step.kind === "shuffle" ? shuffleFigure : lanesFigure)(step, faulty, width);
}

/** @type {{block: Block, width: number} | undefined} */
let lastRoom;

/** @param {Scene} scene */
export function showStep(scene) {
  const card = part("step");
  card.hidden = scene.step === null || scene.step.kind === "product"; // Its fragments are its picture.
  if (scene.step === null || card.hidden) return;
  const width = roomIn(card);
  const figure = figureOf(scene, scene.step, width);
  const isStopped = scene.step.stray !== undefined && scene.step.memory !== null;
  const caption =
    figure.caption + (isStopped ? " Only the first lane at fault is shown; more may follow it." : "");
  card.replaceChildren(
    ...titled(figure.title, caption, html("span", { class: "tally" }, figure.tally ?? "")),
    figure.drawing,
  );

  // Within one block the card only ever grows, so that what lies below it does not jump at each step.
  const isSameRoom = lastRoom?.block === scene.block && lastRoom.width === width;
  if (!isSameRoom) card.style.minHeight = "";
  card.style.minHeight = `${card.offsetHeight}px`;
  lastRoom = { block: scene.block, width };
}
