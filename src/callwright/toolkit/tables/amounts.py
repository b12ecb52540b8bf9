"""A column of figures: its decimal mark, its unit, and the SQL that converts it."""

import re
from collections.abc import Iterable

from callwright.toolkit.tables.figures import (
    SCALES,
    Figure,
    figure,
    names_amount,
    names_label,
    plain,
)
from callwright.toolkit.tables.layout import Layout
from callwright.toolkit.tables.readings import Doubt, Reading, narrowed, odd_one
from callwright.toolkit.tables.sql import literal

_LONGEST_FRACTION = 10  # digits; a longer one was computed, and is no sum of money
_SHORTEST_ID, _LONGEST_NUMBER = 11, 15  # digits


def read(cell: str, values: list[str], layout: Layout, at: int) -> Reading | None:
    """None if they are ids."""
    name = layout.names[at]
    figures = {value: found for value in values if (found := figure(value))}
    label = names_label(name)
    for value in map(plain, figures):
        longest = _LONGEST_NUMBER if names_amount(name) else _SHORTEST_ID - 1
        digits = value.removeprefix("+")
        padded = len(digits) > 1 and digits[0] == "0"
        if (padded or len(digits) > longest) if digits.isdigit() else label:
            return None
    if odd := [value for value in values if value not in figures]:
        if label or not figures:
            return None
        mark = _likely_mark(figures.values(), layout)
        remedy = f"use as_number(TEXT, '{mark}'), which is NULL for such a value, and say so."
        raise odd_one(odd[0], "numbers", remedy)
    mark = _mark(figures, layout)
    unit = _unit(figures, layout.headings[at], mark)
    return _converted(cell, figures, mark, unit)


def _likely_mark(figures: Iterable[Figure], layout: Layout) -> str:
    own = {"".join(found.marks) for found in figures} & {".", ","}
    return "," if (own or set(layout.marks)) == {","} else "."


def _mark(figures: dict[str, Figure], layout: Layout) -> str:
    """The column's decimal mark."""
    only = {"".join(found.readings): v for v, found in figures.items() if len(found.readings) == 1}
    remedy = (
        "Ask the user which, unless they have said. Then use as_number(TEXT, '.') for a decimal "
        "point, or as_number(TEXT, ',') for a decimal comma."
    )
    if len(only) == 2:
        cause = f"{only['.']!r} has a decimal point, and {only[',']!r} a decimal comma"
        raise Doubt(cause, "Correct the file, or read its values from TEXT.")
    open_ = [value for value, found in figures.items() if found.depends_on_mark]
    if only or not open_:
        return next(iter(only), ".")
    if len(layout.marks) == 1:
        return layout.marks
    chinese = re.search("[一-鿿]", "".join([*layout.headings, *figures]))
    units = {found.unit for found in figures.values()}
    # Where commas part the cells, they are not the decimal mark as well.
    grouped = layout.delimiter == "," and "€" not in units and "." not in "".join(open_)
    if chinese or grouped or any(found.marks == {"."} for found in figures.values()):
        return "."
    thousands = "".join(filter(str.isdigit, open_[0]))
    raise Doubt(f"{open_[0]!r} could be {thousands} or have three decimals", remedy)


def _unit(figures: dict[str, Figure], heading: str, mark: str) -> str:
    units = {found.unit: value for value, found in reversed(figures.items())}
    # Beside 5%, nobody knows what 5 is. Beside ¥5, it is money too.
    if "%" not in units or all(plain(v) == "0" for v, found in figures.items() if not found.unit):
        units.pop("", None)
    if len(units) > 1:
        first, second, *_ = (value for value in figures if value in units.values())
        remedy = f"Use as_number(TEXT, '{mark}') with GROUP BY unit_of(TEXT), to keep them apart."
        raise Doubt(f"{first!r} and {second!r} are in different units", remedy)
    scaled = {found.power > 0: value for value, found in figures.items()}
    if len(scaled) == 2 and re.search("[万亿千萬億]", heading):
        cause = f"{scaled[True]!r} has a scale of its own, and {scaled[False]!r} has the heading's"
        raise Doubt(cause, "Correct the file, or read its values from TEXT.")
    unit = next(iter(units), "")
    if True in scaled:
        return f"{unit} multiplied out: 1万 is 10000".strip()
    return "fraction: 5% is 0.05" if unit == "%" else unit


def _converted(cell: str, figures: dict[str, Figure], mark: str, unit: str) -> Reading:
    cell, characters = narrowed(cell, list(figures))
    every = figures.values()
    exponent = any(found.exponent for found in every)
    # A cast reads a leading minus by itself.
    leading = all(plain(v).startswith("-") for v, found in figures.items() if found.negative)
    kept = set("0123456789" + mark + "-" * leading + "-+eE" * exponent)
    sql = cell
    for character in sorted(characters - kept):
        sql = f"replace({sql}, {literal(character)}, '')"
    if mark == ",":
        sql = f"replace({sql}, ',', '.')"
    lengths = [(*map(len, found.readings[mark]), found.power) for found in every]
    whole = max(before + max(0, power) for before, _, power in lengths)
    written = max(after for _, after, _ in lengths)
    places = max(0, *(after - power for _, after, power in lengths))
    if exponent or written > _LONGEST_FRACTION or whole + written > 28:
        kind = exact = "DOUBLE"
    else:
        width = 18 if whole + max(written, places) <= 18 else 38
        exact = f"DECIMAL({width}, {written})"
        kind = f"DECIMAL({width}, {places})" if places or width > 18 else "BIGINT"
    powers = {found.power for found in every}
    sql = f"{sql}::{kind if powers == {0} else exact}"
    if not leading:
        minus = f"contains({cell}, '(') OR contains({cell}, '-')"
        if exponent:
            minus = f"contains({cell}, '(') OR suffix({cell}, '-')"
        sql = f"CASE WHEN {minus} THEN -abs({sql}) ELSE {sql} END"
    if max(powers) > 0:
        scales = (f"WHEN contains({cell}, '{sign}') THEN {10**n}" for sign, n in SCALES.items())
        sql = f"({sql}) * CASE {' '.join(scales)} ELSE 1 END"
    if min(powers) < 0:
        sql = f"({sql}) * 0.01"
    return Reading(f"({sql})::{kind}", kind.partition("(")[0], unit)
