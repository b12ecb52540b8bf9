"""Takes one agent from its prompt to its answer, whether its strategy ends or is stopped."""

import asyncio
import inspect
import json
from dataclasses import dataclass
from typing import Any

from callwright import background
from callwright import events as ev
from callwright.errors import ConfigError, Diverged, ModelError, ToolError
from callwright.messages import FINAL_ANSWER, Message
from callwright.record.closing import closing_events
from callwright.record.conversation import STOP_NOTE
from callwright.redaction import redact
from callwright.run import asking
from callwright.run.limits import Stopped
from callwright.run.run import Run
from callwright.run.setup import Composite, Setup, parameters
from callwright.tools.rendering import render
from callwright.tools.tool import Approval
from callwright.tools.validation import problems_in

# What the last answer may take, once the run's time is up.
_GRACE_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    is_json: bool = False
    # Why the run stopped; empty if it is done.
    reason: str = ""
    # The object itself, where a workflow returned one.
    output: Any = None


def instructions_for(setup: Setup, extra: str = "") -> str:
    typed = f"When you have the answer, give it by calling {FINAL_ANSWER}." if setup.output else ""
    parts = (setup.instructions, extra, getattr(setup.strategy, "guidance", ""), typed)
    return redact("\n\n".join(filter(None, parts)))


async def conduct(run: Run) -> Answer:
    run.trunk = asyncio.current_task()
    with run.ledger.working():
        await run.setup.toolbox.current()
    stop = None
    try:
        value = await run.setup.strategy(run)
        # `return run.call(...)`, without its await, can mean only one thing.
        answer = _as_answer(run, await value if inspect.isawaitable(value) else value)
        if run.conversation.stopping:  # A workflow swallowed it.
            stop = Stopped(run.conversation.stopping, run.scope)
        elif await objection(run, answer):
            return Answer("", reason="rejected")
    except (Stopped, BaseExceptionGroup) as raised:
        stop = _stop_in(raised)
        if stop is None or stop.scope != run.scope:
            raise stop or raised from None
    if stop is None:
        return answer
    text = await _last_answer(run, stop.reason) if stop.text is None else stop.text
    vetoed = text and not run.setup.output and await objection(run, Answer(text))
    return Answer("" if vetoed else text, reason=stop.reason)


def _stop_in(raised: BaseException) -> Stopped | None:
    if isinstance(raised, BaseExceptionGroup):
        return next(filter(None, map(_stop_in, raised.exceptions)), None)
    return raised if isinstance(raised, Stopped) else None


def _as_answer(run: Run, value: Any) -> Answer:
    if isinstance(value, Answer):
        return value
    if run.setup.output:
        text = render([value]).masked().text[1:-1]
        try:
            run.setup.output.parse(text)
        except ToolError as error:
            raise ConfigError(f"What the workflow returned is not its output=. {error}") from None
        return Answer(text, True)
    text, is_json, _ = render("" if value is None else value).masked()
    return Answer(text, is_json, output=value if is_json else None)


def output_of(setup: Setup, text: str, is_json: bool) -> Any:
    if not is_json:
        return None
    try:
        return setup.output.parse(text) if setup.output else json.loads(text)
    except ToolError as error:
        raise Diverged(
            "The run's recorded answer does not fit the agent's output= as it is today: "
            f"{problems_in(error) or error}. Read it with the type that it had, or use a new "
            "run_id."
        ) from None


async def objection(run: Run, answer: Answer) -> str:
    """What the agent's hooks have against an answer. Each answer is judged once."""
    checks = [hooks.before_answer for hooks in run.setup.hooks if hooks.before_answer]
    if not checks:
        return ""
    key = run.digest("review", answer.text)
    if key not in run.ledger.state.memory:
        value = output_of(run.setup, answer.text, True) if answer.is_json else answer.text
        verdict = ""
        with run.ledger.working():
            try:
                for check in checks:
                    if await background.call(check, value) is False:
                        raise ToolError
            except ToolError as veto:
                verdict = str(veto) or "The answer was refused."
            await run.record(ev.Remembered(key, verdict))
    return str(run.ledger.state.memory[key])


async def _last_answer(run: Run, reason: str) -> str:
    ledger, key = run.ledger, f"{run.scope}#last"
    if not run.budget.conversational:
        return ""  # A workflow has no conversation for the model to conclude.
    if (reply := ledger.state.replies.get(key)) is None:
        with ledger.working():
            await _wind_up(run)
            if not run.budget.affords_last_answer(run.view_size):
                return ""
            await run.note(STOP_NOTE.format(reason), key=f"{key}!")
            if run.deadline is not None:
                run.deadline = max(run.deadline, asyncio.get_running_loop().time() + _GRACE_SECONDS)
            try:
                reply = await asking.take_turn(run, key, "none")
            except (ModelError, Stopped):
                return ""  # The named reason matters more than the words.
    return reply.message.text


def _left_open(run: Run) -> bool:
    rounds = run.ledger.state.rounds[run.scope].all
    return not all(call.finished for each in rounds for call in each.calls)


async def _wind_up(run: Run) -> None:
    """The agent's calls in progress finish, and the rest are closed."""
    ledger, run.over = run.ledger, True
    for waiting, scope in ledger.parked.items() if _left_open(run) else ():
        if run.scope in ledger.state.lineage(scope):
            waiting.cancel()  # Or calls that are in line behind it would wait for ever.
    own = [t for t, call in ledger.calls.items() if run.scope in ledger.state.lineage(call.scope)]
    with ledger.working():
        if own:
            await asyncio.wait(own)
        await ledger.flush()
        for event in closing_events(ledger.state, run.scope):
            await ledger.record(event)


async def _conduct_within(run: Run) -> Answer:
    """A workflow may leave branches behind, whose calls must not stay waiting after it."""
    try:
        answer = await conduct(run)
    except ToolError:
        await _wind_up(run)
        raise
    await _wind_up(run)
    return answer


def delegation(setup: Setup, description: str, approval: Approval) -> Composite:
    """An agent as a tool. Its events join the caller's run, under the call's id as their scope."""

    async def delegate(parent: Run, call_id: str, /, task: str) -> Any:
        ledger = parent.ledger
        if call_id not in ledger.state.conversations:
            ledger.hide(setup.instructions)
            prompt = (Message("user", ledger.hide(task)),)
            start = ev.Delegated(setup.name, instructions_for(setup), prompt, parent.scope)
            start.scope = call_id
            await ledger.record(start)
        answer = await _conduct_within(Run(setup, ledger, parent.context, call_id, parent))
        if answer.reason:
            raise ToolError(f"{setup.name} stopped early ({answer.reason}). {answer.text}".rstrip())
        return json.loads(answer.text) if answer.is_json else answer.text

    vars(delegate)["stands_for"] = setup  # Each as_tool() of one agent is the same work.
    task = {
        "type": "string",
        "minLength": 1,
        "description": "The whole task; it sees nothing else.",
    }
    return Composite(
        delegate,
        agent=setup,
        name=setup.name,
        description=description,
        parameters=parameters(["task"], task=task),
        approval=approval,
    )
