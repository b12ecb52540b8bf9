from ._loading import AmapWeather, WebExtractor, WebSearch
from .base import TOOL_REGISTRY, BaseTool
from .code_interpreter import CodeInterpreter
from .doc_parser import DocParser
from .retrieval import Retrieval
from .search_tools import FrontPageSearch, HybridSearch, KeywordSearch, VectorSearch
from .simple_doc_parser import SimpleDocParser

__all__ = [
    "TOOL_REGISTRY",
    "AmapWeather",
    "BaseTool",
    "CodeInterpreter",
    "DocParser",
    "FrontPageSearch",
    "HybridSearch",
    "KeywordSearch",
    "Retrieval",
    "SimpleDocParser",
    "VectorSearch",
    "WebExtractor",
    "WebSearch",
]
