"""A Qwen-Agent agent as a native one: what its `run` yields is recorded as events.

Going through `run` lets the page show any subclass, whatever it overrides.
"""

import asyncio
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from callwright import background
from callwright import events as ev
from callwright import messages as ours
from callwright.agent import Agent as OurAgent
from callwright.errors import RunError
from callwright.jsontext import BadJSON, read_arguments
from callwright.redaction import redact
from callwright.run.run import Run
from callwright.tools.foreign import qwen_result
from callwright.tools.rendering import render

from ..agent import FAILED, Agent
from ..agents.user_agent import PENDING_USER_INPUT
from ..llm._history import text_of
from ..llm.schema import ContentItem, FunctionCall, Message
from ..multi_agent_hub import MultiAgentHub


def as_native(
    agent: Agent, name: str, opening: list[Message], config: dict[str, Any], kwargs: dict[str, Any]
) -> OurAgent:
    # The agent asks its own model. This one only gives a name and a window for uploads.
    if agent.llm:
        model = agent._model()._native({}, False)[0]
    else:
        from callwright.testing import ScriptedModel

        model = ScriptedModel([], name=name)

    members = agent.agent_names if isinstance(agent, MultiAgentHub) else []

    async def show(run: Run) -> str:
        if run.part.ledger.state.calls:
            raise RunError("Starting this run again would repeat its calls. Send a new message.")
        loop, mirror = asyncio.get_running_loop(), _Mirror(run, model.name, members)
        system = run.view.instructions
        history = [Message(role="system", content=system)] if system else []
        history += [*opening, *_history(run.view.messages, config.get("user.name"))]

        def trace(label: str, messages: list[Message]) -> None:
            if config.get("verbose"):
                written = [message.model_dump() for message in messages]
                print(redact(f"{label}: {written}"), file=sys.stderr, flush=True)

        def pump() -> None:
            trace("Input", history)
            reply: list[Message] = []
            for reply in agent.run(history, **kwargs):
                asyncio.run_coroutine_threadsafe(mirror.follow(reply), loop).result()
                if mirror.abandoned:  # Asking for more could run a tool.
                    return
            trace("Reply", reply)

        try:
            await background.in_thread(pump)
        finally:
            mirror.abandoned = True
        await mirror.close_turn()
        return mirror.answer

    return OurAgent(model, name=name, description=agent.description, strategy=show)


def _history(messages: Sequence[ours.Message], user: object) -> Iterator[Message]:
    names = {call.id: call.name for message in messages for call in message.calls}
    for message in messages:
        media = [ContentItem(**{m.kind: m.address}) for m in message.media if m.kind != "document"]
        speaker = (message.state or {}).get("speaker")
        text = message.text.removeprefix(_label(speaker))
        content = [ContentItem(text=text), *media] if media else text
        if message.role == "tool":
            extra = {"function_id": message.call_id}
            yield Message(
                role="function", content=content, name=names[message.call_id], extra=extra
            )
        elif content or message.reasoning:
            thought = message.reasoning or None
            name = str(user) if user and message.role == "user" else speaker
            yield Message(role=message.role, content=content, reasoning_content=thought, name=name)
        for call in message.calls:
            asked = FunctionCall(name=call.name, arguments=ours.to_json(call.arguments))
            extra = {"function_id": call.id}
            yield Message(role="assistant", function_call=asked, name=speaker, extra=extra)


def _label(speaker: str | None) -> str:
    return f"**{speaker}**\n\n" if speaker else ""


class _Mirror:
    def __init__(self, run: Run, model: str, members: Sequence[str]) -> None:
        """Each of a hub's `members` has turns of its own, under its name."""
        self.abandoned = False
        self.answer = ""
        self._run, self._model, self._members = run, model, members
        self._recorded: list[Message] = []
        self._turn: list[Message] = []
        # The reasoning and the text on the page, or None between turns.
        self._shown: tuple[str, str] | None = None
        self._waiting: deque[ours.ToolCall] = deque()
        self._key = ""
        self._began = time.perf_counter()

    async def follow(self, reply: list[Message]) -> None:
        if reply[: len(self._recorded)] != self._recorded:  # A subclass began a list afresh.
            self._recorded = []
        self._turn = []
        for message in reply[len(self._recorded) :]:
            if message.role == "function":
                await self.close_turn()
                await self._finish_call(message)
            elif message.content != PENDING_USER_INPUT:
                if self._turn and self._speaker(message) != self._speaker(self._turn[0]):
                    await self.close_turn()
                self._turn.append(message)
        if self._turn and self._turn[-1].function_call:
            await self.close_turn()
        elif self._turn:
            await self._show()

    def _speaker(self, message: Message) -> str | None:
        return message.name if message.name in self._members else None

    async def _show(self) -> tuple[str, str]:
        said = [m for m in self._turn if not m.get("extra", {}).get("interrupted")]
        reasoning, text = (
            redact("\n\n".join(filter(None, (text_of(message[key]) for message in said))))
            for key in ("reasoning_content", "content")
        )
        if text or self._turn[-1].function_call:
            text = _label(self._speaker(self._turn[0])) + text
        shown = self._shown
        if not (shown and reasoning.startswith(shown[0]) and text.startswith(shown[1])):
            # This also clears whatever the page had of the turn.
            self._key, shown = f"#{self._run.part.ledger.state.seq}", ("", "")
            await self._run.part.record(ev.ModelAsked(self._key, self._model))
        if more := reasoning[len(shown[0]) :]:
            self._run.part.ledger.show(ev.ReasoningDelta(more))
        if more := text[len(shown[1]) :]:
            self._run.part.ledger.show(ev.TextDelta(more))
        self._shown = reasoning, text
        return self._shown

    async def close_turn(self) -> None:
        if not self._turn:
            return
        reasoning, self.answer = await self._show()
        calls = tuple(self._call(m.function_call) for m in self._turn if m.function_call)
        speaker = self._speaker(self._turn[0])
        state = {"speaker": speaker} if speaker else None
        said = ours.Message("assistant", self.answer, calls=calls, reasoning=reasoning, state=state)
        usage = ours.Usage(steps=1)
        await self._run.part.record(
            ev.ModelReplied(self._key, self._model, said, usage, self._lap())
        )
        self._recorded += self._turn
        self._turn, self._shown, self._waiting = [], None, deque(calls)
        await self._start_call()

    def _call(self, asked: FunctionCall) -> ours.ToolCall:
        call = ours.ToolCall(
            ours.unique_id("", self._run.part.ledger.state.call_ids), asked.name, {}
        )
        with suppress(BadJSON):
            call.arguments = read_arguments(asked.arguments)[0][0]
        return call

    async def _start_call(self) -> None:
        if self._waiting:
            call = self._waiting[0]
            await self._run.part.record(ev.CallStarted(call.id, call.name, call.arguments))

    async def _finish_call(self, message: Message) -> None:
        unasked = FunctionCall(name=message.name or "", arguments="")
        call = self._waiting.popleft() if self._waiting else self._call(unasked)
        text, _, media = await background.in_thread(
            lambda: render(qwen_result(message.content)).masked()
        )
        outcome: ev.Outcome = "error" if text.startswith(FAILED) else "ok"
        await self._run.part.record(
            ev.CallFinished(call.id, call.name, outcome, text, media=media, seconds=self._lap())
        )
        self._recorded.append(message)
        await self._start_call()

    def _lap(self) -> float:
        began, self._began = self._began, time.perf_counter()
        return self._began - began
