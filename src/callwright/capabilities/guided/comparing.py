"""Computes a condition that the model wrote as a comparison, such as "low < -5"."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from callwright.record.numerals import NUMERAL, from_chinese
from callwright.record.sources.values import fold

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "≤": operator.le,
    "≥": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
GRAMMAR = r'root ::= [^\n<>=!:]{1,40} " " ("<" | "<=" | ">" | ">=" | "==" | "!=") " " [^\n]{1,40}'
JOINT = re.compile(
    r"(?i) and (?![$£€]?\d)|,? or (?!(?:more|less|fewer|over|under|above|below)\b"
    r"(?! than| [$£€]?\d))|&&|\|\||，?(?:而且|并且|且|或者|或是|或(?!以[上下]))"
)
_SIGN = re.compile("|".join(_TESTS))
# One figure, with a currency or a unit at most. "17's" is an id, and "2m" may be two million.
_FIGURE = re.compile(
    r"[$¥€£]?\s?(-?\d+(?:,\d{3})*(?:\.\d+)?)(?!m\b)"
    r"\s?([万萬千]|(?:k|dozen|hundred|thousand|grand|[mb]illion)\b)?[^\d亿億百万萬的号'’]{0,16}"
)
_MOMENT = re.compile(r"(?:\d{4}-\d\d-\d\d)?[t ]?(?:\d\d?:\d\d(?::\d\d)?)?")
_NUMBER = r"(?<![\d.,:-])[$¥€£]?-?\d+(?:,\d{3})*(?:\.\d+)?"
# What stands for each capital below: a limit in English, one in Chinese, and a day.
_LIMITS = {
    "E": rf"({_NUMBER}(?: ?[%°a-zCF]{{1,8}})?)",
    "Z": rf"({_NUMBER}[万萬千]?) ?[^\d 万萬千百亿億半成折一二三四五六七八九]{{0,2}}",
    "D": r"(\d{4}-\d\d-\d\d)",
}
_IN_WORDS = {
    ">=": "(.+?) at least E|(.+?) E or more|(.*?)Z ?[及或]?以上|(.*?)(?:够|满|不[低少]于) ?Z",
    "<=": "(.+?) (?:at most|no more than) E|(.+?) E or less|(.*?)Z ?[及或]?以[下内]"
    "|(.*?)不(?:超过|高于) ?Z",
    ">": "(.+?) (?:over|above|more than) E|(.*?)(?:超过|[大高多]于) ?Z"
    "|(.+?) after D|(.*?)D ?[之以]后.{0,3}",
    "<": "(.+?) (?:under|below|less than|fewer than) E|(.*?)(?:不[到足够满]|[小低少]于) ?Z"
    "|(.+?) before D|(.*?)D ?[之以]前.{0,3}",
}
_NOT_PLAIN = re.compile(r"(?i)\b(?:not?|and|or)\b|n['’]t|[不没未且或]|零下|(?:\d|degrees?|°\w?)\Z")
# Not 三百八, which is 380.
_NUMERAL = re.compile(rf"(?<=[够满到足过于])(?>{NUMERAL})(?<![百千万][一二两三四五六七八九])")
_ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORD = re.compile(rf"\b(?:{_ENGLISH.replace(' ', '|')})\b(?!-)")
_PRONOUN = re.compile(r"(?i)\A(?:it|that|this|they|there)(?:['’]s|['’]re| are)?\Z")
_MULTIPLES = {None: 1, "千": 1000, "万": 10_000, "萬": 10_000, "dozen": 12, "hundred": 100}
_MULTIPLES |= {"k": 1000, "thousand": 1000, "grand": 1000, "million": 10**6, "billion": 10**9}

Amount = float | tuple[int, ...]


class Comparison(NamedTuple):
    # What is read from the results. Empty if the words give only a limit.
    left: str
    sign: str
    right: str

    @classmethod
    def of(cls, condition: str) -> "Comparison | None":
        signs = _SIGN.findall(condition)
        if len(signs) != 1:
            return None
        left, _, right = (part.strip(" \"'“”`.。") for part in condition.partition(signs[0]))
        return cls(left, signs[0], right) if left and right else None

    @classmethod
    def in_words(cls, condition: str) -> "Comparison | None":
        """Such as "the rent is over 3500", where nothing can be read in two ways."""
        words = _NUMERAL.sub(lambda found: str(from_chinese(found[0])), condition.strip())
        words = _NUMBER_WORD.sub(lambda found: str(_ENGLISH.split().index(found[0])), words)
        for sign, pattern in _IN_WORDS.items():
            if found := re.fullmatch(re.sub("[EZD]", lambda at: _LIMITS[at[0]], pattern), words):
                left, right = (group for group in found.groups() if group is not None)
                if not _NOT_PLAIN.search(left):
                    left = left.strip().removesuffix(" is").rstrip("在")
                    return cls(_PRONOUN.sub("", left), sign, right)
        return None

    @property
    def is_order(self) -> bool:
        return self.sign not in ("==", "!=", "=")

    def holds(self, left: Amount, right: Amount) -> bool | None:
        """None if one side is a number and the other a moment, or a date and a time of day."""
        if isinstance(left, tuple) and isinstance(right, tuple):
            if (left[0] > 24) != (right[0] > 24):
                return None
            left, right = left[: len(right)], right[: len(left)]
        elif isinstance(left, tuple) or isinstance(right, tuple):
            return None
        return _TESTS[self.sign](left, right)


def amount_in(value: Any) -> Amount | None:
    """A number, a date or a time of day."""
    if type(value) in (int, float):
        number: float = value
        return number
    text = fold(value).strip().replace("−", "-").replace("零下", "-") if type(value) is str else ""
    if text and _MOMENT.fullmatch(text) and (parts := re.findall(r"\d+", text)):
        return tuple(map(int, parts))
    figure = _FIGURE.fullmatch(text)
    return float(figure[1].replace(",", "")) * _MULTIPLES[figure[2]] if figure else None
