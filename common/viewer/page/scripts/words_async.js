/** @file What to say of asynchronous operations, and of the barriers other than `__syncthreads()`. */
import { bytesMoved } from "./model.js";
import { cellName, counted, verbFor } from "./words.js";

const clusterBarrier = 16;
const firstMbarrier = 32;

/** @param {number} object */
function barrierName(object) {
  if (object >= firstMbarrier) return `the mbarrier at shared address ${object - firstMbarrier}`;
  return object === clusterBarrier ? "the cluster's barrier" : `named barrier ${object}`;
}

/**
 * The rest of the sentence for an access by a bulk copy or a product.
 * @type {(step: Step, memory: Memory) => string}
 */
export function asynchronousDeed(step, memory) {
  const { agent, kind, lanes } = step;
  const first = lanes.reduce((least, { target }) => Math.min(least, target), Infinity);
  const start = cellName(memory, Math.floor(first / memory.unit));
  const bytes = counted(bytesMoved(step), "byte");
  return `starts a ${agent} that ${verbFor(kind)} ${bytes}, from ${start} on.`;
}

/**
 * The same for a step on a group or a barrier.
 * @param {Step} step
 */
export function synchronisingDeed({ kind, group, pending = 0, object = 0, phase = 0 }) {
  const barrier = barrierName(object);
  if (kind === "commit") return `commits its ${group} operations as one group.`;
  if (kind === "wait_group")
    return `waits for all its ${group} groups${pending === 0 ? "" : ` but the newest ${pending}`}.`;
  if (kind === "track") return `makes its copies complete in phase ${phase} of ${barrier}.`;
  if (kind === "arrive") return `arrives at ${barrier}, in phase ${phase}.`;
  return phase < 0
    ? `passes ${barrier} at once, since it waits for the phase before the first.`
    : `has waited for phase ${phase} of ${barrier} to end.`;
}
