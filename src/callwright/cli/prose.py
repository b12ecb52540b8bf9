"""A model's Markdown, drawn so that none of it is lost and none of it acts on the terminal."""

import re
from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from callwright.cli.text import harmless
from callwright.markup import Block, Span, TooDeep, parse, with_addresses

# Longer text is shown as it is, since laying it out would take seconds.
_MAX_LAID_OUT = 100_000
# More than fills a screen.
_TAIL = 4000
# Columns of text. With fewer left, nothing is indented any further.
_NARROWEST = 8
_STYLES = {"strong": "bold", "em": "italic", "s": "strike", "code": "cyan"}

_Line = list[Segment]


class Prose:
    """With `tail`, the text is still arriving: only the last lines that fit the screen are drawn,
    at a cost that does not grow."""

    def __init__(self, text: str, *, tail: bool = False) -> None:
        if tail and len(text) > _TAIL:
            cut = text.find("\n", len(text) - _TAIL, len(text) - _TAIL // 2) + 1 or -_TAIL
            in_code = text.count("```", 0, cut) % 2
            text = "```\n" * in_code + text[cut:]
        self._text, self._tail = harmless(text), tail

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = list(_Layout(console, options.max_width).blocks(self._blocks()))
        for line in lines[-max(1, console.height - 3) :] if self._tail else lines:
            # Again, because taking out an escape can put a key together.
            yield from (Segment(harmless(piece.text), piece.style) for piece in line)
            yield Segment.line()

    def _blocks(self) -> list[Block]:
        plain = [{"kind": "code", "text": self._text, "language": ""}]
        try:
            too_long = len(self._text) > _MAX_LAID_OUT
            return plain if too_long else parse(self._text, growing=self._tail)
        except TooDeep:
            return plain


class _Layout:
    """rich's own Markdown renumbers lists, and cuts off what does not fit a table."""

    def __init__(self, console: Console, width: int) -> None:
        self._console, self._width = console, width

    def blocks(self, blocks: list[Block], *, spaced: bool = True) -> Iterator[_Line]:
        for number, block in enumerate(blocks):
            if number and (spaced or block["kind"] == "paragraph"):
                yield []
            yield from self._block(block)

    def _block(self, block: Block) -> Iterator[_Line]:
        match block["kind"]:
            case "heading":
                style = "bold underline" if block["level"] <= 2 else "bold"
                yield from self._lines(_text(block["spans"], style))
            case "paragraph":
                yield from self._lines(_text(block["spans"]))
            case "list":
                marks = [mark or "•" for mark in block["marks"]]
                width = max(map(len, marks))
                for mark, item in zip(marks, block["items"], strict=True):
                    yield from self._beside(f" {mark:>{width}} ", " " * (width + 2), item)
            case "quote":
                yield from self._beside("▌ ", "▌ ", block["blocks"])
            case "table":
                yield from self._table(block)
            case "code":
                yield from self._lines(highlighted(block["text"], block["language"]))
            case _:
                yield from self._lines(Text("─" * self._width, "dim"))

    def _lines(self, drawn: RenderableType) -> list[_Line]:
        options = self._console.options.update(width=self._width, overflow="fold", no_wrap=False)
        return self._console.render_lines(drawn, options, pad=False)

    def _beside(self, first: str, rest: str, blocks: list[Block]) -> Iterator[_Line]:
        if self._width - len(first) < _NARROWEST:
            yield from self._lines(Text(first.strip()))
            yield from self.blocks(blocks)
            return
        inner = _Layout(self._console, self._width - len(first))
        for number, line in enumerate(list(inner.blocks(blocks, spaced=False)) or [[]]):
            yield [Segment(rest if number else first), *line]

    def _table(self, block: Block) -> Iterator[_Line]:
        header = [_text(cell, "bold") for cell in block["rows"][0]]
        rows = [[_text(cell) for cell in row] for row in block["rows"][1:]]
        columns = list(zip(header, *rows, strict=True))
        widths = _widths(columns, self._width - 3 * (len(header) - 1))
        if widths is None:
            # Too narrow for columns, so each row is a list of its cells.
            for number, row in enumerate(rows or [[Text()] * len(header)]):
                yield from [[]] * bool(number)
                for name, cell in zip(header, row, strict=True):
                    label = name if not number or len(name) <= 40 else name[:40] + "…"
                    yield from self._lines(Text.assemble(label, ": ", cell))
            return
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style=None)
        for name, align, width in zip(header, block["align"], widths, strict=True):
            table.add_column(name, justify=align, width=width, overflow="fold")
        for row in rows:
            table.add_row(*row)
        yield from self._lines(table)


def _widths(columns: list[tuple[Text, ...]], room: int) -> list[int] | None:
    """Whole words first, then whole lines. None if a figure would have to be broken."""
    texts = ["\n".join(cell.plain for cell in column).expandtabs() for column in columns]
    most = [max(2, *map(cell_len, text.split("\n"))) for text in texts]
    words = [max(map(len, re.findall("[!-~]+", text)), default=0) for text in texts]
    widths = [min(full, max(6, min(word, 24))) for full, word in zip(most, words, strict=True)]
    spare = room - sum(widths)
    if spare < 0:
        return None
    for done, at in enumerate(sorted(range(len(most)), key=lambda at: most[at] - widths[at])):
        share = min(most[at] - widths[at], spare // (len(most) - done))
        widths[at] += share
        spare -= share
    return widths


def _text(spans: list[Span], style: str = "") -> Text:
    text = Text(style=style)
    for span in with_addresses(spans):
        styles = [_STYLES[name] for name in span["styles"] if name in _STYLES]
        text.append(span["text"], " ".join(styles + ["blue"] * bool(span["link"])))
    return text


def highlighted(code: str, language: str) -> Text:
    if not language:
        return Text(code)
    text = Syntax("", language, theme="ansi_dark").highlight(code)
    text.rstrip()
    text.no_wrap = False
    return text
