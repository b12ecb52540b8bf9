"""A file that a call made, for a download. What was written there later may be someone else's."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from callwright import events as ev
from callwright.errors import ConfigError, RunNotFound
from callwright.journal.files import is_journal_file, refusal
from callwright.tools.touches import hasher

_IN_MEMORY = 8 * 2**20


def copy_of(call: ev.CallFinished, name: str) -> IO[bytes]:
    """One of `call.files` as the call left it, for the caller to close. It blocks.

    A copy, since the file itself could change between the check and the last byte sent.
    """
    path, expected = Path(name), call.contents.get(name)
    gone = RunNotFound(f"{path.name} has been changed, moved or deleted since the tool made it.")
    if is_journal_file(path):
        raise gone if path.is_symlink() else ConfigError(refusal(path.name))
    with suppress(OSError), ExitStack() as cleanup:
        if path.is_file():
            copy = cleanup.enter_context(SpooledTemporaryFile(_IN_MEMORY))
            found = hasher()
            with path.open("rb") as file:
                while piece := file.read(2**20):
                    copy.write(piece)
                    found.update(piece)
                modified = os.fstat(file.fileno()).st_mtime
            if expected is None:  # An older record, which has only the time to go by.
                same = modified <= call.time and not path.is_symlink()
            else:
                same = found.hexdigest() == expected
            if same:
                copy.seek(0)
                cleanup.pop_all()
                return copy
    raise gone
