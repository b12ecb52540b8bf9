"""What every searcher does around its ranking: take documents, and fill a budget of tokens."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from callwright.errors import ConfigError

from ...llm.schema import _Record
from .._documents import Asker, Document, DocumentTool, is_media, size_in
from ..doc_parser import Record, chunks_of, record_of, records_of

# A document's url, the number of a chunk in it, and its score. The best come first.
Scores = list[tuple[str, int, float]]
Found = list[dict[str, Any]]


class RefMaterialOutput(_Record):
    url: str
    text: list[Any]

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump()


class BaseSearch(DocumentTool):
    """The base of the searchers. A subclass defines `sort_by_scores`."""

    description = "Find the passages of the documents that bear on a question. 检索文档内容。"
    parameters = {  # noqa: RUF012
        "type": "object",
        "properties": {"query": {"type": "string", "description": "The question."}},
        "required": ["query"],
    }

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(cfg)
        self.max_ref_token = size_in(self.cfg, "max_ref_token")

    def call(self, params: Any, docs: Sequence[Any] | None = None, **kwargs: Any) -> Any:
        """With no `docs`, it searches the agent's files and the user's."""
        query = self._verify_json_format_args(params)["query"]
        sizes = self.cfg | {"max_ref_token": self.max_ref_token} | kwargs
        budget = size_in(sizes, "max_ref_token")
        if docs is None:
            asker = Asker(params, kwargs)
            read = {f: self._reader.read(f, asker) for f in asker.files if not is_media(f)}
            docs = records_of(read, sizes)
        records, tokens = self.format_docs(docs)
        if tokens <= budget:
            return [{"url": d.url, "text": [chunk.content for chunk in d.raw]} for d in records]
        if not query.strip():
            return self._get_the_front_part(records, budget)
        return self.search(query=query, docs=records, max_ref_token=budget)

    def search(self, query: str, docs: list[Record], max_ref_token: int = 20_000) -> Found:
        """The best chunks that fit or, if none is ranked, the start of each document."""
        if scores := self.sort_by_scores(query=query, docs=docs, max_ref_token=max_ref_token):
            return self.get_topk(scores, docs, max_ref_token)
        return self._get_the_front_part(docs, max_ref_token)

    @abstractmethod
    def sort_by_scores(self, query: str, docs: list[Record], **kwargs: Any) -> Scores:
        """A document's url, a chunk's number and its score, the best first."""

    @staticmethod
    def get_topk(
        chunk_and_score: Iterable[tuple[str, int, float]],
        docs: list[Record],
        max_ref_token: int = 20_000,
    ) -> Found:
        """The best chunks that fit, in the documents' own order."""
        chunks, left = {doc.url: doc.raw for doc in docs}, max_ref_token
        taken: dict[str, dict[int, str]] = {url: {} for url in chunks}
        for url, at in dict.fromkeys((url, at) for url, at, _ in chunk_and_score):
            if left <= 0:
                break
            text, tokens = chunks[url][at].content, chunks[url][at].token
            taken[url][at] = text if tokens <= left else text[: len(text) * left // tokens]
            left -= tokens
        texts = {url: [each[at] for at in sorted(each) if each[at]] for url, each in taken.items()}
        return [{"url": url, "text": text} for url, text in texts.items() if text]

    def format_docs(self, docs: Sequence[Any]) -> tuple[list[Record], int]:
        """The documents as records, and their tokens in all."""
        if not isinstance(docs, list | tuple):
            raise ConfigError("docs is a list. Put [ ] around it.")
        records = [self._record(doc, f"doc_{number}") for number, doc in enumerate(docs)]
        return records, sum(chunk.token for record in records for chunk in record.raw)

    def _record(self, doc: Any, url: str) -> Record:
        if isinstance(doc, Record):
            return doc
        pages = [doc] if isinstance(doc, str) else doc
        if not (isinstance(pages, list) and all(isinstance(page, str) for page in pages)):
            raise ConfigError(
                "Each of docs is a text, a list of pages, or Record(**DocParser().call(...))."
            )
        size = size_in(self.cfg, "parser_page_size")
        return record_of(url, "", list(chunks_of(Document("", pages), size)))

    @staticmethod
    def _get_the_front_part(docs: list[Record], max_ref_token: int = 20_000) -> Found:
        share = max_ref_token // (len(docs) or 1)
        return [part for doc in docs for part in BaseSearch.get_topk(in_order([doc]), [doc], share)]


def in_order(docs: list[Record]) -> Scores:
    return [(doc.url, at, 0.0) for doc in docs for at in range(len(doc.raw))]
