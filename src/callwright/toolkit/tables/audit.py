"""The typed columns' sums, held against the totals that the file states."""

from pathlib import Path
from typing import Any

from callwright.toolkit.tables.figures import is_additive, value
from callwright.toolkit.tables.layout import Layout
from callwright.toolkit.tables.ledger import agrees
from callwright.toolkit.tables.readings import Reading
from callwright.toolkit.tables.sql import literal, quoted, spelt
from callwright.toolkit.tables.suspects import is_grand
from callwright.toolkit.tables.totals import Sorter


def remarks(
    database: Any, path: Path, layout: Layout, readings: dict[str, Reading], sorter: Sorter
) -> list[str]:
    names = [
        name
        for name, reading in readings.items()
        if reading.type in ("BIGINT", "DECIMAL", "DOUBLE")
        and is_additive(name)
        and "%" not in reading.unit
    ]
    grand = sorter.grand_total()
    if not names or (sorter.read_all and not grand):
        return []
    table = f"read_parquet({literal(str(path))}, file_row_number = true)"
    sums = ", ".join(f"coalesce(sum({quoted(name)}), 0)" for name in names)
    rows, *found = database.execute(f"SELECT count(*), {sums} FROM {table}").fetchone()
    said = []
    for name, added in zip(names, found, strict=True):
        at = layout.names.index(name)
        if grand and (stated := value(grand.cells[at], layout.marks)) is not None:
            # Each page or section may have had its own.
            alike = (row for row in sorter.totals if is_grand(row))
            parts = [value(row.cells[at], layout.marks) or 0 for row in alike]
            if not any(agrees(x, float(added)) for x in (stated, sum(parts))):
                said.append(f"{name} is {grand.cells[at]} there, but they add up to {added:,}")
    if said:
        listed = "; ".join(said[:5])
        return [f"The file's total ({grand}) disagrees with the rows that were kept: {listed}."]
    if sorter.read_all or rows < 3:
        return []
    chosen = ", ".join(map(quoted, names))
    last = database.execute(f"SELECT {chosen} FROM {table} WHERE file_row_number = {rows - 1}")
    cells = [each for each in zip(names, last.fetchone(), found, strict=True) if each[1]]
    if cells and all(agrees(float(own), float(added - own), rows) for _, own, added in cells):
        name, own, _ = cells[0]
        return [
            f"Kept as data, though it may be a total: the last row, whose {name} is the sum of all "
            f"others. If it is, sums are too high: add WHERE {spelt(name)} IS DISTINCT FROM {own}"
        ]
    return []
