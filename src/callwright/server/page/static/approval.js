// The card on which a person decides about a call. The chat, the inbox and a run all use it.

import { get, post } from "./api.js";
import { argumentList, revealed } from "./calls.js";
import { button, fill, h, ignoreDoubleClicks } from "./dom.js";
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

  async function decide(kind, json) {
    const body = `{"${kind}": {${JSON.stringify(id)}: ${json}}}`;
    const send = () => post("resume", { run }, body);
    lastDecisions.set(run, (lastDecisions.get(run) ?? Promise.resolve()).then(send, send));
    // The keyboard stays nearby, and not on a button that a second Enter would press.
    card.parentElement.closest("[tabindex]").focus({ preventScroll: true });
    card.inert = true;
    try {
      await lastDecisions.get(run);
      card.remove();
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
          decide("approve", "null"),
        ),
        fields.length && button("", t("Edit"), edit),
        button("", unknown ? t("Do not run it again") : t("Deny"), deny),
      ),
    );
  }

  function form(parts, label, submit) {
    const problem = h("p.problem", { role: "alert" });
    const confirm = button(".primary", label, async () => {
      try {
        await submit();
      } catch (error) {
        problem.textContent = error.message;
        confirm.focus();
      }
    });
    const back = button("", t("Back"), () => (offer(), card.focus()));
    fill(content, parts, problem, h(".actions", confirm, back));
    content.querySelector("textarea").focus();
  }

  function edit() {
    const boxes = fields.map(({ text }) => textBox(text));
    const labels = fields.map(({ name, json }, at) =>
      h("label", h("span", name, json && " (JSON)"), boxes[at]),
    );
    form(labels, unknown ? t("Run it again") : t("Approve with changes"), () => {
      const members = fields.map(
        (field, at) => `${JSON.stringify(field.name)}: ${edited(field, boxes[at])}`,
      );
      return decide("approve", `{${members.join(", ")}}`);
    });
  }

  function ask(question, label, kind, fallback = "") {
    const box = textBox("");
    const parts = [argumentList(fields), h("label", h("span", question), box)];
    form(parts, label, () => decide(kind, JSON.stringify(box.value.trim() || fallback)));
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

function textBox(text) {
  const rows = Math.min(12, text.split("\n").length + Math.floor(text.length / 70));
  return h("textarea", { rows, spellcheck: "false" }, text);
}

/** A field's new value as JSON text. It is never parsed and written again, which rounds numbers. */
function edited({ name, text, json }, box) {
  // A text box turns CRLF into LF, which is no edit.
  if (!json) return JSON.stringify(box.value === text.replace(/\r\n?/g, "\n") ? text : box.value);
  try {
    JSON.parse(box.value);
  } catch {
    throw new Error(
      t("{} is not valid JSON. Use straight quotes and half-width punctuation.", name),
    );
  }
  return box.value;
}
