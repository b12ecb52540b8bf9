// A question from the agent: the card that takes its answer, and how the two read afterwards.

import { keepInSight } from "./alerts.js";
import { decider } from "./decision.js";
import { button, h, ignoreDoubleClicks, isSendKey } from "./dom.js";
import { wordsFor } from "./problems.js";
import { t } from "./words.js";

export const isQuestion = (call) => "question" in call;

/** Only an address that has a line to itself, as a sign-in's has. */
function withLinks(text) {
  const parts = text.split(/\n?^(https?:\/\/[!-~]+)$\n?/m);
  return parts.map((part, at) => (at % 2 ? link(part) : part));
}

/** The host is as the browser reads it, and is never cut. The rest gets one line. */
function link(href) {
  try {
    const { origin, pathname, search, hash } = new URL(href);
    const opens = { href, title: href, target: "_blank", rel: "noopener noreferrer" };
    return h("a.address", opens, origin, h("small", pathname + search + hash));
  } catch {
    return `\n${href}\n`;
  }
}

export function questionCard(run, { id, question, choices }) {
  const box = h("textarea", { rows: 1, "aria-label": t("Your answer") });
  const problem = h("p.problem", { role: "alert" });
  const later = h("p", { hidden: true });
  const offered = choices
    .filter((choice) => choice.trim())
    .map((choice) => button("", choice, (pressed) => give("results", choice, pressed)));
  const send = button(".primary", t("Send the answer"), () =>
    box.value.trim() ? give("results", box.value.trim(), box) : box.focus(),
  );
  const decline = button("", t("Decline to answer"), (pressed) => give("deny", "", pressed));
  const card = h(
    "section.approval.question",
    { "aria-label": t("Question"), tabindex: -1 },
    h("h2", withLinks(question)),
    later,
    h(
      ".content",
      offered.length && h(".actions.choices", offered),
      box,
      problem,
      h(".actions", send, decline),
    ),
  );
  const decide = decider(card, run, id, question.slice(0, 200));

  async function give(kind, value, control) {
    problem.textContent = "";
    try {
      await decide(kind, value);
    } catch (error) {
      problem.textContent = wordsFor(error);
      control.focus();
    }
  }

  box.placeholder = offered.length ? t("Or type another answer") : t("Type your answer");
  box.onkeydown = (event) => isSendKey(event) && (event.preventDefault(), send.click());
  ignoreDoubleClicks(card);
  card.later = later;
  card.withdraw = () => {
    if (card.isConnected && !card.inert && box.value.trim())
      keepInSight(t("The question stopped waiting before you sent “{}”.", box.value.trim()));
    card.remove();
  };
  return card;
}

/** `call` has its `question`, and in time a `decision` or is `finished` without one. */
export function exchange({ question, decision, finished }) {
  return [
    h("p.asked", withLinks(question)),
    decision?.verdict === "result"
      ? h(".prompt", h("p", decision.value))
      : (decision || finished) && h("p.note", t("Not answered")),
  ];
}
