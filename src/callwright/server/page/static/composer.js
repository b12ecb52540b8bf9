// The box in which a draft is written.

import { fill, h, icon, iconButton, ignoreDoubleClicks, isSendKey, report } from "./dom.js";
import { appearance } from "./appearance.js";
import { Worded } from "./problems.js";
import { t } from "./words.js";

// As base64 this fits in the server's limit on a request.
const MAX_MEGABYTES = 20;
const MAX_FILES = 100;

export class Composer {
  #box = h("textarea", { rows: 1, "aria-label": t("Message") });
  #picker = h("input", { type: "file", multiple: true, hidden: true });
  #problem = h("p.problem", { role: "alert" });
  #question = h("p.answering");
  #chips = h(".files");
  #send = iconButton("send", t("Send"), () => this.#submit(), ".primary");
  #stop = iconButton("stop", t("Stop"), () => this.#halt(), ".primary.stop");
  #state = h("span.muted", { role: "status" });
  #proposed = { text: "", files: [] };
  #listed = null;
  #actions;
  #draft;

  /** `actions` has `send()` and `stop()`. */
  constructor(draft, actions, agentPicker) {
    this.#draft = draft;
    this.#actions = actions;
    const attach = iconButton("attach", t("Attach files"), () => this.#picker.click());
    const tools = h(
      ".tools",
      attach,
      this.#picker,
      agentPicker,
      h("span.spacer"),
      this.#state,
      this.#send,
      this.#stop,
    );
    this.element = h(".composer", this.#problem, this.#question, this.#chips, this.#box, tools);
    ignoreDoubleClicks(tools);
    this.#box.oninput = () => (draft.type(this.#box.value), this.#fit());
    this.#box.onkeydown = (event) => this.#onKey(event);
    this.#box.onpaste = (event) => {
      // Office programs put a picture of the copied text beside the text.
      if (!event.clipboardData.types.includes("text/plain")) this.attach(event.clipboardData.files);
    };
    this.#picker.onchange = () => {
      this.attach(this.#picker.files);
      this.#picker.value = "";
    };
    requestAnimationFrame(() => this.#fit());
  }

  /**
   * While a turn is on its way, at work or paused, it can be stopped, and nothing can be sent but
   * the answer to its `question`. "held" is a pause that only somebody else can end.
   */
  setStatus(status, question) {
    const [asks, focused] = [status === "asking", document.activeElement];
    this.#send.hidden = !!status && !asks;
    this.#stop.hidden = !status;
    this.#stop.classList.toggle("primary", !asks);
    if ([this.#send, this.#stop].includes(focused) && focused.hidden) this.focus();
    this.#question.textContent = asks ? t("Answering: {}", question) : "";
    const hints = {
      asking: t("Type your answer"),
      paused: t("Decide on the call first"),
      held: t("Waiting for an approver"),
    };
    this.#box.placeholder = hints[status] ?? (appearance.placeholder || t("Ask anything"));
  }

  /** Shows the draft as it is now. */
  draw() {
    const { text, files, problem } = this.#draft;
    if (this.#box.value !== text) ((this.#box.value = text), this.#fit());
    if (this.#problem.textContent !== problem) this.#problem.textContent = problem;
    if (this.#listed === files) return;
    this.#listed = files;
    const chip = (file) => {
      const remove = () => (this.#keep(files.filter((other) => other !== file)), this.focus());
      return h(
        "span.chip",
        icon("file"),
        h("span", { title: file.name }, file.name),
        iconButton("close", t("Remove {}", file.name), remove),
      );
    };
    fill(this.#chips, files.map(chip));
  }

  focus() {
    if (!matchMedia("(pointer: coarse)").matches) this.#box.focus();
  }

  /** Takes the place of an earlier suggestion, but never of what a person typed or attached. */
  propose(text, files) {
    const [earlier, draft] = [this.#proposed, this.#draft];
    const typed = draft.text.trim() === earlier.text.trim() ? "" : draft.text.trim();
    this.#proposed = { text, files };
    draft.type(typed ? `${typed}\n${text}` : text);
    this.#keep(draft.files.filter((file) => !earlier.files.includes(file)));
    this.attach(files);
    this.focus();
  }

  attach(files) {
    const all = [...this.#draft.files, ...files];
    if (
      all.length > MAX_FILES ||
      all.reduce((sum, file) => sum + file.size, 0) > MAX_MEGABYTES * 2 ** 20
    ) {
      const text = t(
        "A message takes up to {} files and {} MB. Send less at a time.",
        MAX_FILES,
        MAX_MEGABYTES,
      );
      return report(new Worded(text));
    }
    this.#keep(all);
  }

  #keep(files) {
    this.#draft.files = files;
    this.draw();
  }

  #fit() {
    this.#box.style.height = "auto";
    this.#box.style.height = `${this.#box.scrollHeight}px`;
  }

  #onKey(event) {
    if (!isSendKey(event)) return;
    event.preventDefault();
    if (!this.#send.hidden) this.#send.click();
  }

  /** A side effect in progress gets a few seconds to finish. */
  async #halt() {
    this.#state.textContent = t("Stopping…");
    try {
      await this.#actions.stop();
    } finally {
      this.#state.textContent = "";
    }
  }

  async #submit() {
    if (this.#draft.text.trim() || this.#draft.files.length) await this.#actions.send();
  }
}
