"""What a tab can watch. Each view is read afresh from the journal, whoever wrote to it."""

from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from callwright.errors import RunNotFound
from callwright.hosting.host import Host
from callwright.hosting.records import has_no_writer, is_served, owned
from callwright.journal import RunInfo
from callwright.record.history import is_left_out, later_prompt
from callwright.server.page.conversations import Conversations, open_runs
from callwright.server.page.requests import Json
from callwright.server.page.waiting import Waiting

PAGE = 50

Limit = Annotated[int, Field(ge=1, le=5000)]
Search = Annotated[str, Field(max_length=500)]


class View(BaseModel):
    view: Literal["conversations", "chat", "approvals", "badge", "runs", "run"]
    limit: Limit = PAGE
    search: Search = ""
    status: str = Field("", pattern="^[a-z]*$")
    before: int | None = Field(None, ge=0, lt=2**62)
    # A conversation's, or a run's.
    id: str = ""


class Views:
    """Its methods block."""

    def __init__(self, host: Host, conversations: Conversations) -> None:
        self._host, self._journal = host, host.journal
        self._conversations, self._waiting = conversations, Waiting(host)

    def read(self, owner: str, view: View) -> Json:
        found: Json = getattr(self, f"_{view.view}_view")(owner, view)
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

    def _approvals_view(self, owner: str, view: View) -> Json:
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
        newest_first = sorted(found.values(), key=lambda info: -info.number)
        runs = [
            self._details(info)
            for info in newest_first
            if self._waiting.calls_of(info, dead=self._idleness(info) == "idle")
        ]
        return {"runs": runs[: view.limit], "more": len(runs) > view.limit}

    def _badge_view(self, owner: str, view: View) -> Json:
        waiting = self._approvals_view(owner, view)
        return {"count": len(waiting["runs"]), "more": waiting["more"]}

    def _summary(self, info: RunInfo) -> Json:
        shown = {k: v for k, v in asdict(info).items() if k not in ("lease", "owner")}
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
