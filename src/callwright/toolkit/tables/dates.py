"""Dates as people write them, as formats for DuckDB's strptime."""

import re

from callwright.toolkit.tables.figures import plain

_MONTH = (
    "(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_TIME = re.compile(
    r"(?P<gap>T|,? +|(?<=[日号]))[0-9]{1,2}:[0-9]{2}(?P<seconds>:[0-9]{2})?(?P<part>\.[0-9]{1,6})?"
    r"(?:(?P<space> ?)(?:(?P<half>[AP]M)|(?P<zone>Z|[-+][0-9]{2}(?::?[0-9]{2})?)))?$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"[0-9]{4}(?:([-/.])[0-9]{1,2}\1|年[0-9]{1,2}月)[0-9]{1,2}([日号]?)")
_YEAR_LAST = re.compile(r"[0-9]{1,2}([-/.])[0-9]{1,2}\1([0-9]{4}|[0-9]{2})")
_NAMED = [
    (re.compile(rf"[0-9]{{1,2}}(\.?[- /]){_MONTH}(,?[- /])([0-9]{{4}}|[0-9]{{2}})", re.I), "%d"),
    (re.compile(rf"{_MONTH}(\.? )[0-9]{{1,2}}(,? )([0-9]{{4}})", re.I), ""),
]
ORDERS = ("day first", "month first", "year first")


def formats(text: str) -> dict[str, list[str]]:
    """The formats that may read a value of this shape, by the order that they assume."""
    day, clock = plain(text), ""
    if time := _TIME.search(day):
        day = day[: time.start()]
        clock = time["gap"] + ("%I:%M" if time["half"] else "%H:%M")
        clock += ":%S" * bool(time["seconds"]) + ".%f" * bool(time["part"]) + (time["space"] or "")
        clock += "%p" if time["half"] else {None: "", "Z": "Z"}.get(time["zone"], "%z")
    return {order: [each + clock for each in found] for order, found in _of_day(day).items()}


def _of_day(text: str) -> dict[str, list[str]]:
    if found := _YEAR_FIRST.fullmatch(text):
        written = f"%Y{found[1]}%m{found[1]}%d" if found[1] else "%Y年%m月%d"
        return dict.fromkeys(ORDERS, [written + found[2]])  # noqa: RUF024
    if found := _YEAR_LAST.fullmatch(text):
        year = "%Y" if len(found[2]) == 4 else "%y"
        orders = [("%d", "%m", year), ("%m", "%d", year), (year, "%m", "%d")]
        every = {name: [found[1].join(parts)] for name, parts in zip(ORDERS, orders, strict=True)}
        if year == "%y":
            return every
        # Nobody who writes dots puts the month first.
        return {order: every[order] for order in ORDERS[: 1 if found[1] == "." else 2]}
    for pattern, day_first in _NAMED:
        if found := pattern.fullmatch(text):
            year = found[3] + ("%Y" if len(found[4]) == 4 else "%y")
            start = f"%d{found[1]}{{}}" if day_first else f"{{}}{found[2]}%d"
            return {order: [start.format(name) + year for name in ("%b", "%B")] for order in ORDERS}
    return {}
