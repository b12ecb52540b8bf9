"""A model's Markdown, drawn so that none of it acts on the terminal."""

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown
from rich.segment import Segment
from rich.text import Text

from callwright.cli.text import harmless

# Longer text is shown as it is, since laying it out would take seconds.
_MAX_LAID_OUT = 100_000
# More than fills a screen.
_TAIL = 4000


class Prose:
    """With `tail`, only the last lines that fit the screen, at a cost that does not grow."""

    def __init__(self, text: str, *, tail: bool = False) -> None:
        if tail and len(text) > _TAIL:
            cut = text.find("\n", len(text) - _TAIL, len(text) - _TAIL // 2) + 1 or -_TAIL
            in_code = text.count("```", 0, cut) % 2
            text = "```\n" * in_code + text[cut:]
        self._text, self._tail = harmless(text), tail

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        drawn = Text(self._text) if len(self._text) > _MAX_LAID_OUT else _markdown(self._text)
        lines = console.render_lines(drawn, options.update(height=None), pad=False)
        for line in lines[-max(1, console.height - 3) :] if self._tail else lines:
            # Again, because Markdown's entities can spell control characters.
            yield from (Segment(harmless(piece.text), piece.style) for piece in line)
            yield Segment.line()


def _markdown(text: str) -> Markdown:
    # Links show their address, and HTML, which rich would drop, stays as text.
    markdown = Markdown("", hyperlinks=False, code_theme="ansi_dark")
    markdown.parsed = MarkdownIt("js-default").disable("image").parse(text)
    for token in markdown.parsed:
        for child in token.children or ():
            if child.type == "softbreak":
                child.type = "hardbreak"
    return markdown
