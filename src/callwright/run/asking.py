"""The first step: ask the model. Its reply comes from a Sender, which is live or replayed."""

from collections.abc import Sequence

from callwright import events as ev
from callwright.models.model import Model
from callwright.models.request import Request
from callwright.models.router import Situation
from callwright.record.keys import NOTE_BEFORE
from callwright.run.dispatch import Capabilities
from callwright.run.limits import advice
from callwright.run.offering import Offering
from callwright.run.part import Part
from callwright.run.run import Run
from callwright.run.sending import Sender


class Asking:
    def __init__(
        self, part: Part, capabilities: Capabilities, offering: Offering, sender: Sender
    ) -> None:
        self._part, self._capabilities = part, capabilities
        self._offering, self._sender = offering, sender
        self._in_turn = False

    async def turn(self, run: Run, key: str, tool_choice: str) -> ev.ModelReplied:
        """The conversation's next message: from the record or, limits allowing, from the model."""
        part, ledger = self._part, self._part.ledger
        part.budget.conversational = True
        if recorded := ledger.state.replies.get(key):
            return recorded
        part.check_wanted()
        await part.check_time()
        if ledger.backlog.unclaimed[part.scope]:
            with ledger.working():
                await ledger.backlog.before_turn(part.scope)
        await self._capabilities.check_stops(run)
        await part.admit(part.view_size)
        with part.budget.spending(), ledger.working():
            if warning := advice(part.settings.limits, part.view):
                await part.note(key + NOTE_BEFORE, warning)
            return await self.admitted_turn(run, key, tool_choice)

    async def admitted_turn(self, run: Run, key: str, tool_choice: str) -> ev.ModelReplied:
        part, view, self._in_turn = self._part, self._part.view, True
        try:
            if self._capabilities.defining["instructions"] and not view.instructed:
                more = await self._capabilities.instructions(run)
                await part.record(ev.Instructed(part.ledger.hide(more)))
            offer = await self._offering.current(run)
            situation = Situation(run.prompt, view.has_media, view.tokens, view.stumbles)
            models = await self._route(situation)
            return await self._sender.turn(run, key, models, offer, tool_choice)
        finally:
            self._in_turn = False

    async def question(
        self,
        run: Run,
        key: str,
        request: Request,
        models: Sequence[Model] | None,
        *,
        by_capability: bool = False,
    ) -> ev.ModelReplied:
        """A request that is recorded and counted, but is no part of the conversation."""
        part, first = self._part, request.messages[0]
        if recorded := part.ledger.state.replies.get(key):
            return recorded
        # What a capability asks for a turn, or about the last answer, goes with that.
        if not (by_capability and (self._in_turn or part.view.stopping)):
            await part.check_time()
            if not by_capability:
                await self._capabilities.check_stops(run)
            await part.admit(sum(message.tokens for message in request.messages))
        with part.budget.spending(), part.ledger.working():
            situation = Situation(first.text, bool(first.media), first.tokens)
            return await self._sender.question(key, models or await self._route(situation), request)

    async def _route(self, situation: Situation) -> Sequence[Model]:
        if (router := self._part.settings.router) is None:
            return self._part.settings.models
        models, reason = router.choose(situation)
        await self._part.record(ev.Routed(models[0].name or "local", reason))
        return models
