// Which backslashes and entities stand for another character.

import { either, matchAt } from "./text.js";

const ENTITIES = Object.entries({
  "&lt;": "<",
  "&gt;": ">",
  "&amp;": "&",
  "&quot;": '"',
  "&apos;": "'",
  "&nbsp;": "\u00a0",
  "&ensp;": "\u2002",
  "&emsp;": "\u2003",
});
export const ENTITY = new RegExp(ENTITIES.map(([name]) => name).join("|"));
const PLAIN = /[<>"']|&(?![#A-Za-z0-9]{2,8};)/g;
const WORD = /[^ \t\n，。、；：！？]+/g;
const VERBATIM = either(
  "",
  /\\(?:[^*_`~$]|$|\*\*|__|\*\.[A-Za-z0-9])|[A-Za-z]:\\|[A-Za-z]%\\|^[.~]+\\|^\^/,
  /\][*+?{]|\.[*+](?!\*)|\(\?/,
);
const DRIVE = /(?<![A-Za-z])[A-Za-z]:\\/;
const LINE_START = /(?<![^\n])(?:\\(?=[-+#>])|[0-9]{1,9}\\(?=[.)](?:[ \n]|$)))/g;
const BACKSLASH = /\\(?=[*_`~$])/g;
const AFTER_FOLDER =
  /(?<=[A-Za-z0-9\u4e00-\u9fff]{2})\\(?:[_~]|\$(?![0-9])|\*(?![(A-Za-z0-9\u4e00-\u9fff]))/y;

/** Those to decode. */
export function entities(text) {
  if (!text.includes("&")) return new Map();
  const plain = new Set(text.match(PLAIN));
  return new Map(ENTITIES.filter(([, character]) => !plain.has(character)));
}

/** The places of the backslashes that only keep the next character from being markup. */
export function escapes(text) {
  const [places, escaped] = [new Set(), new Set()];
  if (!text.includes("\\")) return places;
  for (const found of text.matchAll(LINE_START)) places.add(found.index + found[0].length - 1);
  let inPath = false;
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    inPath = DRIVE.test(word) || (inPath && text[start - 1] === " ");
    if (VERBATIM.test(word)) continue;
    for (const found of word.matchAll(BACKSLASH)) {
      const at = start + found.index;
      const separates = (inPath && at > start) || matchAt(AFTER_FOLDER, text, at);
      if (escaped.has(text[at + 1]) || !separates) {
        escaped.add(text[at + 1]);
        places.add(at);
      }
    }
  }
  return places;
}
