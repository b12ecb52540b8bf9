"""Markdown as the blocks of callwright.markup, checked for what a document can hold."""

import re
from collections.abc import Iterator

from callwright import markup
from callwright.errors import ToolError
from callwright.markup import Block

MAX_COLUMNS = 30

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_WRAPPED = re.compile(r"\s*```(?:markdown|md)\n(.*)\n```\s*", re.DOTALL)


def printable(text: str) -> str:
    """Documents cannot hold control characters, and dropping one could join two figures."""
    return _CONTROLS.sub(lambda found: f"[U+{ord(found[0]):04X}]", text.replace("\ufeff", ""))


def parse(markdown: str) -> list[Block]:
    markdown = printable(re.sub(r"\r\n?", "\n", markdown))
    if wrapped := _WRAPPED.fullmatch(markdown):
        markdown = wrapped[1]
    try:
        blocks = markup.parse(markdown)
    except markup.TooDeep:
        raise ToolError(
            f"The Markdown nests over {markup.MAX_NESTING // 2} lists deep. Flatten it."
        ) from None
    if not blocks:
        raise ToolError("The Markdown is empty. Pass the document's full text.")
    for table in of_kind("table", blocks):
        _check(table)
    for listed in of_kind("list", blocks):
        marks = listed["marks"]
        if set(marks) in ({"1."}, {"1)"}):  # Markdown's way to say "count these"
            listed["marks"] = [f"{number}{mark[1]}" for number, mark in enumerate(marks, 1)]
    return blocks


def of_kind(kind: str, blocks: list[Block]) -> Iterator[Block]:
    """At any depth."""
    for block in blocks:
        if block["kind"] == kind:
            yield block
        for inner in (block.get("blocks", []), *block.get("items", ())):
            yield from of_kind(kind, inner)


def _check(table: Block) -> None:
    columns = len(table["align"])
    if columns > MAX_COLUMNS:
        raise ToolError(
            f"A table has over {MAX_COLUMNS} columns. Split it, or write an .xlsx file."
        )
    if table["overfull"]:
        raise ToolError(
            f"Line {table['overfull']} has more cells than its table's {columns} columns. "
            "Add a column to the header, or write \\| for a | inside a cell."
        )
