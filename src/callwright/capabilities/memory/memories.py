"""`Memories`: one owner's, for the program, the page and the model's tools alike."""

import os
import re
import time
from typing import Any

from callwright.callers import check_name
from callwright.errors import ConfigError, ToolError
from callwright.journal import Journal, open_journal
from callwright.journal.memories import Fact
from callwright.messages import encodable
from callwright.redaction import redact

MAX_FACTS = 5_000
MAX_LENGTH = 1_000


class Memories:
    """The facts that `Memory` keeps for one owner.

    `journal` is a path, a URL or an agent. Its methods block.
    """

    def __init__(self, journal: Any, owner: str | None = None) -> None:
        if hasattr(journal, "setup"):
            journal = journal.setup.journal
        if not isinstance(journal, str | os.PathLike | Journal):
            raise ConfigError("Memories() takes a journal's path or URL, or an agent.")
        if owner not in (None, ""):
            check_name("owner", owner)
        self._journal, self._owner = open_journal(journal), owner or ""

    def list(self) -> list[Fact]:
        """The newest first."""
        return self._journal.memories.of(self._owner)

    def save(self, text: str, *, replaces: str | None = None) -> Fact:
        """The same text is kept once. `replaces` is the id of a fact that this one corrects."""
        # On one line, so that it cannot pass for further facts or instructions.
        text = " ".join(re.sub(r"[\0-\x1f\x7f]", " ", redact(encodable(text))).split())
        if not 0 < len(text) <= MAX_LENGTH:
            raise ToolError(f"A memory is one fact, in 1 to {MAX_LENGTH:,} characters.")
        facts = self.list()
        if replaces and all(fact.id != replaces for fact in facts):
            raise no_memory(replaces)
        id_ = replaces or next((fact.id for fact in facts if fact.text == text), None)
        if id_ is None and len(facts) >= MAX_FACTS:
            raise ToolError(f"There are already {MAX_FACTS:,} memories. Forget one first.")
        fact = Fact(id_ or f"m{os.urandom(5).hex()}", text, time.time())
        self._journal.memories.put(self._owner, fact)
        return fact

    def delete(self, id: str) -> bool:
        """Whether this owner had it."""
        return id.isprintable() and self._journal.memories.delete(self._owner, id)


def no_memory(id_: str) -> ToolError:
    return ToolError(f"There is no memory {id_[:40]!r}. Give the id that stands before a fact.")
