"""List, read, write and search the files in a workspace."""

import fnmatch
import itertools
import os
import time
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from callwright.errors import ToolError
from callwright.record.citations import listing
from callwright.retrieval.folder import GENERATED, check_not_picture
from callwright.retrieval.index import Index, stamp_of
from callwright.retrieval.meaning import EmbedderChoice
from callwright.retrieval.sqlite import SQLiteStore
from callwright.toolkit import owners
from callwright.toolkit.workspace import Workspace
from callwright.toolkit.writing import pictures, save
from callwright.toolkit.writing.pdf import font_file
from callwright.tools.context import ToolContext
from callwright.tools.decorator import tool
from callwright.tools.documents.reading import read_document
from callwright.tools.tool import touching
from callwright.tools.touches import Touches

MAX_LISTED = 500
MAX_SEARCHED = 5_000  # files
SEARCH_SECONDS = 120  # after which a search starts on no further file
OCR_TIMEOUT = 1_200  # seconds, for as many scanned pages as one call may ask for

_PASSAGES = 5
_MAX_PASSAGES = 50_000
_KEPT_INDEXES = 8


def reads_path(tools: Any, arguments: dict[str, Any]) -> Touches:
    return Touches(reads=[tools.workspace.locate(arguments["path"])])


def writes_path(tools: Any, arguments: dict[str, Any]) -> Touches:
    """A document also reads its pictures, so it waits for the calls that make them."""
    target = tools.workspace.destination(arguments["path"])
    text = arguments.get("content") or arguments.get("markdown") or ""
    return Touches(pictures.paths(text, target, tools.workspace), [target])


saving_tool = tool(approval=lambda self, path: self.workspace.would_overwrite(path))


class WritingTools:
    """What the tools that save files share."""

    def __init__(
        self,
        workspace: Workspace | str | os.PathLike[str] | None = None,
        *,
        font: str | os.PathLike[str] | None = None,
    ) -> None:
        self.workspace = Workspace.of(workspace)
        self.font = font_file(font)

    def _save(self, path: str, content: str, context: ToolContext | None) -> str:
        """Save a file, and say so."""
        target = self.workspace.resolve(path, must_exist=False)
        return self._saved(target, save(target, content, self.workspace, self.font), context)

    def _saved(self, target: Path, remarks: str, context: ToolContext | None) -> str:
        if context:
            context.made_file(target)
        size = _size(target.stat().st_size)
        return f"Saved {self.workspace.name(target)} ({size}). {remarks}".strip()


