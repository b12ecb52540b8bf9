"""Text out of documents, page by page, and the passages in it that match a query."""

from callwright.result import Passage
from callwright.tools.documents.passages import find_passages
from callwright.tools.documents.reading import read_pages

__all__ = ["Passage", "find_passages", "read_pages"]
