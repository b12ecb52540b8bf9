// The card on which a person decides about a call. The chat, the inbox and a run all use it.

import { keepInSight } from "./alerts.js";
import { get, post } from "./api.js";
import { argumentList, revealed } from "./calls.js";
import { button, fill, h, ignoreDoubleClicks } from "./dom.js";
import { Editor } from "./editor.js";
import { Worded, wordsFor } from "./problems.js";
import { reasonFor, sourceList } from "./sources.js";
import { t } from "./words.js";

// An approved call mostly starts at once, and then there is nothing to offer.
const QUEUED_MS = 700;

/** For a call that is approved, and waits for the run's other calls. */
export function secondThoughts(run, id) {
  const deny = () =>
    post("decide", { run }, { deny: { [id]: "" } }).catch((error) =>
      error.late ? keepInSight(error.message) : Promise.reject(error),
    );
  const text = t("Approved. It starts once the other calls have finished.");
  const offer = h(".notice", { hidden: true }, h("span", text), button("", t("Deny"), deny));
  setTimeout(() => (offer.hidden = false), QUEUED_MS);
  return offer;
}

export function approvalCard(run, request) {
  // In a run that has ended, a call can only be accounted for.
  const { id, name, arguments: fields, outcome_unknown: unknown, ended } = request;
  const content = h(".content");
  const heading = unknown
    ? t("Outcome unknown: {}", revealed(name))
    : t("Allow {}?", revealed(name));
  const warning = ended
    ? t("This call began, but the run was stopped before its result came. Check what happened.")
    : t(
        "This call began, but the run was interrupted before its result was recorded. It may already have taken effect. Check before you run it again.",
      );
  const later = h("p", { hidden: true });
  const card = h(
    "section.approval",
    { "aria-label": heading, "data-unknown": !!unknown, tabindex: -1 },
    h("h2", heading),
    unknown && h("p", warning),
    request.note && h("p", request.note),
    request.doubt && h("p", reasonFor(request.doubt)),
    request.changed && h("p", t("{} changed after you were last asked.", request.changed)),
    later,
    sourceList(request.sources),
    content,
  );
  ignoreDoubleClicks(card);
  card.setLater = (prompt) => {
    later.hidden = !prompt;
    later.textContent = t("The conversation went on: “{}”", prompt);
  };

  /** Gives the server's reasons, if it refuses an edit. */
  async function decide(kind, value) {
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
      const unsure = error.over && t("Your decision may not have arrived. Look under Approvals.");
      keepInSight(`${revealed(name)}: ${unsure || wordsFor(error)}`);
      card.remove();
    } finally {
      card.inert = false;
    }
  }

  /** Someone else has settled the call, or its run. Whoever was in the middle of it is told. */
  card.withdraw = () => {
    if (card.isConnected && !card.inert && content.querySelector(".problem"))
      keepInSight(t("{} stopped waiting before you had decided.", revealed(name)));
    card.remove();
  };

  function offer() {
    const approve = () => decide("approve", null);
    const choices = ended
      ? button("", t("Dismiss"), () => decide("deny", ""))
      : [
          unknown
            ? button("", t("Run it again"), approve)
            : button(".primary", t("Approve"), approve),
          button("", t("Edit"), edit),
          button("", unknown ? t("Do not run it again") : t("Deny"), deny),
        ];
    const tookEffect = unknown && button("", t("It took effect"), supply);
    fill(content, argumentList(fields), h(".actions", tookEffect, choices));
  }

  function form(parts, label, submit) {
    const problem = h("p.problem", { role: "alert" });
    const confirm = button(".primary", label, async () => {
      problem.textContent = "";
      try {
        await submit();
      } catch (error) {
        const words = (problem.textContent = wordsFor(error));
        error.over?.then(() => problem.textContent === words && fill(problem));
        if (!content.contains(document.activeElement)) confirm.focus();
      }
    });
    const back = button("", t("Back"), () => (offer(), card.focus()));
    fill(content, parts, problem, h(".actions", confirm, back));
    content.querySelector("textarea, button").focus();
  }

  async function edit() {
    const editor = new Editor(await get("form", { run, id }));
    form(editor.element, unknown ? t("Run it again") : t("Approve with changes"), async () => {
      const refused = await decide("edit", editor.changes());
      if (refused) throw new Worded(editor.refuse(refused));
    });
  }

  function ask(question, label, kind, fallback = "") {
    const box = h("textarea", { rows: 1, spellcheck: "false" });
    const parts = [argumentList(fields), h("label", h("span", question), box)];
    form(parts, label, () => decide(kind, box.value.trim() || fallback));
  }

  function deny() {
    const label = unknown ? t("Do not run it again") : t("Deny");
    ask(t("Reason, for the model (optional)"), label, "deny");
  }

  function supply() {
    const fallback = "The user confirmed that the call took effect.";
    ask(
      t("Its result, for the model (optional)"),
      ended ? t("Record it") : t("Carry on"),
      "results",
      fallback,
    );
  }

  offer();
  return card;
}
