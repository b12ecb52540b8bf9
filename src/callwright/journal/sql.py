"""The statements that SQLite and Postgres share. `events` is the record; `runs` is its index."""

import os
import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import astuple
from itertools import chain, count
from typing import Any

from callwright import events as codec
from callwright.errors import JournalError
from callwright.events import Event, RunStarted
from callwright.journal import waiting
from callwright.journal.base import (
    QUARTER_HOUR,
    ConversationInfo,
    Extent,
    Journal,
    Period,
    RunInfo,
    busy,
    no_conversation,
    not_found,
    superseded,
)
from callwright.journal.formats import Execute
from callwright.journal.memories import StoredMemories
from callwright.journal.titles import folded, name_of
from callwright.messages import Usage

Statement = tuple[str, tuple[Any, ...]]

_BEYOND = 2**63 - 1
_FILTERS = ("agent", "conversation", "owner", "status")
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
_HEAD = "id, agent, conversation, owner, title, created, updated, status, reason, seq, lease"
_USAGE = ("input_tokens", "output_tokens", "cached_tokens", "reasoning_tokens", "cost", "steps")
_SELECT = f"SELECT {_HEAD}, number, {', '.join(_USAGE)}, metadata FROM runs"
_BY_ID = f"{_SELECT} WHERE id = ?"
_INSERT = (
    f"INSERT INTO runs ({_HEAD}, folded_title, folded_id, metadata) VALUES ({', '.join('?' * 14)}) "
    "ON CONFLICT (id) DO NOTHING"
)
_CONVERSATIONS = (
    "SELECT id, coalesce(nullif(name, ''), (SELECT title FROM runs WHERE number = earliest), ''), "
    "latest FROM conversations AS c"
)
# One row with no data if the run has no such events, and none if there is no such run.
_READ = (
    "SELECT runs.seq, data FROM runs LEFT JOIN events ON run = number "
    "AND events.seq > ? AND events.seq <= ? WHERE id = ? ORDER BY events.seq"
)
# A run that was added by a release that knows only format 1 has no folded text.
_TITLE, _ID = "coalesce(folded_title, lower(title))", "coalesce(folded_id, lower(id))"


