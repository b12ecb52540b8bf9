"""`doc_parser`: a document as chunks."""

from collections.abc import Iterator
from typing import Any

from callwright.messages import estimate_tokens
from callwright.tools.documents.passages import CUTS, header_of, slices
from callwright.tools.documents.plain import without_remark

from ..llm.schema import _Record
from ._documents import Asker, Document, DocumentTool, size_in
from .base import register_tool
from .simple_doc_parser import URL_PARAMETER


class Chunk(_Record):
    """A piece of a document. `token` is its size."""

    content: str
    metadata: dict[str, Any]
    token: int

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump()


class Record(_Record):
    """A document, with its chunks in `raw`."""

    url: str
    raw: list[Chunk]
    title: str

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump()


@register_tool("doc_parser")
class DocParser(DocumentTool):
    """`doc_parser`: a document as chunks."""

    description = "Read a PDF, Office, HTML or text file, cut into chunks. 读取文档并分块。"
    parameters = URL_PARAMETER

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(cfg)
        self.max_ref_token = size_in(self.cfg, "max_ref_token")
        self.parser_page_size = size_in(self.cfg, "parser_page_size")

    def call(self, params: Any, **kwargs: Any) -> Any:
        url = self._verify_json_format_args(params)["url"]
        document = self._reader.read(url, Asker(params, kwargs))
        (record,) = records_of({url: document}, vars(self) | kwargs)
        return record.to_dict()


def records_of(documents: dict[str, Document], sizes: dict[str, Any]) -> list[Record]:
    """If together they are within `max_ref_token`, each is one chunk."""
    total = sum(estimate_tokens("\n".join(each.pages)) for each in documents.values())
    fit, size = total <= size_in(sizes, "max_ref_token"), size_in(sizes, "parser_page_size")
    records = []
    for url, document in documents.items():
        texts = ["\n".join(document.pages)] if fit else list(chunks_of(document, size))
        records.append(record_of(url, document.title or document.name, texts))
    return records


def record_of(url: str, title: str, texts: list[str]) -> Record:
    about = {"source": url, "title": title}
    raw = [
        Chunk(content=text, metadata=about | {"chunk_id": at}, token=estimate_tokens(text))
        for at, text in enumerate(texts)
    ]
    return Record(url=url, raw=raw, title=title)


def chunks_of(document: Document, tokens: int) -> Iterator[str]:
    for number, page in enumerate(document.pages, 1):
        header = header_of(document.name, without_remark(page)).strip()
        length = max(1, tokens * len(page) // (estimate_tokens(page) or 1))
        for text in filter(None, map(str.strip, slices(page, length, CUTS, least=length // 3))):
            yield f"[page: {number}]\n" + (text if header in text else f"{header}\n{text}")
