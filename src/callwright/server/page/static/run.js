// One run: its totals, what it waits for, and its waterfall.

import { download, post } from "./api.js";
import { button, fill, h, link } from "./dom.js";
import { badge, moment, stateOf, title } from "./format.js";
import { RunFeed, watch } from "./live.js";
import { noticed, runNotice } from "./notice.js";
import { citedSources } from "./passages.js";
import { figures } from "./totals.js";
import { WaitingCards } from "./waiting.js";
import { Waterfall } from "./waterfall.js";
import { t } from "./words.js";

export function runView(main, { id, signal }) {
  const sheet = h(".sheet");
  const back = h("a.back", { href: "#/runs" }, `← ${t("Runs")}`);
  let shown = null;

  function replace(next, ...content) {
    shown?.life.abort();
    shown = next;
    fill(sheet, back, content);
  }

  function show(run) {
    // The id of a deleted run may be used again.
    if (shown?.number !== run.number) {
      const life = new AbortController();
      const [feed, ...parts] = partsOf(id, AbortSignal.any([signal, life.signal]));
      replace({ number: run.number, life, feed }, parts);
    }
    shown.feed.update(run);
  }

  const fail = (error) => replace(null, h(".notice.bad", { role: "alert" }, error.message));
  watch({ view: "run", id }, signal, show, fail);
  main.append(h(".scroller", { tabindex: -1 }, fill(sheet, back)));
}

function partsOf(id, signal) {
  const waterfall = new Waterfall(id);
  const [header, totals, sources] = [h("header.run"), h("dl.totals"), h("div")];
  const waiting = h(".waiting", { tabindex: -1 });
  const cards = new WaitingCards(() => waiting);
  let drawn = "";
  const feed = new RunFeed(signal, (events, run) => {
    for (const event of events) waterfall.add(event);
    waterfall.add({ type: "Status", idle: run.idle, seq: run.seq });
    waterfall.rescale();
    for (const { cited } of events) if (cited) fill(sources, citedSources(id, cited));
    const agents = waterfall.speakers.join(" → ") || run.agent;
    if (drawn !== (drawn = noticed(run, waterfall.failure) + agents))
      fill(header, heading(run, agents), runNotice(run, waterfall.failure));
    if (events.some((event) => event.seq)) fill(totals, figures(waterfall));
    // Not before the totals, which would push the cards' buttons from under the pointer.
    if (totals.firstChild) cards.show(run);
  });
  return [feed, header, totals, waiting, waterfall.element, sources];
}

function heading(run, agents) {
  const query = { run: run.id };
  return [
    h("h1", title(run.title)),
    h(
      ".facts",
      badge(stateOf(run)),
      h("span", agents),
      moment(run.created),
      h("code", run.id),
      h("span.spacer"),
      h(
        ".actions",
        run.conversation &&
          h("a.button", { href: link("chat", run.conversation) }, t("Open the chat")),
        button("", t("Export"), () => download("export", query, `${run.id}.jsonl`)),
        ["running", "paused"].includes(run.status) &&
          button("", t("Stop"), () => post("stop", query)),
      ),
    ),
  ];
}
