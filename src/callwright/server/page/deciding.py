"""A person's decisions on waiting calls. One that has no effect says so."""

from pydantic import BaseModel
from starlette.requests import Request

from callwright.errors import ConfigError, RunError
from callwright.hosting.hosting import Hosting
from callwright.journal import RunInfo
from callwright.record import decisions, history
from callwright.server.page import edits
from callwright.server.page.requests import Json, body_of, query_of
from callwright.tools.edits import BadEdit


class _Answers(BaseModel):
    approve: dict[str, None] = {}
    edit: dict[str, edits.Changes] = {}
    deny: dict[str, str] = {}
    results: dict[str, str] = {}


class Deciding:
    def __init__(self, host: Hosting) -> None:
        self._host, self._journal = host, host.journal

    async def form(self, request: Request) -> list[Json]:
        pending_id = request.query_params.get("id", "")
        info = await self._host.open_to(request.state.caller, query_of(request).run, [pending_id])
        return await edits.form(self._host, info, pending_id)

    async def decide(self, request: Request) -> Json:
        caller, body = request.state.caller, await body_of(request, _Answers)
        # Edits are gathered with the rest, so that a call which is also denied is refused.
        given = decisions.gather([*body.approve, *body.edit], body.deny, body.results)
        ids = {each.id for each in given}
        info = await self._host.open_to(caller, query_of(request).run, ids)
        if not given:
            raise ConfigError("Name a call to approve, to deny or to give a result.")
        await self._host.ask_about(info, ids)
        try:
            for at, decision in enumerate(given):
                if changes := body.edit.get(decision.id):
                    given[at] = await edits.approval(self._host, info, decision.id, changes)
            await self._host.decide(info.id, decisions.signed(given, caller))
        except BadEdit as error:
            return {"refused": {"code": error.code, "argument": error.argument, **error.values}}
        except RunError as error:
            if type(error) is RunError:
                await self._check_undecided(info, ids)
            await self._host.check_taken(info, given)
            raise
        await self._host.check_taken(info, given)
        return {}

    async def _check_undecided(self, info: RunInfo, ids: set[str]) -> None:
        state = await self._journal.call(history.alone, self._journal, info)
        for stands in filter(None, map(state.decisions.get, sorted(ids))):
            message = f"{stands.id} was already decided ({stands.verdict}), and that stands."
            raise RunError(message).coded("already_decided", verdict=stands.verdict)
