/** @file The source, with the current line marked. */
import { html, part } from "./dom.js";
import { hue } from "./marks.js";
import { sameLine } from "./model.js";

const keywords =
  "__\\w+|threadIdx|blockIdx|blockDim|gridDim|auto|bool|const|constexpr|double|else|" +
  "extern|float|for|if|int|return|size_t|static|struct|template|unsigned|void|volatile|while";
const tokenPattern = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?\*/)`,
    String.raw`(?<literal>"(?:\\.|[^"\\\n])*"|\b\d[\w.']*)`,
    String.raw`(?<keyword>\b(?:${keywords})\b)`,
  ].join("|"),
  "g",
);

/**
 * One list item for each line.
 * @param {string} text
 */
function listing(text) {
  const lines = [html("span", { class: "text" })];
  /** @type {(piece: string, kind?: string) => void} */
  const add = (piece, kind) =>
    piece.split(/\r?\n/).forEach((bit, i) => {
      if (i > 0) lines.push(html("span", { class: "text" }));
      if (bit !== "") lines[lines.length - 1].append(kind ? html("span", { class: kind }, bit) : bit);
    });
  let done = 0;
  for (const match of text.matchAll(tokenPattern)) {
    add(text.slice(done, match.index));
    add(match[0], Object.entries(match.groups ?? {}).find(([, found]) => found !== undefined)?.[0]);
    done = (match.index ?? 0) + match[0].length;
  }
  add(text.slice(done).trimEnd());
  for (const line of lines) {
    const indent = Math.max(0, (line.textContent ?? "").search(/\S/));
    line.style.setProperty("--hang", `${Math.min(indent, 12) + 5}ch`); // Where a long line goes on.
  }
  return lines.map((line, i) => html("li", {}, html("span", { class: "number" }, String(i + 1)), line));
}

/** The source that is listed now. */
let listedSource = -1;

/** @type {(page: PageDocument, scene: Pick<Scene, "fault" | "step" | "go">, steps: Step[]) => void} */
export function showSource(page, { fault, step: now, go }, steps) {
  const blamed = (fault?.finding.notes ?? []).map(({ where }) => where);
  const inView = now?.where ?? blamed.find((where) => where !== null) ?? null;
  const source = inView?.source ?? Math.max(listedSource, 0);
  const code = part("code");
  if (source !== listedSource) {
    listedSource = source;
    part("file").textContent = page.sources[source].name;
    code.replaceChildren(...listing(page.sources[source].text));
  }

  code.className = now === null || now.kind === "barrier" ? "" : hue(now.warp);
  const items = /** @type {HTMLElement[]} */ ([...code.children]);
  const linesWithSteps = new Set(steps.map(({ where }) => (where?.source === source ? where.line : 0)));
  items.forEach((item, i) => {
    const where = { source, line: i + 1 };
    item.classList.toggle("has-steps", linesWithSteps.has(where.line));
    item.classList.toggle(
      "blamed",
      blamed.some((one) => sameLine(one, where)),
    );
    item.ariaCurrent = sameLine(now?.where ?? null, where) ? "step" : null;
    item.onclick = () => {
      const own = steps.filter((step) => sameLine(step.where, where));
      if (own.length > 0 && getSelection()?.isCollapsed)
        go(own.find(({ time }) => time > (now?.time ?? 0)) ?? own[0]);
    };
  });

  // Only the listing scrolls, and only when it must, so that the page stays where the reader put it.
  const item = items[(inView?.line ?? 0) - 1];
  if (item === undefined) return;
  const above = item.offsetTop - code.scrollTop;
  if (above < 16 || above + item.offsetHeight > code.clientHeight - 16) {
    code.scrollTop = item.offsetTop - (code.clientHeight - item.offsetHeight) / 2;
  }
}
