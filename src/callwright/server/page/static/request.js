// The details of a model step: what came back, and what was sent.

import { get, save } from "./api.js";
import { block, revealed, section } from "./calls.js";
import { button, fill, fold, h } from "./dom.js";
import { number, usageParts } from "./format.js";
import { listing } from "./listing.js";
import { t } from "./words.js";

// Of a long history, the messages that are listed at first, from its end.
const LATEST = 30;

export function replyDetails({ message, usage, truncated, aside }) {
  const whole = (fields) => fields.map(({ name, text }) => `${name}: ${text}`).join(", ");
  const calls = message.calls.map((call) =>
    revealed(`${call.name}(${call.raw || whole(call.arguments)})`),
  );
  const facts = [
    ...usageParts(usage),
    usage.reasoning_tokens && t("{} reasoning", number(usage.reasoning_tokens)),
    truncated && t("the reply was cut off"),
    aside && t("not part of the conversation"),
  ];
  return [
    message.reasoning && section(t("Reasoning"), block(message.reasoning)),
    section(
      t("Reply"),
      block([message.text, ...calls].filter(Boolean).join("\n") || t("No output")),
      h("p.muted", facts.filter(Boolean).join(" · ")),
    ),
  ];
}

export function sentRequest(run, seq) {
  const content = h(".sent", t("Loading…"));
  const load = () =>
    get("request", { run, seq }).then(
      (request) => fill(content, contents(request, `request-${seq}.json`)),
      (error) => {
        fill(content, h("p.problem", error.message), button("", t("Try again"), load));
        error.over?.then(() => content.isConnected && load());
      },
    );
  load();
  return section(t("Sent to the model"), content);
}

function contents(request, fileName) {
  const { messages, tools } = request;
  const earlier = messages.slice(0, -LATEST);
  const showAll = (element) => element.replaceWith(h("div", earlier.map(messageRow)));
  const json = (value) => JSON.stringify(value, null, 2);
  const names = tools.map((tool) => tool.function.name).join(", ");
  return [
    earlier.length &&
      button(".more", t("Show {} earlier messages", number(earlier.length)), showAll),
    messages.slice(-LATEST).map(messageRow),
    tools.length && row("tools", names, () => json(tools)),
    stubsRow(tools),
    request.tool_choice !== "auto" &&
      row("tool_choice", request.tool_choice, () => request.tool_choice),
    button("", t("Download as JSON"), () => save(new Blob([json(request)]), fileName)),
  ];
}

/** With run_code, the agent's own tools are the functions in its description. */
function stubsRow(tools) {
  const text = tools.find((tool) => tool.function.name === "run_code")?.function.description ?? "";
  const names = text.match(/(?<=^def )[^(\n]+/gm);
  const stubs = () => revealed(text.slice(text.indexOf("\n\n")).trim());
  return names && row(t("functions in run_code"), names.join(", "), stubs, listing);
}

function row(role, brief, read, draw = block) {
  const summary = h("span.line", h("strong", role), h("span.brief", brief.slice(0, 200)));
  return fold(".message", summary, () => draw(read()));
}

function messageRow({ role, content, tool_calls: calls = [], reasoning_content: reasoning }) {
  const parts = Array.isArray(content)
    ? content.map((part) => part.text ?? `[${part.type}]`)
    : [content];
  const lines = calls.map((call) => `${call.function.name}(${call.function.arguments})`);
  const text = [...parts, ...lines].filter(Boolean).join("\n");
  return row(role, text, () =>
    reasoning ? `[reasoning]\n${reasoning}\n[/reasoning]\n${text}` : text,
  );
}
