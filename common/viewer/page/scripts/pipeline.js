/** @file Follows asynchronous copies to the waits that cover them, and finds the stages that they fill. */
import { bytesMoved, writes } from "./model.js";

/** @type {Record<Agent, Group | undefined>} The kind of group in which each agent's operations complete. */
const groupOfAgent = {
  "cp.async": "cp.async",
  "bulk store": "bulk",
  wgmma: "wgmma",
  "bulk load": undefined,
  "st.async": undefined,
};

/** @param {Step} step */
const fillsStage = (step) => step.agent !== undefined && writes(step) && step.memory?.space === "shared";

/**
 * The list that a map has under a key. It is made if need be.
 * @template K, V
 * @param {Map<K, V[]>} map
 * @param {K} key
 */
function listAt(map, key) {
  const list = map.get(key) ?? [];
  map.set(key, list);
  return list;
}

/**
 * Finds when each asynchronous step is known to be over, and the group or the phase that it is part of.
 * @param {Block} block
 */
function followOperations(block) {
  /** @type {Map<Step, number>} */
  const endTimes = new Map();
  /** @type {Map<Step, string>} */
  const batchNames = new Map();
  /** @type {Map<string, Step[]>} By warp and kind of group: those neither committed nor tracked yet. */
  const open = new Map();
  /** @type {Map<string, Step[][]>} Likewise: the committed groups, oldest first. */
  const groups = new Map();
  /** @type {Map<string, Step[]>} By mbarrier and phase. */
  const awaited = new Map();
  /** @type {(steps: Step[], time: number) => void} */
  const end = (steps, time) => steps.forEach((step) => endTimes.set(step, endTimes.get(step) ?? time));

  for (const step of block.steps) {
    const queue = `${step.warp} ${step.agent === undefined ? step.group : groupOfAgent[step.agent]}`;
    const phase = `mbarrier ${step.object}, phase ${step.phase}`;
    if (step.agent !== undefined) {
      listAt(open, queue).push(step);
    } else if (step.kind === "commit") {
      const group = listAt(open, queue).splice(0);
      const number = listAt(groups, queue).push(group);
      for (const member of group) batchNames.set(member, `group ${number}`);
    } else if (step.kind === "wait_group") {
      const committed = listAt(groups, queue);
      end(committed.slice(0, Math.max(0, committed.length - (step.pending ?? 0))).flat(), step.time);
    } else if (step.kind === "track") {
      const tracked = listAt(open, queue).splice(0);
      for (const member of tracked) batchNames.set(member, phase);
      listAt(awaited, phase).push(...tracked);
    } else if (step.kind === "wait") {
      end(listAt(awaited, phase), step.time);
    }
  }
  return { endTimes, batchNames };
}

/**
 * The 4-byte words of shared memory that a step touches, each under a name that no other has.
 * @param {Step} step
 */
function wordsOf({ lanes, memory }) {
  const words = [];
  for (const { target, width } of lanes) {
    for (let word = Math.floor(target / 4); word < (target + width) / 4; word += 1)
      words.push(`${memory?.number} ${word}`);
  }
  return words;
}

/** @type {WeakMap<Block, Stage[]>} */
const knownStages = new WeakMap();

/**
 * The stages of a block's pipeline. The copies of one group, or of one phase of an mbarrier, are a
 * *fill*, and fills that share any word belong to one stage.
 * @param {Block} block
 * @returns {Stage[]}
 */
export function stagesOf(block) {
  const stages = knownStages.get(block) ?? [];
  if (knownStages.has(block) || !block.steps.some(fillsStage)) return stages;
  knownStages.set(block, stages);

  const { endTimes, batchNames } = followOperations(block);
  /** @type {Map<string, Fill>} By the name of its group or phase. */
  const fills = new Map();
  /** @type {Map<string, Fill>} The last that each word was part of. */
  const fillOfWord = new Map();
  /** @type {Map<Fill, Fill>} An earlier fill of the same stage. */
  const predecessors = new Map();
  for (const step of block.steps.filter(({ memory }) => memory?.space === "shared")) {
    if (fillsStage(step)) {
      const name = batchNames.get(step) ?? "";
      const fill = fills.get(name) ?? { copies: [], reads: [], bytes: 0, fullAt: 0, drainedAt: 0 };
      fills.set(name, fill);
      fill.copies.push(step);
      fill.bytes += bytesMoved(step);
      fill.fullAt = Math.max(fill.fullAt, endTimes.get(step) ?? Infinity);
      for (const word of wordsOf(step)) {
        const earlier = fillOfWord.get(word) ?? fill;
        if (earlier !== fill) predecessors.set(fill, earlier);
        fillOfWord.set(word, fill);
      }
    } else if (writes(step)) {
      for (const word of wordsOf(step)) fillOfWord.delete(word);
    } else {
      for (const fill of new Set(wordsOf(step).map((word) => fillOfWord.get(word)))) {
        if (fill === undefined) continue;
        fill.reads.push(step);
        fill.drainedAt = Math.max(fill.drainedAt, endTimes.get(step) ?? step.time);
      }
    }
  }
  for (const fill of fills.values()) {
    const stage = stages.find((one) => one.some((other) => other === predecessors.get(fill)));
    if (stage === undefined) stages.push([fill]);
    else stage.push(fill);
  }
  return stages;
}

/**
 * What a stage is doing just after this time.
 * @type {(stage: Stage, time: number) => "empty" | "filling" | "full" | "draining"}
 */
export function stateAt(stage, time) {
  const fill = stage.filter(({ copies }) => copies[0].time <= time).at(-1);
  if (fill === undefined) return "empty";
  if (time < fill.fullAt) return "filling";
  if (fill.reads.length === 0 || time < fill.reads[0].time) return "full";
  return time <= fill.drainedAt ? "draining" : "empty";
}
