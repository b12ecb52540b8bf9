"""The second step: call a tool. state.py has the rules that keep a side effect from repeating."""

import asyncio
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from callwright import background
from callwright import events as ev
from callwright.errors import Diverged, OutcomeUnknown, ToolError
from callwright.messages import INTERRUPTED, ToolCall, to_json
from callwright.redaction import redact
from callwright.run import results
from callwright.run.conversation import signature
from callwright.run.setup import Composite
from callwright.run.state import CallRecord
from callwright.tools.context import ToolContext
from callwright.tools.invocation import invoke
from callwright.tools.rendering import Rendered, render
from callwright.tools.tool import Tool
from callwright.tools.validation import InvalidArguments, suggest

if TYPE_CHECKING:
    from callwright.run.run import Run


async def perform(run: "Run", call: ToolCall, tool: Tool | None = None) -> ev.CallFinished:
    record = run.ledger.state.calls.get(call.id)
    if record and record.finished:
        return record.finished
    await run.check_time()
    tool = tool or run.find_tool(call.name)
    step = _Call(run, call)
    if record and record.decision and record.decision.verdict != "approve":
        return await step.obey(record, record.decision)
    if tool is None:
        return await step.refuse_name(record)
    if record:
        step.arguments, gated = record.arguments, record.reviewed
    else:
        with run.ledger.working():
            if refusal := await step.check(tool):
                return refusal
            gated = tool.approval is not False and await tool.needs_approval(step.values or {})
    if not gated:
        return await step.proceed(tool, gated)
    async with run.ledger.gates.setdefault(signature(call.name, step.arguments), asyncio.Lock()):
        return await step.proceed(tool, gated)


