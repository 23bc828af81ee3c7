/** @file Where in the run the reader is, and the controls that change that. */
import { clamp, html, part, prose, range } from "./dom.js";
import { faultyLanes } from "./fault.js";
import { hue } from "./marks.js";
import { blockName, indexText, sentenceFor, sizeText } from "./words.js";

const millisecondsForStep = 1100;

/** @type {(id: string, options: string[], chosen: number) => void} */
function offer(id, options, chosen) {
  const select = /** @type {HTMLSelectElement} */ (part(id));
  // Options that are replaced would close the list while a reader has it open.
  if ([...select.options].map(({ text }) => text).join() !== options.join()) {
    select.replaceChildren(...options.map((text) => html("option", {}, text)));
  }
  select.selectedIndex = chosen;
}

export class Player {
  /**
   * @param {Run} run It has a launch.
   * @param {Fault | null} fault
   * @param {(scene: Scene, steps: Step[]) => void} draw Is called after each change.
   */
  constructor(run, fault, draw) {
    this.draw = draw;
    /** @type {number | undefined} */
    this.timer = undefined;
    // A fault that has no step of its own shows once all is over.
    const lastBlock = run.launches[run.launches.length - 1].blocks.at(-1);
    const block = fault?.step?.block ?? (fault && lastBlock) ?? run.launches[0].blocks[0];
    const step = fault?.step ?? block.steps.at(fault ? -1 : 0) ?? null;
    /** @type {Scene} */
    this.scene = {
      run,
      fault,
      block,
      step,
      warp: null,
      focus: fault?.spot ?? null,
      go: (to, focus) => this.go(to, focus),
    };
    this.listen();
  }

  /** The steps that are played: the block's, or one warp's and the barriers. */
  get steps() {
    const { block, warp } = this.scene;
    return block.steps.filter((step) => warp === null || step.warp === warp || step.kind === "barrier");
  }

  get position() {
    return this.scene.step === null ? -1 : this.steps.indexOf(this.scene.step);
  }

  /**
   * Goes to any step of the run.
   * @param {Step} step
   * @param {Spot} [focus]
   */
  go(step, focus) {
    const warp = this.scene.warp === null || step.kind === "barrier" ? this.scene.warp : step.warp;
    const isSameLaunch = step.block.launch === this.scene.block.launch;
    this.pause();
    Object.assign(this.scene, {
      block: step.block,
      step,
      warp: isSameLaunch ? warp : null,
      focus: focus ?? null,
    });
    this.show();
  }

  /**
   * Goes to one of the steps that are played.
   * @param {number} position
   */
  seek(position) {
    const { steps } = this;
    Object.assign(this.scene, { step: steps[clamp(position, 0, steps.length - 1)] ?? null, focus: null });
    if (position >= steps.length - 1) this.pause();
    this.show();
  }

  /**
   * As seek(), for a reader who takes over from playing.
   * @param {number} position
   */
  move(position) {
    this.pause();
    this.seek(position);
  }

  /** @param {Block} block @param {number | null} warp */
  choose(block, warp) {
    Object.assign(this.scene, { block, warp });
    this.move(0);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  playOrPause() {
    if (this.timer !== undefined) return this.move(this.position);
    this.timer = setInterval(() => this.seek(this.position + 1), millisecondsForStep);
    this.seek(this.position === this.steps.length - 1 ? 0 : this.position + 1);
  }

  listen() {
    /** @type {(id: string, choose: (index: number) => void) => void} */
    const onChoice = (id, choose) =>
      part(id).addEventListener("change", () =>
        choose(/** @type {HTMLSelectElement} */ (part(id)).selectedIndex),
      );
    onChoice("launch", (index) => this.choose(this.scene.run.launches[index].blocks[0], null));
    onChoice("block", (index) => this.choose(this.scene.block.launch.blocks[index], this.scene.warp));
    onChoice("warp", (index) => this.choose(this.scene.block, index === 0 ? null : index - 1));
    const slider = /** @type {HTMLInputElement} */ (part("slider"));
    slider.addEventListener("input", () => this.move(slider.valueAsNumber - 1));

    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.move(this.position - 1),
      ArrowRight: () => this.move(this.position + 1),
      Home: () => this.move(0),
      End: () => this.move(this.steps.length - 1),
      " ": () => this.playOrPause(),
    };
    part("back").addEventListener("click", keys.ArrowLeft);
    part("forward").addEventListener("click", keys.ArrowRight);
    part("play").addEventListener("click", keys[" "]);
    document.addEventListener("keydown", (event) => {
      const isTaken =
        event.target instanceof HTMLSelectElement ||
        (event.key === " " && event.target instanceof HTMLButtonElement);
      if (isTaken || event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(keys, event.key))
        return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  /** Brings the controls and all views up to date. */
  show() {
    const { scene, steps, position } = this;
    const { run, block, step, fault } = scene;
    const { launch } = block;
    const launchName = (/** @type {Launch} */ one) =>
      `${one.number + 1}: ${one.kernel}<<<${sizeText(one.grid)}, ${sizeText(one.block)}>>>`;
    offer("launch", run.launches.map(launchName), run.launches.indexOf(launch));
    offer(
      "block",
      launch.blocks.map(({ number }) => indexText(launch.grid, number)),
      launch.blocks.indexOf(block),
    );
    const isBusy = (/** @type {number} */ warp) =>
      block.steps.some((one) => one.warp === warp && one.kind !== "barrier");
    const warps = range(0, launch.warps).map((warp) => `warp ${warp}${isBusy(warp) ? "" : " (no steps)"}`);
    offer("warp", ["all warps", ...warps], (scene.warp ?? -1) + 1);

    Object.assign(part("slider"), { max: Math.max(1, steps.length), value: position + 1 });
    part("position").textContent = `Step ${position + 1} of ${steps.length}`;
    part("play").textContent = this.timer === undefined ? "Play" : "Pause";
    part("back").ariaDisabled = String(position <= 0);
    part("forward").ariaDisabled = String(position === steps.length - 1);

    const nobody = scene.warp === null ? blockName(block) : `warp ${scene.warp} of ${blockName(block)}`;
    const text =
      step === null
        ? `No thread of ${nobody} touches memory or shuffles in this run.`
        : sentenceFor(step, fault);
    const sentence = part("sentence");
    sentence.ariaLive = this.timer === undefined ? "polite" : "off";
    sentence.className =
      step === null || step.kind === "barrier"
        ? ""
        : faultyLanes(fault, step).length > 0
          ? "at-fault"
          : hue(step.warp);
    sentence.replaceChildren(html("span", {}, ...prose(text)));
    this.draw(scene, steps);
  }
}
