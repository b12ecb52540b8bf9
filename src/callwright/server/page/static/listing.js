// Python as numbered lines. They wrap, so that nothing can hide beyond the edge.

import { fill, h } from "./dom.js";
import { reachable } from "./focus.js";
import { highlighted } from "./highlight.js";

export function listing(text) {
  const code = h("code", inLines(new Text(text)));
  code.style.setProperty("--digits", String(code.childElementCount).length);
  highlighted(text, "python").then(
    // HTML drops the blank lines at a fragment's start, and the numbers must not shift.
    (coloured) => coloured?.textContent === text && fill(code, inLines(coloured)),
    console.warn,
  );
  return reachable(h("pre.listing", code));
}

/** A span that runs over several lines, as a long string does, is split among them. */
function inLines(root) {
  const lines = [h("span.numbered")];
  const walk = (node, className) => {
    for (const child of node.childNodes) walk(child, node.className || className);
    for (const part of node.data?.split(/(?<=\n)/) ?? []) {
      lines.at(-1).append(className ? h("span", { class: className }, part) : part);
      if (part.endsWith("\n")) lines.push(h("span.numbered"));
    }
  };
  walk(root);
  return lines;
}
