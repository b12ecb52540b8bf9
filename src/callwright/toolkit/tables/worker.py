"""The process that runs one job: JSON in on standard input, and JSON out."""

import json
import os
import re
import sys
import threading
from pathlib import Path
from typing import Any

import duckdb

from callwright.errors import ToolError
from callwright.toolkit.tables import results, sql
from callwright.toolkit.tables.columns import text_name
from callwright.toolkit.tables.figures import MACROS
from callwright.toolkit.tables.layout import Layout
from callwright.toolkit.tables.loading import Loaded, load, loaded

HIDDEN = "is_hidden_row"
_NOT_LOADED = "column not loaded"
_QUERIES = {"select", "with", "from", "pivot", "unpivot", "describe", "summarize", "values", "("}

# "sql" (or none, to describe), "memory" in bytes, and "tables": each a "name", "file", "folder"
# and "layout".
Job = dict[str, Any]


def answer(job: Job) -> dict[str, Any]:
    try:
        if "sql" in job:
            return _query(job)
        with _connect(job) as database:
            return {"tables": [_described(database, table) for table in job["tables"]]}
    except ToolError as error:
        return {"error": str(error)}
    except (duckdb.OutOfMemoryException, MemoryError):
        return {"out_of_memory": True}
    except duckdb.PermissionException:
        return {"error": "A query can read only the tables.", "unknown": "table"}
    except duckdb.Error as error:
        message = str(error).partition("\nLINE ")[0].strip()[:1000]
        if missing := re.search("Table with name .* does not exist", message):
            return {"error": f"{missing[0]}.", "unknown": "table"}
        return {"error": message}


def _connect(job: Job) -> Any:
    settings: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
        "memory_limit": f"{job['memory'] * 3 // 4}B",
        "temp_directory": "",
        "threads": min(8, os.cpu_count() or 1),
    }
    database = duckdb.connect(config=settings)
    database.execute(f"SET enable_progress_bar = false; SET TimeZone = 'UTC'; {MACROS}")
    return database


def _load(database: Any, table: dict[str, Any], named: set[str] | None) -> Loaded:
    layout, folder = Layout(**table["layout"]), Path(table["folder"])
    wanted = {
        name
        for name in filter(None, layout.names)
        if named is None or {name.lower(), text_name(name).lower()} & named
    }
    ready, wanted = loaded(folder, wanted)
    try:
        return ready or load(database, folder, layout, wanted)
    except ToolError as error:
        raise ToolError(f"{table['file']}: {error}") from None


def _columns(table: dict[str, Any], data: Loaded) -> dict[str, str]:
    """The SQL for each column that a query may name."""
    columns = {}
    for name in filter(None, table["layout"]["names"]):
        if reading := data["columns"].get(name):
            columns[text_name(name) if reading["doubt"] else name] = sql.quoted(name)
        else:
            columns[name] = f"error('{_NOT_LOADED}')::VARCHAR"
    if table["layout"]["hidden_rows"]:
        columns[HIDDEN] = '" hidden"'
    return columns


def _view(table: dict[str, Any], data: Loaded) -> str:
    columns = (f"{value} AS {sql.quoted(name)}" for name, value in _columns(table, data).items())
    return f"SELECT {', '.join(columns)} FROM read_parquet({sql.literal(data['parquet'])})"


def _query(job: Job) -> dict[str, Any]:
    if not sql.uses_every_column(job["sql"]):
        try:
            with _connect(job) as database:
                return _run(database, job, sql.names(job["sql"]))
        except duckdb.Error as error:
            if _NOT_LOADED not in str(error):
                raise
    with _connect(job) as database:
        return _run(database, job, None)


def _run(database: Any, job: Job, wanted: set[str] | None) -> dict[str, Any]:
    kinds = [statement.type.name for statement in database.extract_statements(job["sql"])]
    if kinds not in (["SELECT"], ["MULTI"]) or sql.words(job["sql"])[0] not in _QUERIES:
        raise ToolError("Give one SELECT statement. The tables cannot be changed.")
    tables = [(table, _load(database, table, wanted)) for table in job["tables"]]
    for table, data in tables:
        database.execute(f"CREATE VIEW {sql.quoted(table['name'])} AS {_view(table, data)}")
    database.execute(f"""
        SET allowed_paths = [{sql.literals(data["parquet"] for _, data in tables)}];
        SET enable_external_access = false; SET lock_configuration = true""")
    notes, doubts, named = [], [], sql.names(job["sql"])
    for table, data in tables:
        notes += [f"{table['name']}: {remark}" for remark in data["remarks"]]
        for name, reading in data["columns"].items():
            if name.lower() in named and reading["doubt"]:
                doubts.append(reading["doubt"])
            elif reading["doubt"] and (wanted is None or text_name(name).lower() in named):
                notes.append(f"{text_name(name)} is text, as {reading['doubt']['cause']}.")
            elif reading["unit"] and (wanted is None or name.lower() in named):
                notes.append(f"Unit of {name}: {reading['unit']}")
    try:
        result = results.fetch(database.sql(job["sql"]))
    except duckdb.BinderException as error:
        listed = (
            f"{table['name']} has {', '.join(map(sql.spelt, _columns(table, data)))}."
            for table, data in tables
        )
        said = [*(doubt["message"] for doubt in doubts), str(error).partition("\n")[0], *listed]
        if "(VARCHAR)" in str(error):
            said.append("as_number(column, '.') reads the figures in a column of text.")
        raise ToolError("\n".join(said)[:4000]) from None
    # With a doubtful column gone, its name can only have meant an alias or another table's column.
    return result | {"notes": notes}


def _described(database: Any, table: dict[str, Any]) -> dict[str, Any]:
    about = {"table": sql.spelt(table["name"]), "file": table["file"]}
    try:
        data = _load(database, table, None)
    except ToolError as error:
        return about | {"error": str(error)}
    first = results.fetch(database.sql(f"{_view(table, data)} LIMIT 3"))
    readings = list(data["columns"].values())
    kinds = [f"{each['type']} ({each['unit']})".removesuffix(" ()") for each in readings]
    return about | {
        "row_count": data["rows"],
        "columns": dict(zip(map(sql.spelt, first["columns"]), [*kinds, "BOOLEAN"], strict=False)),
        "first_rows": [
            [cell[:80] if isinstance(cell, str) else cell for cell in row.values()]
            for row in first["rows"]
        ],
        "notes": data["remarks"] + [each["doubt"]["message"] for each in readings if each["doubt"]],
    }


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline() or sys.exit())

    def end_with_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    with open(job["answer"], "w", encoding="ascii") as file:
        file.write(json.dumps(answer(job)))
    os._exit(0)  # Tidying up takes longer than many a query.


if __name__ == "__main__":
    main()
