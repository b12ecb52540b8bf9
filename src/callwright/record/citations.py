"""Passages as a search shows them, and which of them an answer cites. Both are read off the record,
so they hold after a resume, in a replay and across agents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from callwright.record.numerals import NUMERAL, from_chinese
from callwright.result import Passage

SEARCH_PREFIX = "search_"
# Ends the passages. What follows is about the search.
_REMARKS = "\n\n---\n"
_LABEL = re.compile(r"^\[([^\n]+), page (\d{1,9})\]$", re.MULTILINE)
_LOOKALIKE = re.compile(r"^(?=\[[^\n]+, page \d+\]$|---$)", re.MULTILINE)

# These are slow to compile, so left until first use.
_NUMBER = r"\d{1,6}(?!\d|\.\d)"
# In "page 3, 20 of them", the second number is no page.
_LISTED = rf" ?(?:[,，、和]|and) ?{_NUMBER}(?= ?(?:[-–,，、和页张\])）】]|and))"
_PAGES = rf"{_NUMBER}(?:[-–~至到]{_NUMBER}|{_LISTED}){{0,20}}"
_WORD = r'"?(?<![a-z])(?:pages?|pp?\.?|slides?|页码?)"?[ :：=]{0,2}'
_ORDINAL = rf"第 ?({_PAGES}|{NUMERAL}) ?[页张]"
_PAGE = rf"""(?i)[`*》”"']{{0,3}}[ ,，:：(（#的]{{0,3}}(?:{_WORD}({_PAGES})|{_ORDINAL})"""
_ENDING = r"\.(?:pdf|docx?|xls[xm]?|pptx?|md|txt|csv|tsv|html?)"
# A chapter, a clause or a sheet may follow the name.
_PLACE = r"(?:[ ,，:：#》][^\[\]【】\n]{0,80})?"
_WHOLE_FILE = rf"(?i)[\[【]([^\[\]【】\n]{{1,200}}?{_ENDING}){_PLACE}[\]】](?!\()"
_LEAD_IN = r"(?i)^\s*(?:(?:sources?|see(?: also)?|来源|出处|[参详]?见)[\s:：]*)?[`*《“\"']*"
_REACH = 300


@dataclass(frozen=True, slots=True)
class Citation:
    # Where it stands in the answer.
    start: int
    end: int
    # As it was written, unless it is a retrieved one. No page means the whole file.
    file: str
    page: int | None
    # Those that were retrieved from there.
    passages: tuple[Passage, ...]


def listing(passages: Iterable[Passage], remarks: str = "") -> str:
    """A space goes before any line by which a document could pass for another."""
    texts = (f"{each.label}\n{_LOOKALIKE.sub(' ', each.text)}" for each in passages)
    listed = "\n\n".join(texts)
    return listed + (remarks and (_REMARKS if listed else "") + remarks)


def read_listing(text: str) -> tuple[list[Passage], str]:
    if not _LABEL.match(text):
        return [], text
    listed, _, remarks = text.partition(_REMARKS)
    _, *parts = _LABEL.split(listed)
    found = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return [Passage(file, int(page), body.strip()) for file, page, body in found], remarks


def without_labels(text: str) -> str:
    return _LABEL.sub("", text)


def found_by(tool: str, result: str) -> list[Passage]:
    return read_listing(result)[0] if tool.startswith(SEARCH_PREFIX) else []


def cited(answer: str, passages: Sequence[Passage]) -> list[Passage]:
    found = citations(answer, passages) if passages else ()
    return list(dict.fromkeys(passage for citation in found for passage in citation.passages))


def may_cite(answer: str) -> bool:
    """Most answers do not, and then the record need not be read."""
    return bool(re.search(_PAGE, answer) or re.search(_WHOLE_FILE, answer))


def citations(answer: str, passages: Sequence[Passage]) -> list[Citation]:
    """In order, one for each page that is named. Models vary the form that they were shown."""
    by_name: dict[str, list[Passage]] = {}
    for passage in passages:
        path = PurePosixPath(passage.file)
        for name in dict.fromkeys(map(str.lower, (passage.file, path.name, path.stem))):
            by_name.setdefault(name, []).append(passage)
    names, found = sorted(by_name, key=len, reverse=True), []
    for start, end, name, pages in _references(answer, names):
        own = by_name.get(name.lower(), [])
        own = [each for each in own if each.file.lower() == name.lower()] or own
        if len({each.file for each in own}) > 1:  # Two folders have a file of that name.
            own = []
        for page in pages:
            there = tuple(each for each in own if page in (None, each.page))
            found.append(Citation(start, end, (there or own)[0].file if own else name, page, there))
    return sorted(found, key=lambda citation: citation.start)


def _references(answer: str, names: list[str]) -> Iterator[tuple[int, int, str, list[int | None]]]:
    for match in re.finditer(_PAGE, answer):
        before = answer[max(0, match.start() - _REACH) : match.start()].rpartition("\n")[2]
        if name := _name_ending(before, names):
            pages = _page_numbers(match[1] or match[2])
            yield match.start() - len(name), match.end(), name, list(pages)
    for match in re.finditer(_WHOLE_FILE, answer):
        if not re.search(_PAGE, match[0]) and (name := _name_ending(f"[{match[1]}", names)):
            yield match.end(1) - len(name), match.end(1), name, [None]


def _name_ending(before: str, names: list[str]) -> str:
    """The file that these words end with. In brackets all of them are its name."""
    bracketed = re.search(r"[\[【](?:[^\[\]【】]*[;；])?([^\[\]【】;；]+)$", before)
    written = re.sub(_LEAD_IN, "", bracketed[1]) if bracketed else ""
    for name in names:
        if (known := before[-len(name) :]).lower() == name and _is_whole(known, before, written):
            return known
    if written:
        return written
    unknown = re.search(rf"(?i)[^\s\[\]()（）【】《》“”\"'`*,，。:：;；]+{_ENDING}$", before)
    return unknown[0] if unknown else ""


def _is_whole(name: str, before: str, written: str) -> bool:
    """Or else it is only the end of a longer name."""
    if not written:
        return not re.search(r"[\w/.-]$", before[: -len(name)], re.ASCII)
    # It may hold a bracket itself, or follow another citation within the same brackets.
    return bool(re.search(r"(?:^|[\d页][,，、] ?)$", written[: -len(name)]))


def _page_numbers(text: str) -> list[int]:
    if not text[0].isdecimal():
        return [from_chinese(text)]
    pages: list[int] = []
    for first, last in re.findall(r"(\d+)(?:[-–~至到](\d+))?", text):
        pages += range(int(first), min(int(last or first), int(first) + 50) + 1) or [int(first)]
    return pages
