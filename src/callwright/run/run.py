"""What strategies and capabilities are written against: the two steps, and little else."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from callwright import events as ev
from callwright.errors import ConfigError, Diverged, ModelError, ToolError
from callwright.journal import Journal
from callwright.messages import FINAL_ANSWER, Message, ToolCall
from callwright.models.model import Model
from callwright.models.offer import NO_TOOLS, Offer
from callwright.models.request import Request
from callwright.models.router import Choice, chain
from callwright.record import keys
from callwright.record.repeats import Asker
from callwright.record.resuming import AsRecorded
from callwright.redaction import redact_values
from callwright.run.output import Answer, Output
from callwright.run.part import Part
from callwright.tools.rendering import as_data
from callwright.tools.tool import Tool
from callwright.tools.toolbox import ToolSet

_OUTPUT_TRIES = 3


@dataclass(frozen=True, slots=True)
class Steps:
    """What a Run leaves to the rest. Each that takes a Run hands it on to the capabilities."""

    turn: Callable[["Run", str, str], Awaitable[ev.ModelReplied]]
    question: Callable[..., Awaitable[ev.ModelReplied]]
    call: Callable[["Run", ToolCall, Asker, Tool | None], Coroutine[Any, Any, ev.CallFinished]]
    find_tool: Callable[[str], Tool | None]
    value: Callable[[str, Callable[[], Any]], Awaitable[Any]]
    objection: Callable[["Run", Answer], Awaitable[str]]


class Run:
    """One agent's part in one run. A workflow uses `prompt`, `ask`, `call` and `remember`."""

    def __init__(self, part: Part, steps: Steps, for_capabilities: "Run | None" = None) -> None:
        self.part, self.steps, self._for_capabilities = part, steps, for_capabilities
        self.id, self.scope, self.view = part.ledger.run_id, part.scope, part.view
        self.prompt = part.view.task.text
        self.limits, self.router = part.settings.limits, part.settings.router
        self.memory: Mapping[str, Any] = part.ledger.state.memory
        self.sources, self.context = part.ledger.state.sources, part.settings.context
        self.owner, self.metadata = part.ledger.state.start.owner, part.ledger.state.start.metadata
        # The task that the strategy runs in. Any other is a branch of it.
        self._trunk = asyncio.current_task() if for_capabilities else None
        self._as_recorded = AsRecorded()
        self._wrapped: dict[Any, Tool] = {}

    @property
    def tools(self) -> ToolSet:
        """The agent's tools, with `by_name`, `specs` and `search`."""
        return self.part.settings.toolbox.latest

    @property
    def window(self) -> int:
        """The model's context window, in tokens."""
        return self.part.model.context_window

    @property
    def model(self) -> Model:
        """The model that took the last turn."""
        return self.part.model

    @property
    def journal(self) -> Journal:
        """The journal that records the run."""
        return self.part.ledger.journal

    @property
    def _lent(self) -> "Run":
        return self._for_capabilities or self

    async def turn(self, tool_choice: str = "auto") -> ev.ModelReplied:
        """The model's next message, which holds text or calls."""
        while True:
            reply = await self.steps.turn(self._lent, self.part.keys.following(), tool_choice)
            if reply.message.text or reply.message.calls:
                return reply

    async def call_all(self, calls: Sequence[ToolCall]) -> list[ev.CallFinished]:
        """Make the calls of a model's reply, and give their results in order."""
        steps = (self.steps.call(self._lent, call, "model", None) for call in calls)
        return await self.part.ledger.together(*steps)

    async def note(self, text: str, *, lesson: bool = False, private: bool = False) -> None:
        """Tell the model something, in the user's role. A `private` note is for this agent alone,
        so neither a hand-over nor `Result.messages` passes it on."""
        await self.part.note(self.part.keys.following(), text, lesson=lesson, private=private)

    async def objection(self, answer: Answer) -> str:
        """What the agent's capabilities have against an answer."""
        return await self.steps.objection(self._lent, answer)

    async def ask(
        self,
        prompt: str,
        instructions: str | None = None,
        *,
        output: Any = None,
        model: Choice | None = None,
        allow_cut_off: bool = False,
    ) -> Any:
        """One question, outside the conversation and without tools: text, or an `output`."""
        settings, typed = self.part.settings, None if output is None else Output(output)
        if instructions is None and settings.find_instructions:  # They are part of the key.
            key = self.part.keys.of(keys.KEPT, ["instructions", settings.name])
            instructions = await self.steps.value(key, lambda: settings.instructions)
        instructions = settings.instructions if instructions is None else instructions
        messages = [Message("user", self.part.ledger.hide(prompt))]
        offer, choice = (Offer([typed.tool.spec]), FINAL_ANSWER) if typed else (NO_TOOLS, "auto")
        for _ in range(_OUTPUT_TRIES):
            request = Request(instructions, messages, offer, choice, settings.thinking)
            reply = await self._question(request, None if model is None else chain(model))
            message = reply.message if allow_cut_off else whole(reply)
            try:
                return await typed.read(message) if typed else message.text
            except ToolError as error:
                messages = [*messages, Message("user", f"Your answer was refused. {error}")]
        raise ModelError(
            f"The model gave no valid answer in {_OUTPUT_TRIES} tries. {messages[-1].text}"
        )

    async def _question(self, request: Request, models: list[Model] | None) -> ev.ModelReplied:
        self.part.check_wanted()
        key = self.part.keys.counted(keys.QUESTION, keys.content_of("", request))
        if recorded := self.part.ledger.state.replies.get(key):
            await self._as_before(recorded)
        return recorded or await self.steps.question(self._lent, key, request, models)

    async def call(self, tool: Callable[..., Any] | str, /, **arguments: Any) -> Any:
        """A tool's result as JSON data, the same live and on resume. Failure raises ToolError."""
        part, ledger = self.part, self.part.ledger
        part.check_wanted()
        chosen = await self._choose(tool)
        name, plain = tool if isinstance(tool, str) else chosen.name, as_data(arguments)
        if not chosen.repeatable:
            ledger.journal.check_lasting(self.id, name)
        key = part.keys.counted(keys.CALL, keys.signature(name, redact_values(plain, names=True)))
        call = ToolCall(key, name, plain)
        if key not in ledger.state.calls:
            await part.check_time()
            in_branch = asyncio.current_task() is not self._trunk
            with ledger.working():
                await ledger.backlog.before_call(part.scope, call, chosen, in_branch=in_branch)
        recorded = ledger.state.has_finished(key)
        result = await self.steps.call(self._lent, call, "workflow", chosen)
        if recorded:
            await self._as_before(result)
        if result.is_error:
            raise ToolError(result.text)
        return result.value

    async def remember(self, name: str, compute: Callable[[], Any]) -> Any:
        """A value, such as the time, that is worked out once and then read from the record."""
        self.part.check_wanted()
        return await self.steps.value(self.part.keys.counted(keys.VALUE, name), compute)

    async def record(self, event: ev.Compacted | ev.Remembered | ev.Retrying) -> None:
        """Add an event to the run's record."""
        if not isinstance(event, ev.Compacted | ev.Remembered | ev.Retrying):
            raise ConfigError("run.record() takes a Compacted, a Remembered or a Retrying.")
        await self.part.record(event)

    async def stop(self, reason: str, text: str | None = None) -> NoReturn:
        """End with `text` or, without it, with whatever answer the model can give now."""
        await self.part.stop(reason, text)

    async def _as_before(self, recorded: ev.Event) -> None:
        """A recorded step would otherwise end at once, and the workflow might go another way."""
        with self.part.ledger.working():
            if isinstance(recorded, ev.CallFinished) and recorded.abandoned:
                await asyncio.sleep(recorded.seconds)
            if asyncio.current_task() is not self._trunk:
                await self._as_recorded.wait(recorded.seq)

    async def _choose(self, tool: Callable[..., Any] | str) -> Tool:
        with self.part.ledger.working():
            tools = await self.part.settings.toolbox.current()
        if isinstance(tool, str):
            if not (named := tools.whole.by_name.get(tool) or self.part.strategy_tools.get(tool)):
                raise Diverged(f"The workflow calls {tool!r}, which is none of the agent's tools.")
            return named
        if tool not in self._wrapped:
            self._wrapped[tool] = tools.for_function(tool)
        return self._wrapped[tool]


