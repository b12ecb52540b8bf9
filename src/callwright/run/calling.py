"""The second step: call a tool. It takes a call from its stage in record/calls.py to its result."""

from contextlib import ExitStack
from dataclasses import replace
from typing import NoReturn

from callwright import events as ev
from callwright.errors import ConfigError, Diverged, ToolError
from callwright.messages import ALREADY_ASKS, ALREADY_WAITS, CHANGED, INTERRUPTED, ToolCall
from callwright.record.calls import CallRecord
from callwright.record.keys import identity
from callwright.record.repeats import CALL_AGAIN, Asker, Repeats, insisted_on, may_act, waiting_twin
from callwright.redaction import redact
from callwright.run.call import MASKED, Call
from callwright.run.capability import Answered, Interrupt
from callwright.run.dispatch import Capabilities
from callwright.run.making import Maker
from callwright.run.offering import Offering
from callwright.run.part import Part
from callwright.run.run import Run
from callwright.tools.order import Earlier, wait_for
from callwright.tools.rendering import Rendered, render
from callwright.tools.tool import Tool
from callwright.tools.validation import suggest

_REUSED = "(This same call was made before and was not run again. Its result was:)\n"
_WITHHELD = "Not run: this user may not use this tool."
_LOST = "{} It was not run again: this user may no longer use this tool."
_REUSED_UNLESS = (
    "(This same call was made before and was not run again. Only if you mean a second one, such as "
    'another order or a new check, use call_again(id="{}"). Its result was:)\n'
)


