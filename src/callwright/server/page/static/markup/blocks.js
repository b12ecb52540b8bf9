// Markdown as plain data. This folder follows callwright/markup/ file by file, where the rule and
// its reasons are written down; test_page_markdown.py demands the same results of both.

import MarkdownIt from "../vendor/markdown-it/markdown-it.esm.min.mjs";
import { spans } from "./inline.js";
import { LANGUAGE, SHIELD, shielded } from "./lines.js";
import { table } from "./tables.js";
import { strip, stripEnd } from "./text.js";

const MAX_NESTING = 20;
const TERM = /^[(（]?(?:[-+]?[¥￥$€£.]?[0-9０-９]|[A-Za-z](?: ?[-+*/^=]|\n=|$))/;
const TITLE = /^[A-Za-z\u00c0-\u{10ffff}]{2}[^\n+*/=]*$/u;
const NAMES_LANGUAGE = new RegExp(`^${LANGUAGE}$`);

const parser = new MarkdownIt({ maxNesting: MAX_NESTING + 2 }).disable("reference");
parser.block.ruler.at("table", table, { alt: ["paragraph"] });
const endsQuote = (state, line, end, silent) => silent && state.parentType === "blockquote";
parser.block.ruler.before("paragraph", "unquoted", endsQuote, { alt: ["blockquote"] });

/** The blocks, or null if they nest too deep. With `growing`, more text may follow. */
export function parse(written, growing = false) {
  let text = shielded(written.replace(/\r\n?/g, "\n").replaceAll(SHIELD, "\ufffd"));
  if (growing && /[*_~]/.test(written.slice(-1))) text += SHIELD;
  const tokens = [];
  parser.block.parse(text, parser, {}, tokens);
  if (tokens.some((token) => token.level > MAX_NESTING)) return null;
  return blocks(tokens.reverse(), text.split("\n"));
}

function blocks(tokens, lines) {
  const found = [];
  for (let token; (token = tokens.pop())?.nesting >= 0;) {
    if (token.type === "paragraph_open" || token.type === "heading_open") {
      found.push(...prose(token, tokens.pop().content, lines));
      tokens.pop();
    } else if (token.type.endsWith("_list_open")) {
      found.push(list(tokens, lines));
    } else if (token.type === "blockquote_open") {
      found.push({ kind: "quote", blocks: blocks(tokens, lines) });
    } else if (token.type === "table") {
      found.push(token.meta);
    } else {
      found.push(token.type === "hr" ? { kind: "rule" } : code(token));
    }
  }
  return found;
}

function prose(token, content, lines) {
  const underlined = ["-", "="].includes(token.markup) && !TITLE.test(content);
  const rows = content.split("\n").map((line) => strip(line));
  if (underlined && token.markup === "=") rows.push(strip(lines[token.map[1] - 1], "> \t"));
  const text = spans(rows.join("\n"));
  if (token.type === "heading_open" && !underlined) {
    return [{ kind: "heading", level: Number(token.tag[1]), spans: text }];
  }
  const paragraph = { kind: "paragraph", spans: text };
  return underlined && token.markup === "-" ? [paragraph, { kind: "rule" }] : [paragraph];
}

function list(tokens, lines) {
  const [marks, items] = [[], []];
  for (let item; (item = tokens.pop()).nesting > 0;) {
    marks.push(item.info + item.markup);
    items.push(blocks(tokens, lines));
  }
  const bullets = ["-", "*"].includes(marks[0]) && !items.some(isTerm);
  return { kind: "list", marks: bullets ? marks.map(() => null) : marks, items };
}

function isTerm([first]) {
  if (first?.kind !== "paragraph") return !first;
  return first.spans.slice(0, 1).some((span) => !span.styles.length && TERM.test(span.text));
}

function code(token) {
  const info = token.info.replaceAll(SHIELD, "");
  let [text, language] = [token.content.replaceAll(SHIELD, ""), strip(info)];
  if (language && !NAMES_LANGUAGE.test(language)) {
    [text, language] = [`${token.markup}${info}\n${text}`, ""];
  }
  return { kind: "code", text: stripEnd(text, "\n"), language };
}
