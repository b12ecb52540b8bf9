"""The agent whose whole reply is one text of Thought, Action and Observation lines."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from ..llm._history import text_of
from ..llm.schema import FunctionCall, Message
from .fncall_agent import FnCallAgent

_THOUGHT, _ANSWER = "Thought: ", "Final Answer: "


class ReActChat(FnCallAgent):
    """An agent whose reply is one text of Thought, Action and Observation lines."""

    _tool_format = "react"

    def _run(
        self, messages: list[Message], lang: str = "en", **kwargs: Any
    ) -> Iterator[list[Message]]:
        steps = [step for message in messages for step in _read(message)]
        reply: list[Message] = []
        for reply in self._converse(steps, (), kwargs):
            yield [Message(role="assistant", content=_write(reply, ended=False))]
        reason = reply[-1].get("extra", {}).get("unfinished") if reply else None
        extra = {"unfinished": reason} if reason else None
        yield [Message(role="assistant", content=_write(reply, ended=True), extra=extra)]


def _write(reply: list[Message], *, ended: bool) -> str:
    text = _THOUGHT
    calls: deque[FunctionCall] = deque()

    def action() -> str:
        return f"\nAction: {calls[0].name}\nAction Input: {calls[0].arguments}" if calls else ""

    for message in reply:
        said, fresh = text_of(message.content), text.endswith(_THOUGHT)
        if message.function_call:
            calls.append(message.function_call)
        elif message.role == "function":
            text = f"{text.rstrip(chr(10))}{action()}\nObservation: {said}\n{_THOUGHT}"
            calls.popleft()
        elif message.reasoning_content:
            text += ("" if fresh else f"\n{_THOUGHT}") + text_of(message.reasoning_content).strip()
        elif not fresh:
            text += f"\n{_ANSWER}{said}"
        elif message is not reply[-1]:
            text += said
        elif ended:  # Until now, words without a label could have been a thought.
            text += _ANSWER + said
    return text + action()


def _read(message: Message) -> Iterator[Message]:
    """An earlier reply, as the steps that it was written from."""
    text = message.content
    if not (message.role == "assistant" and isinstance(text, str) and text.startswith(_THOUGHT)):
        yield message
        return
    for step in text.removeprefix(_THOUGHT).split(f"\n{_THOUGHT}"):
        thought, acted, rest = step.partition("\nAction: ")
        name, _, rest = rest.partition("\nAction Input: ")
        arguments, observed, result = rest.partition("\nObservation: ")
        if acted and observed:
            call = FunctionCall(name=name, arguments=arguments)
            yield Message(role="assistant", content=thought, function_call=call)
            yield Message(role="function", content=result, name=name)
        else:
            yield Message(role="assistant", content=step.split(_ANSWER, 1)[-1])
