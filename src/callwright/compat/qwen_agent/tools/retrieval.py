"""`retrieval`: the parts of some files that bear on a query."""

from typing import Any

from ._documents import Asker, DocumentTool, size_in
from .base import register_tool
from .doc_parser import records_of
from .search_tools.hybrid_search import HybridSearch


@register_tool("retrieval")
class Retrieval(DocumentTool):
    """`retrieval`: the parts of some files that bear on a query."""

    description = "Find the passages of some files that bear on a question. 从文件中检索相关内容。"
    parameters = {  # noqa: RUF012
        "type": "object",
        "properties": {
            "query": {"type": "string", "description": "Keywords, in the files' language."},
            "files": {
                "type": "array",
                "items": {"type": "string"},
                "description": "Paths, or http(s) URLs.",
            },
        },
        "required": ["query", "files"],
    }

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(cfg)
        self.max_ref_token = size_in(self.cfg, "max_ref_token")
        self.parser_page_size = size_in(self.cfg, "parser_page_size")
        self.rag_searchers = self.cfg.get("rag_searchers", ["keyword_search", "front_page_search"])
        searchers = HybridSearch(self.cfg | {"rag_searchers": self.rag_searchers})
        self.search = searchers.search_objs[0] if len(searchers.search_objs) == 1 else searchers

    def call(self, params: Any, **kwargs: Any) -> Any:
        given, asker = self._verify_json_format_args(params), Asker(params, kwargs)
        documents = {file: self._reader.read(file, asker) for file in given["files"]}
        sizes = vars(self) | kwargs
        kwargs |= {"docs": records_of(documents, sizes), "max_ref_token": sizes["max_ref_token"]}
        return self.search.call({"query": given["query"]}, **kwargs)
