// Small helpers for building elements. Strings always become text nodes, never markup.

import { Problem, wordsFor } from "./problems.js";
import { t } from "./words.js";

const ICONS = {
  attach: "M18 11l-6.5 6.5a4.2 4.2 0 0 1-6-6l7-7a2.8 2.8 0 0 1 4 4l-7 7a1.4 1.4 0 0 1-2-2l6-6",
  bookmark: "M7 4h10v16l-5-4-5 4z",
  close: "M6 6l12 12M18 6L6 18",
  down: "M12 5v14M6 13l6 6 6-6",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  inbox: "M4 13l3-8h10l3 8v6H4zM4 13h5l1 2h4l1-2h5",
  menu: "M4 7h16M4 12h16M4 17h16",
  pencil: "M5 19l1-4L16 5l3 3L9 18zM14 7l3 3",
  plus: "M12 5v14M5 12h14",
  runs: "M4 6h7M8 12h9M14 18h6",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7z",
  trash: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
};

/** h("a.link.quiet", {href, onclick}, ...children). The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

/** Replaces an element's children. Nested lists are flattened, and falsy values dropped. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** Makes these the children, in this order. Those already in place keep their focus and scroll. */
export function arrange(element, children) {
  const wanted = new Set(children.filter(Boolean));
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  let next = element.firstElementChild;
  for (const child of wanted) {
    if (child === next) next = next.nextElementSibling;
    else element.insertBefore(child, next);
  }
}

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg
    .appendChild(document.createElementNS(svg.namespaceURI, "path"))
    .setAttribute("d", ICONS[name]);
  return svg;
}

/** A button that ignores presses while its action is under way, and reports its failure. */
export function button(style, label, action) {
  const element = h(`button${style}`, { type: "button" }, label);
  element.onclick = async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action(element);
    } catch (error) {
      report(error);
    } finally {
      element.ariaBusy = null;
    }
  };
  return element;
}

/** The second half of a double click must not land on what the first half brought into its place. */
export function ignoreDoubleClicks(element) {
  element.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
}

/** Enter, unless it starts a new line or belongs to an input method. */
export function isSendKey(event) {
  // Safari ends the composition before the key event, and leaves only the code 229 to tell by.
  const composing = event.isComposing || event.keyCode === 229;
  const touch = matchMedia("(pointer: coarse)").matches;
  return event.key === "Enter" && !event.shiftKey && !composing && !touch;
}

export function iconButton(name, label, action, style = "") {
  const element = button(`.icon${style}`, icon(name), action);
  element.title = element.ariaLabel = label;
  return element;
}

/** A fold whose body is built only when it is open. `refresh()` builds it again. */
export function fold(style, summary, build) {
  const body = h(".body");
  const element = h(`details${style}`, h("summary", summary), body);
  element.refresh = () => element.open && fill(body, build());
  element.ontoggle = element.refresh;
  return element;
}

export function report(error) {
  if (error?.name === "AbortError" || error?.signedOut) return;
  document.querySelector(".toast")?.remove();
  const close = iconButton("close", t("Close"), () => toast.remove());
  const toast = h(".toast", { role: "alert" }, h("span", wordsFor(error)), close);
  document.body.append(toast);
  setTimeout(() => toast.remove(), 15_000);
  error?.over?.then(() => toast.remove());
}

export function copyButton(read) {
  // Browsers give the clipboard only to HTTPS and localhost.
  if (!navigator.clipboard) return null;
  return button(".quiet.copy", t("Copy"), async (element) => {
    await navigator.clipboard.writeText(read()).catch(() => {
      throw new Problem({ code: "clipboard" });
    });
    element.textContent = t("Copied");
    setTimeout(() => (element.textContent = t("Copy")), 1500);
  });
}

export function link(view, id) {
  return `#/${view}/${encodeURIComponent(id)}`;
}

export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
