// Where the values in a waiting call came from.

import { revealed } from "./calls.js";
import { h } from "./dom.js";
import { t } from "./words.js";

const ORIGINS = {
  user: () => t("Given by the user or the program"),
  tool: (place) => t("Data from {}", place),
  stranger: (place) => t("From untrusted text in {}", place),
  private: (place) => (place ? t("Private text from {}", place) : t("May be private text, encoded")),
  nowhere: () => t("Given by nobody"),
  forgotten: () => t("The memory that would be deleted"),
  replaced: () => t("The memory that would be replaced"),
};

const REASONS = {
  stranger: () => t("Part of this call comes from text that anyone may have written."),
  private: () => t("This call would carry private text out, after untrusted text was read."),
  nowhere: () => t("Part of this call was given by nobody, and may be made up."),
  memory: () =>
    t("This change to the memory is not in the user's words, and may come from untrusted text."),
};

export const reasonFor = (origin) => REASONS[origin]();

function item({ argument, value, origin, name, call_id, excerpt, doubted }) {
  const what = revealed(argument ? `${argument}: ${value}` : value);
  const place = revealed(call_id ? `${name} (${call_id})` : (name ?? ""));
  return h(
    "li",
    { "data-doubted": !!doubted },
    h("p", h("code", what), h("span", ORIGINS[origin](place))),
    excerpt && h("blockquote", revealed(excerpt)),
  );
}

export function sourceList(sources) {
  return sources && h("ul.sources", { "aria-label": t("Where it came from") }, sources.map(item));
}
