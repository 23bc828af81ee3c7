/** @file What each write to shared memory was made from, so that a tree or a scan can be drawn. */
import { distinct } from "./dom.js";
import { cellsAt, visitsTo, writes } from "./model.js";

/** @typedef {{cell: number, step: Step, sources: {cell: number, round: number}[]}} Write */

/** A value that is made from more gets no lines: they would hide all else. */
const mostSources = 4;

/** @type {WeakMap<Map<number, Visit[]>, Write[]>} */
const knownWrites = new WeakMap();

/**
 * Every write to a shared array, with the cells of earlier rounds that its thread has read since it last
 * wrote there.
 * @type {(memory: Memory, block: Block) => Write[]}
 */
export function writesTo(memory, block) {
  const known = knownWrites.get(visitsTo(memory, block));
  if (known !== undefined) return known;
  /** @type {Write[]} */
  const all = [];
  /** @type {Map<number, number>} */
  const roundWritten = new Map();
  /** @type {Map<number, Write["sources"]>} */
  const readBy = new Map();
  for (const step of block.steps) {
    for (const { thread, target } of step.memory === memory ? step.lanes : []) {
      const read = readBy.get(thread) ?? [];
      const sources = read.filter(({ round }) => round < step.round);
      for (const index of cellsAt(memory, target, step.width)) {
        const round = roundWritten.get(index);
        if (writes(step)) {
          all.push({ cell: index, step, sources: sources.length > mostSources ? [] : sources });
          roundWritten.set(index, step.round);
        } else if (round !== undefined) {
          read.push({ cell: index, round });
        }
      }
      readBy.set(thread, writes(step) ? [] : read);
    }
    // A value that has come from global memory since is taken to be the source of the next write.
    if (step.kind === "load" && step.memory?.space === "global")
      step.lanes.forEach(({ thread }) => readBy.delete(thread));
  }
  knownWrites.set(visitsTo(memory, block), all);
  return all;
}

/**
 * Whether the array is written in several rounds, and so has a history to draw. A tile that is only filled
 * anew in each iteration has none: its rows and columns say more.
 * @type {(memory: Memory, block: Block) => boolean}
 */
export function hasRounds(memory, block) {
  if (memory.space !== "shared") return false;
  const all = writesTo(memory, block);
  if (memory.extents.length > 0 && all.every(({ sources }) => sources.length === 0)) return false;
  return distinct(all.map(({ step }) => step.round)).length > 1;
}
