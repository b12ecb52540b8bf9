"""Small tasks, each of which shows whether a model can do one thing.

An answer that could be guessed would prove nothing, so codes and colours are drawn afresh.
"""

import asyncio
import random
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from callwright import events as ev
from callwright.agent import Agent
from callwright.messages import Media, ToolCall
from callwright.models.model import Model
from callwright.models.request import Request
from callwright.models.shaping import within_limits
from callwright.result import Result
from callwright.run.limits import Limits
from callwright.tools.tool import Tool

_COLOURS = {
    "red": b"\xff\0\0",
    "green": b"\0\xa0\0",
    "blue": b"\0\0\xff",
    "yellow": b"\xff\xff\0",
    "black": b"\0\0\0",
}
_SIDE = 128


class Lacks(Exception):
    """Its message says what the model did instead."""


@dataclass
class Locker:
    number: int
    colour: str


class Subject:
    """A model on trial. `watch` is given every event of its runs."""

    def __init__(self, model: Model, watch: Callable[[ev.Event], None]) -> None:
        self.model, self._watch = model, watch

    def events(
        self, prompt: str, files: tuple[Media, ...] = (), **agent: Any
    ) -> Iterator[ev.Event]:
        """Leave it once enough has been seen, and nothing more is spent."""
        run = Agent(self.model, limits=Limits(steps=8), **agent).stream(prompt, files=files)
        with closing(run):
            for event in run:
                self._watch(event)
                yield event

    def result(self, prompt: str, files: tuple[Media, ...] = (), **agent: Any) -> Result:
        *_, last = self.events(prompt, files, **agent)
        assert isinstance(last, ev.RunEnded) and last.result
        return last.result

    def first_calls(self, prompt: str, **agent: Any) -> tuple[ToolCall, ...]:
        async def locker_code(number: int) -> None:
            """Get the code that opens a locker."""
            await asyncio.Event().wait()  # Or the next request could start before we leave.

        events = self.events(prompt, tools=[Tool(locker_code, repeatable=True)], **agent)
        replies = (e for e in events if isinstance(e, ev.ModelReplied) and not e.aside)
        return next((reply.message.calls for reply in replies), ())

    def thinks(self, thinking: bool) -> bool:
        for event in self.events("Is 91 a prime? Say only yes or no.", thinking=thinking):
            hidden = isinstance(event, ev.ModelReplied) and event.usage.reasoning_tokens
            if hidden or (isinstance(event, ev.ReasoningDelta) and event.text.strip()):
                return True
        return False


# Each returns a remark, which may be empty, or raises Lacks.


def streaming(subject: Subject) -> str:
    events = subject.events("Count from 1 to 9, with commas, and say nothing else.")
    pieces = sum(isinstance(event, ev.TextDelta) for event in events)
    if pieces < 2 and (subject.model.stream or not pieces):
        raise Lacks("The reply came in one piece." if pieces else "The reply was empty.")
    return ""


def call(subject: Subject) -> str:
    code = random.randrange(1000, 10_000)

    def locker_code(number: int) -> int:
        """Get the code that opens a locker."""
        return code if number == 7 else 0

    tools = [Tool(locker_code, repeatable=True)]
    result = subject.result("What is the code of locker 7?", tools=tools)
    if not any(message["role"] == "tool" for message in result.messages):
        raise Lacks(f"It made no call, and said: {result.text}")
    if str(code) not in re.sub(r"[\s,]", "", result.text):
        raise Lacks(f"Its answer lacks the tool's result: {result.text}")
    return "Through guided steps." if subject.model.small else ""


def parallel_calls(subject: Subject) -> str:
    calls = subject.first_calls("What are the codes of lockers 3 and 5? Look up both at once.")
    if {str(each.arguments.get("number")) for each in calls} != {"3", "5"}:
        raise Lacks("It makes one call at a time." if len(calls) == 1 else "It made other calls.")
    return ""


def forced_call(subject: Subject) -> str:
    name, model = "locker_code", subject.model
    calls = subject.first_calls("Say good morning to the owner of locker 5.", tool_choice=name)
    if not any(each.name == name for each in calls):
        raise Lacks("It answered without the call.")
    forced = model.small or within_limits(model, Request("", (), tool_choice=name)).forced
    return "" if forced else "It can only be asked in words, and did as it was asked."


def thinking_on(subject: Subject) -> str:
    if not subject.thinks(True):
        raise Lacks("With thinking=True it showed no reasoning.")
    return ""


def thinking_off(subject: Subject) -> str:
    thinks = subject.thinks(False)
    if subject.model.dialect.thinks in ("always", "one way") and thinks:
        raise Lacks("It always thinks, so thinking=False asks for as little as it allows.")
    if thinks:
        raise Lacks("With thinking=False it still thought.")
    return ""


def picture(subject: Subject) -> str:
    left, right = random.sample(list(_COLOURS), 2)
    question = (
        f"Which two of these colours is this picture: {', '.join(_COLOURS)}? Name only those."
    )
    said = subject.result(question, (Media.of(_halves(left, right), "image/png", "a.png"),)).text
    if {name for name in _COLOURS if re.search(rf"\b{name}\b", said.lower())} != {left, right}:
        raise Lacks(f"Of a {left} and {right} picture it said: {said}")
    return ""


def typed_answer(subject: Subject) -> str:
    result = subject.result("Locker 12 is green. Give its number and colour.", output=Locker)
    if not (
        result.output and (result.output.number, result.output.colour.lower()) == (12, "green")
    ):
        raise Lacks(f"It gave: {result.text}" if result.text else "It gave no answer that fits.")
    return ""


def _halves(left: str, right: str) -> bytes:
    """A PNG, written here because Pillow is an extra."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    row = b"\0" + _COLOURS[left] * (_SIDE // 2) + _COLOURS[right] * (_SIDE // 2)
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", _SIDE, _SIDE, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(row * _SIDE))
    return b"\x89PNG\r\n\x1a\n" + head + pixels + chunk(b"IEND", b"")
