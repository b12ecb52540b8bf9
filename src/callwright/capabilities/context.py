"""Keeps what the model sees small: large results, long attachments and a full window."""

from collections.abc import Sequence
from typing import Any

from callwright import background
from callwright.capabilities import BoundCall, Capability, Completion, Opening, Run, Send, Turn
from callwright.capabilities.compaction import TRIGGER, compact
from callwright.capabilities.previews import budget_for, excerpts, preview
from callwright.capabilities.read_result import READ_RESULT
from callwright.capabilities.references import resolve
from callwright.errors import ContextTooLong, ToolError
from callwright.events import Retrying
from callwright.messages import estimate_tokens
from callwright.models.model import Model

_MAX_OVERFLOWS = 3
_MAX_DOCUMENT_TOKENS = 50_000


class ContextManagement(Capability):
    def __init__(self, summarizer: Sequence[Model]) -> None:
        self.models = summarizer

    def tools(self) -> list[Any]:
        return [READ_RESULT]

    async def offer(self, run: Run, names: Sequence[str]) -> Sequence[str]:
        return (*names, READ_RESULT.name) if run.view.held_back else names

    async def abridge(self, opening: Opening) -> dict[str, str]:
        budget = budget_for(opening.limits.result_tokens, opening.window)
        previews = {id_: preview(id_, text, budget) for id_, text in opening.results.items()}
        shown = {id_: text for id_, text in previews.items() if text}
        share = min(opening.window // 3, _MAX_DOCUMENT_TOKENS) // max(1, len(opening.documents))
        for name, pages in opening.documents.items():
            if sum(map(estimate_tokens, pages)) > share:
                shown[name] = await background.in_thread(excerpts, name, pages, opening.text, share)
        return shown

    def show(self, run: Run, call_id: str, text: str) -> str:
        call = run.view.open.get(call_id)
        if call and (tool := run.tools.by_name.get(call.name)) and tool.shown_whole:
            return text
        return preview(call_id, text, budget_for(run.limits.result_tokens, run.window)) or text

    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        return "$result" not in repr(call.arguments)

    def arguments(self, run: Run, call: BoundCall) -> dict[str, Any]:
        if "$result" not in repr(call.arguments) or getattr(call.tool, "verbatim", False):
            return call.arguments
        if not isinstance(resolved := resolve(run.view, call.arguments), dict):
            raise ToolError("Give a reference as one argument's value, not in place of them all.")
        return resolved

    async def ask(self, run: Run, turn: Turn, send: Send) -> Completion:
        view, most = run.view, turn.model.context_window
        models = self.models or (run.router.cheap if run.router else [turn.model])
        if view.tokens + turn.overhead > (window := int(most / view.scale)) * TRIGGER:
            await compact(run, models, window, turn.overhead)
        for _ in range(_MAX_OVERFLOWS):
            try:
                return await send(turn)
            except ContextTooLong as error:
                window = min(most, view.tokens + turn.overhead) * 3 // 4
                await run.record(Retrying(turn.key, turn.model.name, str(error)))
                if not await compact(run, models, window, turn.overhead):
                    raise
        return await send(turn)
