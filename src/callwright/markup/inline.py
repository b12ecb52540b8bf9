"""The markup inside a line.

A span is a dict with "text", "styles" (of code, em, formula, s and strong) and "link". The text of
a formula is its source, with the signs around it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from callwright.markup.emphasis import STYLES, Mark, pairs
from callwright.markup.escapes import ENTITY, entities, escapes
from callwright.markup.formulas import formula_end
from callwright.markup.lines import SHIELD
from callwright.markup.links import LINKABLE, TARGET, WEB, address_end

Span = dict[str, Any]

_SIGN = re.compile(
    rf"\*+|_+|~+|`+|\\[\\$]?|\$+|!?\[|\]|<br ?/?>|<(?:{WEB}|mailto:)[^ \n<>]+>|{WEB}|{ENTITY}"
)
_TICKS = re.compile("`+")
_NAME = re.compile("[A-Za-z0-9]")


@dataclass
class _Piece:
    text: str
    style: str | None = None
    link: str | None = None
    mark: Mark | None = None


def code_ends(text: str) -> dict[int, int]:
    """From the start of each run of backticks to the end of the next run that is as long."""
    ends: dict[int, int] = {}
    last: dict[str, int] = {}
    for run in _TICKS.finditer(text):
        if run[0] in last:
            ends[last[run[0]]] = run.end()
        last[run[0]] = run.start()
    return ends


class _Scanner:
    def __init__(self, source: str) -> None:
        self._source = source
        self._code_ends = code_ends(source)
        self._escapes = escapes(source)
        self._entities = entities(source)
        self._pieces: list[_Piece] = []
        # For each open bracket: its piece, and its place in the source.
        self._brackets: list[tuple[int, int]] = []

    def scan(self) -> list[_Piece]:
        at = 0
        while sign := _SIGN.search(self._source, at):
            self._add(self._source[at : sign.start()])
            at = self._read(sign[0], sign.start())
        self._add(self._source[at:])
        return self._pieces

    def _add(self, text: str, style: str | None = None, link: str | None = None) -> None:
        if text:
            self._pieces.append(_Piece(text, style, link))

    def _read(self, sign: str, at: int) -> int:
        """Adds what starts with `sign`, and returns where that ends."""
        source, first = self._source, sign[0]
        if first in "*_~":
            self._pieces.append(_Piece(sign, mark=Mark(sign, source, at)))
        elif at in self._escapes:
            self._add(source[at + 1])
            return at + 2
        elif first in "\\$" and (end := formula_end(source, at)):
            self._add(source[at:end], "formula")
            return end
        elif end := self._code_ends.get(at, 0):
            code = source[at + len(sign) : end - len(sign)]
            padded = code[0] == code[-1] == " " and code.strip(" ")
            self._add(code[1:-1] if padded else code, "code")
            return end
        elif first in "Hh" and (end := address_end(source, at)):
            self._add(source[at:end], link=source[at:end])
            return end
        elif sign == "]" and (end := self._close(at)):
            return end
        elif sign.startswith("<br"):
            self._add("\n")
        elif first == "<":
            self._add(sign[1:-1], link=sign[1:-1])
        elif sign[-1] == "[":
            self._add(sign[:-1])
            self._brackets.append((len(self._pieces), at + len(sign) - 1))
            self._add("[")
        else:
            self._add(self._entities.get(sign, sign))
        return at + len(sign)

    def _close(self, at: int) -> int:
        """Makes a link or an image of what ends with the bracket at `at`. 0 if it is neither."""
        if not self._brackets:
            return 0
        source, (first, start) = self._source, self._brackets.pop()
        if not (target := TARGET.match(source, at)):
            return 0
        address, title = target[1] or target[2], target[3] or target[4]
        link = address if LINKABLE.match(address) else None
        before = source[max(0, start - 2) : start].rjust(2)
        if before[1] == "!" and not _NAME.match(before):  # an image is never fetched
            self._pieces[first - 1].text = ""
            self._add("]")
            if not address.startswith("data:"):
                self._add(" (")
                self._add(address, link=link)
                self._add(")")
        elif at > start + 1 and (link or (address[0] == "#" and not _NAME.match(before[1]))):
            self._pieces[first].text = ""
            for piece in self._pieces[first:]:
                piece.link = link
            self._brackets.clear()  # a link holds no link
        else:
            return 0
        self._add(f' "{title}"' if title else "")
        return target.end()


def spans(source: str) -> list[Span]:
    """Neighbours that look alike are joined, so that a word is one span."""
    pieces = _Scanner(source).scan()
    paired = pairs([piece.mark for piece in pieces if piece.mark])
    depth: Counter[str] = Counter()
    outer: list[str] = []
    joined: list[tuple[list[str], list[str], str | None]] = []
    for piece in pieces:
        if piece.mark and piece.mark.start in paired:
            depth.update(dict.fromkeys(STYLES[piece.text], paired[piece.mark.start]))
            outer = sorted(+depth)
            continue
        text = piece.text.replace(SHIELD, "")
        styles = [*outer, piece.style] if piece.style else outer
        if joined and joined[-1][1:] == (styles, piece.link) and not piece.style:
            joined[-1][0].append(text)
        elif text:
            joined.append(([text], styles, piece.link))
    return [{"text": "".join(texts), "styles": s, "link": to} for texts, s, to in joined]


def with_addresses(spans: list[Span]) -> Iterator[Span]:
    """For a place without links: each address follows its text."""
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        ends = following is None or following["link"] != span["link"]
        shown = ends and span["link"] not in (None, span["text"])
        yield span | {"text": f"{span['text']} ({span['link']})"} if shown else span
