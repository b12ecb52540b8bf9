// Sets formulas with KaTeX. Loaded when a reply first has one. A formula that KaTeX cannot set, or
// would set with something missing, stays as its source.

import { h } from "./dom.js";
import katex from "./vendor/katex/katex.mjs";

const MAX_LENGTH = 4000;
const MAX_DEPTH = 20;
// How long to work before the page may answer its user again, in milliseconds.
const SLICE = 20;
// Characters of source whose formulas are kept, since a growing block is drawn again and again.
const MAX_REMEMBERED = 50_000;
const OPTIONS = { strict: "ignore", maxExpand: 1000, maxSize: 10 };

// Commands that multiply the work, or that hide, overprint or drop what they are given.
const REFUSED = new RegExp(
  String.raw`\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand|message|errmessage|show` +
    String.raw`|[hv]?phantom|(?:math)?[lrc]lap|m?kern|[hm]skip|raisebox|mathchoice|TextOrMath` +
    String.raw`|href|url|includegraphics|html[A-Za-z]*|[A-Za-z]*@[A-Za-z]*)(?![A-Za-z])` +
    String.raw`|\\hspace\*?\s*\{\s*-|at\*?\}\s*(?!\s|\{\d\d?\})`,
);
// TeX would set 2^10 as 2¹0.
const LOOSE_SCRIPT = /(?<!\\)[\^_]\s*(?:\d\d|-\d)/;

const styled = new Promise((resolve, reject) => {
  const href = new URL("vendor/katex/katex.min.css", import.meta.url);
  document.head.append(h("link", { rel: "stylesheet", href, onload: resolve, onerror: reject }));
});
const remembered = new Map();
let rememberedLength = 0;

// Only a formula that scrolls is a stop for the Tab key.
const sizes = new ResizeObserver((changes) => {
  const elements = changes.map(({ target }) => target.closest(".formula"));
  const scrolls = elements.map((element) => element.scrollWidth > element.clientWidth + 1);
  for (const [at, element] of elements.entries()) {
    if (scrolls[at]) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  }
});

/** Replaces the source in each element by its formula. */
export async function typeset(elements, isWanted) {
  await styled;
  let began = performance.now();
  for (const element of elements) {
    if (performance.now() - began > SLICE) {
      await new Promise((resolve) => setTimeout(resolve));
      began = performance.now();
    }
    if (!isWanted(element)) continue;
    const source = element.textContent;
    const formula = recall(source);
    if (!formula) continue;
    element.replaceChildren(formula.cloneNode(true));
    element.classList.add(isDisplay(source) ? "display" : "inline");
    // It has a line to itself already.
    const next = element.nextSibling;
    if (isDisplay(source) && next?.data?.startsWith("\n")) next.deleteData(0, 1);
    // A font that arrives changes the formula's width, and the window that of its frame.
    for (const part of [element, element.firstChild]) sizes.observe(part);
  }
}

const isDisplay = (source) => /^(?:\$\$|\\\[)/.test(source);

function recall(source) {
  if (!remembered.has(source)) {
    rememberedLength += source.length;
    if (rememberedLength > MAX_REMEMBERED) {
      remembered.clear();
      rememberedLength = source.length;
    }
    remembered.set(source, build(source));
  }
  return remembered.get(source);
}

function build(source) {
  const signs = /^\$[^$]/.test(source) ? 1 : 2;
  const tex = source.slice(signs, -signs);
  if (tex.length > MAX_LENGTH || depth(tex) > MAX_DEPTH) return null;
  if (REFUSED.test(tex) || LOOSE_SCRIPT.test(tex)) return null;
  try {
    const options = { ...OPTIONS, displayMode: isDisplay(source) };
    return toNode(katex.__renderToDomTree(literal(tex), options));
  } catch {
    return null;
  }
}

/** To TeX, 5% begins a comment and 3~5 holds a space. A colour could be that of the page. */
function literal(tex) {
  return tex
    .replace(/\\[^]|%/g, (found) => (found === "%" ? "\\%" : found))
    .replace(/(?<=[\d%] ?)~(?= ?-?\d)/g, "\\sim ")
    .replace(/\\(?:text)?color\s*\{[^{}]*\}/g, "");
}

function depth(tex) {
  let [now, most] = [0, 0];
  for (const [sign] of tex.matchAll(/\\(?:left|right|begin|end)\b|\\[^]|[{}]/g)) {
    if (["{", "\\left", "\\begin"].includes(sign)) most = Math.max(most, ++now);
    else if (["}", "\\right", "\\end"].includes(sign)) now--;
  }
  return most;
}

/** KaTeX writes a few style attributes, as for \vec, which the policy forbids. */
function toNode(tree) {
  for (const waiting = [tree]; waiting.length;) {
    const node = waiting.pop();
    waiting.push(...(node.children ?? []));
    const style = node.attributes?.style;
    if (!style) continue;
    delete node.attributes.style;
    const plain = node.toNode.bind(node);
    node.toNode = () => {
      const element = plain();
      element.style.cssText = style;
      return element;
    };
  }
  return tree.toNode();
}