@dataclass(slots=True)
class _Call:
    run: "Run"
    call: ToolCall
    # As JSON, repaired and with references resolved; and as the function takes them.
    arguments: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] | None = None
    # Told to the model before the result.
    preface: str = ""

    async def refuse_name(self, record: CallRecord | None) -> ev.CallFinished:
        name, conversation = self.call.name, self.run.conversation
        if record or (self.call.id in self.run.ledger.inherited and name in conversation.specs):
            raise Diverged(
                f"The run is in the middle of a call to {name}, and the agent no longer has that "
                "tool. Put it back and resume; nothing recorded was lost."
            )
        names = [*self.run.setup.toolbox.latest.specs, *self.run.builtins]
        advice = suggest(name, names) if names else "there are no tools, so answer in words"
        return await self.finish("invalid", Rendered(f"There is no tool {name!r}; {advice}."))

    async def check(
        self, tool: Tool, edited: dict[str, Any] | None = None
    ) -> ev.CallFinished | None:
        """Repair comes before hooks and approval, so that what is approved is what runs."""
        run, call = self.run, self.call
        arguments = call.arguments if edited is None else edited
        try:
            if call.error:
                raise ToolError(call.error)
            if tool.name != "run_plan" and "$result" in repr(arguments):
                arguments = results.resolve(run.conversation, arguments)
            self.arguments, repairs = tool.signature.validator.check(arguments)
            self.values = tool.signature.convert(self.arguments)
        except ToolError as error:
            return await self.finish("invalid", Rendered(redact(str(error))))
        if repairs:
            await run.record(ev.Repaired(call.id, repairs[:20]))
        try:
            for hook in self._hooks(tool, "before_call"):
                if await background.call(hook, self._seen()) is False:
                    raise ToolError("a check refused this call.")
        except ToolError as veto:
            return await self.finish("denied", Rendered(redact(f"Not run: {veto}")))
        return None

    def _hooks(self, tool: Tool, name: str) -> list[Callable[..., Any]]:
        if not self.run.hooks or (isinstance(tool, Composite) and not tool.hooked):
            return []
        return [hook for hooks in self.run.hooks if (hook := getattr(hooks, name))]

    def _seen(self) -> ToolCall:
        return ToolCall(self.call.id, self.call.name, deepcopy(self.arguments))

    async def proceed(self, tool: Tool, gated: bool) -> ev.CallFinished:
        run, state = self.run, self.run.ledger.state
        record = state.calls.get(self.call.id)
        fresh = state.settled and not (record and record.started)
        if fresh and (earlier := state.settled.get(signature(self.call.name, self.arguments))):
            return await self._reuse(earlier)
        if record is None:
            if gated:
                await self._ask_person(self.call.id, outcome_unknown=False)
        elif record.request:
            if record.decision is None:
                await run.ledger.park()
            self.arguments = record.request.arguments
            if (edited := record.decision.value) is not None:
                self.preface = f"(The user changed the arguments to {to_json(edited)}.)\n"
                with run.ledger.working():
                    if refusal := await self.check(tool, edited):
                        return refusal
        elif record.started:
            self.arguments = record.started.arguments
            if not (record.started.repeatable and tool.repeatable):
                await self._ask_person(f"{self.call.id}.{record.attempts}", outcome_unknown=True)
        if self.values is None:
            self.values = self._convert_recorded(tool)
        if isinstance(tool, Composite):
            return await self._conduct(tool, begun=bool(record and record.started))
        return await self._start(tool)

    def _convert_recorded(self, tool: Tool) -> dict[str, Any]:
        try:
            return tool.signature.read(self.arguments)
        except ToolError as error:
            raise Diverged(
                f"{tool.name} no longer takes the arguments that the run recorded. ({error}) "
                "Restore the tool and resume, or deny the call."
            ) from None

    async def _ask_person(self, pending_id: str, *, outcome_unknown: bool) -> NoReturn:
        call = self.call
        await self.run.record(
            ev.ApprovalNeeded(pending_id, call.id, call.name, self.arguments, outcome_unknown)
        )
        await self.run.ledger.park()

    async def obey(self, record: CallRecord, decision: ev.Decided) -> ev.CallFinished:
        if decision.verdict == "result":
            return await self.finish("ok", render(decision.value).masked())
        reason = f" Their reason: {decision.value}" if decision.value else ""
        if record.started:
            text = f"{INTERRUPTED} The user chose not to run it again.{reason}"
            return await self.finish("unknown", Rendered(text))
        return await self.finish("denied", Rendered(f"Not run: the user denied this call.{reason}"))

    async def _reuse(self, earlier: ev.CallFinished) -> ev.CallFinished:
        self.preface = "(This same call was made before and was not run again. Its result was:)\n"
        outcome: ev.Outcome = "skipped" if earlier.is_error else "reused"
        return await self.finish(outcome, Rendered(earlier.text, earlier.is_json, earlier.media))

    async def _conduct(self, tool: Composite, begun: bool) -> ev.CallFinished:
        run, call = self.run, self.call
        if not begun:
            await run.record(ev.CallStarted(call.id, call.name, self.arguments, repeatable=True))
        began = time.perf_counter()
        try:
            value = await tool.function(run, call.id, **(self.values or {}))
        except ToolError as error:
            outcome: ev.Outcome = "invalid" if isinstance(error, InvalidArguments) else "error"
            return await self.finish(outcome, Rendered(redact(str(error))), began)
        with run.ledger.working():
            return await self._returned(tool, value, began, [])

    async def _start(self, tool: Tool) -> ev.CallFinished:
        run, call = self.run, self.call
        intent = ev.CallStarted(call.id, call.name, self.arguments, tool.repeatable)
        if run.stand_in:
            return await run.ledger.see_through(run.stand_in.result(run, intent))
        context = self._context() if tool.signature.wants_context else None
        positional, named = tool.signature.bind(self.values or {}, run.context, context)
        files = context._files if context else []

        async def execute() -> ev.CallFinished:
            await run.record(intent, durable=not tool.repeatable)
            if run.ledger.spans:
                run.ledger.spans.enter(call.id)
            began = time.perf_counter()
            try:
                value = await invoke(tool, positional, named, run.time_for(tool.timeout))
            except ToolError as error:
                unknown = isinstance(error, OutcomeUnknown) and not tool.repeatable
                failure = Rendered(redact(str(error)))
                return await self.finish("unknown" if unknown else "error", failure, began, files)
            return await self._returned(tool, value, began, files)

        return await run.ledger.see_through(execute())

    def _context(self) -> ToolContext:
        run, call_id, loop = self.run, self.call.id, asyncio.get_running_loop()

        def report(text: str) -> None:
            progress = ev.ToolProgress(call_id, redact(str(text)), scope=run.scope)
            if run.ledger.watched and not run.ledger.closed:
                loop.call_soon_threadsafe(run.ledger.show, progress)

        return ToolContext(run.id, call_id, report, partial(run.ask_for_tool, call_id))

    async def _returned(
        self, tool: Tool, value: Any, began: float, files: list[str]
    ) -> ev.CallFinished:
        try:
            for hook in self._hooks(tool, "after_call"):
                replacement = await background.call(hook, self._seen(), value)
                value = value if replacement is None else replacement
        except Exception as error:
            # The tool has acted, so this must not look like a call that can be tried again.
            why = error if isinstance(error, ToolError) else "a check on it failed"
            text = redact(f"The call ran, but its result is withheld: {why}")
            finished = await self.finish("ok", Rendered(text), began, files)
            if isinstance(error, ToolError):
                return finished
            raise
        return await self.finish("ok", render(value).masked(), began, files)

    async def finish(
        self,
        outcome: ev.Outcome,
        result: Rendered,
        began: float = 0,
        files: list[str] | None = None,
    ) -> ev.CallFinished:
        call = self.call
        shown = results.preview(call.id, result.text, self.run.result_budget)
        shown = self.preface + (shown or result.text) if self.preface else shown
        event = ev.CallFinished(
            call.id,
            call.name,
            outcome,
            result.text,
            result.is_json,
            shown,
            result.media,
            list(files or ()),
            began and time.perf_counter() - began,
        )
        await self.run.record(event)
        return event
