"""Takes one agent from its prompt to its answer, whether its strategy ends or is stopped."""

import asyncio
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from callwright.errors import ConfigError, ModelError, ToolError
from callwright.record import keys
from callwright.record.closing import closing_events
from callwright.record.conversation import STOP_NOTE
from callwright.record.repeats import Repeats
from callwright.run.asking import Asking
from callwright.run.calling import Calling
from callwright.run.capability import Doubt
from callwright.run.dispatch import Capabilities
from callwright.run.limits import Stopped
from callwright.run.making import Maker
from callwright.run.offering import Offering
from callwright.run.output import Answer, Output, output_of
from callwright.run.part import Part
from callwright.run.run import CapabilityRun, Run, Steps
from callwright.run.sending import Sender
from callwright.run.setup import Setup, agent_at
from callwright.tools.rendering import render_answer
from callwright.tools.tool import Tool

# What the last answer may take, once the run's time is up.
_GRACE_SECONDS = 30


class Forms(NamedTuple):
    """Of the two steps: live, unless a replay gives its own."""

    sender: Callable[[Part, Capabilities], Sender] = Sender
    maker: Callable[[Part], Maker] = Maker


@dataclass(frozen=True, slots=True)
class AgentSteps(Steps):
    # For an agent that is handed a task.
    capabilities: Capabilities
    forms: Forms


async def answer(part: Part, setup: Setup, capabilities: Capabilities, forms: Forms) -> Answer:
    part.holds_words |= bool(capabilities.defining["judge_answer"])
    offering, maker = Offering(part, capabilities), forms.maker(part)
    asking = Asking(part, capabilities, offering, forms.sender(part, capabilities))
    repeats = Repeats(part.ledger.state, part.scope, partial(_tool_at, part), part.ledger.tallies)
    calling = Calling(part, capabilities, offering, repeats, maker)
    steps = AgentSteps(
        *(asking.turn, asking.question, calling.call, offering.find_tool, maker.value),
        *(partial(_objection, capabilities), capabilities, forms),
    )
    run = Run(part, steps, lent := CapabilityRun(part, steps))
    with part.ledger.working():
        await part.settings.toolbox.current()
    try:
        value = await setup.strategy(run)
        # `return run.call(...)`, without its await, can mean only one thing.
        value = await value if inspect.isawaitable(value) else value
        found = _as_answer(part.settings.output, value)
        if part.view.stopping:  # A workflow swallowed it.
            raise Stopped(part.view.stopping, part.scope)
        return Answer("", reason="rejected") if await run.objection(found) else found
    except (Stopped, BaseExceptionGroup) as raised:
        stop = _stop_in(raised)
        if stop is None or stop.scope != part.scope:
            raise stop or raised from None
    try:
        text = await _last_words(lent, asking, stop.reason) if stop.text is None else stop.text
        refused = text and not part.settings.output and await run.objection(Answer(text))
    except (ModelError, Stopped):
        text = refused = ""  # The named reason matters more than the words.
    return Answer("" if refused else text, reason=stop.reason)


def _tool_at(part: Part, scope: str, name: str) -> Tool | None:
    root, route = part.lineage()[-1].settings, part.ledger.state.route_to
    agent = part.settings if scope == part.scope else agent_at(root, route(scope))
    return agent.toolbox.latest.by_name.get(name) if agent else None


def _stop_in(raised: BaseException) -> Stopped | None:
    if isinstance(raised, BaseExceptionGroup):
        return next(filter(None, map(_stop_in, raised.exceptions)), None)
    return raised if isinstance(raised, Stopped) else None


def _as_answer(output: Output | None, value: Any) -> Answer:
    if isinstance(value, Answer):
        return value
    if output:
        text = render_answer([value]).masked().text[1:-1]
        try:
            output.parse(text)
        except ToolError as error:
            raise ConfigError(f"What the workflow returned is not its output=. {error}") from None
        return Answer(text, True)
    text, is_json, _ = render_answer("" if value is None else value).masked()
    return Answer(text, is_json, output=value if is_json else None)


async def _objection(capabilities: Capabilities, run: Run, answer: Answer) -> str:
    """Each answer is judged once, or twice if it is given again after a doubt."""
    if not capabilities.defining["judge_answer"]:
        return ""
    part, text = run.part, answer.text
    key, counted = part.keys.of(keys.REVIEW, text), part.keys.counted(keys.REVIEW, text)
    if counted != f"{key}_1" and run.memory.get(key, "").startswith(Doubt.PREFIX):
        key += "_2"
    if key not in run.memory:
        value = output_of(part.settings.output, text, True) if answer.is_json else text
        with part.ledger.working():
            await part.remember(key, await capabilities.objection(run, value))
    return str(run.memory[key])


async def _last_words(run: Run, asking: Asking, reason: str) -> str:
    part, key = run.part, run.scope + keys.LAST_TURN
    if not part.budget.conversational:
        return ""  # A workflow has no conversation for the model to conclude.
    if (reply := part.ledger.state.replies.get(key)) is None:
        with part.ledger.working():
            await wind_up(part)
            if not part.budget.affords_last_answer(part.view_size):
                return ""
            await part.note(key + keys.NOTE_BEFORE, STOP_NOTE.format(reason))
            if part.deadline is not None:
                grace = asyncio.get_running_loop().time() + _GRACE_SECONDS
                part.deadline = max(part.deadline, grace)
            reply = await asking.admitted_turn(run, key, "none")
    return reply.message.text


async def wind_up(part: Part) -> None:
    """The agent's calls in progress finish, and the rest are closed."""
    ledger, state, part.over = part.ledger, part.ledger.state, True
    if not all(call.finished for each in state.rounds[part.scope].all for call in each.calls):
        for waiting, scope in ledger.parked.items():
            if part.scope in state.lineage(scope):
                waiting.cancel()  # Or calls that are in line behind it would wait for ever.
    own = [task for task, call in ledger.calls.items() if part.scope in state.lineage(call.scope)]
    with ledger.working():
        if own:
            await asyncio.wait(own)
        await ledger.flush()
        for event in closing_events(state, part.scope):
            await ledger.record(event)
