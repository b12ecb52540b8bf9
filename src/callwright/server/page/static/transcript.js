// One run as a turn of the chat: a fold from its events to elements.

import { secondThoughts } from "./approval.js";
import { CallCard, Checklist, attachments, block } from "./calls.js";
import { copyButton, fill, fold, h, icon, link } from "./dom.js";
import { reachable } from "./focus.js";
import { duration, number, totalTokens } from "./format.js";
import { speaker, speakerLine } from "./appearance.js";
import { Markdown } from "./markdown.js";
import { noticed, runNotice } from "./notice.js";
import { citedSources, markCitations } from "./passages.js";
import { troubleOf } from "./problems.js";
import { exchange, isQuestion } from "./question.js";
import { ScriptCalls } from "./script.js";
import { Steps } from "./steps.js";
import { WaitingCards } from "./waiting.js";
import { t } from "./words.js";

export const promptParts = (text, names) => [
  names.length &&
    h(
      ".files",
      names.map((name) => h("span.chip", icon("file"), h("span", name))),
    ),
  text && reachable(h("p", text)),
];

export class Transcript {
  #prompt = h(".prompt");
  #steps = h(".steps", { tabindex: -1 });
  #notice = h("div", { role: "status" });
  #footer = h("footer");
  element = h(
    "article.turn",
    { tabindex: -1 },
    this.#prompt,
    this.#steps,
    this.#notice,
    this.#footer,
  );
  // By call id, except for drafts, which are by scope.
  #cards = new Map();
  #plans = new Map();
  #scripts = new Map();
  #drafts = new Map();
  // Each ApprovalNeeded, by its id.
  #asked = new Map();
  #waiting = new WaitingCards((call) => {
    const card = this.#cards.get(call.call_id);
    if (call.outcome_unknown) card?.update({ state: "unknown" });
    this.#bringIntoSight(call.call_id);
    return card?.below;
  });
  #times = new Steps();
  // The seq of each scope's latest request, and the run's when the stream last joined it.
  #requests = new Map();
  #joinedAfter = 0;
  #speaker;
  #reuse;
  #typed = "";
  #answer = "";
  // Where the answer is drawn, and its sources.
  #answered;
  #sources;
  #tokens = 0;
  #noticed = "";

  /** `reuse(text)` puts the message back in the composer. It shows as `sent` until events come. */
  constructor(run, reuse, sent) {
    if (sent) fill(this.#prompt, promptParts(sent.text, sent.files));
    this.element.hidden = !sent;
    this.run = run;
    this.#reuse = reuse;
    this.#prompt.before(speaker("user") ?? "");
    this.#speaker = speaker("agent", run.agent);
    this.#steps.before(this.#speaker ?? "");
  }

  show(events, run) {
    this.run = run;
    for (const event of events) {
      if (event.seq) this.#times.add(event);
      this[event.type]?.(event);
    }
    if (events.length || run.status === "unreadable") this.element.hidden = false;
    this.#waiting.show(run);
    this.element.dataset.status = run.idle ? "idle" : run.status;
    this.element.classList.toggle("left-out", run.left_out);
    const state = [noticed(run, this.failure), this.#answer, this.#tokens].join();
    if (state === this.#noticed) return;
    this.#noticed = state;
    fill(
      this.#notice,
      runNotice(run, this.failure, () => this.#reuse(this.#typed)),
    );
    const over = ["done", "stopped"].includes(run.status);
    fill(
      this.#footer,
      run.status === "running" &&
        !run.idle &&
        h("span.working", { role: "img", "aria-label": t("Running") }),
      h("a", { href: link("runs", run.id) }, t("View run")),
      over && this.#tokens && h("span", t("{} tokens", number(this.#tokens))),
      over && this.#answer && copyButton(() => this.#answer),
    );
  }

  #place(event, element) {
    (this.#cards.get(event.scope)?.below ?? this.#steps).append(element);
    return element;
  }

  #card(event, id = event.call_id, name = event.name) {
    if (!this.#cards.has(id)) {
      const [card, script] = [new CallCard(this.run.id, { name }), this.#scriptOf(id)];
      this.#cards.set(id, card);
      if (script) script.add(card);
      else this.#place(event, card.element);
    }
    return this.#cards.get(id);
  }

  #scriptOf(id) {
    return this.#scripts.get(this.#times.scriptOf(id)?.id);
  }

  /** A script hides most of its calls, but none that a person is asked about, at any depth. */
  #bringIntoSight(id) {
    for (let step = this.#times.call(id); step; step = step.parent)
      this.#scriptOf(step.id)?.show(this.#cards.get(step.id));
  }

  #draft(event) {
    if (!this.#drafts.has(event.scope)) {
      const draft = { element: this.#place(event, h(".reply")), text: new Markdown() };
      draft.element.append(draft.text.element);
      this.#drafts.set(event.scope, draft);
    }
    return this.#drafts.get(event.scope);
  }

  #thought(event) {
    const draft = this.#draft(event);
    if (!draft.thought) {
      draft.thought = document.createTextNode("");
      draft.element.prepend(fold(".reasoning", t("Reasoning"), () => draft.thought));
    }
    return draft.thought;
  }

  #discard(scope) {
    this.#drafts.get(scope)?.element.remove();
    this.#drafts.delete(scope);
  }

  #discardAll() {
    for (const scope of this.#drafts.keys()) this.#discard(scope);
  }

  Joined({ after }) {
    this.#joinedAfter = after;
    const draft = this.#drafts.get(undefined);
    if (!draft) return;
    draft.text.restart();
    draft.thinksAgain = true;
  }

  /** Only the agent's own reply comes again on joining. Another's would have a hole in it. */
  #isWhole({ scope }) {
    return !scope || this.#requests.get(scope) > this.#joinedAfter;
  }

  RunStarted(event) {
    this.#typed = event.typed;
    fill(this.#prompt, attachments(this.run.id, event), promptParts(event.typed, event.documents));
    if (!event.speaker) return;
    this.#speaker?.remove();
    this.#steps.before(speakerLine("agent", event.speaker));
  }

  HandedOver(event) {
    this.#place(event, speakerLine("agent", t("{} takes over", event.agent)));
  }

  RunResumed() {
    this.#discardAll();
  }

  Delegated(event) {
    this.#cards.get(event.scope)?.below.classList.add("delegated");
  }

  TextDelta(event) {
    // An answer that was held back comes whole with the run's end.
    if (!event.held && this.#isWhole(event)) this.#draft(event).text.append(event.text);
  }

  ReasoningDelta(event) {
    if (!this.#isWhole(event)) return;
    const [thought, draft] = [this.#thought(event), this.#draft(event)];
    if (draft.thinksAgain) thought.data = "";
    draft.thinksAgain = false;
    thought.appendData(event.text);
  }

  OutputDelta(event) {
    const draft = this.#draft(event);
    draft.output ??= draft.element.appendChild(block(""));
    draft.output.textContent = event.partial;
  }

  ModelAsked(event) {
    this.#requests.set(event.scope, event.seq);
    this.#discard(event.scope);
  }

  Retrying(event) {
    this.#discard(event.scope);
    const summary = event.wait ? t("Retry after {}", duration(event.wait)) : t("Retry");
    this.#place(
      event,
      fold(".note", summary, () => troubleOf(event)),
    );
  }

  ModelReplied(event) {
    const { text, reasoning, calls } = event.message;
    this.#tokens += totalTokens(event.usage);
    if (event.aside) return this.#discard(event.scope);
    this.#drafts.get(event.scope)?.output?.remove();
    if (reasoning) this.#thought(event).data = reasoning;
    if (text || reasoning) this.#draft(event).text.finish(text);
    else this.#discard(event.scope);
    if (!event.scope) {
      this.#answer = text;
      this.#answered = this.#drafts.get(event.scope)?.text.element;
    }
    this.#drafts.delete(event.scope);
    for (const call of calls) this.#card(event, call.id, call.name).update(call);
  }

  Repaired(event) {
    const card = this.#cards.get(event.call_id);
    card?.update({ repairs: [...(card.call.repairs ?? []), ...event.repairs] });
  }

  ApprovalNeeded(event) {
    const state = event.outcome_unknown ? "unknown" : "paused";
    const asks = isQuestion(event) && { question: event.question, state: "asking" };
    const shown = { arguments: event.arguments, state, ...asks };
    this.#card(event).update(event.midway ? { state: "asking" } : shown);
    this.#asked.set(event.id, event);
    this.#bringIntoSight(event.call_id);
  }

  Decided(event) {
    const request = this.#asked.get(event.id);
    const card = this.#cards.get(request?.call_id);
    if (!card) return;
    if (request.midway) {
      card.below.append(h(".exchange", exchange({ question: request.question, decision: event })));
      return card.update({ state: "queued" });
    }
    card.update({ decision: event, state: "queued" });
    if (event.verdict === "approve" && !request.approvers)
      card.whileQueued(secondThoughts(this.run.id, event.id));
  }

  CallStarted(event) {
    this.#card(event).update({ arguments: event.arguments, state: "running" });
  }

  ToolProgress(event) {
    this.#cards.get(event.call_id)?.update({ progress: event.text });
  }

  CallFinished(event) {
    const card = this.#card(event);
    // A plan or an agent may have worked in several stretches, and its event has only the last.
    const { seconds, state } = this.#times.call(event.call_id);
    card.update({ finished: { ...event, seconds: event.seconds && seconds }, state });
    // A script's media are those of its calls, and are shown there.
    const made = !this.#scripts.has(event.call_id) && attachments(this.run.id, event);
    if (made) card.below.append(made);
    if (made || !["ok", "reused"].includes(state)) this.#scriptOf(event.call_id)?.showIfRoom(card);
    this.#plans.get(event.call_id)?.close();
  }

  PlanMade(event) {
    this.#plans.set(event.call_id, new Checklist(event.steps));
    this.#card(event).update({ brief: event.steps.map(({ id }) => id).join(", ") });
    this.#card(event).below.append(this.#plans.get(event.call_id).element);
  }

  ScriptMade(event) {
    this.#scripts.set(event.call_id, new ScriptCalls());
    this.#card(event).below.append(this.#scripts.get(event.call_id).element);
  }

  PlanProgress(event) {
    this.#plans.get(event.call_id).set(event.step, event.status);
  }

  Noted(event) {
    this.#place(
      event,
      fold(".note", event.lesson ? t("New attempt") : t("Note to the model"), () => event.text),
    );
  }

  Compacted(event) {
    this.#place(event, h("p.note", t("Earlier messages were condensed to fit the model.")));
  }

  RunFailed(event) {
    this.#discardAll();
    this.failure = troubleOf(event);
  }

  RunEnded(event) {
    // What a stopped run had said is in its end, and is all of it that stays.
    this.#discardAll();
    if (event.text && event.text.trim() !== this.#answer.trim()) {
      this.#answer = event.text;
      this.#answered = event.is_json ? block(event.text) : new Markdown().finish(event.text);
      this.#place(event, this.#answered);
    }
    // The end is recorded again after a result that came later.
    if (!event.cited || this.#sources) return;
    markCitations(this.#answered, this.run.id, event.cited);
    this.#sources = this.#place(event, citedSources(this.run.id, event.cited));
  }
}
