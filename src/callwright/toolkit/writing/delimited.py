"""Rows from CSV, where a comma may part two cells or lie inside one figure."""

import csv
import io
import re
from collections import defaultdict
from itertools import pairwise

from callwright.errors import ToolError
from callwright.toolkit.writing.cells import as_number, names_amount

_GROUPED = re.compile(r" *[-+−(]?(?:[A-Z]{3} ?|[$€£¥￥])?-?[1-9]\d{0,2},\d{3}(?:\.\d+)?\D{0,4}")
_DECIMAL = re.compile(r" *[-+−(]?(?:[A-Z]{3} ?|[$€£¥￥])?-?\d+,\d\d?\D{0,4}")
# Looser, for a row that is too long already: decimal commas, and figures inside a sentence.
_SPLIT = re.compile(r"(?<![A-Za-z\d])(?:\d{1,3},\d{3}|\d+,\d\d?)(?!\d)|^\D{2,4}\d{1,3},\d{3}(?!\d)")
_POINT = re.compile(r"[-+−]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?%?")
_SWAP = str.maketrans(",.", ".,")
# What a heading says its column holds. The last word decides, as in "cost center" and 费用类型.
_HEADINGS = {
    "money": "amount revenue sales income cost price profit asset budget balance total subtotal "
    "gdp rent salary wage pay payment paid bonus expense spend spent spending fee tax vat value "
    "discount deposit debit credit sum usd eur gbp cny rmb "
    "额 額 价 價 费 費 价格 费用 收入 营收 支出 成本 利润 资产 负债 市值 产值 预算 合计 总计 小计 "
    "租金 房租 工资 薪资 月薪 年薪 奖金 押金 税 款 开支 花费 销售 折扣 补贴 元",
    "count": "qty quantity count units stock number score point rate percent % age rank "
    "rating weight height width length size volume hour days months minute byte sold orders "
    "population area 人口 数 量 率 分 库存 年龄 排名 成绩 体重 身高 面积 时长 占比 比例",
    "label": "id code no sku 号 码",
    "period": "day week month quarter 日 周 月 月份 季度",
    "text": "note comment remark description memo detail name title item category type kind "
    "status currency date time year due period frequency owner payer payee by vendor supplier "
    "customer person department dept center account method country city region location unit "
    "备注 说明 描述 摘要 用途 名 名称 项目 类 类别 类型 状态 币种 货币 单位 日期 时间 年份 周期 "
    "人 方 商 客户 部门 账户 科目 方式 地区 城市 地点",
}
_HOLDS = {word: kind for kind, words in _HEADINGS.items() for word in words.split()}
_WORD = re.compile(
    "|".join(
        f"(?<![a-z]){word}(?=s?(?![a-z]))" if word.isascii() and word.isalpha() else word
        for word in sorted(_HOLDS, key=len, reverse=True)
    )
)


