// The cards of one run's waiting calls, kept in step with the stream.

import { approvalCard } from "./approval.js";

export class WaitingCards {
  // They are kept and not drawn again, since someone may be typing in one.
  #cards = new Map();
  #place;

  /** `place(call)` gives the element that a call's card goes in, or nothing if that is to come. */
  constructor(place) {
    this.#place = place;
  }

  show(run) {
    // A call that is asked about again has the same id, and a later seq.
    const calls = new Map(
      run.waiting.map((call) => [[call.seq, call.ended, call.id].join(), call]),
    );
    for (const [key, card] of this.#cards) {
      if (calls.has(key)) continue;
      if (card.contains(document.activeElement))
        card.parentElement.closest("[tabindex]").focus({ preventScroll: true });
      card.withdraw();
      this.#cards.delete(key);
    }
    for (const [key, call] of calls) {
      const parent = !this.#cards.has(key) && this.#place(call);
      if (parent) this.#cards.set(key, parent.appendChild(approvalCard(run.id, call)));
      this.#cards.get(key)?.setLater(run.later);
    }
  }
}
