// What is remembered of this person, each fact with its date and a way to delete it.

import { post } from "./api.js";
import { revealed } from "./calls.js";
import { arrange, button, h, iconButton } from "./dom.js";
import { moment } from "./format.js";
import { watch } from "./live.js";
import { t } from "./words.js";

const PAGE = 50;

export function memoriesView(main, { signal }) {
  const list = h("ul.memories", { "aria-label": t("Memories"), tabindex: -1 });
  const problem = h("p.problem", { role: "alert" });
  const about = h(
    "p.muted",
    { hidden: true },
    t("The agent is told these in later conversations. Deleting one does not change past chats."),
  );
  const empty = h(
    ".empty",
    { hidden: true },
    h("h2", t("Nothing is remembered")),
    h("p", t("Facts and preferences that you ask the agent to remember appear here.")),
  );
  const more = button(".more", t("Show more"), () => {
    list.lastChild?.focus({ preventScroll: true });
    rewatch({ view: "memories", limit: rows.size + PAGE });
  });
  let rows = new Map();

  function show(value) {
    const kept = (fact, key = JSON.stringify(fact)) => [key, rows.get(key) ?? row(fact)];
    rows = new Map(value.memories.map((fact) => kept(fact)));
    arrange(list, [...rows.values()]);
    problem.textContent = "";
    about.hidden = !rows.size;
    empty.hidden = rows.size > 0;
    more.hidden = !value.more;
  }

  const fail = (error) => (problem.textContent = error.message);
  const rewatch = watch({ view: "memories" }, signal, show, fail);
  more.hidden = true;
  const sheet = h(".sheet.narrow", h("h1", t("Memories")), problem, about, empty, list, more);
  main.append(h(".scroller", { tabindex: -1 }, sheet));
}

function row({ id, text, updated }) {
  const fact = revealed(text);
  const forget = () =>
    confirm(t("Delete the memory “{}”? This cannot be undone.", fact)) &&
    post("forget_memory", {}, { id });
  const bin = iconButton("trash", t("Delete {}", fact), forget);
  return h("li", { tabindex: -1 }, h("div", h("p", fact), moment(updated)), bin);
}
