// The form in which a person changes a call's arguments. It gives back only what was changed, and
// as text: nothing here reads a number, and the server builds the arguments.

import { UNSEEN, escaped, revealed } from "./calls.js";
import { button, fill, h, newId } from "./dom.js";
import { t } from "./words.js";

const ESCAPE = /\\u\{[0-9a-f]+\}/g;

const KINDS = {
  array: () => t("a list in [ ]"),
  boolean: () => t("true or false"),
  integer: () => t("a whole number"),
  null: () => "null",
  number: () => t("a number"),
  object: () => t("an object in { }"),
  string: () => t("text"),
};

const REFUSALS = {
  not_json: ({ name }) =>
    t("{} is not valid JSON. Use straight quotes and half-width punctuation.", name),
  repeated_key: ({ name, key }) => t("{} has the key {} twice. Keep one.", name, key),
  not_finite: ({ name }) => t("{} holds a number that is too large, or is no number.", name),
  too_precise: ({ name, nearest }) =>
    t("{} cannot hold that number exactly. The nearest is {}.", name, nearest),
  too_many_places: ({ name, limit }) => t("{} may have at most {} decimal places.", name, limit),
  half_character: ({ name }) => t("{} holds half of a character. Remove it.", name),
  too_deep: ({ name, limit }) => t("{} is nested more than {} levels deep.", name, limit),
  masked: ({ name }) => t("{} holds a hidden key. Type the key itself, or undo the change.", name),
  unknown_key: ({ name, known }) => t("The tool takes no {}. It takes: {}.", name, known),
  missing: ({ name }) => t("{} is required.", name),
  wrong_type: ({ name, expected }) => {
    const kinds = expected.split(" or ").map((kind) => KINDS[kind]?.() ?? kind);
    const either = new Intl.ListFormat(document.documentElement.lang, { type: "disjunction" });
    return t("{} must be {}.", name, either.format(kinds));
  },
  not_a_choice: ({ name, choices }) => t("{} must be one of: {}.", name, choices),
  out_of_range: ({ name, limit }) => t("{} must be {}.", name, limit),
  wrong_length: ({ name, limit }) => t("The length of {} must be {}.", name, limit),
  wrong_format: ({ name, form }) => t("{} must have the form {}.", name, form),
  rejected: ({ name, detail }) => t("The tool refuses {}: {}.", name, detail),
  invalid: ({ name }) => t("The tool does not accept this value of {}. Try another.", name),
};

export class Editor {
  #fields;

  /** `fields` is the server's form for the call. */
  constructor(fields) {
    this.#fields = fields.map((field) => new Field(field));
    this.element = h(
      ".editor",
      fields.length ? this.#fields.map(({ element }) => element) : h("p.muted", t("No arguments")),
    );
  }

  /** By name, each changed field's text, or null for one that is to be left out. */
  changes() {
    const all = this.#fields.map((field) => [field.name, field.change()]);
    return Object.fromEntries(all.filter(([, change]) => change !== undefined));
  }

  /** Takes the keyboard to the field that the server refused, and says what is wrong with it. */
  refuse(refusal) {
    for (const field of this.#fields) field.blame(field.name === refusal.argument);
    const words = REFUSALS[refusal.code] ?? REFUSALS.invalid;
    const why = revealed(words({ ...refusal, name: refusal.name || t("Arguments") }));
    return t("{} The call is still waiting.", why);
  }
}

class Field {
  element = h(".field");
  #about;
  #given;
  #box;
  #first;

  constructor(about) {
    this.name = about.name;
    this.#about = about;
    this.#given = about.given;
    this.#box = new ExactBox(about.text, about.json);
    this.#first = this.#box.text;
    this.#draw();
  }

  change() {
    const { given } = this.#about;
    if (!this.#given) return given ? null : undefined;
    const { text, json } = this.#box;
    return given && text === this.#first && json === this.#about.json ? undefined : { text, json };
  }

  blame(guilty) {
    this.#box.element.ariaInvalid = guilty ? "true" : null;
    if (guilty) this.#focus();
  }

  #focus() {
    this.element.querySelector("textarea, button").focus();
  }