class SQLJournal(Journal):
    def __init__(self) -> None:
        # The leases of runs that this object is writing now.
        self._held: set[str] = set()

    @abstractmethod
    def _transaction(
        self, *, write: bool = False, durable: bool = False
    ) -> AbstractContextManager[Execute]:
        """Opens the journal if need be, and turns the database's errors into JournalError."""

    def _rows(self, query: str, values: Sequence[Any]) -> list[Any]:
        """A statement that stands alone, so a database may spare it a BEGIN and a COMMIT."""
        with self._transaction() as execute:
            return list(execute(query, values).fetchall())

    @abstractmethod
    def _presence(self) -> str:
        """A token for which `_is_present` holds, in any process, until this one ends."""

    @abstractmethod
    def _is_present(self, token: str) -> bool: ...

    @property
    def memories(self) -> StoredMemories:
        return StoredMemories(self._transaction)

    def _with_lease(self, hold: bool, take: Callable[[str], bool]) -> str | None:
        lease = f"{self._presence()}:{os.urandom(6).hex()}" if hold else ""
        self._held.add(lease)
        taken = False
        try:
            taken = take(lease)
        finally:
            if not (taken and hold):
                self._held.discard(lease)
        return lease if taken else None

    def create(self, start: RunStarted, *, named: bool, hold: bool = True) -> str | None:
        return self._with_lease(hold, lambda lease: self._add(start, lease))

    def _add(self, start: RunStarted, lease: str) -> bool:
        with self._transaction(write=True, durable=not lease) as execute:
            return _add_run(execute, start, lease) is not None

    def adopt(self, events: Sequence[Event]) -> bool:
        """Add a whole run at once, so no worker finds half of it. False if the id is taken."""
        start, *rest = events
        assert isinstance(start, RunStarted)
        with self._transaction(write=True) as execute:
            info = _add_run(execute, start, "")
            return info is not None and (not rest or _advance(execute, info, "", rest))

    def claim(
        self, run_id: str, events: Sequence[Event], *, takeover: bool = False, hold: bool = True
    ) -> str | None:
        def take(lease: str) -> bool:
            info = self.info(run_id)
            if not takeover and self.is_live(info):
                raise busy(run_id)
            expected, info.lease = info.lease, lease
            return info.seq == events[0].seq - 1 and self._move(info, expected, events)

        return self._with_lease(hold, take)

    def _move(self, info: RunInfo, expected: str, events: Sequence[Event]) -> bool:
        with self._transaction(write=True, durable=True) as execute:
            return _advance(execute, info, expected, events)

    def append(self, run_id: str, lease: str, event: Event, *, durable: bool = False) -> None:
        with self._transaction(write=True, durable=durable) as execute:
            info = _select(execute, run_id)
            if info.seq == event.seq and info.lease in (lease, ""):
                # Perhaps an earlier try succeeded, and only its acknowledgement was lost.
                stored = "SELECT data FROM events WHERE run = ? AND seq = ?"
                if execute(stored, (info.number, event.seq)).fetchone()[0] == codec.dumps(event):
                    return
            if not _advance(execute, info, lease, [event]):
                raise superseded(run_id)
        if not info.lease:
            self._held.discard(lease)

    def release(self, run_id: str, lease: str) -> None:
        if lease in self._held:
            self._held.discard(lease)
            self.revoke(run_id, lease)

    def revoke(self, run_id: str, lease: str) -> None:
        """Refuse this lease's writes from now on. A later writer's lease is left alone."""
        with self._transaction(write=True) as execute:
            execute("UPDATE runs SET lease = '' WHERE id = ? AND lease = ?", (run_id, lease))

    def read(self, run_id: str, after: int = 0, limit: int | None = None) -> list[Event]:
        last = _BEYOND if limit is None else min(_BEYOND, after + limit)
        if not (rows := run_id.isprintable() and self._rows(_READ, (after, last, run_id))):
            raise not_found(run_id)
        last = min(last, rows[0][0])
        try:
            events = [codec.loads(data) for _, data in rows[: max(0, last - after)] if data]
            if [event.seq for event in events] != list(range(after + 1, last + 1)):
                raise ValueError("events are missing")
            return events
        except codec.UnknownEvent as error:
            raise JournalError(f"Run {run_id} {error}") from None
        except (ValueError, KeyError, TypeError) as error:
            raise JournalError(
                f"The record of run {run_id} is damaged ({error}). Restore the journal from a "
                "backup; other runs are not affected."
            ) from None

    def info(self, run_id: str) -> RunInfo:
        if not (rows := run_id.isprintable() and self._rows(_BY_ID, (run_id,))):
            raise not_found(run_id)
        return _info(rows[0])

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
        if _UNSTORABLE.search("".join([search, *filter(None, equal.values())])):
            return []
        conditions = _conditions(created, equal)
        # The order is spelt as the index that should be used has it, which settles the choice.
        by_owner = equal.get("owner") is not None and not equal.get("conversation")
        if before is not None:
            conditions |= {"-number > ?": [-before]} if by_owner else {"number < ?": [before]}
        if idle_since is not None:
            conditions["updated < ?"] = [idle_since]
        if wanted := folded(search):
            conditions[f"({_holds(_TITLE)} OR {_holds(_ID)})"] = [wanted, wanted]
        order = "-number" if by_owner else "number DESC"
        return list(map(_info, self._page(_SELECT, conditions, order, limit)))

    def waiting(
        self,
        *,
        limit: int = 50,
        before: int | None = None,
        owner: str | None = None,
        role: str | None = None,
        expired_at: float | None = None,
    ) -> list[RunInfo]:
        tests = {"run < ?": before, "owner = ?": owner, "role = ?": role}
        given = {test: value for test, value in tests.items() if value is not None}
        if expired_at is not None:
            given["expires <= ?"] = expired_at  # type: ignore[assignment]
        # The sum keeps the search off the key, and so on the index by expiry.
        run = "run" if expired_at is None else "run + 0"
        found = f"SELECT DISTINCT {run} FROM waiting WHERE {' AND '.join(given) or '1 = 1'}"
        query = f"{_SELECT} WHERE number IN ({found} ORDER BY 1 DESC LIMIT ?) ORDER BY number DESC"
        with self._transaction() as execute:
            return list(map(_info, execute(query, (*given.values(), limit)).fetchall()))

    def totals(self, by: str, created: Period, **equal: str) -> dict[Any, Usage]:
        conditions = _conditions(created, equal)
        # SQLite's cast cuts a fraction off, and Postgres's rounds it.
        quarter = f"CAST(round(created / {QUARTER_HOUR} - 0.4999999) AS BIGINT)"
        group = quarter if by == "quarter" else _FILTERS[_FILTERS.index(by)]
        unpriced = "count(CASE WHEN cost IS NULL AND steps > 0 THEN 1 END)"
        query = (
            f"SELECT {group}, {unpriced}, sum({'), sum('.join(_USAGE)}) FROM runs "
            f"WHERE {' AND '.join(conditions) or '1 = 1'} GROUP BY 1"
        )
        with self._transaction() as execute:
            rows = execute(query, tuple(chain(*conditions.values()))).fetchall()
        return {
            key: Usage(*map(int, tokens), None if unknown else cost, int(steps))  # type: ignore[call-arg]
            for key, unknown, *tokens, cost, steps in rows
        }

    def conversations(
        self, owner: str, *, limit: int = 50, before: int | None = None, search: str = ""
    ) -> list[ConversationInfo]:
        if _UNSTORABLE.search(owner + search):
            return []
        conditions: dict[str, Sequence[Any]] = {"owner = ?": [owner]}
        if before is not None:
            conditions["latest < ?"] = [before]
        if wanted := folded(search):
            # Without the ||, SQLite would read all the owner's runs for each conversation.
            turns = "SELECT 1 FROM runs WHERE conversation = c.id AND owner || '' = c.owner"
            found = f"({_holds('folded_name')} OR EXISTS ({turns} AND {_holds(_TITLE)}))"
            conditions[found] = [wanted, wanted]
        rows = self._page(_CONVERSATIONS, conditions, "latest DESC", limit)
        return [ConversationInfo(*row) for row in rows]

    def _page(
        self, select: str, conditions: dict[str, Sequence[Any]], order: str, limit: int
    ) -> list[Any]:
        query = f"{select} WHERE {' AND '.join(conditions) or '1 = 1'} ORDER BY {order} LIMIT ?"
        with self._transaction() as execute:
            return list(execute(query, (*chain(*conditions.values()), limit)).fetchall())

    def rename(self, conversation: str, owner: str, name: str) -> None:
        if _UNSTORABLE.search(conversation + owner):
            raise no_conversation(conversation)
        name = name_of(name)
        update = "UPDATE conversations SET name = ?, folded_name = ? WHERE owner = ? AND id = ?"
        with self._transaction(write=True) as execute:
            if not execute(update, (name, folded(name), owner, conversation)).rowcount:
                raise no_conversation(conversation)

    def names(self) -> dict[tuple[str, str], str]:
        """Those that were given, by conversation and owner."""
        with self._transaction() as execute:
            rows = execute("SELECT id, owner, name FROM conversations WHERE name <> ''", ())
            return {(conversation, owner): name for conversation, owner, name in rows}

    def extent(self, conversation: str, owner: str, before: int | None) -> Extent:
        query = (
            "SELECT count(*), sum(seq), max(number), max(created) FROM runs "
            "WHERE conversation = ? AND owner = ? AND number < ?"
        )
        (row,) = self._rows(query, (conversation, owner, before or _BEYOND))
        return Extent(row[0], int(row[1]), row[2], row[3]) if row[0] else Extent()

    def keep_file(self, run_id: str, digest: str, pieces: Iterable[bytes]) -> None:
        insert = "INSERT INTO files VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
        with self._transaction(write=True) as execute:
            number = _select(execute, run_id).number
            for place, piece in enumerate(pieces):
                execute(insert, (number, digest, place, piece))
            # A deletion has either ended, or now waits and so sees these pieces.
            if not execute("UPDATE runs SET seq = seq WHERE number = ?", (number,)).rowcount:
                raise not_found(run_id)

    def kept_file(self, run_id: str, digest: str) -> Iterator[bytes]:
        number = self.info(run_id).number
        query = "SELECT data FROM files WHERE run = ? AND digest = ? AND piece = ?"
        for place in count():
            with self._transaction() as execute:  # One each, so that writers get their turn.
                row = execute(query, (number, digest, place)).fetchone()
            if row is None:
                return
            yield row[0]

    def kept_digests(self, run_id: str) -> set[str]:
        query = "SELECT digest FROM files JOIN runs ON run = number WHERE id = ? AND piece = 0"
        with self._transaction() as execute:
            return {digest for (digest,) in execute(query, (run_id,))}

    def is_live(self, info: RunInfo) -> bool:
        if not info.lease or info.lease in self._held:
            return bool(info.lease)
        token = info.lease.partition(":")[0]
        return token != self._presence() and self._is_present(token)

    def delete(self, run_id: str) -> None:
        info = self.info(run_id)
        if self.is_live(info):
            raise busy(run_id)
        with self._transaction(write=True, durable=True) as execute:
            unchanged = "DELETE FROM runs WHERE number = ? AND seq = ?"
            if not execute(unchanged, (info.number, info.seq)).rowcount:
                raise busy(run_id)
            execute("DELETE FROM events WHERE run = ?", (info.number,))


