"""`files=`: media goes to the model as it is, and a document as text, which every model reads."""

import base64
import html
import mimetypes
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from callwright import background
from callwright.errors import ConfigError, ToolError
from callwright.journal.files import check_not_journal
from callwright.messages import Media
from callwright.models.model import Model
from callwright.net.download import download
from callwright.openai_format import media_at
from callwright.redaction import redact

# A path, a URL, bytes, or (name, bytes).
File = str | os.PathLike[str] | bytes | tuple[str, bytes] | Media

MAX_FILES = 100
MAX_FILE_BYTES = 100 * 2**20

# By how a container starts, the part that tells each kind of Office file.
_PARTS = {
    b"PK\3\4": {
        ".docx": b"word/document.xml",
        ".pptx": b"ppt/presentation.xml",
        ".xlsx": b"xl/workbook.xml",
    },
    b"\xd0\xcf\x11\xe0": {
        ".doc": "WordDocument".encode("utf-16-le"),
        ".ppt": "PowerPoint Document".encode("utf-16-le"),
        ".xls": "Workbook".encode("utf-16-le"),
    },
}


async def read_files(
    files: Sequence[File] | File, given: Sequence[Media], models: Sequence[Model]
) -> tuple[tuple[Media, ...], dict[str, list[str]]]:
    """The prompt's media, after those `given` with it; and the pages of each document, by name."""
    listed: Any = files
    named_bytes = isinstance(files, tuple) and list(map(type, files)) == [str, bytes]
    single = isinstance(files, str | bytes | bytearray) or not isinstance(files, Iterable)
    listed = [files] if named_bytes or single or hasattr(files, "read") else list(listed)
    if len(listed) > MAX_FILES:
        refusal = ConfigError(f"A run takes up to {MAX_FILES} files, not {len(listed)}.")
        raise refusal.coded("too_large")
    media, documents = list(given), dict[str, list[str]]()
    links = all(model.provider.media.links for model in models)
    for number, file in enumerate(listed, 1):
        loaded = await load(file, f"file{number}", links)
        if isinstance(loaded, Media):
            media.append(loaded)
            if sum(len(item.data) for item in media) * 3 // 4 > MAX_FILE_BYTES:
                raise ConfigError(
                    f"The images, video and sound come to over {MAX_FILE_BYTES // 2**20} MB. "
                    "Send fewer of them, or give URLs."
                ).coded("too_large")
        else:
            name = f"{number}-{loaded[0]}" if loaded[0] in documents else loaded[0]
            documents[name] = await background.in_thread(_pages, *loaded)
    return tuple(media), documents


def with_documents(text: str, documents: Mapping[str, list[str]], shown: Mapping[str, str]) -> str:
    """`shown` has what stands in place of some of them."""

    def section(name: str) -> str:
        body = shown[name] if name in shown else "\n\n".join(documents[name])
        return f'<file name="{html.escape(name)}">\n{body}\n</file>'

    return "\n\n".join(filter(None, [text, *map(section, documents)]))


async def load(file: File, fallback_name: str, links: bool) -> Media | tuple[str, bytes]:
    """Media, or a document's name and bytes. With `links`, an image's URL is not fetched."""
    if isinstance(file, Media):
        return file
    if isinstance(file, bytes | bytearray):
        name, data = fallback_name, bytes(file)
    elif isinstance(file, tuple) and list(map(type, file)) == [str, bytes]:
        name, data = file
    elif isinstance(file, str) and file.startswith("data:"):
        try:
            name, data = fallback_name, base64.b64decode(media_at(file, "text/plain").data)
        except ValueError as error:
            raise ConfigError(f"A file cannot be read: {error}.") from None
    elif isinstance(file, str) and file.startswith(("http://", "https://")):
        name = unquote(re.split("[?#]", file)[0].rpartition("/")[2]) or fallback_name
        mime = mimetypes.guess_type(name)[0] or ""
        if links and mime.startswith(("image/", "video/")) and "svg" not in mime:
            return Media(mime, url=file, name=name)
        data = await download(file, MAX_FILE_BYTES)
    elif isinstance(file, str | os.PathLike):
        name, data = Path(file).name, await background.in_thread(_read, Path(file))
    else:
        raise ConfigError(
            f"files= takes paths, URLs, bytes and (name, bytes), not {type(file).__name__}. "
            "For an open file, pass (name, file.read())."
        )
    if not data:
        raise empty_file(name)
    if len(data) > MAX_FILE_BYTES:
        raise ConfigError(
            f"{name} is over {MAX_FILE_BYTES // 2**20} MB. Send a smaller part of it."
        ).coded("file_too_large", name=name)
    return Media.sniff(data, name) or (_with_suffix(name, data), data)


def empty_file(name: str) -> ConfigError:
    error = ConfigError(f"{name} is empty. Check that it was saved or sent in full.")
    return error.coded("file_empty", name=name)


def _with_suffix(name: str, data: bytes) -> str:
    """Readers go by the ending, which bytes and many URLs do not have."""
    suffix = ".pdf" if data.startswith(b"%PDF-") else ""
    if "." not in name:
        parts = next((parts for start, parts in _PARTS.items() if data.startswith(start)), {})
        suffix = next((ending for ending, part in parts.items() if part in data), suffix)
    return name if name.lower().endswith(suffix) else name + suffix


def _read(path: Path) -> bytes:
    check_not_journal(os.path.expanduser(path))
    try:
        with path.expanduser().open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        refusal = ConfigError(f"Cannot read {str(path)[:300]}: {cause}. Check the path.")
        raise refusal.coded("file_unavailable", name=path.name) from None


def _pages(name: str, data: bytes) -> list[str]:
    from callwright.tools.documents.reading import read_document

    try:
        document = read_document(data, name)
    except ToolError as error:
        refusal = ConfigError(str(error))
        raise refusal.coded(error.code or "file_damaged", name=name, **error.values) from None
    except ConfigError as error:  # A library is missing.
        error.coded(error.code or "file_no_reader", name=name)
        raise
    pages = [redact(page) for page in document.pages.values()]
    if document.remark:
        pages[0] = f"[{document.remark}]\n{pages[0]}"
    return pages
