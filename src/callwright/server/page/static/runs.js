// The list of runs. Its search, filter and page are in the address, so Back and reload keep them.

import { button, fill, h, link } from "./dom.js";
import { badge, cost, moment, number, stateName, stateOf, title, totalTokens } from "./format.js";
import { watch } from "./live.js";
import { t } from "./words.js";

const TYPING_MS = 150;

export function runsView(main, { query, signal }) {
  // The `before` of each page that led here.
  let trail = query.getAll("before").filter((at) => /^\d{1,15}$/.test(at));
  let next = null;
  let timer;

  const label = t("Search prompt or id");
  const search = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    maxlength: 500,
  });
  const states = ["running", "paused", "done", "stopped", "failed"];
  // A paused run may wait for an approval or for an answer.
  const nameOf = (state) => (state === "paused" ? t("Waiting for a person") : stateName(state));
  const status = h(
    "select",
    { "aria-label": t("Status") },
    h("option", { value: "" }, t("Any status")),
    states.map((value) => h("option", { value }, nameOf(value))),
  );
  search.value = (query.get("search") ?? "").slice(0, 500);
  status.value = query.get("status") ?? "";
  const rows = h("tbody");
  const headings = [
    t("Prompt"),
    t("Status"),
    t("Agent"),
    t("Steps"),
    t("Tokens"),
    t("Cost"),
    t("Started"),
  ];
  const table = h(
    "table.runs",
    h(
      "thead",
      h(
        "tr",
        headings.map((text) => h("th", text)),
      ),
    ),
    rows,
  );
  const empty = h(".empty", h("h2", t("No runs found")));
  const problem = h("p.problem", { role: "alert" });
  const newer = button("", t("Newer"), () => go(trail.slice(0, -1)));
  const older = button("", t("Older"), () => go([...trail, next]));
  const position = h("span.muted", { role: "status" });
  const pager = h(".pager", newer, position, older);
  const scroller = h(
    ".scroller",
    { tabindex: -1 },
    h(".sheet", h("h1", t("Runs")), h(".filters", search, status), problem, table, empty, pager),
  );

  function asView() {
    const before = trail.at(-1);
    return { view: "runs", search: search.value.trim(), status: status.value, before };
  }

  function show(page) {
    problem.textContent = "";
    next = page.before;
    newer.disabled = !trail.length;
    older.disabled = !next;
    pager.hidden = !trail.length && !next;
    position.textContent = t("Page {}", trail.length + 1);
    table.hidden = !page.runs.length;
    empty.hidden = !table.hidden;
    fill(rows, page.runs.map(row));
  }

  function go(pages) {
    if (signal.aborted) return;
    trail = pages;
    const parts = [
      ["search", search.value],
      ["status", status.value],
      ...trail.map((at) => ["before", at]),
    ];
    history.replaceState(
      null,
      "",
      `#/runs?${new URLSearchParams(parts.filter(([, value]) => value))}`,
    );
    rewatch(asView());
    scroller.scrollTop = 0;
  }

  search.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(go, TYPING_MS, []);
  };
  status.onchange = () => go([]);
  const rewatch = watch(asView(), signal, show, (error) => (problem.textContent = error.message));
  table.hidden = empty.hidden = pager.hidden = true;
  main.append(scroller);
}

function row(run) {
  return h(
    "tr",
    h("td", h("a", { href: link("runs", run.id) }, title(run.title))),
    h("td", badge(stateOf(run))),
    h("td", run.agent),
    h("td", number(run.usage.steps)),
    h("td", number(totalTokens(run.usage))),
    run.usage.cost == null
      ? h("td", { title: run.usage.steps > 0 && t("A step has no price") }, "–")
      : h("td", cost(run.usage.cost)),
    h("td", moment(run.created)),
  );
}
