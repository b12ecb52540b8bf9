// A run's events, folded into its model requests and calls, with their states and times. No DOM.
//
// - A call is one step, however often its run pauses, fails or resumes.
// - The clock counts work alone, as State.active does.
// - A plan, a script or an agent holds other steps. It is at work unless all that it holds waits.
// - Where nobody recorded when a step ended, it counts up to the last sign of its work.

// The states of a call that has yet to finish, and is not at work.
const WAITING = new Set(["paused", "asking", "unknown", "queued", "idle"]);
// Seconds. A shorter wait does not break a bar in two.
const SEAM = 0.05;

class Step {
  state = "queued";
  seconds = 0;
  // Whether `seconds` is worth showing.
  timed = true;
  // When it was at work, by the run's clock: [{ from, to }]. Empty until it is made or refused.
  stretches = [];
  // Up to when its work is counted; null while it is not at work.
  since = null;
  // Where its latest attempt began, and the seconds before that.
  attempt = null;
  ended = false;
  // For a plan or an agent: the steps at any depth that are at work, and those that wait.
  busy = null;
  waiting = null;

  constructor(parent) {
    this.parent = parent;
  }

  get holders() {
    return this.parent ? [this.parent, ...this.parent.holders] : [];
  }

  isWithin(step) {
    return this === step || this.holders.includes(step);
  }

  count(clock) {
    if (this.since === null) return;
    this.seconds += clock - this.since;
    this.since = this.stretches.at(-1).to = clock;
  }

  become(state, clock) {
    this.state = state;
    if (state !== "running") this.since = null;
    else if (this.since === null) {
      this.since = clock;
      if (!(clock - this.stretches.at(-1)?.to < SEAM))
        this.stretches.push({ from: clock, to: clock });
    }
  }
}

export class Steps {
  clock = 0;
  requests = 0;
  calls = 0;
  usage = { input_tokens: 0, output_tokens: 0, cached_tokens: 0, cost: null };
  // The models whose replies have no price. With any, there is no total cost.
  unpriced = new Set();
  // Up to when the clock has counted; null from a pause, a failure or the end, until a resume.
  #time = null;
  #start;
  #seq = 0;
  // The last event of a run that no process is working on.
  #idleAfter = null;
  #requests = new Map();
  #calls = new Map();
  #questions = new Map();
  // By the prefix of their calls' ids.
  #scripts = new Map();
  // Requests and plain calls at work; and the plans and agents that have not ended.
  #running = new Set();
  #holders = new Set();
  // Plans and agents that were closed during a request, which may have failed long before.
  #cutOff = [];
  // The step that the event before this one came from, and the one that this one does.
  #previous;
  #current;
  #changed = new Set();

