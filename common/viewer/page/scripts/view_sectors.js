/** @file A warp's lanes onto the sectors of global memory. */
import { clamp, distinct, range } from "./dom.js";
import { isFaultyCell } from "./fault.js";
import { cell, firstOf, hue, interactive, label } from "./marks.js";
import { cellsAt } from "./model.js";
import { LaneDiagram, farRow } from "./lane_diagram.js";
import { cellText } from "./values.js";
import { cellName, cellStory, counted, percentUsed, sectorBytes, subscriptText } from "./words.js";

/**
 * Lays sectors out in a line near their lanes, with a wider gap where some between are not touched.
 * @param {LaneDiagram} diagram @param {number[]} sectors @param {number} centre
 * @returns {{starts: Map<number, number>, size: number}}
 */
function layOutSectors(diagram, sectors, centre) {
  const leap = clamp(diagram.length / sectors.length / 5, 4, 22);
  const gaps = sectors.map((sector, i) =>
    i === 0 ? 0 : sector === sectors[i - 1] + 1 ? Math.min(6, leap) : leap,
  );
  const allGaps = gaps.reduce((sum, gap) => sum + gap, 0);
  const size = Math.min(8 * diagram.pitch, (diagram.length - 2 - allGaps) / sectors.length);
  const total = allGaps + size * sectors.length;
  let along = clamp(centre - total / 2, 1, diagram.length - 1 - total) - size;
  return { starts: new Map(sectors.map((sector, i) => [sector, (along += size + gaps[i])])), size };
}

/** @type {(scene: Scene, step: Step, memory: Memory, faulty: number[], width: number) => Figure} */
export function sectorsFigure(scene, step, memory, faulty, width) {
  const diagram = new LaneDiagram(width, 138, "Lanes, wired to the sectors that they touch");
  const accessors = step.stray ? [...step.lanes, step.stray] : step.lanes;
  const sectorOf = (/** @type {number} */ offset) => Math.floor(offset / sectorBytes);
  const sectors = distinct(accessors.map(({ target }) => sectorOf(target)));
  const centre = accessors.reduce((sum, { lane }) => sum + diagram.middle(lane), 0) / accessors.length;
  const { starts, size } = layOutSectors(diagram, sectors, centre);
  /** @type {(sector: number, offset: number) => number} */
  const alongOf = (sector, offset) =>
    (starts.get(sector) ?? 0) + size * clamp(offset / sectorBytes - sector, 0, 1);

  diagram.lanes(step, faulty);
  diagram.name(farRow, memory.space === "constant" ? "memory" : "sector");
  diagram.connectLanes(step, faulty, (offset) => alongOf(sectorOf(offset), offset + step.width / 2));

  let labelledUpTo = -Infinity;
  for (const [sector, start] of starts) {
    const cells = cellsAt(memory, sector * sectorBytes, sectorBytes);
    for (const index of cells) {
      const visits = step.lanes
        .filter(({ target }) => cellsAt(memory, target, step.width).includes(index))
        .map((lane) => ({ step, lane }));
      const isOutside = index < 0 || index >= memory.cells;
      const isFaulty = faulty.length > 0 && isFaultyCell(scene, memory, index);
      const look = firstOf({
        faulty: isFaulty,
        wanted: visits.length > 0,
        outside: isOutside && !!step.stray,
        waste: true,
      });
      const [from, to] = range(index, index + 2).map((edge) => alongOf(sector, edge * memory.unit));
      const inset = to - from > 6 ? 0.75 : 0;
      const classes = `${hue(step.warp)} ${look} ${look === "wanted" && inset === 0 ? "solid" : ""}`;
      const mark = cell(diagram.box([from + inset, to - inset], farRow), classes, (room) =>
        isFaulty && isOutside ? "×" : cellText(memory, index, visits, step.time, room),
      );
      diagram.add(interactive(mark, () => cellStory(memory, index, visits, step.time)));
    }
    const isReal = step.lanes.some(({ target }) => sectorOf(target) === sector);
    diagram.rectangle(
      [start - 1, start + size + 1],
      [farRow[0] - 1.5, farRow[1] + 1.5],
      `outline ${isReal ? "sector" : "outside"}`,
    );

    const name = cellName(memory, cells[0]).replaceAll("`", "");
    const text = diagram.isUpright || name.length * 6 > size ? subscriptText(memory, cells[0]) : name;
    if (start < labelledUpTo || (!diagram.isUpright && start + text.length * 5 > diagram.length + 8))
      continue;
    const point = diagram.isUpright
      ? diagram.point(start + 6, farRow[1] + 3)
      : diagram.point(start, farRow[1] + 12);
    diagram.add(label(point, text, "start"));
    labelledUpTo = start + (diagram.isUpright ? 12 : text.length * 6 + 4);
  }

  const title = `The lanes of warp ${step.warp} and the sectors of \`${memory.name}\``;
  if (memory.space === "constant") {
    const caption =
      "Constant memory broadcasts one value to all lanes. Lanes that ask for different addresses are " +
      "serialized.";
    return {
      title: `The lanes of warp ${step.warp} and constant \`${memory.name}\``,
      caption,
      drawing: diagram.root,
    };
  }
  const caption =
    "A warp is 32 threads, its lanes, that run one instruction together. Global memory moves only " +
    "whole sectors of 32 bytes, the boxes here, and an access is coalesced if it uses all their bytes. " +
    "In them stand the values; hatched bytes move for nothing.";
  const tally = step.stray ? "" : `${counted(step.cost, "sector")}, ${percentUsed(step)}% used`;
  return { title, caption, tally, drawing: diagram.root };
}