class Calling:
    def __init__(
        self,
        part: Part,
        capabilities: Capabilities,
        offering: Offering,
        repeats: Repeats,
        maker: Maker,
    ) -> None:
        self._part, self._state, self._capabilities = part, part.ledger.state, capabilities
        self._find_tool, self._repeats, self._maker = offering.find_tool, repeats, maker

    async def call(
        self, run: Run, asked: ToolCall, asker: Asker, tool: Tool | None
    ) -> ev.CallFinished:
        part = self._part
        if record := self._state.calls.get(asked.id):
            part.ledger.backlog.unclaimed[part.scope].pop(asked.id, None)
            if record.finished:
                return record.finished
        await part.check_time()
        tool = tool or self._find_tool(asked.name)
        if tool is CALL_AGAIN and (meant := insisted_on(self._state, part.scope, asked)):
            asked, asker, tool = meant, "insisting", self._find_tool(meant.name)
        call = Call(
            part, self._capabilities, run, asked, "model" if asker == "insisting" else asker
        )
        if record and record.stage == "overruled":
            return await call.overrule(record)
        if tool is None and (record or asked.name in part.view.specs):  # It was on offer once.
            tool = part.settings.toolbox.latest.whole.by_name.get(asked.name)
        if tool is None:
            return await self._refuse_name(call, record)
        # Nothing waits before a call has its places, so they are in the order it was asked for.
        with ExitStack() as places:
            if record is None:
                return await self._begin(call, tool, asker, places)
            self._take_places(call, tool, asker, places, record)
            return await self._carry_on(call, tool, record)

    async def _begin(
        self, call: Call, tool: Tool, asker: Asker, places: ExitStack
    ) -> ev.CallFinished:
        """A new call is read, judged, answered from the record if it is a repeat, or let go."""
        try:
            if call.asked.error:
                raise ToolError(call.asked.error)
            if asker == "model":  # Data that code passes on may well have more keys.
                tool.signature.check_spelling(call.asked.arguments)
            given = self._capabilities.arguments(call.run, call.asked, tool, call.asker)
            repairs = call.read(tool, given)
        except ToolError as error:
            return await call.finish("invalid", str(error))
        twins = self._take_places(call, tool, asker, places)
        if isinstance(verdict := await self._judge(call, tool, repairs), ev.CallFinished):
            return verdict
        await wait_for(twins.values())
        if reused := await self._reuse(call, tool, asker):
            return reused
        gated = await self._needs_approval(call, tool, verdict)
        if call.files.earlier and not gated:  # It may yet need it, for a file that they make.
            await wait_for(call.files.earlier.values())
            gated = await self._needs_approval(call, tool, verdict)
        twin = waiting_twin(self._state, call.repaired, tool) if asker != "workflow" else None
        if twin and (gated or twin.is_midway):
            return await call.finish("skipped", ALREADY_ASKS if twin.is_midway else ALREADY_WAITS)
        if not gated:
            return await self._maker.make(call, tool, begun=False) or await self._wait(call)
        await call.ask_person(tool, call.asked.id, verdict.note if verdict else "", unknown=False)
        return await self._wait(call)

    async def _wait(self, call: Call) -> NoReturn:
        """Every wait for a person ends here."""
        await self._maker.announce(call)
        await self._part.park()

    async def _carry_on(self, call: Call, tool: Tool, record: CallRecord) -> ev.CallFinished:
        """With a call that an earlier writer left waiting, approved or started."""
        request, started = None if record.is_midway else record.request, record.started
        if record.stage in ("waiting", "asking"):
            await self._wait(call)
        if started and record.stage == "started" and not (started.repeatable and tool.repeatable):
            call.arguments = started.arguments
            if record.reviewed or tool.approval is not False:
                await self._maker.look_at_files(call, tool)
            await call.ask_person(tool, record.question, "", unknown=True)
            await self._wait(call)
        if await self._is_withheld(tool):
            if started:
                return await call.finish(
                    "unknown", _LOST.format(self._state.interruption_of(record))
                )
            return await call.finish("denied", _WITHHELD)
        if record.stage == "overruled":  # Just now, while this waited.
            return await call.overrule(record)
        if record.edit is not None:
            repairs, call.asker = await self._read_edit(call, tool, record), "person"
            if isinstance(verdict := await self._judge(call, tool, repairs), ev.CallFinished):
                return verdict
        elif not call.read_recorded(tool, record.present_arguments):
            lost = f"{INTERRUPTED} {MASKED}" if started else MASKED
            return await call.finish("unknown" if started else "invalid", lost)
        await wait_for(call.files.earlier.values())
        if (request and request.contents) or tool.approval is not False:
            await self._maker.look_at_files(call, tool)
        if request and (changed := call.files.changed_since(request, self._state)):
            again, note = f"{record.id}~{len(self._state.requests)}", ", ".join(changed) + CHANGED
            await call.ask_person(tool, again, note, unknown=request.outcome_unknown)
            await self._wait(call)
        return await self._maker.make(call, tool, begun=started is not None) or await self._wait(
            call
        )

    async def _refuse_name(self, call: Call, record: CallRecord | None) -> ev.CallFinished:
        name, part = call.asked.name, self._part
        if record or (call.asked.id in part.ledger.backlog.asked and name in part.view.specs):
            raise Diverged(
                f"The run is in the middle of a call to {name}, and the agent no longer has that "
                "tool. Put it back and resume; nothing recorded was lost."
            )
        names = [*part.settings.toolbox.latest.names, *part.strategy_tools]
        advice = suggest(name, names) if names else "there are no tools, so answer in words"
        return await call.finish("invalid", f"There is no tool {name!r}; {advice}.")

    def _take_places(
        self,
        call: Call,
        tool: Tool,
        asker: Asker,
        places: ExitStack,
        record: CallRecord | None = None,
    ) -> Earlier:
        """Gives the equal calls before it in one reply, whose outcome may answer it."""
        part, id_ = self._part, call.asked.id
        if tool.touches:
            files = tool.files_for(record.present_arguments if record else call.arguments)
            call.files.take_place(places, part.ledger, id_, files)
        if not (asker == "model" and may_act(tool) and len(part.view.open) > 1):
            return {}
        alike = part.scope, identity(tool, (record or call).arguments)
        return places.enter_context(part.ledger.order.place(id_, (), [alike]))

    async def _judge(
        self, call: Call, tool: Tool, repairs: list[str]
    ) -> ev.CallFinished | Interrupt | None:
        if repairs:
            await self._part.record(ev.Repaired(call.asked.id, list(map(redact, repairs[:20]))))
        if tool.when and await self._is_withheld(tool):
            return await call.finish("denied", _WITHHELD)
        try:
            verdict = await self._capabilities.judge_call(call.run, call.bound(tool))
        except ToolError as refusal:
            return await call.finish("denied", f"Not run: {refusal}")
        if isinstance(verdict, Answered):
            return await call.finish("reused", render(verdict.value), remark=_REUSED)
        return verdict

    async def _is_withheld(self, tool: Tool) -> bool:
        """A workflow's code can name any tool, and a user may have lost one during a pause."""
        with self._part.ledger.working():
            return not await tool.is_offered(self._part.settings.context)

    async def _reuse(self, call: Call, tool: Tool, asker: Asker) -> ev.CallFinished | None:
        earlier = self._repeats.find(call.repaired, tool, asker)
        if not (earlier and (result := earlier.finished)):
            return None
        if tool.touches and not result.is_error:
            await wait_for(call.files.earlier.values())
            if self._repeats.is_outdated(result, tool.files_for(call.arguments)):
                return None
        is_own = asker in ("model", "script") and earlier.scope == self._part.scope
        may_insist = is_own and not result.is_error
        remark = (_REUSED_UNLESS if may_insist else _REUSED).format(earlier.id)
        again = Rendered(result.text, result.is_json, result.media)
        return await call.finish("skipped" if result.is_error else "reused", again, earlier, remark)

    async def _needs_approval(self, call: Call, tool: Tool, verdict: Interrupt | None) -> bool:
        if tool.approval is False and not verdict:
            return False
        with self._part.ledger.working():
            await self._maker.look_at_files(call, tool)
            context = self._part.settings.context
            return bool(verdict) or await tool.needs_approval(call.values or {}, context)

    async def _read_edit(self, call: Call, tool: Tool, record: CallRecord) -> list[str]:
        """A tool that only a workflow's code knows was not at hand when the edit was made."""
        ledger, request, decision = self._part.ledger, record.request, record.decision
        assert request and decision
        try:
            edit = ledger.given.get(decision.id) or decision.value
            return self._maker.read_edit(call, tool, edit, request.arguments)
        except ToolError as error:
            ledger.bad_edit = ConfigError(redact(f"{error} The run is still waiting."))
        await self._part.record(replace(request))
        return await self._part.park()
