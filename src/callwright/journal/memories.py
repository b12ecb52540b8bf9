"""What is remembered of each owner, beside their runs."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import astuple, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    text: str
    # When it was saved or last corrected, in Unix seconds.
    updated: float


class MemoryTable(ABC):
    @abstractmethod
    def of(self, owner: str) -> list[Fact]:
        """The newest first."""

    @abstractmethod
    def put(self, owner: str, fact: Fact) -> None:
        """In place of any that has its id."""

    @abstractmethod
    def delete(self, owner: str, id_: str) -> bool:
        """Whether it was there."""


class HeldMemories(MemoryTable):
    def __init__(self) -> None:
        self._facts: dict[str, dict[str, Fact]] = {}
        self._lock = threading.Lock()

    def of(self, owner: str) -> list[Fact]:
        with self._lock:
            return sorted(self._facts.get(owner, {}).values(), key=lambda f: (-f.updated, f.id))

    def put(self, owner: str, fact: Fact) -> None:
        with self._lock:
            self._facts.setdefault(owner, {})[fact.id] = fact

    def delete(self, owner: str, id_: str) -> bool:
        with self._lock:
            return self._facts.get(owner, {}).pop(id_, None) is not None


class StoredMemories(MemoryTable):
    def __init__(self, transaction: Callable[..., AbstractContextManager[Any]]) -> None:
        self._transaction = transaction

    def of(self, owner: str) -> list[Fact]:
        query = "SELECT id, text, updated FROM memories WHERE owner = ? ORDER BY updated DESC, id"
        with self._transaction() as execute:
            return [Fact(*row) for row in execute(query, (owner,)).fetchall()]

    def put(self, owner: str, fact: Fact) -> None:
        upsert = (
            "INSERT INTO memories VALUES (?, ?, ?, ?) ON CONFLICT (owner, id) "
            "DO UPDATE SET text = excluded.text, updated = excluded.updated"
        )
        with self._transaction(write=True, durable=True) as execute:
            execute(upsert, (owner, *astuple(fact)))

    def delete(self, owner: str, id_: str) -> bool:
        with self._transaction(write=True, durable=True) as execute:
            gone = execute("DELETE FROM memories WHERE owner = ? AND id = ?", (owner, id_))
            return bool(gone.rowcount)

    def move_to(self, other: "StoredMemories") -> int:
        """None stays behind, or a second copy would bring back what was forgotten meanwhile."""
        with self._transaction() as execute:
            rows = execute("SELECT owner, id, text, updated FROM memories", ()).fetchall()
        for owner, *fact in rows:
            other.put(owner, Fact(*fact))
            self.delete(owner, fact[0])
        return len(rows)
