// Every call that waits for a decision, across runs.

import { get, rest } from "./api.js";
import { approvalCard } from "./approval.js";
import { button, h, link } from "./dom.js";
import { moment, title } from "./format.js";
import { t } from "./words.js";

const REFRESH_MS = 3000;

export async function inboxView(main, { signal }) {
  const list = h(".inbox", { tabindex: -1 });
  const empty = h(
    ".empty",
    h("h2", t("Nothing is waiting")),
    h("p", t("Calls that need approval appear here.")),
  );
  const more = button(".more", t("Show more"), () => (pages++, refresh()));
  // By run id. Cards are kept and not drawn again, since someone may be typing in one.
  const groups = new Map();
  let pages = 1;

  function group(run) {
    const href = run.conversation ? link("chat", run.conversation) : link("runs", run.id);
    const header = h(
      "header",
      h("a", { href }, title(run.title)),
      h("span", run.agent),
      moment(run.updated),
    );
    return { element: h("article", header), cards: new Map(), seq: 0 };
  }

  async function update(id, entry, run) {
    // Its conversation may go on while the run itself stands still.
    if (run?.seq === entry.seq && !run.conversation) return;
    const gone = (error) => (error.status === 404 ? [] : Promise.reject(error));
    const pending = await get("pending", { run: id }, signal).catch(gone);
    entry.seq = run?.seq ?? 0;
    for (const [key, card] of entry.cards)
      if (!pending.some((call) => call.id === key)) card.remove();
    for (const call of pending.filter((call) => !entry.cards.has(call.id))) {
      entry.cards.set(call.id, entry.element.appendChild(approvalCard(id, call)));
    }
    for (const call of pending) entry.cards.get(call.id).setNote(call.note);
    if (!pending.length && !run) {
      entry.element.remove();
      groups.delete(id);
    }
  }

  async function refresh() {
    const paused = new Map();
    let page = {};
    for (let count = 0; count < pages && page.before !== null; count++) {
      page = await get("runs", { status: "paused", before: page.before }, signal);
      for (const run of page.runs) paused.set(run.id, run);
    }
    // Newcomers go last, so that no button moves under the pointer.
    for (const [id, run] of paused) {
      if (!groups.has(id)) list.append(groups.set(id, group(run)).get(id).element);
    }
    // A run that is at work on one approved call may still have others waiting.
    await Promise.all([...groups].map(([id, entry]) => update(id, entry, paused.get(id))));
    empty.hidden = groups.size > 0;
    more.hidden = !page.before;
  }

  await refresh();
  main.append(
    h(
      ".scroller",
      { tabindex: -1 },
      h(".sheet.narrow", h("h1", t("Approvals")), empty, list, more),
    ),
  );
  (async () => {
    for (let pause = rest(REFRESH_MS); !signal.aborted;) {
      await pause;
      pause = rest(REFRESH_MS);
      await refresh().catch(() => {}); // The banner tells of a lost connection.
    }
  })();
}
