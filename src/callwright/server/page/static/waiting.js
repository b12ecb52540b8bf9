// The cards of one run's waiting calls, kept in step with the stream.

import { approvalCard } from "./approval.js";
import { isQuestion, questionCard } from "./question.js";
import { t } from "./words.js";

/** An approver gets so little of another's run that it names its owner, which their own do not. */
export const isAnothers = (run) => "owner" in run;

const cardFor = (run, call) =>
  isQuestion(call)
    ? questionCard(run.id, call)
    : approvalCard(run.id, call, isAnothers(run) || !call.approvers);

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
      if (parent) this.#cards.set(key, parent.appendChild(cardFor(run, call)));
      const later = this.#cards.get(key)?.later;
      if (!later) continue;
      later.hidden = !run.later;
      later.textContent = run.later ? t("The conversation went on: “{}”", run.later) : "";
    }
  }
}
