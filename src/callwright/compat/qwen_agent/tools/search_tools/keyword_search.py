"""`keyword_search`: chunks ranked by the index that `Knowledge` uses."""

import hashlib
import threading
from collections import defaultdict
from pathlib import PurePath
from typing import Any

from callwright.messages import encodable
from callwright.retrieval.index import Index
from callwright.retrieval.meaning import EmbedderChoice
from callwright.retrieval.sqlite import SQLiteStore

from ..base import register_tool
from ..doc_parser import Record
from .base_search import BaseSearch, Scores, in_order

# A chunk is several of the index's passages, so this is more than any window holds.
_PASSAGES = 5000


@register_tool("keyword_search")
class KeywordSearch(BaseSearch):
    """`keyword_search`: chunks ranked by the words of the query."""

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(cfg)
        self._index: Index | None = None
        self._lock = threading.Lock()

    def _embedder(self) -> EmbedderChoice:
        return None

    def sort_by_scores(self, query: str, docs: list[Record], **kwargs: Any) -> Scores:
        """The chunks that match, and then the others with a score of 0. Empty if none matches."""
        texts: dict[str, bytes] = {}
        owners = defaultdict[str, list[tuple[str, int]]](list)
        for doc in docs:
            title = PurePath(encodable(doc.title)).stem
            for at, chunk in enumerate(doc.raw):
                # Named by its content, a chunk that has not changed keeps its terms and vectors.
                data = chunk.content.replace("\0", "").encode("utf-8-sig", "replace")
                name = f"{hashlib.sha256(data).hexdigest()[:24]}/{title}.txt"
                texts[name] = data
                owners[name].append((doc.url, at))
        with self._lock:  # Another conversation has other files.
            self._index = self._index or Index(SQLiteStore(self.name), self._embedder())
            self._index.update(dict.fromkeys(texts, "unchanged"), texts.__getitem__)
            names = dict.fromkeys(each.file for each in self._index.search(query, _PASSAGES))
        scores = {chunk: 1 / rank for rank, name in enumerate(names, 1) for chunk in owners[name]}
        rest = [each for each in in_order(docs) if each[:2] not in scores]
        return [(*chunk, score) for chunk, score in scores.items()] + rest if scores else []
