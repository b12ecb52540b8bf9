"""`vector_search`: by meaning as well as by keywords."""

import logging

from callwright.retrieval.meaning import EmbedderChoice, Meaning

from ..base import register_tool
from .keyword_search import KeywordSearch


@register_tool("vector_search")
class VectorSearch(KeywordSearch):
    """`vector_search`: chunks ranked by meaning as well as by keywords."""

    name = "vector_search"

    def _embedder(self) -> EmbedderChoice:
        embedder: EmbedderChoice = self.cfg.get("embedder", "auto")
        if embedder == "auto" and Meaning(embedder).probe() is None:
            logging.getLogger("callwright").warning(
                "Searching by keywords only. To search by meaning, install callwright[embeddings]."
            )
            return None
        return embedder
