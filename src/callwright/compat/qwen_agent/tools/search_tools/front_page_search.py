"""`front_page_search`: how a lone document begins, which says what it is about."""

import math
from typing import Any

from ..base import register_tool
from ..doc_parser import Record
from .base_search import BaseSearch, Scores

_CHUNKS = 2


@register_tool("front_page_search")
class FrontPageSearch(BaseSearch):
    """`front_page_search`: how a lone document begins."""

    def sort_by_scores(self, query: str, docs: list[Record], **kwargs: Any) -> Scores:
        """Nothing, if it would take over half of the budget."""
        budget = kwargs.get("max_ref_token", self.max_ref_token)
        front = docs[0].raw[:_CHUNKS] if len(docs) == 1 else []
        if sum(chunk.token for chunk in front) > budget / 2:
            return []
        return [(docs[0].url, at, math.inf) for at in range(len(front))]
