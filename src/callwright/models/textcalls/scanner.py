"""Splits a streamed reply into text, reasoning and calls.

Prose passes straight through, but for a short tail that may yet become a marker. From the first
marker on, the reply is held and read once when it ends. So the call parsers never see a chunk
boundary, and a huge argument costs one list append for each delta.
"""

from collections.abc import Iterator
from itertools import islice

from callwright.errors import ReplyTooLarge
from callwright.models.textcalls.markup import BARS, Reader, TextCall, Tools
from callwright.models.textcalls.quoting import MARKS, Quoting
from callwright.models.textcalls.values import regex, skip

_SPECIAL = rf"[\n<`~{MARKS}]"
_RUN = r"`{1,32}|~{1,32}|."
_RESULT = rf"<(?:tool_response>|tool_result>|{BARS}tool[▁_]outputs?[▁_]begin)"
_MARKER = (
    rf"</?(?:tool_call|function[=>]|parameter>|{BARS}DSML|{BARS}tool[▁_](?:call|sep))|{_RESULT}"
)
_MARKER_PREFIX = rf"</?{BARS}(?:[tfpD][\w▁]{{0,18}}>?)?\Z"
_ANY_START = (
    rf"(?P<tag><(?:tool_call|function[=>]|{BARS}DSML{BARS}invoke|{BARS}tool[▁_]call[▁_]begin))"
    r"|(?P<action>Action:)|(?<![A-Za-z0-9_.-])(?P<name>[A-Za-z0-9_.-]++)\s{0,8}\{"
)
_WINDOW, _MAX_STARTS = 20_000, 200
# Each line break, quotation mark or tag is a step or two. No model writes this many in one reply.
_MAX_STEPS = 1_000_000
_STEMS = ("<tool_call", "<function=", "<｜DSML", "<|DSML", "<｜tool▁call", "<|tool▁call")
_LABELS = ("Thought:", "Action:", "Observation:", "Final Answer:")
_THINK, _END_THINK = "<think>", "</think>"


