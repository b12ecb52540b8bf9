"""Prompt mode: tools, calls and results as text, in the shape each model family learnt."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from callwright.messages import ToolCall
from callwright.models.textcalls.markup import initials, inline_pattern
from callwright.models.textcalls.values import regex

# A chat template's special tokens, and what only looks like call markup or a result's wrapper.
_TEMPLATE = (
    r"</?(?: {0,4}[|｜]| {0,4}DSML|tool[s_▁]|function[=>_]|parameter[ =>]|invoke |think>"
    r"|s>|[be]os>|(?:start|end)_of_turn>|<SYS>)|\[(?-i:/?INST\]|/?TOOL_)"
)
_LABEL = r"(?m)^([ \t]*+(?:Thought|Action|Action Input|Observation|Final Answer)):"


@cache
def _markup() -> re.Pattern[str]:
    """The first character of any marker."""
    return re.compile(
        rf"[{re.escape(initials(False))}](?<=(?=(?i:{_TEMPLATE})|{inline_pattern()}).)"
    )


def _defuse(text: str) -> str:
    return _markup().sub(lambda first: "&lt;" if first[0] == "<" else f"&#{ord(first[0])};", text)


def _json(value: Any) -> str:
    """Spaced as in the models' training data. Markup in strings is escaped, which loses nothing."""
    text = json.dumps(value, ensure_ascii=False)
    return _markup().sub(lambda first: f"\\u{ord(first[0]):04x}", text)


@dataclass(frozen=True, slots=True)
class PromptFormat:
    _instructions: str
    _call: Callable[[ToolCall], str]
    _result: str = "<tool_response>\n{}\n</tool_response>"
    stop: tuple[str, ...] = ("\n<tool_response>",)
    # What opens, separates and closes the calls of one turn.
    _around: tuple[str, str, str] = ("", "\n", "")
    _after_results: str = ""

    def describe(self, tools: Sequence[dict[str, Any]]) -> str:
        """The part of the system prompt that offers `tools`."""
        entries = [_json({"type": "function", "function": tool}) for tool in tools]
        # Either a JSON list, or one on each line.
        listing = (", " if "[$TOOLS]" in self._instructions else "\n").join(entries)
        return self._instructions.replace("$TOOLS", listing)

    def write_calls(self, text: str, calls: Sequence[ToolCall]) -> str:
        """An assistant turn, for the history."""
        if not calls:
            return text
        opener, separator, closer = self._around
        lead = text.rstrip() + "\n" if text.strip() else ""
        return lead + opener + separator.join(map(self._call, calls)) + closer

    def write_results(self, results: Sequence[tuple[str, str]]) -> str:
        """Pairs of a tool's name and its result, in the order of the calls, as one user turn."""
        shown = (self._result.format(_defuse(text), name=_defuse(name)) for name, text in results)
        return "\n".join(shown) + self._after_results


class _ReAct(PromptFormat):
    def write_calls(self, text: str, calls: Sequence[ToolCall]) -> str:
        if not calls:
            return f"Final Answer: {text}"
        return super().write_calls(text.strip() and f"Thought: {_unlabel(text)}", calls)

    def write_results(self, results: Sequence[tuple[str, str]]) -> str:
        return super().write_results([(name, _unlabel(text)) for name, text in results])


def _unlabel(text: str) -> str:
    return regex(_LABEL).sub(r"\1&#58;", text)


def _envelope(call: ToolCall) -> str:
    return _json({"name": call.name, "arguments": call.arguments})


def _qwen_xml(call: ToolCall) -> str:
    lines = ["<tool_call>", f"<function={call.name}>"]
    for key, value in call.arguments.items():
        text = _defuse(value) if isinstance(value, str) else _json(value)
        lines += [f"<parameter={key}>", text, "</parameter>"]
    return "\n".join([*lines, "</function>", "</tool_call>"])


