"""What every journal does.

A run has at most one writer, named by a lease. Each write is refused unless its lease is still
the run's, so a writer that was superseded can record no intent, and hence start no side effect.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from callwright.errors import RunBusy, RunNotFound, Superseded
from callwright.events import (
    Decided,
    Event,
    ModelReplied,
    RunEnded,
    RunFailed,
    RunResumed,
    RunStarted,
)
from callwright.journal.memories import MemoryTable
from callwright.journal.titles import title_of
from callwright.messages import Usage, to_bytes
from callwright.threads import JOURNAL, Job

T = TypeVar("T")
_FIRST_PAGE, _PAGE = 4, 100
# From the first moment until before the second, in Unix seconds.
Period = tuple[float | None, float | None]
# Every time zone's days begin at a multiple of this.
QUARTER_HOUR = 900


@dataclass(slots=True)
class RunInfo:
    """A run at a glance. A "running" run with no live writer was interrupted, or is queued."""

    id: str
    agent: str
    conversation: str
    owner: str
    title: str
    created: float
    updated: float
    # "running", "paused", "done", "stopped" or "failed".
    status: str = "running"
    reason: str = ""
    # The last event's.
    seq: int = 1
    lease: str = ""
    # Rises with each new run, so it orders and pages them.
    number: int = 0
    usage: Usage = field(default_factory=Usage)
    # As JSON, or empty.
    metadata: str = ""

    @classmethod
    def of(cls, start: RunStarted, lease: str) -> "RunInfo":
        text, documents = start.as_sent()
        files = [*documents, *(media.name for media in start.task.media if media.name)]
        title = title_of(text.strip() or ", ".join(files))
        names = (start.run_id, start.agent, start.conversation, start.owner)
        metadata = to_bytes(start.metadata).decode() if start.metadata else ""
        return cls(*names, title, start.time, start.time, lease=lease, metadata=metadata)

    def advance(self, event: Event) -> None:
        self.seq, self.updated = event.seq, event.time
        if isinstance(event, ModelReplied):
            self.usage += event.usage
        elif isinstance(event, (RunResumed, Decided)):
            self.status, self.reason = "running", ""
        elif isinstance(event, RunEnded):
            self.status, self.reason, self.lease = event.status, event.reason, ""
        elif isinstance(event, RunFailed):
            self.status, self.reason, self.lease = "failed", event.error, ""


@dataclass(slots=True)
class ConversationInfo:
    id: str
    # The name that it was given, or else its first run's title.
    title: str
    # Its latest run's, so it orders and pages them.
    number: int


class Extent(NamedTuple):
    """Totals over some runs. Adding to one of them, or deleting one, changes it."""

    runs: int = 0
    events: int = 0
    last_number: int = 0
    last_created: float = 0.0

    def plus(self, info: RunInfo) -> "Extent":
        latest = max(self.last_number, info.number), max(self.last_created, info.created)
        return Extent(self.runs + 1, self.events + info.seq, *latest)


class Journal(ABC):
    """Methods block; from async code, use `await journal.call(journal.read, run_id)`."""

    blocking = True
    # How long a failed write is tried again before the run gives up.
    patience = 3.0

    @cached_property
    def recent(self) -> dict[tuple[str, str], Any]:
        """What readers have worked out from its conversations, kept as long as the journal is."""
        return {}

    @property
    @abstractmethod
    def memories(self) -> MemoryTable: ...

    async def call(self, method: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        if self.blocking:
            return await Job(partial(method, *args, **kwargs), JOURNAL).result()
        return method(*args, **kwargs)

    @abstractmethod
    def create(self, start: RunStarted, *, named: bool, hold: bool = True) -> str | None:
        """A new run's lease (empty unless `hold`), or None if the id is taken.

        `named` says that the caller chose the id, and so may ask for it again.
        """

    @abstractmethod
    def claim(
        self, run_id: str, events: Sequence[Event], *, takeover: bool = False, hold: bool = True
    ) -> str | None:
        """Become the writer and append `events`, atomically and durably.

        None if the run has moved on from the event before them. RunBusy if it has a live writer.
        """

    @abstractmethod
    def append(self, run_id: str, lease: str, event: Event, *, durable: bool = False) -> None:
        """Safe to repeat. A `durable` event survives a power cut; any other, a crash."""

    def check_lasting(self, run_id: str, tool: str) -> None:  # noqa: B027
        """ConfigError if the run's id promises that `tool` acts once, and this cannot keep that."""

    def try_append(self, run_id: str, lease: str, event: Event) -> bool:
        """Append, not durably, if that needs no waiting. An event loop may call this."""
        return False

    @abstractmethod
    def release(self, run_id: str, lease: str) -> None:
        """Stop being the writer, if this lease still is."""

    @abstractmethod
    def read(self, run_id: str, after: int = 0, limit: int | None = None) -> list[Event]: ...

    @abstractmethod
    def info(self, run_id: str) -> RunInfo: ...

    @abstractmethod
    def runs(
        self,
        *,
        limit: int = 50,
        before: int | None = None,
        search: str = "",
        idle_since: float | None = None,
        created: Period = (None, None),
        **equal: str,
    ) -> list[RunInfo]:
        """Newest first, from below the `number` in `before`.

        `search` looks in titles and ids, whatever their case. `equal` filters on agent,
        conversation, owner and status.
        """

    def every(self, *, before: int | None = None, **filters: Any) -> Iterator[RunInfo]:
        """All that `runs` finds, read a page at a time."""
        limit = _FIRST_PAGE  # Many callers want only the latest.
        while page := self.runs(limit=limit, before=before, **filters):
            yield from page
            before, limit = page[-1].number, _PAGE

    @abstractmethod
    def waiting(
        self,
        *,
        limit: int = 50,
        before: int | None = None,
        owner: str | None = None,
        role: str | None = None,
        expired_at: float | None = None,
    ) -> list[RunInfo]:
        """The runs in which a call waits for a person, newest first. See waiting.py for `role`."""

    @abstractmethod
    def totals(self, by: str, created: Period, **equal: str) -> dict[Any, Usage]:
        """`by` is a field that `equal` can filter on, or "quarter" for a count of quarter hours."""

    @abstractmethod
    def conversations(
        self, owner: str, *, limit: int = 50, before: int | None = None, search: str = ""
    ) -> list[ConversationInfo]:
        """The most recently used first, from below the `number` in `before`.

        `search` looks in each one's name and in the titles of all its runs, whatever their case.
        """

    @abstractmethod
    def rename(self, conversation: str, owner: str, name: str) -> None:
        """An empty name brings its first run's title back. RunNotFound if it has no runs."""

    @abstractmethod
    def extent(self, conversation: str, owner: str, before: int | None) -> Extent:
        """Of the conversation's runs below the `number` in `before`."""

    @abstractmethod
    def keep_file(self, run_id: str, digest: str, pieces: Iterable[bytes]) -> None:
        """Store a file for as long as the run stays: whole or, if `pieces` raises, not at all."""

    @abstractmethod
    def kept_file(self, run_id: str, digest: str) -> Iterator[bytes]:
        """Its pieces, if it was kept. They end early if the run is deleted meanwhile."""

    def has_room(self, size: int) -> bool:
        """Whether a file of this many bytes would leave space for the events after it."""
        return True

    @abstractmethod
    def is_live(self, info: RunInfo) -> bool:
        """Whether a process that is still alive is writing the run."""

    @abstractmethod
    def delete(self, run_id: str) -> None:
        """RunBusy if it has a live writer."""

    def close(self) -> None:  # noqa: B027
        """Let go of files and connections. A later use opens them again."""


def not_found(run_id: str) -> RunNotFound:
    return RunNotFound(f"There is no run {run_id!r} in this journal. Check the id and the journal.")


def no_conversation(conversation: str) -> RunNotFound:
    return RunNotFound(f"There is no conversation {conversation!r}. It may have been deleted.")


def busy(run_id: str) -> RunBusy:
    return RunBusy(
        f"Run {run_id} is being worked on. Wait for it to end or, if its process is stuck, "
        "resume it with takeover."
    )


def superseded(run_id: str) -> Superseded:
    return Superseded(f"Another writer took run {run_id} over or cancelled it, so this one stops.")
