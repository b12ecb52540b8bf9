"""The first step: ask the model."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from callwright import events as ev
from callwright.capabilities import compaction
from callwright.capabilities import small_models as small
from callwright.errors import ConfigError, ContextTooLong, ModelError, ModerationError, RequestError
from callwright.messages import FINAL_ANSWER, Message, estimate_tokens, unique_id
from callwright.models.draft import Completion
from callwright.models.model import Model
from callwright.models.request import Offer, Request
from callwright.models.retry import complete
from callwright.models.router import Situation
from callwright.run.offering import current_offer

if TYPE_CHECKING:
    from callwright.run.run import Run

_MAX_OVERFLOWS = 3


async def take_turn(run: "Run", key: str, tool_choice: str) -> ev.ModelReplied:
    """Send the conversation, and record the reply as its next message."""
    conversation = run.conversation
    offer = await current_offer(run)

    async def ask(model: Model) -> ev.ModelReplied:
        model.check_media(conversation.task.media)
        run.window = model.context_window
        overhead = offer.tokens + estimate_tokens(conversation.instructions)
        window = int(model.context_window / conversation.scale)
        if conversation.tokens + overhead > window * compaction.TRIGGER:
            await compaction.compact(run, model, window, overhead)
        for _ in range(_MAX_OVERFLOWS):
            try:
                return await _turn(run, key, model, offer, tool_choice, overhead)
            except ContextTooLong as error:
                window = min(model.context_window, conversation.tokens + overhead) * 3 // 4
                await run.record(ev.Retrying(key, model.name, str(error)))
                if not await compaction.compact(run, model, window, overhead):
                    raise
        return await _turn(run, key, model, offer, tool_choice, overhead)

    situation = Situation(
        run.prompt, conversation.has_media, conversation.tokens, conversation.stumbles
    )
    models = await _route(run, situation)
    if run.stand_in:
        return await run.stand_in.reply(run, key, models, Request("", (), offer, tool_choice))
    return await _with_fallbacks(run, key, models, ask)


async def _turn(
    run: "Run", key: str, model: Model, offer: Offer, tool_choice: str, overhead: int
) -> ev.ModelReplied:
    conversation = run.conversation
    conversation.verify()
    helped = model.small and bool(offer.specs)
    postponed = run.ledger.state.memory.get(f"{run.scope}#postponed", []) if helped else []
    if postponed and tool_choice == "auto":
        tool_choice = small.next_tool(conversation, postponed)
    instructions, thinking = conversation.instructions, run.setup.thinking
    request = Request(
        instructions, conversation.messages, offer, tool_choice, thinking, run.encoded
    )
    if not (helped and tool_choice == "none"):
        # SmolLM's prompt allows nothing but calls, so whatever else it says is no answer.
        def speaks() -> bool:
            return not helped or model.dialect.tool_format != "smollm"

        try:
            reply, seconds = await _send(run, key, model, request, speaks)
        except RequestError as error:
            if "Repetitive tool calls" not in str(error):  # DashScope's own loop detector.
                raise
            if tool_choice != "none":
                await run.stop("loop")
        else:
            _calibrate(run, reply, overhead)
            if tool_choice in ("none", FINAL_ANSWER):
                _keep(reply, [c for c in reply.message.calls if c.name == tool_choice != "none"])
            proposed = reply.message.calls
            if helped:
                now, later = small.triage(conversation, proposed, postponed, partial(_acts, run))
                _keep(reply, now)
                if later != postponed:
                    await run.record(ev.Remembered(f"{run.scope}#postponed", later))
            answered = reply.message.text and speaks() and not proposed
            if reply.message.calls or answered or not helped:
                return await _record(run, key, model, reply, seconds, aside=False)
            await _record(run, f"{key}~", model, reply, seconds, aside=True)
    prose = Request(instructions, small.as_prose(conversation.messages), thinking=thinking)
    reply, seconds = await _send(run, key, model, prose, lambda: True, aside=True)
    _keep(reply, [])
    return await _record(run, key, model, reply, seconds, aside=False)


def _acts(run: "Run", name: str) -> bool:
    tool = run.find_tool(name)
    return tool is not None and not tool.repeatable


async def ask_aside(
    run: "Run", key: str, request: Request, models: Sequence[Model] | None
) -> ev.ModelReplied:
    """A request that is recorded and counted, but is no part of the conversation."""

    async def ask(model: Model) -> ev.ModelReplied:
        reply, seconds = await _send(run, key, model, request, None, aside=True)
        return await _record(run, key, model, reply, seconds, aside=True)

    first = request.messages[0]
    models = models or await _route(run, Situation(first.text, bool(first.media), first.tokens))
    if run.stand_in:
        return await run.stand_in.reply(run, key, models, request)
    return await _with_fallbacks(run, key, models, ask)


async def _route(run: "Run", situation: Situation) -> Sequence[Model]:
    if run.setup.router is None:
        return run.setup.models
    models, reason = run.setup.router.choose(situation)
    await run.record(ev.Routed(models[0].name or "local", reason))
    return models


async def _with_fallbacks(
    run: "Run",
    key: str,
    models: Sequence[Model],
    ask: Callable[[Model], Awaitable[ev.ModelReplied]],
) -> ev.ModelReplied:
    # A model that has failed in this run goes last, or every step would wait for it again.
    *others, last = sorted(models, key=run.failed.__contains__) if run.failed else models
    for model in others:
        try:
            await model.prepare()
            return await ask(model)
        except ModerationError:
            raise
        except (ModelError, ConfigError) as error:
            run.failed.add(model)
            await run.record(ev.Retrying(key, model.name, f"{error} Trying the next model."))
    await last.prepare()
    return await ask(last)


async def _send(
    run: "Run",
    key: str,
    model: Model,
    request: Request,
    speaks: Callable[[], bool] | None,
    *,
    aside: bool = False,
) -> tuple[Completion, float]:
    ledger, scope = run.ledger, run.scope

    def show(text: str, is_reasoning: bool) -> None:
        if speaks and speaks() and not run.checks_answers:
            ledger.show((ev.ReasoningDelta if is_reasoning else ev.TextDelta)(text, scope=scope))

    async def on_retry(error: ModelError, wait: float) -> None:
        await run.record(ev.Retrying(key, model.name, str(error), wait))

    own = (Message("system", request.instructions), *request.messages) if aside else ()
    await run.record(ev.ModelAsked(key, model.name, model.provider.name, request.tool_choice, own))
    began = time.perf_counter()
    asking = complete(model, request, show if ledger.watched else None, on_retry)
    if run.deadline is None:
        return await asking, time.perf_counter() - began
    try:
        async with asyncio.timeout_at(run.deadline):
            return await asking, time.perf_counter() - began
    except TimeoutError:
        await run.record(ev.Retrying(key, model.name, "The run's time is up."))
        await run.out_of_time()


def _calibrate(run: "Run", reply: Completion, overhead: int) -> None:
    estimated = run.conversation.tokens + overhead
    if estimated > 500:  # Below that, the chat template's own tokens swamp the ratio.
        run.conversation.scale = min(2, max(0.6, reply.usage.input_tokens / estimated))


def _keep(reply: Completion, calls: Sequence[object]) -> None:
    proposed = reply.message.calls
    if len(calls) < len(proposed):
        kept = [at for at, call in enumerate(proposed) if any(call is c for c in calls)]
        reply.repairs = [reply.repairs[at] for at in kept]
        reply.message = replace(reply.message, calls=tuple(proposed[at] for at in kept))
        if kept:
            left = ", ".join(call.name for at, call in enumerate(proposed) if at not in kept)
            reply.repairs[0] = [
                *reply.repairs[0],
                f"left out calls made too early or again: {left}",
            ]


async def _record(
    run: "Run", key: str, model: Model, reply: Completion, seconds: float, *, aside: bool
) -> ev.ModelReplied:
    message = reply.message
    for call in message.calls:
        call.id = unique_id(call.id, run.ledger.state.call_ids)
    event = ev.ModelReplied(key, model.name, message, reply.usage, seconds, reply.truncated, aside)
    await run.record(event)
    for call, repairs in zip(message.calls, reply.repairs, strict=True):
        if repairs:
            await run.record(ev.Repaired(call.id, repairs))
    return event
