// One run as a turn of the chat: a fold from its events to elements.

import { approvalCard } from "./approval.js";
import { CallCard, Checklist, attachments, block } from "./calls.js";
import { copyButton, fill, fold, h, icon, link } from "./dom.js";
import { duration, number, totalTokens } from "./format.js";
import { speaker } from "./look.js";
import { Markdown } from "./markdown.js";
import { runNotice } from "./notice.js";
import { t } from "./words.js";

const DOCUMENT = /(?:^|\n\n)<file name="([^"\n]*)">\n/;

export class Transcript {
  #prompt = h(".prompt");
  #steps = h(".steps", { tabindex: -1 });
  #notice = h("div", { role: "status" });
  #footer = h("footer");
  element = h("article.turn", this.#prompt, this.#steps, this.#notice, this.#footer);
  // By call id, except for drafts, which are by scope.
  #cards = new Map();
  #plans = new Map();
  #drafts = new Map();
  #approvals = new Map();
  #answer = "";
  #tokens = 0;
  #noticed = "";

  constructor(run) {
    this.run = run;
    this.#prompt.before(speaker("user") ?? "");
    this.#steps.before(speaker("agent", run.agent) ?? "");
  }

  show(events, run) {
    this.run = run;
    for (const event of events) this[event.type]?.(event);
    this.element.dataset.status = run.idle ? "idle" : run.status;
    const state = [run.status, run.idle, this.failure, this.#answer, this.#tokens].join();
    if (state === this.#noticed) return;
    this.#noticed = state;
    fill(this.#notice, runNotice(run, this.failure));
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
      this.#cards.set(id, new CallCard(this.run.id, { name }));
      this.#place(event, this.#cards.get(id).element);
    }
    return this.#cards.get(id);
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

  #withdraw(callId) {
    this.#approvals.get(callId)?.card.remove();
    this.#approvals.delete(callId);
  }

  Status(status) {
    // The server sends a reply in progress again, from its beginning.
    if (status.status === "running") for (const scope of this.#drafts.keys()) this.#discard(scope);
  }

  RunStarted(event) {
    const [text, ...rest] = event.prompt.split(DOCUMENT);
    const names = rest.filter((_, at) => at % 2 === 0);
    fill(
      this.#prompt,
      attachments(this.run.id, event),
      names.length &&
        h(
          ".files",
          names.map((name) => h("span.chip", icon("file"), h("span", name))),
        ),
      text && h("p", text),
    );
  }

  Delegated(event) {
    this.#cards.get(event.scope)?.below.classList.add("delegated");
  }

  TextDelta(event) {
    // An answer that was held back comes whole with the run's end.
    if (!event.held) this.#draft(event).text.append(event.text);
  }

  ReasoningDelta(event) {
    this.#thought(event).appendData(event.text);
  }

  ModelAsked(event) {
    this.#discard(event.scope);
  }

  Retrying(event) {
    this.#discard(event.scope);
    const summary = event.wait ? t("Retry after {}", duration(event.wait)) : t("Retry");
    this.#place(
      event,
      fold(".note", summary, () => event.error),
    );
  }

  ModelReplied(event) {
    const { text, reasoning, calls } = event.message;
    this.#tokens += totalTokens(event.usage);
    if (event.aside) return this.#discard(event.scope);
    if (reasoning) this.#thought(event).data = reasoning;
    if (text || reasoning) this.#draft(event).text.finish(text);
    else this.#discard(event.scope);
    this.#drafts.delete(event.scope);
    if (!event.scope) this.#answer = text;
    for (const call of calls) this.#card(event, call.id, call.name).update(call);
  }

  Repaired(event) {
    const card = this.#cards.get(event.call_id);
    card?.update({ repairs: [...(card.call.repairs ?? []), ...event.repairs] });
  }

  ApprovalNeeded(event) {
    const call = this.#card(event);
    call.update({
      arguments: event.arguments,
      state: event.outcome_unknown ? "unknown" : "paused",
    });
    this.#withdraw(event.call_id);
    const card = call.below.appendChild(approvalCard(this.run.id, event));
    this.#approvals.set(event.call_id, { id: event.id, card });
  }

  Decided(event) {
    for (const [callId, { id }] of this.#approvals) {
      if (id !== event.id) continue;
      this.#cards.get(callId).update({ decision: event, state: "queued" });
      this.#withdraw(callId);
    }
  }

  CallStarted(event) {
    this.#card(event).update({ arguments: event.arguments, state: "running" });
  }

  ToolProgress(event) {
    this.#cards.get(event.call_id)?.update({ progress: event.text });
  }

  CallFinished(event) {
    const card = this.#card(event);
    card.update({ finished: event, state: event.outcome });
    card.below.append(attachments(this.run.id, event) || "");
    this.#withdraw(event.call_id);
    this.#plans.get(event.call_id)?.close();
  }

  PlanMade(event) {
    this.#plans.set(event.call_id, new Checklist(event.steps));
    this.#card(event).update({ brief: event.steps.map(({ id }) => id).join(", ") });
    this.#card(event).below.append(this.#plans.get(event.call_id).element);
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
    this.failure = event.message || event.error;
  }

  RunEnded(event) {
    if (!event.text || event.text.trim() === this.#answer.trim()) return;
    this.#answer = event.text;
    this.#place(event, event.is_json ? block(event.text) : new Markdown().finish(event.text));
  }
}
