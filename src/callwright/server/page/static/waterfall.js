// A run's events as rows on one time axis. A row's details are built when it is opened.

import { attachments, block, callDetails, inOneLine, section, verdict } from "./calls.js";
import { fill, fold, h } from "./dom.js";
import { badge, duration, number, reason, usageParts } from "./format.js";
import { troubleOf } from "./problems.js";
import { isQuestion } from "./question.js";
import { replyDetails, sentRequest } from "./request.js";
import { Steps } from "./steps.js";
import { t } from "./words.js";

// The browser skips a whole group that is out of sight.
const GROUP = 50;

export class Waterfall {
  element = h(".waterfall");
  steps = new Steps();
  // The agents that have had the conversation in this run, in order.
  speakers = [];
  #run;
  #count = 0;
  #depths = new Map();
  // The row of each request and call, by its step.
  #rows = new Map();
  #calls = new Map();
  #ended = false;

  constructor(run) {
    this.#run = run;
  }

  add(event) {
    if (!event.seq) return;
    const changed = this.steps.add(event);
    this[event.type]?.(event);
    for (const step of changed) this.#draw(step);
  }

  rescale() {
    this.element.style.setProperty("--total", this.steps.clock || 1);
  }

  #depth(scope, id) {
    return (this.#depths.get(scope) ?? 0) + (this.steps.scriptOf(id) ? 1 : 0);
  }

  #row(event, kind, name, brief, details) {
    const row = {
      brief: h("span.brief", brief.slice(0, 200)),
      figures: h("span.figures"),
      track: h("span.track", h("span.bar")),
      took: h("span.took"),
    };
    const label = h("span.label", h("strong", name), row.brief);
    label.style.setProperty("--depth", this.#depth(event.scope, event.call_id ?? event.id));
    row.track.firstChild.style.setProperty("--start", this.steps.clock);
    row.element = fold(`.step.${kind}`, [label, row.figures, row.track, row.took], details);
    if (this.#count++ % GROUP === 0) this.element.append(h(".group"));
    this.element.lastChild.append(row.element);
    return row;
  }

  #moment(event, name, text = "", kind = "moment") {
    this.#row(event, kind, name, text, () => block(text || name));
  }

