"""`simple_doc_parser`: a document's text, whole or as the paragraphs of each page."""

import re
from collections.abc import Iterator
from typing import Any

from callwright.messages import estimate_tokens
from callwright.tools.documents.passages import header_of

from .._errors import DocParserError as DocParserError
from .._missing import NotOffered
from ._documents import Asker, DocumentTool
from .base import register_tool

PARSER_SUPPORTED_FILE_TYPES = ["pdf", "docx", "pptx", "txt", "html", "csv", "tsv", "xlsx", "xls"]

URL_PARAMETER = {
    "type": "object",
    "properties": {"url": {"type": "string", "description": "A file's path, or an http(s) URL."}},
    "required": ["url"],
}
_TABLE_OR_LINE = re.compile(r"^(\|.*(?:\n\|.*)*)|^.*\S.*", re.MULTILINE)


@register_tool("simple_doc_parser")
class SimpleDocParser(DocumentTool):
    """`simple_doc_parser`: a document's text, whole or as the paragraphs of each page."""

    description = "Read all the text of a PDF, Office, HTML or text file. 读取文档全文。"
    parameters = URL_PARAMETER

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(cfg)
        if self.cfg.get("extract_image"):
            raise NotOffered("extract_image", "Leave it out.")
        self.structured_doc = self.cfg.get("structured_doc", False)

    def call(self, params: Any, **kwargs: Any) -> Any:
        url = self._verify_json_format_args(params)["url"]
        name, pages, title = self._reader.read(url, Asker(params, kwargs))
        if not self.structured_doc:
            return "\n".join(pages)
        return [
            {"page_num": number, "content": list(_paragraphs(name, page))}
            | ({"title": title} if title else {})
            for number, page in enumerate(pages, 1)
        ]


def _paragraphs(name: str, page: str) -> Iterator[dict[str, Any]]:
    if header_of(name, page):
        yield {"table": page, "token": estimate_tokens(page)}
        return
    for found in _TABLE_OR_LINE.finditer(page):
        yield {"table" if found[1] else "text": found[0], "token": estimate_tokens(found[0])}


def get_plain_doc(doc: list[dict[str, Any]]) -> str:
    paragraphs = (paragraph for page in doc for paragraph in page["content"])
    return "\n".join(each.get("text", each.get("table", "")) for each in paragraphs)
