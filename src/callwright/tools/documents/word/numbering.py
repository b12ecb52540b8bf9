"""Word's automatic numbers, which a file does not hold: they are counted as it is read."""

import re
from xml.etree.ElementTree import Element

from callwright.tools.documents import symbols
from callwright.tools.documents.office.numerals import spelt
from callwright.tools.documents.office.package import attribute, integer
from callwright.tools.documents.word.styles import Styles, W, find, is_on, setting

_LEVELS = 9


def _by(key: str, parent: Element | None, tag: str) -> dict[str, Element]:
    found = [] if parent is None else parent.findall(W + tag)
    return {each.get(W + key, ""): each for each in found}


class Numbering:
    def __init__(self, styles: Styles, numbering: Element) -> None:
        self._styles = styles
        self._lists = _by("numId", numbering, "num")
        self._schemes = _by("abstractNumId", numbering, "abstractNum")
        # Lists that share a scheme share its count, unless one says where to start.
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def count(self, paragraph: Element) -> tuple[int, str]:
        """The paragraph's depth, and its number, "-" for a bullet, or nothing."""
        name = self._inherited(paragraph, "numId")
        if name in ("", "0") or find(paragraph, "pPr/rPr/del") is not None:
            return 0, ""
        scheme = setting(self._lists.get(name), "abstractNumId")
        if link := setting(self._schemes.get(scheme), "numStyleLink"):
            linked = setting(self._styles.by_id.get(link), "pPr/numPr/numId")
            scheme = setting(self._lists.get(linked), "abstractNumId")
        levels = _by("ilvl", self._schemes.get(scheme), "lvl")
        style = setting(paragraph, "pPr/pStyle")
        tied = (at for at, level in levels.items() if style and setting(level, "pStyle") == style)
        depth = integer(self._inherited(paragraph, "ilvl") or next(tied, ""))
        depth = max(0, min(depth, _LEVELS - 1))
        overrides = _by("ilvl", self._lists.get(name), "lvlOverride")
        for override in overrides.values():
            levels |= _by("ilvl", override, "lvl")

        def start(at: int) -> int:
            given = setting(overrides.get(str(at)), "startOverride")
            return integer(given or setting(levels.get(str(at)), "start"))

        counts = self._counts.setdefault(scheme, {})
        if (name, depth) not in self._begun and setting(overrides.get(str(depth)), "startOverride"):
            counts.pop(depth, None)
        self._begun.add((name, depth))
        for above in range(depth):
            counts.setdefault(above, start(above))
        counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        for below in range(depth + 1, _LEVELS):
            if depth < integer(setting(levels.get(str(below)), "lvlRestart"), below):
                counts.pop(below, None)
        level = levels.get(str(depth))
        if level is None or setting(level, "numFmt") == "bullet":
            font = attribute(find(level, "rPr/rFonts"), f"{W}ascii")
            return depth, symbols.bullet(setting(level, "lvlText"), font)

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            form = setting(levels.get(str(at)), "numFmt")
            legal = is_on(level, "isLgl")
            return spelt(counts.get(at, start(at)), "decimal" if legal else form)

        return depth, re.sub("%([1-9])", number, setting(level, "lvlText")[:100]).strip()

    def _inherited(self, paragraph: Element, name: str) -> str:
        holders = (paragraph, *self._styles.lineage(setting(paragraph, "pPr/pStyle")))
        return next(filter(None, (setting(each, f"pPr/numPr/{name}") for each in holders)), "")
