"""Puts bytes at a path, whole or not at all, and only over what was expected there."""

import os
import shutil
import sys
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from callwright.tools.touches import ABSENT, digests


class Overtaken(Exception):
    """Something else wrote to the path first."""


def place(target: Path, data: bytes, expected: str | None) -> None:
    """`expected` is the digest that `target` must have, or ABSENT. None replaces anything."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if expected != ABSENT and target.exists():
                # A rename would pass over the old file's permissions.
                target.open("ab").close()
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if expected is None:
            draft.replace(target)
        elif expected == ABSENT:
            _create(draft, target)
        else:
            with _alone(target):
                if digests([target])[str(target)] != expected:
                    raise Overtaken
                draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _create(draft: Path, target: Path) -> None:
    try:
        os.link(draft, target)
    except OSError:
        # The name is taken, or the file system has no hard links, as FAT and some mounts do not.
        try:
            target.touch(exist_ok=False)
        except FileExistsError:
            raise Overtaken from None
        draft.replace(target)


if sys.platform == "win32":
    # Windows cannot replace a file that is held open, so only this process's writes take turns.
    _turn = threading.Lock()

    @contextmanager
    def _alone(target: Path) -> Iterator[None]:
        with _turn:
            yield

else:
    import fcntl

    @contextmanager
    def _alone(target: Path) -> Iterator[None]:
        """Keeps out other threads and processes between the check and the rename."""
        try:
            file = target.open("r+b")
        except FileNotFoundError:
            raise Overtaken from None
        with file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Overtaken from None
            except OSError:
                pass  # A file system without locks still gets the check.
            if not os.path.samestat(os.fstat(file.fileno()), target.stat()):
                raise Overtaken
            yield
