"""Puts each question of the core to the capabilities that answer it, in their order."""

import asyncio
import inspect
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, TypeVar

from callwright.errors import ConfigError, ToolError
from callwright.messages import ToolCall, copied
from callwright.models.draft import Completion
from callwright.models.turn import Send, Turn
from callwright.redaction import redact_error
from callwright.result import Pending, Source
from callwright.run.capability import Answered, BoundCall, Capability, Interrupt, Opening
from callwright.run.run import Run
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool

T = TypeVar("T")
METHODS = {name: f for name, f in vars(Capability).items() if inspect.isfunction(f)}
INHERITED = ("may_start_early", "judge_call", "after_call", "should_stop", "on_pending")
_BEFORE_A_CALL = ("ask", "may_start_early", "arguments", "judge_call")
_TELLING_SECONDS = 30
_RETURNS: dict[str, tuple[Any, str]] = {
    "tools": (Iterable, "a list of tools"),
    "abridge": (Mapping, "a dict of texts"),
    "instructions": (str | None, "text"),
    "should_stop": (str, "a reason as text, or None"),
    "offer": (list | tuple, "a list of names"),
    "ask": (Completion, "what `await send(turn)` gave"),
    "may_start_early": (bool, "True or False"),
    "arguments": (dict, "a dict of arguments"),
    "judge_call": (Interrupt | Answered, "Interrupt(note) or None. To refuse, raise ToolError"),
    "explain": (list | tuple, "a list of Source objects"),
    "show": (str, "text"),
    "judge_answer": (type(None), "None. To refuse, raise ToolError"),
}


def defines(capability: Capability, method: str) -> bool:
    return getattr(type(capability), method) is not METHODS[method]


class Capabilities:
    def __init__(self, own: Iterable[Capability]) -> None:
        self.own = tuple(own)
        self.defining = {name: [c for c in self.own if defines(c, name)] for name in METHODS}
        self.defining["may_start_early"] = [
            each for each in self.own if any(defines(each, name) for name in _BEFORE_A_CALL)
        ]
        given = [(each, t) for each in self.own for t in _returned(each.tools(), each, "tools")]
        self.tools = [t for _, t in given if type(t) is not RunTool]
        self.run_tools = {t.name: t for _, t in given if type(t) is RunTool}
        self._listed = [t.name for c, t in given if type(t) is RunTool and not defines(c, "offer")]
        # From the agents above, outermost first, each with the run of its own agent.
        self.inherited: dict[str, list[tuple[Capability, Run]]] = {}

    def under(self, parent: "Capabilities", run: Run) -> "Capabilities":
        """These, for an agent that `run` has handed a task."""
        within = copy(self)
        within.inherited = {
            name: [pair for pair in parent._covering(name, run) if pair[0].inherited]
            for name in INHERITED
        }
        return within

    def _covering(self, name: str, run: Run) -> list[tuple[Capability, Run]]:
        return [*self.inherited.get(name, ()), *((each, run) for each in self.defining[name])]

    def _judging(
        self, name: str, run: Run, call: BoundCall
    ) -> Iterator[tuple[Capability, Run, BoundCall]]:
        for each, its_run in self._covering(name, run) if type(call.tool) is not RunTool else ():
            about = call.id, call.name, copied(call.arguments)
            yield each, its_run, BoundCall(*about, tool=call.tool, asker=call.asker)

    async def abridge(self, opening: Opening) -> dict[str, str]:
        shown: dict[str, str] = {}
        for each in self.defining["abridge"]:
            shown = {**_returned(await each.abridge(opening), each, "abridge"), **shown}
        return shown

    async def instructions(self, run: Run) -> str:
        giving = self.defining["instructions"]
        texts = [_returned(await each.instructions(run), each, "instructions") for each in giving]
        return "\n\n".join(filter(None, texts))

    async def check_stops(self, run: Run) -> None:
        for each, its_run in sorted(self._covering("should_stop", run), key=lambda p: p[1] != run):
            with run.part.ledger.working():
                reason = await each.should_stop(its_run)
            if reason:
                await its_run.stop(_returned(reason, each, "should_stop"))

    async def offer(self, run: Run, names: Sequence[str]) -> tuple[str, ...]:
        names = (*names, *self._listed)
        for each in self.defining["offer"]:
            names = _returned(await each.offer(run, names), each, "offer")
        return tuple(names)

    def around(self, run: Run, send: Send) -> Send:
        for each in reversed(self.defining["ask"]):
            send = partial(_through, each, run, send)
        return send

    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        return all(
            _returned(each.may_start_early(its_run, seen), each, "may_start_early")
            for each, its_run, seen in self._judging("may_start_early", run, call)
        )

    def arguments(self, run: Run, call: ToolCall, tool: Tool, asker: str) -> dict[str, Any]:
        arguments = call.arguments
        for each in self.defining["arguments"]:
            given = BoundCall(call.id, call.name, dict(arguments), tool=tool, asker=asker)
            arguments = _returned(each.arguments(run, given), each, "arguments")
        return arguments

    async def judge_call(self, run: Run, call: BoundCall) -> Interrupt | Answered | None:
        notes = []
        for each, its_run, seen in self._judging("judge_call", run, call):
            with run.part.ledger.working():
                verdict = await each.judge_call(its_run, seen)
            if isinstance(verdict, Answered):
                return verdict
            if verdict is not None:
                notes.append(str(_returned(verdict, each, "judge_call").note))
        return Interrupt(" ".join(notes)) if notes else None

    async def explain(self, run: Run, call: BoundCall) -> list[Source]:
        found: list[Source] = []
        for each, its_run, seen in self._judging("explain", run, call):
            found += _returned(await each.explain(its_run, seen), each, "explain")
        return found

    async def on_pending(self, run: Run, pending: Pending) -> bool:
        """Whether there was anyone to tell, and all have heard."""
        told = []
        try:
            for each, its_run in self._covering("on_pending", run):
                if each not in told:
                    told.append(each)
                    await asyncio.wait_for(each.on_pending(its_run, pending), _TELLING_SECONDS)
        except Exception as error:  # The call waits whether or not anyone knows.
            log = logging.getLogger("callwright")
            log.warning("on_pending failed in run %r. %s", run.id, redact_error(repr(error)))
            return False
        return bool(told)

    async def after_call(self, run: Run, call: BoundCall, value: Any) -> Any:
        for each, its_run, seen in self._judging("after_call", run, call):
            replacement = await each.after_call(its_run, seen, value)
            if isinstance(replacement, Interrupt):
                raise ConfigError("The call has run by after_call. Interrupt it in judge_call.")
            value = value if replacement is None else replacement
        return value

    def show(self, run: Run, call_id: str, text: str) -> str:
        for each in self.defining["show"]:
            text = _returned(each.show(run, call_id, text), each, "show")
        return text

    async def objection(self, run: Run, answer: Any) -> str:
        try:
            for each in self.defining["judge_answer"]:
                _returned(await each.judge_answer(run, answer), each, "judge_answer")  # type: ignore[func-returns-value]
        except ToolError as refusal:
            return str(refusal) or "The answer was refused."
        return ""


async def _through(capability: Capability, run: Run, send: Send, turn: Turn) -> Completion:
    return _returned(await capability.ask(run, turn, send), capability, "ask")


def _returned(value: T, capability: Capability, method: str) -> T:
    """A check that returned False, say, must not be taken for one that passed."""
    kind, wanted = _RETURNS[method]
    if not isinstance(value, kind):
        name, given = type(capability).__name__, type(value).__name__
        raise ConfigError(f"{name}.{method}() returned {given}, and must return {wanted}.")
    return value
