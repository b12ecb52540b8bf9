"""The conditions that a request sets, in its own words. A list may leave one out, or turn it."""

import re
from typing import NamedTuple

from callwright.capabilities.guided.comparing import JOINT, Comparison, amount_in
from callwright.capabilities.guided.grounding import CHINESE, shares_nothing
from callwright.capabilities.guided.marks import (
    ANYWAY,
    ELSE_WORDS,
    IDLE,
    IDLE_ZH,
    OTHER_CASE,
    OTHERWISE,
    STOP,
    Mark,
    marks_in,
)
from callwright.capabilities.guided.overrides import changes_a_figure
from callwright.capabilities.guided.restating import restated

# Opens a condition that is to be false.
NOT = "not: "
# "Don't refund it, just cancel it" does not only hold back.
_HOLDS_BACK = re.compile(
    rf"(?i)(?:(?:then|please|just) |否则|不然|那|就|先)*(?:{IDLE}|{IDLE_ZH})"
    r"(?! forget| hesitate|忘)(?![^,，]*[,，])"
    r"(?: (?:it|them|bother|mind|alone|be)\b|了|管)* ?(?P<verb>[a-z]+|\w?)"
)
_TWO_CASES = re.compile(
    rf"(?is){ELSE_WORDS}|就.*[不没].*就|\binstead\b|\bmake it\b|, or [^,.]*\bif\b"
    r"|(?:如果|要是).*改[成为]"
    r"|\bif\b.*\bif (?!so\b|you\b|possible|(?:it|that) (?:works|fits|suits|does|is)(?:[.,!]|\Z))"
)
_OR_NOTHING = re.compile(
    rf"(?i)(?:otherwise|if not|else),? (?:just )?(?:{IDLE})|(?:否则|不然|就)(?:{IDLE_ZH})"
)
_TELL_ME = re.compile(
    r"(?i)(?:(?:then|just|please) )*(?:tell me|let me know|say so)(?:(?! and | then )[^,])*"
    r"|(?:就|只)*(?:告诉我|跟我说)[^，并再]*"
)
_BUT = re.compile(r"(?i)\bbut\b|但|不过")


class Proviso(NamedTuple):
    # On which the side effect is to be made.
    condition: str
    # The rest of its sentence, which says what is to be done.
    then: str
    # Whether a "not" has a say in that, so that a model is likely to have it the wrong way round.
    is_turned: bool = False
    # Whether `then` says to do nothing.
    is_idle: bool = False
    # Further conditions, such as the second of "If it is late, refund it, unless it was free".
    further: tuple[str, ...] = ()
    # Whether it is an "only if", which no later case gets round.
    is_only: bool = False

    @property
    def only_tells(self) -> bool:
        """Whether the user just wants to know, in this case."""
        return bool(_TELL_ME.fullmatch(self.then))

    def corrected(self, listed: str) -> str:
        """A list's comparison may be the wrong way round, or end in another figure."""
        words = self.condition.removeprefix(NOT)
        if JOINT.search(listed) and not self.is_turned:
            given = _figures(" ".join([words, *self.further]))
            return listed if {*_figures(listed)} <= {*given} else self.condition
        if JOINT.search(words) and _figures(words):
            return self.condition
        meant, read = Comparison.in_words(words), Comparison.of(listed)
        if meant and read and amount_in(meant.right) == amount_in(read.right):
            return f"{NOT * (words != self.condition)}{read.left} {meant.sign} {read.right}"
        # Such as "the member is found" for "he is a patron". A translation cannot be told.
        is_comparable = CHINESE.search(listed) or not CHINESE.search(words)
        if is_comparable and not (read and read.is_order) and shares_nothing(words, listed):
            return self.condition
        given, written = _figures(words), _figures(listed)
        has_limit = re.search(r"[<>=≤≥]\D*\d", listed) and not re.search(r"\d:\d", listed)
        # "Freezing" may be written as "< 0", but "on a Thursday" is not "== 17".
        is_another = (
            has_limit
            and (given or (read and not read.is_order))
            and written
            and written[-1] not in given
        )
        return self.condition if self.is_turned or is_another else listed


def _figures(text: str) -> list[str]:
    return re.findall(r"[1-9]\d*", text.replace(",", ""))


def has_otherwise(request: str) -> bool:
    """Left to itself, the model makes up something to do in the other case."""
    text = restated(request)
    is_read = any(case.condition == OTHERWISE for case in cases_in(request, may_quote=True))
    has_two = is_read or _TWO_CASES.search(text) or changes_a_figure(request)
    return bool(has_two) and not _OR_NOTHING.search(text)


def proviso_in(request: str, *, may_quote: bool) -> Proviso | None:
    return next(iter(cases_in(request, may_quote=may_quote)), None)


def cases_in(request: str, *, may_quote: bool) -> list[Proviso]:
    """If the request `may_quote` a message to pass on, an "if" within that is no condition."""
    text = restated(request)
    marks = marks_in(text, may_quote=may_quote)
    starts = [0, *(mark.end for mark in marks)]
    ends = [*(mark.start for mark in marks[1:]), len(text)]
    cases: list[Proviso] = []
    for mark, start, end in zip(marks, starts, ends, strict=False):
        case = _read(text, mark, start, end)
        is_exception = case.is_idle and _BUT.search(text[max(mark.start - 4, 0) : mark.end])
        is_test = case.condition not in (OTHERWISE, ANYWAY)
        is_trailing = mark.is_last or not STOP.split(text[mark.end : end])[0].strip(" ,，")
        is_joined = cases and (not case.then or (is_trailing and case.then == cases[-1].then))
        is_joined = is_joined and not STOP.search(text, start, mark.start + 2)
        if cases and is_test and (is_exception or is_joined):
            cases[-1] = cases[-1]._replace(further=(*cases[-1].further, case.condition))
        else:
            cases.append(case)
    return cases


def _read(text: str, mark: Mark, start: int, end: int) -> Proviso:
    """Its words are between `start` and `end`, where those of other conditions end and begin."""
    after = STOP.split(text[mark.end : end])[0].strip(" ,，")
    after = re.sub(r"(?i)[ ,]*\b(?:and|but|or)\Z", "", after)
    before = re.split(r", (?:and|then) ", STOP.split(text[start : mark.start])[-1])[-1]
    before = before.strip(" ,，")
    then = before if mark.is_last else after or before
    held = _HOLDS_BACK.match(then)
    if mark.condition in (OTHERWISE, ANYWAY):
        return Proviso(mark.condition, then, is_idle=held is not None)
    # By itself, "If she is away, don't deliver" asks for a cancellation.
    is_idle = held is not None and bool(
        mark.is_denied
        or held["verb"].lower() in text[: mark.start].lower()
        or OTHER_CASE.search(text, mark.end)
    )
    is_turned = mark.is_denied or is_idle
    condition = NOT * (mark.is_denied != is_idle) + mark.condition
    is_only = bool(re.search(r"(?i)\bonly (?:if|when|once)|只有", text[mark.start : mark.end]))
    return Proviso(condition, then, is_turned, is_idle, is_only=is_only)
