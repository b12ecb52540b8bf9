// The figures over a run's waterfall.

import { h } from "./dom.js";
import { cost, duration, number } from "./format.js";
import { t } from "./words.js";

export function figures({ steps: { usage, unpriced, clock, requests, calls } }) {
  const why = unpriced.size > 0 && t("No price for {}", [...unpriced].join(", "));
  const share = usage.input_tokens
    ? Math.round((100 * usage.cached_tokens) / usage.input_tokens)
    : 0;
  return [
    [t("Working time"), duration(clock)],
    [t("Model requests"), number(requests)],
    [t("Tool calls"), number(calls)],
    [t("Input tokens"), number(usage.input_tokens)],
    [t("Cache hits"), `${share}%`],
    [t("Output tokens"), number(usage.output_tokens)],
    [t("Cost"), usage.cost == null ? "–" : cost(usage.cost), why],
  ].map(([name, value, note]) =>
    h("div", h("dt", name), h("dd", value), note && h("dd.note", note)),
  );
}
