// The list of runs. Its search, filter and page are in the address, so Back and reload keep them.

import { get, rest } from "./api.js";
import { button, fill, h, link, report } from "./dom.js";
import { badge, cost, moment, number, stateName, title, totalTokens } from "./format.js";
import { t } from "./words.js";

const REFRESH_MS = 5000;
const TYPING_MS = 150;

export async function runsView(main, { query, signal }) {
  // The `before` of each page that led here.
  let trail = query.getAll("before");
  let shown = "";
  let next = null;
  let latest = 0;
  let timer;

  const label = t("Search prompt or id");
  const search = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    maxlength: 500,
  });
  const states = ["running", "paused", "done", "stopped", "failed"];
  const status = h(
    "select",
    { "aria-label": t("Status") },
    h("option", { value: "" }, t("Any status")),
    states.map((value) => h("option", { value }, stateName(value))),
  );
  search.value = query.get("search") ?? "";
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
  const newer = button("", t("Newer"), () => go(trail.slice(0, -1)));
  const older = button("", t("Older"), () => go([...trail, next]));
  const position = h("span.muted", { role: "status" });
  const pager = h(".pager", newer, position, older);
  const scroller = h(
    ".scroller",
    { tabindex: -1 },
    h(".sheet", h("h1", t("Runs")), h(".filters", search, status), table, empty, pager),
  );

  async function load() {
    const turn = ++latest;
    const filters = { search: search.value.trim(), status: status.value, before: trail.at(-1) };
    const page = await get("runs", filters, signal);
    if (turn !== latest) return;
    next = page.before;
    newer.disabled = !trail.length;
    older.disabled = !next;
    pager.hidden = !trail.length && !next;
    position.textContent = t("Page {}", trail.length + 1);
    table.hidden = !page.runs.length;
    empty.hidden = !table.hidden;
    if (shown === (shown = JSON.stringify(page))) return;
    const focused = rows.querySelector("a:focus")?.href;
    fill(rows, page.runs.map(row));
    [...rows.querySelectorAll("a")].find(({ href }) => href === focused)?.focus();
  }

  async function go(pages) {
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
    await load().catch(report);
    scroller.scrollTop = 0;
  }

  search.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(go, TYPING_MS, []);
  };
  status.onchange = () => go([]);
  await load();
  main.append(scroller);
  (async () => {
    while (!signal.aborted)
      await rest(REFRESH_MS)
        .then(load)
        .catch(() => {});
  })();
}

function row(run) {
  return h(
    "tr",
    h("td", h("a", { href: link("runs", run.id) }, title(run.title))),
    h("td", badge(run.reason === "outcome_unknown" ? "unknown" : run.status)),
    h("td", run.agent),
    h("td", number(run.usage.steps)),
    h("td", number(totalTokens(run.usage))),
    h("td", run.usage.cost == null ? "–" : cost(run.usage.cost)),
    h("td", moment(run.created)),
  );
}