def _conditions(created: Period, equal: dict[str, str]) -> dict[str, Sequence[Any]]:
    if unknown := equal.keys() - _FILTERS:
        raise TypeError(f"Runs can be filtered on {_FILTERS}, not {tuple(unknown)}.")
    tests = [*(f"{name} = ?" for name in _FILTERS), "created >= ?", "created < ?"]
    values = [*map(equal.get, _FILTERS), *created]
    return {test: [value] for test, value in zip(tests, values, strict=True) if value is not None}


def _holds(text: str) -> str:
    """Unlike LIKE, this has no special characters and no longest pattern."""
    return f"replace({text}, ?, '') <> {text}"


def _info(row: Sequence[Any]) -> RunInfo:
    return RunInfo(*row[:12], usage=Usage(*row[12:-1]), metadata=row[-1])  # type: ignore[misc]


def _select(execute: Execute, run_id: str) -> RunInfo:
    row = execute(_BY_ID, (run_id,)).fetchone() if run_id.isprintable() else None
    if row is None:
        raise not_found(run_id)
    return _info(row)


def new_row(start: RunStarted, lease: str) -> Statement:
    new = RunInfo.of(start, lease)
    return _INSERT, (*astuple(new)[:11], folded(new.title), folded(new.id), new.metadata)


