// Starts the page: signs in if need be, draws the frame, and shows the view that the address names.

import { alertsOf } from "./alerts.js";
import { TOKEN, bus, getSite, setToken, token, user } from "./api.js";
import { chatView } from "./chat.js";
import { button, fill, h, iconButton, report } from "./dom.js";
import { loadDrafts } from "./drafts.js";
import { keepFocus } from "./focus.js";
import { inboxView } from "./inbox.js";
import { hangUp } from "./live.js";
import { memoriesView } from "./memories.js";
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
  const view = ["runs", "approvals", "memories"].includes(name) ? name : "chat";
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
    const { agents, appearance } = await getSite(signal);
    setAppearance(appearance);
    loadDrafts(user.owner);
    frame(agents, signal);
  } catch (error) {
    if (!signal.aborted) showFailure(error);
    error.over?.then(() => signal.aborted || start());
  }
}

function frame(agents, signal) {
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
  const stage = h(".stage", banner, alertsOf(user.owner), main);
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
    const view = {
      chat: chatView,
      approvals: inboxView,
      runs: current.id ? runView : runsView,
      memories: memoriesView,
    }[current.view];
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

function showSignedOut({ detail: error }) {
  life.abort();
  document.title = "Callwright";
  document.body.classList.remove("drawer");
  if (error.code !== "other_user") return signIn(error.code === "signed_out" && error.message);
  const reload = button("", t("Reload"), () => startOver({ forget: false }));
  fill(document.body, h("main", h(".empty", h("p", { role: "alert" }, error.message), reload)));
}

/** With `advice`, the application signs people in, and a token is only the other way. */
function signIn(advice) {
  const refused = token();
  // Kept, it would put a "Sign out" on the page that leaves the cookie signed in.
  if (advice && refused) setToken(null);
  const retry = advice && button(".primary", t("Try again"), start);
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
    advice && [h("p", { role: "status" }, advice), retry],
    h("label", h("span", advice ? t("Or use an access token") : t("Access token")), input),
    refused && h("p.problem", { role: "alert" }, t("The server does not know that token.")),
    h(advice ? "button" : "button.primary", t("Sign in")),
  );
  fill(document.body, h("main", form));
  (advice && !refused ? retry : input).focus();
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
bus.addEventListener("signedout", showSignedOut);
keepFocus();
start();
