"""Tables in which no cell is dropped, and a | may be part of a cell."""

import re
from typing import Any

from callwright.markup.formulas import formula_end
from callwright.markup.inline import code_ends, spans
from callwright.markup.lines import SHIELD

_RULE = re.compile(r"\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*\|?")
_ITEM = re.compile(r"(?:[-+*]|[0-9]+[.)])[ \t]")
_PIPE = re.compile(r"\|")
_UNESCAPED = re.compile(r"(?<!\\)\|")
_SPACED = re.compile(r"(?<![^ \t])\|(?![^ \t])")
# What may hold a | of its own: code, a formula, or an absolute value.
_HOLDER = re.compile(r"`+|\\[\\|$(\[]|\$+|(?<=[ (=])\|[^ \t|](?:[^|]*[^ \t|])?\||\|")


def table(state: Any, start: int, end: int, silent: bool) -> bool:
    """A block rule for markdown-it, whose token holds the finished block."""

    def line(number: int) -> str:
        if number >= end or not 0 <= state.sCount[number] - state.blkIndent < 4:
            return ""
        text: str = state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]
        return text.rstrip(" \t").lstrip(SHIELD)

    rule = line(start + 1)
    if not _RULE.fullmatch(rule) or "|" not in rule or "|" not in line(start):
        return False
    if state.sCount[start + 1] > state.sCount[start] and _ITEM.match(line(start)):
        return False  # the table is inside the item
    align = [_alignment(cell.strip(" \t")) for cell in rule.strip("|").split("|")]
    if len(_cells(line(start), len(align))) != len(align):
        return False
    if silent:
        return True
    rows, overfull = [_cells(line(start), len(align))], None
    parent, state.parentType = state.parentType, "table"
    enders = state.md.block.ruler.getRules("blockquote")
    # Empty cells are filled in, but never more than the table has characters.
    number, room = start + 2, len(rule) + len(line(start))
    while "|" in (text := line(number)) and (room := room + len(text) - len(align)) >= 0:
        if any(ender(state, number, end, True) for ender in enders):
            break
        cells = _cells(text, len(align))
        kept, surplus = cells[: len(align)], cells[len(align) :]
        if "".join(surplus).strip(" \t"):
            overfull = overfull or number + 1
        if surplus and ("".join(surplus).strip(" \t") or not kept[-1].strip(" \t")):
            kept[-1] = "|".join([kept[-1], *surplus])
        rows.append(kept + [""] * (len(align) - len(kept)))
        number += 1
    drawn = [[_cell(cell) for cell in row] for row in rows]
    block = {"kind": "table", "align": align, "rows": drawn, "overfull": overfull}
    state.push("table", "", 0).meta = block
    state.line, state.parentType = number, parent
    return True


def _alignment(rule: str) -> str:
    return "left" if rule[-1] != ":" else "center" if rule[0] == ":" else "right"


def _cells(row: str, columns: int) -> list[str]:
    """The likeliest reading that has as many cells as the table has columns."""
    likeliest = _split(row, _separators(row))
    if len(likeliest) != columns:
        for pattern in (_SPACED, _UNESCAPED, _PIPE):
            cells = _split(row, [found.start() for found in pattern.finditer(row)])
            # Spaces tell which pipes separate only in a row whose outer pipes have them too.
            styled = pattern is not _SPACED or row[0] != "|" or row[1:2] == " "
            if len(cells) == columns and styled:
                return cells
    return likeliest


def _separators(row: str) -> list[int]:
    places, at, ends = [], 0, code_ends(row)
    while found := _HOLDER.search(row, at):
        if found[0] == "|":
            places.append(found.start())
        at = ends.get(found.start()) or formula_end(row, found.start()) or found.end()
    return places


def _split(row: str, places: list[int]) -> list[str]:
    edges = zip([-1, *places], [*places, len(row)], strict=True)
    cells = [row[left + 1 : right] for left, right in edges]
    return cells[0 if cells[0] else 1 : None if cells[-1] else -1]


def _cell(source: str) -> list[dict[str, Any]]:
    """In a formula, \\| is a sign of its own."""
    return [
        span if "formula" in span["styles"] else span | {"text": span["text"].replace("\\|", "|")}
        for span in spans(source.strip(" \t"))
    ]
