"""Reads call markup out of a finished reply.

One rule decides every doubt: a call whose end cannot be told for sure is `cut_off`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from callwright.messages import to_json
from callwright.models.textcalls import values
from callwright.models.textcalls.values import json_end, regex, skip

Tools = Mapping[str, dict[str, Any]]

BARS = "[ |｜]{0,4}"
_TAG = (
    rf"<(?P<close>/?)(?P<dsml>{BARS}DSML{BARS})?"
    r"(?P<word>tool_calls?|function_calls|calls|invoke|function|parameter)"
    r"(?P<attributes>[ =][^<>\n]{0,300})?>"
    rf"|<{BARS}tool[▁_](?P<token>calls?[▁_](?:begin|end)|sep){BARS}>"
)
_NAME = r"""(?:=| +name *=) *["']?([^"'\s]+)["']?"""
_FENCE = r"\s*+(?:```(?:json)?\s*+)?"
_UNFINISHED_TAG = r"<[^<>\n]{0,320}\Z"


@dataclass(slots=True)
class TextCall:
    name: str
    # JSON text as the model wrote it, which may be malformed.
    arguments: str
    # The call began but did not end, so it must never run.
    cut_off: bool
    format: str


class Reader:
    """Reads the calls that follow one another from `start`, and leaves `at` just after them."""

    def __init__(self, text: str, start: int, tools: Tools, truncated: bool) -> None:
        self.text, self.at, self.tools, self.truncated = text, start, tools, truncated
        self.calls: list[TextCall] = []
        # Whether the markup leaves no doubt that a call is meant, whatever it names.
        self.clear = False

    def tagged(self) -> None:
        while True:
            start = skip(r"\s*", self.text, self.at)
            tag = regex(_TAG).match(self.text, start)
            if not tag:
                if regex(_UNFINISHED_TAG).match(self.text, start):
                    self.at = len(self.text)
                    if self.text[start + 1 : start + 2] not in ("/", ""):
                        self._cut("", "unknown")
                return
            before, self.at = self.at, tag.end()
            if not self._element(tag):
                self.at = before
                return

    def named(self) -> None:
        """Offered names, each followed by an object."""
        pattern = regex(r'\s*+([\w.-]++)\s*+(?=\{\s*+(?:["}]|\Z))')
        while (head := pattern.match(self.text, self.at)) and head[1] in self.tools:
            self.at = head.end()
            self._json_body(head[1], "name-json")

    def action(self) -> None:
        head = regex(r"Action:[ \t]*+`?([\w.-]*+)`?\s*+(Action Input:)?").match(self.text, self.at)
        if not head:
            return
        name, start = head[1], skip(_FENCE, self.text, head.end())
        if not head[2]:
            if name in self.tools or (self.truncated and start == len(self.text)):
                self._cut(name, "react")
        elif self.text.startswith("{", start):
            self.at = start
            self._json_body(name, "react")
        else:
            end = regex(r"\n(?:Observation|Thought|Action|Final Answer):").search(self.text, start)
            self.at = end.start() if end else len(self.text)
            body = self.text[start : self.at].strip()
            unsure = not end and (self.truncated or not body.strip("`json"))
            self.calls.append(TextCall(name, body, unsure, "react"))

    def _element(self, tag: re.Match[str]) -> bool:
        """Read what `tag` opens. False if it turns out to be prose."""
        token = (tag["token"] or "").replace("▁", "_")
        self.clear |= bool(token or tag["dsml"])
        if tag["close"] or token.endswith("end"):
            return True
        if token == "call_begin":
            return self._deepseek()
        if token == "sep" or tag["word"] == "parameter":
            return self.clear and self._cut("", "dsml" if tag["dsml"] else "unknown")
        if name := regex(_NAME).match(tag["attributes"] or ""):
            return self._invocation(tag, name[1], tag["attributes"][name.end() :])
        return self._wrapper("deepseek" if token else "dsml" if tag["dsml"] else "hermes")

    def _wrapper(self, format: str) -> bool:
        text, start = self.text, skip(_FENCE, self.text, self.at)
        word = text[start : skip(r"[\w.-]*", text, start)]
        if start == len(text) or regex(_UNFINISHED_TAG).match(text, start):
            self._cut("", format)
        elif regex(_TAG).match(text, start):
            self.at = start
        elif regex(r"""\[\s*+(?:[{\]]|\Z)|\{\s*+(?:["'}]|\w++\s*+:|\Z)""").match(text, start):
            self.at = start
            self._envelopes()
        elif word in self.tools:
            self.at = skip(r"\s*", text, start + len(word))
            self._json_body(word, format)
        else:
            return self.clear and self._cut("", format)
        self.clear = True
        return True

    def _envelopes(self) -> None:
        """Hermes objects, or SmolLM2's list of them."""
        text, first = self.text, len(self.calls)
        listed = text[self.at] == "["
        format = "smollm" if listed else "hermes"
        self.at += listed
        while text.startswith("{", start := skip(r"[\s,]*", text, self.at)):
            end = json_end(text, start)
            self.at = end or len(text)
            name, arguments = values.name_and_arguments(text[start : self.at])
            self.calls.append(TextCall(name, arguments, end is None, format))
        if listed and start == len(text) and (self.truncated or len(self.calls) == first):
            self._cut("", format)
        if len(self.calls) > first:
            self._after_json()
        else:  # An empty list, with which the model declines to call.
            self.at = skip(r"\s*+\](?:\s*+```)?", text, self.at)

    def _json_body(self, name: str, format: str) -> bool:
        start = self.at
        end = json_end(self.text, start) if self.text.startswith("{", start) else None
        if end is None:
            return self._cut(name, format)
        self.calls.append(TextCall(name, self.text[start:end], False, format))
        self.at = end
        self._after_json()
        return True

    def _after_json(self) -> None:
        self.at = skip(r"(?:\s*+[}\],])*+(?:\s*+```(?!\w))?", self.text, self.at)
        if self.calls[-1].format in ("react", "name-json"):
            return
        # More text ahead of the closing tag: a stray quote may have ended the JSON too early.
        tag = regex(_TAG).search(self.text, self.at)
        closes = tag and (tag["close"] or (tag["token"] or "").endswith("end"))
        if tag and closes and self.text[self.at : tag.start()].strip():
            self.calls[-1].cut_off, self.at = True, tag.start()

    def _deepseek(self) -> bool:
        # Before V3.1 the name followed the separator, and the arguments were fenced.
        sep = rf"\s*+<{BARS}tool[▁_]sep{BARS}>\s*+"
        pattern = rf"\s*+(?:function{sep}([\w.-]++)|([^<\s]++){sep}){_FENCE}"
        head = regex(pattern).match(self.text, self.at)
        if not head:
            return self._cut("", "deepseek")
        self.at = head.end()
        return self._json_body(head[1] or head[2], "deepseek")

    def _invocation(self, opener: re.Match[str], name: str, attributes: str) -> bool:
        """A tag that names the tool, around parameter tags or a JSON object."""
        text, start = self.text, skip(r"\s*", self.text, self.at)
        kinds = {"function": "qwen-xml"}
        format = "dsml" if opener["dsml"] else kinds.get(opener["word"], "named-tag")
        self.clear |= opener["word"] == "tool_call"
        if text[start : start + 1] not in ("{", "<", ""):
            return self.clear and self._cut(name, format)
        if not regex(r"""(?: +id=\S+)? *""").fullmatch(attributes):
            return self._cut(name, format)
        if text.startswith("{", start):
            self.at = start
            return self._json_body(name, format)
        members: list[tuple[str, str]] = []
        while tag := regex(_TAG).match(text, skip(r"\s*", text, self.at)):
            if tag["close"] and tag["word"] != "parameter":
                self.at = tag.end()
                # A `</parameter>` still to come means that this tag was part of a value.
                if self._parameter_closes_later():
                    break
                self.calls.append(TextCall(name, values.join_members(members), False, format))
                return True
            member = self._parameter(tag, name)
            if not member:
                break
            members.append(member)
        return self._cut(name, format)

    def _parameter_closes_later(self) -> bool:
        for tag in regex(_TAG).finditer(self.text, self.at):
            if not tag["close"] or tag["word"] == "parameter":
                return bool(tag["close"])
        return False

    def _parameter(self, opener: re.Match[str], tool: str) -> tuple[str, str] | None:
        attributes = opener["attributes"] or ""
        key = regex(r"""(?:=| +name *=) *(?:"([^"]*)"|'([^']*)'|(.+))""").match(attributes)
        end = self._value_end(opener) if key and opener["word"] == "parameter" else None
        if not key or not end:
            return None
        name, value = key[key.lastindex or 0], self.text[opener.end() : end.start()]
        self.at = end.end()
        if 'string="true"' in attributes:
            return name, to_json(value)
        if 'string="false"' in attributes:
            return name, values.decoded(value)
        newline = "\r\n" if value.startswith("\r\n") else "\n"
        value = value.removeprefix(newline).removesuffix(newline)
        return name, values.typed(value, name, self.tools.get(tool, {}))

    def _value_end(self, opener: re.Match[str]) -> re.Match[str] | None:
        """Values have no escapes, so inner tags are paired off and what follows is checked."""
        depth = 0
        for tag in regex(_TAG).finditer(self.text, opener.end()):
            if tag["word"] != "parameter" or (opener["dsml"] and not tag["dsml"]):
                continue
            if depth or not tag["close"]:
                depth += -1 if tag["close"] else 1
                continue
            after = regex(_TAG).match(self.text, skip(r"\s*", self.text, tag.end()))
            if after and bool(after["close"]) != (after["word"] == "parameter"):
                return tag
        return None

    def _cut(self, name: str, format: str) -> bool:
        """Nothing after an unreadable call can be told from its arguments, so it takes the rest."""
        self.calls.append(TextCall(name, self.text[self.at :], True, format))
        self.at = len(self.text)
        return True
