"""From a table's rows as text to a Parquet file of typed columns. Runs in the worker."""

import json
import os
import re
import uuid
from dataclasses import asdict
from pathlib import Path
from typing import Any

from callwright.errors import ToolError
from callwright.toolkit.tables import audit, columns
from callwright.toolkit.tables.layout import Layout
from callwright.toolkit.tables.sql import integers, literal, quoted
from callwright.toolkit.tables.suspects import suspect
from callwright.toolkit.tables.totals import END, Sorter

ROWS = "rows.csv"
_LOADED = "loaded.json"
_SPARE = 4  # columns, to catch the cells of a row that is too long
_UNCLOSED = 'has a " that is not closed. Close it, or write "" for one inside quotes.'

# "parquet", "rows", "remarks", and "columns": each loaded column's `Reading`, by name.
Loaded = dict[str, Any]


def last_line(layout: Layout) -> str:
    """Reading in order, DuckDB drops all that follows an unclosed quote, and so this line too."""
    return f"\n{layout.delimiter * len(layout.names)}{END}\n"


def loaded(folder: Path, wanted: set[str]) -> tuple[Loaded | None, set[str]]:
    """What the folder has if that will do, and else the columns to load."""
    try:
        before: Loaded = json.loads((folder / _LOADED).read_bytes())
    except FileNotFoundError:
        return None, wanted
    return (before if wanted <= before["columns"].keys() else None), {*wanted, *before["columns"]}


def load(database: Any, folder: Path, layout: Layout, wanted: set[str]) -> Loaded:
    """Typing a column costs more than reading the file, so only those wanted are loaded."""
    try:
        return _load(database, folder, layout, wanted)
    finally:
        database.execute(
            "DROP VIEW IF EXISTS cells; DROP TABLE IF EXISTS raw; DROP TABLE IF EXISTS suspects"
        )


def _load(database: Any, folder: Path, layout: Layout, wanted: set[str]) -> Loaded:
    if layout.refusal:
        raise ToolError(layout.refusal)
    places = [at for at, name in enumerate(layout.names) if name in wanted]
    source = _read(database, folder, layout, places)
    (total,) = database.execute("SELECT count(*) FROM raw").fetchone()
    database.execute("""CREATE TABLE suspects AS SELECT rowid AS n, whole,
        coalesce(array_to_string(whole, ' '), '') AS line FROM raw WHERE whole IS NOT NULL""")
    last = f"SELECT 1 FROM suspects WHERE n = {total - 1} AND list_contains(whole, '{END}')"
    if not database.execute(last).fetchall():
        raise ToolError(f"Row {total + 1:,} below the header {_UNCLOSED}")
    sorter = Sorter(database, layout, source, total)
    sorter.sort()
    database.execute(f"""
        DELETE FROM raw WHERE rowid IN ({integers(sorter.dropped)});
        DELETE FROM suspects WHERE n IN ({integers(sorter.dropped)});
        CREATE VIEW cells AS SELECT rowid AS n, * FROM raw""")
    _check_widths(database, layout)
    readings = {layout.names[at]: columns.read(database, layout, at, total) for at in places}
    selected = [f"{reading.sql} AS {quoted(name)}" for name, reading in readings.items()]
    hidden = f"n IN ({integers(layout.hidden_rows)})" if layout.hidden_rows else "false"
    selected.append(f'{hidden} AS " hidden"')
    order = " ORDER BY n" * bool(layout.hidden_rows)
    path = folder / f"{uuid.uuid4().hex}.parquet"
    query = f"SELECT {', '.join(selected)} FROM cells{order}"
    database.execute(f"COPY ({query}) TO {literal(str(path))} (COMPRESSION uncompressed)")
    checks = audit.remarks(database, path, layout, readings, sorter)
    result = {
        "parquet": str(path),
        "rows": total - len(sorter.dropped),
        "remarks": [*layout.remarks, *sorter.remarks, *checks],
        "columns": {name: asdict(reading) for name, reading in readings.items()},
    }
    draft = path.with_suffix(".json")
    draft.write_text(json.dumps(result))
    os.replace(draft, folder / _LOADED)
    return result


def _read(database: Any, folder: Path, layout: Layout, places: list[int]) -> str:
    """Makes the table `raw`. Returns the SQL that reads the file."""
    import duckdb

    width = len(layout.names) + _SPARE
    cells = [f"c{at}" for at in range(width)]
    kept = "".join(f"c{at}, " for at in places)
    whole = f"CASE WHEN {suspect(layout, width)} THEN [{', '.join(cells)}] END"
    # Rows of uneven length with line breaks in their cells can only be read in order.
    for options in ("", ", parallel = false"):
        source = f"""read_csv({literal(str(folder / ROWS))}, auto_detect = false, header = false,
            delim = {literal(layout.delimiter)}, quote = '"', escape = '"', null_padding = true,
            new_line = '\\n', columns = {dict.fromkeys(cells, "VARCHAR")}{options})"""
        try:
            database.execute(f"CREATE TABLE raw AS SELECT {kept}{whole} AS whole FROM {source}")
            return source
        except duckdb.OutOfMemoryException:
            raise
        except duckdb.Error as error:
            problem = str(error)
            if "null_padding in conjunction" not in problem:
                break
    found = re.search(r"Original Line: ?(.*)", problem)
    line = f"The line {found[1][:120]!r}" if found else "A line"
    if "quote" in problem.partition("Possible")[0]:
        raise ToolError(f"{line} {_UNCLOSED}")
    if "Expected Number of Columns" in problem:
        raise ToolError(f"{line} has more cells than the header. Correct the file.")
    raise ToolError(f"{line} cannot be read as CSV: {problem.splitlines()[0]}")


def _check_widths(database: Any, layout: Layout) -> None:
    names = [*layout.names, *[""] * _SPARE]
    stray = " OR ".join(f"trim(whole[{at + 1}]) <> ''" for at, n in enumerate(names) if not n)
    if row := database.execute(f"SELECT whole FROM suspects WHERE {stray} LIMIT 1").fetchone():
        line = layout.delimiter.join(cell or "" for cell in row[0]).rstrip(layout.delimiter)
        raise ToolError(
            f"The line {line[:120]!r} has a cell under no heading. If a value holds "
            f"{layout.delimiter!r}, put it in double quotes; otherwise add the heading."
        )