def _add_run(execute: Execute, start: RunStarted, lease: str) -> RunInfo | None:
    if not execute(*new_row(start, lease)).rowcount:
        return None
    info = _select(execute, start.run_id)
    _insert(execute, info.number, start.seq, codec.dumps(start))
    return info


def _insert(execute: Execute, number: int, seq: int, data: str) -> None:
    execute("INSERT INTO events (run, seq, data) VALUES (?, ?, ?)", (number, seq, data))


def swap(info: RunInfo, status: str, lease: str, seq: int) -> Statement:
    """The one compare-and-swap behind every write: on the lease and on the last event.

    It makes the run's row `info`. The other arguments are what the row held before.
    """
    changes = {"seq": info.seq, "updated": info.updated, "lease": info.lease, "reason": info.reason}
    changes |= {name: getattr(info.usage, name) for name in _USAGE}
    if info.status != status:  # Naming it at all would rewrite its index entry.
        changes["status"] = info.status
    update = (
        f"UPDATE runs SET {' = ?, '.join(changes)} = ? WHERE number = ? AND lease = ? AND seq = ?"
    )
    return update, (*changes.values(), info.number, lease, seq)


def _advance(execute: Execute, info: RunInfo, expected: str, events: Sequence[Event]) -> bool:
    def so_far() -> list[Event]:
        query = "SELECT data FROM events WHERE run = ? ORDER BY seq"
        stored = execute(query, (info.number,)).fetchall()
        return [codec.loads(data) for (data,) in stored]

    status, statuses = info.status, []
    for event in events:
        statuses.append(info.status)
        info.advance(event)
    if not execute(*swap(info, status, expected, events[0].seq - 1)).rowcount:
        return False
    for event, before in zip(events, statuses, strict=True):
        _insert(execute, info.number, event.seq, codec.dumps(event))
        if change := waiting.change_by(event, before, so_far):
            waiting.store(change, execute, info.number, info.owner)
    return True
