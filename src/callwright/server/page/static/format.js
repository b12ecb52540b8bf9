// Numbers, times and states in the reader's language.

import { h } from "./dom.js";
import { language, t } from "./words.js";

const STATES = {
  queued: () => t("Queued"),
  running: () => t("Running"),
  paused: () => t("Needs approval"),
  asking: () => t("Needs an answer"),
  idle: () => t("Interrupted"),
  done: () => t("Done"),
  ok: () => t("Done"),
  stopped: () => t("Stopped"),
  failed: () => t("Failed"),
  error: () => t("Failed"),
  unreadable: () => t("Failed"),
  unknown: () => t("Outcome unknown"),
  invalid: () => t("Invalid call"),
  denied: () => t("Denied"),
  skipped: () => t("Not run"),
  reused: () => t("Earlier result reused"),
};

const REASONS = {
  cancelled: () => t("someone cancelled it"),
  steps: () => t("it reached its limit of steps"),
  tokens: () => t("it reached its limit of tokens"),
  cost: () => t("it reached its limit of cost"),
  seconds: () => t("it ran out of time"),
  loop: () => t("the model kept repeating itself"),
  length: () => t("the reply was cut off"),
  empty_reply: () => t("the model kept giving empty replies"),
  invalid_calls: () => t("the model kept making invalid calls"),
  invalid_output: () => t("the answer did not fit its type"),
  unfinished: () => t("a step could not be done"),
  rejected: () => t("a check refused the answer"),
  withdrawn: () => t("its waiting call was withdrawn in a later turn"),
  tool_choice: () => t("its request allowed no tools"),
  expired: () => t("nobody approved its call in time"),
  not_offered: () => t("the agent that had it is no longer available to you"),
  hook: () => t("one of the agent's rules ended it"),
};

const count = new Intl.NumberFormat("en").format;
const precise = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

export const number = (value) => count(value ?? 0);
export const cost = (value) => (value >= 1 ? value.toFixed(2) : precise(value));
export const stateName = (state) => STATES[state]?.() ?? state;
export const reason = (name) => (Object.hasOwn(REASONS, name) ? REASONS[name]() : name);
export const badge = (state) => h("span.badge", { "data-state": state }, stateName(state));
export const totalTokens = (usage) => (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);

export const title = (text) => text.trim() || t("Untitled");
export const either = (names) =>
  new Intl.ListFormat(language(), { type: "disjunction" }).format(names.map((n) => `“${n}”`));

export function stateOf({ idle, status, reason }) {
  if (idle || reason === "outcome_unknown") return idle || "unknown";
  return status === "paused" && reason === "question" ? "asking" : status;
}

export function duration(seconds = 0) {
  if (seconds < 0.001) return "<1 ms";
  if (seconds < 1) return `${Math.floor(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export function moment(seconds) {
  const date = new Date(seconds * 1000);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const parts = { year, month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" };
  const text = date.toLocaleString(language(), { ...parts, hourCycle: "h23" });
  return h("time", { datetime: date.toISOString() }, text);
}

export function usageParts(usage) {
  return [
    t("{} in", number(usage.input_tokens)),
    usage.cached_tokens && t("{} cached", number(usage.cached_tokens)),
    t("{} out", number(usage.output_tokens)),
    usage.cost != null && t("cost {}", cost(usage.cost)),
  ].filter(Boolean);
}
