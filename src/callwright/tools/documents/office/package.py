"""The XML parts of a Word or PowerPoint file, read as forgivingly as Office reads them."""

import io
import posixpath
import re
import zipfile
from functools import cached_property
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Strict Open XML is the same markup under other names.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/(?=\w+[\"'])")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def child(element: Element | None, *path: str) -> Element | None:
    """The first element down this path, whatever the namespaces."""
    for name in path:
        if element is None:
            break
        element = next((each for each in element if tag(each) == name), None)
    return element


def attribute(element: Element | None, name: str) -> str:
    return "" if element is None else element.get(name, "")


def integer(text: str | None, default: int = 0) -> int:
    found = re.match(r"\s*-?\d{1,12}", text or "")
    return int(found[0]) if found else default


class _Builder(TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("Office allows no document type, whose entities can grow without end.")


class Part:
    def __init__(self, archive: "_Archive", path: str) -> None:
        self._archive, self.path = archive, path

    @property
    def data(self) -> bytes:
        return self._archive.zip.read(self._archive.members[self.path])

    @cached_property
    def xml(self) -> Element:
        data = _STRICT.sub(_USUAL, self.data).lstrip()
        parser = XMLParser(target=_Builder())
        parser.feed(data or b"<empty/>")
        root: Element = parser.close()
        return root

    @cached_property
    def _links(self) -> dict[str, tuple[str, "Part"]]:
        """Each link's kind and target. One that leads nowhere is left out."""
        folder, name = posixpath.split(self.path)
        listing = self._archive.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        links = {}
        for link in () if listing is None else listing.xml:
            target = self._archive.part(posixpath.join(folder, _plain(link.get("Target", ""))))
            if target and link.get("TargetMode") != "External":
                links[link.get("Id", "")] = link.get("Type", "").rpartition("/")[2], target
        return links

    def linked(self, link: str | None) -> "Part | None":
        return self._links[link][1] if link in self._links else None

    def related(self, *kinds: str) -> list["Part"]:
        return [part for kind, part in self._links.values() if kind in kinds]

    def related_xml(self, kind: str) -> Element:
        return next((part.xml for part in self.related(kind)), Element("absent"))


class _Archive:
    def __init__(self, data: bytes) -> None:
        self.zip = zipfile.ZipFile(io.BytesIO(data))
        self.members = {_plain(each.filename).lstrip("/"): each for each in self.zip.infolist()}
        self._parts: dict[str, Part] = {}

    def part(self, path: str) -> Part | None:
        path = posixpath.normpath(path).lstrip("/")
        return self._parts.setdefault(path, Part(self, path)) if path in self.members else None


def _plain(path: str) -> str:
    return unquote(path).replace("\\", "/").lower()


def main_part(data: bytes, usual_path: str, root: str) -> Part:
    archive = _Archive(data)
    for part in (*Part(archive, "").related("officeDocument"), archive.part(usual_path)):
        if part and tag(part.xml) == root:
            return part
    raise ValueError(f"The file holds no {root}.")
