"""Code and its output, line by line. Each line has a margin, so none can pass for one of ours."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from callwright.cli.text import count, harmless

# Of a long text, the lines that are kept from its start and from its end.
_OF_CODE, _OF_OUTPUT = (30, 8), (10, 8)
_MAX_HIGHLIGHTED = 20_000


def code_lines(code: str, limit: int | None) -> list[Text]:
    from callwright.cli.prose import highlighted

    code = harmless(code)
    text = highlighted(code, "python" if len(code) <= _MAX_HIGHLIGHTED else "")
    lines = list(text.split(allow_blank=True))
    return list(_listed(lines, limit, _OF_CODE, digits=len(str(len(lines)))))


def output_lines(output: str, limit: int | None) -> list[Text]:
    return list(_listed(harmless(output).rstrip().split("\n"), limit, _OF_OUTPUT, digits=0))


def _listed(
    lines: Sequence[Text | str], limit: int | None, kept: tuple[int, int], digits: int
) -> Iterator[Text]:
    first, last = kept
    gap = range(first, len(lines) - last) if limit and len(lines) > first + last + 1 else range(0)
    for at, line in enumerate(lines):
        if at not in gap:
            margin = f"  {at + 1:>{digits}} │ " if digits else "  │ "
            rest = f"… ({len(line):,} characters)" if limit and len(line) > limit else ""
            shown = line[:limit] if rest else line
            yield Text.assemble((margin, "dim"), shown if digits else (str(shown), "dim"), rest)
        elif at == first:
            yield Text(f"  {' ' * (digits and digits + 1)}┊ {count(len(gap), 'more line')}", "dim")
