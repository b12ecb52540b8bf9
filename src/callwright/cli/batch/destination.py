"""The output file: written whole or not at all, and only over what this command made.

Each file that it makes is noted in the data folder, by its path, its input and its content.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from callwright import data_folder
from callwright.cli.batch import excel
from callwright.cli.batch.reading import Source
from callwright.cli.batch.table import format_of
from callwright.errors import ConfigError
from callwright.hosting import home
from callwright.journal.files import check_not_journal
from callwright.tools.touches import ABSENT, digests


class Destination:
    def __init__(self, path: Path, source: Source, *, overwrite: bool) -> None:
        """Raises now what would otherwise be raised when all the work is done."""
        check_not_journal(path)
        self.path, self.kind, self._real = path, format_of(path), Path(os.path.realpath(path))
        self._source = [os.path.realpath(source.path), source.sheet or ""]
        if self.kind == "xlsx":
            excel.load_library()
        with self._explained():
            if self._real.exists():
                if not self._real.is_file():
                    raise ConfigError(f"{path} is a folder or a device. Give -o a file's name.")
                if source.path.exists() and self._real.samefile(source.path):
                    raise ConfigError(f"{path} is the input. Give -o another name.")
                self._real.open("r+b").close()
            self._found = _digest(self._real)
            if not (self._found == ABSENT or overwrite or self._note(self._found).exists()):
                raise ConfigError(
                    f"{path} exists, and is not as this command wrote it from {source.path}. "
                    "Give -o another name, or add --overwrite."
                )
            with self._draft():
                pass

    @property
    def done(self) -> int:
        """How many finished rows the file has now."""
        with suppress(OSError, ValueError):
            return int(self._note(self._found).read_text())
        return 0

    @contextmanager
    def replacing(self, done: int) -> Iterator[IO[bytes]]:
        with self._explained(), self._draft() as draft:
            with draft.open("wb") as file:
                if self._real.exists():
                    shutil.copymode(self._real, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            check_not_journal(self._real)
            if _digest(self._real) not in (self._found, ABSENT):
                raise ConfigError(f"Something else wrote to {self.path}. Give -o another name.")
            made = _digest(draft)
            with suppress(OSError):  # Without the note, the next time needs --overwrite.
                self._note(made).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._note(made).write_text(str(done))
            draft.replace(self._real)
        if made != self._found:
            with suppress(OSError):
                self._note(self._found).unlink()

    def _note(self, digest: str) -> Path:
        return (
            data_folder.home()
            / "outputs"
            / home.program_name(str(self._real), *self._source, digest)
        )

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        draft = self._real.with_name(f".{uuid.uuid4().hex}.part")
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ConfigError(
                f"{self.path} cannot be written: {error.strerror}. Check its folder, close it if "
                "another program has it open, or give -o another path."
            ) from None


def _digest(path: Path) -> str:
    return digests([path])[str(path)]
