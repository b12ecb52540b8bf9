"""The live form of asking: sends the request, to one model after another, and records the reply."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from callwright import events as ev
from callwright.messages import FINAL_ANSWER, Message, Usage, estimate_tokens, unique_id
from callwright.models.draft import Completion
from callwright.models.fallbacks import Fallbacks
from callwright.models.model import Model
from callwright.models.offer import Offer
from callwright.models.request import Encoded, Request
from callwright.models.retry import complete
from callwright.models.turn import Turn
from callwright.record.keys import SET_ASIDE
from callwright.run.dispatch import Capabilities
from callwright.run.output import Output
from callwright.run.part import Part
from callwright.run.run import Run
from callwright.run.starting_early import start_early


@dataclass(slots=True)
class _Requests:
    """Those of one turn, of which a capability or a fallback may make several."""

    run: Run
    key: str
    offer: Offer
    tool_choice: str
    has_fallback: bool = False
    # Those that the record does not hold yet.
    replies: list[ev.ModelReplied] = field(default_factory=list)
    # Whether streams have shown text of the latest.
    streamed: bool = False


class Sender:
    def __init__(self, part: Part, capabilities: Capabilities) -> None:
        self.part, self._capabilities = part, capabilities
        self._encoded = Encoded()
        self._fallbacks = Fallbacks()

    async def turn(
        self, run: Run, key: str, models: Sequence[Model], offer: Offer, tool_choice: str
    ) -> ev.ModelReplied:
        ask = partial(self._ask, _Requests(run, key, offer, tool_choice))
        return await self._fallbacks.first_reply(models, ask, partial(self._retrying, key))

    async def _ask(self, made: _Requests, model: Model, has_fallback: bool) -> ev.ModelReplied:
        self.part.model, made.has_fallback = model, has_fallback
        overhead = made.offer.tokens + estimate_tokens(self.part.view.instructions)
        asking = self._capabilities.around(made.run, partial(self._send_turn, made))
        try:
            reply = await asking(Turn(made.key, model, made.tool_choice, overhead))
        except Exception:
            await self._set_aside(made)
            raise
        if made.replies and made.replies[-1].usage is reply.usage:
            event = made.replies.pop()
        else:  # One that has been counted already, or that no model gave.
            event = ev.ModelReplied(made.key, model.name, reply.message, Usage(), 0)
        await self._set_aside(made)
        return await self._record(event, reply)

    async def _set_aside(self, made: _Requests) -> None:
        while made.replies:
            event = made.replies.pop(0)
            event.message = replace(event.message, calls=())  # They will never be made.
            await self.part.record(replace(event, key=made.key + SET_ASIDE, aside=True))

    async def _send_turn(self, made: _Requests, turn: Turn) -> Completion:
        part, view, model = self.part, self.part.view, turn.model
        await self._set_aside(made)
        if made.streamed:  # Streams drop what they have shown of it.
            await self._retrying(made.key, model, "Its reply was set aside.")
        made.streamed = False
        await model.prepare()
        await model.check_media(view.task)
        view.verify()
        request = Request(view.instructions, view.messages, thinking=part.settings.thinking)
        request.constraint, request.has_fallback = turn.constraint, made.has_fallback
        if turn.with_tools:
            request.offer = made.offer if turn.only is None else made.offer.only(*turn.only)
            request.tool_choice = turn.tool_choice
        asked = ev.ModelAsked(turn.key, model.name, model.provider.name, request.tool_choice)
        asked.chosen = "" if made.tool_choice == request.tool_choice else made.tool_choice
        if as_viewed := turn.with_tools and not turn.rewrites:
            request.encoded = self._encoded
        else:
            request.messages = [self._masked(each) for each in turn.rewritten(view.messages)]
            asked.aside, asked.with_tools = request.as_messages, turn.with_tools
        if part.settings.output and part.ledger.watched and not (part.scope or part.holds_words):
            request.on_answer = partial(self._show_answer, part.settings.output)
        choice = turn.tool_choice if turn.with_tools else "none"
        part.head_starts.drop()
        if part.head_starts.context is not None and choice not in ("none", FINAL_ANSWER):
            request.on_call = partial(start_early, made.run, self._capabilities)
        reply, event = await self._send(asked, model, request, turn.quiet)
        # Below 500, the chat template's own tokens swamp the ratio.
        if as_viewed and (estimated := view.tokens + turn.overhead) > 500:
            view.scale = min(2, max(0.6, reply.usage.input_tokens / estimated))
        if choice in ("none", FINAL_ANSWER):
            reply = reply.keeping([c for c in reply.message.calls if c.name == choice != "none"])
        made.streamed = bool(reply.message.text) and not turn.quiet()
        made.replies.append(event)
        return reply

    def _show_answer(self, output: Output, arguments: dict[str, Any]) -> None:
        if so_far := arguments.get("value") if output.wrapped else arguments:
            self.part.ledger.show(ev.OutputDelta(so_far))

    def _masked(self, message: Message) -> Message:
        """Always a copy, since a message caches its encoding along with its neighbours'."""
        return replace(message, text=self.part.ledger.hide(message.text))

    async def question(
        self, key: str, models: Sequence[Model], request: Request
    ) -> ev.ModelReplied:
        request.instructions = self.part.ledger.hide(request.instructions)

        async def ask(model: Model, has_fallback: bool) -> ev.ModelReplied:
            provider, sent = model.provider.name, request.as_messages
            request.has_fallback = has_fallback
            asked = ev.ModelAsked(key, model.name, provider, request.tool_choice, sent)
            reply, event = await self._send(asked, model, request, lambda: True)
            event.aside = True
            return await self._record(event, reply)

        return await self._fallbacks.first_reply(models, ask, partial(self._retrying, key))

    async def _retrying(self, key: str, model: Model, why: object, wait: float = 0) -> None:
        await self.part.record(ev.Retrying(key, model.name, str(why), wait))
        await self.part.ledger.sleep(wait)

    async def _send(
        self, asked: ev.ModelAsked, model: Model, request: Request, quiet: Callable[[], bool]
    ) -> tuple[Completion, ev.ModelReplied]:
        part, ledger, key = self.part, self.part.ledger, asked.key

        def show(text: str, is_reasoning: bool) -> None:
            if not (part.holds_words or quiet()):
                delta = ev.ReasoningDelta if is_reasoning else ev.TextDelta
                ledger.show(delta(text, scope=part.scope))

        async def on_retry(why: object, wait: float = 0) -> None:
            if request.on_call:
                part.head_starts.drop()
            await self._retrying(key, model, why, wait)

        await part.record(asked)
        began = time.perf_counter()
        try:
            with ledger.span_of(key):
                async with asyncio.timeout_at(part.deadline) as limit:
                    reply = await complete(
                        model, request, show if ledger.watched else None, on_retry
                    )
        except TimeoutError:
            if not limit.expired():
                raise
            await on_retry("The run's time is up.")
            await part.out_of_time()
        seconds = time.perf_counter() - began
        said = reply.message, reply.usage, seconds, reply.truncated
        return reply, ev.ModelReplied(key, model.name, *said)

    async def _record(self, event: ev.ModelReplied, reply: Completion) -> ev.ModelReplied:
        event.message, event.truncated = reply.message, reply.truncated
        for call in reply.message.calls:
            call.id = unique_id(call.id, self.part.ledger.state.call_ids)
        await self.part.record(event)
        for call, repairs in zip(reply.message.calls, reply.repairs, strict=False):
            if repairs:
                await self.part.record(ev.Repaired(call.id, repairs))
        return event
