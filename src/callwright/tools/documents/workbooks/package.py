"""The XML parts of an .xlsx file. Names match in any namespace, since Strict has its own."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from callwright.tools.documents.office.package import tag
from callwright.tools.documents.sheet_text import Place
from callwright.tools.documents.workbooks.grid import MAX_COLUMNS, rich_text

_CHUNK = 2**12  # bytes; with more, enough elements live at once to keep the collector busy
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {_key(name): name for name in archive.namelist()}

    def __contains__(self, path: str) -> bool:
        return _key(path) in self._members

    def tree(self, path: str) -> Element:
        return ElementTree.fromstring(self._archive.read(self._members[_key(path)]).lstrip())

    def stream(self, path: str, bulk: str = "") -> Iterator[Element]:
        """The root's children. Those of the one named `bulk` come in its place, and are let go."""
        builder = ElementTree.TreeBuilder()
        document = builder.start("document", {})  # A hold on the tree while it grows.
        parser = ElementTree.XMLParser(target=builder)
        with self._archive.open(self._members[_key(path)]) as file:
            chunk, ended = file.read(_CHUNK).lstrip(), False
            while not ended:
                if ended := not chunk:
                    parser.close()
                else:
                    parser.feed(chunk)
                    chunk = file.read(_CHUNK)
                for root in document:
                    for part in _take_whole(root, ended):
                        yield from part if bulk and tag(part) == bulk else [part]
                    if len(root) and tag(root[0]) == bulk:
                        yield from _take_whole(root[0], ended)

    def links(self, path: str) -> dict[str, tuple[str, str]]:
        """The kind and path of each part that this one refers to, by id."""
        folder, name = posixpath.split(path)
        listing, found = posixpath.join(folder, "_rels", f"{name}.rels"), {}
        for link in self.tree(listing) if listing in self else ():
            target = posixpath.join(folder, link.get("Target", "").replace("\\", "/"))
            kind = link.get("Type", "").rpartition("/")[2]
            found[link.get("Id", "")] = kind, posixpath.normpath(target).lstrip("/")
        return found

    def linked(self, path: str, kind: str) -> list[str]:
        return [to for found, to in self.links(path).values() if found == kind and to in self]


def link_id(element: Element) -> str:
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def is_on(value: str | None) -> bool:
    return value in ("1", "true")


def is_struck(font: Element) -> bool:
    strike = font.find("{*}strike")
    return strike is not None and is_on(strike.get("val", "1"))


def place(reference: str) -> Place:
    letters = reference.rstrip("0123456789")
    return int(reference[len(letters) :]) - 1, column_of(letters)


@lru_cache(MAX_COLUMNS)
def column_of(letters: str) -> int:
    number = 0
    for letter in letters.replace("$", "").upper():
        number = number * 26 + ord(letter) - ord("@")
    if not 0 < number <= 26**3 + 26**2 + 26:
        raise ValueError(f"no column {letters!r}")
    return number - 1


def text_of(holder: Element) -> str:
    """A string that may come in runs. Phonetic guides are left out."""
    if len(holder) == 1 and not len(holder[0]):
        return unescaped(holder[0].text or "")
    runs = []
    for run in holder:
        if tag(run) == "t":
            runs.append((run.text or "", False, False))
        elif tag(run) == "r":
            font = run.find("{*}rPr")
            raised = run.find("{*}rPr/{*}vertAlign[@val='superscript']") is not None
            runs.append((run.findtext("{*}t", ""), raised, font is not None and is_struck(font)))
    return unescaped(rich_text(runs))


def unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPES.sub(_characters, text).replace("\0", "")
    return text


def _take_whole(parent: Element, ended: bool) -> list[Element]:
    """Until the file ends, the last child may still grow."""
    whole = parent[: None if ended else -1]
    del parent[: len(whole)]
    return whole


def _characters(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be", "replace")


def _key(path: str) -> str:
    return unquote(path).replace("\\", "/").lstrip("/").lower()
