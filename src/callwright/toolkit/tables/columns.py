"""A column's type, decided on all its values, and the SQL that converts them.

Values that differ only in their digits have one shape. Python judges one value of each shape, and
SQL finds the shapes, so the work for each cell stays in DuckDB.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from callwright.toolkit.tables import amounts, dates
from callwright.toolkit.tables.figures import (
    figure,
    is_nothing,
    names_amount,
    names_label,
    plain,
)
from callwright.toolkit.tables.layout import Layout
from callwright.toolkit.tables.readings import Doubt, Reading, narrowed, odd_one
from callwright.toolkit.tables.sql import literal, literals, quoted

_SAMPLE = 2000  # rows
_MAX_SHAPES = 5000
_DATED = re.compile("date|day|日期|时间", re.IGNORECASE)
_DATE = re.compile("(?:(?<![a-z])date|日期)$", re.IGNORECASE)
_SPACES = " \t\n\u00a0\u3000"


def text_name(name: str) -> str:
    return f"{name}_as_written"


def read(database: Any, layout: Layout, at: int, rows: int) -> Reading:
    """Of column `at` in the table `cells`."""
    cell, name = f"c{at}", layout.names[at]
    spread = f"n % {rows // _SAMPLE | 1} = 0"
    sample = _shapes(database, cell, spread)
    said = {value: count for value, count in sample.items() if not is_nothing(value)}
    figures = [value for value in said if figure(value) or dates.formats(value)]
    if sum(said[value] for value in figures) * 2 < sum(said.values()):
        return _text(cell, sample)
    values = list(sample)
    if rows > _SAMPLE:
        known = literal("|".join(map(_pattern, values[:200])))
        values += _shapes(database, cell, f"NOT regexp_full_match({cell}, {known})")
    nothing = [value for value in values if is_nothing(value)]
    if not (values := [value for value in values if value not in nothing]):
        return Reading("NULL::DECIMAL(18, 2)", "DECIMAL") if names_amount(name) else _text(cell, [])
    present = cell
    if nothing:
        present = f"CASE WHEN {cell} NOT IN ({literals(nothing)}) THEN {cell} END"
    try:
        if len(values) + len(nothing) >= _MAX_SHAPES:
            raise Doubt("its values are written in too many ways", "Read them from TEXT.")
        reading = _dates(database, present, values, name) or amounts.read(
            present, values, layout, at
        )
    except Doubt as doubt:
        cause, remedy = doubt.args
        remedy = remedy.replace("TEXT", quoted(text_name(name)))
        message = f"The column {name} cannot be used as it is: {cause}. {remedy}"
        return Reading(_text(cell, values).sql, doubt={"cause": cause, "message": message})
    return reading or _text(present, values)


def _shapes(database: Any, cell: str, where: str) -> dict[str, int]:
    """The first value of each shape, and how many have it. A leading zero is part of a shape."""
    shape = f"translate({cell}, '012345678０１２３４５６７８', '{'9' * 9}{'９' * 9}')"
    found = database.execute(f"""
        SELECT arg_min({cell}, n), count(*) FROM cells WHERE {cell} IS NOT NULL AND {where}
        GROUP BY {shape}, regexp_matches({cell}, '^[^0-9０-９]*[0０]')
        ORDER BY 2 DESC, min(n) LIMIT {_MAX_SHAPES}""")
    return dict(found.fetchall())


def _pattern(value: str) -> str:
    """For the values of the same shape, or some of them."""
    parts, leading = [], True
    for character in value[:100]:
        if character in "0123456789" and not (leading and character == "0"):
            parts.append("[1-9]" if leading else "[0-9]")
        else:
            parts.append(rf"\x{{{ord(character):x}}}")
        leading = leading and not character.isdigit()
    return "".join(parts) if len(value) <= 100 else "[^\\s\\S]"


def _text(cell: str, values: Iterable[str]) -> Reading:
    sql = f"trim({cell}, {literal(_SPACES)})"
    # Exports write an id in these ways so that a spreadsheet leaves it alone.
    if any(re.match("""\\s*(="|['`][0-9])""", value) for value in values):
        sql = rf"""regexp_replace({sql}, '^="(.*)"$|^[''`]([0-9].*)$', '\1\2')"""
    return Reading(f"nullif({sql}, '')")


def _parsed(cell: str, formats: list[str]) -> str:
    """One at a time: given a list, strptime carries one row's time zone over to the next."""
    return f"coalesce({', '.join(f'try_strptime({cell}, {literal(each)})' for each in formats)})"


def _dates(database: Any, cell: str, values: list[str], name: str) -> Reading | None:
    options = {value: dates.formats(value) for value in values}
    compact = _DATED.search(name) and all(re.fullmatch("[12][0-9]{7}", plain(v)) for v in values)
    if compact:
        options = {value: {"year first": ["%Y%m%d"]} for value in values}
    if _DATE.search(name) and all(re.fullmatch(r"[2-6][0-9]{4}", value) for value in values):
        return Reading(f"DATE '1899-12-30' + {cell}::INTEGER", "DATE", "from Excel's day numbers")
    if not options[values[0]] and (figure(values[0]) or not any(options.values())):
        return None
    if names_label(name):  # such as version 1.10.12
        return None
    cell, characters = narrowed(cell, values)
    if any(plain(value) != unicodedata.normalize("NFKC", value) for value in values):
        cell = f"trim({cell}, {literal(_SPACES + chr(39) + '=' + chr(34))})"
    known = [found for found in options.values() if found]
    lists = {
        order: list(dict.fromkeys(each for found in known for each in found.get(order, ())))
        for order in dates.ORDERS
    }
    lists = {order: found for order, found in lists.items() if found}
    if len({tuple(found) for found in lists.values()}) == 1:
        lists = dict([lists.popitem()])
    parsed = {order: _parsed(cell, found) for order, found in lists.items()}
    failures = ", ".join(
        f"count({cell}) - count({sql}), arg_min({cell}, n) FILTER ({sql} IS NULL)"
        for sql in parsed.values()
    )
    row = database.execute(f"SELECT {failures} FROM cells").fetchone()
    failed = dict(zip(parsed, zip(row[::2], row[1::2], strict=True), strict=True))
    fitting = [order for order in parsed if not failed[order][0]]
    uses = {order: f"try_strptime(TEXT, [{literals(lists[order])}])" for order in lists}
    if not fitting:
        if compact:
            return None
        best = min(failed, key=lambda order: failed[order][0])
        raise odd_one(failed[best][1], "dates", f"use {uses[best]}, which is NULL for it.")
    for other in fitting[1:]:
        differs = f"{parsed[fitting[0]]} <> {parsed[other]}"
        (value,) = database.execute(
            f"SELECT arg_min({cell}, n) FROM cells WHERE {differs}"
        ).fetchone()
        if value:
            ways = ", or ".join(f"{uses[order]} for {order}" for order in fitting)
            cause = f"{value!r} could be {' or '.join(fitting)}"
            raise Doubt(cause, f"Ask the user which, unless they have said. Then use {ways}.")
    written = " ".join(lists[fitting[0]])
    kind = "TIMESTAMP" if ":" in characters else "DATE"
    return Reading(f"{parsed[fitting[0]]}::{kind}", kind, "UTC" * bool(re.search("%z|Z", written)))
