// The sources that an answer cites, and the passages that they open. The server has found both.

import { get } from "./api.js";
import { revealed } from "./calls.js";
import { button, h, icon, iconButton, report } from "./dom.js";
import { t } from "./words.js";

// Where a button would be out of place, or would change what is copied or typeset.
const LEFT_ALONE = "a, button, pre, .formula";

const nameOf = ({ file, page }) =>
  page == null ? revealed(file) : t("{}, page {}", revealed(file), page);

function chip(run, source) {
  const label = [icon("file"), h("span", nameOf(source))];
  const element = button(".chip", label, () => open(run, [source], element));
  element.ariaHasPopup = "dialog";
  return element;
}

/** A real button would not break across lines, and would leave its brackets behind. */
function citation(run, sources, text) {
  const onclick = () => open(run, sources, element).catch(report);
  const onkeydown = (event) => {
    if (["Enter", " "].includes(event.key)) (event.preventDefault(), onclick());
  };
  const attributes = { role: "button", "aria-haspopup": "dialog", tabindex: 0, onclick, onkeydown };
  const element = h("span.citation", attributes, text);
  return element;
}

export function citedSources(run, { sources }) {
  return h(
    ".files.cited",
    { role: "group", "aria-label": t("Sources") },
    h("span.muted", { "aria-hidden": "true" }, t("Sources")),
    sources.map((source) => chip(run, source)),
  );
}

/** In a reply that is already drawn, so the Markdown is read as it always is. */
export function markCitations(reply, run, { sources, marks }) {
  const cited = new Map(marks.map((mark) => [mark.text, mark.sources.map((at) => sources[at])]));
  const texts = [...cited.keys()].sort((a, b) => b.length - a.length);
  const choices = texts.map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const mark = new RegExp(`(?<![\\w/.-](?=\\w))(${choices.join("|")})(?!(?<=\\w)\\w)`);
  const walker = document.createTreeWalker(reply, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    const parts = node.data.split(mark);
    if (parts.length === 1 || node.parentElement.closest(LEFT_ALONE)) continue;
    const drawn = (text, at) =>
      at % 2 && cited.get(text).length ? citation(run, cited.get(text), text) : text;
    node.replaceWith(...parts.map(drawn));
  }
}

async function open(run, sources, from) {
  const found = await Promise.all(sources.map((source) => get("passages", { run, ...source })));
  if (!from.isConnected || document.querySelector("dialog.passages[open]")) return;
  const whole = sources.length === 1 ? sources[0] : { file: sources[0].file };
  const quote = ({ page, text }) => [
    whole.page == null && h("h3", t("Page {}", page)),
    h("blockquote", text),
  ];
  const close = iconButton("close", t("Close"), () => dialog.close());
  const dialog = h(
    "dialog.passages",
    { "aria-label": nameOf(whole), onclose: () => dialog.remove() },
    h("header", h("h2", nameOf(whole)), close),
    h(
      ".body",
      { tabindex: 0, autofocus: true },
      h("p.muted", t("As the search found it. The file may have changed since.")),
      found.map(({ passages, more }) => [
        passages.map(quote),
        more && h("p.muted", t("Only the {} latest passages are shown.", passages.length)),
      ]),
    ),
  );
  // Its children cover it, so this is a press on the backdrop.
  dialog.onclick = ({ target, detail }) => target === dialog && detail < 2 && dialog.close();
  // In the view, so that it goes when the view does.
  from.closest("main").append(dialog);
  dialog.showModal();
}
