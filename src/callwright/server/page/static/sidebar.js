// Navigation, saved conversations and settings. On a phone it is a drawer.

import { bus, token } from "./api.js";
import { button, fill, h, icon, iconButton, link } from "./dom.js";
import { watch } from "./live.js";
import { savedConversations } from "./saved.js";
import { language, t } from "./words.js";

/** `actions` has `redraw(setting)`, `signOut()` and, for the drawer, `close()`. */
export function sidebar(route, actions, signal) {
  const waiting = h("span.count");
  const item = (href, name, label, extra) =>
    h("a.item", { href }, icon(name), h("span", label), extra);
  const memories = item("#/memories", "bookmark", t("Memories"));
  const element = h(
    "nav.sidebar",
    h(
      ".brand",
      h("img", { src: import.meta.resolve("./icon.svg"), alt: "" }),
      "Callwright",
      iconButton("close", t("Close"), actions.close),
    ),
    item("#/chat", "plus", t("New chat")),
    item("#/approvals", "inbox", t("Approvals"), waiting),
    item("#/runs", "runs", t("Runs")),
    memories,
    savedConversations(route, markCurrent, signal),
    settings(actions),
  );

  function markCurrent() {
    const { view, id } = route();
    const current = view === "chat" && id ? link(view, id) : `#/${view}`;
    for (const anchor of element.querySelectorAll("a")) {
      anchor.ariaCurrent = anchor.getAttribute("href") === current ? "page" : null;
    }
  }

  function showCount({ count, more }) {
    const text = count ? `${count}${more ? "+" : ""}` : "";
    fill(waiting, text);
    document.title = text ? `(${text}) Callwright` : "Callwright";
  }

  bus.addEventListener("moved", markCurrent, { signal });
  watch({ view: "badge" }, signal, showCount, () => showCount({}));
  memories.hidden = true;
  // The conversations say so if the journal cannot be read.
  const keep = () => {};
  watch({ view: "menu" }, signal, (menu) => (memories.hidden = !menu.memories), keep);
  return element;
}

function settings({ redraw, signOut }) {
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
    token() && button(".quiet", t("Sign out"), signOut),
  );
}
