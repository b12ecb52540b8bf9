// The markup inside a line.

import { Mark, STYLES, pairs } from "./emphasis.js";
import { ENTITY, entities, escapes } from "./escapes.js";
import { formulaEnd } from "./formulas.js";
import { SHIELD } from "./lines.js";
import { LINKABLE, TARGET, WEB, addressEnd } from "./links.js";
import { either, matchAt, strip } from "./text.js";

const SIGN = either(
  "g",
  /\*+|_+|~+|`+|\\[\\$]?|\$+|!?\[|\]|<br ?\/?>/,
  new RegExp(`<(?:${WEB.source}|mailto:)[^ \\n<>]+>`),
  WEB,
  ENTITY,
);
const NAME = /^[A-Za-z0-9]/;

/** From the start of each run of backticks to the end of the next run that is as long. */
export function codeEnds(text) {
  const [ends, last] = [new Map(), new Map()];
  for (const { 0: run, index } of text.matchAll(/`+/g)) {
    if (last.has(run)) ends.set(last.get(run), index + run.length);
    last.set(run, index);
  }
  return ends;
}

class Scanner {
  #source;
  #codeEnds;
  #escapes;
  #entities;
  #pieces = [];
  #brackets = [];

  constructor(source) {
    this.#source = source;
    this.#codeEnds = codeEnds(source);
    this.#escapes = escapes(source);
    this.#entities = entities(source);
  }

  scan() {
    let at = 0;
    for (let sign; (sign = matchAt(SIGN, this.#source, at));) {
      this.#add(this.#source.slice(at, sign.index));
      at = this.#read(sign[0], sign.index);
    }
    this.#add(this.#source.slice(at));
    return this.#pieces;
  }

  #add(text, style = null, link = null) {
    if (text) this.#pieces.push({ text, style, link });
  }

  #read(sign, at) {
    const [source, first] = [this.#source, sign[0]];
    let end = 0;
    if ("*_~".includes(first)) {
      this.#pieces.push({ text: sign, link: null, mark: new Mark(sign, source, at) });
    } else if (this.#escapes.has(at)) {
      this.#add(source[at + 1]);
      return at + 2;
    } else if ("\\$".includes(first) && (end = formulaEnd(source, at))) {
      this.#add(source.slice(at, end), "formula");
    } else if ((end = this.#codeEnds.get(at))) {
      const code = source.slice(at + sign.length, end - sign.length);
      const padded = code[0] === " " && code.endsWith(" ") && strip(code, " ");
      this.#add(padded ? code.slice(1, -1) : code, "code");
    } else if ("Hh".includes(first) && (end = addressEnd(source, at))) {
      this.#add(source.slice(at, end), null, source.slice(at, end));
    } else if (sign === "]" && (end = this.#close(at))) {
      return end;
    } else if (sign.startsWith("<br")) {
      this.#add("\n");
    } else if (first === "<") {
      this.#add(sign.slice(1, -1), null, sign.slice(1, -1));
    } else if (sign.endsWith("[")) {
      this.#add(sign.slice(0, -1));
      this.#brackets.push([this.#pieces.length, at + sign.length - 1]);
      this.#add("[");
    } else {
      this.#add(this.#entities.get(sign) ?? sign);
    }
    return end || at + sign.length;
  }

  #close(at) {
    if (!this.#brackets.length) return 0;
    const [first, start] = this.#brackets.pop();
    const target = matchAt(TARGET, this.#source, at);
    if (!target) return 0;
    const [address, title] = [target[1] || target[2], target[3] || target[4]];
    const link = LINKABLE.test(address) ? address : null;
    const before = this.#source.slice(Math.max(0, start - 2), start).padStart(2);
    if (before[1] === "!" && !NAME.test(before)) {
      this.#pieces[first - 1].text = "";
      this.#add("]");
      if (!address.startsWith("data:")) {
        this.#add(" (");
        this.#add(address, null, link);
        this.#add(")");
      }
    } else if (at > start + 1 && (link || (address[0] === "#" && !NAME.test(before[1])))) {
      this.#pieces[first].text = "";
      for (const piece of this.#pieces.slice(first)) piece.link = link;
      this.#brackets = [];
    } else {
      return 0;
    }
    this.#add(title && ` "${title}"`);
    return at + target[0].length;
  }
}

export function spans(source) {
  const pieces = new Scanner(source).scan();
  const paired = pairs(pieces.flatMap((piece) => piece.mark ?? []));
  const [depth, joined] = [{ em: 0, s: 0, strong: 0 }, []];
  let outer = [];
  for (const { text: written, style, link, mark } of pieces) {
    if (mark && paired.has(mark.start)) {
      for (const name of STYLES[written]) depth[name] += paired.get(mark.start);
      outer = Object.keys(depth).filter((name) => depth[name] > 0);
      continue;
    }
    const [text, last] = [written.replaceAll(SHIELD, ""), joined.at(-1)];
    const styles = style ? [...outer, style] : outer;
    if (!style && last?.link === link && `${last.styles}` === `${styles}`) last.text += text;
    else if (text) joined.push({ text, styles, link });
  }
  return joined;
}
