"""Finds runs for a person, who need not know which program's journal holds them."""

import os
import shlex
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import NamedTuple, TypeVar

from callwright.cli.launch import recorded_launch
from callwright.cli.programs import default_journals
from callwright.cli.text import brief, note
from callwright.errors import ConfigError, JournalError, RunError, RunNotFound
from callwright.hosting.home import named_journal
from callwright.hosting.records import has_no_writer, look_up, start_of
from callwright.journal import Journal, RunInfo, open_journal
from callwright.journal.base import not_found

T = TypeVar("T")


class Found(NamedTuple):
    journal: Journal
    info: RunInfo
    # The record's, or "interrupted".
    status: str

    @classmethod
    def of(cls, journal: Journal, info: RunInfo) -> "Found":
        return cls(journal, info, "interrupted" if has_no_writer(journal, info) else info.status)

    @property
    def path(self) -> str | None:
        """None for Postgres, whose address may hold a password."""
        return str(getattr(self.journal, "path", "")) or None


def gather(journal: str | None, look: Callable[[Journal], Iterable[Found]]) -> list[Found]:
    """What `look` finds in `journal`, or else in all the default ones. Newest first."""
    found = journals(journal, look)
    if len({each.path for each in found}) > 1:
        found.sort(key=lambda each: each.info.created, reverse=True)
    return found


def journals(journal: str | None, look: Callable[[Journal], Iterable[T]]) -> list[T]:
    if journal and "://" not in journal and not os.path.exists(os.path.expanduser(journal)):
        raise ConfigError(f"There is no journal at {journal}. Check the path.")
    addresses = [journal] if journal else default_journals()
    if len(addresses) == 1:
        return list(look(open_journal(addresses[0])))
    found: list[T] = []
    for address in addresses:
        try:
            # There may be more journals than a process can keep open.
            with closing(open_journal(address)) as record:
                found += look(record)
        except JournalError as error:  # One program's trouble must not hide the others' runs.
            note(f"Skipped: {error}")
    return found


def find(journal: str | None, run_id: str | None) -> Found:
    """The run of that id, or the newest."""

    def look(record: Journal) -> list[Found]:
        infos = record.runs(limit=1) if run_id is None else [look_up(record, run_id)]
        return [Found.of(record, info) for info in infos if info]

    found = gather(journal, look)
    if found:
        return found[0] if run_id is None or len(found) == 1 else _meant(found)
    if run_id is None:
        raise RunNotFound("There are no runs yet. Start one with `callwright run`.")
    if journal or named_journal():
        raise not_found(run_id)
    raise RunNotFound(
        f"There is no run {run_id!r} in the default journals. Check the id, or add --journal."
    )


def _meant(namesakes: list[Found]) -> Found:
    """Programs choose ids without asking each other. Only the current folder can settle it."""
    starts = [start_of(each.journal, each.info.id) for each in namesakes]
    folders = [recorded_launch(start).get("folder") for start in starts]
    if all(folders) and folders.count(os.getcwd()) == 1:
        return namesakes[folders.index(os.getcwd())]
    choices = [
        f"\n  --journal {shlex.quote(each.path or '')}  ({each.status}: {brief(each.info.title)})"
        for each in namesakes
    ]
    raise RunError(
        f"Several programs have a run {namesakes[0].info.id!r}. Add one of:{''.join(choices)}"
    )
