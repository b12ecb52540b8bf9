"""Which signs at the start of a line are text, although Markdown would take them for a marker."""

import re

from callwright.markup.formulas import formula_end

# Goes before such a sign, so that the parser passes it by, and is taken out again afterwards.
SHIELD = "\0"
LANGUAGE = "[A-Za-z][A-Za-z0-9+#_-]*"

_MARKER = re.compile(r">[ \t]*|(?:[-+*]|[0-9]{1,9}[.)])[ \t]+")
_RULE = re.compile(r"(?:-[ \t]*){3,}\Z|(?:[*_][ \t]*){3}\Z")
_TEXT = re.compile(
    r"(?:[-+*]|--|==?|#+|[0-9]+[.)]|_{4,}|\*{4,})[ \t]*\Z"  # 56088. and ******
    r"|\*[ \t]+\*[ \t]|\*\*+[ \t]+\*|_+[ \t]+_"  # * * * * * and ____ ____
    r"|#+[ \t]+(?:of |=)"
    r"|>>>|>="
    rf"|~~~+(?!~|[ \t]*(?:{LANGUAGE}[ \t]*)?\Z)"
)
# ">60分" and "> 5%" compare. A list in a quote, "> 1. First", does not.
_COMPARISON = re.compile(r">>|>[ \t]*(?:\Z|=|(?![0-9]+[.)][ \t])[-+]?[¥￥$€£.]?[0-9０-９])")
_TIGHT_COMPARISON = re.compile(r">[-+]?[¥￥$€£.]?[0-9０-９]+(?![0-9]|[.)][ \t])")
# As in a list of operators.
_ITEM_TEXT = re.compile(r"[-+*#][ \t]|>")
_HEADING = re.compile(r"(#{1,6})[ \t]")
_PARAGRAPH = re.compile(r"(?<![^\n])(?:[ \t]*[^ \t\n][^\n]*\n?)+")
_DISPLAY = re.compile(r"\\[\\\[$]|\$\$+")
_LAST_OPENER = re.compile(r"(?:\A|\n)[ \t]*(?:\\\[|\$\$)[ \t]*(?=\n)")


def shielded(text: str) -> str:
    """`text`, with a SHIELD wherever a line would lose a sign."""
    lines, quoted = text.split("\n"), False
    in_formula = _formula_lines(text)
    for number, line in enumerate(lines):
        lines[number], quoted = _line(line, quoted, number in in_formula)
    return "\n".join(lines)


def _line(line: str, quoted: bool, in_formula: bool) -> tuple[str, bool]:
    """The line, and whether it is in a quote. `quoted` says that of the line above."""
    at = len(line) - len(line.lstrip(" \t"))
    in_item = quotes = False
    while not _is_text(line, at, quoted, in_item):
        if in_formula and not (quoted and line.startswith(">", at)):
            break
        if _RULE.match(line, at) or not (marker := _MARKER.match(line, at)):
            return _with_last_sign(line, at), quotes
        in_item = line[at] != ">"
        quotes, at = quotes or not in_item, marker.end()
    return line[:at] + SHIELD + line[at:], quotes


def _with_last_sign(line: str, at: int) -> str:
    """The parser takes the last # of "# 请按 #" for decoration, as it is in "## Title ##"."""
    heading, bare = _HEADING.match(line, at), line.rstrip(" \t")
    if not (heading and bare.endswith("#")):
        return line
    decorated = heading[1] != "#" and bare.endswith(f" {heading[1]}")
    return line if decorated else bare[:-1] + SHIELD + line[len(bare) - 1 :]


def _is_text(line: str, at: int, quoted: bool, in_item: bool) -> bool:
    comparison = _TIGHT_COMPARISON if quoted else _COMPARISON
    if comparison.match(line, at) or (in_item and _ITEM_TEXT.match(line, at)):
        return True
    return bool(_TEXT.match(line, at)) and not _RULE.match(line, at)


def _formula_lines(text: str) -> set[int]:
    """The numbers of the lines that begin inside a formula, where a - is a minus."""
    found: set[int] = set()
    counted = line = 0
    for paragraph in _PARAGRAPH.finditer(text):
        for start, end in _displays(paragraph[0], paragraph.end() == len(text)):
            line += text.count("\n", counted, paragraph.start() + start)
            counted = paragraph.start() + start
            found.update(range(line + 1, line + 1 + paragraph[0].count("\n", start, end)))
    return found


def _displays(paragraph: str, last: bool) -> list[tuple[int, int]]:
    found, at, done = [], 0, 0
    while sign := _DISPLAY.search(paragraph, at):
        at = sign.end()
        if end := formula_end(paragraph, sign.start()):
            found.append((sign.start(), end))
            at = done = end
    # One that is still being written, or was cut off.
    if last and (opener := _LAST_OPENER.search(paragraph, done)) and "`" not in paragraph[done:]:
        found.append((opener.end(), len(paragraph.rstrip("\n"))))
    return found
