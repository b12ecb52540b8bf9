"""`callwright copy`."""

from collections import Counter
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from callwright.cli.exits import Exit, complain
from callwright.errors import ConfigError, JournalError, RunBusy
from callwright.events import Event, RunEnded, dumps
from callwright.journal import Journal
from callwright.journal.sqlite import SQLiteJournal
from callwright.record.closing import numbered

if TYPE_CHECKING:
    from callwright.journal.postgres import PostgresJournal

_MOVED = "moved"


def copy(source: Path, destination: str, /) -> int | None:
    """Copy a SQLite journal's runs into Postgres. Running it again copies only what is new.

    Args:
        source: The SQLite file. Its unfinished runs and its memories move to Postgres.
        destination: A postgresql:// URL.
    """
    if not destination.startswith(("postgresql://", "postgres://")):
        raise ConfigError("Give the SQLite file first, and then a postgresql:// URL.")
    if not source.expanduser().is_file():
        raise ConfigError(f"There is no journal at {source}. Check the path.")
    from callwright.journal.postgres import PostgresJournal

    old, new = SQLiteJournal(str(source)), PostgresJournal(destination)
    runs = list(old.every())
    if live := next(filter(old.is_live, runs), None):
        raise RunBusy(f"Run {live.id} is at work in {source}. Stop its program, and copy again.")
    counts: Counter[str] = Counter()
    names, named_there = old.names(), new.names()
    for info in reversed(runs):  # Oldest first, which is the order of a conversation.
        try:
            events = list(takewhile(_is_before_the_move, old.read(info.id)))
        except JournalError as error:
            outcome = "left out"
            complain(error)
        else:
            outcome = _copy_run(new, info.id, events)
            if outcome != "left out":
                if info.status in ("running", "paused", "failed"):
                    _end_at_source(old, info.id, len(events))
                    counts[_MOVED] += 1
                _copy_files(old, new, info.id)
                conversation = info.conversation, info.owner
                if conversation in names and conversation not in named_there:
                    new.rename(*conversation, names.pop(conversation))
        counts[outcome] += 1
    print(", ".join(f"{counts[name]} {name}" for name in ("copied", "already there", "left out")))
    if counts[_MOVED]:
        print(f"{counts[_MOVED]} unfinished: they can now be resumed only in Postgres.")
    if memories := old.memories.move_to(new.memories):
        print(f"Memories moved: {memories}.")
    return Exit.JOURNAL if counts["left out"] else None


def _is_before_the_move(event: Event) -> bool:
    return not (isinstance(event, RunEnded) and event.reason == _MOVED)


def _end_at_source(journal: Journal, run_id: str, seq: int) -> None:
    """Or both copies could be resumed, and each make the same call."""
    if journal.claim(run_id, numbered([RunEnded("stopped", _MOVED)], seq), hold=False) is None:
        raise RunBusy(f"Run {run_id} went on during the copy. Stop its program, and copy again.")


def _copy_files(old: SQLiteJournal, new: "PostgresJournal", run_id: str) -> None:
    if digests := old.kept_digests(run_id):
        for digest in digests - new.kept_digests(run_id):
            new.keep_file(run_id, digest, old.kept_file(run_id, digest))


def _copy_run(journal: "PostgresJournal", run_id: str, events: list[Event]) -> str:
    if journal.adopt(events):
        return "copied"
    there = journal.read(run_id)
    if all(dumps(one) == dumps(other) for one, other in zip(events, there, strict=False)):
        if len(there) >= len(events):
            return "already there"
        if journal.claim(run_id, events[len(there) :], hold=False) is not None:
            return "copied"
    complain(JournalError(f"Run {run_id} differs in the two journals. Both are left as they are."))
    return "left out"
