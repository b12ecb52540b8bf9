"""The passages that an answer cites, read off its conversation's record and never from a file.

An answer comes with the places that it cites. Their text stays behind until one is opened, since a
file of one page is cited for all that has ever been retrieved from it.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import PurePosixPath

from pydantic import Field
from starlette.requests import Request

from callwright import events as ev
from callwright.errors import JournalError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.journal import Journal, RunInfo
from callwright.record.citations import citations, found_by, may_cite
from callwright.record.holding import withheld
from callwright.result import Passage
from callwright.server.page.event_data import MAX_RESULT_LENGTH
from callwright.server.page.requests import Json, Query, read, run_of

MAX_PASSAGES = 50
# How many runs' places are remembered from one stream to the next.
_KNOWN = 4096

# A file and a page.
Place = tuple[str, int]
# From a run's id, its number and a seq, to the places that it had retrieved from by then.
PlacesOf = Callable[[str, int, int], frozenset[Place]]


class _Wanted(Query):
    file: str
    # None means the whole file.
    page: int | None = Field(None, ge=0)


class Passages:
    def __init__(self, host: Hosting) -> None:
        self._host, self._journal = host, host.journal
        self._places_of: PlacesOf = lru_cache(_KNOWN)(self._read_places)

    def citing(self) -> "Citing":
        return Citing(self._journal, self._places_of)

    async def passages(self, request: Request) -> Json:
        info = await run_of(self._host, request)
        wanted = read(_Wanted, dict(request.query_params))
        if not (found := await self._journal.call(self._find, info, wanted)):
            raise RunNotFound("The conversation has no such passage.").coded("passage_gone")
        shown = [{"page": p.page, "text": _clipped(p.text)} for p in found[:MAX_PASSAGES]]
        return {"passages": shown, "more": len(found) > MAX_PASSAGES}

    def _find(self, info: RunInfo, wanted: _Wanted) -> list[Passage]:
        """The run's own first, then those of earlier turns from the latest back."""
        found: dict[Passage, None] = {}
        for run in (info, *_earlier(self._journal, info)):
            places = self._places_of(run.id, run.number, run.seq)
            if any(_is_wanted(wanted, *place) for place in places):
                own = self._retrieved(run.id, run.seq)
                found |= {p: None for p in own if _is_wanted(wanted, p.file, p.page)}
            if len(found) > MAX_PASSAGES:
                break
        return list(found)

    def _read_places(self, run_id: str, number: int, seq: int) -> frozenset[Place]:
        return frozenset((each.file, each.page) for each in self._retrieved(run_id, seq))

    def _retrieved(self, run_id: str, seq: int) -> list[Passage]:
        events = map(withheld, self._journal.read(run_id, limit=seq))
        results = (event for event in events if isinstance(event, ev.CallFinished))
        return [passage for each in results for passage in found_by(each.name, each.text)]


class Citing:
    """For one stream. It goes through a conversation once, however many of its turns it carries."""

    def __init__(self, journal: Journal, places_of: PlacesOf) -> None:
        self._journal, self._places_of = journal, places_of
        # By conversation, file and page: the number of the first run that retrieved from there.
        self._first: dict[str, dict[str, dict[int, int]]] = {}
        # By conversation: the number of the run up to which it has been gone through.
        self._reached: dict[str, int] = {}
        self._turn = asyncio.Lock()

    async def of(self, info: RunInfo, event: ev.Event) -> Json:
        """What to add to the event's data. A mark's `sources` are indexes into `sources`."""
        if not (isinstance(event, ev.RunEnded) and may_cite(event.text)):
            return {}
        async with self._turn:
            return await self._journal.call(self._cited, info, event)

    def _cited(self, info: RunInfo, end: ev.RunEnded) -> Json:
        places = self._places_of(info.id, info.number, end.seq) | self._named_before(info, end.text)
        known = [Passage(file, page, "") for file, page in sorted(places)]
        sources: dict[tuple[str, int | None], int] = {}
        marks: dict[str, dict[int, None]] = {}
        for each in citations(end.text, known) if known else ():
            # One with no passage is listed too, so that no shorter one is found within it.
            mark = marks.setdefault(end.text[each.start : each.end], {})
            if each.passages:
                mark[sources.setdefault((each.file, each.page), len(sources))] = None
        cited = {
            "sources": [{"file": file, "page": page} for file, page in sources],
            "marks": [{"text": text, "sources": list(own)} for text, own in marks.items()],
        }
        return {"cited": cited} if sources else {}

    def _named_before(self, info: RunInfo, answer: str) -> set[Place]:
        """What earlier turns retrieved from the files whose names the answer holds."""
        first = self._first.setdefault(info.conversation, {})
        reached = self._reached.get(info.conversation, 0)
        if info.conversation and reached < info.number:
            # No more than can lie between, or turns that come in order would each list a page.
            earlier = self._journal.runs(
                limit=info.number - reached,
                before=info.number,
                conversation=info.conversation,
                owner=info.owner,
            )
            for run in takewhile(lambda run: run.number >= reached, earlier):
                with suppress(RunNotFound, JournalError):  # That turn says so itself.
                    for file, page in self._places_of(run.id, run.number, run.seq):
                        pages = first.setdefault(file, {})
                        pages[page] = min(run.number, pages.get(page, run.number))
            self._reached[info.conversation] = info.number
        answer = answer.lower()
        return {
            (file, page)
            for file, pages in first.items()
            if _stem(file) in answer
            for page, number in pages.items()
            if number < info.number
        }


def _earlier(journal: Journal, info: RunInfo) -> Iterator[RunInfo]:
    if info.conversation:
        yield from journal.every(
            conversation=info.conversation, owner=info.owner, before=info.number
        )


@lru_cache(_KNOWN)
def _stem(file: str) -> str:
    return PurePosixPath(file).stem.lower()


def _is_wanted(wanted: _Wanted, file: str, page: int) -> bool:
    return file == wanted.file and wanted.page in (None, page)


def _clipped(text: str) -> str:
    return text if len(text) <= MAX_RESULT_LENGTH else f"{text[:MAX_RESULT_LENGTH]}…"
