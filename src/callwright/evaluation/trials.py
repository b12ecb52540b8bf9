"""One case on one agent. It is an ordinary run, so carrying it on repeats no side effect."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from hashlib import blake2b
from typing import Any

from callwright import __version__
from callwright import events as ev
from callwright.agent import control
from callwright.capabilities.built_in import BUILT_IN_TOOLS, is_built_in
from callwright.errors import (
    AuthError,
    BillingError,
    ConfigError,
    JournalError,
    RunError,
    ToolError,
)
from callwright.evaluation.cases import Case
from callwright.evaluation.judging import faults
from callwright.evaluation.output_fields import dotted, expected_fields, field_faults
from callwright.evaluation.results import Trial
from callwright.messages import FINAL_ANSWER, ToolCall
from callwright.record.state import State
from callwright.redaction import redact_error, redact_values
from callwright.result import Result
from callwright.run.dispatch import Capabilities
from callwright.run.driver import Driver
from callwright.run.run import Run
from callwright.run.setup import Setup, agents_within
from callwright.tools.toolbox import Toolbox
from callwright.written_code import RUN_CODE

# No other case would fare better.
_FATAL = (AuthError, BillingError, ConfigError, JournalError, RunError)
_GRACE_SECONDS = 5


class Contestant:
    def __init__(self, name: str, setup: Setup, origin: Sequence[str]) -> None:
        """`origin` says where its code is, and changes when that code does."""
        self.name, self.setup = name, setup
        # Taken now, since a model changes once it has started.
        models = [
            (m.origin, m.base_url, m.thinking, m.small, m.dialect, m.context_window, m.options)
            for m in setup.models
        ]
        strategy = getattr(setup.strategy, "__name__", type(setup.strategy).__name__)
        tools = setup.toolbox.latest.specs
        settings = [name, models, strategy, setup.instructions, setup.limits, setup.thinking, tools]
        prices = [model.price for model in setup.models]
        self._identity = blake2b(ascii([settings, prices, __version__, *origin]).encode())

    @property
    def has_remote_tools(self) -> bool:
        """Known once it has run, and its servers have listed them."""
        toolboxes = (each.toolbox.latest for each in agents_within(self.setup))
        return any(tool.source for tools in toolboxes for tool in tools.by_name.values())

    def run_id(self, case: Case) -> str:
        """The same for as long as the question and the agent's settings and code are."""
        digest = self._identity.copy()
        tools = case.toolbox and case.toolbox.latest.specs
        digest.update(ascii([case.id, case.prompt, tools]).encode())
        return digest.hexdigest()[:16]


async def attempt(contestant: Contestant, case: Case, *, approve: bool) -> Trial:
    setup, run_id = contestant.setup, contestant.run_id(case)
    if case.toolbox:
        plain = Capabilities(filter(is_built_in, setup.capabilities.own))
        setup = replace(setup, toolbox=case.toolbox, strategy=_first_reply, output=None)
        setup = replace(setup, capabilities=plain)
    trial = Trial(case.id, contestant.name, run_id)
    try:
        result = await _drive(control.start(setup, case.prompt, run_id=run_id))
        while approve and (waiting := [c for c in result.pending if c.is_plain_approval]):
            approvals = [ev.Decided(call.id, "approve") for call in waiting]
            result = await _drive(control.reopen(setup, run_id, approvals))
        trial.text, trial.status, trial.reason = result.text, result.status, result.reason
    except Exception as error:
        if isinstance(error, _FATAL) or not getattr(error, "run_id", None):
            raise
        trial.status, trial.reason = "failed", redact_error(f"{type(error).__name__}: {error}")
    state = State([await setup.journal.call(setup.journal.read, run_id)])
    trial.usage, trial.seconds = asdict(state.conversations[""].usage), round(state.active, 3)
    trial.agent = state.conversations[""].agent
    calls = _proposed(state, case.toolbox) if case.toolbox else _made(state)
    trial.calls = redact_values(calls)
    return trial


