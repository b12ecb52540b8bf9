"""`Runs`: an application's view of a journal."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime
from itertools import islice
from typing import Any, Literal, TypeVar, get_args, overload

from callwright import events as ev
from callwright.agent import Agent
from callwright.callers import Caller, check_name, read_roles
from callwright.errors import ConfigError, JournalError, RunNotFound
from callwright.hosting.inbox import Inbox, Waiting, open_requests, waiting_runs
from callwright.hosting.records import has_no_writer, owned
from callwright.journal import Journal, RunInfo, open_journal
from callwright.journal.base import QUARTER_HOUR
from callwright.messages import Usage
from callwright.record.holding import withheld
from callwright.record.state import State
from callwright.result import Pending

T = TypeVar("T")
Moment = datetime | date | str | float | None
Status = Literal["running", "paused", "done", "stopped", "failed"]
Grouping = Literal["owner", "agent", "conversation", "status", "day"]

MAX_PAGE = 10_000


class Page(list[T]):
    """Pass `next` as `before=` for the following page. It is None on the last."""

    next: str | None = None


@dataclass(frozen=True)
class RunSummary:
    run_id: str
    agent: str
    owner: str
    conversation: str
    title: str
    status: str
    reason: str
    # Whether it is "running" with no process at work on it: it was cut off, or is queued.
    interrupted: bool
    # In Unix seconds.
    created: float
    updated: float
    usage: Usage
    metadata: dict[str, Any]


@dataclass(frozen=True)
class RunRecord(RunSummary):
    text: str
    pending: list[Pending]
    decisions: list[ev.Decided]
    events: list[ev.Event] = field(repr=False)


@dataclass(frozen=True, slots=True)
class WaitingCall(Pending):
    agent: str = ""
    # When it began to wait, in Unix seconds.
    since: float = 0.0
    metadata: dict[str, Any] = field(default_factory=dict, hash=False)


class Runs:
    """A journal's runs, with their totals and the calls that wait.

    Its methods block. With `owner=`, another owner's runs do not exist.
    """

    def __init__(self, journal: str | os.PathLike[str] | Journal | Agent) -> None:
        if journal is None:
            raise ConfigError("Runs() takes a journal's path or URL, or an agent.")
        self._journal = (
            journal.setup.journal if isinstance(journal, Agent) else open_journal(journal)
        )

    def get(self, run_id: str, *, owner: str | None = None) -> RunRecord:
        """One run, with its answer, waiting calls, decisions and events."""
        info = self._info(run_id, owner)
        state = State([events := self._journal.read(run_id, limit=info.seq)])
        return RunRecord(
            **vars(self._summary(info)),
            text=state.end.text if state.end else "",
            pending=[state.as_pending(each, each.note) for each in open_requests(state)],
            decisions=[event for event in events if isinstance(event, ev.Decided)],
            events=[*map(withheld, events)],
        )

    def pending(
        self,
        *,
        owner: str | None = None,
        roles: str | Iterable[str] | None = None,
        agent: str | None = None,
        limit: int = 100,
        before: str | None = None,
    ) -> Page[WaitingCall]:
        """The calls that wait for a person: all, an owner's, or those for any of some roles."""
        _check_filters(owner=owner, agent=agent)
        wanted, cursor = None if roles is None else read_roles(roles), Cursor.read(before, limit)

        def found() -> Iterator[Waiting]:
            listed = [None] if wanted is None else wanted
            for info in waiting_runs(self._journal, listed, before=cursor.below, owner=owner):
                if agent in (None, info.agent):
                    with suppress(RunNotFound, JournalError):  # It must not hide the others.
                        state = State([self._journal.read(info.id, limit=info.seq)])
                        yield Waiting(info, state, [*filter(is_wanted, open_requests(state))])

        def is_wanted(request: ev.ApprovalNeeded) -> bool:
            return wanted is None or not set(wanted).isdisjoint(request.approvers or ())

        return page_of((pair for each in found() for pair in cursor.calls_of(each)), limit)

    @overload
    def usage(self, by: None = None, **filters: Any) -> Usage: ...
    @overload
    def usage(self, by: Grouping, **filters: Any) -> dict[str, Usage]: ...
    def usage(  # type: ignore[misc]
        self,
        by: Grouping | None = None,
        *,
        owner: str | None = None,
        agent: str | None = None,
        status: Status | None = None,
        since: Moment = None,
        until: Moment = None,
    ) -> Usage | dict[str, Usage]:
        """The total, or one for each owner, agent, conversation, status or local day."""
        if by not in (None, *get_args(Grouping)):
            raise ConfigError(f"by={by!r}: choose from {', '.join(get_args(Grouping))}.")
        equal = _check_filters(owner=owner, agent=agent, status=status)
        field_name = "quarter" if by == "day" else by or "status"
        period = _seconds(since), _seconds(until)
        if by == "conversation" and len(self._journal.totals("owner", period, **equal)) > 1:
            raise ConfigError("Each owner names their own conversations, so pass owner= too.")
        totals = self._journal.totals(field_name, period, **equal)
        if by is None:
            return sum(totals.values(), Usage())
        named: dict[str, Usage] = defaultdict(Usage)
        for key, usage in sorted(totals.items()):
            named[date.fromtimestamp(key * QUARTER_HOUR).isoformat() if by == "day" else key] += (
                usage
            )
        return dict(named)

    def delete(self, run_id: str, *, owner: str | None = None) -> None:
        """RunBusy while a process is at work on it."""
        self._journal.delete(self._info(run_id, owner).id)

    def _info(self, run_id: str, owner: str | None) -> RunInfo:
        if not isinstance(run_id, str):
            raise ConfigError("A run is named by its id, which is text: result.run_id.")
        return self._journal.info(run_id) if owner is None else owned(self._journal, run_id, owner)

    def _summary(self, info: RunInfo) -> RunSummary:
        names = info.id, info.agent, info.owner, info.conversation, info.title
        state = info.status, info.reason, has_no_writer(self._journal, info)
        metadata = json.loads(info.metadata or "{}")
        return RunSummary(*names, *state, info.created, info.updated, info.usage, metadata)

    # Last, since its name hides the built-in one from the annotations after it.
    def list(
        self,
        *,
        status: Status | None = None,
        owner: str | None = None,
        agent: str | None = None,
        conversation: str | None = None,
        since: Moment = None,
        until: Moment = None,
        limit: int = 100,
        before: str | None = None,
    ) -> Page[RunSummary]:
        """Newest first. They began at `since` or later, and before `until`."""
        equal = _check_filters(status=status, owner=owner, agent=agent, conversation=conversation)
        number, period = Cursor.read(before, limit).number, (_seconds(since), _seconds(until))
        found = self._journal.runs(limit=limit + 1, before=number, created=period, **equal)
        return page_of(((f"{info.number}.0", self._summary(info)) for info in found), limit)


