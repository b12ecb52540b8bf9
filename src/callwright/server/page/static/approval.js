// The card on which a person decides about a call. The chat, the inbox and a run all use it.

import { get, post } from "./api.js";
import { argumentList, revealed } from "./calls.js";
import { button, fill, h, ignoreDoubleClicks } from "./dom.js";
import { Editor } from "./editor.js";
import { t } from "./words.js";

// By run. A decision waits for the calls at work, and a browser has only six connections to hold.
const lastDecisions = new Map();

const NOTE_DELAY_MS = 100;
// By run, so that many cards share one request.
const asking = new Map();

function waitingIn(run) {
  if (!asking.has(run)) {
    const answer = get("pending", { run }).catch(() => []);
    asking.set(run, answer);
    answer.then(() => asking.delete(run));
  }
  return asking.get(run);
}

export function approvalCard(run, request) {
  const { id, name, arguments: fields, outcome_unknown: unknown } = request;
  const content = h(".content");
  const heading = unknown
    ? t("Outcome unknown: {}", revealed(name))
    : t("Allow {}?", revealed(name));
  const warning = t(
    "This call began, but the run was interrupted before its result was recorded. It may already have taken effect. Check before you run it again.",
  );
  const note = h("p");
  const card = h(
    "section.approval",
    { "aria-label": heading, "data-unknown": !!unknown, tabindex: -1 },
    h("h2", heading),
    unknown && h("p", warning),
    note,
    content,
  );
  ignoreDoubleClicks(card);
  card.setNote = (text = "") => Object.assign(note, { textContent: text, hidden: !text });
  card.setNote(request.note);
  // The event was written before any later turn. The delay leaves out cards that are only history.
  setTimeout(async () => {
    if (!card.isConnected) return;
    const now = await waitingIn(run);
    card.setNote((now.find((call) => call.id === id) ?? request).note);
  }, NOTE_DELAY_MS);

  /** Gives the server's reasons, if it refuses an edit. */
  async function decide(kind, value) {
    const send = () => post("resume", { run }, { [kind]: { [id]: value } });
    lastDecisions.set(run, (lastDecisions.get(run) ?? Promise.resolve()).then(send, send));
    // The keyboard stays nearby, and not on a button that a second Enter would press.
    card.parentElement.closest("[tabindex]").focus({ preventScroll: true });
    card.inert = true;
    try {
      const { refused } = await lastDecisions.get(run);
      if (!refused) card.remove();
      return refused;
    } finally {
      card.inert = false;
    }
  }

  function offer() {
    fill(
      content,
      argumentList(fields),
      h(
        ".actions",
        unknown && button("", t("It took effect"), supply),
        button(unknown ? "" : ".primary", unknown ? t("Run it again") : t("Approve"), () =>
          decide("approve", null),
        ),
        button("", t("Edit"), edit),
        button("", unknown ? t("Do not run it again") : t("Deny"), deny),
      ),
    );
  }

  function form(parts, label, submit) {
    const problem = h("p.problem", { role: "alert" });
    const confirm = button(".primary", label, async () => {
      problem.textContent = "";
      try {
        await submit();
      } catch (error) {
        problem.textContent = error.message;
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
      if (refused) throw new Error(editor.refuse(refused));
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
    ask(t("Its result, for the model (optional)"), t("Carry on"), "results", fallback);
  }

  offer();
  return card;
}
