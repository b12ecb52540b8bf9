"""Splits a streamed reply into text, reasoning and calls.

Prose passes straight through, but for a short tail that may yet become a marker. From the first
marker on, the reply is held and read once when it ends. So the call parsers never see a chunk
boundary, and a huge argument costs one list append for each delta.
"""

import re
from functools import cache

from callwright.errors import ReplyTooLarge
from callwright.models.textcalls import markup
from callwright.models.textcalls.formats import lines
from callwright.models.textcalls.quoting import MARKS, Quoting
from callwright.models.textcalls.reader import Reader, TextCall, Tools
from callwright.models.textcalls.values import regex, skip

_RUN = r"`{1,32}|~{1,32}|."
# Each line break, quotation mark or tag is a step or two. No model writes this many in one reply.
_MAX_STEPS = 1_000_000
_LABELS = ("Thought:", "Action:", "Observation:", "Final Answer:")


@cache
def _special() -> re.Pattern[str]:
    return re.compile(rf"[\n`~{MARKS}{re.escape(markup.initials(False))}]")


class TextScanner:
    """`tools` maps each offered name to the JSON schema of its parameters."""

    def __init__(self, tools: Tools, prompt_format: str | None = None) -> None:
        # How much of the text proved to be thinking, in a block that the chat template opened.
        self.answer_starts = 0
        self._shown = self._steps = 0
        self._tools = tools
        self._labels = _LABELS if prompt_format == "react" else ()
        self._find_special = _special().search
        self._quoting = Quoting()
        self._text: list[str] = []
        self._reasoning: list[str] = []
        self._out = self._text  # Where prose goes: a ReAct thought is reasoning.
        self._calls: list[TextCall] = []
        self._closing_calls: list[TextCall] = []
        self._tail = ""
        self._held: list[str] = []
        self._before = "\n"
        self._line_start = self._blank = True
        self._thinking = ""  # The marker that will end the reasoning.
        self._plain = self._trim = self._ended = self._truncated = False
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
            self._quoting.newline(after_gap=self._line_start and not self._blank)
            self._show(text, at, at + 1)
            self._line_start = True
            return at + 1
        if special[0] in markup.initials(False):
            return self._marker(text, at)
        end = skip(_RUN, text, at)
        if end == len(text) and not self._ended:
            return None
        self._quoting.mark(text[at:end], self._before, text[end : end + 1], self._line_start)
        return self._show(text, at, end)

    def _show(self, text: str, start: int, end: int) -> int:
        self._out.append(text[start:end])
        self._blank = self._blank and text[start:end].isspace()
        self._before, self._line_start = text[end - 1], False
        return end

    def _hold(self, text: str, at: int) -> int:
        self._held.append(text[at:])
        return len(text)

    def _think(self, text: str, at: int) -> int | None:
        closer = self._thinking
        end = text.find(closer, at)
        if end >= 0:
            self._reasoning.append(text[at:end])
            self._thinking, self._trim = "", self._line_start
            return end + len(closer)
        near_end = () if self._ended else range(max(at, len(text) - len(closer)), len(text))
        end = next((i for i in near_end if closer.startswith(text[i:])), len(text))
        self._reasoning.append(text[at:end])
        return end if end > at else None

    def _begin_line(self, text: str, at: int) -> int | None:
        # A list's bullet leaves the line open for a fence or a block quote.
        if (end := skip(r"[ \t\r*+-]*", text, at)) > at:
            self._quoting.margin(text[at:end])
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
        if self._tools and text[at] in markup.initials(True):
            if not self._ended and markup.is_stump(text, at):
                return None
            if text.startswith(markup.markers("opens"), at):
                return self._markup(text, at) if self._ended else self._hold(text, at)
        return self._show(text, at, at + 1)

    def _may_begin_call(self, head: str) -> bool:
        word = regex(r"([\w.-]{1,128})(\s{0,8})").fullmatch(head)
        if word and word[1] in self._tools:
            return True
        names = (*self._labels, *self._tools) if word else self._labels
        return len(head) < 160 and any(name.startswith(head) for name in names)

    def _leak(self, text: str, at: int) -> int:
        reader = markup.reader_at(text, at, self._tools, self._truncated)
        while lines.read_named(reader):
            pass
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
        reader = markup.reader_at(text, at, self._tools, self._truncated)
        if self._tools:
            lines.read_action(reader)
        return self._accept(reader, at, bool(reader.calls))

    def _marker(self, text: str, at: int) -> int | None:
        # Most brackets are told from a marker by the next character.
        if self._quoting.fence or not markup.is_stump(text[at : at + 2], 0):
            return self._show(text, at, at + 1)
        if not self._ended and markup.is_stump(text, at):
            return None
        if text.startswith(framing := markup.markers("frames", "thinks"), at):
            found = next(marker for marker in framing if text.startswith(marker, at))
            is_frame = found in markup.markers("frames")
            return self._frame(found, text, at) if is_frame else self._think_tag(found, text, at)
        if not self._tools:
            return self._show(text, at, at + 1)
        if marker := regex(markup.call_pattern()).match(text, at) or _result(text, at):
            if self._quoting.on_this_line and regex(r'>?[`"]').match(text, marker.end()):
                return self._show(text, at, at + 1)  # It is only mentioned.
            return self._markup(text, at) if self._ended else self._hold(text, at)
        if (
            self._truncated
            and text[at + 1 : at + 3].strip()
            and markup.is_stump(text, at, ("opens",))
        ):
            return self._markup(text, at)
        return self._show(text, at, at + 1)

    @property
    def _in_sentence(self) -> bool:
        return self._before == " " and not self._line_start

    def _frame(self, frame: str, text: str, at: int) -> int:
        if self._quoting.on_this_line or self._in_sentence:
            return self._show(text, at, at + len(frame))
        if self._quoting.is_open:  # Only the rest can tell whether that was a stray mark.
            if not self._ended:
                return self._hold(text, at)
            if self._quoting.encloses(text, at):
                return self._show(text, at, at + len(frame))
        return at + len(frame)

    def _think_tag(self, tag: str, text: str, at: int) -> int:
        if closer := markup.thought_ends().get(tag):
            if self._quoting.on_this_line:
                return self._show(text, at, at + 1)
            # Logs have labels such as `[THINK]` too, so those count only before the answer.
            if self._in_sentence or not (tag[0] == "<" or self._blank):
                # It is more likely a mention: it is shown, but it quotes.
                self._quoting.expect(closer)
                return self._show(text, at, at + 1)
            self._thinking = closer
            return at + len(tag)
        if self._quoting.close(tag) or self._quoting.on_this_line:
            return self._show(text, at, at + 1)
        # The chat template opened the block, so calls so far were only considered, unless last.
        end = at + len(tag)
        if skip(r"\s*", text, end) < len(text):
            self._calls.clear()
        # Prose may mention a tag within a line, but hardly a special token.
        if (self._line_start or tag.startswith("<|")) and not self.answer_starts:
            self.answer_starts = self._shown + sum(map(len, self._text))
        return end

    def _markup(self, text: str, at: int) -> int:
        if _result(text, at):
            invented = self._calls or (self._line_start and not self._quoting.encloses(text, at))
            return len(text) if invented else self._show(text, at, at + 1)
        reader = markup.reader_at(text, at, self._tools, self._truncated)
        markup.read_block(reader)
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
        if after == len(text) or _result(text, after):
            return len(text)
        self._line_start = True
        return after if text.startswith(self._labels, after) else end


def _result(text: str, at: int) -> re.Match[str] | None:
    return regex(markup.pattern("results")).match(text, at)


def calls_ending_reasoning(reasoning: str, tools: Tools) -> list[TextCall]:
    """The whole calls that are the very last thing in the reasoning."""
    scanner = TextScanner(tools)
    scanner.feed(reasoning.strip().removeprefix("<think>").removesuffix("</think>"))
    scanner.finish(truncated=False)
    calls = scanner._closing_calls
    return [] if any(call.cut_off for call in calls) else calls
