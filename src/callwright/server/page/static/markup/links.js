// Where an address ends.

import { either, matchAt, stripEnd } from "./text.js";

export const WEB = /[Hh][Tt][Tt][Pp][Ss]?:\/\//;
export const LINKABLE = new RegExp(`^(?:${WEB.source}|mailto:)`);
export const TARGET =
  /\]\( *(?:<([^<>\n]+)>|((?:[^ \n()<>]|\([^ \n()<>]*\))+))(?: +(?:"([^"\n]*)"|'([^'\n]*)'))? *\)/y;
const PART = either(
  "",
  /[-A-Za-z0-9\u00c0-\u1fff._:/?#@!$&+,;=%]|~(?!~)|\*(?!\*)|\([-A-Za-z0-9_.,%]*\)/,
  /(?<=[/=_-])[\u4e00-\u9fff]+(?=[/&?_-][A-Za-z0-9]|\/[\u4e00-\u9fff]|\.[a-z])/,
  /(?<=[A-Za-z]=|\/wiki\/|\/item\/)[\u4e00-\u9fff]+/,
);
const BARE = new RegExp(`${WEB.source}(?:\\[[0-9A-Fa-f:]+\\]|[A-Za-z0-9])(?:${PART.source})*`, "y");

/** Where the web address at `start` ends, or 0 if none starts there. */
export function addressEnd(text, start) {
  const found = matchAt(BARE, text, start);
  return found ? start + stripEnd(found[0], ".,;:!?*_").length : 0;
}
