// A conversation: its runs, one under another, and the composer.

import { bus, follow, get, post } from "./api.js";
import { Composer } from "./composer.js";
import { button, h, iconButton, link, newId } from "./dom.js";
import { suggestions } from "./look.js";
import { Transcript } from "./transcript.js";
import { t } from "./words.js";

export async function chatView(main, { id, agents, signal }) {
  const conversation = id || newId();
  const transcripts = [];
  const turns = h(".turns");
  const picker = h(
    "select",
    { "aria-label": t("Agent") },
    agents.map(({ name }) => h("option", { value: name }, name)),
  );
  const agent = () => agents[picker.selectedIndex] ?? agents[0];
  const greeting = () =>
    h(
      ".empty",
      h("h1", t("What do you need done?")),
      h("p", agent().description),
      suggestions((text, files) => composer.propose(text, files)),
    );
  let empty = greeting();
  picker.onchange = () => empty.replaceWith((empty = greeting()));
  const composer = new Composer(id, { send, stop }, agents.length > 1 && picker);
  const scroller = h(".scroller", { tabindex: -1 }, turns);
  const toEnd = iconButton(
    "down",
    t("Go to the end"),
    () => (scroller.scrollTop = scroller.scrollHeight),
    ".to-end",
  );
  const view = h(".chat", scroller, h(".dock", toEnd, composer.element));
  const stickToEnd = keepAtEnd(scroller, turns, toEnd);
  const open = () => transcripts.findLast(({ run }) => ["running", "paused"].includes(run.status));

  function show(run) {
    const transcript = new Transcript(run);
    follow(run.id, signal, (events, status) => {
      transcript.show(events, status);
      composer.status = open()?.run.status;
    });
    return transcript;
  }

  // A message whose answer was lost is sent again under the same id, and so runs only once.
  let unanswered = {};

  async function send(prompt, files) {
    const message = { agent: agent().name, prompt, files, conversation };
    const content = JSON.stringify(message);
    if (unanswered.content !== content) unanswered = { content, id: newId() };
    const run = await post("start", {}, { ...message, run_id: unanswered.id });
    unanswered = {};
    bus.dispatchEvent(new CustomEvent("sent", { detail: run }));
    if (signal.aborted) return conversation;
    if (!id) history.replaceState(null, "", link("chat", conversation));
    bus.dispatchEvent(new Event("moved"));
    empty.remove();
    transcripts.push(show(run));
    turns.append(transcripts.at(-1).element);
    composer.status = open()?.run.status;
    stickToEnd();
    return conversation;
  }

  async function stop() {
    if (open()) await post("stop", { run: open().run.id });
  }

  async function load(before) {
    const page = await get("runs", { conversation, before }, signal);
    const earlier = page.runs.map(show).reverse();
    transcripts.unshift(...earlier);
    turns.prepend(...earlier.map(({ element }) => element));
    const more = async (element) => (await load(page.before), element.remove());
    if (page.before) turns.prepend(button(".more", t("Show earlier messages"), more));
    composer.status = open()?.run.status;
  }

  view.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  view.ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    composer.attach(event.dataTransfer.files);
  };
  if (id) await load();
  if (transcripts.length)
    picker.selectedIndex = Math.max(
      0,
      agents.findIndex(({ name }) => name === transcripts.at(-1).run.agent),
    );
  else turns.append(empty);
  main.append(view);
  composer.focus();
}

/** Follows new content while the reader is at the end, and leaves one who scrolled up alone. */
function keepAtEnd(scroller, content, toEnd) {
  let following = true;
  let top = 0;
  const distance = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  const settle = () => {
    if (following) scroller.scrollTop = scroller.scrollHeight;
    top = scroller.scrollTop;
    toEnd.hidden = distance() < 100;
  };
  scroller.onscroll = () => {
    if (distance() < 8) following = true;
    else if (scroller.scrollTop < top) following = false;
    top = scroller.scrollTop;
    toEnd.hidden = following || distance() < 100;
  };
  // Opening a card must not push it out of sight.
  content.addEventListener("click", ({ target }) => {
    if (target.closest("summary") && scroller.scrollHeight > scroller.clientHeight)
      following = false;
  });
  const observer = new ResizeObserver(settle);
  observer.observe(content);
  observer.observe(scroller);
  return () => ((following = true), settle());
}
