"""Orders facts by how well they fit a question."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

from callwright.journal.memories import Fact
from callwright.retrieval.meaning import EmbedderChoice, Meaning, cosine, fuse
from callwright.tools.lexical import TextIndex, terms_of

_KEPT_VECTORS = 20_000
_AS_FTS5 = 2.2  # Its BM25 has the factor k1 + 1.


class Recall:
    def __init__(self, embedder: EmbedderChoice) -> None:
        self._meaning = meaning = Meaning(embedder)
        self._vector = lru_cache(_KEPT_VECTORS)(lambda text: array("f", meaning.embed([text])[0]))

    def __call__(self, facts: Sequence[Fact], question: str) -> list[Fact]:
        """The best first. Without an embedder, only those that share a word with it."""
        scores = TextIndex([fact.text for fact in facts]).scores(question)
        keywords = {at: score * _AS_FTS5 for at, score in enumerate(scores) if score}
        cosines = {}
        if facts and self._meaning.probe():
            asked = self._meaning.embed([question])[0]
            cosines = {at: cosine(asked, self._vector(f.text)) for at, f in enumerate(facts)}
        return [facts[at] for at in fuse(keywords, cosines, len({*terms_of(question)}), len(facts))]