  #draw() {
    const { optional, either, description, choices, null: isNull } = this.#about;
    const [name, box] = [revealed(this.name), this.#box];
    const toggle = (label) =>
      button(".quiet", label, () => ((this.#given = !this.#given), this.#draw(), this.#focus()));
    if (!this.#given) return fill(this.element, toggle(t("Add {}", name)));

    const hints = h(
      ".hints",
      { id: newId() },
      description && h("p", description),
      choices.length && h("p", t("One of: {}", revealed(choices.join(", ")))),
      box.hint,
    );
    box.element.setAttribute("aria-describedby", hints.id);
    box.element.placeholder = isNull ? "null" : "";
    const caption = h("span");
    const relabel = () => fill(caption, name, box.json && " (JSON)");
    relabel();
    const asJson = h("input", {
      type: "checkbox",
      checked: box.json,
      onchange: () => (box.switchTo(asJson.checked), relabel()),
    });
    const options = [
      either && h("label", asJson, h("span", t("Write it as JSON"))),
      optional && toggle(t("Leave out {}", name)),
    ];
    fill(
      this.element,
      h("label", caption, box.element),
      hints,
      (either || optional) && h(".options", options),
    );
  }
}

/**
 * A text box that gives back what it was given. A plain one turns each CR into LF, hides some
 * characters and obeys others, so those stand in it as escapes.
 */
class ExactBox {
  element = h("textarea", { spellcheck: "false", autocapitalize: "off", autocorrect: "off" });
  hint = h("p");
  #crlf;
  // The escapes that this box has shown. Any other that is typed is ordinary text.
  #escapes = new Map();

  constructor(text, json) {
    this.json = json;
    this.#show(text);
    this.element.oninput = (event) => event.isComposing || this.#revealPasted();
  }

  get text() {
    const text = this.#decode(this.element.value);
    return this.#crlf ? text.replaceAll("\n", "\r\n") : text;
  }

  switchTo(json) {
    let text = this.text;
    if (json) text = text ? JSON.stringify(text) : "null";
    else if (text === "null") text = "";
    else if (isJsonString(text)) text = JSON.parse(text);
    this.json = json;
    this.#show(text);
  }

  #show(text) {
    // Where every line ends so, new ones do too, and there is nothing to point out.
    this.#crlf = !this.json && text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    this.#escapes.clear();
    this.hint.textContent = "";
    this.element.value = this.#encode(this.#crlf ? text.replaceAll("\r\n", "\n") : text);
    this.element.rows = Math.min(12, text.split("\n").length + Math.floor(text.length / 70));
  }

  #revealPasted() {
    const { value, selectionEnd } = this.element;
    if (value.search(UNSEEN) < 0) return;
    const [whole, before] = [value, value.slice(0, selectionEnd)].map((part) => this.#decode(part));
    this.element.value = this.#encode(whole);
    const caret = this.#encode(before).length;
    this.element.setSelectionRange(caret, caret);
  }

  #encode(text) {
    if (this.json) return text.replace(UNSEEN, jsonEscaped);
    const hidden = new RegExp(`\\r|${UNSEEN.source}`, "gu");
    const note = (sign) => (this.#escapes.set(escaped(sign), sign), escaped(sign));
    for (const sign of text.match(hidden) ?? []) note(sign);
    // Text that only looks like one of those escapes has its backslash escaped in turn.
    const lookalikes = text.match(ESCAPE) ?? [];
    if (lookalikes.some((found) => this.#escapes.has(found))) note("\\");
    const [example] = this.#escapes.keys();
    if (example) fill(this.hint, t("A code such as {} stands for one unseen character.", example));
    return text
      .replace(ESCAPE, (found) => (this.#escapes.has(found) ? note("\\") + found.slice(1) : found))
      .replace(hidden, escaped);
  }

  #decode(shown) {
    return shown.replace(ESCAPE, (found) => this.#escapes.get(found) ?? found);
  }
}

const jsonEscaped = (sign) =>
  sign.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

function isJsonString(text) {
  try {
    return typeof JSON.parse(text) === "string";
  } catch {
    return false;
  }
}
