"""`handoffs=`: agents that pass one conversation between them, within one run.

Each in turn runs its own strategy over the same record, under its own limits and those of the first
agent. A resumed run goes through the same hand-overs, since their calls are in the record.
"""

import inspect
import re
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from callwright import events as ev
from callwright.errors import ConfigError, Diverged, ToolError
from callwright.run.answering import Forms, answer, wind_up
from callwright.run.dispatch import INHERITED, Capabilities
from callwright.run.output import Answer
from callwright.run.part import Part
from callwright.run.run import Run
from callwright.run.setup import AgentTool, Setup, instructions_for
from callwright.tools.run_tool import RunTool, parameters

Handoff = AgentTool | str


class _Passed(BaseException):
    """Unwinds a strategy whose agent has made the call `result`."""

    def __init__(self, result: ev.CallFinished) -> None:
        self.result = result


def read_handoffs(own_name: str, given: Iterable[Any]) -> tuple[Handoff, ...]:
    if not isinstance(given, list | tuple):
        raise ConfigError("handoffs= takes a list of agents, or of their names.")
    handoffs = tuple(each.as_tool() if hasattr(each, "as_tool") else each for each in given)
    known: dict[str, Setup | None] = {own_name: None}
    for each in handoffs:
        if not isinstance(each, Handoff) or (isinstance(each, AgentTool) and each.approval):
            raise ConfigError(
                "handoffs= takes agents, their names, or tool(agent, when=..., description=...)."
            )
        for name, member in each.agent.team.items() if isinstance(each, AgentTool) else ():
            if known.setdefault(name, member) is not member:
                raise ConfigError(f"Two agents are named {name!r}. Give each its own name=.")
    if len({*map(tool_name, handoffs)}) < len(handoffs):
        raise ConfigError("Two of handoffs= would have the same tool name. Rename one.")
    return handoffs


def changed_handoffs(setup: Setup, change: Callable[[Setup], Setup]) -> tuple[Any, ...]:
    """Its `handoffs`, with each agent changed. A name leads to one that is changed elsewhere."""
    return tuple(
        each if isinstance(each, str) else each.but(agent=change(each.agent))
        for each in setup.handoffs
    )


def tool_name(handoff: Handoff) -> str:
    return "transfer_to_" + re.sub(r"\W+", "_", _target(handoff))


def _target(handoff: Handoff) -> str:
    return handoff if isinstance(handoff, str) else handoff.agent.name


async def member(first: Setup, name: str, owner: str) -> Setup:
    """One of the team of `first`, which is already as the owner has it."""
    if name == first.name:
        return first
    if name not in first.team:
        raise Diverged(f"The run has gone to the agent {name!r}. Put that back in handoffs=.")
    return await first.team[name].for_run(owner, outer=first.context)


async def next_speaker(first: Setup, last: str, owner: str) -> Setup:
    """The agent that had the conversation `last` keeps it, if this user can still get to it."""
    return await member(first, last, owner) if await _may_reach(first, last, owner) else first


async def _may_reach(first: Setup, wanted: str, owner: str) -> bool:
    """A hand-over by name does not count, or it would be a way around another's `when=`."""
    reached, team = [first.name], first.team
    for name in reached:
        if name == wanted:
            return True
        ways = [each for each in team[name].handoffs if isinstance(each, AgentTool)]
        if any(each.when for each in ways):
            context = (await member(first, name, owner)).context
            ways = [each for each in ways if await each.is_offered(context)]
        reached += [target for target in map(_target, ways) if target not in reached]
    return False


async def _offered(first: Setup, setup: Setup, owner: str) -> list[Handoff]:
    team, offered = first.team, list[Handoff]()
    for each in setup.handoffs:
        if isinstance(each, AgentTool):
            offered += [each] * await each.is_offered(setup.context)
        elif each in team:
            offered += [each] * await _may_reach(first, each, owner)
        elif setup is not first:  # An agent that is run by itself has nobody to hand back to.
            raise ConfigError(
                f"{setup.name} hands over to {each!r}, which is none of: {', '.join(team)}."
            )
    return offered


