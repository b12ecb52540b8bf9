"""Finds a named run or a conversation that a program began while it had another journal.

That is before a file of tools was added or dropped, or in version 0.1, which had one journal for
all. Without this, the run would be done a second time, and the conversation would forget.
"""

import os
import shlex
from pathlib import Path

from callwright.cli import programs
from callwright.cli.launch import Launch
from callwright.errors import ConfigError
from callwright.hosting import home
from callwright.hosting.records import look_up, start_of
from callwright.journal import Journal, RunInfo
from callwright.journal.sqlite import SQLiteJournal


def journal_for(
    launch: Launch, own: Journal, conversation: str | None, run_id: str | None
) -> Journal:
    """The journal in which this program began the run or the conversation, or else `own`."""
    if launch.journal or not (conversation or run_id) or (run_id and look_up(own, run_id)):
        return own
    others = _others(launch, own)

    def is_ours(journal: Journal, info: RunInfo) -> bool:
        return launch.began(start_of(journal, info.id))

    holders = [j for j in others if run_id and (info := look_up(j, run_id)) and is_ours(j, info)]
    if holders:
        return _only(holders, f"The run id {run_id!r}")
    if not conversation or own.runs(conversation=conversation, owner="", limit=1):
        return own
    mixed = False
    for journal in others:
        turns = [is_ours(journal, i) for i in journal.every(conversation=conversation, owner="")]
        if any(turns):
            holders.append(journal)
            mixed = mixed or not all(turns)
    return _only(holders, f"The conversation {conversation!r}", mixed=mixed) if holders else own


def _others(launch: Launch, own: Journal) -> list[SQLiteJournal]:
    folder = home.journals_folder().resolve()
    if home.named_journal() or not isinstance(own, SQLiteJournal) or own.path.parent != folder:
        return []
    paths: list[Path] = [programs.common_journal()]
    if not launch.target:
        paths += sorted(folder.glob(f"{programs.of_flags(os.getcwd(), (), ())}*.db"))
    return [SQLiteJournal(str(path)) for path in paths if path != own.path and path.exists()]


def _only(holders: list[SQLiteJournal], what: str, *, mixed: bool = False) -> Journal:
    if mixed or len(holders) > 1:
        flags = " or ".join(f"--journal {shlex.quote(str(each.path))}" for each in holders)
        raise ConfigError(
            f"{what} has been used by several programs. Choose another name or, to carry it on "
            f"as it is, add {flags}."
        )
    return holders[0]
