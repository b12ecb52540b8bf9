// The box in which a message is written. What is typed survives a reload and a failed send.

import { fill, h, icon, iconButton, ignoreDoubleClicks, report } from "./dom.js";
import { look } from "./look.js";
import { t } from "./words.js";

// As base64 this fits in the server's limit on a request.
const MAX_MEGABYTES = 20;
const MAX_FILES = 100;

// By conversation. Files cannot be kept across a reload, but can across a change of view.
const attached = new Map();
const draftKey = (conversation) => `callwright.draft ${conversation}`;

export class Composer {
  #box = h("textarea", { rows: 1, "aria-label": t("Message") });
  #picker = h("input", { type: "file", multiple: true, hidden: true });
  #chips = h(".files");
  #send = iconButton("send", t("Send"), () => this.#submit(), ".primary");
  #stop = iconButton("stop", t("Stop"), () => this.#actions.stop(), ".primary.stop");
  #proposed = { text: "", files: [] };
  #actions;
  #key;

  /** `actions` has `stop()`, and `send(text, files)`, which gives the conversation's id. */
  constructor(conversation, actions, agentPicker) {
    this.#actions = actions;
    this.#key = draftKey(conversation);
    const attach = iconButton("attach", t("Attach files"), () => this.#picker.click());
    const tools = h(
      ".tools",
      attach,
      this.#picker,
      agentPicker,
      h("span.spacer"),
      this.#send,
      this.#stop,
    );
    this.element = h(".composer", this.#chips, this.#box, tools);
    ignoreDoubleClicks(tools);
    this.#box.value = sessionStorage.getItem(this.#key) ?? "";
    this.#box.oninput = () => this.#changed();
    this.#box.onkeydown = (event) => this.#onKey(event);
    this.#box.onpaste = (event) => {
      // Office programs put a picture of the copied text beside the text.
      if (!event.clipboardData.types.includes("text/plain")) this.attach(event.clipboardData.files);
    };
    this.#picker.onchange = () => {
      this.attach(this.#picker.files);
      this.#picker.value = "";
    };
    this.status = null;
    this.attach([]);
    requestAnimationFrame(() => this.#changed());
  }

  /** While a run is at work or waits for approval, it can be stopped and nothing can be sent. */
  set status(status) {
    if ((status ? this.#send : this.#stop) === document.activeElement) this.focus();
    this.#send.hidden = !!status;
    this.#stop.hidden = !status;
    const invitation = look.placeholder || t("Ask anything");
    this.#box.placeholder = status === "paused" ? t("Decide on the call first") : invitation;
  }

  get #files() {
    return attached.get(this.#key) ?? [];
  }

  focus() {
    if (!matchMedia("(pointer: coarse)").matches) this.#box.focus();
  }

  /** Takes the place of an earlier suggestion, but never of what a person typed or attached. */
  propose(text, files) {
    const earlier = this.#proposed;
    const typed = this.#box.value.trim() === earlier.text.trim() ? "" : this.#box.value.trim();
    this.#proposed = { text, files };
    this.#box.value = typed ? `${typed}\n${text}` : text;
    this.#keep(this.#files.filter((file) => !earlier.files.includes(file)));
    this.attach(files);
    this.#changed();
    this.focus();
  }

  attach(files) {
    const all = [...this.#files, ...files];
    if (
      all.length > MAX_FILES ||
      all.reduce((sum, file) => sum + file.size, 0) > MAX_MEGABYTES * 2 ** 20
    ) {
      const text = t(
        "A message takes up to {} files and {} MB. Send less at a time.",
        MAX_FILES,
        MAX_MEGABYTES,
      );
      return report(new Error(text));
    }
    this.#keep(all);
  }

  #keep(files) {
    attached.set(this.#key, files);
    const chip = (file) => {
      const remove = () => (
        this.#keep(this.#files.filter((other) => other !== file)),
        this.focus()
      );
      return h(
        "span.chip",
        icon("file"),
        h("span", file.name),
        iconButton("close", t("Remove {}", file.name), remove),
      );
    };
    fill(this.#chips, files.map(chip));
  }

  #changed() {
    this.#box.style.height = "auto";
    this.#box.style.height = `${this.#box.scrollHeight}px`;
    sessionStorage.setItem(this.#key, this.#box.value);
  }

  #onKey(event) {
    // Safari ends the composition before the key event, and leaves only the code 229 to tell by.
    const composing = event.isComposing || event.keyCode === 229;
    const touch = matchMedia("(pointer: coarse)").matches;
    if (event.key !== "Enter" || event.shiftKey || composing || touch) return;
    event.preventDefault();
    if (!this.#send.hidden) this.#send.click();
  }

  async #submit() {
    const [text, files] = [this.#box.value, this.#files];
    if (!text.trim() && !files.length) return;
    const conversation = await this.#actions.send(
      text.trim(),
      await Promise.all(files.map(encode)),
    );
    // More may have been typed while the message was on its way.
    if (this.#box.value.startsWith(text)) this.#box.value = this.#box.value.slice(text.length);
    const unsent = this.#files.filter((file) => !files.includes(file));
    // A new chat has its id from now on.
    attached.delete(this.#key);
    sessionStorage.removeItem(this.#key);
    this.#key = draftKey(conversation);
    this.#keep(unsent);
    this.#changed();
  }
}

function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(t("{} cannot be read. Attach it again.", file.name)));
    reader.readAsDataURL(file);
  });
}
