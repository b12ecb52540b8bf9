// A conversation: its runs, one under another, a message on its way, and the composer.

import { bus, post } from "./api.js";
import { Composer } from "./composer.js";
import { arrange, button, fill, h, iconButton, link } from "./dom.js";
import { changes, draftOf } from "./drafts.js";
import { RunFeed, watch } from "./live.js";
import { speaker, suggestions } from "./appearance.js";
import { isQuestion } from "./question.js";
import { Place } from "./scrolling.js";
import { Transcript, promptParts } from "./transcript.js";
import { t } from "./words.js";

const PAGE = 50;

export function chatView(main, { id, agents, signal }) {
  const draft = draftOf(id);
  // By the run's number, since the id of a deleted run may be used again.
  const turns = new Map();
  let chat = id ? null : { runs: [], open: [] };
  let rewatch;

  const picker = h(
    "select",
    { "aria-label": t("Agent") },
    agents.map(({ name }) => h("option", { value: name }, name)),
  );
  const agent = () => agents[picker.selectedIndex] ?? agents[0];
  const composer = new Composer(draft, { send, stop }, agents.length > 1 && picker);
  const description = h("p");
  const greeting = h(
    ".empty",
    h("h1", t("What do you need done?")),
    description,
    suggestions((text, files) => composer.propose(text, files)),
  );
  const more = button(".more", t("Show earlier messages"), showEarlier);
  const problem = h("p.problem", { role: "alert" });
  const onItsWay = new Arrival();
  const list = h(".turns");
  const scroller = h(".scroller", { tabindex: -1 }, list);
  const toEnd = iconButton("down", t("Go to the end"), () => place.toEnd(), ".to-end");
  const place = new Place(scroller, list, toEnd);
  const view = h(".chat", scroller, h(".dock", toEnd, problem, composer.element));

  const inOrder = () => [...turns].sort(([a], [b]) => a - b).map(([, turn]) => turn);
  const isOpen = (run) => ["running", "paused"].includes(run.status);
  const known = (runId) => [...turns.values()].find(({ feed }) => feed.run.id === runId);

  function arriving() {
    const [own, other] = [draft.sending, chat?.arriving];
    if (other && !known(other.id)) return { ...other, reading: other.files.length > 0 };
    return own && !known(own.id) && { id: own.id, text: own.text.trim(), files: own.names };
  }

  function openRun() {
    const shown = inOrder().findLast(({ feed }) => isOpen(feed.run))?.feed.run;
    const earlier = chat?.open.find((runId) => !known(runId));
    return shown ?? (earlier && { id: earlier, status: "paused" });
  }

  const question = () => openRun()?.waiting?.find(isQuestion);

  function drawStatus() {
    const { status, waiting = [] } = openRun() ?? {};
    if (arriving()) composer.setStatus("running");
    else if (question()) composer.setStatus("asking", question().question);
    else if (!waiting.length) composer.setStatus(status);
    else composer.setStatus(waiting.every((call) => call.approvers) ? "held" : "paused");
  }

  function draw() {
    const message = arriving();
    const shown = inOrder();
    description.textContent = agent().description;
    arrange(list, [
      chat && !shown.length && !message && greeting,
      chat?.more && more,
      ...shown.map(({ transcript }) => transcript.element),
      message && onItsWay.show(message),
    ]);
    composer.draw();
    drawStatus();
  }

  function begin(run) {
    const life = new AbortController();
    const reuse = (text) =>
      composer.propose(text, draft.last?.id === run.id ? draft.last.files : []);
    const transcript = new Transcript(run, reuse, arriving()?.id === run.id && arriving());
    let status = run.status;
    const feed = new RunFeed(AbortSignal.any([signal, life.signal]), (events, now) => {
      transcript.show(events, now);
      if (status !== (status = now.status) && events.length) drawStatus();
    });
    return { life, transcript, feed };
  }

  function show(value) {
    const latest = value.runs[0];
    if (!chat && latest && agents.some(({ name }) => name === latest.agent))
      picker.value = latest.agent;
    chat = value;
    problem.textContent = "";
    const numbers = new Set(value.runs.map(({ number }) => number));
    const oldest = value.more ? value.runs.at(-1).number : 0;
    for (const [number, { life }] of turns)
      if (number > oldest && !numbers.has(number)) (life.abort(), turns.delete(number));
    for (const run of value.runs) {
      if (!turns.has(run.number)) turns.set(run.number, begin(run));
      turns.get(run.number).feed.update(run);
    }
    // A new turn has pushed one that is on screen out of the view, where it would go stale.
    if (turns.size > value.runs.length) rewatch(asView(turns.size + PAGE / 5));
    draft.saw(value.runs);
    draw();
  }

  const asView = (limit) => ({ view: "chat", id: draft.conversation, limit });

  function open() {
    rewatch = watch(asView(PAGE), signal, show, (error) => (problem.textContent = error.message));
  }

  function showEarlier() {
    const { element } = inOrder()[0].transcript;
    place.hold(element);
    element.focus({ preventScroll: true });
    rewatch(asView(turns.size + PAGE));
  }

  function send() {
    if (question()) return (place.toEnd(), draft.answer(openRun().id, question().id));
    const conversation = draft.send(agent().name);
    place.toEnd();
    if (rewatch) return;
    history.replaceState(null, "", link("chat", conversation));
    bus.dispatchEvent(new Event("moved"));
    open();
  }

  async function stop() {
    if (arriving()) await draft.withdraw(arriving().id);
    else if (openRun()) await post("stop", { run: openRun().id });
  }

  view.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  view.ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    composer.attach(event.dataTransfer.files);
  };
  picker.onchange = draw;
  if (draft.agent) picker.value = draft.agent;
  draft.shown = true;
  signal.addEventListener("abort", () => (draft.shown = false));
  changes.addEventListener("change", draw, { signal });
  if (id) open();
  draw();
  main.append(view);
  composer.focus();
}

/** A message that has no run yet. */
class Arrival {
  #prompt = h(".prompt");
  #state = h("span");
  #element = h(
    "article.arrival",
    speaker("user"),
    this.#prompt,
    h("footer", { role: "status" }, h("span.working"), this.#state),
  );

  show({ text, files, reading }) {
    fill(this.#prompt, promptParts(text, files));
    this.#state.textContent = reading ? t("Reading the files…") : t("Sending…");
    return this.#element;
  }
}
