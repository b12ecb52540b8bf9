// One run: its totals, what it waits for, and its waterfall.

import { download, follow, post } from "./api.js";
import { approvalCard } from "./approval.js";
import { button, fill, h, link } from "./dom.js";
import { badge, moment, title } from "./format.js";
import { runNotice } from "./notice.js";
import { figures } from "./totals.js";
import { Waterfall } from "./waterfall.js";
import { t } from "./words.js";

export function runView(main, { id, signal }) {
  const waterfall = new Waterfall(id);
  const [header, totals, waiting] = [
    h("header.run"),
    h("dl.totals"),
    h(".waiting", { tabindex: -1 }),
  ];
  const approvals = new Map();
  let drawn = "";
  const back = h("a.back", { href: "#/runs" }, `← ${t("Runs")}`);
  main.append(
    h(".scroller", { tabindex: -1 }, h(".sheet", back, header, totals, waiting, waterfall.element)),
  );

  follow(id, signal, (events, run) => {
    for (const event of events) {
      waterfall.add(event);
      if (event.type === "ApprovalNeeded") {
        approvals.set(event, waiting.appendChild(approvalCard(id, event)));
      } else if (event.type === "Decided" || event.type === "CallFinished") {
        for (const [asked, card] of approvals) {
          if (asked.id !== event.id && asked.call_id !== event.call_id) continue;
          card.remove();
          approvals.delete(asked);
        }
      }
    }
    waterfall.rescale();
    const state = [run.status, run.idle, waterfall.failure].join();
    if (drawn !== state) fill(header, heading(run), runNotice(run, waterfall.failure));
    drawn = state;
    totals.hidden = waterfall.element.hidden = !run.created;
    if (events.some((event) => event.seq)) fill(totals, figures(waterfall));
  });
}

function heading(run) {
  if (!run.created) return null;
  const query = { run: run.id };
  return [
    h("h1", title(run.title)),
    h(
      ".facts",
      badge(run.idle || (run.reason === "outcome_unknown" ? "unknown" : run.status)),
      h("span", run.agent),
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
