"""What a call format is, and the cursor with which its parser reads a finished reply.

One rule decides every doubt: a call whose end cannot be told for sure is `cut_off`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from callwright.models.textcalls import values
from callwright.models.textcalls.values import json_end, regex, skip

Tools = Mapping[str, dict[str, Any]]

BARS = "[ |｜]{0,4}"
FENCE = r"\s*+(?:```(?:json)?\s*+)?"
UNFINISHED_TAG = r"<[^<>\n]{0,320}\Z"
ENVELOPES = r"""\[\s*+(?:[{\]]|\Z)|\{\s*+(?:["'}]|\w++\s*+:|\Z)"""


@dataclass(slots=True)
class TextCall:
    name: str
    # JSON text as the model wrote it, which may be malformed.
    arguments: str
    # The call began but did not end, so it must never run.
    cut_off: bool
    format: str
    id: str = ""
    # Its values have no escapes, so one of them can hold what looks like the call's end.
    unescaped: bool = False


class Format(NamedTuple):
    """Markers are plain text, but `｜` stands for any bars and spaces, and `▁` for `_` too."""

    # Reads one call, or one tag around calls. False if there is none of this format's.
    read: Callable[["Reader"], bool]
    # Where calls may begin. One that starts with a letter counts only at the start of a line.
    opens: tuple[str, ...]
    closes: tuple[str, ...] = ()
    # What stands only inside a call.
    inner: tuple[str, ...] = ()
    # Where a tool's result begins, which a model can only have made up.
    results: tuple[str, ...] = ()
    # Pairs around reasoning.
    thinks: tuple[tuple[str, str], ...] = ()
    # What stands around the answer, and is dropped.
    frames: tuple[str, ...] = ()


class Reader:
    """`markers` matches those of every format, and names its group `close` for a closing one."""

    def __init__(self, text: str, at: int, tools: Tools, truncated: bool, markers: str) -> None:
        self.text, self.at, self.tools, self.truncated = text, at, tools, truncated
        self.markers = regex(markers)
        self.calls: list[TextCall] = []
        # Whether the markup leaves no doubt that a call is meant, whatever it names.
        self.clear = False

    def sees(self, pattern: str) -> re.Match[str] | None:
        return regex(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def add(self, name: str, members: list[tuple[str, str]], format: str) -> bool:
        """A whole call whose values stood between tags."""
        arguments = values.join_members(members)
        self.calls.append(TextCall(name, arguments, False, format, unescaped=True))
        return True

    def cut(self, name: str, format: str) -> bool:
        """Nothing after an unreadable call can be told from its arguments, so it takes the rest."""
        self.calls.append(TextCall(name, self.text[self.at :], True, format))
        self.at = len(self.text)
        return True

    def json_body(self, name: str, format: str, tail: str = "", tagged: bool = True) -> bool:
        start = self.at
        end = json_end(self.text, start) if self.text.startswith("{", start) else None
        if end is None:
            return self.cut(name, format)
        self.calls.append(TextCall(name, self.text[start:end], False, format))
        self.at = end
        return self.end_call(tail, tagged)

    def envelopes(self, format: str, tail: str = "") -> bool:
        """Objects that each hold a name and arguments, in a list or not."""
        text, first = self.text, len(self.calls)
        listed = self.take(r"\[")
        while text.startswith("{", start := skip(r"[\s,;]*", text, self.at)):
            end = json_end(text, start)
            self.at = end or len(text)
            name, arguments = values.name_and_arguments(text[start : self.at])
            self.calls.append(TextCall(name, arguments, end is None, format))
        if listed and start == len(text) and (self.truncated or len(self.calls) == first):
            self.cut("", format)
        if len(self.calls) > first:
            return self.end_call(tail)
        self.take(r"\s*+\](?:\s*+```)?")  # An empty list, with which the model declines to call.
        return True

    def end_call(self, tail: str = "", tagged: bool = True) -> bool:
        """Pass what trails the arguments, and check that they really ended."""
        self.take(r"(?:\s*+[}\],])*+(?:\s*+```(?!\w))?")
        self.take(tail)
        if tagged:
            marker = self.markers.search(self.text, self.at)
            end = marker.start() if marker else len(self.text)
            # More ahead of the closing tag, or a second end: a stray quote ended them too early.
            more = self.text[self.at : end]
            if (marker and marker["close"] and more.strip()) or regex(r'.*" *\]*\}').match(more):
                self.calls[-1].cut_off, self.at = True, end
        return True
