// Which stars, underscores and tildes are bold, italics and strikethrough.

import { SHIELD } from "./lines.js";
import { matchAt, stripEnd, stripStart } from "./text.js";

export const STYLES = {
  "*": ["em"],
  "**": ["strong"],
  "***": ["strong", "em"],
  _: ["em"],
  __: ["strong"],
  "~~": ["s"],
};
const SPACES = " \t\n\u00a0\u2002\u2003\u3000";
const DIGITS = "0123456789０１２３４５６７８９";
const OPENING = "([{\"'“‘（【《「『";
const CLOSING = ")]}”’）】》」』";
const PAUSES = ",;:!?，。、；：！？—…";
const SURNAMES =
  "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁" +
  "卢姚沈钟姜崔谭陆范汪廖贾夏韦邹孟熊秦邱尹薛闫雷侯陶贺郝龚邵覃戴莫孔汤張劉陳楊黃趙吳孫鄭";
const BLANKED = /^(?:[省市区县镇乡村路街号栋楼室年月日时分]|小区|单元|(?:有限)?公司[与和及、])$/;
const PATH_START = /[./\\]{1,3}[A-Za-z([$]/y;
const ENDING = /\.[A-Za-z]/y;
const KEYWORDS = /(?<=[(,]|, )\*\*[a-z_]{1,30}\)/y;
const ALTERNATIVE = /(?<=[*\u4e00-\u9fff]\/)\*\*[A-Za-z0-9\u4e00-\u9fff]/y;
const TERMS = /[-+*/=,， ]/;
const SUM = /[+*=<>^]/;

const isDigit = (character) => DIGITS.includes(character);
const isWide = (character) => character > "\u2e7f" && !isDigit(character);
const isOperand = (character) => /[\p{L}\p{N}]/u.test(character) && !isWide(character);

/** A run of stars, underscores or tildes, and its place in the source. */
export class Mark {
  constructor(text, source, start) {
    const end = start + text.length;
    Object.assign(this, { text, source, start, end });
    this.before = source[start - 1] ?? " ";
    this.after = source[end] ?? " ";
  }

  touchesText() {
    return !`${SPACES}${OPENING}${PAUSES}`.includes(this.before);
  }

  mayBeSign() {
    return SURNAMES.includes(this.before) || (this.touchesText() && isOperand(this.after));
  }

  opens() {
    const { before, after } = this;
    if (`${SPACES}${CLOSING}${PAUSES}`.includes(after)) return false;
    if ("/\\".includes(before)) return matchAt(ALTERNATIVE, this.source, this.start);
    if ("./\\".includes(after) && !this.#startsPath()) return false;
    if (this.text.startsWith("**")) {
      if (matchAt(KEYWORDS, this.source, this.start)) return false;
      return isWide(after) || !this.#followsTerm();
    }
    return !this.touchesText() || "*_~>".includes(before);
  }

  #followsTerm() {
    return isOperand(this.before) || ")]%".includes(this.before);
  }

  #startsPath() {
    return this.text === "**" && this.before !== "." && matchAt(PATH_START, this.source, this.end);
  }

  closes() {
    const { before, after } = this;
    if (`${SPACES}([{（\\`.includes(before) || after === SHIELD) return false;
    if (matchAt(ENDING, this.source, this.end)) return false;
    if (this.text.startsWith("**")) {
      return !(isOperand(after) && (isOperand(before) || ")]".includes(before)));
    }
    return before !== "/" && `${SPACES}${CLOSING}${PAUSES}."'*_~<`.includes(after);
  }

  multiplies() {
    const left = stripEnd(this.source.slice(Math.max(0, this.start - 2), this.start), " ");
    const right = stripStart(this.source.slice(this.end, this.end + 2), " ");
    return this.text === "*" && isDigit(left.at(-1) ?? " ") && isDigit(right[0] ?? " ");
  }

  pairsWith(closer) {
    const inside = this.source.slice(this.end, closer.start);
    if (this.text[0] === "_") return inside.includes(" ") && !inside.includes("_");
    if (this.text === "*") return !inside.includes("\n");
    const loose = !this.touchesText() && `${SPACES}${PAUSES}.`.includes(closer.after);
    if (inside.includes("\n") && !loose) return false;
    const names = SURNAMES.includes(this.before) && SURNAMES.includes(closer.before);
    const blanks = names || BLANKED.test(inside);
    return !(blanks || this.#globs(closer, inside) || this.#powers(closer, inside));
  }

  #globs(closer, inside) {
    if (closer.before === "/") {
      return "./".includes(this.after) || closer.after === "/" || inside.includes(" ");
    }
    return this.after === "/" && closer.after === "/";
  }

  #powers(closer, inside) {
    if (isDigit(this.after) && isDigit(closer.after)) return true;
    if (isDigit(this.before) && isDigit(closer.before)) return true;
    if (this.#followsTerm() && (isOperand(closer.after) || SUM.test(inside))) return true;
    if (!(this.touchesText() && (isOperand(this.after) || "($-".includes(this.after))))
      return false;
    if ("($-".includes(closer.after)) return SUM.test(inside);
    return isOperand(closer.after) && TERMS.test(inside);
  }
}

/** By their starts, the marks that are markup: 1 where a style begins, and -1 where it ends. */
export function pairs(all) {
  const marks = all.filter((mark) => mark.text in STYLES && !mark.multiplies());
  let boldLeft = marks.filter((mark) => mark.text === "**").length;
  const [paired, waiting] = [new Map(), new Map()];
  for (const mark of marks) {
    boldLeft -= mark.text === "**";
    const kinds = mark.text === "***" && !waiting.has("***") ? ["*", "**"] : [mark.text];
    if (mark.closes() && kinds.every((kind) => waiting.has(kind))) {
      const openers = kinds.map((kind) => waiting.get(kind));
      for (const kind of kinds) waiting.delete(kind);
      const odd = mark.text === "**" && boldLeft % 2 && openers[0].mayBeSign() && mark.opens();
      if (!openers.every((opener) => opener.pairsWith(mark))) {
        if (mark.text === "**" && mark.mayBeSign()) continue;
      } else if (!odd) {
        for (const opener of openers) paired.set(opener.start, 1);
        paired.set(mark.start, -1);
        continue;
      }
    }
    if (mark.opens()) waiting.set(mark.text, mark);
  }
  return paired;
}
