// Sends what a person chose on a card, be it an approval or a question.

import { keepInSight } from "./alerts.js";
import { post } from "./api.js";
import { wordsFor } from "./problems.js";
import { t } from "./words.js";

/** Gives `decide(kind, value)`, which gives the server's reasons if it refuses an edit. */
export const decider = (card, run, id, name) => async (kind, value) => {
  // The keyboard stays nearby, and not on a button that a second Enter would press.
  card.parentElement.closest("[tabindex]").focus({ preventScroll: true });
  card.inert = true;
  try {
    const { refused } = await post("decide", { run }, { [kind]: { [id]: value } });
    if (!refused) card.remove();
    return refused;
  } catch (error) {
    // If the card is gone, so is the place for a message.
    if (card.isConnected && !error.late) throw error;
    if (error.signedOut) return;
    const unsure = error.over && t("Your decision may not have arrived. Look under Approvals.");
    keepInSight(`${name}: ${unsure || wordsFor(error)}`);
    card.remove();
  } finally {
    card.inert = false;
  }
};
