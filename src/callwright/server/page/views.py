"""What a tab can watch. Each view is read afresh from the journal, whoever wrote to it."""

from collections.abc import Iterable
from contextlib import aclosing, suppress
from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from callwright.callers import Caller
from callwright.errors import JournalError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.hosting.records import has_no_writer, is_served, owned
from callwright.journal import RunInfo
from callwright.record.history import is_left_out, later_prompt
from callwright.server.page.conversations import Conversations, open_runs
from callwright.server.page.event_data import event_data
from callwright.server.page.remembered import Remembered
from callwright.server.page.requests import Json
from callwright.server.page.waiting import Waiting

PAGE, MAX_LISTED = 50, 5000
_WITH_WAITING = ("approvals", "badge")
_SHOWN_TO_APPROVERS = ("id", "number", "agent", "owner")

Limit = Annotated[int, Field(ge=1, le=MAX_LISTED)]
Search = Annotated[str, Field(max_length=500)]


class View(BaseModel):
    view: Literal["conversations", "chat", "approvals", "badge", "runs", "run", "memories", "menu"]
    limit: Limit = PAGE
    search: Search = ""
    status: str = Field("", pattern="^[a-z]*$")
    before: int | None = Field(None, ge=0, lt=2**62)
    # A conversation's, or a run's.
    id: str = ""


class Views:
    """All but `for_approver` block."""

    def __init__(self, host: Hosting, conversations: Conversations, remembered: Remembered) -> None:
        self._host, self._journal, self._remembered = host, host.journal, remembered
        self._conversations, self._waiting = conversations, Waiting(host)

    async def for_approver(self, caller: Caller, views: Iterable[Json]) -> list[Json]:
        """Of another's run they get the calls that they may decide, and who it is for."""
        limits = [each.get("limit", PAGE) for each in views if each.get("view") in _WITH_WAITING]
        most, found = max((n for n in limits if type(n) is int), default=0), list[Json]()
        with suppress(JournalError):  # The views say so.
            async with aclosing(self._host.inbox.of(caller)) as runs:
                while len(found) <= min(most, MAX_LISTED) > 0 and (run := await anext(runs, None)):
                    about = {name: getattr(run.info, name) for name in _SHOWN_TO_APPROVERS}
                    calls = [event_data(each) | {"ended": run.state.final} for each in run.requests]
                    asked = max(each.time for each in run.requests) or run.info.updated
                    found.append(about | {"waiting": calls, "updated": asked})
        return found

    def read(self, owner: str, view: View, others: list[Json]) -> Json:
        """`others` is what `for_approver` gave."""
        more = [others] * (view.view in _WITH_WAITING)
        found: Json = getattr(self, f"_{view.view}_view")(owner, view, *more)
        return found

    def _conversations_view(self, owner: str, view: View) -> Json:
        found = self._journal.conversations(owner, limit=view.limit + 1, search=view.search)
        working = {info.conversation for info in self._journal.every(owner=owner, status="running")}
        items = [
            {"id": each.id, "title": each.title, "working": each.id in working}
            for each in found[: view.limit]
        ]
        return {"conversations": items, "more": len(found) > view.limit}

    def _chat_view(self, owner: str, view: View) -> Json:
        # Read first: a message stops arriving only once its run is in the journal.
        arriving = self._conversations.arriving(owner, view.id)
        found = self._journal.runs(limit=view.limit + 1, conversation=view.id, owner=owner)
        runs = [self._details(info) for info in found[: view.limit]]
        if more := len(found) > view.limit:
            unended = [info.id for info in open_runs(self._journal, owner, view.id)]
        else:
            unended = [run["id"] for run in runs if run["status"] in ("running", "paused")]
        return {"runs": runs, "more": more, "open": unended[:1], "arriving": arriving}

    def _run_view(self, owner: str, view: View) -> Json:
        return self._details(owned(self._journal, view.id, owner))

    def _runs_view(self, owner: str, view: View) -> Json:
        status: Json = {"status": view.status} if view.status else {}
        found = self._journal.runs(
            limit=PAGE + 1, before=view.before, search=view.search, owner=owner, **status
        )
        before = found[PAGE - 1].number if len(found) > PAGE else None
        return {"runs": list(map(self._summary, found[:PAGE])), "before": before}

    def _approvals_view(self, owner: str, view: View, others: list[Json]) -> Json:
        # A run may pause or go on between two of these reads, and must not slip through.
        found = {
            info.id: info
            for info in (
                *self._journal.every(owner=owner, status="running"),
                *self._journal.runs(limit=view.limit + 1, owner=owner, status="paused"),
                *self._journal.runs(limit=PAGE, owner=owner, status="running"),
                *self._journal.runs(limit=PAGE, owner=owner, status="failed"),
                *self._journal.runs(limit=PAGE, owner=owner, status="stopped"),
            )
        }
        runs = others.copy()
        for info in found.values():
            calls = self._waiting.calls_of(info, dead=self._idleness(info) == "idle")
            if own := [call for call in calls if "approvers" not in call]:
                runs.append(self._details(info) | {"waiting": own})
        runs.sort(key=lambda run: -run["number"])
        return {"runs": runs[: view.limit], "more": len(runs) > view.limit}

    def _badge_view(self, owner: str, view: View, others: list[Json]) -> Json:
        waiting = self._approvals_view(owner, view, others)
        return {"count": len(waiting["runs"]), "more": waiting["more"]}

    def _memories_view(self, owner: str, view: View) -> Json:
        return self._remembered.listed(owner, view.limit)

    def _menu_view(self, owner: str, view: View) -> Json:
        return {"memories": self._remembered.is_offered(owner)}

    def _summary(self, info: RunInfo) -> Json:
        shown = {k: v for k, v in asdict(info).items() if k not in ("lease", "owner", "metadata")}
        return shown | {"idle": self._idleness(info)}

    def _details(self, info: RunInfo) -> Json:
        """`later` is the title of the conversation's latest turn, if this one is left behind."""
        run = self._summary(info)
        run["waiting"] = self._waiting.calls_of(info, dead=run["idle"] == "idle")
        run["left_out"] = is_left_out(info)
        unended = info.status not in ("done", "stopped")
        run["later"] = later_prompt(self._journal, info) if unended else ""
        return run

    def _idleness(self, info: RunInfo) -> str:
        """The state of an unfinished run that no process is working on."""
        if self._host.attends(info.id) or not has_no_writer(self._journal, info):
            return ""
        with suppress(RunNotFound):
            if self._journal.info(info.id).seq == info.seq:  # Else its writer has just finished.
                handed_on = not info.lease and is_served(self._journal, info.id)
                return "queued" if handed_on else "idle"
        return ""
