// What a person needs to know about a run that is not simply at work or done.

import { post } from "./api.js";
import { button, h } from "./dom.js";
import { reason } from "./format.js";
import { t } from "./words.js";

export function runNotice(run, failure) {
  const resume = (label) => button("", label, () => post("resume", { run: run.id }));
  if (run.idle === "queued") return h(".notice", t("Waiting for a worker."));
  if (run.idle) {
    const text = t("No process is working on this run. It was interrupted.");
    return h(".notice", h("span", text), resume(t("Carry on")));
  }
  if (run.status === "failed") {
    return h(".notice.bad", h("span", failure ?? run.reason), resume(t("Try again")));
  }
  if (run.status === "unreadable") return h(".notice.bad", run.reason);
  if (run.status === "stopped") return h(".notice", t("The run stopped: {}.", reason(run.reason)));
  return null;
}
