"""Vectors from an embedder, and one order from those and from keywords."""

import logging
import math
import operator
import threading
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Literal

from callwright.errors import ConfigError
from callwright.tools.embeddings import LocalEmbedder
from callwright.tools.search import Embedder

Vector = Sequence[float]
EmbedderChoice = Embedder | Literal["auto"] | None

_PROBE = "The meeting is on Tuesday. 会议在星期二。"
_EXTRA = ("huggingface_hub", "ml_dtypes", "numpy", "safetensors", "tokenizers")
# What a passage gains on its cosine, if it has every word of the query and nothing else has any.
# Chosen on the trial set of benchmarks/retrieval.py.
_KEYWORD_WEIGHT = 0.4
# It takes 300 MB once it is loaded, and never changes.
_DEFAULT = LocalEmbedder()


class Meaning:
    """With "auto", the multilingual embedder is used if it is installed and can be had."""

    def __init__(self, choice: EmbedderChoice) -> None:
        if not (choice is None or callable(choice) or choice == "auto"):
            raise ConfigError("embedder= takes LocalEmbedder(), a function of a list, or None.")
        self._choice, self._lock = choice, threading.Lock()
        self._probe: list[float] | None = None

    def probe(self) -> list[float] | None:
        """The vector of one fixed sentence, or None if there is no embedder."""
        with self._lock:
            if self._probe is None and self._choice == "auto":
                self._choice = _DEFAULT if all(map(find_spec, _EXTRA)) else None
                try:
                    self._probe = self.embed([_PROBE])[0] if self._choice else None
                except ConfigError as error:
                    self._choice = None
                    logging.getLogger("callwright").warning("Searching by keywords only. %s", error)
            elif self._probe is None and self._choice:
                self._probe = self.embed([_PROBE])[0]
            return self._probe

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Each of length 1."""
        assert callable(self._choice)
        vectors = [list(map(float, vector)) for vector in self._choice(list(texts))]
        sizes = {len(vector) for vector in [*vectors, *filter(None, [self._probe])]}
        lengths = [math.hypot(*vector) for vector in vectors]
        if len(vectors) != len(texts) or len(sizes) > 1 or not all(map(math.isfinite, lengths)):
            raise ConfigError("An embedder must give each text one vector, all of the same size.")
        return [[x / (n or 1) for x in vector] for vector, n in zip(vectors, lengths, strict=True)]


def cosine(one: Vector, other: Vector) -> float:
    """Of two vectors of length 1."""
    return float(sum(map(operator.mul, one, other)))


def fuse(
    keywords: Mapping[int, float], cosines: Mapping[int, float], terms: int, size: int
) -> list[int]:
    """Keywords count by how much of the query they match, and not by their rank. So a stray word
    does not outweigh the meaning of a question in another language."""
    most, floor = max(terms, 1) * math.log(size + 2), min(cosines.values(), default=0.0)
    scores = {
        id_: cosines.get(id_, floor) + _KEYWORD_WEIGHT * keywords.get(id_, 0.0) / most
        for id_ in (*keywords, *cosines)
    }
    return sorted(scores, key=lambda id_: -scores[id_])
