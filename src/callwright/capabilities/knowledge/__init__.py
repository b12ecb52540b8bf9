"""`Knowledge`: answers from a folder of documents, and says where they stand."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

from callwright.capabilities import BoundCall, Capability, Completion, Run, Send, Turn
from callwright.capabilities.knowledge.small_models import after_searching, with_labels
from callwright.capabilities.knowledge.support import check_citations
from callwright.capabilities.previews import budget_for
from callwright.errors import ConfigError, ToolError
from callwright.messages import estimate_tokens, to_json
from callwright.record.citations import SEARCH_PREFIX, listing, read_listing
from callwright.result import Passage
from callwright.retrieval.folder import Folder
from callwright.retrieval.index import Index, Progress, Update
from callwright.retrieval.meaning import EmbedderChoice
from callwright.retrieval.sqlite import SQLiteStore
from callwright.retrieval.store import Store
from callwright.tools.context import ToolContext
from callwright.tools.rendering import as_data
from callwright.tools.tool import Tool

MAX_LIMIT = 1000
_PASSAGES = 5
_INSTRUCTIONS = (
    "Search with {} before you answer a question that the documents may cover, and answer from "
    "what it finds. After each fact, copy the label of its passage, in the form [FILE, page N]. "
    "If the passages do not hold the answer, say so."
)


class Knowledge(Capability):
    """Answers from the documents in `source`, with citations.

    `index` is a SQLite path or a Postgres URL; by default, a file in the user's cache.

    The model's tool is `search_` and then `name`. `description` tells it what the documents are.
    """

    def __init__(
        self,
        source: str | os.PathLike[str],
        index: str | os.PathLike[str] | None = None,
        *,
        embedder: EmbedderChoice = "auto",
        name: str = "knowledge",
        description: str = "the user's documents",
    ) -> None:
        if not (isinstance(source, str | os.PathLike) and str(source).strip()):
            raise ConfigError("Knowledge() takes the path of a folder or of one file.")
        self.source = Path(source).expanduser().resolve()
        if not self.source.exists():
            raise ConfigError(f"There is no folder or file {self.source}. Check the path.")
        if not re.fullmatch(r"\w{1,50}", name, re.ASCII):
            raise ConfigError("name= takes letters, digits and _, since it names a tool.")
        store = _open_store(str(self.source), index)
        own = (
            [f"{store.path}{end}" for end in ("", "-journal")] if type(store) is SQLiteStore else []
        )
        self._folder, self._index = Folder(self.source, own), Index(store, embedder)
        self._tool = Tool(
            self._search_for_model,
            name=SEARCH_PREFIX + name,
            description=f"Search {description} for the passages that answer a question.",
            repeatable=True,
            untrusted=True,
            timeout=None,  # The first search may have the whole folder to read.
        )

    def update(self, progress: Progress | None = None) -> Update:
        """Read what has changed, and forget what is gone. Every search does this first."""
        return self._index.update(self._folder.stamps(), self._folder.read, progress)

    def search(self, query: str, limit: int = _PASSAGES) -> list[Passage]:
        """The best first."""
        if not (isinstance(query, str) and isinstance(limit, int) and 0 < limit <= MAX_LIMIT):
            raise ConfigError(f"search() takes text, and a limit from 1 to {MAX_LIMIT:,}.")
        self.update()
        return self._index.search(query, limit) if query.strip() else []

    def _search_for_model(self, query: str, context: ToolContext) -> str:
        """
        Args:
            query: The question, or words that the passage would contain.
        """
        if not query.strip():
            raise ToolError("The query is empty. Give the question, or words to look for.")
        update = self.update(lambda doing, done, of: context.progress(f"{doing} {done} of {of}"))
        passages = self._index.search(query, _PASSAGES)
        nothing = (
            "" if passages else "Nothing matches. Try other words, in the documents' language."
        )
        return listing(passages, "\n".join(filter(None, [nothing, update.remark])))

    def tools(self) -> list[Tool]:
        return [self._tool]

    async def instructions(self, run: Run) -> str:
        return _INSTRUCTIONS.format(self._tool.name)

    async def ask(self, run: Run, turn: Turn, send: Send) -> Completion:
        reply = await send(turn)
        if not turn.model.small:
            return reply
        return with_labels(run, after_searching(run, turn, reply, self._tool.name))

    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        return True

    async def after_call(self, run: Run, call: BoundCall, value: Any) -> Any:
        """A small window gets fewer passages, and not a preview that cuts through them."""
        if call.name != self._tool.name or not isinstance(value, str):
            return None
        passages, remarks = read_listing(value)
        budget = budget_for(run.limits.result_tokens, run.window)
        while len(passages) > 1 and estimate_tokens(listing(passages, remarks)) > budget:
            passages.pop()
        return listing(passages, remarks)

    async def judge_answer(self, run: Run, answer: Any) -> None:
        check_citations(run, answer if isinstance(answer, str) else to_json(as_data(answer)))


def _open_store(source: str, index: str | os.PathLike[str] | None) -> Store:
    if index is None:
        from platformdirs import user_cache_path

        name = hashlib.sha256(os.fsencode(source)).hexdigest()[:16]
        return SQLiteStore(source, user_cache_path("callwright", False) / f"knowledge/{name}.db")
    address = os.fspath(index) if isinstance(index, str | os.PathLike) else ""
    if address.startswith(("postgresql://", "postgres://")):
        from callwright.retrieval.postgres import PostgresStore

        return PostgresStore(source, address)
    if "://" in address or not address.strip():
        raise ConfigError('index= takes a file\'s path, or a URL that starts with "postgresql://".')
    return SQLiteStore(
        source, None if address == ":memory:" else Path(index).expanduser().resolve()
    )