async def relay(whole: Part, first: Setup, capabilities: Capabilities, forms: Forms) -> Answer:
    ledger, start = whole.ledger, whole.ledger.state.start
    name, passed = (not whole.scope and start.speaker) or first.name, None
    with ledger.working():
        latest = whole.view.agent
        is_lost = latest in first.team and not await _may_reach(first, latest, start.owner)
    if is_lost:  # While the run waited.
        await wind_up(whole)
        return Answer("", reason="not_offered")
    while True:
        with ledger.working():
            setup = await member(first, name, start.owner)
            offered = await _offered(first, setup, start.owner)
        if passed and passed.call_id not in ledger.state.handed_over:
            ledger.hide(setup.instructions)
            system = "" if whole.scope else start.system
            await whole.record(ev.HandedOver(passed.call_id, name, instructions_for(setup, system)))
        part = Part(setup, ledger, whole.scope, whole)
        part.keys, whole.budget.conversational = whole.keys, False
        part.strategy_tools |= {tool_name(each): _tool(first, each, offered) for each in offered}
        watched = replace(setup, strategy=partial(_until_passed, whole, setup))
        try:
            found = await answer(part, watched, _under(first, capabilities, setup), forms)
        except _Passed as raised:
            passed, part.over = raised.result, True
        else:
            whole.holds_words = part.holds_words
            return found
        if passed.call_id not in ledger.state.handed_over:
            await wind_up(part)  # A workflow may have left branches behind.
        name = next(_target(each) for each in setup.handoffs if tool_name(each) == passed.name)


async def _until_passed(whole: Part, setup: Setup, run: Run) -> Any:
    """The agent's own strategy. The rest of the reply that hands over is still its to finish."""
    steps, names = run.steps, {*map(tool_name, setup.handoffs)}
    passed: list[ev.CallFinished] = []

    async def call(*asked: Any) -> ev.CallFinished:
        result = await steps.call(*asked)
        passed.extend([result] * (result.name in names and result.outcome == "ok"))
        return result

    async def turn(*asked: Any) -> ev.ModelReplied:
        if passed:
            raise _Passed(passed[0])
        whole.budget.conversational = True
        return await steps.turn(*asked)

    run.steps = replace(steps, call=call, turn=turn)
    value = await setup.strategy(run)
    value = await value if inspect.isawaitable(value) else value
    if passed:
        raise _Passed(passed[0])
    return value


def _tool(first: Setup, handoff: Handoff, offered: list[Handoff]) -> RunTool:
    name, names = _target(handoff), {*map(tool_name, offered)}

    async def transfer(run: Run, call_id: str, /) -> str:
        chosen = next((call for call in run.view.open.values() if call.name in names), None)
        if chosen and chosen.id != call_id:
            raise ToolError(f"Only one agent can take over, and {chosen.name} came first.")
        return f"Transferred. You are now {name}: carry on with the user's request."

    about = first.team[name].description if isinstance(handoff, str) else handoff.description
    about = f"Hand the conversation to {name}, which answers the user from then on. {about}"
    return RunTool(
        transfer, name=tool_name(handoff), description=about.strip(), parameters=parameters([])
    )


def _under(first: Setup, capabilities: Capabilities, setup: Setup) -> Capabilities:
    """The first agent's checks hold for the whole run. Those on an answer need its type."""
    if setup is first:
        return capabilities
    kinds = [each.output and each.output.kind for each in (first, setup)]
    own, joined = setup.capabilities.defining, copy(setup.capabilities)
    joined.inherited, joined.defining = capabilities.inherited, own.copy()
    for method in (*INHERITED, *["judge_answer"] * (kinds[0] == kinds[1])):
        checks = (c for c in capabilities.defining[method] if c.inherited and c not in own[method])
        joined.defining[method] = [*checks, *own[method]]
    return joined
