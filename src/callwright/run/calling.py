"""The second step: call a tool. state.py and repeats.py have the rules that it follows."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from callwright import background
from callwright import events as ev
from callwright.errors import ConfigError, Diverged, OutcomeUnknown, Superseded, ToolError
from callwright.messages import ALREADY_WAITS, CHANGED, INTERRUPTED, NOT_RUN, ToolCall, to_json
from callwright.record.calls import CallRecord
from callwright.record.kept_files import digest_and_keep
from callwright.record.repeats import (
    CALL_AGAIN,
    Asker,
    identity,
    insisted_on,
    may_act,
    waiting_twin,
)
from callwright.redaction import MASK, redact, redact_error, redact_values
from callwright.run import results
from callwright.run.call_files import CallFiles
from callwright.run.order import Earlier, wait_for
from callwright.run.setup import Composite, is_agent
from callwright.tools.context import ToolContext
from callwright.tools.edits import BadEdit, check_edit
from callwright.tools.invocation import invoke
from callwright.tools.rendering import Rendered, render
from callwright.tools.tool import Tool
from callwright.tools.touches import cleared
from callwright.tools.validation import InvalidArguments, suggest

if TYPE_CHECKING:
    from callwright.run.run import Run

_REUSED = "(This same call was made before and was not run again. Its result was:)\n"
_REUSED_UNLESS = (
    "(This same call was made before and was not run again. Only if you mean a second one, such as "
    'another order or a new check, use call_again(id="{}"). Its result was:)\n'
)
_MASKED = (
    f"Not run: the arguments hold {MASK}, which stands for a key that is kept out of the run. "
    "A tool that needs the key must get it from the program, as through context=."
)


async def perform(
    run: "Run", call: ToolCall, asker: Asker, tool: Tool | None = None
) -> ev.CallFinished:
    ledger = run.ledger
    if record := ledger.state.calls.get(call.id):
        ledger.unclaimed[run.scope].pop(call.id, None)
        if record.finished:
            return record.finished
    await run.check_time()
    tool = tool or run.find_tool(call.name)
    if tool is CALL_AGAIN and (meant := insisted_on(ledger.state, run.scope, call)):
        call, asker, tool = meant, "insisting", run.find_tool(meant.name)
    step = _Call(run, call)
    if record and record.decision and record.decision.verdict != "approve":
        return await step.obey(record, record.decision)
    if tool is None:
        return await step.refuse_name(record)
    try:
        if asker == "model" and not record:  # Data that code passes on may well have more keys.
            tool.signature.check_spelling(call.arguments)
        repairs = [] if record else step.read(tool)
    except ToolError as error:
        return await step.finish("invalid", Rendered(str(error)))
    # Nothing has waited so far, so calls take their places in the order they were asked for.
    with ExitStack() as places:
        twins = step.take_places(places, tool, record, asker)
        if record:
            return await step.carry_on(tool, record)
        if refusal := await step.vet(tool, repairs):
            return refusal
        await wait_for(twins.values())
        return await step.begin(tool, asker)


@dataclass(slots=True)
class _Call:
    run: "Run"
    call: ToolCall
    # As JSON, repaired and with references resolved; and as the function takes them.
    arguments: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] | None = None
    # The earlier call whose result answers this one.
    repeats: CallRecord | None = None
    # Told to the model before a repeat's result.
    remark: str = ""
    files: CallFiles = field(default_factory=CallFiles)
    abandoned: bool = False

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

    def read(self, tool: Tool, edit: dict[str, Any] | None = None) -> list[str]:
        """Repair comes before hooks and approval, so that what is approved is what runs."""
        if self.call.error:
            raise ToolError(self.call.error)
        arguments = self.call.arguments
        if edit is not None:
            # A replay takes an edit as its run did, which may have been with a repair.
            arguments = edit if self.run.stand_in else self._read_edit(tool, edit)
        elif tool.name != "run_plan" and "$result" in repr(arguments):
            arguments = results.resolve(self.run.conversation, arguments)
        self.arguments, repairs = tool.signature.validator.check(arguments)
        # A replay has only the masked form of an edit, and runs no tool with it.
        if self._holds_mask(tool) and not (edit and self.run.stand_in):
            raise ToolError(_MASKED)
        self.values = tool.signature.convert(self.arguments)
        return repairs

    def _read_edit(self, tool: Tool, edit: dict[str, Any]) -> dict[str, Any]:
        request = self.run.ledger.state.calls[self.call.id].request
        assert request
        try:
            arguments = check_edit(tool.signature, edit, request.arguments)
        except BadEdit as error:
            raise ToolError(error.problem) from None
        # The person saw a mask in place of a key. If they left it alone, the key is meant.
        if self.run.ledger.masked and not isinstance(tool, Composite):
            for name, real in self.call.arguments.items():
                if name in arguments and real != arguments[name] == redact_values(real, names=True):
                    arguments[name] = real
        return arguments

    def _holds_mask(self, tool: Tool) -> bool:
        # The run's own tools only pass text along, to the model or to calls that are checked.
        passes_on = isinstance(tool, Composite)
        return self.run.ledger.masked and not passes_on and MASK in repr(self.arguments)

    def take_places(
        self, places: ExitStack, tool: Tool, record: CallRecord | None, asker: Asker
    ) -> Earlier:
        """Gives the equal calls before it in one reply, whose outcome may answer it."""
        run, id_, order = self.run, self.call.id, self.run.ledger.order
        if tool.touches:
            files = tool.files_for(record.present_arguments if record else self.arguments)
            self.files.take_place(places, run.ledger, id_, files)
        if not (asker == "model" and may_act(tool) and len(run.conversation.open) > 1):
            return {}
        alike = run.scope, identity(tool, record.arguments if record else self.arguments)
        return places.enter_context(order.place(id_, (), [alike]))

    async def vet(self, tool: Tool, repairs: list[str]) -> ev.CallFinished | None:
        if repairs:
            await self.run.record(ev.Repaired(self.call.id, list(map(redact, repairs[:20]))))
        try:
            for hook in self._hooks(tool, "before_call"):
                with self.run.ledger.working():
                    if await background.call(hook, self._seen()) is False:
                        raise ToolError("a check refused this call.")
        except ToolError as veto:
            return await self.finish("denied", Rendered(f"Not run: {veto}"))
        return None

    def _hooks(self, tool: Tool, name: str) -> list[Callable[..., Any]]:
        if not self.run.hooks or (isinstance(tool, Composite) and not is_agent(tool)):
            return []
        return [hook for hooks in self.run.hooks if (hook := getattr(hooks, name))]

    def _seen(self) -> ToolCall:
        return ToolCall(self.call.id, self.call.name, deepcopy(self.arguments))

    def _recorded(self) -> dict[str, Any]:
        """The arguments as the record and its readers get them."""
        text = to_json(self.arguments)
        safe = self.run.ledger.hide(text) == text
        return self.arguments if safe else redact_values(self.arguments, names=True)

    async def begin(self, tool: Tool, asker: Asker) -> ev.CallFinished:
        run, call = self.run, self.call
        repaired = ToolCall(call.id, call.name, self.arguments)
        earlier = run.repeats.find(repaired, tool, asker)
        if earlier and (result := earlier.finished) and not await self._outdated(tool, result):
            may_insist = asker == "model" and not result.is_error and earlier.scope == run.scope
            self.repeats = earlier
            self.remark = (_REUSED_UNLESS if may_insist else _REUSED).format(earlier.id)
            outcome: ev.Outcome = "skipped" if result.is_error else "reused"
            return await self.finish(outcome, Rendered(result.text, result.is_json, result.media))
        gated = await self._needs_approval(tool)
        if self.files.earlier and not gated:  # It may yet need it, for a file that they make.
            await wait_for(self.files.earlier.values())
            gated = await self._needs_approval(tool)
        if gated and asker != "workflow" and waiting_twin(run.ledger.state, repaired, tool):
            return await self.finish("skipped", Rendered(ALREADY_WAITS))
        if gated:
            await self._ask_person(call.id)
        return await self._make(tool, begun=False)

    async def _outdated(self, tool: Tool, result: ev.CallFinished) -> bool:
        """The same arguments are another call, once this try has rewritten a file they name."""
        if not tool.touches or result.is_error:
            return False
        await wait_for(self.files.earlier.values())
        reads, writes = tool.files_for(self.arguments)
        state = self.run.ledger.state
        since = max(result.seq, *(state.rounds[s].try_began for s in state.lineage(self.run.scope)))
        return any(state.written.get(str(path), 0) > since for path in (*reads, *writes))

    async def _needs_approval(self, tool: Tool) -> bool:
        if tool.approval is False:
            return False
        with self.run.ledger.working():
            await self._look_at_files(tool)
            return await tool.needs_approval(self.values or {})

    async def _look_at_files(self, tool: Tool) -> None:
        if tool.touches and tool.approval is not False and not self.run.stand_in:
            await self.files.look(self.run.ledger, tool.files_for(self.arguments))

    async def _check_files(self, request: ev.ApprovalNeeded) -> None:
        state = self.run.ledger.state
        if changed := self.files.changed_since(request, state):
            note = ", ".join(changed) + CHANGED
            pending_id = f"{self.call.id}~{len(state.requests)}"
            await self._ask_person(pending_id, request.outcome_unknown, note)

    async def carry_on(self, tool: Tool, record: CallRecord) -> ev.CallFinished:
        """With a call that an earlier writer left waiting or unfinished."""
        if record.request is None:
            assert record.started
            self.arguments = record.started.arguments
            if not (record.started.repeatable and tool.repeatable):
                await self._look_at_files(tool)
                await self._ask_person(record.question, outcome_unknown=True)
        elif record.decision is None:
            await self.run.park()
        elif record.decision.value is None:
            self.arguments = record.request.arguments
        else:
            try:
                edit = self.run.ledger.given.get(record.decision.id) or record.decision.value
                repairs = self.read(tool, edit)
            except ToolError as error:
                await self._refuse_edit(record.request, error)
            if refusal := await self.vet(tool, repairs):
                return refusal
        if self.values is None and not self._read_recorded(tool):
            lost = Rendered(f"{INTERRUPTED} {_MASKED}" if record.started else _MASKED)
            return await self.finish("unknown" if record.started else "invalid", lost)
        await wait_for(self.files.earlier.values())
        await self._look_at_files(tool)
        if record.request:
            await self._check_files(record.request)
        return await self._make(tool, begun=record.started is not None)

    async def _refuse_edit(self, request: ev.ApprovalNeeded, error: ToolError) -> NoReturn:
        """A tool that only a workflow's code knows was not at hand when the edit was made."""
        self.run.ledger.bad_edit = ConfigError(redact(f"{error} The run is still waiting."))
        await self.run.record(replace(request))
        await self.run.park()

    def _read_recorded(self, tool: Tool) -> bool:
        """False if a key in the arguments was masked, and nothing here has the real one."""
        try:
            if self._holds_mask(tool):
                given = tool.signature.validator.check(self.call.arguments)[0]
                if redact_values(given, names=True) == self.arguments:
                    self.arguments = given
                if self._holds_mask(tool):
                    return False
            self.values = tool.signature.read(self.arguments)
        except ToolError as error:
            raise Diverged(
                f"{tool.name} no longer takes the arguments that the run recorded. "
                f"({redact(str(error))}) Restore the tool and resume, or deny the call."
            ) from None
        return True

    async def _ask_person(
        self, pending_id: str, outcome_unknown: bool = False, note: str = ""
    ) -> NoReturn:
        self.run.check_wanted()
        asked = ev.ApprovalNeeded(pending_id, self.call.id, self.call.name, self._recorded())
        asked.outcome_unknown, asked.note = outcome_unknown, note
        asked.contents, asked.after = self.files.found, list(self.files.earlier)
        await self.run.record(asked)
        await self.run.park()

    async def obey(self, record: CallRecord, decision: ev.Decided) -> ev.CallFinished:
        if decision.verdict == "result":
            return await self.finish("ok", render(decision.value))
        reason = f" Their reason: {decision.value}" if decision.value else ""
        if record.started:
            text = f"{INTERRUPTED} The user chose not to run it again.{reason}"
            return await self.finish("unknown", Rendered(text))
        return await self.finish("denied", Rendered(f"Not run: the user denied this call.{reason}"))

    async def _make(self, tool: Tool, *, begun: bool) -> ev.CallFinished:
        run, call = self.run, self.call
        run.check_wanted()
        intent = ev.CallStarted(call.id, call.name, self._recorded(), tool.repeatable)
        intent.scope = run.scope
        if isinstance(tool, Composite):
            if not begun:
                await run.record(intent)
            return await self._conduct(tool)
        if run.stand_in:
            work = run.stand_in.result(run, intent)
            return await run.ledger.see_through(work, intent)
        context = self._context(begun) if tool.signature.wants_context else None
        positional, named = tool.signature.bind(self.values or {}, run.context, context)
        files = context._files if context else []
        cleaning_up = run.ledger.closing  # Made from a cancelled workflow's `finally`.

        async def execute() -> ev.CallFinished:
            await run.record(intent, durable=not tool.repeatable)
            if run.ledger.cancelled and not cleaning_up:
                outcome: ev.Outcome = "unknown" if begun else "skipped"
                return await self.finish(outcome, Rendered(INTERRUPTED if begun else NOT_RUN))
            if run.ledger.spans:
                run.ledger.spans.enter(call.id)
            if self.files.found:
                cleared.set(self.files.found)
            began = time.perf_counter()
            try:
                value = await invoke(tool, positional, named, run.time_for(tool.timeout))
            except ToolError as error:
                unknown = isinstance(error, OutcomeUnknown) and not tool.repeatable
                failure = Rendered(str(error))
                self.files.written = await digest_and_keep(run.ledger, files)
                return await self.finish("unknown" if unknown else "error", failure, began, files)
            writes = tool.files_for(self.arguments).writes
            self.files.written = await digest_and_keep(run.ledger, files, writes)
            return await self._returned(tool, value, began, files)

        try:
            return await run.ledger.see_through(execute(), intent)
        except asyncio.CancelledError:
            self.abandoned = not run.ledger.closing
            raise

    async def _conduct(self, tool: Composite) -> ev.CallFinished:
        began = time.perf_counter()
        try:
            value = await tool.function(self.run, self.call.id, **(self.values or {}))
        except ToolError as error:
            outcome: ev.Outcome = "invalid" if isinstance(error, InvalidArguments) else "error"
            return await self.finish(outcome, Rendered(str(error)), began)
        with self.run.ledger.working():
            return await self._returned(tool, value, began, [])

    def _context(self, begun: bool) -> ToolContext:
        run, call_id, loop = self.run, self.call.id, asyncio.get_running_loop()

        def report(text: str) -> None:
            progress = ev.ToolProgress(call_id, redact(str(text)), scope=run.scope)
            if run.ledger.watched and not run.ledger.closed:
                loop.call_soon_threadsafe(run.ledger.show, progress)

        context = ToolContext(run.id, call_id, report, partial(run.ask_for_tool, call_id))
        # On a later attempt, the steps that the first took are its own to use again.
        context._steps_left = math.inf if begun else run.budget.steps_left()
        return context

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
            text = f"The call ran, but its result is withheld: {redact_error(str(why))}"
            finished = await self.finish("ok", Rendered(text), began, files)
            if isinstance(error, ToolError):
                return finished
            raise
        return await self.finish("ok", render(value), began, files)

    async def finish(
        self,
        outcome: ev.Outcome,
        result: Rendered,
        began: float = 0,
        files: list[str] | None = None,
    ) -> ev.CallFinished:
        call, ledger = self.call, self.run.ledger
        if outcome in ("error", "unknown", "denied") and MASK in redact_error(result.text):
            result, ledger.masking = result._replace(text=redact_error(result.text)), True
        elif ledger.hide(result.text) != result.text:
            result = result.masked()
        record = self.repeats or ledger.state.calls.get(call.id)
        if record and record.finished and not self.repeats:  # Its agent ended, and closed it.
            raise asyncio.CancelledError
        preface = (record.edit_note if record else "") + self.remark
        shown = results.preview(call.id, result.text, self.run.result_budget)
        shown = preface + (shown or result.text) if preface else shown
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
            self.repeats.id if self.repeats else "",
            self.files.written,
            self.abandoned,
        )
        try:
            await self.run.record(event)
        except Superseded:
            ledger.unwritten.append(event)
            raise
        return event