  /** Takes in a recorded event or the run's Status, and gives the steps that it changed. */
  add(event) {
    this.#changed = new Set();
    if (event.type === "Status") this.#idleAfter = event.idle ? event.seq : null;
    else {
      if (event.idle || event.type === "RunResumed") this.#interrupt();
      this.#tick(event);
      this.#seq = event.seq;
      [this.#previous, this.#current] = [this.#current, this.#calls.get(event.scope)];
      this[event.type]?.(event);
    }
    if (this.#seq === this.#idleAfter) this.#interrupt();
    return this.#changed;
  }

  request(key) {
    // A reply that was set aside has a ~ after its request's key.
    return this.#requests.get(key.replace(/~$/, ""));
  }

  call(id) {
    return this.#calls.get(id);
  }

  /** The script that made a call, by the id of the call or of a request about it. */
  scriptOf(id = "") {
    return this.#scripts.get(`${id.split("_", 2).join("_")}_`);
  }

  /** The call that a decision is on. After a run's end it has no ApprovalNeeded. */
  askedAbout(id) {
    return this.#questions.get(id) ?? this.#calls.get(id.replace(/\.\d+$/, ""));
  }

  #tick(event) {
    if (event.type === "RunStarted" || event.type === "RunResumed") this.#time = event.time;
    else if (this.#time !== null && this.#showsWork(event)) {
      this.clock += Math.max(0, event.time - this.#time);
      this.#time = event.time;
    }
    if (event.type === "RunEnded" || event.type === "RunFailed") this.#time = null;
  }

  /** A decision comes to live and dead runs alike, so the event after it tells. */
  #showsWork(event) {
    // Cancelled in a queue, in a record from before `idle`.
    if (event.seq === 2 && event.reason === "cancelled" && !this.#start.attached) return false;
    return !event.idle && event.type !== "Decided";
  }

  /** `counted`: the time since it was last heard of is known to be its work. */
  #move(step, state, counted = true) {
    const { holders } = step;
    if (counted) for (const each of [step, ...holders]) each.count(this.clock);
    this.#set(step, state);
    const works = !step.busy && state === "running";
    const waits = !step.busy && !step.ended && WAITING.has(state);
    include(this.#running, step, works);
    for (const holder of holders) {
      include(holder.busy, step, works);
      include(holder.waiting, step, waits);
      this.#settle(holder);
    }
  }

  #set(step, state) {
    step.become(state, this.clock);
    this.#changed.add(step);
  }

  #settle(holder) {
    if (holder.ended) return;
    const [waiting] = holder.busy.size ? [] : holder.waiting;
    this.#set(holder, waiting?.state ?? "running");
  }

