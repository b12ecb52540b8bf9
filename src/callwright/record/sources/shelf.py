"""One author's texts, kept so that a search costs the same however long the conversation is.

A model can respell only what it has read, so the latest of that is searched in every spelling.
The rest can reach a call only by reference, and is searched letter for letter.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain

from callwright.record.sources.texts import Mention, Text
from callwright.record.sources.values import Value

# In characters. Small texts share a page, so that thousands of them take a few searches.
_PAGE, REACH = 2**14, 2**19


class _Page:
    def __init__(self) -> None:
        self.texts: list[Text] = []
        self.size = 0
        self._folded = ""

    def add(self, text: Text) -> None:
        self.texts.append(text)
        self.size += len(text.read) + 2
        self._folded = ""

    @property
    def folded(self) -> str:
        self._folded = self._folded or "\n\n".join([text.folded for text in self.texts])
        return self._folded

    def mentions(self, places: Iterable[tuple[int, int]]) -> Iterator[Mention]:
        starts: list[int] = []
        for start, end in places:
            starts = starts or [0, *accumulate(len(text.folded) + 2 for text in self.texts)]
            text, offset = self.texts[at := bisect_right(starts, start) - 1], starts[at]
            yield Mention(text, text.folded, start - offset, end - offset)


class Shelf:
    def __init__(self, reach: float = REACH) -> None:
        self._reach, self._size = reach, 0
        self._pages: list[_Page] = []
        self._unread: dict[Text, None] = {}
        # A plan goes down a list in order, so each search begins where the last one ended.
        self._last: tuple[Text, int] | None = None

    def __bool__(self) -> bool:
        return bool(self._pages)

    def add(self, text: Text) -> None:
        if not self._pages or self._pages[-1].size >= _PAGE:
            self._pages.append(_Page())
        self._pages[-1].add(text)
        self._size += len(text.read) + 2
        if text.shown:
            self._unread[text] = None
        while self._size - self._pages[0].size >= self._reach:
            self._size -= (oldest := self._pages.pop(0)).size
            self._unread |= dict.fromkeys(oldest.texts)

    def matching(self, pattern: re.Pattern[str]) -> Iterator[Mention]:
        for page in reversed(self._pages):
            yield from page.mentions(found.span() for found in pattern.finditer(page.folded))

    def read(self, value: Value) -> Iterator[Mention]:
        """In what the model has lately read."""
        for page in reversed(self._pages):
            if value.kind == "number" or value.key in page.folded:
                yield from page.mentions(value.places(page.folded))

    def unread(self, value: Value, *, only_structured: bool = False) -> Iterator[Mention]:
        everywhere = ((text, 0) for text in reversed(self._unread))
        for text, at in chain([self._last] if self._last else (), everywhere):
            if only_structured and not text.structured:
                continue
            while value.text and (at := text.whole.find(value.text, at)) >= 0:
                self._last = text, at
                yield from text.mentions_at(value, at)
                at += len(value.text)
