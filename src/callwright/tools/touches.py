"""The files that a call reads and writes, so that a run can order calls and bind approvals."""

import stat
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import NamedTuple

from callwright.journal.files import is_journal_file

# The digest of a path that holds no file.
ABSENT = ""

# Inside a call that could need approval: what each of its files held when it was let through.
cleared: ContextVar[Mapping[str, str]] = ContextVar("callwright_cleared")


class Touches(NamedTuple):
    """Resolved paths."""

    reads: Sequence[Path] = ()
    writes: Sequence[Path] = ()


def hasher(data: bytes = b"") -> blake2b:
    return blake2b(data, digest_size=16)


def digest(data: bytes) -> str:
    return hasher(data).hexdigest()


def digests(paths: Iterable[Path | str]) -> dict[str, str]:
    """What `digest` gives for each file's content. It blocks."""
    return {str(path): _of_file(Path(path)) for path in paths}


def _of_file(path: Path) -> str:
    try:
        if is_journal_file(path) or not stat.S_ISREG(path.stat().st_mode):
            return ABSENT
        with path.open("rb") as file:
            return file_digest(file, hasher).hexdigest()
    except (OSError, ValueError):
        return ABSENT
