// The only place where text becomes markup. Raw HTML is off, images become links, DOMPurify
// checks what is left, and the Content-Security-Policy stands behind all three.

import { copyButton, h } from "./dom.js";
import DOMPurify from "./vendor/dompurify/purify.es.mjs";
import cjkFriendly from "./vendor/markdown-it-cjk-friendly/index.js";
import MarkdownIt from "./vendor/markdown-it/markdown-it.esm.min.mjs";

const MAX_MARKDOWN_LENGTH = 200_000;
const MAX_HIGHLIGHT_LENGTH = 20_000;

const CLEAN = {
  ALLOWED_TAGS: [
    ..."a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s span strong ul".split(" "),
    ..."table tbody td th thead tr".split(" "),
  ],
  ALLOWED_ATTR: ["align", "class", "href", "start"],
  ADD_URI_SAFE_ATTR: ["align", "start"],
  ALLOWED_URI_REGEXP: /^(https?:\/\/|mailto:)/i,
  RETURN_DOM_FRAGMENT: true,
};

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true }).use(cjkFriendly);
const { rules } = parser.renderer;
const { escapeHtml } = parser.utils;
// Or "main.py" would become a link.
parser.linkify.set({ fuzzyLink: false });
rules.image = (tokens, at) => {
  const address = escapeHtml(tokens[at].attrGet("src"));
  return `<a href="${address}">[${escapeHtml(tokens[at].content) || address}]</a>`;
};
// The policy forbids the inline styles that would align a column.
rules.th_open = rules.td_open = (tokens, at) =>
  `<${tokens[at].tag} align="${tokens[at].attrGet("style")?.split(":")[1] ?? "left"}">`;
// Models break lines inside table cells with <br>.
rules.text = (tokens, at) => escapeHtml(tokens[at].content).replace(/&lt;br ?\/?&gt;/g, "<br>");

function render(text) {
  if (text.length > MAX_MARKDOWN_LENGTH) return [h("p.plain", text)];
  const fragment = DOMPurify.sanitize(parser.render(text), CLEAN);
  for (const anchor of fragment.querySelectorAll("a[href]")) {
    Object.assign(anchor, { target: "_blank", rel: "noopener noreferrer", title: anchor.href });
  }
  return [...fragment.children];
}

async function decorate(code) {
  const block = h(".code");
  code.parentElement.replaceWith(block);
  block.append(code.parentElement, copyButton(() => code.textContent) ?? "");
  const language = code.className.replace("language-", "");
  if (!language || code.textContent.length > MAX_HIGHLIGHT_LENGTH) return;
  const { default: highlighter } = await import("./vendor/highlight.js/highlight.min.js");
  if (!highlighter.getLanguage(language)) return;
  const { value } = highlighter.highlight(code.textContent, { language });
  code.replaceChildren(DOMPurify.sanitize(value, CLEAN));
}

/** A block of Markdown that may still be growing. */
export class Markdown {
  element = h(".markdown");
  text = "";
  #timer = null;
  #pause = 30;

  append(text) {
    this.text += text;
    this.#timer ??= setTimeout(() => this.#draw(), this.#pause);
  }

  finish(text = this.text) {
    this.text = text;
    this.#draw();
    for (const code of this.element.querySelectorAll("pre > code")) decorate(code);
    return this.element;
  }

  #draw() {
    clearTimeout(this.#timer);
    this.#timer = null;
    const began = performance.now();
    const [shown, blocks] = [[...this.element.children], render(this.text)];
    // Blocks that did not change stay, and so does a selection in them.
    let same = 0;
    while (shown[same]?.isEqualNode(blocks[same])) same++;
    for (const block of shown.slice(same)) block.remove();
    for (const block of blocks.slice(same)) this.element.append(block);
    // However long the reply grows, drawing takes a fixed share of the time.
    this.#pause = Math.max(30, 10 * (performance.now() - began));
  }
}
