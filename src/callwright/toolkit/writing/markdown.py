"""Markdown as plain data, for the PDF and Word writers.

A block is a dict with a "kind":

    heading    level, spans        list     marks (None for a bullet), items (lists of blocks)
    paragraph  spans               quote    blocks
    code       text                table    align, rows (lists of cells, each a list of spans)
    rule

A span is a dict with "text", "styles" (of strong, em, s and code) and "link".
"""

import re
from typing import Any

from callwright.errors import ToolError
from callwright.toolkit.writing import inline

MAX_NESTING = 20  # a list inside a list counts as two
MAX_COLUMNS = 30

Block = dict[str, Any]
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_WRAPPED = re.compile(r"\s*```(?:markdown|md)\n(.*)\n```\s*", re.DOTALL)
# ">60分" and "> 5%" compare. A list in a quote, "> 1. First", does not.
_COMPARISON = re.compile(r">(?:=| ?(?!\d+[.)]\s)[-+=¥￥$€£]?\d)")
_LANGUAGE = re.compile(r"(?:[A-Za-z][A-Za-z0-9+#_-]*)?")


def printable(text: str) -> str:
    """Documents cannot hold control characters, and dropping one could join two figures."""
    return _CONTROLS.sub(lambda found: f"[U+{ord(found[0]):04X}]", text.replace("\ufeff", ""))


def parse(markdown: str) -> list[Block]:
    from markdown_it.tree import SyntaxTreeNode

    markdown = printable(re.sub(r"\r\n?", "\n", markdown))
    if wrapped := _WRAPPED.fullmatch(markdown):
        markdown = wrapped[1]
    tokens = _parser().parse(markdown)
    if any(t.level > MAX_NESTING for token in tokens for t in (token, *(token.children or ()))):
        raise ToolError(f"The Markdown nests over {MAX_NESTING // 2} lists deep. Flatten it.")
    if not tokens:
        raise ToolError("The Markdown is empty. Pass the document's full text.")
    return _blocks(SyntaxTreeNode(tokens), markdown.split("\n"))


def _parser() -> Any:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import blockquote

    def quote(state: Any, line: int, end: int, silent: bool) -> bool:
        compares = _COMPARISON.match(state.src, state.bMarks[line] + state.tShift[line])
        return not compares and blockquote(state, line, end, silent)

    # Without "reference", a line such as "[1]: source" stays on the page.
    parser = MarkdownIt("js-default").disable("reference")
    parser.block.ruler.at("blockquote", quote, {"alt": ["paragraph", "blockquote", "list"]})
    inline.install(parser)
    return parser


def _blocks(parent: Any, lines: list[str]) -> list[Block]:
    return [_block(node, lines) for node in parent.children]


def _block(node: Any, lines: list[str]) -> Block:
    match node.type:
        case "heading":
            spans = inline.spans(node)
            # The parser takes the last # of "# 请按 #" for decoration.
            last = re.search(r"[ \t]#++(?=[ \t]*+$)", lines[node.map[0]])
            if last and "#" in node.markup and (node.markup == "#" or last[0][1:] != node.markup):
                spans.append({"text": last[0], "styles": (), "link": None})
            return {"kind": "heading", "level": int(node.tag[1]), "spans": spans}
        case "paragraph":
            return {"kind": "paragraph", "spans": inline.spans(node)}
        case "bullet_list" | "ordered_list":
            items = [_blocks(item, lines) for item in node.children]
            return {"kind": "list", "marks": _marks(node.children), "items": items}
        case "blockquote":
            return {"kind": "quote", "blocks": _blocks(node, lines)}
        case "table":
            return _table([row for part in node.children for row in part.children], lines)
        case "hr":
            return {"kind": "rule"}
        case _:
            # What follows a fence is text, unless it names a language.
            first = "" if _LANGUAGE.fullmatch(node.info.strip()) else f"{node.markup}{node.info}\n"
            return {"kind": "code", "text": (first + node.content).rstrip("\n")}


def _marks(items: list[Any]) -> list[str | None]:
    """As written, since clauses are cited by number and a + may be a sign."""
    if all(item.info == "1" for item in items):  # Markdown's way to say "count these"
        return [f"{number}{item.markup}" for number, item in enumerate(items, 1)]
    texts = (node.content for node in items[0].walk() if node.type == "text")
    if len(items) == 1 and next(texts, "")[:1].isdigit():  # "- 5" by itself, as in a sum
        return [items[0].info + items[0].markup]
    return [
        item.info + item.markup if item.info or item.markup == "+" or not item.children else None
        for item in items
    ]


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
    cells_by_row = [[inline.spans(cell) for cell in row.children] for row in rows]
    return {"kind": "table", "align": align, "rows": cells_by_row}