def judge(trial: Trial, case: Case, setup: Setup) -> Trial:
    fields, wrong = _judge_output(trial, case, setup) if case.expects_output else ({}, [])
    found = faults(case, trial.calls, trial.text) + wrong
    if trial.status == "failed":
        found = [trial.reason]
    elif trial.reason == "outcome_unknown":
        found.insert(0, "a call was interrupted, and may have taken effect; --fresh starts over")
    elif trial.status == "stopped":
        found.insert(0, f"the run stopped early ({trial.reason})")
    elif trial.status == "paused" and found:
        found.insert(
            0,
            "the run ended at a call that needs approval; --yes lets it run, unless it has a note",
        )
    passed = not found if case.is_judged else None
    return replace(trial, group=case.group, faults=found, passed=passed, fields=fields)


def _judge_output(trial: Trial, case: Case, setup: Setup) -> tuple[dict[str, bool], list[str]]:
    """Whether each field is right, and the faults."""
    team = setup.team
    # An older results file does not say who answered, so any type that reads the text will do.
    speakers = [team[trial.agent]] if trial.agent in team else list(team.values())
    readings = []
    for output in (each.output for each in speakers if each.output and trial.status == "done"):
        with suppress(ToolError):
            readings.append(field_faults(case.output, output.parse(trial.text)))
    if not readings:
        who = trial.agent if trial.agent and len(team) > 1 else "the run"
        names = map(dotted, expected_fields(case.output))
        return dict.fromkeys(names, False), [f"{who} gave no typed answer"]
    best = min(readings, key=lambda reading: sum(map(bool, reading.values())))
    wrong = [fault for each in best.values() for fault in each]
    return {name: not each for name, each in best.items()}, wrong


async def _first_reply(run: Run) -> str:
    return (await run.turn(run.part.settings.tool_choice)).message.text


async def _drive(opening: Awaitable[Driver]) -> Result:
    """Ctrl-C puts the run aside, where cancelling it would end it for good."""
    driver = await opening
    running = asyncio.create_task(driver.run())
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        for abandon in (False, True):
            driver.suspend(abandon_calls=abandon)
            await asyncio.wait([running], timeout=_GRACE_SECONDS)
        if running.done() and not running.cancelled():
            running.exception()
        raise


def _proposed(state: State, toolbox: Toolbox) -> list[dict[str, Any]]:
    """The first reply's calls, with the arguments that their tools would have been given."""

    def checked(call: ToolCall) -> dict[str, Any]:
        entry = {"name": call.name, "arguments": call.arguments, "outcome": "malformed"}
        tool = toolbox.latest.by_name.get(call.name)
        if call.error or tool is None:
            return entry | {"error": call.error or "There is no such tool."}
        try:
            arguments, _ = tool.signature.validator.check(call.arguments)
        except ToolError as error:
            return entry | {"error": str(error)}
        return entry | {"arguments": arguments, "outcome": "proposed"}

    replies = (reply for reply in state.replies.values() if not reply.aside)
    return [checked(call) for reply in replies for call in reply.message.calls]


def _made(state: State) -> list[dict[str, Any]]:
    """The agent's own calls, whether the model, a plan, a script or a workflow made them."""
    asked = {c.id: c.arguments for reply in state.replies.values() for c in reply.message.calls}
    scripted = state.scripts or state.conversations[""].functions
    ours, calls = (*BUILT_IN_TOOLS, FINAL_ANSWER, *[RUN_CODE] * bool(scripted)), []
    for call_id, record in state.calls.items():
        if not record.scope and record.name not in ours:
            ended = record.finished
            outcome = ended.outcome if ended else "unknown" if record.started else "waiting"
            arguments = record.arguments or asked.get(call_id, {})
            calls.append({"name": record.name, "arguments": arguments, "outcome": outcome})
            if ended and ended.is_error:
                calls[-1]["error"] = ended.text[:1000]
    return calls
