"""Finds the figures in a message that nobody gave. Small models make them up."""

import re
from collections.abc import Iterator

from callwright.record.sources.collection import Sources
from callwright.record.sources.values import Value, fold

FIGURE = r"(?<![\d.a-z])\d+(?:,\d{3})*(?:\.\d+)?"
_MOST = 50


def figures(sources: Sources, message: str) -> Iterator[Value]:
    """One digit may be a count or a list's number. A figure may be rounded, or gain commas."""
    for figure in list(dict.fromkeys(re.findall(FIGURE, fold(message))))[:_MOST]:
        plain = figure.replace(",", "")
        if 1 < len(plain) < 40 and not _is_given(sources, plain):
            yield Value.words(figure)


def _is_given(sources: Sources, figure: str) -> bool:
    number, places = float(figure), len(figure.partition(".")[2])
    whole = int(figure.partition(".")[0])
    for start in dict.fromkeys([str(whole), f"{whole:,}", f"{whole:02}", str(whole - 1)]):
        digits = Value("digits", start, start)
        for mention in sources.read(digits, "user", "code", "tool", "stranger", "public"):
            given = re.match(r"(\.\d+)?", mention.after)
            assert given
            if abs(float(start.replace(",", "") + given[0]) - number) <= 0.5 / 10**places:
                return True
    return sources.trace(Value.words(figure)) is not None
