from .front_page_search import FrontPageSearch
from .hybrid_search import HybridSearch
from .keyword_search import KeywordSearch
from .vector_search import VectorSearch

__all__ = ["FrontPageSearch", "HybridSearch", "KeywordSearch", "VectorSearch"]