@dataclass(frozen=True, slots=True)
class Cursor:
    """The run, and the event in it, that the last page ended with."""

    number: int | None = None
    seq: int = 0

    @classmethod
    def read(cls, text: str | None, limit: int) -> "Cursor":
        if type(limit) is not int or not 0 < limit <= MAX_PAGE:
            raise ConfigError(f"limit= takes a whole number from 1 to {MAX_PAGE:,}.")
        if text is None:
            return cls()
        if not (found := re.fullmatch(r"([0-9]{1,18})\.([0-9]{1,18})", str(text))):
            raise ConfigError("before= takes the `next` of an earlier page.")
        return cls(int(found[1]), int(found[2]))

    @property
    def below(self) -> int | None:
        """Its own run may have more calls."""
        return self.number and self.number + 1

    def calls_of(self, run: Waiting) -> Iterator[tuple[str, WaitingCall]]:
        info, start = run.info, run.state.start

        def place(request: ev.ApprovalNeeded) -> int:
            # A call that its run cut off has no event of its own.
            return request.seq or (run.state.calls[request.call_id].finished or start).seq

        for request in sorted(run.requests, key=place):
            if info.number != self.number or place(request) > self.seq:
                pending = run.state.as_pending(request, request.note)
                parts = {each.name: getattr(pending, each.name) for each in fields(pending)}
                about: dict[str, Any] = {
                    "since": request.time or info.updated,
                    "metadata": start.metadata,
                }
                yield (
                    f"{info.number}.{place(request)}",
                    WaitingCall(**parts | about, agent=info.agent),
                )


async def inbox_page(
    inbox: Inbox, caller: Caller, limit: int, before: str | None
) -> Page[WaitingCall]:
    cursor, found = Cursor.read(before, limit), list[tuple[str, WaitingCall]]()
    async with aclosing(inbox.of(caller, cursor.below)) as runs:
        async for run in runs:
            # A run's metadata is between its owner and the application.
            found += ((at, replace(call, metadata={})) for at, call in cursor.calls_of(run))
            if len(found) > limit:
                break
    return page_of(found, limit)


def page_of(found: Iterable[tuple[str, T]], limit: int) -> Page[T]:
    """Each item comes with its cursor."""
    listed = list(islice(found, limit + 1))
    page = Page(item for _, item in listed[:limit])
    page.next = listed[limit - 1][0] if len(listed) > limit else None
    return page


def _check_filters(**given: str | None) -> dict[str, Any]:
    if given.get("status") not in (None, *get_args(Status)):
        raise ConfigError(f"status={given['status']!r}: choose from {', '.join(get_args(Status))}.")
    equal = {name: value for name, value in given.items() if value is not None}
    for name, value in equal.items():
        check_name(name, value, may_be_empty=True)
    return equal


def _seconds(moment: Moment) -> float | None:
    """A date, or a time with no zone, is local."""
    if moment is None or isinstance(moment, int | float):
        return moment
    try:
        text = moment.isoformat() if isinstance(moment, date) else moment
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, TypeError, OverflowError):
        raise ConfigError(
            f'since= and until= take a date or a time, such as "2026-03-01", not {moment!r:.60}.'
        ) from None
