"""The words that mark a row as a total or a note, and the rows that are worth a closer look."""

import re
from dataclasses import dataclass
from itertools import groupby

from callwright.toolkit.tables.figures import figure, plain
from callwright.toolkit.tables.layout import Layout
from callwright.toolkit.tables.sql import literal

_CHINESE = "[合总小共累總] *[计計]|汇总|总和|总额|总数"
_TOTAL = "totals?|totaux|totale|sum|summe|gesamt"
_CERTAIN = re.compile(
    rf"(?:本[页月年期日]|全部)?(?:{_CHINESE})(?:金额)?"
    r"|(?:grand|sub|overall|page)[- ]?totals?|(?:gesamt|zwischen)summe"
)
_BARE = re.compile(_TOTAL)
_AFTER = re.compile(rf"(.+?) ?(?:{_CHINESE})|(.+?)[- ]+(?:sub-?)?totals?")
_BEFORE = re.compile(rf"(?:(?:grand |sub-?)?totals?\b|{_CHINESE})[-: ]*(?:for |of )?(.+)")
GENERIC = re.compile(
    r"(?:all|net|gross|sales|amount|revenue|costs?|expenses?|income|due|paid|value|regions?|year"
    r"|items|rows|records|assets|liabilities|q[1-4]|fy|[-0-9 .,条笔人项])++"
)
_EVERYTHING = re.compile(
    "all(?: (?:regions|products|items|departments|stores))?|overall"
    "|全[部国年省市]|共 ?[0-9]+ ?[条笔人项]"
)
AVERAGE = re.compile("average|avg|mean|平均[值数]?|均值")
NOTE = re.compile(
    r"[*#※]|(?:备注|注|说明|来源)[ 0-9]|(?:数据|资料)来源|[制填]表"
    r"|(?:导出|打印)[人于时日]|[^0-9:]{1,30}:(?!//)"
    r"|(?:notes?$|(?:generated|exported|printed|prepared) (?:by|on|at|from)|end of)\b"
    r"|\(?[0-9]+ rows?\b"
)
# A total's label holds one of these, or starts with one. A pattern would cost much more.
_FRAGMENTS = ("计", "計", "总", "ota", "OTA")
_STARTS = ("Sum", "SUM", "sum", "Gesa", "Zwis", "All", "Over", "全", "共")
# One character of each. Whole files are searched for a single character at little cost.
TELLTALES = "计計总aTuUwlv全共"
HINT = f"(?i){_CHINESE}|\\b(?:sub)?(?:{_TOTAL})\\b|summe|^(?:{_EVERYTHING.pattern}) "


@dataclass
class Unusual:
    number: int
    cells: list[str]
    # "certain", "bare", "after" or "before" by its label; "blank" if that says little.
    kind: str = ""
    column: int = 0
    rest: str = ""
    # Whether the rest of its label is a group of rows, or a word such as "sales".
    is_named: bool = False
    adds_up: bool = False
    # Whether it is the last row, and half the sum of all others or more.
    towers: bool = False

    def may_be_total(self, among: int) -> bool:
        """Of many rows that were kept, some add up by chance."""
        return self.kind == "bare" or (among < 9 and (self.adds_up or self.is_named))

    def __str__(self) -> str:
        runs = groupby(filter(None, self.cells))  # A merged label is repeated.
        return " | ".join(cell for cell, same in runs for _ in (same if figure(cell) else [0]))[
            :120
        ]


def suspect(layout: Layout, width: int) -> str:
    """SQL that is true of every row that may not be data, and cheap for those that are."""
    named = [at for at, name in enumerate(layout.names) if name]
    worded = [at for at in named if at not in layout.numeric]
    filled = layout.filled or named
    tests = [f"c{at} IS NULL" for at in filled]
    tests.append(f"(strlen(c{filled[0]}) < 4 AND c{filled[0]} < '0')")  # spaces, or dashes
    tests += [f"c{at} IS NOT NULL" for at in range(width) if at not in named]
    fragments, starts = (filter(set(layout.absent).isdisjoint, it) for it in (_FRAGMENTS, _STARTS))
    labels = sorted({named[0], *worded[:2]})
    tests += [f"contains(c{at}, '{fragment}')" for fragment in fragments for at in labels]
    tests += [f"prefix(c{labels[0]}, '{start}')" for start in starts]
    for at in layout.numeric[-1:]:  # such as "Checked by: Ann"
        tests.append(f"(c{at} >= 'A' AND (contains(c{at}, ':') OR contains(c{at}, '：')))")
    for row in layout.top:
        if all(row[at] for at in layout.filled):
            at = next(at for at, cell in enumerate(row) if cell)
            tests.append(f"contains(c{at}, {literal(row[at])})")
    return " OR ".join(tests)


def label(row: Unusual, amounts: list[int]) -> None:
    """Notes the first cell before its last amount that reads like the label of a total."""
    last = max((at for at in amounts if figure(row.cells[at])), default=len(row.cells))
    for at, cell in enumerate(row.cells[:last]):
        text = re.sub(r"\(.*\)", "", plain(cell).lower()).strip(" :*-=#.")
        if _CERTAIN.fullmatch(text):
            row.kind = "certain"
        elif _BARE.fullmatch(text):
            row.kind = "bare"
        elif _EVERYTHING.fullmatch(text):
            row.kind = "blank"
        elif found := _BEFORE.fullmatch(text) or _AFTER.fullmatch(text):
            row.kind = "before" if found.re is _BEFORE else "after"
            row.rest = next(filter(None, found.groups())).strip(" -")
        if row.kind:
            row.column = at
            return
