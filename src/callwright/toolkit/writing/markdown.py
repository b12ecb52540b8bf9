"""Markdown as plain data, for the PDF and Word writers.

A block is a dict with a "kind":

    heading    level, spans        list     start (None for bullets), items (lists of blocks)
    paragraph  spans               quote    blocks
    code       text                table    align, rows (lists of cells, each a list of spans)
    rule

A span is a dict with "text", "styles" (of strong, em, s and code) and "link".
"""

import re
from collections.abc import Iterator
from typing import Any

from callwright.errors import ToolError

MAX_NESTING = 20  # a list inside a list counts as two
MAX_COLUMNS = 30

Block = dict[str, Any]
Span = dict[str, Any]
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
_WRAPPED = re.compile(r"\s*```(?:markdown|md)\n(.*)\n```\s*", re.DOTALL)
# CommonMark leaves the stars in "**注意：**内容", for want of a space after them.
_STARRED = re.compile(r"\*\*(?=\S)(?=[^*]*[^\x00-\x7f])([^*]+)(?<=\S)\*\*")


def printable(text: str) -> str:
    """The text without control characters, which documents cannot hold."""
    return _CONTROLS.sub("", text)


def parse(markdown: str) -> list[Block]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    markdown = printable(re.sub(r"\r\n?", "\n", markdown))
    if wrapped := _WRAPPED.fullmatch(markdown):
        markdown = wrapped[1]
    # Without "reference", a line such as "[1]: source" stays on the page.
    tokens = MarkdownIt("js-default").disable("reference").parse(markdown)
    if any(t.level > MAX_NESTING for token in tokens for t in (token, *(token.children or ()))):
        raise ToolError(f"The Markdown nests over {MAX_NESTING // 2} lists deep. Flatten it.")
    if not tokens:
        raise ToolError("The Markdown is empty. Pass the document's full text.")
    return _blocks(SyntaxTreeNode(tokens), markdown.split("\n"))


def _blocks(parent: Any, lines: list[str]) -> list[Block]:
    return [_block(node, lines) for node in parent.children]


def _block(node: Any, lines: list[str]) -> Block:
    match node.type:
        case "heading":
            return {"kind": "heading", "level": int(node.tag[1]), "spans": list(_spans(node))}
        case "paragraph":
            return {"kind": "paragraph", "spans": list(_spans(node))}
        case "bullet_list" | "ordered_list":
            start = node.attrs.get("start", 1) if node.type == "ordered_list" else None
            items = [_blocks(item, lines) for item in node.children]
            return {"kind": "list", "start": start, "items": items}
        case "blockquote":
            return {"kind": "quote", "blocks": _blocks(node, lines)}
        case "table":
            return _table([row for part in node.children for row in part.children], lines)
        case "hr":
            return {"kind": "rule"}
        case _:
            return {"kind": "code", "text": node.content.rstrip("\n")}


def _table(rows: list[Any], lines: list[str]) -> Block:
    align = [cell.attrs.get("style", "left").split(":")[-1] for cell in rows[0].children]
    if len(align) > MAX_COLUMNS:
        raise ToolError(
            f"A table has over {MAX_COLUMNS} columns. Split it, or write an .xlsx file."
        )
    for row in rows[1:]:
        # The parser drops surplus cells without a word.
        cells = re.split(r"(?<!\\)\|", lines[row.map[0]].lstrip("> \t").removeprefix("|"))
        if "".join(cells[len(align) :]).strip():
            raise ToolError(
                f"Line {row.map[0] + 1} has more cells than its table's {len(align)} columns. "
                "Add a column to the header, or write \\| for a | inside a cell."
            )
    cells_by_row = [[list(_spans(cell)) for cell in row.children] for row in rows]
    return {"kind": "table", "align": align, "rows": cells_by_row}


def _spans(parent: Any, styles: tuple[str, ...] = (), link: str | None = None) -> Iterator[Span]:
    for node in parent.children:
        if node.type == "text":
            for position, text in enumerate(
                _STARRED.split(re.sub(r"<br ?/?>", "\n", node.content))
            ):
                if text:
                    yield {
                        "text": text,
                        "styles": styles + ("strong",) * (position % 2),
                        "link": link,
                    }
        elif node.type == "code_inline":
            yield {"text": node.content, "styles": (*styles, "code"), "link": link}
        elif node.type in ("softbreak", "hardbreak"):
            yield {"text": "\n", "styles": (), "link": None}
        elif node.type == "image":  # never fetched or opened
            yield {"text": f"[{node.content or node.attrs['src']}]", "styles": styles, "link": link}
        elif node.type == "link":
            address = node.attrs["href"]
            safe = address.lower().startswith(("http://", "https://", "mailto:"))
            yield from _spans(node, styles, address if safe else None)
        else:
            yield from _spans(node, styles if node.type == "inline" else (*styles, node.type), link)
