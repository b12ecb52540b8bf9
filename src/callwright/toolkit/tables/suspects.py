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
    "|company[- ]wide|whole (?:company|year)|combined|(?:全部|所有)(?:部门|地区|门店|产品|人员)?"
    "|全(?:[国年省市区县校院厂班店体员月]|公司|集团|年级)|整体|总体|共 ?[0-9]+ ?[条笔人项]"
    "|总(?:分|成绩|[人件次天]数|工[资时]|收入|支出|成本|利润|费用|.{0,3}[额量价])"
)
AVERAGE = re.compile("average|avg|mean|平均[值数]?|均值")
STATISTICS = {
    "mean": "average|avg|mean|(?:总|加权)?平均.{0,3}|均[值分]|[人月日]均",
    "max": "max|maximum|highest|最[大高][值分]?",
    "min": "min|minimum|lowest|最[小低][值分]?",
    "median": "median|中位[数值]",
    "count": "count|计数|[个人笔条行]数",
}
_STATISTIC = re.compile(
    "(?:{})[ :：.]*".format("|".join(f"(?P<{kind}>{words})" for kind, words in STATISTICS.items())),
    re.IGNORECASE,
)
_PARTIAL = re.compile("小 *计|本[页月期日]|累 *计|sub|page|zwischen", re.IGNORECASE)
NOTE = re.compile(
    r"[*#※]|(?:备注|注|说明|来源)[ 0-9]|(?:数据|资料)来源|[制填]表"
    r"|(?:导出|打印)[人于时日]|[^0-9:]{1,30}:(?!//)"
    r"|(?:notes?$|(?:generated|exported|printed|prepared) (?:by|on|at|from)|end of)\b"
    r"|\(?[0-9]+ rows?\b"
)
_STATISTIC_STARTS = ("平均", "最", "Aver", "Avg", "Mean", "Max", "Min", "Count")
# A total's label holds one of these, or starts with one. A pattern would cost much more.
_FRAGMENTS = ("计", "計", "总", "ota", "OTA", "其中", "f which")
_STARTS = ("Sum", "SUM", "sum", "Gesa", "Zwis", "All", "Over", "全", "共", *_STATISTIC_STARTS)
BREAKDOWN = "其中|of which"
# One character of each. Whole files are searched for a single character at little cost.
TELLTALES = "计計总aTuUwlvn全共平最其"
HINT = f"(?i){_CHINESE}|{BREAKDOWN}|\\b(?:sub)?(?:{_TOTAL})\\b|summe|^(?:{_EVERYTHING.pattern}) "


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
        cells = (cell for cell, same in runs for _ in (same if figure(cell) else [0]))
        return " | ".join(cells)[:120]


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


def statistic(cell: str) -> str:
    """The key in `STATISTICS` that this label stands for, or ""."""
    found = _STATISTIC.fullmatch(cell.replace(" ", ""))
    return (found and found.lastgroup) or ""


def is_grand(row: Unusual) -> bool:
    """Whether this total's label claims every row."""
    return row.kind in ("certain", "bare") and not _PARTIAL.search(row.cells[row.column])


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
