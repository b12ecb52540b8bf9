"""The output's columns, and its rows in each format."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from callwright.cli.batch import excel
from callwright.cli.batch.spill import Outcome, Spill
from callwright.cli.batch.table import Cell, Row, listed, unused
from callwright.cli.text import count
from callwright.messages import to_json
from callwright.toolkit.writing.sheets import MAX_CELL

_ABOUT_THE_RUN = ("status", "error", "run_id")
# A plain number, or a sign by itself, is no formula.
_FORMULA = re.compile(r"\s*+(?:=|[-+@](?![\d.]*+(?:[eE][-+]?\d++)?%?\Z))")


class Layout:
    """The input's columns keep their names. An added one gives way."""

    def __init__(self, columns: list[str], fields: Iterable[str], *, has_answers: bool) -> None:
        self.columns, self._fields, self._has_answers = columns, list(fields), has_answers
        taken, plain = set(columns), ["answer"] * has_answers
        about = [unused(name, taken) for name in _ABOUT_THE_RUN]
        self.added = [unused(name, taken) for name in plain]
        clashing = taken.intersection(self._fields)
        taken.update(self._fields)
        self.added += [unused(f"answer_{f}", taken) if f in clashing else f for f in self._fields]
        self.added += about
        wanted = [*plain, *self._fields, *_ABOUT_THE_RUN]
        self.renamed = [new for old, new in zip(wanted, self.added, strict=True) if old != new]

    def values(self, outcome: Outcome) -> list[Any]:
        fields = map((outcome.fields or {}).get, self._fields)
        about = [outcome.status, outcome.error or None, outcome.run_id or None]
        return [*[outcome.answer] * self._has_answers, *fields, *about]

    def cells(self, row: Row, outcome: Outcome) -> list[Cell]:
        return [*map(row.cell, range(len(self.columns))), *map(Cell.of, self.values(outcome))]


def write(file: IO[bytes], kind: str, layout: Layout, spill: Spill) -> list[str]:
    """Returns remarks for the user."""

    def rows() -> Iterator[list[Cell]]:
        return (layout.cells(row, outcome) for row, outcome in spill.results())

    names, remarks = [*layout.columns, *layout.added], []
    if layout.renamed:
        remarks.append(f"Named apart from other columns: {listed(layout.renamed)}.")
    if kind == "xlsx":
        remarks += excel.write(file, names, rows)
    elif kind == "jsonl":
        _write_objects(file, layout, spill)
    else:
        remarks += _write_records(file, "\t" if kind == "tsv" else ",", names, rows())
    return remarks


def _write_records(
    file: IO[bytes], delimiter: str, names: list[str], rows: Iterable[list[Cell]]
) -> Iterator[str]:
    formulas = long = 0

    def safe(cell: Cell) -> str:
        nonlocal formulas, long
        formulas += (is_formula := bool(_FORMULA.match(cell.text)))
        long += len(cell.text) > MAX_CELL
        return "'" * is_formula + cell.text

    # Excel needs the byte order mark to read Chinese.
    text = io.TextIOWrapper(file, "utf-8-sig", "replace", newline="")
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(safe(Cell(name)) for name in names)
    writer.writerows(map(safe, cells) for cells in rows)
    text.detach()
    if formulas:
        yield (
            f"Put a ' before {count(formulas, 'value')} that a spreadsheet would run as a formula. "
            "An .xlsx or .jsonl output needs none."
        )
    if long:
        yield f"Excel cannot show {count(long, 'cell')} of over {MAX_CELL:,} characters. Use .xlsx."


def _write_objects(file: IO[bytes], layout: Layout, spill: Spill) -> None:
    taken, names = {*layout.columns, *layout.added}, list[str]()
    for name in layout.columns:  # A table may have a heading twice, or none.
        names.append(name if name and name not in names else unused(name or "column", taken))
    for row, outcome in spill.results():
        own = row.json or to_json({name: _datum(row.cell(at)) for at, name in enumerate(names)})
        added = to_json(dict(zip(layout.added, layout.values(outcome), strict=True)))
        opening = own[:-1].rstrip()
        line = f"{opening}{',' * (opening != '{')}{added[1:]}\n"
        file.write(line.encode(errors="backslashreplace"))  # Half an emoji, as its JSON escape.


def _datum(cell: Cell) -> Any:
    """Dates become text."""
    return cell.value if isinstance(cell.value, int | float | None) else cell.text
