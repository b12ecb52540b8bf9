"""Copies a served run's files into the journal, since a later call may write the same name."""

import asyncio
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from callwright import background
from callwright.errors import JournalError
from callwright.journal import Journal
from callwright.journal.files import check_not_journal
from callwright.redaction import redact_error
from callwright.tools.touches import hasher

# For the files of one call together, since its result waits for them.
MAX_KEPT_BYTES = 100 * 2**20
_PIECE = 2**20


async def keep_files(journal: Journal, run_id: str, files: Mapping[str, str]) -> None:
    """`files` has the digest of each, by its path."""
    # The tool has acted, so a run that is cut off records the result and waits for no copy.
    with suppress(asyncio.CancelledError):
        await background.in_thread(_keep, journal, run_id, files)


def _keep(journal: Journal, run_id: str, files: Mapping[str, str]) -> None:
    room = MAX_KEPT_BYTES
    for path, digest in files.items():
        try:
            if (size := os.path.getsize(path)) > room:
                raise ValueError(f"Only {MAX_KEPT_BYTES // 2**20} MB of a call's files are kept.")
            if not journal.has_room(size):
                raise ValueError("The journal's disk is nearly full.")
            journal.keep_file(run_id, digest, _pieces(path, size, digest))
            room -= size
        except Exception as error:  # Nothing here may cost the call its result.
            logging.getLogger("callwright").warning(
                "Run %r keeps no copy of %r, so it can be downloaded only until it changes. %s",
                *(run_id, redact_error(path), redact_error(str(error))),
            )
            if isinstance(error, JournalError):  # Each further try might wait as long.
                return


def _pieces(path: str, size: int, digest: str) -> Iterator[bytes]:
    """At least one. ValueError, in the end, unless they are the content that has this digest."""
    check_not_journal(path)
    found = hasher()
    try:
        with open(path, "rb") as file:
            for _ in range(0, size or 1, _PIECE):
                found.update(piece := file.read(_PIECE))
                yield piece
    except OSError as error:  # Or the journal would take it for a fault of its own.
        raise ValueError(f"It cannot be read: {error.strerror}.") from None
    if found.hexdigest() != digest:
        raise ValueError("It changed while it was copied.")
