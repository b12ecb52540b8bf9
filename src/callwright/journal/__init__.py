"""Where runs are recorded: in memory, in SQLite or in Postgres."""

import os

from callwright.errors import ConfigError
from callwright.journal.base import ConversationInfo, Journal, RunInfo
from callwright.journal.memory import MemoryJournal

__all__ = ["ConversationInfo", "Journal", "RunInfo", "open_journal"]


def open_journal(where: "str | os.PathLike[str] | Journal | None") -> Journal:
    """A SQLite path, a Postgres URL, or None for memory. Nothing is touched until it is used."""
    if where is None:
        return MemoryJournal(chosen=False)
    if isinstance(where, Journal):
        return where
    address = os.fspath(where) if isinstance(where, str | os.PathLike) else ""
    if address.startswith(("postgresql://", "postgres://")):
        from callwright.journal.postgres import PostgresJournal

        return PostgresJournal(address)
    if "://" in address or not address.strip():
        raise ConfigError('A journal is a file\'s path, or a URL that starts with "postgresql://".')
    from callwright.journal.sqlite import SQLiteJournal

    return MemoryJournal() if address == ":memory:" else SQLiteJournal(address)
