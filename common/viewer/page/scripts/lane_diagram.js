/** @file What the pictures of one step share: a warp's lanes in a line, and things opposite them. */
import { range, svg } from "./dom.js";
import { cell, drawing, hue, interactive, label, wire } from "./marks.js";
import { warpSize } from "./model.js";
import { threadName } from "./words.js";

/** @typedef {[first: number, end: number]} Span */

/** Where the lanes lie across the diagram, and where the things opposite them do. */
export const nearRow = /** @type {Span} */ ([2, 24]);
export const farRow = /** @type {Span} */ ([92, 114]);

/**
 * Places are given *along* the line of lanes and *across* it. The line runs from left to right; on a phone it
 * runs down the page instead, where 32 lanes have room for their numbers.
 */
export class LaneDiagram {
  /**
   * @param {number} width The room, in pixels.
   * @param {number} depth The extent across the lanes.
   * @param {string} description For a screen reader.
   */
  constructor(width, depth, description) {
    this.isUpright = width < 560;
    this.gutter = this.isUpright ? 18 : 76;
    this.length = this.isUpright ? 15 * warpSize : width - this.gutter;
    this.pitch = this.length / warpSize;
    this.scale = this.isUpright ? width / depth : 1;
    this.root = drawing(width, this.isUpright ? this.gutter + this.length : depth, description);
  }

  /** @param {number} along @param {number} across */
  point(along, across) {
    return this.isUpright
      ? { x: across * this.scale, y: this.gutter + along }
      : { x: this.gutter + along, y: across };
  }

  /** @param {Span} along @param {Span} across */
  box(along, across) {
    const [from, to] = [this.point(along[0], across[0]), this.point(along[1], across[1])];
    return { ...from, width: to.x - from.x, height: to.y - from.y };
  }

  /**
   * Where some of the 32 places lie.
   * @param {number} first
   * @param {number} count
   * @returns {Span}
   */
  slot(first, count = 1) {
    return [first * this.pitch + 1, (first + count) * this.pitch - 1];
  }

  /**
   * The middle of one of the 32 places.
   * @param {number} place
   */
  middle(place) {
    return (place + 0.5) * this.pitch;
  }

  /** @param {SVGElement} mark */
  add(mark) {
    this.root.append(mark);
    return mark;
  }

  /** @param {Span} along @param {Span} across @param {string} classes */
  rectangle(along, across, classes) {
    return this.add(svg("rect", { ...this.box(along, across), rx: 3, class: classes }));
  }

  /**
   * Names a row in the gutter.
   * @param {Span} across
   * @param {string} text
   */
  name(across, text) {
    const point = this.point(this.isUpright ? -9 : -7, (across[0] + across[1]) / 2);
    this.add(label(point, text, this.isUpright ? "" : "end"));
  }

  /**
   * A wire between the near row and the far one.
   * @param {number} near @param {number} far @param {boolean} isInbound Whether it ends at the near row.
   * @param {string} classes
   */
  connect(near, far, isInbound, classes) {
    const ends = [this.point(near, nearRow[1] + 1), this.point(far, farRow[0] - 2)];
    const [from, to] = isInbound ? ends.reverse() : ends;
    return this.add(wire(from, to, classes, { sideways: this.isUpright }));
  }

  /**
   * Draws a step's lanes in the near row.
   * @param {Step} step
   * @param {number[]} faulty
   */
  lanes(step, faulty) {
    const { launch, number } = step.block;
    this.name(nearRow, "lane");
    for (const lane of range(0, Math.min(warpSize, launch.threads - step.warp * warpSize))) {
      const isActive = step.lanes.some((one) => one.lane === lane);
      const look = faulty.includes(lane) ? "faulty" : isActive ? "solid" : "idle";
      const mark = cell(this.box(this.slot(lane), nearRow), `lane ${hue(step.warp)} ${look}`, String(lane));
      this.add(interactive(mark, () => threadName(launch, number, step.warp * warpSize + lane)));
    }
  }

  /**
   * Wires each lane of an access to its place in the far row.
   * @param {Step} step @param {number[]} faulty @param {(offset: number) => number} placeOf
   */
  connectLanes(step, faulty, placeOf) {
    for (const { lane, target } of step.stray ? [...step.lanes, step.stray] : step.lanes) {
      const look = faulty.includes(lane) ? "faulty" : faulty.length > 0 ? "faint" : "";
      this.connect(this.middle(lane), placeOf(target), step.kind === "load", `${hue(step.warp)} ${look}`);
    }
  }
}
