// Every call that waits for this person, in their own runs and in those that they approve for.

import { button, h, link } from "./dom.js";
import { moment, title } from "./format.js";
import { watch } from "./live.js";
import { WaitingCards, isAnothers } from "./waiting.js";
import { t } from "./words.js";

const PAGE = 50;

export function inboxView(main, { signal }) {
  const list = h(".inbox", { tabindex: -1 });
  const problem = h("p.problem", { role: "alert" });
  const empty = h(
    ".empty",
    { hidden: true },
    h("h2", t("Nothing is waiting")),
    h("p", t("Questions, and calls that need your approval, appear here.")),
  );
  const more = button(".more", t("Show more"), () => {
    list.lastChild?.querySelector("a, .approval").focus({ preventScroll: true });
    rewatch({ view: "approvals", limit: groups.size + PAGE });
  });
  const groups = new Map();

  function show(value) {
    const runs = new Map(value.runs.map((run) => [run.number, run]));
    for (const [number, { element, cards }] of groups) {
      if (runs.has(number)) continue;
      cards.show({ waiting: [] });
      element.remove();
      groups.delete(number);
    }
    for (const [number, run] of runs) {
      // Newcomers go last, so that no button moves under the pointer.
      if (!groups.has(number)) list.append(groups.set(number, group(run)).get(number).element);
      groups.get(number).cards.show(run);
    }
    problem.textContent = "";
    empty.hidden = groups.size > 0;
    more.hidden = !value.more;
  }

  const fail = (error) => (problem.textContent = error.message);
  const rewatch = watch({ view: "approvals" }, signal, show, fail);
  more.hidden = true;
  const sheet = h(".sheet.narrow", h("h1", t("Approvals")), problem, empty, list, more);
  main.append(h(".scroller", { tabindex: -1 }, sheet));
}

function group(run) {
  const href = run.conversation ? link("chat", run.conversation) : link("runs", run.id);
  const name = isAnothers(run)
    ? h("strong", run.owner ? t("For {}", run.owner) : t("For the program"))
    : h("a", { href }, title(run.title));
  const header = h("header", name, h("span", run.agent), moment(run.updated));
  const element = h("article", header);
  return { element, cards: new WaitingCards(() => element) };
}