def read_rows(content: str) -> list[list[str]]:
    content = content.lstrip("\ufeff")
    delimiter = _delimiter(content)
    lines = io.StringIO(content, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    rows, written, start = [], [], 0
    try:
        for row in reader:
            rows.append(row)
            written.append("".join(lines[start : reader.line_num]))
            start = reader.line_num
    except csv.Error as error:
        raise ToolError(
            f"Line {reader.line_num} is not valid CSV: {error}. "
            'Put a cell that holds a comma or a quote in quotes, and write its own quotes as "".'
        ) from None
    if delimiter == ",":
        _check_commas(rows, written)
    elif delimiter == ";":
        _read_decimal_commas(rows)
    return rows


def _delimiter(content: str) -> str:
    if "\t" in content.lstrip("\r\n").partition("\n")[0]:
        return "\t"
    first, *rest = re.sub(r'"[^"]*"', "q", content).strip().split("\n")
    rest = [line for line in rest if line.strip()]
    # A title or a few cells may hold a semicolon by chance.
    if ";" not in first or 2 * sum(";" in line for line in rest) < len(rest):
        return ","
    if "," in first:
        raise ToolError(
            "Row 1 has both commas and semicolons, so either could part the cells. "
            "Put the cells that hold one in quotes, or use a Markdown table."
        )
    return ";"


def _check_commas(rows: list[list[str]], written: list[str]) -> None:
    """Without quotes, 1,200 would be stored as 1, and push the rest of its row aside."""
    width = 0
    suspects: dict[int, dict[int, str]] = defaultdict(dict)  # by the right half's column, and row
    for at, row in enumerate(rows):
        for column, (left, right) in enumerate(pairwise(row), 1):
            pair = f"{left},{right}"
            if not (left[-1:].isdigit() and right[:1].isdigit() and pair in written[at]):
                continue
            if 0 < width < len(row) and (found := _SPLIT.search(pair)):
                raise ToolError(
                    f"Row {at + 1} has more cells than the rows above it. If {found[0]} is one "
                    f"number, {_as_one(found[0])}. Otherwise give the header another column."
                )
            if _GROUPED.fullmatch(pair) or _DECIMAL.fullmatch(pair):
                suspects[column][at] = pair.strip()
        width = max(width, len(row))
    top = next((at for at, row in enumerate(rows) if len(row) > 1), 0)
    for column, pairs in suspects.items():
        if (doubted := _doubted(rows, top, column, pairs)) is not None:
            left, right = (cell.strip() for cell in rows[doubted][column - 1 : column + 1])
            raise ToolError(
                f"In row {doubted + 1}, {pairs[doubted]} could be one number or two cells. If it "
                f"is one number, {_as_one(pairs[doubted])}. If it is two cells, quote each, as "
                f'"{left}","{right}", or use a Markdown table. Do so in every such row.'
            )


def _as_one(figure: str) -> str:
    if re.search(r",\d{3}", figure):
        return f'put it in quotes, as "{figure}"'
    return f"write it with a point, as {figure.replace(',', '.')}"


def _doubted(rows: list[list[str]], top: int, column: int, pairs: dict[int, str]) -> int | None:
    """Two numbers side by side are common, so it takes a sign that the second is out of place."""
    left, right = map(_holds, [*rows[top], *[""] * (column + 1)][column - 1 : column + 1])
    misplaced = right == "text" and left not in ("label", "period")
    # 1,50 is far more often two cells than 1,200 is, so more must speak against it.
    if not (left == "money" or misplaced):
        pairs = {at: pair for at, pair in pairs.items() if _GROUPED.fullmatch(pair)}
    others = [
        row[column].strip() if column < len(row) else None
        for at, row in enumerate(rows)
        if at > top and at not in pairs and any(row)
    ]
    numeric = any(cell and as_number(cell, "amount") for cell in others)
    ragged = None in others
    for at, pair in pairs.items():
        first, second = (cell.strip() for cell in rows[at][column - 1 : column + 1])
        padded = re.match(r"0\d", second) and right not in ("label", "period")
        if len(rows[at]) < len(rows[top]) or padded:
            return at
        thousands = _GROUPED.fullmatch(pair)
        unlike = others or misplaced or (left == "money" and (thousands or right))
        # Sales of 500 at a cost of 300 are likely. An amount of 1 with a tax of 200 is not.
        lopsided = left == right == "money" and thousands and len(re.sub(r"\D", "", first)) == 1
        if not numeric and (ragged or lopsided or (unlike and not _fits(right, second))):
            return at
    return None


def _fits(holds: str, cell: str) -> bool:
    if holds == "period":
        return cell.isdecimal() and int(cell) <= 31
    return holds in ("money", "count", "label")


def _holds(heading: str) -> str:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:200]).lower()
    # What follows "per" or a bracket is a unit, and counts only if nothing else does.
    words = _WORD.findall(re.split(r"[(（/]|\bper\b", spaced)[0]) or _WORD.findall(spaced)
    return _HOLDS[words[-1]] if words else "money" if names_amount(heading) else ""


def _read_decimal_commas(rows: list[list[str]]) -> None:
    """Semicolons go with 1.234,5 as well as 1,234.5, so the plain cases decide the others."""
    marks: dict[int, set[str]] = defaultdict(set)
    figures = []
    for at, row in enumerate(rows):
        for column, cell in enumerate(map(str.strip, row)):
            point, comma = _POINT.fullmatch(cell), _POINT.fullmatch(cell.translate(_SWAP))
            if bool(point) != bool(comma):
                marks[column].add("." if point else ",")
            if comma and re.search("[.,]", cell):
                figures.append((at, column, cell, bool(point)))
    anywhere = set[str]().union(*marks.values())
    headings = dict(enumerate(next(filter(None, rows), [])))
    for at, column, cell, either in figures:
        swapped = cell.translate(_SWAP)
        if not as_number(swapped, headings.get(column, "").strip()):
            continue
        decimal = (marks[column] or anywhere) if either else {","}
        if len(decimal) != 1:
            raise ToolError(
                f"In row {at + 1}, {cell} could hold thousands or decimals. Part the cells with "
                "commas, and write numbers with a point for decimals and no other mark."
            )
        if decimal == {","}:
            rows[at][column] = swapped
