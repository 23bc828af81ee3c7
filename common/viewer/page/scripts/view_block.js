/** @file The chosen block as a whole: which of its threads have work, and when each of its warps runs. */
import { clamp, html, part, range, roomIn, svg, titled } from "./dom.js";
import { faultyLanes } from "./fault.js";
import { cell, drawing, firstOf, hue, interactive, label, legend } from "./marks.js";
import { warpSize, writes } from "./model.js";
import { blockName, sentenceFor, threadName } from "./words.js";

const warpGutter = 48;

/**
 * A drawing with a named row for each warp.
 * @type {(scene: Scene, width: number, description: string) => {figure: SVGElement, rise: number}}
 */
function rowsOfWarps(scene, width, description) {
  const { warps } = scene.block.launch;
  const rise = clamp(Math.floor(128 / warps), 5, warps > 4 ? 12 : 16);
  const figure = drawing(width, warps * rise, description);
  for (const warp of range(0, warps).filter((one) => one % Math.ceil(12 / rise) === 0)) {
    const isCurrent = warp === (scene.step?.kind === "barrier" ? scene.warp : scene.step?.warp);
    figure.append(
      label({ x: 0, y: (warp + 0.5) * rise - 0.5 }, `warp ${warp}`, `start ${isCurrent ? "strong" : ""}`),
    );
  }
  return { figure, rise };
}

/** @param {Scene} scene */
export function showThreads(scene) {
  const { block, step: now } = scene;
  const { launch } = block;
  /** @type {Map<number, Step>} Each thread's first step with global memory, or else its first of all. */
  const firstSteps = new Map();
  const isGlobal = (/** @type {Step | undefined} */ step) => step?.memory?.space === "global";
  for (const step of block.steps) {
    for (const { thread } of step.lanes) {
      if (!firstSteps.has(thread) || (isGlobal(step) && !isGlobal(firstSteps.get(thread))))
        firstSteps.set(thread, step);
    }
  }

  const card = part("threads");
  const { figure, rise } = rowsOfWarps(
    scene,
    roomIn(card),
    "The threads of the block, one row for each warp",
  );
  const pitch = (roomIn(card) - warpGutter) / warpSize;
  const culprits = (scene.fault?.suspects ?? []).filter(
    (suspect) => suspect.launch === launch && suspect.block === block.number,
  );
  for (const thread of range(0, launch.threads)) {
    const warp = Math.floor(thread / warpSize);
    const first = firstSteps.get(thread);
    const job = first === undefined ? "idle" : isGlobal(first) ? "solid" : "helper";
    const isNow = now?.lanes.some((lane) => lane.thread === thread);
    const look = culprits.some((suspect) => suspect.thread === thread) ? "faulty" : isNow ? "now" : "";
    const box = {
      x: warpGutter + (thread % warpSize) * pitch,
      y: warp * rise,
      width: pitch - 2,
      height: rise - 2,
    };
    const mark = cell(box, `thread ${hue(warp)} ${job} ${look}`);
    figure.append(
      interactive(mark, () => threadName(launch, block.number, thread), first && (() => scene.go(first))),
    );
  }

  const isWhole = block.hasEnded && !block.isCut;
  const idle = launch.threads - firstSteps.size;
  const tally = isWhole
    ? `${idle === 0 ? "none" : idle} of ${launch.threads} idle`
    : block.isCut
      ? "cut short"
      : "stopped early";
  /** @type {[string, string][]} */
  const meanings = [[`solid ${hue(0)}`, "touches global memory"]];
  if (figure.querySelector(".helper")) meanings.push([hue(0), "only helps its block"]);
  if (idle > 0) meanings.push(["idle", isWhole ? "idle" : "no step so far"]);
  const caption =
    "Each cell is a thread, and each row a warp. An idle thread neither touches memory nor shuffles.";
  card.replaceChildren(
    ...titled(`The threads of ${blockName(block)}`, caption, html("span", { class: "tally" }, tally)),
    figure,
    legend(meanings),
  );
}

/** @param {Scene} scene */
export function showTimeline(scene) {
  const card = part("timeline");
  const { steps, launch } = scene.block;
  card.hidden = scene.step === null;
  if (scene.step === null) return;
  const { figure, rise } = rowsOfWarps(
    scene,
    roomIn(card),
    "The steps of each warp, in the order in which they ran",
  );
  const pitch = Math.min(22, (roomIn(card) - warpGutter) / steps.length);
  const height = launch.warps * rise;
  steps.forEach((step, i) => {
    const x = warpGutter + i * pitch;
    const look = firstOf({
      faulty: faultyLanes(scene.fault, step).length > 0,
      solid: writes(step),
      hollow: step.kind === "load",
      "other odd": true,
    });
    const box = { x, y: step.warp * rise, width: Math.max(pitch * 0.7, 0.8), height: rise - 2 };
    const mark =
      step.kind === "barrier"
        ? svg("rect", { class: "bar thin", x: x + box.width / 2 - 0.75, y: 0, width: 1.5, height })
        : cell(box, `tick ${hue(step.warp)} ${look}`);
    figure.append(
      interactive(
        mark,
        () => sentenceFor(step, scene.fault),
        () => scene.go(step),
      ),
    );
  });
  const x = warpGutter + steps.indexOf(scene.step) * pitch;
  figure.append(
    svg("rect", { class: "cursor", x: x - 2, y: -3, width: pitch * 0.7 + 4, height: height + 4, rx: 3 }),
  );

  /** @type {[string, string][]} */
  const meanings = [
    [`hollow ${hue(0)}`, "read"],
    [`solid ${hue(0)}`, "write"],
  ];
  if (figure.querySelector(".other")) meanings.push(["other odd", "shuffle or other"]);
  const caption =
    "Steps run from left to right, and the frame is this one. The simulator runs one warp at a time; " +
    "a GPU may pick " +
    `any order${figure.querySelector(".bar") ? " between two barriers, the upright lines" : ""}.`;
  card.replaceChildren(...titled("When each warp runs", caption), figure, legend(meanings));
}
