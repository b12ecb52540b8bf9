"""A file that a call made, for a download. What was written there later may be someone else's."""

import math
import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from callwright import events as ev
from callwright.errors import ConfigError, RunNotFound
from callwright.journal import Journal
from callwright.journal.files import is_journal_file, refusal
from callwright.tools.touches import hasher

_IN_MEMORY = 8 * 2**20


class TooLarge(Exception):
    """The file has more bytes than the caller's limit."""


def copy_of(
    journal: Journal, run_id: str, call: ev.CallFinished, name: str, limit: float = math.inf
) -> IO[bytes]:
    """One of `call.files` as the call left it, for the caller to close. It blocks.

    It comes from the journal or, if none was kept, from the disk. Either way it is a copy, since
    the source could change between the check and the last byte sent.
    """
    path, expected = Path(name), call.contents.get(name)
    if expected and (kept := _checked(journal.kept_file(run_id, expected), expected, limit)):
        return kept
    gone = RunNotFound(f"{path.name} has been changed, moved or deleted since the tool made it.")
    gone.coded("file_gone", name=path.name)
    if is_journal_file(path):
        withheld = ConfigError(refusal(path.name)).coded("file_withheld", name=path.name)
        raise gone if path.is_symlink() else withheld
    with suppress(OSError):
        if path.is_file() and (copy := _from_disk(path, expected, call.time, limit)):
            return copy
    raise gone


def _from_disk(path: Path, expected: str | None, made: float, limit: float) -> IO[bytes] | None:
    with path.open("rb") as file:
        copy = _checked(iter(partial(file.read, 2**20), b""), expected, limit)
        modified = os.fstat(file.fileno()).st_mtime
    # An older record has no digest, and only the time to go by.
    if copy and expected is None and (modified > made or path.is_symlink()):
        copy.close()
        return None
    return copy


def _checked(pieces: Iterable[bytes], expected: str | None, limit: float) -> IO[bytes] | None:
    """The pieces as one file, unless they have another digest than the one expected."""
    with ExitStack() as cleanup:
        copy, found = cleanup.enter_context(SpooledTemporaryFile(_IN_MEMORY)), hasher()
        for piece in pieces:
            copy.write(piece)
            found.update(piece)
            if copy.tell() > limit:
                raise TooLarge
        if expected not in (None, found.hexdigest()):
            return None
        copy.seek(0)
        cleanup.pop_all()
        return copy
