"""Terms by which "Zhang Wei" in a question finds 张伟. An embedder knows only famous names."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

_INITIAL = "(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])"
_FINAL = "(?:[iu]?ang|i?ong|[ei]ng|i?ao|[iu]?an|u?ai|[eiu]n|e[ir]|ou|i[aeu]|u[aoie]|[aoeiu])"
_SYLLABLE = re.compile(rf"{_INITIAL}?{_FINAL}(?={_INITIAL}{_FINAL}|$)")
# Sets these apart from the words of a text.
_MARK = "音"


def sounds_in(text: str) -> Iterator[str]:
    """One for each pair of Chinese characters."""
    for run in re.findall("[一-鿿]{2,}", text):
        yield from (_MARK + one + other for one, other in pairwise(map(_reading, run)))


def sounds_asked(query: str) -> Iterator[str]:
    """One for each pair of syllables in what may be a name."""
    for name in re.findall(r"(?:(?<![A-Za-z])[A-Z][A-Za-z'ü-]{1,30} ?)+", query):
        syllables: list[str] = []
        for word in re.findall("[a-z]+", name.lower().replace("ü", "u")):
            found = _SYLLABLE.findall(word)
            syllables += found if "".join(found) == word else [""]
        yield from (_MARK + one + other for one, other in pairwise(syllables) if one and other)


@cache
def _reading(character: str) -> str:
    from anyascii import anyascii

    return re.sub("[^a-z]", "", anyascii(character).lower())
