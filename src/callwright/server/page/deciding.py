"""A person's decisions on waiting calls. One that has no effect says so."""

from pydantic import BaseModel
from starlette.requests import Request

from callwright import events as ev
from callwright.errors import ConfigError, RunError
from callwright.hosting.host import Host
from callwright.journal import RunInfo
from callwright.record import decisions, history
from callwright.server.page import edits
from callwright.server.page.requests import Json, body_of, run_of
from callwright.tools.edits import BadEdit


class _Answers(BaseModel):
    approve: dict[str, None] = {}
    edit: dict[str, edits.Changes] = {}
    deny: dict[str, str] = {}
    results: dict[str, str] = {}


class Deciding:
    def __init__(self, host: Host) -> None:
        self._host, self._journal = host, host.journal

    async def form(self, request: Request) -> list[Json]:
        info, pending_id = await run_of(self._host, request), request.query_params.get("id", "")
        return await edits.form(self._host, info, pending_id)

    async def decide(self, request: Request) -> Json:
        info, body = await run_of(self._host, request), await body_of(request, _Answers)
        # Edits are gathered with the rest, so that a call which is also denied is refused.
        given = decisions.gather([*body.approve, *body.edit], body.deny, body.results)
        if not given:
            raise ConfigError("Name a call to approve, to deny or to give a result.")
        await self._host.ask_about(info, {each.id for each in given})
        try:
            for at, decision in enumerate(given):
                if changes := body.edit.get(decision.id):
                    given[at] = await edits.approval(self._host, info, decision.id, changes)
            await self._host.decide(info.id, given)
        except BadEdit as error:
            return {"refused": {"code": error.code, "argument": error.argument, **error.values}}
        except RunError as error:
            await self._check_taken(info, given, refused=type(error) is RunError)
            raise
        await self._check_taken(info, given, refused=False)
        return {}

    async def _check_taken(self, info: RunInfo, given: list[ev.Decided], *, refused: bool) -> None:
        state = await self._journal.call(history.alone, self._journal, info)
        for decision in given:
            request, stands = state.requests.get(decision.id), state.decisions.get(decision.id)
            if stands and refused:
                message = f"{decision.id} was already decided ({stands.verdict}), and that stands."
                raise RunError(message).coded("already_decided", verdict=stands.verdict)
            if request and not (stands or state.is_open(request) or decision.verdict == "deny"):
                error = RunError(f"The run ended before {decision.id} was decided.")
                raise error.coded("call_closed")
