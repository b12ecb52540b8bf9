// Tells TeX from the prices, shell variables and regular expressions that use the same signs.

import { either, matchAt, strip } from "./text.js";

const DELIMITED = either(
  "y",
  /\\\((?:[^\\`]|\\[^()`])+\\\)/,
  /\\\[(?:[^\\`]|\\[^[\]`])+\\\]/,
  /\$\$(?:[^\\`$]|\\[^`])+\$\$/,
  /\$(?:[^\\`$\n]|\\[^`\n])+\$/,
);
const COMMAND = /\\[A-Za-z]{2}|\^|_\{/;
const OPERATOR = /[\\^_=+*/<>]/;
const PROSE = /[A-Za-z]{2} [A-Za-z]{2}|[\u2e80-\uffff]/;
const PATTERN = /\\[dwsDWS.](?![A-Za-z])|(?<!\\right|\\left)\.[*+]|\][*+]$|\[(?:\^|0-9|a-z|A-Z)/;
const PATTERN_BEFORE = /(?:\^|(?<![A-Za-z])s\/|\\[dws.][*+]?|\.[*+])$/;
const PATTERN_AFTER = /^(?:\\[dws1-9.](?![A-Za-z])|\\?\{[0-9]|[*+]?\$)/;
const WORDING = /\\[A-Za-z]+(?:\{[^{}]*\})?|_\{[^{}]*\}/g;
const WORDS = /[a-z]{4}|[A-Z]{5}|[A-Za-z0-9][,.;]? +[A-Za-z]{2}|[0-9] +[A-Za-z0-9]/;
const UNFINISHED = /(?<![\\^])[-+*/=<>~,;:([{_"](?<!\\right.)$|^[,;:)}"?]/;
const PRICES = /^[0-9][0-9.,]*[kKM]? ?[-–~/] ?[0-9][0-9.,]*[kKM]?$/;
const NAME = /^[A-Za-z0-9$]/;

/** Where the formula at `start` ends, or 0 if none starts there. */
export function formulaEnd(text, start) {
  const source = matchAt(DELIMITED, text, start)?.[0];
  if (!source) return 0;
  const end = start + source.length;
  const [before, after] = [text.slice(Math.max(0, start - 3), start), text.slice(end, end + 3)];
  const wanted = source[0] === "$" ? betweenDollars : betweenBrackets;
  return wanted(source, before, after) ? end : 0;
}

function betweenBrackets(source, before, after) {
  const tex = source.slice(2, -2).replaceAll("\\\\", " ");
  if (PATTERN.test(tex) || PATTERN_BEFORE.test(before) || PATTERN_AFTER.test(after)) return false;
  if (OPERATOR.test(tex)) return true;
  const bare = strip(tex, " \n");
  return bare && !PROSE.test(tex) && (source[1] === "(" || bare !== tex);
}

function betweenDollars(source, before, after) {
  const double = source[1] === "$";
  const tex = double ? source.slice(2, -2) : source.slice(1, -1);
  const bare = strip(tex, " \n");
  if (!bare || NAME.test(before.slice(-1)) || NAME.test(after)) return false;
  if (double && (COMMAND.test(bare) || (tex[0] === "\n" && tex.endsWith("\n")))) return true;
  if ((tex[0] === " ") !== tex.endsWith(" ") || UNFINISHED.test(bare)) return false;
  if (tex.endsWith(" ") && /^ [0-9]/.test(after)) return false;
  if (double && bare.includes("=")) return true;
  const symbols = bare.replace(WORDING, "#");
  if (PROSE.test(symbols) || PRICES.test(bare)) return false;
  return COMMAND.test(bare) || !(WORDS.test(symbols) || /^[{(]/.test(after));
}
