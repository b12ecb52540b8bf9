"""Markdown as plain data. A block is a dict with a "kind":

heading    level, spans
paragraph  spans
code       text, language
list       marks (as written, or None for a bullet), items (lists of blocks)
quote      blocks
table      align, rows (lists of cells, each a list of spans), and overfull: the number of the first
           line with too many cells, which stay in the last one
rule
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from callwright.markup.inline import spans
from callwright.markup.lines import LANGUAGE, SHIELD, shielded
from callwright.markup.tables import table

MAX_NESTING = 20  # a list inside a list counts as two

Block = dict[str, Any]
# A marker before one of these may be a sign: "- 5", "* (a+b)", "- x^2".
_TERM = re.compile(r"[(（]?(?:[-+]?[¥￥$€£.]?[0-9０-９]|[A-Za-z](?: ?[-+*/^=]|\n=|\Z))")
_TITLE = re.compile(r"[A-Za-z\u00c0-\U0010ffff]{2}[^\n+*/=]*")


class TooDeep(ValueError):
    """Lists and quotes nest deeper than MAX_NESTING."""


def parse(text: str, *, growing: bool = False) -> list[Block]:
    """With `growing`, more may follow, so that a sign at the very end closes nothing yet."""
    text = re.sub(r"\r\n?", "\n", text).replace(SHIELD, "\ufffd")
    text = shielded(text) + SHIELD * (growing and text.endswith(("*", "_", "~")))
    tokens: list[Any] = []
    _parser().block.parse(text, _parser(), {}, tokens)
    if any(token.level > MAX_NESTING for token in tokens):
        raise TooDeep
    return _blocks(iter(tokens), text.split("\n"))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # Without "reference", a line such as "[1]: source" stays on the page.
    parser = MarkdownIt("js-default", {"maxNesting": MAX_NESTING + 2}).disable("reference")
    parser.block.ruler.at("table", table, {"alt": ["paragraph"]})
    parser.block.ruler.before("paragraph", "unquoted", _ends_quote, {"alt": ["blockquote"]})
    parser.block.ruler.getRules("")  # compiled now, before two threads can both begin to
    return parser


def _ends_quote(state: Any, line: int, end: int, silent: bool) -> bool:
    """Any line without a > does. Otherwise each quote could be searched to the text's end."""
    return silent and state.parentType == "blockquote"


def _blocks(tokens: Iterator[Any], lines: list[str]) -> list[Block]:
    """Reads up to the token that closes their parent."""
    blocks: list[Block] = []
    while (token := next(tokens, None)) and token.nesting >= 0:
        match token.type:
            case "paragraph_open" | "heading_open":
                blocks += _prose(token, next(tokens).content, lines)
                next(tokens)
            case "bullet_list_open" | "ordered_list_open":
                blocks.append(_list(tokens, lines))
            case "blockquote_open":
                blocks.append({"kind": "quote", "blocks": _blocks(tokens, lines)})
            case "table":
                blocks.append(token.meta)
            case "hr":
                blocks.append({"kind": "rule"})
            case _:
                blocks.append(_code(token))
    return blocks


def _prose(token: Any, content: str, lines: list[str]) -> list[Block]:
    # Under a sum, a line is part of the sum.
    underlined = token.markup in ("-", "=") and not _TITLE.fullmatch(content)
    if underlined and token.markup == "=":
        content += "\n" + lines[token.map[1] - 1].strip("> \t")
    content = "\n".join(line.strip(" \t") for line in content.split("\n"))
    if token.type == "heading_open" and not underlined:
        return [{"kind": "heading", "level": int(token.tag[1]), "spans": spans(content)}]
    paragraph = {"kind": "paragraph", "spans": spans(content)}
    return [paragraph, {"kind": "rule"}] if underlined and token.markup == "-" else [paragraph]


def _list(tokens: Iterator[Any], lines: list[str]) -> Block:
    """Numbers stay, since clauses are cited by them. So does a bullet that may be a sign."""
    marks, items = [], []
    while (item := next(tokens)).nesting > 0:
        marks.append(item.info + item.markup)
        items.append(_blocks(tokens, lines))
    bullets = marks[0] in ("-", "*") and not any(map(_is_term, items))
    return {"kind": "list", "marks": [None if bullets else m for m in marks], "items": items}


def _is_term(item: list[Block]) -> bool:
    if not item or item[0]["kind"] != "paragraph":
        return not item
    return any(not span["styles"] and _TERM.match(span["text"]) for span in item[0]["spans"][:1])


def _code(token: Any) -> Block:
    """What follows a fence is text, unless it names a language."""
    info, text = token.info.replace(SHIELD, ""), token.content.replace(SHIELD, "")
    language = info.strip(" \t")
    if language and not re.fullmatch(LANGUAGE, language):
        language, text = "", f"{token.markup}{info}\n{text}"
    return {"kind": "code", "text": text.rstrip("\n"), "language": language}
