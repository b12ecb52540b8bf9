"""The tables that a run can see, by name, and a cache of those that have been read."""

import hashlib
import threading
from collections import Counter, OrderedDict
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from callwright.errors import ToolError
from callwright.toolkit import owners
from callwright.toolkit.files import walk
from callwright.toolkit.tables import staging
from callwright.toolkit.tables.sql import identifier, literal
from callwright.toolkit.tables.staging import Staged
from callwright.toolkit.workspace import Workspace
from callwright.tools.documents import plain, sheet_text, sheets

MAX_FILES = 2000
_SUFFIXES = (".csv", ".tsv", *sheets.SUFFIXES)
_IF_NAMED = (*_SUFFIXES, ".txt", ".tab", ".dat")  # Most .txt files are prose.
_CACHED = 32  # files


@dataclass
class Source:
    file: str
    name: str
    size: int
    attached: str | None = None

    @property
    def is_workbook(self) -> bool:
        return self.file.lower().endswith(sheets.SUFFIXES)


@dataclass
class Table:
    name: str
    file: str
    staged: Staged
    # Said when an attachment and a file in the workspace have one name.
    namesake: str = ""

    def for_job(self) -> dict[str, Any]:
        sheet, folder = self.staged.sheet, str(self.staged.folder)
        file = f"{self.file}, sheet {sheet}" if sheet else self.file
        layout = asdict(self.staged.layout)
        return {"name": self.name, "file": file, "folder": folder, "layout": layout}


class Cache:
    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, list[Staged]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> list[Staged] | None:
        with self._lock:
            # A cleaner of old temporary files may have been through.
            if key in self._kept and all(each.is_whole() for each in self._kept[key]):
                self._kept.move_to_end(key)
                return self._kept[key]
        return None

    def put(self, key: Hashable, staged: list[Staged]) -> None:
        with self._lock:
            self._kept[key] = staged
            if len(self._kept) > _CACHED:
                self._kept.popitem(last=False)


def _stem(file: str) -> str:
    return identifier(str(PurePosixPath(file).with_suffix(""))) or "table"


class Sources:
    """Made for one call, from what its owner can see at that moment."""

    def __init__(self, workspace: Workspace, attachments: Mapping[str, str], cache: Cache) -> None:
        self._workspace, self._attachments, self._cache = workspace, attachments, cache
        self.all = [
            Source(name, _stem(name), len(text), text)
            for name, text in attachments.items()
            if name.lower().endswith(_SUFFIXES)
        ]
        self.all += [
            Source(name, _stem(name), status.st_size)
            for name, status in islice(walk(workspace, workspace.root, _SUFFIXES), MAX_FILES)
            if not PurePosixPath(name).name.startswith("~$")  # Excel's lock on an open file
        ]
        self._tell_apart()

    def _tell_apart(self) -> None:
        """Of files that would share a name, none gets it, unless it is the only one attached."""
        counts = Counter((each.name.lower(), each.attached is None) for each in self.all)
        taken: set[str] = set()
        for source in self.all:
            name = source.name.lower()
            if counts[name, source.attached is None] > 1 or name in taken:
                source.name = identifier(source.file)
            base, number = source.name, 1
            while source.name.lower() in taken:
                source.name = f"{base}_{(number := number + 1)}"
            taken.add(source.name.lower())

    def tables(self, source: Source) -> list[Table]:
        staged, namesake = self._staged(source), self._namesake(source)
        if len(staged) == 1:
            return [Table(source.name, source.file, staged[0], namesake)]
        taken = {each.name.lower() for each in self.all}
        tables = []
        for number, each in enumerate(staged, 1):
            name = f"{source.name}_{identifier(each.sheet) or number}"
            while name.lower() in taken:
                name += f"_{number}"
            taken.add(name.lower())
            tables.append(Table(name, source.file, each, namesake))
        return tables

    def _namesake(self, source: Source) -> str:
        for other in self.all if source.attached is not None else ():
            if other.attached is None and _stem(other.file).lower() == _stem(source.file).lower():
                return (
                    f"Read the attachment {source.file}. The workspace has its own {other.file}: "
                    f"to read that, write FROM {literal(f'./{other.file}')}."
                )
        return ""

    def find(self, written: str) -> Table | None:
        """By its own name, or its file's."""
        wanted = identifier(written).lower()
        exact = self._by_file(written) or [s for s in self.all if s.name.lower() == wanted]
        for source in exact[:1]:
            tables = self.tables(source)
            if not tables:
                raise ToolError(f"{source.file} is empty.")
            if len(tables) > 1:
                names = ", ".join(table.name for table in tables)
                raise ToolError(f"{source.file} has several sheets. Name one table: {names}.")
            return tables[0]
        for source in self.all:
            starts = (f"{source.name}_".lower(), f"{identifier(source.file)}_".lower())
            if source.is_workbook and wanted.startswith(starts):
                tables = self.tables(source)
                named = [table for table in tables if table.name.lower() == wanted]
                for table in named or tables:
                    sheet = identifier(table.staged.sheet).lower()
                    if named or wanted in (start + sheet for start in starts):
                        return table
        return None

    def _by_file(self, written: str) -> list[Source]:
        if not written.lower().endswith(_IF_NAMED):
            return []
        if known := [source for source in self.all if source.file == written]:
            return known
        if (text := self._attachments.get(written)) is not None:
            return [Source(written, identifier(written), len(text), text)]
        with suppress(ToolError):
            file = self._workspace.name(self._workspace.resolve(written))
            known = [s for s in self.all if s.file == file and s.attached is None]
            return known or [Source(file, identifier(file), 0)]
        return [source for source in self.all if source.file.lower() == written.lower()]

    def _staged(self, source: Source) -> list[Staged]:
        if source.attached is not None:
            stamp: Hashable = hashlib.sha256(source.attached.encode(errors="replace")).digest()
        else:
            real = self._workspace.resolve(f"./{source.file}")
            status = real.stat()
            stamp = (real, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        key = (owners.key(), source.file, stamp)
        if (staged := self._cache.get(key)) is None:
            self._cache.put(key, staged := self._read(source))
        return staged

    def _read(self, source: Source) -> list[Staged]:
        file, text, remark = source.file, source.attached, ""
        if source.is_workbook:
            if text is None:
                pages, remark = sheets.read(self._workspace.read(f"./{file}"), file)
                text = "\n\n".join(pages)
            return staging.from_sheets(sheet_text.parse(text), file, remark)
        if text is not None:
            return staging.from_text(plain.without_remark(text), file)
        text, remark = plain.decode(self._workspace.read(f"./{file}"), file)
        return staging.from_text(text, file, remark)
