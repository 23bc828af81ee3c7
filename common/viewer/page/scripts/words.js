/** @file Names for threads and cells, and the sentence for each step. */
import { distinct } from "./dom.js";
import { faultyLanes } from "./fault.js";
import { cellsAt, isRange, subscriptsOf, warpSize, writes } from "./model.js";
import { asynchronousDeed, synchronisingDeed } from "./words_async.js";
import { cellText, valueText } from "./values.js";

export const sectorBytes = 32;

/**
 * "1 sector" or "4 sectors".
 * @type {(count: number, noun: string) => string}
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * With a capital, unless it begins with a name such as cudaMalloc.
 * @param {string} text
 */
export const capitalised = (text) => text.replace(/^[a-z](?=[a-z-]*( |$))/, (letter) => letter.toUpperCase());

/**
 * The nth index of a grid or block, in as many dimensions as it has.
 * @type {(size: Dim3, n: number) => number[]}
 */
export const indexIn = ([x, y, z], n) =>
  [n % x, Math.floor(n / x) % y, Math.floor(n / x / y)].slice(0, z > 1 ? 3 : y > 1 ? 2 : 1);

/**
 * "5" or "(5, 1)", as findings write it.
 * @type {(size: Dim3, n: number) => string}
 */
export function indexText(size, n) {
  const index = indexIn(size, n);
  return index.length === 1 ? String(index[0]) : `(${index.join(", ")})`;
}

/**
 * "256" or "32 × 8".
 * @param {Dim3} size
 */
export const sizeText = (size) => size.slice(0, indexIn(size, 0).length).join(" × ");

/** @param {Block} block */
export const blockName = (block) => `block ${indexText(block.launch.grid, block.number)}`;

/** @type {(launch: Launch, block: number, thread: number) => string} */
export const threadName = (launch, block, thread) =>
  `thread ${indexText(launch.block, thread)} of block ${indexText(launch.grid, block)}`;

/**
 * "[5]" or "[3][5]".
 * @type {(memory: Memory, cell: number) => string}
 */
export const subscriptText = (memory, cell) => `[${subscriptsOf(memory, cell).join("][")}]`;

/**
 * "5" or "3,5", where there is no room for brackets.
 * @type {(memory: Memory, cell: number) => string}
 */
export const shortSubscriptText = (memory, cell) => subscriptsOf(memory, cell).join(",");

/**
 * "256 elements" or "32 × 33 elements".
 * @param {Memory} memory
 */
export const extentText = ({ extents, cells, isInWords }) =>
  extents.length > 0 ? `${extents.join(" × ")} elements` : counted(cells, isInWords ? "word" : "element");

/** @type {(memory: Memory, cell: number) => string} */
export function cellName(memory, cell) {
  if (memory.isInWords) return `word ${cell} of \`${memory.name}\``;
  const isScalar = memory.cells === 1 && cell === 0 && memory.role === "scratch";
  return isScalar ? `\`${memory.name}\`` : `\`${memory.name}${subscriptText(memory, cell)}\``;
}

/** @param {Step["kind"] | ""} kind */
export const verbFor = (kind) =>
  kind === "load" ? "reads" : kind === "atomic" ? "atomically updates" : "writes";

/**
 * A cell's value and first visitors, for a tooltip.
 * @type {(memory: Memory, cell: number, visits: Visit[], time: number) => string}
 */
export function cellStory(memory, cell, visits, time) {
  const value = cellText(memory, cell, visits, time);
  const deeds = visits.slice(0, 6).map(({ step, lane }) => {
    const who = threadName(step.block.launch, step.block.number, lane.thread);
    return `${who} ${verbFor(step.kind)} it${step.where ? ` at line ${step.where.line}` : ""}`;
  });
  if (visits.length > deeds.length) deeds.push(`and ${visits.length - deeds.length} more`);
  return [cellName(memory, cell) + (value === "" ? "" : ` = ${value}`), ...deeds].join("\n");
}

/**
 * The share of the bytes in a step's sectors that its lanes use.
 * @param {Step} step
 */
export const percentUsed = (step) =>
  Math.round(
    (100 * distinct(step.lanes.map(({ target }) => target)).length * step.width) / (step.cost * sectorBytes),
  );

/**
 * The wavefronts that a shared access would take with no conflict.
 * @param {Step} step
 */
export const idealWavefronts = (step) =>
  distinct(step.lanes.map(({ lane }) => Math.floor(lane / step.together))).length;

/**
 * "Warp 2", "Lanes 0 to 7 of warp 2" or "Lane 5 of warp 2".
 * @param {Step} step
 */
function subjectOf({ lanes, warp }) {
  if (lanes.length === warpSize) return `Warp ${warp}`;
  const [first, last] = [lanes[0].lane, lanes[lanes.length - 1].lane];
  if (lanes.length === 1) return `Lane ${first} of warp ${warp}`;
  const which =
    last - first + 1 === lanes.length
      ? `lanes ${first} ${lanes.length === 2 ? "and" : "to"} ${last}`
      : `${lanes.length} lanes`;
  return `Warp ${warp}, with only ${which},`;
}

/**
 * Such as "`a[0]` to `a[62]`, with a stride of 2".
 * @type {(step: Step, memory: Memory) => string}
 */
