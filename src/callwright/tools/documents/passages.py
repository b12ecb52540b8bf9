"""Keyword search that answers with passages, and says where each one stands."""

import re
from collections.abc import Iterator, Mapping, Sequence

from callwright.result import Passage
from callwright.tools.documents import sheets
from callwright.tools.lexical import TextIndex

PASSAGE_LENGTH = 600
# Where to cut, best first: a paragraph, a line, a sentence, a word.
CUTS = (("\n\n",), ("\n",), ("。", "！", "？", ". ", "! ", "? "), ("；", "，", ",", " "))
_TABLES = (".csv", ".tsv", *sheets.SUFFIXES)


def find_passages(documents: Mapping[str, Sequence[str]], query: str, limit: int) -> list[Passage]:
    """The passages that match best, best first. `documents` maps each name to its pages."""
    passages = [
        Passage(file, number, text.strip())
        for file, pages in documents.items()
        for number, page in enumerate(pages, 1)
        for text in slices(page, PASSAGE_LENGTH, CUTS, least=PASSAGE_LENGTH // 3)
        if text.strip()
    ]
    index = TextIndex([searchable(passage.text) for passage in passages])
    found = [passages[position] for position, _ in index.search(query, limit)]
    return [_with_header(passage, documents[passage.file][passage.page - 1]) for passage in found]


def slices(text: str, length: int, cuts: Sequence[Sequence[str]], least: int) -> Iterator[str]:
    """All of `text`, each slice ending at the best of `cuts` that leaves it over `least` long."""
    start = 0
    while start < len(text):
        window = text[start : start + length]
        if start + len(window) < len(text):
            for marks in cuts:
                cut = max(window.rfind(mark, least) for mark in marks)
                if cut > 0:
                    window = window[: cut + 1]
                    break
        start += len(window)
        yield window


def searchable(text: str) -> str:
    """A PDF wraps lines in the middle of a word. A hyphen there may or may not belong to it."""
    text = re.sub(r"\n(?<=[一-鿿]\n)(?=[一-鿿])", "", text)
    broken = re.findall(r"\b([^\W\d]{1,40})-\n([^\W\d]{1,40})", text) if "-\n" in text else ()
    return " ".join([text, *map("".join, broken)])


def header_of(name: str, page: str) -> str:
    """Rows mean little without their column names, which may stand below a title."""
    if not name.lower().endswith(_TABLES):
        return ""
    top = page[: 10 * PASSAGE_LENGTH].split("\n")[:10]
    filled = [len(re.findall(r'(?:"[^"]*"|[^,;\t])+', line)) for line in top]
    header = next(
        line for line, n in zip(top, filled, strict=True) if n > max(filled) / 2 or not any(filled)
    )
    return header[:PASSAGE_LENGTH]


def _with_header(passage: Passage, page: str) -> Passage:
    if (header := header_of(passage.file, page)).strip() in passage.text:
        return passage
    return Passage(passage.file, passage.page, f"{header}\n{passage.text}")
