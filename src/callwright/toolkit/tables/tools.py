"""The tools: describe the tables, query them, and save a result as a workbook or a chart."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, Literal

from callwright.errors import ConfigError, MissingExtra, ToolError
from callwright.toolkit.files import WritingTools, saving_tool, writes_path
from callwright.toolkit.tables import chart, process, results, workbook
from callwright.toolkit.tables.sources import Cache, Source, Sources, Table
from callwright.toolkit.tables.sql import mentions, quoted, spelt, unquoted, words
from callwright.toolkit.workspace import Workspace
from callwright.toolkit.writing import put
from callwright.tools.context import ToolContext
from callwright.tools.decorator import tool
from callwright.tools.tool import touching
from callwright.tools.touches import Touches

MAX_SQL = 100_000  # characters
_DESCRIBED, _DESCRIBED_BYTES = 12, 100_000_000  # files in one listing; the rest are only named
_NAMED = 200
_AT_ONCE = 4  # queries, each of which may take the whole limit of memory

# A reference has been resolved by now. A string is a query, for models that cannot write one.
Result = dict[str, Any] | list[Any] | str


def _reads_folder(tools: Any, arguments: dict[str, Any]) -> Touches:
    return Touches(reads=[tools.workspace.root])


def _saves_result(tools: Any, arguments: dict[str, Any]) -> Touches:
    reads = [tools.workspace.root] if isinstance(arguments["result"], str) else []
    return Touches(reads, writes_path(tools, arguments).writes)


class Tables(WritingTools):
    """SQL over the CSV and Excel files in a workspace, and those attached to the conversation.

    A query is stopped after `timeout` seconds, or past `memory_mb`. `font` is a font file for
    charts, to use ahead of the packaged Noto Sans SC.
    """

    def __init__(
        self,
        workspace: Workspace | str | os.PathLike[str] | None = None,
        *,
        timeout: float = 60,
        memory_mb: int = 2000,
        font: str | os.PathLike[str] | None = None,
    ) -> None:
        super().__init__(workspace, font=font)
        if not (timeout > 0 and memory_mb >= 200):
            raise ConfigError(
                "Give Tables a timeout above 0 seconds, and memory_mb of 200 or more."
            )
        self.timeout, self.memory_mb = timeout, int(memory_mb)
        self._cache = Cache()
        self._turns = threading.Semaphore(_AT_ONCE)

    @touching(_reads_folder)
    @tool(repeatable=True, untrusted=True, timeout=None)
    def list_tables(self, name: str = "", context: ToolContext | None = None) -> dict[str, Any]:
        """Show the tables in CSV and Excel files, with their columns. Call it before any query.

        Args:
            name: One table or file. Leave out to see them all.
        """
        sources = self._sources(context)
        chosen, others = _chosen(sources, name)
        tables, unread = [], []
        for source in chosen:
            try:
                tables += (found := sources.tables(source))
                unread += [] if found else [{"file": source.file, "error": "It is empty."}]
            except ToolError as error:
                unread.append({"file": source.file, "error": str(error)})
        if not chosen and name and (table := sources.find(unquoted(name))):
            tables = [table]
        if not (tables or unread):
            raise ToolError(f"There is no table {name[:80]!r}. " * bool(name) + _known(sources))
        described = self._run(lambda: {"tables": [table.for_job() for table in tables]})
        if "error" in described:
            raise ToolError(described["error"])
        listing: dict[str, Any] = {"tables": [*described["tables"], *unread]}
        if others:
            listing["others"] = [source.name for source in others[:_NAMED]]
            listing["note"] = f"{len(others)} more file(s). Give one as name to see its columns."
        return listing

    @touching(_reads_folder)
    @tool(repeatable=True, untrusted=True, timeout=None)
    def query_tables(self, sql: str, context: ToolContext | None = None) -> dict[str, Any]:
        """Filter, join, count or add up the tables with one SQL SELECT (DuckDB).

        Args:
            sql: For example: SELECT region, sum(amount) AS total FROM sales GROUP BY region
        """
        if len(sql) > MAX_SQL or not words(sql):
            raise ToolError(f"Give one SELECT statement, of up to {MAX_SQL:,} characters.")
        sources = self._sources(context)
        tables: dict[str, Table] = {}  # Their files last as long as something refers to them.
        found = self._run(lambda: _query_job(sql, sources, tables))
        if "error" in found:
            raise ToolError(found["error"] + (f" {_known(sources)}" if "unknown" in found else ""))
        # Notes come first, where a preview of a long result shows them.
        notes = [*dict.fromkeys(t.namesake for t in tables.values() if t.namesake), *found["notes"]]
        result = {"notes": notes} if notes else {}
        result |= {"columns": found["columns"], "rows": found["rows"]}
        return {"id": context.call_id} | result if context else result

    @touching(_saves_result)
    @saving_tool
    def save_table(
        self, path: str, result: Result, totals: bool = False, context: ToolContext | None = None
    ) -> str:
        """Save the rows that query_tables returned as an Excel or CSV file.

        Args:
            path: The file to make, ending in .xlsx or .csv.
            result: {"$result": "ID"}, with the id that query_tables gave, or else its SELECT.
            totals: Whether to add a last row that adds up the amounts.
        """
        suffix = self.workspace.locate(path).suffix.lower()
        if suffix not in (".xlsx", ".csv"):
            raise ToolError(f"The path must end in .xlsx or .csv, and {path!r} does not.")
        write = workbook.as_xlsx if suffix == ".xlsx" else workbook.as_csv
        return self._put(path, *write(*self._rows(result, context), totals), context)

    @touching(_saves_result)
    @saving_tool
    def save_chart(
        self,
        path: str,
        result: Result,
        kind: Literal["bar", "line", "pie"] = "bar",
        title: str = "",
        context: ToolContext | None = None,
    ) -> str:
        """Draw the rows that query_tables returned: its first column as labels, then numbers.

        Args:
            path: The picture to make, ending in .png. A report shows it with ![](path).
            result: {"$result": "ID"}, with the id that query_tables gave, or else its SELECT.
            kind: The kind of chart.
            title: The heading above it.
        """
        if self.workspace.locate(path).suffix.lower() != ".png":
            raise ToolError(f"The path must end in .png, and {path!r} does not.")
        return self._put(
            path, *chart.draw(*self._rows(result, context), kind, title, self.font), context
        )

    def _rows(self, result: Result, context: ToolContext | None) -> tuple[list[str], list[Any]]:
        if isinstance(result, str) and words(result)[:1] in (["select"], ["with"], ["from"]):
            result = self.query_tables(result, context)
        return results.table(result)

    def _put(self, path: str, data: bytes, remarks: str, context: ToolContext | None) -> str:
        put(target := self.workspace.resolve(path, must_exist=False), data)
        return self._saved(target, remarks, context)

    def _sources(self, context: ToolContext | None) -> Sources:
        if not find_spec("duckdb"):
            raise MissingExtra("tables", "Querying tables")
        return Sources(self.workspace, context.attachments if context else {}, self._cache)

    def _run(self, job: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        with self._turns:
            return process.run(job, self.timeout, self.memory_mb)


def _query_job(sql: str, sources: Sources, tables: dict[str, Table]) -> dict[str, Any]:
    """Finds the `tables` that it names, and writes each name as DuckDB needs it."""
    said = words(sql)
    own = {unquoted(said[at]) for at in range(len(said)) if said[at + 1 : at + 3] == ["as", "("]}
    for mention in reversed(list(mentions(sql))):
        try:
            table = sources.find(mention.name)
        except ToolError:
            if mention.name.lower() in own:  # WITH defines it
                continue
            raise
        if table:
            # A plain name stays, as the query may use it again before a column's.
            table.name = mention.name if mention.name.isidentifier() else table.name
            tables[table.name.lower()] = table
            sql = sql[: mention.start] + quoted(table.name) + sql[mention.end :]
    return {"sql": sql, "tables": [table.for_job() for table in tables.values()]}


def _chosen(sources: Sources, name: str) -> tuple[list[Source], list[Source]]:
    """The files to describe, and those to name."""
    if name:
        wanted = unquoted(name).lower()
        return [s for s in sources.all if wanted in (s.name.lower(), s.file.lower())], []
    size, count = 0, 0
    for source in sources.all[:_DESCRIBED]:
        if (size := size + source.size) > _DESCRIBED_BYTES and count:
            break
        count += 1
    return sources.all[:count], sources.all[count:]


def _known(sources: Sources) -> str:
    """Small workbooks are opened, for the names of their sheets."""
    names = []
    for number, source in enumerate(sources.all[:_NAMED]):
        own = [source.name]
        if source.is_workbook and number < _DESCRIBED and source.size < 10**6:
            with suppress(ToolError):
                own = [table.name for table in sources.tables(source)]
        names += own
    if not names:
        return "No CSV or Excel file is in the workspace or attached."
    return f"The tables are: {', '.join(map(spelt, names))}."
