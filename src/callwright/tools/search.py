"""Rank tools by how well they fit a task: by keywords, and by meaning if there is an embedder."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from callwright.errors import ConfigError
from callwright.extras import needing
from callwright.tools.lexical import TextIndex, best

Embedder = Callable[[Sequence[str]], Sequence[Sequence[float]]]

# Chosen on the tuning half of benchmarks/tool_search.py.
_NAME_WEIGHT = 3
_DESCRIPTION_WEIGHT = 2
_KEYWORD_WEIGHT = 0.7
_WEAK_KEYWORD_SCORE = 5.0

_MAX_EMBEDDED_CHARACTERS = 2000
_SUBSCHEMAS = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf")
_NAME_BREAK = re.compile(r"[_.\-]+|(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class ToolSearch:
    """With more than `above` tools, offer the model the `offer` that best fit the task."""

    above: int = 20
    offer: int = 10
    embedder: Embedder | None = None

    def __post_init__(self) -> None:
        for name, value, least in (("above", self.above, 0), ("offer", self.offer, 1)):
            if type(value) is not int or value < least:
                raise ConfigError(
                    f"ToolSearch({name}={value!r}): give a whole number, {least} or more. "
                    "To turn tool search off, pass tool_search=None."
                )
        if isinstance(self.embedder, type) or not (
            self.embedder is None or callable(self.embedder)
        ):
            raise ConfigError(
                "ToolSearch(embedder=...) takes a function from texts to vectors, "
                "such as LocalEmbedder() or LocalEmbedder(model_name)."
            )


class ToolIndex:
    """A fixed set of tools. Building one embeds them all, so keep it; threads can share it."""

    def __init__(self, specs: Sequence[dict[str, Any]], embedder: Embedder | None = None) -> None:
        self._names = {spec["name"]: position for position, spec in enumerate(specs)}
        self._keywords = TextIndex([_keywords(spec) for spec in specs])
        self._meanings = None
        if embedder is not None and specs:
            self._meanings = _Meanings([_summary(spec) for spec in specs], embedder)

    def search(self, query: str, limit: int) -> list[int]:
        """Positions of the tools that match at all, best first. An exact name always wins."""
        query = query.strip()
        if not query:
            return []
        scores = self._keywords.scores(query)
        if self._meanings is not None:
            scores = _blend(scores, self._meanings.closeness(query))
        if query in self._names:
            scores[self._names[query]] = float("inf")
        return best(scores, limit)


def _blend(keywords: list[float], closeness: list[float]) -> list[float]:
    # Dividing by the best score alone would make one stray shared word look like a perfect match.
    weight = _KEYWORD_WEIGHT / (max(keywords) + _WEAK_KEYWORD_SCORE)
    return [near + weight * score for score, near in zip(keywords, closeness, strict=True)]


class _Meanings:
    def __init__(self, texts: Sequence[str], embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors = self._unit_vectors(texts)

    def closeness(self, query: str) -> list[float]:
        """Cosines stretched over 0 to 1, because each model uses its own narrow part of that."""
        vector = self._unit_vectors([query])[0]
        if len(vector) != self._vectors.shape[1]:
            raise ConfigError(
                f"The embedder gave {self._vectors.shape[1]} numbers for a tool and "
                f"{len(vector)} for the query. Use one model for both."
            )
        cosines = (self._vectors @ vector).clip(min=0)
        floor = cosines.min() if cosines.min() < cosines.max() else 0
        stretched: list[float] = ((cosines - floor) / (cosines.max() - floor or 1)).tolist()
        return stretched

    def _unit_vectors(self, texts: Sequence[str]) -> Any:
        with needing("embeddings", "Tool search with an embedder"):
            import numpy as np

        returned = self._embedder([text[:_MAX_EMBEDDED_CHARACTERS] for text in texts])
        problem = (
            "The embedder must be a plain (not async) function that returns one list of finite "
            f"numbers for each text, all of one length. It was given {len(texts)} and did not."
        )
        try:
            vectors = np.asarray(returned, dtype="float32")
        except (TypeError, ValueError) as error:
            raise ConfigError(problem) from error
        whole = vectors.ndim == 2 and len(vectors) == len(texts) and vectors.size
        if not whole or not np.isfinite(vectors).all():
            raise ConfigError(problem)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)


def _keywords(spec: dict[str, Any]) -> str:
    name = [spec["name"]] * _NAME_WEIGHT
    description = [spec.get("description") or ""] * _DESCRIPTION_WEIGHT
    return " ".join([*name, *description, *_schema_words(spec.get("parameters"))])


def _summary(spec: dict[str, Any]) -> str:
    """The tool as a sentence, which is what embedding models were trained on."""
    parameters = (spec.get("parameters") or {}).get("properties") or ()
    name, listed = (_NAME_BREAK.sub(" ", text) for text in (spec["name"], ", ".join(parameters)))
    return f"{name}: {spec.get('description') or ''} ({listed})"


def _schema_words(schema: object) -> Iterator[str]:
    """Parameter names, descriptions and choices at any depth, without JSON Schema's own words."""
    waiting = [schema]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting.extend(node)
        elif isinstance(node, dict):
            yield str(node.get("description") or "")
            if isinstance(node.get("enum"), list):
                yield from map(str, node["enum"])
            waiting.extend(node[key] for key in _SUBSCHEMAS if key in node)
            for key in ("properties", "$defs", "definitions"):
                if isinstance(node.get(key), dict):
                    yield from node[key]
                    waiting.extend(node[key].values())
