// Which signs at the start of a line are text, although Markdown would take them for a marker.

import { formulaEnd } from "./formulas.js";
import { either, matchAt, stripEnd, stripStart } from "./text.js";

export const SHIELD = "\0";
export const LANGUAGE = "[A-Za-z][A-Za-z0-9+#_-]*";

const MARKER = />[ \t]*|(?:[-+*]|[0-9]{1,9}[.)])[ \t]+/y;
const RULE = /(?:-[ \t]*){3,}$|(?:[*_][ \t]*){3}$/y;
const TEXT = either(
  "y",
  /(?:[-+*]|--|==?|#+|[0-9]+[.)]|_{4,}|\*{4,})[ \t]*$/,
  /\*[ \t]+\*[ \t]|\*\*+[ \t]+\*|_+[ \t]+_/,
  /#+[ \t]+(?:of |=)/,
  />>>|>=/,
  new RegExp(`~~~+(?!~|[ \\t]*(?:${LANGUAGE}[ \\t]*)?$)`),
);
const COMPARISON = />>|>[ \t]*(?:$|=|(?![0-9]+[.)][ \t])[-+]?[¥￥$€£.]?[0-9０-９])/y;
const TIGHT_COMPARISON = />[-+]?[¥￥$€£.]?[0-9０-９]+(?![0-9]|[.)][ \t])/y;
const ITEM_TEXT = /[-+*#][ \t]|>/y;
const HEADING = /(#{1,6})[ \t]/y;
const PARAGRAPH = /(?<![^\n])(?:[ \t]*[^ \t\n][^\n]*\n?)+/g;
const DISPLAY = /\\[\\[$]|\$\$+/g;
const LAST_OPENER = /(?:^|\n)[ \t]*(?:\\\[|\$\$)[ \t]*(?=\n)/g;

/** `text`, with a SHIELD wherever a line would lose a sign. */
export function shielded(text) {
  const [lines, inFormula] = [text.split("\n"), formulaLines(text)];
  let quoted = false;
  for (const [number, line] of lines.entries()) {
    [lines[number], quoted] = shieldedLine(line, quoted, inFormula.has(number));
  }
  return lines.join("\n");
}

function shieldedLine(line, quoted, inFormula) {
  let at = line.length - stripStart(line).length;
  let [inItem, quotes] = [false, false];
  while (!isText(line, at, quoted, inItem)) {
    if (inFormula && !(quoted && line[at] === ">")) break;
    const marker = !matchAt(RULE, line, at) && matchAt(MARKER, line, at);
    if (!marker) return [withLastSign(line, at), quotes];
    inItem = line[at] !== ">";
    quotes ||= !inItem;
    at += marker[0].length;
  }
  return [line.slice(0, at) + SHIELD + line.slice(at), quotes];
}

function withLastSign(line, at) {
  const [heading, bare] = [matchAt(HEADING, line, at), stripEnd(line)];
  if (!(heading && bare.endsWith("#"))) return line;
  const decorated = heading[1] !== "#" && bare.endsWith(` ${heading[1]}`);
  return decorated ? line : bare.slice(0, -1) + SHIELD + line.slice(bare.length - 1);
}

function isText(line, at, quoted, inItem) {
  const comparison = quoted ? TIGHT_COMPARISON : COMPARISON;
  if (matchAt(comparison, line, at) || (inItem && matchAt(ITEM_TEXT, line, at))) return true;
  return matchAt(TEXT, line, at) && !matchAt(RULE, line, at);
}

const breaks = (text) => text.split("\n").length - 1;

function formulaLines(text) {
  const found = new Set();
  let [counted, line] = [0, 0];
  for (const { 0: paragraph, index } of text.matchAll(PARAGRAPH)) {
    for (const [start, end] of displays(paragraph, index + paragraph.length === text.length)) {
      line += breaks(text.slice(counted, index + start));
      counted = index + start;
      for (let below = breaks(paragraph.slice(start, end)); below; below--) found.add(line + below);
    }
  }
  return found;
}

function displays(paragraph, last) {
  const found = [];
  let done = 0;
  for (let sign, at = 0; (sign = matchAt(DISPLAY, paragraph, at));) {
    at = sign.index + sign[0].length;
    const end = formulaEnd(paragraph, sign.index);
    if (end) {
      found.push([sign.index, end]);
      at = done = end;
    }
  }
  const opener = last && matchAt(LAST_OPENER, paragraph, done);
  if (opener && !paragraph.includes("`", done)) {
    found.push([opener.index + opener[0].length, stripEnd(paragraph, "\n").length]);
  }
  return found;
}
