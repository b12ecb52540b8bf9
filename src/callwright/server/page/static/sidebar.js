// Navigation, saved conversations and settings. On a phone it is a drawer.

import { bus, get, post, rest, setToken, token } from "./api.js";
import { button, fill, h, icon, iconButton, link, report } from "./dom.js";
import { title } from "./format.js";
import { language, t } from "./words.js";

const REFRESH_MS = 5000;

export function sidebar(route, redraw, signal) {
  const waiting = h("span.count");
  const item = (href, name, label, extra) =>
    h("a.item", { href }, icon(name), h("span", label), extra);
  const list = h("ul.conversations", { "aria-label": t("Conversations") });
  const more = button(".quiet", t("Show more"), () => load());
  const element = h(
    "nav.sidebar",
    h(".brand", h("img", { src: "static/icon.svg", alt: "" }), "Callwright"),
    item("#/chat", "plus", t("New chat")),
    item("#/approvals", "inbox", t("Approvals"), waiting),
    item("#/runs", "runs", t("Runs")),
    h(".saved", h("h2", t("Conversations")), list, more),
    settings(redraw),
  );
  const entries = new Map();
  let before;

  function entry(id, text) {
    const remove = async () => {
      if (!confirm(t("Delete “{}” and its runs? This cannot be undone.", title(text)))) return;
      await post("forget", { conversation: id });
      entries.get(id).remove();
      entries.delete(id);
      if (route().view === "chat" && route().id === id) location.hash = "#/chat";
    };
    if (!entries.has(id)) {
      const anchor = h("a.item", { href: link("chat", id) }, h("span", title(text)));
      entries.set(id, h("li", anchor, iconButton("trash", t("Delete {}", title(text)), remove)));
    }
    return entries.get(id);
  }

  function markCurrent() {
    const { view, id } = route();
    const current = view === "chat" && id ? link(view, id) : `#/${view}`;
    for (const anchor of element.querySelectorAll("a")) {
      anchor.ariaCurrent = anchor.getAttribute("href") === current ? "page" : null;
    }
  }

  async function load() {
    const page = await get("conversations", { before }, signal);
    for (const { id, title } of page.conversations)
      if (!entries.has(id)) list.append(entry(id, title));
    before = page.before;
    more.hidden = !before;
    markCurrent();
  }

  async function count() {
    const page = await get("runs", { status: "paused" }, signal);
    const text = page.runs.length ? `${page.runs.length}${page.before ? "+" : ""}` : "";
    fill(waiting, text);
    document.title = text ? `(${text}) Callwright` : "Callwright";
  }

  bus.addEventListener(
    "sent",
    ({ detail }) => list.prepend(entry(detail.conversation, detail.title)),
    { signal },
  );
  bus.addEventListener("moved", markCurrent, { signal });
  more.hidden = true;
  load().catch(report);
  (async () => {
    while (!signal.aborted) await Promise.all([rest(REFRESH_MS), count().catch(() => {})]);
  })();
  return element;
}

function settings(redraw) {
  const choice = (name, label, current, options) => {
    const select = h(
      "select",
      { name, "aria-label": label },
      options.map(([value, text]) => h("option", { value }, text)),
    );
    select.value = current;
    select.onchange = () => {
      localStorage.setItem(`callwright.${name}`, select.value);
      redraw(name);
    };
    return select;
  };
  const themes = [
    ["", t("System")],
    ["light", t("Light")],
    ["dark", t("Dark")],
  ];
  return h(
    ".settings",
    choice("language", t("Language"), language(), [
      ["en", "English"],
      ["zh-CN", "中文"],
    ]),
    choice("theme", t("Theme"), document.documentElement.dataset.theme, themes),
    token() &&
      button(
        ".quiet",
        t("Sign out"),
        () => (setToken(null), sessionStorage.clear(), location.reload()),
      ),
  );
}