class TextScanner:
    """`tools` maps each offered name to the JSON schema of its parameters."""

    def __init__(self, tools: Tools, prompt_format: str | None = None) -> None:
        # How much of the text proved to be thinking, in a block that the chat template opened.
        self.answer_starts = 0
        self._shown = self._steps = 0
        self._tools = tools
        self._labels = _LABELS if prompt_format == "react" else ()
        self._find_special = regex(_SPECIAL).search
        self._quoting = Quoting()
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._out = self._text  # Where prose goes: a ReAct thought is reasoning.
        self._calls: list[TextCall] = []
        self._closing_calls: list[TextCall] = []
        self._tail = ""
        self._held: list[str] = []
        self._before = "\n"
        self._line_start = True
        self._plain = self._thinking = self._trim = self._ended = self._truncated = False
        self._no_leak_before = 0

    def feed(self, delta: str) -> tuple[str, str]:
        """The text that is safe to show now, and any reasoning."""
        if self._plain and delta and not self._find_special(delta):
            self._before = delta[-1]
            self._shown += len(delta)
            return delta, ""
        if self._held:
            self._held.append(delta)
            return "", ""
        return self._scan(self._tail + delta)

    def finish(self, truncated: bool) -> tuple[str, str, list[TextCall]]:
        """The text and reasoning that were held back, and the calls."""
        self._ended, self._truncated = True, truncated
        rest, self._held = self._tail + "".join(self._held), []
        return *self._scan(rest), self._calls

    def _scan(self, text: str) -> tuple[str, str]:
        # Each step returns where the next begins, or None to wait for more of the reply.
        at = 0
        while at < len(text) and (after := self._step(text, at)) is not None:
            at = after
            self._steps += 1
            if self._steps > _MAX_STEPS:
                raise ReplyTooLarge(
                    "The reply holds too many lines and marks to read, and was dropped. "
                    "The model is probably repeating itself; set Model(max_tokens=...)."
                )
        self._tail = text[at:]
        waiting = self._tail or self._held or self._line_start or self._thinking or self._trim
        self._plain = not waiting and self._out is self._text
        result = "".join(self._text), "".join(self._reasoning)
        self._shown += len(result[0])
        self._text.clear()
        self._reasoning.clear()
        return result

    def _step(self, text: str, at: int) -> int | None:
        if self._thinking:
            return self._think(text, at)
        if self._trim:
            at = skip(r"\s*", text, at)
            self._trim = at == len(text)
            return at
        special = self._find_special(text, at, at + 1)
        if not special:
            if self._line_start:
                return self._begin_line(text, at)
            special = self._find_special(text, at)
            return self._show(text, at, special.start() if special else len(text))
        if special[0] == "\n":
            self._show(text, at, at + 1)
            self._quoting.newline()
            self._line_start = True
            return at + 1
        if special[0] == "<":
            return self._angle(text, at)
        end = skip(_RUN, text, at)
        if end == len(text) and not self._ended:
            return None
        self._quoting.mark(text[at:end], self._before, text[end : end + 1], self._line_start)
        return self._show(text, at, end)

    def _show(self, text: str, start: int, end: int) -> int:
        self._out.append(text[start:end])
        self._before, self._line_start = text[end - 1], False
        return end

    def _hold(self, text: str, at: int) -> int:
        self._held.append(text[at:])
        return len(text)

    def _think(self, text: str, at: int) -> int | None:
        end = text.find(_END_THINK, at)
        if end >= 0:
            self._reasoning.append(text[at:end])
            self._thinking, self._trim = False, self._line_start
            return end + len(_END_THINK)
        end = text.rfind("<", at)
        if end < 0 or self._ended or not _END_THINK.startswith(text[end:]):
            end = len(text)
        self._reasoning.append(text[at:end])
        return end if end > at else None

    def _begin_line(self, text: str, at: int) -> int | None:
        # A list's bullet leaves the line open for a fence or a block quote.
        if (end := skip(r"[ \t\r*+-]*", text, at)) > at:
            self._show(text, at, end)
            self._line_start = True
            return end
        if self._quoting.fence:
            return self._show(text, at, at + 1)
        self._quoting.block = text[at] == ">"
        if self._before == "\n":
            head = text[at : at + 160]
            if label := next(filter(head.startswith, self._labels), None):
                return self._react(label, text, at)
            if not self._ended and self._may_begin_call(head):
                return None
            word = regex(r"([\w.-]{1,128})\s{0,8}\{").match(head)
            if word and word[1] in self._tools and at >= self._no_leak_before:
                return self._leak(text, at) if self._ended else self._hold(text, at)
        return self._show(text, at, at + 1)

    def _may_begin_call(self, head: str) -> bool:
        word = regex(r"([\w.-]{1,128})(\s{0,8})").fullmatch(head)
        if word and word[1] in self._tools:
            return True
        names = (*self._labels, *self._tools) if word else self._labels
        return len(head) < 160 and any(name.startswith(head) for name in names)

    def _leak(self, text: str, at: int) -> int:
        reader = Reader(text, at, self._tools, self._truncated)
        reader.named()
        ends_reply = skip(r"\s*", text, reader.at) == len(text)
        if ends_reply and not self._quoting.encloses(text, reader.at):
            self._calls += reader.calls
            return len(text)
        self._no_leak_before = reader.at
        return self._show(text, at, at + 1)

    def _react(self, label: str, text: str, at: int) -> int | None:
        if label in ("Thought:", "Final Answer:"):
            if label == "Final Answer:":
                self._labels = ()  # The answer is free to have lines that look like labels.
            self._out = self._reasoning if self._labels else self._text
            self._trim, self._before = True, " "
            return at + len(label)
        if not self._ended:
            return self._hold(text, at)
        if label == "Observation:":
            return len(text)
        reader = Reader(text, at, self._tools, self._truncated)
        if self._tools:
            reader.action()
        return self._accept(reader, at, bool(reader.calls))

    def _angle(self, text: str, at: int) -> int | None:
        if self._quoting.fence:
            return self._show(text, at, at + 1)
        if not self._ended and regex(_MARKER_PREFIX).match(text, at):
            return None
        if text.startswith((_THINK, _END_THINK), at):
            return self._think_tag(text, at)
        mentioned = self._quoting.on_this_line and regex(r'</?tool_call>[`"]').match(text, at)
        if mentioned or not self._tools:
            return self._show(text, at, at + 1)
        if regex(_MARKER).match(text, at):
            return self._markup(text, at) if self._ended else self._hold(text, at)
        stump = text[at : at + 16]
        if self._truncated and len(stump) > 1 and any(stem.startswith(stump) for stem in _STEMS):
            return self._markup(text, at)
        return self._show(text, at, at + 1)

    def _think_tag(self, text: str, at: int) -> int:
        if text.startswith(_THINK, at):
            if self._quoting.on_this_line:
                return self._show(text, at, at + 1)
            if self._before == " " and not self._line_start:
                # Within a sentence it is more likely a mention: it is shown, but it quotes.
                self._quoting.expect(_END_THINK)
                return self._show(text, at, at + 1)
            self._thinking = True
            return at + len(_THINK)
        if self._quoting.close(_END_THINK) or self._quoting.on_this_line:
            return self._show(text, at, at + 1)
        # The chat template opened the block, so calls so far were only considered, unless last.
        end = at + len(_END_THINK)
        if skip(r"\s*", text, end) < len(text):
            self._calls.clear()
        if self._line_start and not self.answer_starts:
            self.answer_starts = self._shown + sum(map(len, self._text))
        return end

    def _markup(self, text: str, at: int) -> int:
        if regex(_RESULT).match(text, at):
            invented = self._calls or (self._line_start and not self._quoting.encloses(text, at))
            return len(text) if invented else self._show(text, at, at + 1)
        reader = Reader(text, at, self._tools, self._truncated)
        reader.tagged()
        if reader.calls:
            meant = reader.clear or any(c.name in self._tools or not c.name for c in reader.calls)
        else:  # Closing tags alone are dropped, unless a sentence is about them.
            stray = self._line_start or skip(r"\s*", text, reader.at) == len(text)
            wrapper = text.startswith("</tool_call", at)
            meant = reader.clear or bool(self._calls) or (stray and wrapper)
        in_thought = self._out is self._reasoning and not self._line_start
        return self._accept(reader, at, meant and not in_thought)

    def _accept(self, reader: Reader, at: int, meant: bool) -> int:
        text, end = reader.text, reader.at
        if end == at or not meant or self._quoting.encloses(text, end):
            return self._show(text, at, max(end, at + 1))
        self._calls += reader.calls
        self._before = "\n"
        after = skip(r"\s*", text, end)
        if after == len(text):
            self._closing_calls = reader.calls
        if after == len(text) or regex(_RESULT).match(text, after):
            return len(text)
        self._line_start = True
        return after if text.startswith(self._labels, after) else end


def calls_ending_reasoning(reasoning: str, tools: Tools) -> list[TextCall]:
    """The whole calls that are the very last thing in the reasoning."""
    scanner = TextScanner(tools)
    scanner.feed(reasoning.strip().removeprefix(_THINK).removesuffix(_END_THINK))
    scanner.finish(truncated=False)
    calls = scanner._closing_calls
    return [] if any(call.cut_off for call in calls) else calls


def calls_anywhere(text: str, tools: Tools) -> Iterator[TextCall]:
    """Every whole call in `text`, in any format, quoted or not."""
    found = regex(_ANY_START).finditer(text)
    # Both limits keep text that is nothing but opening tags from costing its square.
    for start in islice((s for s in found if not s["name"] or s["name"] in tools), _MAX_STARTS):
        reader = Reader(text[start.start() : start.start() + _WINDOW], 0, tools, truncated=False)
        (reader.tagged if start["tag"] else reader.action if start["action"] else reader.named)()
        yield from (call for call in reader.calls if not call.cut_off)
