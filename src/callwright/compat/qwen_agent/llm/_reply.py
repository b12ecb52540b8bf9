"""A run's events, folded into Qwen-Agent's growing list of messages. No I/O.

Programs print whatever is new at the end of the list, so what was once shown never changes.
"""

import json
from typing import Any

from callwright import events as ev
from callwright.messages import ToolCall

from .schema import FunctionCall, Message

# A turn's reasoning and its text.
Words = tuple[str, str]

_CAUSES = {"length": "the reply was cut off at the output limit"}


def _leads_to(earlier: Words, later: Words) -> bool:
    if earlier[1]:
        return earlier[0] == later[0] and later[1].startswith(earlier[1])
    return later[0].startswith(earlier[0])


class Reply:
    def __init__(self, *, prompted: bool) -> None:
        """With `prompted` calls, Qwen-Agent numbers each turn's calls from 1."""
        self._prompted = prompted
        self._closed: list[Message] = []
        self._ids: dict[str, str] = {}
        self._shown: Words = ("", "")
        self._reasoning = self._text = ""

    @property
    def messages(self) -> list[Message]:
        return [*self._closed, *self._open()]

    def hear(self, event: ev.Event) -> bool:
        """Whether there is more to show."""
        if isinstance(event, ev.ModelAsked | ev.Retrying):
            self._reasoning = self._text = ""
        elif isinstance(event, ev.TextDelta):
            self._text += event.text
        elif isinstance(event, ev.ReasoningDelta) and not self._text.strip():
            self._reasoning += event.text
        # Space at the end waits, since it is dropped if calls follow.
        words = (self._reasoning, self._text.rstrip())
        if not isinstance(event, ev.TextDelta | ev.ReasoningDelta) or _leads_to(words, self._shown):
            return False
        self._show(words)
        return True

    def close_turn(self, event: ev.ModelReplied) -> None:
        said = event.message
        self._show((self._reasoning if self._text.strip() else said.reasoning, said.text))
        self._set_aside(self._open())
        for number, call in enumerate(said.calls, 1):
            self._ids[call.id] = str(number) if self._prompted else call.id
            written = call.raw if call.error else json.dumps(call.arguments, ensure_ascii=False)
            self._add(
                call, "assistant", function_call=FunctionCall(name=call.name, arguments=written)
            )

    def add_result(self, call: ToolCall, content: Any, *, refused: bool = False) -> None:
        self._add(call, "function", content=content, name=call.name)
        if refused:
            self._closed[-1]["extra"]["refused"] = True

    def mark_unfinished(self, reason: str, *, in_words: bool) -> None:
        """In words too, since most programs show a message's content and nothing else."""
        note = f"[Unfinished: {_CAUSES.get(reason, f'the run stopped early ({reason})')}.]"
        last = self._closed[-1] if self._closed else None
        if last and last.role == "assistant" and (last.content or last.function_call):
            self._closed.pop()
        else:
            last = Message(role="assistant")
        marked = last.model_copy(update={"extra": {**(last.extra or {}), "unfinished": reason}})
        if in_words and not last.function_call:
            marked.content = f"{last.content}\n\n{note}" if last.content else note
        self._closed.append(marked)

    def _add(self, call: ToolCall, role: Any, **fields: Any) -> None:
        self._closed.append(Message(role=role, extra={"function_id": self._ids[call.id]}, **fields))

    def _show(self, words: Words) -> None:
        if not _leads_to(self._shown, words):  # A retry that took another course.
            self._set_aside(self._open(interrupted=True))
        self._shown = words

    def _set_aside(self, messages: list[Message]) -> None:
        self._closed += messages
        self._shown = ("", "")

    def _open(self, **marks: bool) -> list[Message]:
        reasoning, text = self._shown
        extra = marks if marks or self._prompted else None
        thought = (
            [Message(role="assistant", reasoning_content=reasoning, extra=extra)]
            if reasoning
            else []
        )
        return [*thought, Message(role="assistant", content=text, extra=extra)] if text else thought
