/** @file A warp's lanes onto the banks of shared memory, wavefront by wavefront. */
import { clamp, distinct, range } from "./dom.js";
import { isFaultyCell } from "./fault.js";
import { cell, hue, interactive } from "./marks.js";
import { LaneDiagram, farRow } from "./lane_diagram.js";
import { cellName, counted, idealWavefronts, shortSubscriptText } from "./words.js";

export const bankCount = 32;
export const bankBytes = 4;

/** @param {number} offset It may be negative. */
const bankOf = (offset) => ((Math.floor(offset / bankBytes) % bankCount) + bankCount) % bankCount;

/**
 * Assigns the words that lanes request to wavefronts, so that none has two words of one bank.
 * @param {Step} step
 * @returns {{offset: number, wavefront: number, waits: boolean}[]}
 */
function assignWavefronts(step) {
  const words = [];
  let firstWavefront = 0;
  for (const group of distinct(step.lanes.map(({ lane }) => Math.floor(lane / step.together)))) {
    const lanes = step.lanes.filter(({ lane }) => Math.floor(lane / step.together) === group);
    const queued = Array(bankCount).fill(0);
    for (const offset of distinct(lanes.map(({ target }) => target - (target % bankBytes)))) {
      const ahead = queued[bankOf(offset)]++;
      words.push({ offset, wavefront: firstWavefront + ahead, waits: ahead > 0 });
    }
    firstWavefront += Math.max(...queued);
  }
  return words;
}

/** @type {(scene: Scene, step: Step, memory: Memory, faulty: number[], width: number) => Figure} */
export function banksFigure(scene, step, memory, faulty, width) {
  const words = assignWavefronts(step);
  const wavefronts = Math.max(1, ...words.map(({ wavefront }) => wavefront + 1));
  const rowDepth = clamp(200 / wavefronts, 7, 22);
  const top = farRow[1] + 2;
  /** @type {(wavefront: number) => [number, number]} */
  const rowOf = (wavefront) => [top + wavefront * rowDepth, top + (wavefront + 1) * rowDepth - 1.5];
  const banksEach = Math.ceil(step.width / bankBytes);

  const depth = top + wavefronts * rowDepth;
  const diagram = new LaneDiagram(width, depth, "Lanes, wired to the banks that they touch");
  diagram.lanes(step, faulty);
  diagram.connectLanes(step, faulty, (offset) => (bankOf(offset) + banksEach / 2) * diagram.pitch);
  diagram.name(farRow, "bank");
  for (const bank of range(0, bankCount)) {
    const isUsed = words.some(({ offset }) => bank >= bankOf(offset) && bank < bankOf(offset) + banksEach);
    const look = step.stray && bankOf(step.stray.target) === bank ? "faulty" : isUsed ? "other odd" : "idle";
    diagram.add(cell(diagram.box(diagram.slot(bank), farRow), `bank ${look}`, String(bank)));
  }

  const everyNth = Math.ceil((diagram.isUpright ? 44 : 13) / (rowDepth * diagram.scale));
  for (const wavefront of range(0, wavefronts).filter((one) => (wavefronts - 1 - one) % everyNth === 0)) {
    const noun = diagram.isUpright && wavefronts > 1 ? "" : "wavefront ";
    diagram.name(rowOf(wavefront), `${noun}${wavefront + 1}`);
  }
  for (const { offset, wavefront, waits } of words) {
    const index = Math.floor(offset / memory.unit);
    const look = faulty.length > 0 && isFaultyCell(scene, memory, index) ? "faulty" : waits ? "conflict" : "";
    const box = diagram.box(diagram.slot(bankOf(offset), banksEach), rowOf(wavefront));
    // A narrow cell has the row's index above the column's.
    const text = shortSubscriptText(memory, index).replaceAll(",", box.width < 32 ? "\n" : ",");
    const mark = cell(box, `word ${hue(step.warp)} ${look}`, text);
    mark.dataset.wavefront = String(wavefront + 1);
    const place = `in bank ${bankOf(offset)} and wavefront ${wavefront + 1}`;
    diagram.add(interactive(mark, () => `${cellName(memory, index)}, ${place}`));
  }

  const conflicts = step.cost - idealWavefronts(step);
  const verdict = conflicts === 0 ? "no conflict" : `${conflicts} from conflicts`;
  const tally = `${counted(step.cost, "wavefront")}, ${verdict}`;
  return {
    title: `The lanes of warp ${step.warp} and the banks of shared \`${memory.name}\``,
    caption:
      "Consecutive 4-byte words of shared memory lie in consecutive banks, 32 in all. Each bank " +
      "serves one word in a wavefront. The indices requested from a bank queue up behind it: more than one " +
      "is a bank conflict, and costs more wavefronts." +
      (memory.extents.length > 0 ? " Each cell has its row, and then its column." : ""),
    tally: step.stray || step.kind === "atomic" ? "" : tally,
    drawing: diagram.root,
  };
}