class Files(WritingTools):
    """The file tools. `font` is a font file for the PDFs that `write_file` makes.

    With an `embedder`, `search_files` goes by meaning as well as by keywords.
    """

    def __init__(
        self,
        workspace: Workspace | str | os.PathLike[str] | None = None,
        *,
        font: str | os.PathLike[str] | None = None,
        embedder: EmbedderChoice = None,
    ) -> None:
        super().__init__(workspace, font=font)

        @lru_cache(_KEPT_INDEXES)
        def index(owner: str, start: Path) -> tuple[Index, SQLiteStore]:
            """Each owner sees other files."""
            return Index(store := SQLiteStore(str(start)), embedder), store

        self._index = index

    @touching(lambda self, arguments: Touches([self.workspace.locate(arguments["folder"])]))
    @tool(repeatable=True, untrusted=True)
    def list_files(self, folder: str = ".", pattern: str = "*") -> str:
        """List the files in a folder and its subfolders, with their sizes.

        Args:
            folder: Leave out to list everything.
            pattern: Only names like this, for example "*.pdf".
        """
        like = pattern.lower().removeprefix("**/")
        like = like if "*" in like else f"*{like}*"
        matching = (
            f"{name} ({_size(status.st_size)})"
            for name, status in walk(self.workspace, self.workspace.resolve(folder))
            if any(fnmatch.fnmatchcase(n.lower(), like) for n in (name, Path(name).name))
        )
        lines = list(itertools.islice(matching, MAX_LISTED + 1))
        if len(lines) > MAX_LISTED:
            lines[-1] = f"Only the first {MAX_LISTED} are listed. Give a folder or a pattern."
        return "\n".join(lines) or f"No files like {pattern!r} in {folder!r}."

    @touching(reads_path)
    @tool(repeatable=True, untrusted=True, timeout=OCR_TIMEOUT)
    def read_file(
        self, path: str, pages: str | int = "", context: ToolContext | None = None
    ) -> str:
        """Read a text, Markdown, CSV, Excel, Word or PDF file.

        Args:
            path: The file, for example "notes.txt".
            pages: Pages or sheets, for example "2" or "1-3,7". Leave out to read them all.
        """
        return read_text(self.workspace, path, pages, context)

    @touching(writes_path)
    @saving_tool
    def write_file(self, path: str, content: str, context: ToolContext | None = None) -> str:
        """Save a file. The ending of its name sets the format.

        Args:
            path: The file, for example "notes.txt".
            content: The full text. Use CSV for .csv and .xlsx, and Markdown for .docx and .pdf.
        """
        return self._save(path, content, context)

    @touching(reads_path)
    @tool(repeatable=True, untrusted=True, timeout=OCR_TIMEOUT)
    def search_files(self, query: str, path: str = ".") -> str:
        """Find passages inside files by keywords. Each comes with its file and page.

        Args:
            query: Words that the passage would contain, in the language of the files.
            path: One file or folder. Leave out to search everything.
        """
        if not query.strip():
            raise ToolError("The query is empty. Give the words to look for.")
        start = self.workspace.resolve(path)
        is_folder, listed = start.is_dir(), walk(self.workspace, start)
        stamps = {name: stamp_of(status) for name, status in itertools.islice(listed, MAX_SEARCHED)}
        index, store = self._index(owners.key(), start)
        deadline = time.monotonic() + SEARCH_SECONDS

        def read(name: str) -> bytes:
            if is_folder:
                check_not_picture(name)
            return self.workspace.read(f"./{name}")

        def is_enough() -> bool:
            return time.monotonic() > deadline or store.size() > _MAX_PASSAGES

        update = index.update(stamps, read, is_enough=is_enough if is_folder else bool)
        if not is_folder and (update.unread or not stamps):
            raise ToolError("".join(update.unread.values()) or f"{path!r} is not an ordinary file.")
        remarks = [update.remark]
        if beyond := next(listed, None):
            remarks.append(f"Stopped before {beyond[0]}: too many files. Give a smaller folder.")
        if not (passages := index.search(query, _PASSAGES)):
            count = len(stamps) - len(update.unread)
            remarks.insert(0, f"Nothing matches in {count} file(s). Try other words.")
        return listing(passages, "\n".join(filter(None, remarks)))


def walk(
    workspace: Workspace, start: Path, endings: tuple[str, ...] = ("",)
) -> Iterator[tuple[str, os.stat_result]]:
    """The files that may be read, the shallowest first."""
    waiting = deque([start])
    while waiting:
        entry = waiting.popleft()
        try:
            if entry.is_file():
                if entry.name.lower().endswith(endings):
                    name = workspace.name(entry)
                    name.encode()  # a name that is not Unicode cannot be sent to a model
                    yield name, workspace.resolve(str(entry)).stat()
            elif entry == start or not (entry.is_symlink() or entry.name in GENERATED):
                waiting += workspace.entries(entry)
        except (ToolError, OSError, UnicodeError) as error:
            if entry == start:
                raise ToolError(
                    f"{start.name!r} cannot be listed. Check its permissions."
                ) from error


def read_text(
    workspace: Workspace, path: str, pages: str | int, context: ToolContext | None
) -> str:
    """A document for the model, with each page labelled if there are several."""
    progress = context.progress if context else None
    document = read_document(workspace.read(path), path, str(pages), progress)
    texts = {
        number: text if text.strip() else "(no text)" for number, text in document.pages.items()
    }
    labelled = (f"[Page {n} of {document.total}]\n{text}" for n, text in texts.items())
    whole = texts[1] if document.total == 1 else "\n\n".join(labelled)
    return f"[{document.remark}]\n{whole}" if document.remark else whole


def _size(size: int) -> str:
    if size < 1000:
        return f"{size} B"
    return f"{size / 1000:.0f} kB" if size < 10**6 else f"{size / 10**6:.1f} MB"
