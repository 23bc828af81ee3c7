/** @file The stages of a block's pipeline of asynchronous copies, as they fill and drain. */
import { html, part, roomIn, svg, titled } from "./dom.js";
import { cell, drawing, interactive, label, legend } from "./marks.js";
import { bytesMoved } from "./model.js";
import { stagesOf, stateAt } from "./pipeline.js";
import { counted } from "./words.js";

const stageGutter = 58;
const stageRise = 32;
const mostStages = 12;

/** How each state is drawn. A stage belongs to no one warp, so it has none of their colours. */
const stageLooks = { filling: "waste filling", full: "other odd full", draining: "draining" };

/** @param {Scene} scene */
export function showPipeline(scene) {
  const card = part("pipeline");
  const { block, step: now } = scene;
  const stages = stagesOf(block);
  card.hidden = stages.length === 0 || now === null;
  if (now === null || card.hidden) return;

  const drawn = stages.slice(0, mostStages);
  const height = drawn.length * stageRise;
  const figure = drawing(
    roomIn(card),
    height,
    "Each stage of the pipeline, from the block's first step to its last",
  );
  const pitch = (roomIn(card) - stageGutter) / block.steps.length;
  const stepsBefore = (/** @type {number} */ time) => block.steps.filter((step) => step.time < time).length;
  const xOf = (/** @type {number} */ time) => stageGutter + stepsBefore(time) * pitch;

  drawn.forEach((stage, row) => {
    const y = row * stageRise;
    figure.append(
      label({ x: 0, y: y + 8 }, `stage ${row}`, "start"),
      label({ x: 0, y: y + 20 }, stateAt(stage, now.time), "start strong state"),
      svg("rect", {
        class: "track",
        x: stageGutter,
        y: y + 13,
        width: roomIn(card) - stageGutter,
        height: 2,
      }),
    );
    for (const { copies, reads, bytes, fullAt, drainedAt } of stage) {
      const readAt = reads[0]?.time ?? fullAt + 1;
      /** @type {(look: string, from: number, to: number, story: string, step: Step) => void} */
      const span = (look, from, to, story, step) => {
        if (from >= to) return;
        const box = {
          x: xOf(from),
          y: y + 3,
          width: Math.max(1, xOf(to) - xOf(from)),
          height: stageRise - 10,
        };
        const describe = () => `${story}${step.where ? ` at line ${step.where.line}` : ""}`;
        figure.append(interactive(cell(box, look), describe, () => scene.go(step)));
      };
      const wait = block.steps[stepsBefore(fullAt)] ?? copies[0];
      const isEarly =
        readAt < fullAt && scene.fault?.suspects.some(({ step }) => step !== null && reads.includes(step));
      span(
        stageLooks.filling,
        copies[0].time,
        fullAt,
        `${counted(bytes, "byte")} in flight, issued`,
        copies[0],
      );
      span(stageLooks.full, fullAt, readAt, "waited for", wait);
      if (reads.length > 0)
        span(
          `${stageLooks.draining} ${isEarly ? "faulty" : ""}`,
          readAt,
          drainedAt + 1,
          `${counted(reads.length, "read")}, the first`,
          reads[0],
        );
    }
  });
  figure.append(
    svg("rect", { class: "bar", x: xOf(now.time) + pitch / 2 - 1, y: 0, width: 2, height: height - 4 }),
  );

  const inFlight = stages
    .flat()
    .flatMap(({ copies, fullAt }) => (now.time < fullAt ? copies : []))
    .reduce((sum, copy) => sum + (copy.time <= now.time ? bytesMoved(copy) : 0), 0);
  const caption =
    "A stage is a part of shared memory that one group of copies fills. Steps run from left to right, " +
    "and the upright line is this one. A pipeline hides the latency of memory if one stage fills while " +
    "another drains." +
    (stages.length > drawn.length ? ` Only ${drawn.length} of the ${stages.length} stages are drawn.` : "");
  card.replaceChildren(
    ...titled(
      "The stages of the pipeline",
      caption,
      html("span", { class: "tally" }, `${counted(inFlight, "byte")} in flight`),
    ),
    figure,
    legend([
      [stageLooks.filling, "filling, until every warp has waited"],
      [stageLooks.full, "full"],
      [stageLooks.draining, "draining: being read"],
    ]),
  );
}
