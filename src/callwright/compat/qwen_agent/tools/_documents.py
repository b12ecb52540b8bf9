"""What the parser and search tools share: which files they may open, and reading each once."""

import mimetypes
import os
import re
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from callwright import background, toolkit
from callwright.agent.attachments import MAX_FILE_BYTES, File, read_files
from callwright.errors import ConfigError, ToolError
from callwright.retrieval.index import stamp_of
from callwright.toolkit import guard, webpage
from callwright.toolkit.workspace import Workspace
from callwright.tools.documents.plain import without_remark
from callwright.tools.tool import Tool

from .._errors import DocParserError
from ..llm._history import places
from ..llm.schema import Message
from .base import BaseTool

_DEFAULTS = {"max_ref_token": 20_000, "parser_page_size": 500}
_KEPT_CHARACTERS = 50_000_000
_WEB = ("http://", "https://")
_MARKUP = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)


def size_in(cfg: Mapping[str, Any], key: str) -> int:
    size = cfg.get(key, os.environ.get(f"QWEN_AGENT_DEFAULT_{key.upper()}") or _DEFAULTS[key])
    with suppress(TypeError, ValueError, OverflowError):
        if int(size) > 0:
            return int(size)
    raise ConfigError(f"{key} is a number of tokens above 0, not {size!r}.")


def name_of(place: str) -> str:
    if place.startswith(_WEB):
        return unquote(re.split("[?#]", place)[0].rstrip("/").rpartition("/")[2])
    return "file" if place.startswith("data:") else os.path.basename(place)


def is_media(place: str) -> bool:
    kind = mimetypes.guess_type(place if place.startswith("data:") else name_of(place))[0] or ""
    return kind.startswith(("image/", "audio/", "video/"))


class DocumentTool(BaseTool):
    file_access = True

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(cfg)
        # Both loops look here to learn that it only reads, and that anyone may have written that.
        self._tool = Tool(self.call, name=self.name, repeatable=True, untrusted=True, timeout=None)
        self._reader = Reader()


class Asker:
    """Who made a call. A model's arguments come as a string, or with a conversation."""

    def __init__(self, params: Any, kwargs: Mapping[str, Any]) -> None:
        self._is_program = isinstance(params, Mapping) and "messages" not in kwargs
        messages = [Message.model_validate(each) for each in kwargs.get("messages") or ()]
        said = [m for m in messages if m.role in ("system", "user")]
        returned = places([m for m in messages if m.role not in ("system", "user")], "file")
        given = [file for file in kwargs.get("files") or () if file not in returned]
        self.files: list[str] = list(dict.fromkeys([*given, *places(said, "file")]))

    def named(self, place: str) -> str | None:
        """The file, if the program gave or attached it. A model may know only its short name.

        A path that is only typed does not count, or anyone who can chat could read any file.
        """
        if self._is_program or place in self.files:
            return place
        return next((file for file in self.files if name_of(file) == place), None)


class Document(NamedTuple):
    name: str
    pages: Sequence[str]
    title: str = ""


class Reader:
    """A file is read again when it has changed. A URL is fetched once."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, bool], tuple[str, Document]] = {}
        self._characters, self._lock = 0, threading.Lock()

    def read(self, place: str, asker: Asker) -> Document:
        named = asker.named(place)
        try:
            return self._read(named or place, guarded=not named)
        except (ToolError, ConfigError) as error:
            raise DocParserError(error, type(error).__name__, str(error)) from None

    def _read(self, place: str, *, guarded: bool) -> Document:
        stamp = "fetched"
        if not (place.startswith(_WEB) or (place.startswith("data:") and not guarded)):
            place, stamp = _located(place, guarded), ""
            with suppress(OSError, ValueError):  # Reading it will say what is wrong.
                stamp = stamp_of(os.stat(place))
        key = place, guarded
        if stamp and (kept := self._kept.get(key)) and kept[0] == stamp:
            return kept[1]
        document = background.wait(_load(place, guarded))
        with self._lock:
            self._forget(key)
            self._characters += sum(map(len, document.pages))
            while self._kept and self._characters > _KEPT_CHARACTERS:
                self._forget(next(iter(self._kept)))
            self._kept[key] = stamp, document
        return document

    def _forget(self, key: tuple[str, bool]) -> None:
        if kept := self._kept.pop(key, None):
            self._characters -= sum(map(len, kept[1].pages))


def _located(place: str, guarded: bool) -> str:
    if place.startswith("file://"):
        from urllib.request import url2pathname

        place = url2pathname(urlsplit(place).path)
    if not guarded:
        return os.path.abspath(os.path.expanduser(place))
    try:
        real = Workspace().resolve(place)
    except ToolError as error:
        raise ToolError(
            f"{error} A file elsewhere is read only if it is attached or in files=, "
            "or if the program passes call() a dict."
        ) from None
    if not real.is_file():
        raise ToolError(f"{place!r} is a folder or a device. Give the name of a file.")
    return str(real)


async def _load(place: str, guarded: bool) -> Document:
    file: File = place
    if guarded and place.startswith(_WEB):
        allowed = toolkit.Web()._allowed  # What web_extractor may reach.
        fetched = await guard.fetch(place, allow_private=allowed, max_bytes=MAX_FILE_BYTES)
        file = name_of(place), fetched.body
    _, documents = await read_files([file], (), ())
    if not documents:
        raise ToolError(f"{name_of(place)} is a picture, a sound or a video, and not a document.")
    ((name, pages),) = documents.items()
    text = without_remark(pages[0]) if len(pages) == 1 else ""
    if name.lower().endswith((".html", ".htm")) or _MARKUP.match(text):
        page = guard.Fetched(text.encode(), "text/html; charset=utf-8", place)
        title, text = await background.in_thread(webpage.readable, page)
        return Document(name, [text], title)
    return Document(name, pages)
