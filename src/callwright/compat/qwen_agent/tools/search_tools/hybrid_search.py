"""`hybrid_search`: one ranking from those of several searchers."""

import math
from collections import defaultdict
from typing import Any

from callwright.errors import ConfigError

from ..base import TOOL_REGISTRY, register_tool
from ..doc_parser import Record
from .base_search import BaseSearch, Scores, in_order
from .front_page_search import FrontPageSearch
from .keyword_search import KeywordSearch
from .vector_search import VectorSearch

_RANK_OFFSET = 60  # Of reciprocal rank fusion.


@register_tool("hybrid_search")
class HybridSearch(BaseSearch):
    """`hybrid_search`: one ranking from those of several searchers."""

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(cfg)
        self.rag_searchers = names = self.cfg.get("rag_searchers", ["hybrid_search"])
        known = {n: kind for n, kind in TOOL_REGISTRY.items() if issubclass(kind, BaseSearch)}
        if not (isinstance(names, list | tuple) and names and all(str(n) in known for n in names)):
            raise ConfigError(
                f"rag_searchers is a list of one or more of {', '.join(known)}; not {names!r}."
            )
        kinds = [known[name] for name in names if name != "hybrid_search"]
        if "hybrid_search" in names:
            kinds += [VectorSearch, FrontPageSearch]
        if VectorSearch in kinds:  # It weighs the keywords itself.
            kinds = [kind for kind in kinds if kind is not KeywordSearch]
        self.search_objs = [kind(self.cfg) for kind in dict.fromkeys(kinds)]

    def sort_by_scores(self, query: str, docs: list[Record], **kwargs: Any) -> Scores:
        fused = defaultdict[tuple[str, int], float](float)
        for searcher in self.search_objs:
            ranked = searcher.sort_by_scores(query=query, docs=docs, **kwargs)
            for rank, (url, at, score) in enumerate(ranked, _RANK_OFFSET):
                fused[url, at] += score if score == math.inf else 1 / rank
        if not fused:
            return []
        scores = [(url, at, fused[url, at]) for url, at, _ in in_order(docs)]
        return sorted(scores, key=lambda each: -each[2])
