"""`callwright memories`."""

from dataclasses import asdict

from callwright.capabilities.memory.memories import Memories
from callwright.cli.finding import journals
from callwright.cli.options import SearchedFlag
from callwright.cli.text import emit, harmless, note
from callwright.errors import ConfigError
from callwright.messages import to_json


def memories(
    *,
    owner: str | None = None,
    forget: list[str] | None = None,
    json: bool = False,
    journal: SearchedFlag = None,
) -> None:
    """List or delete what agents remember of a user.

    Args:
        owner: The user. Default: that of runs which have none.
        forget: The id of a memory to delete.
        json: Print a JSON list.
    """
    facts = journals(journal, lambda record: Memories(record, owner).list())
    if forget:
        if unknown := sorted(set(forget) - {fact.id for fact in facts}):
            raise ConfigError(f"There is no memory {unknown[0]!r}. Check --owner and --journal.")
        journals(journal, lambda record: list(map(Memories(record, owner).delete, forget)))
        note(f"Forgot {', '.join(dict.fromkeys(forget))}.")
    elif json:
        emit(to_json(list(map(asdict, facts))))
    elif facts:
        print(harmless("\n".join(f"{fact.id}  {fact.text}" for fact in facts)))
    else:
        note("Nothing is remembered.")
