// The calls of one script in the chat. Of thousands, only some are on the page.

import { button, h } from "./dom.js";
import { number } from "./format.js";
import { t } from "./words.js";

// Its first calls are shown, and as many again of those that fail or make a file.
const AT_FIRST = 20;
const AT_A_PRESS = 200;

export class ScriptCalls {
  #list = h(".below");
  #more = button(".quiet.more-calls", "", () => this.#showMore());
  element = h(".script-calls", { role: "group" }, this.#list, this.#more);
  // Each call's card, in order, and its place.
  #cards = [];
  #places = new Map();
  #shown = new Set();
  #notable = 0;

  constructor() {
    this.element.ariaLabel = t("Calls that the script made");
    this.#count();
  }

  get size() {
    return this.#cards.length;
  }

  add(card) {
    this.#places.set(card, this.#cards.push(card) - 1);
    if (this.size <= AT_FIRST) this.show(card);
    else this.#count();
  }

  show(card) {
    if (this.#shown.has(card)) return;
    let next = this.#places.get(card);
    while (next < this.size && !this.#shown.has(this.#cards[next])) next++;
    this.#list.insertBefore(card.element, this.#cards[next]?.element ?? null);
    this.#shown.add(card);
    this.#count();
  }

  showIfRoom(card) {
    if (!this.#shown.has(card) && this.#notable++ < AT_FIRST) this.show(card);
  }

  #showMore() {
    const hidden = this.#cards.filter((card) => !this.#shown.has(card));
    for (const card of hidden.slice(0, AT_A_PRESS).reverse()) this.show(card);
  }

  #count() {
    const hidden = this.size - this.#shown.size;
    this.element.hidden = !this.size;
    this.#more.hidden = !hidden;
    this.#more.textContent = t("Show more calls ({} not shown)", number(hidden));
  }
}