  #begin(step) {
    step.attempt = { from: this.clock, before: step.seconds };
    step.timed = true;
    this.#move(step, "running");
  }

  #end(step, state, counted = true) {
    step.ended = true;
    this.#holders.delete(step);
    this.#move(step, state, counted);
  }

  /** One that had been given up on says for itself how long it took. */
  #finish(step, state, seconds) {
    if (seconds && step.attempt && !step.busy && step.state !== "running") {
      step.seconds = step.attempt.before + seconds;
      step.stretches.at(-1).to = step.attempt.from + seconds;
      step.timed = true;
    }
    this.#end(step, state);
  }

  /** A request's failure has no event, so its time is known only if nothing came between. */
  #giveUp(request, state, counted = request === this.#previous) {
    request.timed = counted;
    this.#end(request, state, counted);
  }

  #unanswered() {
    return [...this.#running].filter((step) => "key" in step);
  }

  #interrupt() {
    for (const step of this.#running) {
      step.timed = false;
      if ("key" in step) this.#end(step, "idle");
      else this.#move(step, "idle");
    }
    for (const holder of this.#holders) if (holder.state === "running") this.#set(holder, "idle");
  }

  /** The run fails or pauses, after its calls have finished. So what is unanswered has failed. */
  #halt(state) {
    const failed = this.#unanswered();
    for (const request of failed) this.#giveUp(request, "failed");
    for (const holder of this.#holders) {
      if (holder.state !== "running") continue;
      if (state === "failed" && this.#previous?.isWithin(holder)) holder.count(this.clock);
      this.#set(holder, state);
    }
    for (const holder of failed.flatMap((request) => request.holders))
      if (!holder.ended) this.#set(holder, "failed");
    this.#interrupt();
  }

  #hold(step) {
    [step.busy, step.waiting, step.timed] = [new Set(), new Set(), true];
    this.#holders.add(step);
    this.#move(step, "running");
  }

  #callOf(event) {
    if (!this.#calls.has(event.call_id)) {
      const { call_id: id, name, scope } = event;
      const step = new Step(this.scriptOf(id) ?? this.#planOf(event) ?? this.#calls.get(scope));
      this.#calls.set(id, Object.assign(step, { id, name, scope }));
    }
    return (this.#current = this.#calls.get(event.call_id));
  }

  /** A call does not name its plan, so among several it goes by their steps. */
  #planOf({ call_id, scope, name, arguments: given }) {
    if (!call_id.startsWith("step_")) return;
    const plans = [...this.#holders].filter((step) => step.planned && step.scope === scope);
    if (plans.length < 2) return plans[0];
    const having = (fits) =>
      plans.find(({ planned }) =>
        planned.some((each) => each.status === "running" && each.tool === name && fits(each)),
      );
    const text = JSON.stringify(given);
    return having((each) => JSON.stringify(each.arguments) === text) ?? having(() => true);
  }

  RunStarted(event) {
    this.#start = event;
  }

  RunResumed() {
    for (const holder of this.#holders) this.#settle(holder);
  }

  Delegated(event) {
    this.#hold(this.#calls.get(event.scope));
  }

  PlanMade(event) {
    const plan = this.#callOf(event);
    plan.planned = event.steps.map((each) => ({ ...each }));
    this.#hold(plan);
  }

  ScriptMade(event) {
    this.#scripts.set(event.prefix, this.#callOf(event));
    this.#hold(this.#callOf(event));
  }

  PlanProgress(event) {
    this.#callOf(event).planned.find(({ id }) => id === event.step).status = event.status;
  }

  ModelAsked({ key, scope }) {
    const parent = this.#calls.get(scope);
    // An agent takes its next turn once the questions that its tools asked are over.
    const over = (other) =>
      other.key === key || (!key.startsWith("ask_") && other.parent === parent);
    for (const request of this.#unanswered().filter(over)) this.#giveUp(request, "failed");
    this.#current = Object.assign(new Step(parent), { key });
    this.#requests.set(key, this.#current);
    this.#begin(this.#current);
    this.requests++;
  }

  Retrying(event) {
    this.#current = this.request(event.key) ?? this.#current;
  }

  ModelReplied({ key, model, usage, seconds }) {
    for (const [name, value] of Object.entries(usage))
      this.usage[name] = (this.usage[name] ?? 0) + value;
    if (usage.cost == null) this.unpriced.add(model);
    if (this.unpriced.size) this.usage.cost = null;
    const request = this.request(key);
    if (request) this.#finish(request, "ok", seconds);
  }

  ApprovalNeeded(event) {
    const call = this.#callOf(event);
    this.#questions.set(event.id, call);
    call.asks = "question" in event;
    const state = call.asks ? "asking" : "paused";
    if (!call.ended) this.#move(call, event.outcome_unknown ? "unknown" : state);
  }

  Decided(event) {
    const call = this.askedAbout(event.id);
    if (!call.ended) this.#move(call, "queued");
  }

  CallStarted(event) {
    const call = this.#callOf(event);
    if (!call.stretches.length) this.calls++;
    this.#begin(call);
  }

  CallFinished(event) {
    const call = this.#callOf(event);
    // A call that was refused never started.
    if (!call.stretches.length) this.CallStarted(event);
    // A plan or an agent is never in doubt. The calls within it say what is.
    const outcome = call.busy && event.outcome === "unknown" ? "stopped" : event.outcome;
    const unanswered = [...(call.busy ?? [])].filter((step) => "key" in step);
    if (unanswered.length && event.outcome === "unknown") {
      this.#cutOff.push({ call, since: call.since });
      return this.#end(call, outcome, false);
    }
    for (const request of unanswered) this.#giveUp(request, "failed");
    this.#finish(call, outcome, event.seconds);
  }

  RunFailed() {
    this.#halt("failed");
  }

  RunEnded({ status, reason }) {
    if (status === "paused") return this.#halt("paused");
    const stopped = reason === "cancelled" || reason === "seconds";
    for (const { call, since } of this.#cutOff.splice(0)) {
      if (reason === "cancelled") Object.assign(call, { since }).count(this.clock);
      this.#set(call, stopped ? call.state : "failed");
    }
    for (const request of this.#unanswered()) {
      if (reason === "cancelled") this.#end(request, "stopped");
      else this.#giveUp(request, stopped ? "stopped" : "failed");
    }
    for (const step of [...this.#running, ...this.#holders]) this.#end(step, "stopped");
  }
}

function include(set, item, wanted) {
  if (wanted) set.add(item);
  else set.delete(item);
}