  #draw(step) {
    const row = this.#rows.get(step);
    // A plan or an agent changes with each step in it, but looks the same while it works.
    if (!row || (step.state === "running" && row.element.dataset.state === "running")) return;
    const { state, stretches } = step;
    row.element.dataset.state = state;
    for (let at = row.track.childElementCount - 1; at < stretches.length; at++) {
      const { style } = row.track.children[at] ?? row.track.appendChild(h("span.bar"));
      style.setProperty("--start", stretches[at].from);
      style.setProperty("--length", stretches[at].to - stretches[at].from);
    }
    row.took.textContent = step.timed && state !== "running" ? duration(step.seconds) : "";
    if (row.reply) fill(row.figures, usageParts(row.reply.usage).join(" · "));
    else fill(row.figures, state !== "ok" && state !== "running" && badge(state));
    row.element.refresh();
  }

  #call(id) {
    if (!this.#calls.has(id)) this.#calls.set(id, { arguments: [] });
    return this.#calls.get(id);
  }

  RunStarted(event) {
    this.speakers.push(event.speaker ?? event.agent);
    this.#row(event, "moment", t("Prompt"), event.prompt, () => [
      block(event.prompt),
      attachments(this.#run, event),
    ]);
  }

  RunResumed(event) {
    this.#moment(event, t("Resumed"));
  }

  Delegated(event) {
    this.#depths.set(event.scope, this.#depth(event.parent, event.scope) + 1);
    this.#moment(event, t("Handed to {}", event.agent), event.prompt);
  }

  HandedOver(event) {
    if (!event.scope) this.speakers.push(event.agent);
    this.#moment(event, t("{} takes over", event.agent), "", "moment.choice");
  }

  ToolsOffered(event) {
    this.#moment(event, t("Tools offered"), event.names.join(", "));
  }

  Routed(event) {
    this.#moment(event, t("Routed to {}", event.model), event.reason, "moment.choice");
  }

  ModelAsked(event) {
    let sent;
    const details = () => [
      row.reply && replyDetails(row.reply),
      (sent ??= sentRequest(this.#run, event.seq)),
    ];
    const row = this.#row(event, "model", event.model, "", details);
    this.#rows.set(this.steps.request(event.key), row);
  }

  Retrying(event) {
    const name = event.wait ? t("Retry after {}", duration(event.wait)) : t("Retry");
    this.#moment(event, name, troubleOf(event), "moment.trouble");
  }

  ModelReplied(event) {
    for (const call of event.message.calls) this.#calls.set(call.id, { ...call });
    const row = this.#rows.get(this.steps.request(event.key));
    if (!row) return;
    row.reply = event;
    const said = event.message.calls.map(({ name }) => name).join(", ");
    row.brief.textContent = said ? `→ ${said}` : event.message.text.slice(0, 200);
  }

  Repaired(event) {
    const call = this.#call(event.call_id);
    call.repairs = [...(call.repairs ?? []), ...event.repairs];
    const details = () => [
      block(event.repairs.join("\n")),
      call.raw && section(t("As the model wrote them"), block(call.raw)),
    ];
    this.#row(event, "moment.trouble", t("Repaired"), event.repairs.join("; "), details);
  }

  ApprovalNeeded(event) {
    this.#call(event.call_id).arguments = event.arguments;
    if (isQuestion(event))
      return this.#moment(event, t("Question"), event.question, "moment.choice");
    const name = event.outcome_unknown ? t("Outcome unknown") : t("Approval asked");
    const brief = `${event.name}(${inOneLine(event.arguments)})`;
    this.#row(event, "moment.trouble", name, brief, () => callDetails(this.#run, event));
  }

  Decided(event) {
    const { name, asks } = this.steps.askedAbout(event.id);
    if (asks) {
      const answered = event.verdict === "result" ? t("The user's answer") : t("Not answered");
      return this.#moment(event, answered, event.value, "moment.choice");
    }
    this.#moment(
      event,
      verdict(event),
      event.value ? `${name}: ${event.value}` : name,
      "moment.choice",
    );
  }

  CallStarted(event) {
    const [call, step] = [this.#call(event.call_id), this.steps.call(event.call_id)];
    call.arguments = event.arguments ?? call.arguments;
    const brief = inOneLine(call.arguments);
    const details = () => [
      callDetails(this.#run, call),
      call.finished && attachments(this.#run, call.finished),
    ];
    if (this.#rows.has(step)) this.#rows.get(step).brief.textContent = brief;
    else this.#rows.set(step, this.#row(event, "tool", event.name, brief, details));
  }

  CallFinished(event) {
    // A call that was refused never started.
    if (!this.#rows.has(this.steps.call(event.call_id))) this.CallStarted(event);
    this.#call(event.call_id).finished = event;
  }

  PlanMade(event) {
    const lines = event.steps.map(
      (step) => `${step.id}: ${step.tool}(${inOneLine(step.arguments)})`,
    );
    this.#moment(event, t("Plan"), lines.join("\n"), "moment.choice");
  }

  Noted(event) {
    this.#moment(
      event,
      event.lesson ? t("New attempt") : t("Note to the model"),
      event.text,
      "moment.trouble",
    );
  }

  Remembered(event) {
    if (event.value) this.#moment(event, t("Remembered"), event.value);
  }

  Compacted(event) {
    const what = event.summary
      ? t("Summarised at {} tokens", number(event.tokens))
      : t("Old results hidden at {} tokens", number(event.tokens));
    this.#row(event, "moment.choice", t("Compacted"), what, () => block(event.summary || what));
  }

  Stopping(event) {
    this.#moment(event, t("Stopping"), reason(event.reason), "moment.trouble");
  }

  RunFailed(event) {
    this.failure = troubleOf(event);
    this.#moment(event, t("Failed"), this.failure, "moment.trouble");
  }

  RunEnded(event) {
    // The end is recorded again after a result that came later.
    if (event.status === "paused" || this.#ended) return;
    this.#ended = true;
    this.#moment(
      event,
      event.status === "done" ? t("Answer") : t("Stopped"),
      event.text || reason(event.reason ?? ""),
    );
  }
}
