"""Keyword search (BM25) over prose and identifiers, in spaced and unspaced scripts."""

import heapq
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

_SATURATION = 1.2  # BM25's k1
_LENGTH_PENALTY = 0.75  # BM25's b

# Han, kana, Hangul and Thai: spaces do not mark where their words end.
_UNSPACED = "\u3400-\u9fff\U00020000-\U000323af\u3041-\u30fa\u30fc\uac00-\ud7af\u0e01-\u0e4e"
_RUN = rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)"  # slow to compile, so left until first use
_WORD_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=\D)|(?<=\D)(?=\d)"
)
_PLURAL = re.compile(r"(?<=\w[^isu])s$|(?<=api|uri|url|cpu|gpu|sku)s$")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed)$|(?<=\w{4})(?:ion|ment|ly)$")
_LAST_LETTER = re.compile(r"(?<=\w{3})e$|(?<=\w([bdgmnprt]))\1$")
_FILLER = frozenset(
    """a about am an and any are as at be been but by can could d did do does for from had has
    have how i if in into is it its like ll m me my of on or our please re s should so some t that
    the their them then there these they this those to ve want was we were what when where which
    who will with would you your 的 了 吗 呢 吧 啊 我 你 请 是 在 和 把 一 个 帮""".split()  # noqa: SIM905
)


class TextIndex:
    """A fixed set of documents. Searches only read it, so threads can share one."""

    def __init__(self, documents: Sequence[str]) -> None:
        counts = [Counter(terms_of(document)) for document in documents]
        mean_length = sum(count.total() for count in counts) / (len(counts) or 1) or 1
        self._postings: dict[str, dict[int, float]] = {}
        for position, count in enumerate(counts):
            length = 1 + _LENGTH_PENALTY * (count.total() / mean_length - 1)
            for term, times in count.items():
                weight = times / (times + _SATURATION * length)
                self._postings.setdefault(term, {})[position] = weight
        self._size = len(counts)

    def search(self, query: str, limit: int) -> list[tuple[int, float]]:
        """Positions and scores of the documents that share a term with the query, best first."""
        scores = self.scores(query)
        return [(position, scores[position]) for position in best(scores, limit)]

    def scores(self, query: str) -> list[float]:
        """One score for each document; 0 where nothing matches."""
        scores = [0.0] * self._size
        for term in dict.fromkeys(terms_of(query)):
            postings = self._postings.get(term, {})
            rarity = math.log((self._size + 1) / (len(postings) + 0.5))
            for position, weight in postings.items():
                scores[position] += rarity * weight
        return scores


def best(scores: Sequence[float], limit: int) -> list[int]:
    """Positions of the highest scores above 0. Ties keep their order, so results repeat."""
    matching = (position for position, score in enumerate(scores) if score > 0)
    return heapq.nlargest(limit, matching, key=scores.__getitem__)


def terms_of(text: str) -> Iterator[str]:
    for unspaced, word in re.findall(_RUN, unicodedata.normalize("NFKC", text)):
        if word:
            yield from _word_terms(word)
        else:
            # Characters and their pairs stand in for words, with no dictionary to ship.
            yield from (character for character in unspaced if character not in _FILLER)
            yield from (unspaced[start : start + 2] for start in range(len(unspaced) - 1))


@lru_cache(maxsize=20_000)
def _word_terms(word: str) -> tuple[str, ...]:
    parts = _WORD_BREAK.split(word)
    if len(parts) > 1:
        parts.append(word)  # so that "github" finds "GitHub"
    return tuple(_stem(part) for part in map(str.casefold, parts) if part not in _FILLER)


def _stem(word: str) -> str:
    """Give the usual English forms of a word one spelling: city and cities, ship and shipped."""
    # Not Snowball, which finds no more tools and is slower. And replay compares the tools that
    # were offered, so any change of stems makes stored runs diverge.
    for suffix in (_PLURAL, _ENDING, _LAST_LETTER):
        word = suffix.sub("", word)
    return word[:-1] + "i" if word.endswith("y") else word
