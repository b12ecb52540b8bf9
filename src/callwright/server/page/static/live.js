// What this tab watches. All state on screen comes from here, through the stream in stream.js.

import { TOKEN, bus, problem, token, user } from "./api.js";
import { Problem } from "./problems.js";

const STREAM = import.meta.resolve("./stream.js");
const policy = window.trustedTypes?.createPolicy("worker", { createScriptURL: () => STREAM });
const address = policy?.createScriptURL(STREAM) ?? STREAM;
// Some phones have no shared workers. They put their other tabs to sleep anyway.
const port = window.SharedWorker ? new SharedWorker(address).port : new Worker(address);

// The most items that the server puts in a view.
const MOST = 5000;

const hearers = new Map();
let ids = 0;
let unsent = null;

port.onmessage = ({ data }) => {
  if (data.signedOut) problem(data.signedOut);
  else if ("online" in data) bus.dispatchEvent(new CustomEvent("online", { detail: data.online }));
  else hearers.get(data.id)?.(data);
};
window.addEventListener("pagehide", () => port.postMessage({ leave: true }));
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** Ends the stream for every tab, also one that is asleep. */
export const hangUp = () => port.postMessage({ signedIn: null });

// Each message costs a new connection, so what changes together goes together.
function tell(kind, item) {
  if (!unsent) queueMicrotask(send);
  unsent ??= { signedIn: token(), add: [], drop: [] };
  unsent[kind].push(item);
}

function send() {
  // A tab that has yet to learn of a sign-out must not take the stream from the next owner.
  port.postMessage(token() === localStorage.getItem(TOKEN) ? unsent : { leave: true });
  unsent = null;
}

function listen(what, signal, hear) {
  if (signal.aborted) return;
  const id = ++ids;
  const stop = () => hearers.delete(id) && tell("drop", id);
  hearers.set(id, (message) => {
    if (message.end) (hearers.delete(id), signal.removeEventListener("abort", stop));
    hear(message);
  });
  signal.addEventListener("abort", stop);
  tell("add", { id, user: user.id_prefix, ...what });
}

/**
 * Calls `show(value)` now and whenever the view changes, and `fail(problem)` while it cannot be
 * read. The function that this returns watches another view in its place.
 */
export function watch(view, signal, show, fail) {
  let current = new AbortController();
  let asked;
  const change = (next) => {
    if (next.limit > MOST) next = { ...next, limit: MOST };
    if (asked === (asked = JSON.stringify(next))) return;
    current.abort();
    current = new AbortController();
    listen({ view: next }, AbortSignal.any([signal, current.signal]), ({ value, error }) =>
      error ? fail(new Problem(error)) : show(value),
    );
  };
  change(view);
  return change;
}

const RESTING = { RunEnded: (event) => event.status, RunFailed: () => "failed" };

/**
 * Keeps up with one run. Give `update` the run as a view has it, and `show(events, run)` gets
 * each recorded event once. "Joined" says that a reply in progress starts again from its beginning.
 */
export class RunFeed {
  #signal;
  #show;
  #summary;
  #last = { seq: 0 };
  #problem = null;
  #following = false;

  constructor(signal, show) {
    this.#signal = signal;
    this.#show = show;
  }

  /** By whichever is further on: the view, or the events. */
  get run() {
    const [summary, last] = [this.#summary, this.#last];
    if (this.#problem) return { ...summary, status: "unreadable", problem: this.#problem };
    if (last.seq <= summary.seq) return summary;
    const status = RESTING[last.type]?.(last) ?? "running";
    return { ...summary, status, reason: last.reason ?? "", idle: "", left_out: false };
  }

  update(summary) {
    this.#summary = summary;
    this.#show([], this.run);
    if (this.#last.seq < summary.seq || this.run.status === "running") this.#follow();
  }

  #follow() {
    if (this.#following) return;
    this.#following = true;
    const wanted = { run: this.#summary.id, after: this.#last.seq };
    listen({ events: wanted }, this.#signal, ({ events = [], end, error }) => {
      this.#last = events.findLast((event) => event.seq) ?? this.#last;
      this.#problem = error && new Problem(error);
      this.#following = !end;
      this.#show(events, this.run);
      if (end && !error && this.#last.seq < this.#summary.seq) this.#follow();
    });
  }
}
