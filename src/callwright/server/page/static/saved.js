// The list of conversations in the sidebar: search, rename and delete.

import { post } from "./api.js";
import { arrange, button, fill, h, iconButton, link, report } from "./dom.js";
import { changes, draftOf, openings } from "./drafts.js";
import { title } from "./format.js";
import { watch } from "./live.js";
import { t } from "./words.js";

const PAGE = 50;
const TYPING_MS = 150;

/** `drawn()` is called when the links have changed. */
export function savedConversations(route, drawn, signal) {
  const label = t("Search conversations");
  const attributes = { type: "search", placeholder: label, "aria-label": label, maxlength: 500 };
  const search = h("input", attributes);
  const list = h("ul.conversations", { "aria-label": t("Conversations"), tabindex: -1 });
  const note = h("p.muted", { role: "status" });
  const more = button(".quiet", t("Show more"), () => {
    list.lastChild.firstChild.focus();
    look(found.conversations.length + PAGE);
  });
  const heading = h("h2", t("Conversations"));
  const element = h(".saved", { tabindex: -1 }, heading, search, list, note, more);
  const entries = new Map();
  let found = { conversations: [] };
  let timer;

  function draw() {
    const listed = new Set(found.conversations.map(({ id }) => id));
    const unsent = openings()
      .filter(({ conversation }) => !listed.has(conversation) && !search.value)
      .map(({ conversation, sending, text }) => ({
        id: conversation,
        title: sending ? sending.text.trim() || sending.names.join(", ") : text,
        unsent: true,
      }));
    const all = new Map([...unsent, ...found.conversations].map((each) => [each.id, each]));
    for (const id of entries.keys()) if (!all.has(id)) entries.delete(id);
    for (const id of all.keys()) if (!entries.has(id)) entries.set(id, new Entry(id, route));
    arrange(
      list,
      [...all.values()].map((each) => entries.get(each.id).show(each)),
    );
    search.hidden = !all.size && !search.value && search !== document.activeElement;
    note.textContent = search.value && !all.size ? t("No conversations found") : "";
    more.hidden = !found.more;
    drawn();
  }

  const show = (value) => ((found = value), draw());
  const fail = (error) => (note.textContent = error.message);
  const rewatch = watch({ view: "conversations" }, signal, show, fail);
  const look = (limit) => rewatch({ view: "conversations", search: search.value.trim(), limit });
  search.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(look, TYPING_MS, PAGE);
  };
  changes.addEventListener("change", draw, { signal });
  search.hidden = more.hidden = true;
  return element;
}

class Entry {
  #element = h("li");
  #text = h("span");
  #rename = iconButton("pencil", "", () => this.#edit());
  #delete = iconButton("trash", "", () => this.#forget());
  #link;
  #route;
  #conversation;

  constructor(id, route) {
    this.#route = route;
    this.#link = h("a.item", { href: link("chat", id) }, this.#text);
    this.#rest();
  }

  show(conversation) {
    this.#conversation = conversation;
    const name = title(conversation.title.slice(0, 200));
    if (this.#text.textContent !== name) {
      this.#text.textContent = name;
      this.#rename.title = this.#rename.ariaLabel = t("Rename {}", name);
      this.#delete.title = this.#delete.ariaLabel = t("Delete {}", name);
    }
    this.#rename.hidden = !!conversation.unsent;
    return this.#element;
  }

  #rest() {
    fill(this.#element, this.#link, this.#rename, this.#delete);
  }

  #edit() {
    const { id, title: old } = this.#conversation;
    const input = h("input", { "aria-label": t("Name"), maxlength: 200, enterkeyhint: "done" });
    const finish = (name) => {
      input.onblur = null;
      const focused = input === document.activeElement;
      this.#rest();
      if (focused) this.#link.focus();
      if (name !== old) post("rename", {}, { conversation: id, name }).catch(report);
    };
    input.value = old;
    input.onblur = () => setTimeout(() => input.onblur && finish(input.value));
    input.onkeydown = (event) => {
      if (event.isComposing || event.keyCode === 229) return;
      if (!["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      finish(event.key === "Enter" ? input.value : old);
    };
    fill(this.#element, input);
    input.select();
    input.focus();
  }

  async #forget() {
    const { id, working } = this.#conversation;
    const name = this.#text.textContent;
    const question = working
      ? t(
          "“{}” is still at work. Stop it, and delete it and its runs? This cannot be undone.",
          name,
        )
      : t("Delete “{}” and its runs? This cannot be undone.", name);
    if (!confirm(question)) return;
    this.#element.parentElement.focus();
    draftOf(id).discard();
    await post("forget", {}, { conversation: id });
    if (this.#route().view === "chat" && this.#route().id === id) location.hash = "#/chat";
  }
}
