// A run's events as rows on one time axis. A row's details are built when it is opened.

import { attachments, block, callDetails, inOneLine, section, verdict } from "./calls.js";
import { fill, fold, h } from "./dom.js";
import { badge, duration, number, reason, usageParts } from "./format.js";
import { replyDetails, sentRequest } from "./request.js";
import { t } from "./words.js";

// The browser skips a whole group that is out of sight.
const GROUP = 50;

export class Waterfall {
  element = h(".waterfall");
  usage = { input_tokens: 0, output_tokens: 0, cached_tokens: 0, cost: null };
  requests = 0;
  calls = 0;
  // Seconds of work so far. Waiting for a person or a restart would dwarf every bar.
  clock = 0;
  #run;
  #time = null;
  #rows = 0;
  #depths = new Map();
  // Rows that have begun and not ended, by the request's key or the call's id.
  #open = new Map();
  #calls = new Map();
  #approvals = new Map();

  constructor(run) {
    this.#run = run;
  }

  add(event) {
    if (!event.seq || event.type === "Status") return;
    const waited = this.#time === null || ["RunResumed", "Decided"].includes(event.type);
    if (!waited) this.clock += Math.max(0, event.time - this.#time);
    this.#time = ["RunEnded", "RunFailed"].includes(event.type) ? null : event.time;
    this[event.type]?.(event);
  }

  rescale() {
    this.element.style.setProperty("--total", this.clock || 1);
  }

  #row(event, kind, name, brief, details) {
    const row = {
      began: this.clock,
      figures: h("span.figures"),
      bar: h("span.bar"),
      took: h("span.took"),
    };
    const label = h("span.label", h("strong", name), h("span.brief", brief.slice(0, 200)));
    label.style.setProperty("--depth", this.#depths.get(event.scope) ?? 0);
    row.bar.style.setProperty("--start", row.began);
    const summary = [label, row.figures, h("span.track", row.bar), row.took];
    row.element = fold(`.step.${kind}`, summary, details);
    if (this.#rows++ % GROUP === 0) this.element.append(h(".group"));
    this.element.lastChild.append(row.element);
    return row;
  }

  #moment(event, name, text = "", kind = "moment") {
    this.#row(event, kind, name, text, () => block(text || name));
  }

  #begin(key, row) {
    this.#end(key, "idle");
    row.element.dataset.state = "running";
    this.#open.set(key, row);
    return row;
  }

  #end(key, state, figures = badge(state)) {
    const row = this.#open.get(key);
    if (!row) return;
    this.#open.delete(key);
    row.element.dataset.state = state;
    row.bar.style.setProperty("--length", this.clock - row.began);
    // Nobody recorded when an interrupted step ended.
    row.took.textContent = state === "idle" ? "" : duration(this.clock - row.began);
    fill(row.figures, figures);
    row.element.refresh();
  }

  #endAll(state) {
    for (const key of this.#open.keys()) this.#end(key, state);
  }

  #call(id) {
    if (!this.#calls.has(id)) this.#calls.set(id, { arguments: [] });
    return this.#calls.get(id);
  }

  RunStarted(event) {
    this.#row(event, "moment", t("Prompt"), event.prompt, () => [
      block(event.prompt),
      attachments(this.#run, event),
    ]);
  }

  RunResumed(event) {
    this.#endAll("idle");
    this.#moment(event, t("Resumed"));
  }

  Delegated(event) {
    this.#depths.set(event.scope, (this.#depths.get(event.parent) ?? 0) + 1);
    this.#moment(event, t("Handed to {}", event.agent), event.prompt);
  }

  ToolsOffered(event) {
    this.#moment(event, t("Tools offered"), event.names.join(", "));
  }

  Routed(event) {
    this.#moment(event, t("Routed to {}", event.model), event.reason, "moment.choice");
  }

  ModelAsked(event) {
    this.#end(event.key, "failed");
    let sent;
    const details = () => [
      row.reply && replyDetails(row.reply),
      (sent ??= sentRequest(this.#run, event.seq)),
    ];
    const row = this.#begin(event.key, this.#row(event, "model", event.model, "", details));
    this.requests++;
  }

  Retrying(event) {
    const name = event.wait ? t("Retry after {}", duration(event.wait)) : t("Retry");
    this.#moment(event, name, event.error, "moment.trouble");
  }

  ModelReplied(event) {
    for (const [name, value] of Object.entries(event.usage))
      this.usage[name] = (this.usage[name] ?? 0) + value;
    for (const call of event.message.calls) this.#calls.set(call.id, { ...call });
    // A reply that was set aside has a ~ after its request's key.
    const key = event.key.replace(/~$/, "");
    const row = this.#open.get(key);
    if (!row) return;
    row.reply = event;
    const said = event.message.calls.map(({ name }) => name).join(", ");
    row.element.querySelector(".brief").textContent = said
      ? `→ ${said}`
      : event.message.text.slice(0, 200);
    this.#end(key, "ok", usageParts(event.usage).join(" · "));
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
    this.#approvals.set(event.id, event);
    this.#call(event.call_id).arguments = event.arguments;
    const name = event.outcome_unknown ? t("Outcome unknown") : t("Approval asked");
    const brief = `${event.name}(${inOneLine(event.arguments)})`;
    this.#row(event, "moment.trouble", name, brief, () => callDetails(this.#run, event));
  }

  Decided(event) {
    const { name } = this.#approvals.get(event.id);
    this.#moment(
      event,
      verdict(event),
      event.value ? `${name}: ${event.value}` : name,
      "moment.choice",
    );
  }

  CallStarted(event) {
    const call = this.#call(event.call_id);
    call.arguments = event.arguments ?? call.arguments;
    const details = () => [
      callDetails(this.#run, call),
      call.finished && attachments(this.#run, call.finished),
    ];
    this.#begin(
      event.call_id,
      this.#row(event, "tool", event.name, inOneLine(call.arguments), details),
    );
    this.calls++;
  }

  CallFinished(event) {
    // A call that was refused never started.
    if (!this.#open.has(event.call_id)) this.CallStarted(event);
    this.#call(event.call_id).finished = event;
    this.#end(event.call_id, event.outcome, event.outcome !== "ok" && badge(event.outcome));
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
    this.#endAll("failed");
    this.failure = event.message || event.error;
    this.#moment(event, t("Failed"), `${event.error}: ${event.message}`, "moment.trouble");
  }

  RunEnded(event) {
    if (event.status === "paused") return this.#endAll("paused");
    this.#endAll("stopped");
    this.#moment(
      event,
      event.status === "done" ? t("Answer") : t("Stopped"),
      event.text || reason(event.reason ?? ""),
    );
  }
}
