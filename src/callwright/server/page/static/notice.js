// What a person needs to know about a run that is not simply at work or done.

import { post } from "./api.js";
import { button, h } from "./dom.js";
import { reason, stateOf } from "./format.js";
import { t } from "./words.js";

/** Changes whenever the notice would. */
export const noticed = (run, failure) =>
  [stateOf(run), run.status, run.later, run.left_out, run.waiting.length > 0, failure].join();

/** `reuse()`, if given, puts the run's message back in the composer. */
export function runNotice(run, failure, reuse) {
  // A later turn may have done this one's work, which would then be done twice.
  const retry = (label) =>
    run.later
      ? h("span.muted", t("The conversation has gone on since. Send a new message instead."))
      : button("", label, () => post("retry", { run: run.id }));
  if (run.idle === "queued") return h(".notice", t("Waiting for a worker."));
  if (run.idle) {
    const text = t("No process is working on this run. It was interrupted.");
    return h(".notice", h("span", text), !run.waiting.length && retry(t("Carry on")));
  }
  if (run.status === "failed" && !failure) return null; // Its events are still to come.
  if (run.left_out && run.conversation) {
    const text = t("The model will not see this message or its files in later turns.");
    return h(
      ".notice.bad",
      h("span", failure, h("br"), h("strong", text)),
      h(
        ".actions",
        reuse && button("", t("Edit and send again"), reuse),
        !run.later && retry(t("Try again")),
      ),
    );
  }
  if (run.status === "failed") return h(".notice.bad", h("span", failure), retry(t("Try again")));
  if (run.status === "unreadable") return h(".notice.bad", run.problem.message);
  if (run.status === "stopped") return h(".notice", t("The run stopped: {}.", reason(run.reason)));
  return null;
}
