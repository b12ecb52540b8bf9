// Starts the page: signs in if need be, draws the frame, and shows the view that the address names.

import { alertsOf } from "./alerts.js";
import { TOKEN, bus, get, setToken, token } from "./api.js";
import { chatView } from "./chat.js";
import { button, fill, h, iconButton, report } from "./dom.js";
import { loadDrafts } from "./drafts.js";
import { keepFocus } from "./focus.js";
import { inboxView } from "./inbox.js";
import { hangUp } from "./live.js";
import { setAppearance } from "./appearance.js";
import { wordsFor } from "./problems.js";
import { runView } from "./run.js";
import { runsView } from "./runs.js";
import { sidebar } from "./sidebar.js";
import { language, t } from "./words.js";

// Aborting it ends every listener and watch of the frame on screen.
let life = new AbortController();

function route() {
  const [path, query] = location.hash.slice(2).split("?");
  const [name, id = ""] = path.split("/");
  const view = ["runs", "approvals"].includes(name) ? name : "chat";
  return { view, id: new URLSearchParams(`id=${id}`).get("id"), query: new URLSearchParams(query) };
}

function applySettings() {
  document.documentElement.lang = language();
  document.documentElement.dataset.theme = localStorage.getItem("callwright.theme") ?? "";
}

function showFailure(error) {
  const retry = button("", t("Try again"), start);
  fill(document.body, h("main", h(".empty", h("p", { role: "alert" }, wordsFor(error)), retry)));
  retry.focus();
}

async function start() {
  life.abort();
  const { signal } = (life = new AbortController());
  applySettings();
  try {
    const { agents, appearance, owner } = await get("site", {}, signal);
    setAppearance(appearance);
    loadDrafts(owner);
    frame(agents, owner, signal);
  } catch (error) {
    if (!signal.aborted) showFailure(error);
    error.over?.then(() => signal.aborted || start());
  }
}

function frame(agents, owner, signal) {
  const main = h("main", { tabindex: -1 });
  const banner = h(
    ".banner",
    { role: "status", hidden: true },
    t("Connection lost. Reconnecting…"),
  );
  const menu = iconButton("menu", t("Menu"), () => setDrawer(true), ".menu");
  const nav = sidebar(route, { redraw, signOut, close: () => setDrawer(false) }, signal);
  const skip = button(".skip", t("Skip to the content"), enter);
  const top = h("header.top", menu, "Callwright");
  const stage = h(".stage", banner, alertsOf(owner), main);
  let viewing = new AbortController();

  function setDrawer(open) {
    const was = stage.inert;
    menu.ariaExpanded = String(open);
    skip.inert = top.inert = stage.inert = open;
    document.body.classList.toggle("drawer", open);
    if (open) nav.querySelector("button").focus();
    else if (was) (menu.offsetParent ? menu : nav.querySelector("a")).focus();
  }

  // So that Page Down and the arrow keys scroll.
  function enter() {
    main.querySelector(".scroller").focus();
  }

  async function redraw(setting) {
    applySettings();
    if (setting !== "language") return;
    const inDrawer = stage.inert;
    await start();
    if (inDrawer) document.querySelector(".menu")?.click();
    document.querySelector("select[name=language]")?.focus();
  }

  function show() {
    viewing.abort();
    viewing = new AbortController();
    const current = { ...route(), agents, signal: AbortSignal.any([signal, viewing.signal]) };
    const view = { chat: chatView, approvals: inboxView, runs: current.id ? runView : runsView }[
      current.view
    ];
    setDrawer(false);
    fill(main).focus();
    bus.dispatchEvent(new Event("moved"));
    view(main, current);
    if (document.activeElement === main) enter();
  }

  function setOnline({ detail: online }) {
    banner.hidden = online;
  }

  nav.addEventListener("click", ({ target }) => target.closest("a") && setDrawer(false));
  matchMedia("(width <= 760px)").addEventListener("change", () => setDrawer(false), { signal });
  window.addEventListener("hashchange", show, { signal });
  window.addEventListener("keydown", ({ key }) => key === "Escape" && setDrawer(false), { signal });
  bus.addEventListener("online", setOnline, { signal });
  const shade = h(".shade", { onclick: () => setDrawer(false) });
  fill(document.body, skip, top, nav, shade, stage);
  show();
}

function signIn() {
  life.abort();
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    pattern: "\\s*[!-~]+\\s*",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(input.value.trim());
    start();
  };
  const form = h(
    "form.sign-in",
    { onsubmit },
    h("h1.brand", h("img", { src: import.meta.resolve("./icon.svg"), alt: "" }), "Callwright"),
    h("label", h("span", t("Access token")), input),
    token() && h("p.problem", { role: "alert" }, t("The server does not know that token.")),
    h("button.primary", t("Sign in")),
  );
  document.title = "Callwright";
  fill(document.body, h("main", form));
  input.focus();
}

function signOut() {
  hangUp();
  setToken(null);
  startOver({ forget: true });
}

/** A reload leaves nothing of the last owner in the tab. */
function startOver({ forget }) {
  life.abort();
  fill(document.body);
  for (const key of forget ? Object.keys(sessionStorage) : [])
    if (key.startsWith("callwright.")) sessionStorage.removeItem(key);
  history.replaceState(null, "", forget ? location.pathname : location.href);
  location.reload();
}

// Another tab has signed in or out, or changed a setting.
window.addEventListener("storage", ({ key }) => {
  const stored = localStorage.getItem(TOKEN);
  if (stored !== token()) startOver({ forget: !stored });
  else if (key === "callwright.language") start();
  else applySettings();
});
window.addEventListener("error", ({ error }) => error && report(error));
window.addEventListener("unhandledrejection", ({ reason }) => report(reason));
bus.addEventListener("unauthorized", signIn);
keepFocus();
start();
