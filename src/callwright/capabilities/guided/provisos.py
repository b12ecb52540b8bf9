"""The condition that a request sets, in its own words. A list often leaves it out."""

import re
from typing import NamedTuple

# Opens a condition that is to be false.
NOT = "not: "
_OPENING = re.compile(
    r"(?i)(?:\A|[.?!;] |, (?:and|but) |\bonly )if "
    r"(?!you\b|possible|needed|so\b|not\b)([^,.;?!]{3,120})"
    r"|(?:\A|[，。；？！])(?:(?!告诉|通知|提醒|跟|发)[^，。；？！]){0,12}?(?:如果|要是|假如)"
    r"(?!你|可以|方便)([^，。；？！就]{2,60})"
    r"|(?:\A|[，。；？！])(?!.{0,2}(?:可以|方便))([^，。；？！说]{1,60})的话(?![吧。！]|\Z)"
    r"|(?:\A|[，。；？！])(?:(?!告诉|通知|提醒|跟|发)[^，。；？！]){0,12}?"
    r"((?:[不没]?(?:超过|够|[低高少多大小]于)|不[到足满])[^，。；？！就]{0,12})就"
)
_AFTER_A_QUESTION = r"(?<=[？?])\s*(?:如果|要是)?(?:{})(?:的话|就|，)"
_IT = r"(?:it|s?he|they|there)"
# These stand for a yes or a no to the question before them.
_IF_SO = re.compile(
    rf"(?i)\bif (?:so\b|yes\b|{_IT} (?:is|are|do|does|did|has|have|was|were|can)(?=[,.;!]|\Z))"
    rf"|\bin (?:that|which) case|{_AFTER_A_QUESTION.format('[是有对在能]')}"
    rf"|(?P<no>\bif (?:not\b|no(?=,)|{_IT} (?:\w+n['’]t|\w+ not)(?=[,.;!]|\Z))"
    rf"|{_AFTER_A_QUESTION.format('不[是在能]|没有?')})"
)
# "Check if" opens a question.
_AFTER_AN_ORDER = re.compile(
    r"(?i)\b(?!(?:check|see|ask|verify|determin|confirm|test|decid|wonder)(?:e|ing)? "
    r"|(?:know|me|us|out|sure|even|as) )\w+,? "
    r"(?P<whole>(?:if|(?P<no>unless)|provided(?: that|(?= (?:it|s?he|they|there)\b))|as long as) "
    r"(?!you\b|possible|needed|necessary|so\b|not\b|that['’]s (?:ok|all))(?P<it>[^,.;?!]{3,120}))"
)
# In these, an "if" only gives the figures to work from.
_SUPPOSES = re.compile(r"(?i)\W*(?:wh\w+|how|calculate|compute|estimate|predict|find)\b")
_STOP = re.compile(r"[.!?](?: |\Z)|[。！？\n]")
_QUESTION = re.compile(r"(?:[^.;!?。；！？\n]|\.\d){1,160}[?？]")
_LONGEST = 2000


class Proviso(NamedTuple):
    condition: str
    # The rest of its sentence, which says what is to be done.
    then: str


def proviso_in(request: str, *, may_quote: bool) -> Proviso | None:
    """If the request `may_quote` a message to pass on, an "if" in mid-clause is part of that."""
    text = request[:_LONGEST]
    opening, pointer = _OPENING.search(text), _IF_SO.search(text)
    # In "If it is late, refund it. If not, tell me", the second is only the other case.
    is_first = pointer and not (opening and opening.end() < pointer.start())
    if pointer and is_first and (asked := questions_in(text[: pointer.start()])):
        return Proviso(NOT * bool(pointer["no"]) + asked[-1], _around(text, pointer.span()))
    if opening:
        return Proviso(opening[opening.lastindex or 0].strip(), _around(text, opening.span()))
    later = None if may_quote else _AFTER_AN_ORDER.search(text)
    if later and not _SUPPOSES.match(_STOP.split(text[: later.end()])[-1]):
        condition = NOT * bool(later["no"]) + later["it"].strip()
        return Proviso(condition, _around(text, later.span("whole")))
    return None


def questions_in(request: str) -> list[str]:
    return [each.strip() for each in _QUESTION.findall(request[:_LONGEST])]


def _around(text: str, span: tuple[int, int]) -> str:
    """What follows in the sentence, or else what came before."""
    after = _STOP.split(text[span[1] :])[0].strip(" ,，")
    return after or _STOP.split(text[: span[0]])[-1].strip(" ,，")