class CapabilityRun(Run):
    """A capability is not asked again about a recorded step, so its own steps cannot be told
    apart by their order. One name has one value in a run, and one question has one answer."""

    def __init__(self, part: Part, steps: Steps) -> None:
        super().__init__(part, steps)
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def _question(self, request: Request, models: list[Model] | None) -> ev.ModelReplied:
        # The stored form of the key names the first use that such questions had.
        key = self.part.keys.of(keys.QUESTION, keys.content_of("summary", request)) + "_1"
        async with self._locks[key]:
            return await self.steps.question(self, key, request, models, by_capability=True)

    async def remember(self, name: str, compute: Callable[[], Any]) -> Any:
        async with self._locks[key := self.part.keys.of(keys.KEPT, name)]:
            return await self.steps.value(key, compute)

    async def note(self, text: str, *, lesson: bool = False, private: bool = False) -> None:
        if self.view.open:
            raise ConfigError("A note cannot come between calls and their results. Use offer().")
        key = self.part.keys.of(keys.KEPT, ["note", text])
        await self.part.note(key, text, lesson=lesson, private=private)

    async def call(self, tool: Callable[..., Any] | str, /, **arguments: Any) -> Any:
        raise ConfigError("A capability calls no tool. Read data through run.remember().")


def whole(reply: ev.ModelReplied) -> Message:
    if reply.truncated:
        raise ModelError("The reply was cut off. Ask for less, or raise Model(max_tokens=...).")
    return reply.message
