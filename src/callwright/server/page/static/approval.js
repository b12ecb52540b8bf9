// The card on which a person decides about a call. The chat, the inbox and a run all use it.

import { keepInSight } from "./alerts.js";
import { get, post } from "./api.js";
import { argumentList, revealed } from "./calls.js";
import { decider } from "./decision.js";
import { button, fill, h, ignoreDoubleClicks } from "./dom.js";
import { Editor } from "./editor.js";
import { either, moment } from "./format.js";
import { Worded, wordsFor } from "./problems.js";
import { reasonFor, sourceList } from "./sources.js";
import { sentences, t } from "./words.js";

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

/** Unless it `isTheirs` to decide, the card only says whom the call waits for. */
export function approvalCard(run, request, isTheirs) {
  // In a run that has ended, a call can only be accounted for.
  const { id, name, arguments: fields, outcome_unknown: unknown, ended } = request;
  const content = h(".content");
  const asking = isTheirs ? t("Allow {}?", revealed(name)) : t("{} needs approval", revealed(name));
  const heading = unknown ? t("Outcome unknown: {}", revealed(name)) : asking;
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
    !isTheirs && h("p", waitsFor(request)),
    unknown && isTheirs && h("p", warning),
    request.note && h("p", request.note),
    request.doubt && h("p", reasonFor(request.doubt)),
    request.changed && h("p", t("{} changed after you were last asked.", request.changed)),
    request.expires && h("p.muted", t("Expires: {}", moment(request.expires).textContent)),
    later,
    sourceList(request.sources),
    content,
  );
  ignoreDoubleClicks(card);
  card.later = later;
  const decide = decider(card, run, id, revealed(name));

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

  if (isTheirs) offer();
  else fill(content, argumentList(fields));
  return card;
}

/** With no roles, a function of the program's says who. */
function waitsFor({ approvers, outcome_unknown: unknown }) {
  return sentences(
    unknown && t("This call began, and may have taken effect."),
    approvers.length
      ? t("It waits for someone else with the role {}.", either(approvers.map(revealed)))
      : t("It waits for one of its approvers."),
  );
}
