// A message from the moment it is typed until its run is seen. It keeps one id throughout, which
// is its run's, so it runs once however often it is sent. Drafts outlast a reload; their files,
// only a change of view.

import { post, user } from "./api.js";
import { newId, report } from "./dom.js";
import { Problem, Worded, wordsFor } from "./problems.js";
import { sentences, t } from "./words.js";

// How long a message that the server has taken stays on screen if its run never shows.
const LINGER_MS = 5000;

/** Says "change" when any draft has changed, other than by typing. */
export const changes = new EventTarget();
const drafts = new Map();
let prefix;

export function loadDrafts(owner) {
  const wanted = `callwright.draft ${JSON.stringify([location.pathname, owner])} `;
  if (prefix === wanted) return;
  prefix = wanted;
  drafts.clear();
  for (const key of Object.keys(sessionStorage))
    if (key.startsWith(prefix)) draftOf(key.slice(prefix.length));
}

/** A new chat's conversation is "". */
export function draftOf(conversation) {
  if (!drafts.has(conversation)) drafts.set(conversation, new Draft(conversation));
  return drafts.get(conversation);
}

/** The drafts whose conversations are known only here, since no message of theirs has arrived. */
export const openings = () =>
  [...drafts.values()].filter((draft) => draft.opens && (draft.sending || draft.text.trim()));

// The server would put the prefix there itself, and the page would not know the run for its own.
const newRunId = () => user.id_prefix + newId();

class Draft {
  id = newRunId();
  text = "";
  files = [];
  // The message on its way, which is out of the box meanwhile.
  sending = null;
  // What of the box's content was sent without an answer, and so may have arrived.
  doubtful = null;
  problem = "";
  opens = false;
  agent = "";
  // Whether its chat is on screen.
  shown = false;
  // The latest message that arrived, whose files can still be sent again.
  last = null;
  #runs = [];
  // Its own user's, even if the server answers after another has signed in.
  #prefix = prefix;

  constructor(conversation) {
    this.conversation = conversation;
    const { sending, ...stored } = JSON.parse(sessionStorage.getItem(prefix + conversation)) ?? {};
    Object.assign(this, stored);
    if (sending) this.#takeBack(sending);
    if (this.doubtful) this.problem = doubt(this.doubtful.names);
  }

  type(text) {
    // Other words are another message, or a duplicated tab would send its own under the same id.
    if (!this.doubtful) this.id = newRunId();
    this.text = text;
    this.#store();
  }

  /** Gives the conversation's id at once: a new chat is named after its first message. */
  send(agent) {
    if (!this.conversation) {
      drafts.delete("");
      sessionStorage.removeItem(prefix);
      drafts.set((this.conversation = this.id), this);
      this.opens = true;
    }
    const { id, text, files } = this;
    this.agent = agent;
    const names = files.map(({ name }) => name);
    const way = { attempt: newId(), stopping: new AbortController() };
    this.sending = { id, agent, text, files, names, earlier: this.doubtful, ...way };
    Object.assign(this, { id: newRunId(), text: "", files: [], doubtful: null, problem: "" });
    this.#deliver(this.sending);
    this.#changed();
    return this.conversation;
  }

  async #deliver(message) {
    const { id, agent, attempt, stopping } = message;
    try {
      const files = await Promise.all(message.files.map(encode));
      const about = { conversation: this.conversation, run_id: id, attempt };
      const body = { ...about, agent, prompt: message.text.trim(), files };
      await post("start", {}, body, stopping.signal);
      message.earlier = null;
      setTimeout(() => this.sending === message && this.saw([{ id }]), LINGER_MS);
    } catch (error) {
      if (this.sending !== message && error.code !== "sent_before") return; // It has arrived.
      this.#takeBack(message);
      const stopped = error.name === "AbortError" || error.code === "withdrawn";
      const unanswered = error.code === "unreachable" || error.status >= 500;
      if (!unanswered && error.name !== "AbortError") this.doubtful = message.earlier;
      if (error.code === "sent_before") Object.assign(this, { id: newRunId(), doubtful: null });
      const words = stopped || error.over ? "" : wordsFor(error);
      this.problem = unanswered ? sentences(words, doubt([])) : words;
      if (!stopped && !error.signedOut && !this.shown) report(new Worded(this.problem));
    }
    this.saw(this.#runs);
    this.#changed();
  }

  /** Gives the text as the answer to a question. It leaves the box once the server has it. */
  async answer(run, id) {
    const { text } = this;
    try {
      if (this.files.length)
        throw new Worded(t("An answer cannot have files. Remove them, or stop the run."));
      await post("decide", { run }, { results: { [id]: text.trim() } });
      if (this.text.startsWith(text)) this.type(this.text.slice(text.length).trimStart());
      this.problem = "";
    } catch (error) {
      const late = t("The question is no longer waiting, so this answer was not used.");
      this.problem = error.late ? late : wordsFor(error);
    }
    this.#changed();
  }

  /** Stops the message with this id, be it this tab's or another's. */
  async withdraw(id) {
    const own = this.sending?.id === id ? this.sending : null;
    own?.stopping.abort();
    const body = { conversation: this.conversation, run_id: id, attempt: own?.attempt };
    await post("withdraw", {}, body);
  }

  /** Takes the conversation's runs. A message that is among them is no longer a draft. */
  saw(runs) {
    this.#runs = runs;
    const arrived = (id) => runs.some((run) => run.id === id);
    // With an earlier form in doubt, only the server's answer tells which of them the run is.
    if (this.sending && !this.sending.earlier && arrived(this.sending.id)) {
      [this.last, this.sending] = [this.sending, null];
    } else if (this.doubtful && arrived(this.id)) {
      const { text, files } = this.doubtful;
      const kept = this.text.startsWith(text);
      this.last = { id: this.id, files };
      this.problem = kept ? "" : new Problem({ code: "sent_before" }).message;
      if (kept) this.text = this.text.slice(text.length).trimStart();
      if (kept) this.files = this.files.filter((file) => !files.includes(file));
      Object.assign(this, { id: newRunId(), doubtful: null });
    } else if (!(this.opens && runs.length)) return;
    this.opens = false;
    this.#changed();
  }

  discard() {
    this.sending?.stopping.abort();
    Object.assign(this, { text: "", files: [], sending: null, doubtful: null, problem: "" });
    this.#changed();
  }

  #takeBack({ id, text, files, names, earlier }) {
    this.text = [text, this.text].filter(Boolean).join("\n");
    this.files = [...files, ...this.files];
    Object.assign(this, { id, sending: null, doubtful: earlier ?? { text, files, names } });
  }

  #changed() {
    this.#store();
    changes.dispatchEvent(new Event("change"));
  }

  #store() {
    const { id, text, opens, agent } = this;
    const lasting = (message) =>
      message && { ...message, files: [], stopping: null, earlier: lasting(message.earlier) };
    const [sending, doubtful] = [this.sending, this.doubtful].map(lasting);
    const key = this.#prefix + this.conversation;
    sessionStorage.removeItem(key);
    try {
      if (text || sending || doubtful)
        sessionStorage.setItem(key, JSON.stringify({ id, text, opens, agent, sending, doubtful }));
    } catch {
      // Too long for the browser to keep. It can still be sent.
    }
  }
}

function doubt(names) {
  const text = t("This message may not have arrived. Send it again; it will run only once.");
  return names.length ? sentences(text, t("Attach {} again first.", names.join(", "))) : text;
}

function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Worded(t("{} cannot be read. Attach it again.", file.name)));
    reader.readAsDataURL(file);
  });
}
