"""A query's result as JSON, and back to typed values for a workbook or a chart."""

import datetime
import json
import math
import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from typing import Any

from callwright.errors import ToolError

MAX_ROWS = 100_000
MAX_CHARACTERS = 20_000_000

_NUMBERS = re.compile("U?(?:TINY|SMALL|BIG|HUGE)INT$|U?INTEGER$|FLOAT$|DOUBLE$|DECIMAL[^[]*$")
_DAY = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?")


def fetch(relation: Any) -> dict[str, Any]:
    """The kind of each column, and the rows."""
    types = [str(kind) for kind in relation.types]
    names = _unique(relation.columns)
    if any("TIME ZONE" in kind for kind in types):  # Python would need pytz for these.
        casts = {"TIMESTAMP WITH TIME ZONE": "::TIMESTAMP"}
        relation = relation.project(
            ", ".join(
                f"#{at}{casts.get(kind, '::VARCHAR' * ('TIME ZONE' in kind))}"
                for at, kind in enumerate(types, 1)
            )
        )
    found = relation.limit(MAX_ROWS + 1).fetchall()
    rows = [dict(zip(names, map(_as_json, row), strict=True)) for row in found]
    if len(rows) > MAX_ROWS or len(json.dumps(rows, ensure_ascii=False)) > MAX_CHARACTERS:
        raise ToolError(
            f"The result is over {MAX_ROWS:,} rows or {MAX_CHARACTERS:,} characters. "
            "Use GROUP BY, WHERE or LIMIT, or select fewer columns."
        )
    return {"columns": dict(zip(names, map(_kind, types), strict=True)), "rows": rows}


def _unique(names: list[str]) -> list[str]:
    unique: dict[str, None] = {}
    counts: Counter[str] = Counter()
    for base in names:
        name = base
        while name in unique:
            counts[base] += 1
            name = f"{base}_{counts[base] + 1}"
        unique[name] = None
    return list(unique)


def _kind(sql_type: str) -> str:
    if _NUMBERS.match(sql_type):
        return "number"
    return "date" if re.fullmatch(r"DATE|TIMESTAMP[\w ]*", sql_type) else "text"


def _as_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, Decimal):
        if value == value.to_integral_value():
            return int(value)
        # Digits that a float would lose travel as text.
        return float(value) if Decimal(repr(float(value))) == value else f"{value:f}"
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    return str(value).removesuffix(" 00:00:00")


def table(result: Any) -> tuple[list[str], list[list[Any]]]:
    """Headings and rows, of a query's result or any list of objects.

    A cell is None, a bool, a str, a Decimal, a date or a datetime.
    """
    kinds = result.get("columns") if isinstance(result, dict) else None
    rows = result.get("rows") if isinstance(result, dict) else result
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        raise ToolError(
            'That is not a query\'s result. Call query_tables, then pass {"$result": "ID"} as '
            "result, with the id that it gave."
        )
    if len(rows) > MAX_ROWS:
        raise ToolError(f"The result is over {MAX_ROWS:,} rows. Save it in parts.")
    kinds = kinds if isinstance(kinds, dict) else {}
    names = list(dict.fromkeys([*kinds, *(name for row in rows for name in row)]))
    if not names:
        raise ToolError("The result has no columns. Pass a query's whole result.")
    return names, [[_typed(row.get(name), kinds.get(name)) for name in names] for row in rows]


def _typed(value: Any, kind: str | None) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    text = str(value)
    with suppress(ValueError, ArithmeticError):
        if (kind == "number" or not isinstance(value, str)) and Decimal(text).is_finite():
            return Decimal(text)
        if kind != "text" and _DAY.fullmatch(text):
            return (datetime.datetime if ":" in text else datetime.date).fromisoformat(text)
    return text
