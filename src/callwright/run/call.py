"""One call while it is being dealt with: its arguments as they will run, and its result."""

import asyncio
import time
from dataclasses import astuple, dataclass, field
from typing import Any

from callwright import events as ev
from callwright.errors import Diverged, Superseded, ToolError
from callwright.messages import INTERRUPTED, ToolCall
from callwright.record.calls import CallRecord
from callwright.redaction import MASK, redact, redact_error, redact_values
from callwright.result import Source
from callwright.run.call_files import CallFiles
from callwright.run.capability import BoundCall
from callwright.run.dispatch import Capabilities
from callwright.run.limits import Stopped
from callwright.run.part import Part
from callwright.run.run import Run
from callwright.tools.questions import Question, Reply
from callwright.tools.rendering import Rendered, render
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool

MASKED = (
    f"Not run: the arguments hold {MASK}, which stands for a key that is kept out of the run. "
    "A tool that needs the key must get it from the program, as through context=."
)
_MASKED_ANSWER = (
    "Not finished: the answer to its question held a key, which is kept out of the run."
)
_WITHHELD = "The call ran, but its result is withheld: {}"


@dataclass(slots=True)
class Call:
    part: Part
    capabilities: Capabilities
    # For the capabilities.
    run: Run
    asked: ToolCall
    asker: str
    # As JSON, after repair; and as the function takes them.
    arguments: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] | None = None
    files: CallFiles = field(default_factory=CallFiles)
    began: float = 0
    abandoned: bool = False

    @property
    def repaired(self) -> ToolCall:
        return ToolCall(self.asked.id, self.asked.name, self.arguments)

    def bound(self, tool: Tool) -> BoundCall:
        return BoundCall(
            self.asked.id, self.asked.name, self.arguments, tool=tool, asker=self.asker
        )

    def read(self, tool: Tool, arguments: dict[str, Any], *, will_run: bool = True) -> list[str]:
        """Repair comes before checks and approval, so that what is approved is what runs."""
        self.arguments, repairs = tool.signature.validator.check(arguments)
        if will_run and self._holds_mask(tool):
            raise ToolError(MASKED)
        self.values = tool.signature.convert(self.arguments)
        if will_run and tool.precheck:
            tool.precheck(self.values)
        return repairs

    def read_recorded(self, tool: Tool, arguments: dict[str, Any]) -> bool:
        """False if a key in the arguments was masked, and nothing here has the real one."""
        self.arguments = arguments
        try:
            if self._holds_mask(tool):
                given = tool.signature.validator.check(self.asked.arguments)[0]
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

    def _holds_mask(self, tool: Tool) -> bool:
        # The run's own tools only pass text along, to the model or to calls that are checked.
        passes_on = isinstance(tool, RunTool)
        return self.part.ledger.masked and not passes_on and MASK in repr(self.arguments)

    async def ask_person(self, tool: Tool, pending_id: str, note: str, *, unknown: bool) -> None:
        part, (id_, name) = self.part, (self.asked.id, self.asked.name)
        part.check_wanted()
        asked = ev.ApprovalNeeded(pending_id, id_, name, part.ledger.hide_in(self.arguments))
        asked.outcome_unknown, asked.note = unknown, part.ledger.hide(note)
        asked.question, asked.approvers = tool.asks, tool.roles
        timeouts = [t for each in part.lineage() if (t := each.settings.approval_timeout)]
        if timeouts and asked.kind == "approval":
            asked.expires = time.time() + min(timeouts)
        with part.ledger.working():
            found = await self.capabilities.explain(self.run, self.bound(tool))
        asked.sources = tuple(Source(*part.ledger.hide_in([*astuple(each)])) for each in found)
        asked.contents, asked.after = self.files.found, list(self.files.earlier)
        await part.record(asked)

    async def ask_midway(self, question: Question) -> None:
        ledger, (id_, name) = self.part.ledger, (self.asked.id, self.asked.name)
        if ledger.state.has_finished(id_):  # Its agent ended, and closed it.
            raise asyncio.CancelledError
        pending_id = f"{id_}~{len(ledger.state.requests)}"
        asked = ev.ApprovalNeeded(pending_id, id_, name, ledger.hide_in(question.arguments))
        asked.question, asked.midway, asked.state = True, True, ledger.hide_in(question.state)
        await self.part.record(asked)

    def reply(self) -> Reply | None:
        """Raises ToolError if a key in the answer was masked, and nothing here has the real one."""
        ledger = self.part.ledger
        if not ((record := ledger.state.calls.get(self.asked.id)) and record.answered):
            return None
        asked, decision = record.answered
        if decision.verdict == "deny":
            return Reply(asked.state, None, declined=True)
        if decision.masked and decision.id not in ledger.given:
            raise ToolError(_MASKED_ANSWER)
        return Reply(asked.state, ledger.given.get(decision.id, decision.value), declined=False)

    async def start(self, intent: ev.CallStarted, *, durable: bool) -> ev.CallFinished | None:
        """Record the intent. It gives a result instead if the approval has just been taken back."""
        ledger = self.part.ledger
        if not ((record := ledger.state.calls.get(self.asked.id)) and record.decision):
            await self.part.record(intent, durable=durable)
            return None
        with ledger.working():
            async with ledger.deciding:
                if record.stage != "overruled":
                    await self.part.record(intent, durable=durable)
                    return None
        return await self.overrule(record)

    async def overrule(self, record: CallRecord) -> ev.CallFinished:
        """A person has denied the call, or given its result."""
        decision, request = record.decision, record.request
        assert decision and request
        if decision.verdict == "result":
            return await self.finish("ok", render(decision.value))
        if request.question:
            declined = f"The user chose not to answer. {decision.value or ''}"
            return await self.finish("denied", declined.strip())
        reason = f" Their reason: {decision.value}" if decision.value else ""
        if record.started:
            dropped = f"{INTERRUPTED} The user chose not to run it again.{reason}"
            return await self.finish("unknown", dropped)
        who = "the user" if request.approvers is None else "an approver"
        return await self.finish("denied", f"Not run: {who} denied this call.{reason}")

    async def returned(self, tool: Tool, value: Any) -> ev.CallFinished:
        try:
            value = await self.capabilities.after_call(self.run, self.bound(tool), value)
        except (Exception, Stopped) as error:
            # The tool has acted, so this must not look like a call that can be tried again.
            why = error if isinstance(error, ToolError) else "a check on it failed"
            finished = await self.finish("ok", _WITHHELD.format(redact_error(str(why))))
            if isinstance(error, ToolError):
                return finished
            raise
        return await self.finish("ok", render(value))

    async def finish(
        self,
        outcome: ev.Outcome,
        result: Rendered | str,
        repeats: CallRecord | None = None,
        remark: str = "",
    ) -> ev.CallFinished:
        """`repeats` is the earlier call whose result this is, and `remark` tells the model so."""
        id_, ledger = self.asked.id, self.part.ledger
        result = Rendered(result) if isinstance(result, str) else result
        if outcome in ("error", "unknown", "denied") and MASK in redact_error(result.text):
            result, ledger.masking = result._replace(text=redact_error(result.text)), True
        elif ledger.hide(result.text) != result.text:
            result = result.masked()
        if ledger.state.has_finished(id_) and not repeats:  # Its agent ended, and closed it.
            raise asyncio.CancelledError
        event = ev.CallFinished(id_, self.asked.name, outcome, result.text, result.is_json)
        event.media, event.files = result.media, list(self.files.made)
        event.contents = self.files.written
        event.seconds = self.began and time.perf_counter() - self.began
        event.repeats, event.abandoned = repeats.id if repeats else "", self.abandoned
        record = repeats or ledger.state.calls.get(id_)
        shown = _WITHHELD.format("it could not be shown")
        try:
            shown = self.capabilities.show(self.run, id_, result.text)
        finally:  # The call may have acted, so it has its result whatever a capability raises.
            shown = (record.edit_note if record else "") + remark + shown
            event.shown = "" if shown == result.text else ledger.hide(shown) or "(no output)"
            await self._record(event)
        return event

    async def _record(self, event: ev.CallFinished) -> None:
        try:
            await self.part.record(event)
        except Superseded:
            self.part.ledger.unwritten.append(event)
            raise