function objectOf(step, memory) {
  const cells = distinct(step.lanes.flatMap(({ target }) => cellsAt(memory, target, step.width)));
  const [first, last] = [cellName(memory, cells[0]), cellName(memory, cells[cells.length - 1])];
  if (cells.length === 1) {
    const lane = step.lanes[step.lanes.length - 1];
    const value = lane.isUndefined ? "undefined" : valueText(lane.bytes, step.type);
    return `${first}, which is ${writes(step) ? "now " : ""}${value}`;
  }
  if (cells.length === 2) return `${first} and ${last}`;
  const gaps = distinct(cells.slice(1).map((cell, i) => cell - cells[i]));
  if (gaps.length > 1) return `${cells.length} elements between ${first} and ${last}`;
  if (gaps[0] > 1 && gaps[0] === memory.extents.at(-1)) return `${first} to ${last}, down a column`;
  if (gaps[0] > 1) return `${first} to ${last}, with a stride of ${gaps[0]}`;
  const each = step.width > memory.unit ? `, ${step.width / memory.unit} for each lane` : "";
  return `${first} to ${last}${each}`;
}

/** @type {(step: Step, memory: Memory) => string} */
function costOf(step, memory) {
  const addresses = distinct(step.lanes.map(({ target }) => target)).length;
  if (step.kind === "atomic")
    return addresses < step.lanes.length ? "Atomics on one address are serialized: that is contention." : "";
  if (memory.space === "constant")
    return `Constant memory serves one address at a time, and the lanes name ${addresses}.`;
  if (memory.space === "shared") {
    const [wavefronts, ideal] = [counted(step.cost, "wavefront"), idealWavefronts(step)];
    if (step.cost === ideal) return `Shared memory needs ${wavefronts}, with no bank conflict.`;
    return `That is a bank conflict: shared memory needs ${wavefronts}, where ${ideal} could do.`;
  }
  const percent = percentUsed(step);
  const share = percent === 100 ? "every byte is" : `${percent}% of the bytes are`;
  return `That moves ${counted(step.cost, "sector")}, and ${share} used.`;
}

/** @param {Step} step */
function routeOf({ lanes }) {
  const movers = lanes.filter(({ lane, target }) => lane !== target);
  if (movers.length === 0) return "each lane keeps its own value";
  if (lanes.every(({ target }) => target === lanes[0].target))
    return `each lane gets the value of lane ${lanes[0].target}`;
  const keepers = lanes.length - movers.length;
  const rest =
    keepers === 0
      ? ""
      : `, except for ${keepers === 1 ? "one that keeps its" : `${keepers} that keep their`} own`;
  const [shift, ...otherShifts] = distinct(movers.map(({ lane, target }) => target - lane));
  if (otherShifts.length === 0)
    return `lane i gets the value of lane i ${shift > 0 ? "+" : "−"} ${Math.abs(shift)}${rest}`;
  const [bits, ...otherBits] = distinct(movers.map(({ lane, target }) => target ^ lane));
  if (otherBits.length === 0) return `lane i swaps values with lane i XOR ${bits}${rest}`;
  return `each lane gets the value of the lane that it names${rest}`;
}

/** @param {Step} step */
function deedOf(step) {
  if (step.kind === "barrier")
    return `Barrier ${step.round + 1}: all threads that have not exited are here, so all go on.`;
  const subject = subjectOf(isRange(step) ? { ...step, lanes: step.lanes.slice(0, 1) } : step);
  if (step.memory !== null) {
    if (isRange(step)) return `${subject} ${asynchronousDeed(step, step.memory)}`;
    const verb = step.agent === undefined ? verbFor(step.kind) : `starts a copy that ${verbFor(step.kind)}`;
    return `${subject} ${verb} ${objectOf(step, step.memory)}. ${costOf(step, step.memory)}`;
  }
  if (step.group !== undefined || step.object !== undefined) return `${subject} ${synchronisingDeed(step)}`;
  if (step.kind === "product") return `${subject} multiplies matrices on a tensor core.`;
  if (step.kind === "shuffle") return `${subject} shuffles: ${routeOf(step)}.`;
  if (step.kind === "syncwarp")
    return `${subject} passes \`__syncwarp\`, so each lane sees what the others have written.`;
  return `${subject} passes a fence, so no thread sees its later writes before its earlier ones.`;
}

/**
 * What happens in a step, and what it has to do with the finding.
 * @type {(step: Step, fault: Fault | null) => string}
 */
export function sentenceFor(step, fault) {
  const lane = faultyLanes(fault, step).at(-1);
  if (fault === null || lane === undefined) return deedOf(step).trim();
  const thread = `thread ${indexText(step.block.launch.block, step.warp * warpSize + lane)}`;
  const title = `${capitalised(fault.finding.title)}.`;
  if (fault.spot !== null && step.memory !== null) {
    const deed = `${verbFor(step.kind)} ${cellName(fault.spot.memory, fault.spot.cell)}`;
    const outcome = step.stray ? ", and the simulator stops the kernel" : "";
    return `${title} In this step ${thread} ${deed}${outcome}.`;
  }
  const source = step.kind === "shuffle" ? step.lanes.find((one) => one.lane === lane)?.target : undefined;
  const state = source === undefined ? "is at the marked line" : `reads lane ${source}`;
  return `${title} In this step ${thread} ${state}.`;
}
