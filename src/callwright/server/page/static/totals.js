// The figures over a run's waterfall.

import { h } from "./dom.js";
import { cost, duration, number } from "./format.js";
import { t } from "./words.js";

export function figures({ usage, clock, requests, calls }) {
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
    [t("Cost"), usage.cost == null ? "–" : cost(usage.cost)],
  ].map(([name, value]) => h("div", h("dt", name), h("dd", value)));
}
