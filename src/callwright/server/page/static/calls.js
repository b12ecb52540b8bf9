// How a call, its arguments, its result and its files are shown, in the chat and in a run.

import { download, getBlob, save, user } from "./api.js";
import { arrange, button, fill, fold, h, icon, report } from "./dom.js";
import { reachable } from "./focus.js";
import { badge, duration, stateName } from "./format.js";
import { listing } from "./listing.js";
import { exchange, isQuestion } from "./question.js";
import { t } from "./words.js";

const PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/avif"];
// Characters that hide or reorder text, so that what a person reads is not what would run. The
// selector that colours an emoji is none, nor is the CR of a CRLF.
export const UNSEEN =
  /(?![\t\n]|\r\n|(?<=\p{Extended_Pictographic})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{DI}]/gu;

export const escaped = (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`;
export const revealed = (text) => text.replace(UNSEEN, escaped);

export const section = (heading, ...content) => h("section.part", h("h3", heading), content);
export const block = (text) => h("pre", { tabindex: 0 }, text);

const mark = (state) =>
  h("span.mark", { "data-state": state, role: "img", "aria-label": stateName(state) });

const codeIn = (fields) => fields.find((field) => field.code)?.text;
const withoutCode = (fields) => fields.filter((field) => !field.code);

export function argumentList(fields) {
  if (!fields.length) return h("p.muted", t("No arguments"));
  const row = ({ name, text }) => [h("dt", revealed(name)), h("dd", revealed(text) || '""')];
  const [code, others] = [codeIn(fields), withoutCode(fields)];
  const list = others.length && reachable(h("dl.arguments", others.map(row)));
  return code ? h(".with-code", listing(revealed(code)), list) : list;
}

export function inOneLine(fields) {
  const part = ({ name, text, code }) => (code ? "" : `${name}: `) + text.slice(0, 200);
  const parts = fields.map(part);
  return revealed(parts.join(", ").replace(/\s+/g, " ").slice(0, 200));
}

/** `call` has `arguments`, and may have `raw`, `repairs`, `decision` and `finished`. */
export function callDetails(run, { arguments: fields, raw, repairs, decision, finished }) {
  const whole = () => download("result", { run, seq: finished.seq }, "result.txt");
  return [
    section(t("Arguments"), argumentList(fields)),
    raw && section(t("As the model wrote them"), block(revealed(raw))),
    repairs?.length && section(t("Repairs"), block(repairs.join("\n"))),
    decision && section(verdict(decision), decision.value && block(revealed(decision.value))),
    finished &&
      section(
        t("Result"),
        block(finished.text || t("No output")),
        finished.clipped && button("", t("Download the whole result"), whole),
      ),
    finished?.shown && section(t("What the model saw of it"), block(finished.shown)),
  ];
}

/** What was decided and, unless the program did it, by whom. */
export function verdict({ verdict: kind, value, by }) {
  const who = by && (by === user.owner ? t("you") : by);
  if (kind === "deny") return who ? t("Denied by {}", who) : t("Denied");
  if (kind === "result") return who ? t("Result given by {}", who) : t("Result given by a person");
  if (value) return who ? t("Approved with changes by {}", who) : t("Approved with changes");
  return who ? t("Approved by {}", who) : t("Approved");
}

/** The media and files that an event holds, or nothing. */
export function attachments(run, event) {
  const media = (event.media ?? []).map((item, index) =>
    mediaItem(item, { run, seq: event.seq, index }),
  );
  const files = (event.files ?? []).map((path, index) => {
    const name = path.split(/[/\\]/).pop();
    return fileButton(name, () => download("file", { run, seq: event.seq, index }, name));
  });
  return media.length + files.length > 0 && h(".files", media, files);
}

const fileButton = (name, action) =>
  button(".chip", [icon("file"), h("span", revealed(name))], action);

function mediaItem({ mime, name, url }, query) {
  if (url) return h("span.chip", icon("file"), h("span", url));
  name ||= mime.replace("/", ".");
  if (!PICTURES.includes(mime)) return fileButton(name, () => download("media", query, name));
  const image = h("img", { alt: name });
  image.onload = image.onerror = () => URL.revokeObjectURL(image.src);
  const loading = getBlob("media", query);
  loading.then((blob) => (image.src = URL.createObjectURL(blob.slice(0, blob.size, mime))), report);
  return button(".picture", image, async () => save(await loading, name));
}

function output({ text, outcome }) {
  const heading = ["ok", "reused"].includes(outcome) ? t("Output") : stateName(outcome);
  return section(heading, block(revealed(text) || t("No output")));
}

/** One call in the chat. What belongs under it, such as a plan or an approval, goes in `below`. */
export class CallCard {
  below = h(".below");
  #run;
  #passing;
  #summary = h("span.line");
  #fold = fold(".card", this.#summary, () => callDetails(this.#run, this.call));
  #decided = h("p.decided");
  #exchange = h(".exchange");
  #code = { text: "" };
  #output = null;
  element = h(".call", this.#fold, this.below);

  constructor(run, call) {
    this.#run = run;
    this.call = { arguments: [], state: "queued" };
    this.update(call);
  }

  /** Shows an element under the call until it next changes. */
  whileQueued(element) {
    this.#passing = this.below.appendChild(element);
  }

  #showCode(text) {
    if (text === this.#code.text) return;
    this.#code.element?.remove();
    this.#code = { text, element: text ? listing(revealed(text)) : null };
    if (text) this.below.prepend(this.#code.element);
  }

  update(change) {
    this.#passing?.remove();
    const { name, state, progress, finished, arguments: fields } = Object.assign(this.call, change);
    this.element.dataset.state = state;
    if (isQuestion(this.call))
      return arrange(this.element, [fill(this.#exchange, exchange(this.call)), this.below]);
    if (change.arguments) this.#showCode(codeIn(fields) ?? "");
    if (change.finished && this.#code.text)
      this.below.append(fill((this.#output ??= h(".output")), output(finished)));
    if (change.decision) {
      this.#decided.textContent = verdict(change.decision);
      arrange(this.element, [this.#fold, change.decision.by && this.#decided, this.below]);
    }
    const others = withoutCode(fields);
    fill(
      this.#summary,
      mark(state),
      h("strong", revealed(name)),
      h("span.brief", (state === "running" && progress) || this.call.brief || inOneLine(others)),
      !["ok", "running", "queued"].includes(state) && badge(state),
      finished?.seconds && h("span.took", duration(finished.seconds)),
    );
    if (!("progress" in change)) this.#fold.refresh();
  }
}

export class Checklist {
  element = h("ol.plan", { "aria-label": t("Plan") });
  #steps = new Map();

  constructor(steps) {
    for (const step of steps) {
      this.#steps.set(step.id, { ...step, element: this.element.appendChild(h("li.line")) });
      this.set(step.id, "queued");
    }
  }

  set(id, state) {
    const { element, tool, arguments: fields } = this.#steps.get(id);
    element.dataset.state = state;
    fill(
      element,
      mark(state),
      h("strong", id),
      h("span.brief", `${tool}(${inOneLine(fields)})`),
      ["failed", "skipped", "stopped"].includes(state) && badge(state),
    );
  }

  /** The plan's call has ended, so nothing in it is still to come. */
  close() {
    for (const [id, { element }] of this.#steps) {
      if (element.dataset.state === "queued") this.set(id, "skipped");
      if (element.dataset.state === "running") this.set(id, "stopped");
    }
  }
}
