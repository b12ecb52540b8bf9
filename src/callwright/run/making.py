"""The live form of calling: records the intent, runs the tool, and records the result."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Any

from callwright import background
from callwright import events as ev
from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import INTERRUPTED, NOT_RUN, Message
from callwright.models.request import Request
from callwright.record import keys
from callwright.redaction import redact, redact_values
from callwright.run.call import Call
from callwright.run.part import Part
from callwright.run.run import whole
from callwright.tools.context import ToolContext
from callwright.tools.edits import BadEdit, check_edit
from callwright.tools.invocation import invoke
from callwright.tools.questions import Question
from callwright.tools.rendering import as_data
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool
from callwright.tools.touches import cleared
from callwright.tools.validation import InvalidArguments


class Maker:
    def __init__(self, part: Part) -> None:
        self.part = part

    async def make(self, call: Call, tool: Tool, *, begun: bool) -> ev.CallFinished | None:
        """None if the tool has asked a question."""
        part, asked = self.part, call.asked
        part.check_wanted()
        arguments = part.ledger.hide_in(call.arguments)
        intent = ev.CallStarted(asked.id, asked.name, arguments, tool.repeatable, tool.author)
        intent.scope, intent.approvers = part.scope, tool.roles
        if not isinstance(tool, RunTool):
            return await self.act(call, tool, intent, begun)
        if not begun and (denied := await call.start(intent, durable=False)):
            return denied
        call.began = time.perf_counter()
        try:
            value = await tool.function(call.run, asked.id, **(call.values or {}))
        except ToolError as error:
            invalid = isinstance(error, InvalidArguments)
            return await call.finish("invalid" if invalid else "error", str(error))
        with part.ledger.working():
            return await call.returned(tool, value)

    async def act(
        self, call: Call, tool: Tool, intent: ev.CallStarted, begun: bool
    ) -> ev.CallFinished | None:
        part, ledger = self.part, self.part.ledger
        context = self._context(call, begun) if tool.signature.wants_context else None
        positional, named = tool.signature.bind(call.values or {}, part.settings.context, context)
        cleaning_up = ledger.closing  # Made from a cancelled workflow's `finally`.

        async def run_tool() -> Any:
            with ledger.span_of(intent.call_id):
                seconds = part.time_for(tool.timeout)
                return await invoke(tool, positional, named, seconds, stays=not tool.repeatable)

        async def execute() -> ev.CallFinished | None:
            if denied := await call.start(intent, durable=not tool.repeatable):
                return denied
            if ledger.cancelled and not cleaning_up:
                outcome: ev.Outcome = "unknown" if begun else "skipped"
                return await call.finish(outcome, INTERRUPTED if begun else NOT_RUN)
            if call.files.found:
                cleared.set(call.files.found)
            call.began = time.perf_counter()
            try:
                if context:
                    context.reply = call.reply()
                early = call.asker == "model" and part.head_starts.claim(tool, call.arguments)
                if early:
                    call.began -= early.seconds
                value = await (early.value(run_tool) if early else run_tool())
            except Question as question:
                await call.ask_midway(question)
                return None
            except ToolError as error:
                await call.files.note_written(ledger)
                unknown = isinstance(error, OutcomeUnknown) and not tool.repeatable
                return await call.finish("unknown" if unknown else "error", str(error))
            await call.files.note_written(ledger, tool.files_for(call.arguments).writes)
            return await call.returned(tool, value)

        try:
            return await ledger.see_through(execute(), intent)
        except asyncio.CancelledError:
            call.abandoned = not ledger.closing
            raise

    def _context(self, call: Call, begun: bool) -> ToolContext:
        part, ledger, id_ = self.part, self.part.ledger, call.asked.id
        loop = asyncio.get_running_loop()

        def report(text: str) -> None:
            progress = ev.ToolProgress(id_, redact(str(text)), scope=part.scope)
            if ledger.watched and not ledger.closed:
                loop.call_soon_threadsafe(ledger.show, progress)

        async def ask(prompt: str, instructions: str | None) -> str:
            messages = [Message("user", ledger.hide(prompt))]
            request = Request(instructions or "", messages, thinking=part.settings.thinking)
            key = part.keys.counted(keys.QUESTION, keys.content_of(id_, request))
            return whole(await call.run.steps.question(call.run, key, request, None)).text

        # On a later attempt, the steps that the first took are its own to use again.
        steps_left = math.inf if begun else part.budget.steps_left()
        about = call.files.made, steps_left, call.run.owner, call.run.metadata
        shared = call.run.sources.attachments, ledger.journal
        return ToolContext(ledger.run_id, id_, report, ask, *about, *shared)

    async def announce(self, call: Call) -> None:
        state = self.part.ledger.state
        asked = state.calls[call.asked.id].request
        if asked and (key := self.part.keys.of(keys.TOLD, asked.id)) not in state.memory:
            with self.part.ledger.working():
                if await call.capabilities.on_pending(
                    call.run, state.as_pending(asked, asked.note)
                ):
                    await self.part.remember(key, True)

    async def look_at_files(self, call: Call, tool: Tool) -> None:
        if tool.touches:
            await call.files.look(self.part.ledger, tool.files_for(call.arguments))

    def read_edit(
        self, call: Call, tool: Tool, edit: dict[str, Any], shown: dict[str, Any]
    ) -> list[str]:
        try:
            arguments = check_edit(tool.signature, edit, shown)
        except BadEdit as error:
            raise ToolError(error.problem) from None
        # The person saw a mask in place of a key. If they left it alone, the key is meant.
        if self.part.ledger.masked and not isinstance(tool, RunTool):
            for name, real in call.asked.arguments.items():
                if name in arguments and real != arguments[name] == redact_values(real, names=True):
                    arguments[name] = real
        return call.read(tool, arguments)

    async def value(self, key: str, compute: Callable[[], Any]) -> Any:
        """Code whose outcome is recorded, though it is no tool."""
        memory = self.part.ledger.state.memory
        if key not in memory:
            with self.part.ledger.working():
                await self.part.remember(key, as_data(await background.call(compute)))
        return memory[key]
