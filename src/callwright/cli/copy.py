"""`callwright copy`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from callwright.cli.exits import Exit, complain
from callwright.errors import ConfigError, JournalError, RunBusy
from callwright.events import Event, dumps
from callwright.journal.sqlite import SQLiteJournal

if TYPE_CHECKING:
    from callwright.journal.postgres import PostgresJournal


def copy(source: Path, destination: str, /) -> int | None:
    """Copy a SQLite journal's runs into Postgres. Running it again copies only what is new.

    Args:
        source: The SQLite file. Its runs are left as they are.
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
    for info in reversed(runs):  # Oldest first, which is the order of a conversation.
        try:
            events = old.read(info.id)
        except JournalError as error:
            outcome = "left out"
            complain(error)
        else:
            outcome = _copy_run(new, info.id, events)
        counts[outcome] += 1
    print(", ".join(f"{counts[name]} {name}" for name in ("copied", "already there", "left out")))
    if unfinished := sum(info.status in ("running", "paused", "failed") for info in runs):
        print(f"{unfinished} unfinished: resume them only in Postgres, or calls may be repeated.")
    return Exit.JOURNAL if counts["left out"] else None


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
