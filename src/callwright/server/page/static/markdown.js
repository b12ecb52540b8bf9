// Draws a reply. markup/ says what in it is markup; the rest becomes text nodes.

import { copyButton, h } from "./dom.js";
import { highlighted } from "./highlight.js";
import { parse } from "./markup/blocks.js";

const MAX_MARKDOWN_LENGTH = 200_000;
// In one reply. Later ones stay as their source.
const MAX_FORMULAS = 1000;
const MAX_FORMULA_CHARACTERS = 40_000;

// What can scroll sideways must be within the keyboard's reach.
const SCROLLS = { tabindex: 0 };

const BLOCKS = {
  plain: ({ text }) => h("p.plain", text),
  heading: ({ level, spans }) => h(`h${level}`, inline(spans)),
  paragraph: ({ spans }) => h("p", inline(spans)),
  quote: ({ blocks }) => h("blockquote", blocks.map(draw)),
  rule: () => h("hr"),
  code: ({ text, language }) => h("pre", SCROLLS, h("code", { "data-language": language }, text)),
  list({ marks, items }) {
    const item = (blocks, at) =>
      // A browser's own markers count for themselves, are cut off when long, and are not copied.
      marks[at]
        ? h("li", h("span.marker", `${marks[at]} `), h("div", blocks.map(draw)))
        : h("li", blocks.map(draw));
    const tag = /\d/.test(marks[0]) ? "ol" : "ul";
    return h(marks[0] ? `${tag}.marked` : tag, items.map(item));
  },
  table({ align, rows: [header, ...rows] }) {
    const row = (tag, cells) =>
      h(
        "tr",
        cells.map((spans, at) => h(tag + room(spans), { align: align[at] }, inline(spans))),
      );
    const body = rows.map((cells) => row("td", cells));
    return h("table", SCROLLS, h("thead", row("th", header)), h("tbody", body));
  },
};

const draw = (block) => BLOCKS[block.kind](block);

/** Chinese breaks anywhere, so a narrow screen would squeeze a long cell into a tall one. */
function room(spans) {
  const text = spans.map((span) => (span.styles.includes("formula") ? "" : span.text)).join("");
  const width = text.replace(/[\u2e80-\uffff]/g, "..").length;
  return width > 100 ? ".longer" : width > 30 ? ".long" : "";
}

/** Neighbours that share a style or a link share its element. */
function inline(spans, layers = ["strong", "em", "s", "a"]) {
  if (!layers.length) return spans.map(leaf);
  const [tag, ...inner] = layers;
  const groups = [];
  for (const span of spans) {
    const key = tag === "a" ? span.link : span.styles.includes(tag);
    if (groups.at(-1)?.key !== key) groups.push({ key, members: [] });
    groups.at(-1).members.push(span);
  }
  return groups.map(({ key, members }) => {
    const children = inline(members, inner);
    return !key ? children : tag === "a" ? anchor(key, children) : h(tag, children);
  });
}

function anchor(href, children) {
  const element = h("a", { href, target: "_blank", rel: "noopener noreferrer" }, children);
  element.title = element.href;
  return element;
}

function leaf({ text, styles }) {
  if (styles.includes("formula")) return h("span.formula", text);
  return styles.includes("code") ? h("code", text) : text;
}

async function decorate(code) {
  const [pre, block] = [code.parentElement, h(".code")];
  pre.replaceWith(block);
  block.append(pre, copyButton(() => code.textContent) ?? "");
  const coloured = await highlighted(code.textContent, code.dataset.language);
  if (coloured) code.replaceChildren(coloured);
}

// Without colours or typesetting, as when the server cannot be reached, the text is still whole.
const keepPlain = (error) => console.warn(error);

let typesetter;

/** A block of Markdown that may still be growing. */
export class Markdown {
  element = h(".markdown");
  text = "";
  // For each child of the element: its block as JSON, and the lengths of its formulas.
  #shown = [];
  #restarted = false;
  #timer = null;
  #pause = 30;

  append(text) {
    this.text = this.#restarted ? text : this.text + text;
    this.#restarted = false;
    this.#timer ??= setTimeout(() => this.#draw(true), this.#pause);
  }

  /** The next append begins the text anew. What is drawn stays until then. */
  restart() {
    this.#restarted = true;
  }

  finish(text = this.text) {
    this.text = text;
    this.#restarted = false;
    this.#draw(false);
    for (const code of this.element.querySelectorAll(":not(.code) > pre > code")) {
      decorate(code).catch(keepPlain);
    }
    return this.element;
  }

  #draw(growing) {
    clearTimeout(this.#timer);
    this.#timer = null;
    const [began, { text }] = [performance.now(), this];
    const parsed = text.length <= MAX_MARKDOWN_LENGTH && parse(text, growing);
    const blocks = parsed || [{ kind: "plain", text }];
    const keys = blocks.map((block) => JSON.stringify(block));
    // Blocks that did not change stay, and so does a selection in them.
    let same = 0;
    while (same < keys.length && this.#shown[same]?.key === keys[same]) same++;
    for (const child of [...this.element.children].slice(same)) child.remove();
    this.#shown.length = same;
    const formulas = blocks.slice(same).flatMap((block, at) => {
      const found = [...this.element.appendChild(draw(block)).querySelectorAll(".formula")];
      const lengths = found.map((formula) => formula.textContent.length);
      this.#shown.push({ key: keys[same + at], lengths });
      return found;
    });
    const earlier = this.#shown.slice(0, same).flatMap((shown) => shown.lengths);
    this.#typeset(formulas, earlier).catch(keepPlain);
    // However long the reply grows, drawing takes a fixed share of the time.
    this.#pause = Math.max(30, 10 * (performance.now() - began));
  }

  async #typeset(formulas, earlier) {
    let left = earlier.reduce((sum, length) => sum - length, MAX_FORMULA_CHARACTERS);
    const allowed = formulas
      .slice(0, Math.max(0, MAX_FORMULAS - earlier.length))
      .filter((formula) => (left -= formula.textContent.length) >= 0);
    if (!allowed.length) return;
    // Kept, since a second import would let the browser paint the source first.
    const { typeset } = await (typesetter ??= import("./typeset.js"));
    await typeset(allowed, (formula) => this.element.contains(formula));
  }
}
