// Tables in which no cell is dropped, and a | may be part of a cell.

import { formulaEnd } from "./formulas.js";
import { codeEnds, spans } from "./inline.js";
import { SHIELD } from "./lines.js";
import { matchAt, strip, stripEnd, stripStart } from "./text.js";

const RULE = /^\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*\|?$/;
const ITEM = /^(?:[-+*]|[0-9]+[.)])[ \t]/;
const PIPE = /\|/g;
const UNESCAPED = /(?<!\\)\|/g;
const SPACED = /(?<![^ \t])\|(?![^ \t])/g;
const HOLDER = /`+|\\[\\|$([]|\$+|(?<=[ (=])\|[^ \t|](?:[^|]*[^ \t|])?\||\|/g;

/** A block rule for markdown-it, whose token holds the finished block. */
export function table(state, start, end, silent) {
  const line = (number) => {
    const indent = state.sCount[number] - state.blkIndent;
    if (number >= end || indent < 0 || indent >= 4) return "";
    const text = state.src.slice(state.bMarks[number] + state.tShift[number], state.eMarks[number]);
    return stripStart(stripEnd(text), SHIELD);
  };
  const rule = line(start + 1);
  if (!RULE.test(rule) || !rule.includes("|") || !line(start).includes("|")) return false;
  if (state.sCount[start + 1] > state.sCount[start] && ITEM.test(line(start))) return false;
  const align = strip(rule, "|").split("|").map(alignment);
  const rows = [cells(line(start), align.length)];
  if (rows[0].length !== align.length) return false;
  if (silent) return true;
  const [parent, enders] = [state.parentType, state.md.block.ruler.getRules("blockquote")];
  state.parentType = "table";
  let [number, room, overfull] = [start + 2, size(rule) + size(line(start)), null];
  for (let text; (text = line(number)).includes("|"); number++) {
    room += size(text) - align.length;
    if (room < 0 || enders.some((ender) => ender(state, number, end, true))) break;
    const kept = cells(text, align.length);
    const surplus = kept.splice(align.length);
    if (strip(surplus.join(""))) overfull ??= number + 1;
    if (surplus.length && (strip(surplus.join("")) || !strip(kept.at(-1)))) {
      kept.push([kept.pop(), ...surplus].join("|"));
    }
    rows.push(align.map((_, column) => kept[column] ?? ""));
  }
  const drawn = rows.map((row) => row.map(cell));
  state.push("table", "", 0).meta = { kind: "table", align, rows: drawn, overfull };
  [state.line, state.parentType] = [number, parent];
  return true;
}

const size = (text) => [...text].length;

function alignment(written) {
  const rule = strip(written);
  return !rule.endsWith(":") ? "left" : rule[0] === ":" ? "center" : "right";
}

function cells(row, columns) {
  const likeliest = split(row, separators(row));
  if (likeliest.length === columns) return likeliest;
  for (const pattern of [SPACED, UNESCAPED, PIPE]) {
    const places = Array.from(row.matchAll(pattern), (found) => found.index);
    const styled = pattern !== SPACED || row[0] !== "|" || row[1] === " ";
    const reading = split(row, places);
    if (reading.length === columns && styled) return reading;
  }
  return likeliest;
}

function separators(row) {
  const [places, ends] = [[], codeEnds(row)];
  for (let found, at = 0; (found = matchAt(HOLDER, row, at));) {
    if (found[0] === "|") places.push(found.index);
    at = ends.get(found.index) || formulaEnd(row, found.index) || found.index + found[0].length;
  }
  return places;
}

function split(row, places) {
  const parts = [-1, ...places].map((left, number) => row.slice(left + 1, places[number]));
  return parts.slice(parts[0] ? 0 : 1, parts.at(-1) ? undefined : -1);
}

function cell(source) {
  return spans(strip(source)).map((span) =>
    span.styles.includes("formula") ? span : { ...span, text: span.text.replaceAll("\\|", "|") },
  );
}
