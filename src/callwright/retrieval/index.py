"""Keeps a store in step with some files, and searches it."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from itertools import accumulate

from callwright import __version__
from callwright.errors import ConfigError, ToolError
from callwright.redaction import redact
from callwright.result import Passage
from callwright.retrieval.entries import Entry, entries_of
from callwright.retrieval.meaning import EmbedderChoice, Meaning, fuse
from callwright.retrieval.pinyin import sounds_asked
from callwright.retrieval.store import File, Store
from callwright.tools.documents import images, read_pages
from callwright.tools.lexical import terms_of

# Hears what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], object]
Change = tuple[str, File | None, list[Entry] | None]

MAX_QUERY_TERMS = 256
_CANDIDATES = 100
_MOST_SCORED, _FEWEST_TERMS = 3000, 4
_BATCH_SECONDS, _BATCH_VECTORS = 1.0, 16
# Some file systems keep times to two seconds, so a second write that soon may leave no trace.
_SETTLING_NS, _FINE_SETTLING_NS = 2 * 10**9, 2 * 10**7


@dataclass
class Update:
    """The names of the files that were read and forgotten; and why each of the others was not."""

    read: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)

    @property
    def remark(self) -> str:
        faults_first = sorted(self.unread, key=lambda name: name.lower().endswith(images.SUFFIXES))
        reasons = [
            *map(self.unread.__getitem__, faults_first[:5]),
            *["..."] * (len(self.unread) > 5),
        ]
        return "\n".join([f"{len(self.unread)} file(s) not searched:", *reasons]) if reasons else ""


def stamp_of(status: os.stat_result) -> str:
    """Changes when the file does. Empty while that cannot be promised."""
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    settling = _FINE_SETTLING_NS if modified % 10**7 else _SETTLING_NS
    if -settling < time.time_ns() - modified < settling:
        return ""
    # A tuple of whole numbers has the same hash in every process.
    return f"{hash((status.st_size, modified, changed, status.st_ino))} {_edition()}"


@cache
def _edition() -> str:
    """A later release, or one more extra, may read more out of the same bytes."""
    return __version__ + "".join("+" if find_spec(name) else "-" for name in ("docx", "rapidocr"))


class Index:
    """Threads and processes can share one store."""

    def __init__(self, store: Store, embedder: EmbedderChoice = None) -> None:
        self._store, self._meaning, self._lock = store, Meaning(embedder), threading.Lock()
        # Another machine's copy of a file has another stamp, so this process keeps its own too.
        self._verified: dict[str, File] = {}
        self._embedder: int | None = None
        self._embedded_to = 0

    def update(
        self,
        stamps: Mapping[str, str],
        read: Callable[[str], bytes],
        progress: Progress | None = None,
        is_enough: Callable[[], bool] = bool,
    ) -> Update:
        """`stamps` lists every file. Once it `is_enough`, the changed ones left are not read."""
        with self._lock:
            known, done = self._store.files(), Update()
            due = [n for n, stamp in stamps.items() if not self._is_current(n, stamp, known.get(n))]
            done.forgotten = [name for name in known if name not in stamps]
            batch: list[Change] = [(name, None, None) for name in done.forgotten]
            began = time.monotonic()
            try:
                for name in _reported("Reading", due, progress):
                    if is_enough():
                        problem = f"{name} was not reached: too much to search at once."
                        file, entries = _left_out(problem)
                    else:
                        file, entries = _examine(name, stamps[name], known.get(name), read)
                    if file != known.get(name):
                        batch.append((name, file, entries))
                    known[name] = self._verified[name] = file
                    done.read += [name] * (entries is not None and not file.problem)
                    if batch and time.monotonic() - began > _BATCH_SECONDS:
                        full, batch, began = batch, [], time.monotonic()
                        self._store.put(full)
            finally:
                if batch:
                    self._store.put(batch)
            done.unread = {name: known[name].problem for name in stamps if known[name].problem}
            self._embed(progress)
            return done

    def _is_current(self, name: str, stamp: str, held: File | None) -> bool:
        if not (stamp and held):
            return False
        return held.stamp == stamp or self._verified.get(name) == held._replace(stamp=stamp)

    def _embed(self, progress: Progress | None) -> None:
        if (probe := self._meaning.probe()) is None:
            return
        embedder = self._embedder = self._embedder or self._store.embedder_of(probe)
        due, last = self._store.unembedded(embedder, self._embedded_to)
        for start in range(0, len(due), _BATCH_VECTORS):
            if progress:
                progress("Embedding", start, len(due))
            if texts := self._store.to_embed(due[start : start + _BATCH_VECTORS]):
                vectors = self._meaning.embed(list(texts.values()))
                self._store.add_vectors(embedder, zip(texts, vectors, strict=True))
        if due and progress:
            progress("Embedding", len(due), len(due))
        self._embedded_to = last

    def search(self, query: str, limit: int) -> list[Passage]:
        """The best first."""
        terms = list(dict.fromkeys([*terms_of(query), *sounds_asked(query)]))[:MAX_QUERY_TERMS]
        many = max(limit, _CANDIDATES)
        telling = self._rarest(terms)
        keywords = self._store.matching(telling, many) if telling else {}
        ranked = list(keywords)
        if self._embedder:
            cosines = self._store.nearest(self._embedder, self._meaning.embed([query])[0], many)
            ranked = fuse(keywords, cosines, len(terms), self._store.size())
        return self._store.passages(ranked[:limit])

    def _rarest(self, terms: list[str]) -> list[str]:
        """In a large index, the commonest terms take most of the time and decide little."""
        counted = sorted(zip(self._store.holders(terms, _MOST_SCORED), terms, strict=True))
        held = [(count, term) for count, term in counted if count]
        totals = accumulate(count for count, _ in held)
        enough = max(_FEWEST_TERMS, sum(total <= _MOST_SCORED for total in totals))
        return [term for _, term in held[:enough]]


def _reported(doing: str, names: list[str], progress: Progress | None) -> Iterator[str]:
    for count, name in enumerate(names):
        if progress:
            progress(doing, count, len(names))
        yield name
    if names and progress:
        progress(doing, len(names), len(names))


def _examine(
    name: str, stamp: str, held: File | None, read: Callable[[str], bytes]
) -> tuple[File, list[Entry] | None]:
    """With no entries if its content is the same as before."""
    try:
        data = read(name)
    except ToolError as error:  # It may only be locked.
        return _left_out(_naming(name, error))
    digest = hashlib.sha256(data).hexdigest()[:32] + _edition()
    if held and held.digest == digest:
        return held._replace(stamp=stamp), None
    try:
        pages = list(map(redact, read_pages(data, name)))
    except (ToolError, ConfigError) as error:
        return File(stamp, digest, _naming(name, error)), []
    return File(stamp, digest), list(entries_of(name, pages))


def _left_out(problem: str) -> tuple[File, list[Entry] | None]:
    """Until the next update."""
    return File("", "", problem), []


def _naming(name: str, error: Exception) -> str:
    return str(error) if name in str(error) else f"{name}: {error}"