def _dsml(call: ToolCall) -> str:
    lines = [f'<｜DSML｜invoke name="{call.name}">']
    for key, value in call.arguments.items():
        bare = isinstance(value, str) and not _markup().search(value)
        flag, text = ("true", value) if bare else ("false", _json(value))
        lines.append(f'<｜DSML｜parameter name="{key}" string="{flag}">{text}</｜DSML｜parameter>')
    return "\n".join([*lines, "</｜DSML｜invoke>"])


_OFFER = "# Tools\n\nThese functions are there to help you answer:\n<tools>\n$TOOLS\n</tools>\n\n"
_THEN = "\n\nStop after your calls and wait for the results. If you need none, just answer."

FORMATS: dict[str, PromptFormat] = {
    "hermes": PromptFormat(
        _OFFER + "Write each call as a JSON object in <tool_call></tool_call> tags:\n<tool_call>\n"
        '{"name": <function-name>, "arguments": <args-json-object>}\n</tool_call>' + _THEN,
        lambda call: f"<tool_call>\n{_envelope(call)}\n</tool_call>",
    ),
    "qwen-xml": PromptFormat(
        _OFFER + "Write each call like this, with a parameter block for each argument:\n"
        "<tool_call>\n<function=function_name>\n<parameter=parameter_name>\n"
        "text as it is, or JSON for any other type\n</parameter>\n</function>\n</tool_call>"
        + _THEN,
        _qwen_xml,
    ),
    "deepseek": PromptFormat(
        _OFFER + "Write calls like this, one straight after another:\n"
        "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function_name<｜tool▁sep｜>"
        '{"parameter_name": "value"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>' + _THEN,
        lambda call: (
            f"<｜tool▁call▁begin｜>{call.name}<｜tool▁sep｜>{_json(call.arguments)}<｜tool▁call▁end｜>"
        ),
        "<｜tool▁output▁begin｜>{}<｜tool▁output▁end｜>",
        ("<｜tool▁outputs▁begin｜>", "<｜tool▁output▁begin｜>"),
        ("<｜tool▁calls▁begin｜>", "", "<｜tool▁calls▁end｜>"),
    ),
    "dsml": PromptFormat(
        _OFFER + "Write calls like this, with an invoke block for each:\n"
        '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="function_name">\n'
        '<｜DSML｜parameter name="parameter_name" string="true">value</｜DSML｜parameter>\n'
        "</｜DSML｜invoke>\n</｜DSML｜tool_calls>\n"
        'Text goes in as it is. For any other type, set string="false" and write JSON.' + _THEN,
        _dsml,
        "<tool_result>{}</tool_result>",
        ("\n<tool_result>",),
        ("<｜DSML｜tool_calls>\n", "\n", "\n</｜DSML｜tool_calls>"),
    ),
    "smollm": PromptFormat(
        "You are an expert at calling functions. Make the function calls that the question "
        "needs.\n\nThese tools are available:\n<tools>[$TOOLS]</tools>\n\n"
        "Your output MUST be in exactly this format, with NO other text and with correct "
        "parameter types. If no call is needed, leave the list empty: '[]'.\n<tool_call>[\n"
        '{"name": "function_name", "arguments": {"argument1": "value1", "argument2": "value2"}},\n'
        "... (further calls, if needed)\n]</tool_call>",
        _envelope,
        # Shown a tag around a result, SmolLM2 writes its next call in that tag.
        "{name} returned: {}",
        _around=("<tool_call>[", ", ", "]</tool_call>"),
        # Without this it makes up another call.
        _after_results="\n\nIf that answers my request, leave the list empty.",
    ),
    "react": _ReAct(
        "You can use these tools:\n\n$TOOLS\n\nTo use one, write these lines and stop:\n\n"
        "Thought: what to do next, and why\nAction: the tool's name\n"
        "Action Input: its arguments, as one JSON object\n\n"
        'The result comes back after "Observation:". Repeat as often as you need, then end with:'
        "\n\nThought: why you can answer now\nFinal Answer: your answer to the user",
        lambda call: f"Action: {call.name}\nAction Input: {_json(call.arguments)}",
        "Observation: {}",
        ("\nObservation:",),
    ),
}
