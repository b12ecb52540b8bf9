"""The condition that a request sets, in its own words. A list often leaves it out, or turns it."""

import re
from typing import NamedTuple

# Opens a condition that is to be false.
NOT = "not: "
_IDLE = r"do nothing|(?:do not|don['’]?t|never)\b|leave (?:it|them)|skip|no need|forget it|hold off"
_COURTESY = (
    r"you\b|possible|needed|necessary|so\b|not\b|any(?:one|body) asks|in doubt"
    r"|(?:it|that|this)(?:['’]s| is) (?:\w+ (?:with|by) you|a pain|no bother|not too much)"
    r"|that['’]s (?:ok|okay|all ?right)[.?!]*\Z"
)
_WHAT = rf"(?!{_COURTESY})(?P<it>(?:(?! (?:then )?(?:{_IDLE}))[^,.;?!]|[,.]\d){{3,120}})"
_CLAUSE_ZH = r"(?:\A|[，。；？！,])"
_LEAD_ZH = rf"{_CLAUSE_ZH}(?:(?!告诉|通知|提醒|跟|发)[^，。；？！,]){{0,12}}?"
_WHAT_ZH = r"(?:[^，。；？！,就才则]|,\d)"
_COURTESY_ZH = r"(?!你|您|可以|方便|有空|不麻烦|不介意|有问题.{0,2}(?:告诉|跟|找)我|有人问)"
# Those that open a clause.
_OPENINGS = [
    rf"(?i)(?:\A|[.?!;] |, (?:and|but) |\bonly |\b(?P<no>not) )if {_WHAT}",
    rf"(?i)(?:\A|[.?!;] )(?P<no>unless) {_WHAT}",
    rf"(?i)\bonly (?:when|once) {_WHAT}",
    rf"{_LEAD_ZH}(?:如果|要是|假如|只要|只有(?=[^，。]+，?才)){_COURTESY_ZH}(?P<it>{_WHAT_ZH}{{2,60}})",
    rf"{_CLAUSE_ZH}(?P<no>除非)(?P<it>{_WHAT_ZH}{{2,60}})(?!{_WHAT_ZH}|，?才)",
    rf"{_CLAUSE_ZH}除非(?P<it>{_WHAT_ZH}{{2,60}})",
    rf"{_CLAUSE_ZH}(?!.{{0,2}}(?:可以|方便|有空|麻烦)|[按照听])"
    r"(?P<it>[^，。；？！,说]{1,60})的话(?![吧。！]|\Z)",
    rf"{_LEAD_ZH}(?P<it>(?:[不没]?(?:超过|够|[低高少多大小]于)|不[到足满]){_WHAT_ZH}{{0,12}})[就才]",
]
_AFTER_A_QUESTION = r"(?<=[？?])\s*(?:如果|要是)?(?:{})(?:的话|就|，)"
_IT = r"(?:it|s?he|they|there)"
# These stand for a yes or a no to the question before them.
_IF_SO = re.compile(
    rf"(?i)\bif (?:so\b|yes\b|{_IT} (?:is|are|do|does|did|has|have|was|were|can)(?=[,.;!]|\Z))"
    rf"|\bin (?:that|which) case|{_AFTER_A_QUESTION.format('[是有对在能]')}"
    rf"|(?P<no>\bif (?:not\b|no(?=,)|{_IT} (?:\w+n['’]t|\w+ not)(?=[,.;!]|\Z))"
    rf"|{_AFTER_A_QUESTION.format('不[是在能]|没有?')})"
)
# "Check if" opens a question, and "the provided data" is no condition.
_AFTER_AN_ORDER = re.compile(
    r"(?i)\b(?!(?:check|see|ask|verify|determin|confirm|test|decid|wonder)(?:e|ing)? "
    r"|(?:know|me|us|out|sure|even|as|sorry|the|an?|is|are|was|were|ha(?:s|ve)) )\w+,? "
    r"(?P<whole>(?:if|(?P<no>unless)|as long as|provided(?: that)?(?=[^,.;]* (?:is|are|has) ))"
    rf" {_WHAT})"
)
# In these, an "if" only gives the figures to work from.
_SUPPOSES = re.compile(
    r"(?i)\W*(?:wh\w+|how|calculate|compute|estimate|predict|find)\b"
    r"(?!.*\b(?:and|then) .*\b(?:if|unless) )"
)
# "Don't refund it, just cancel it" does not only hold back.
_HOLDS_BACK = re.compile(
    rf"(?i)(?:(?:then|please|just) |否则|不然|那|就|先)*(?:{_IDLE}|算了|别|不[要用必]|不(?=.了))"
    r"(?! forget| hesitate|忘)(?![^,，]*[,，](?! ?(?:otherwise|else|but if|否则|不然)))"
    r"(?: (?:it|them|bother|mind|alone|be)\b|了|管)* ?(?P<verb>[a-z]+|\w?)"
)
_OTHER_CASE = re.compile(r"(?i)otherwise|\belse\b|\bif not\b|否则|不然|反之")
_STOP = re.compile(r"[.!?;](?: |\Z)|[。！？；\n]")
_QUESTION = re.compile(r"(?:[^.;!?。；！？\n]|\.\d){1,160}[?？]")
_LONGEST = 2000


class Proviso(NamedTuple):
    # On which the side effect is to be made.
    condition: str
    # The rest of its sentence, which says what is to be done.
    then: str
    # Whether a "not" has a say in that, so that a model is likely to have it the wrong way round.
    is_turned: bool = False
    # Whether `then` says to do nothing.
    is_idle: bool = False

    def should_replace(self, listed: str) -> bool:
        """A list's comparison may be the wrong way round, or end in another figure."""
        if self.is_turned:
            return True
        given, written = _figures(self.condition), _figures(listed)
        has_limit = re.search(r"[<>=≤≥]\D*\d", listed) and not re.search(r"\d:\d", listed)
        return bool(has_limit and given and written) and written[-1] not in given


def _figures(text: str) -> list[str]:
    return re.findall(r"[1-9]\d*", text.replace(",", ""))


def proviso_in(request: str, *, may_quote: bool) -> Proviso | None:
    """If the request `may_quote` a message to pass on, an "if" in mid-clause is part of that."""
    text = request[:_LONGEST]
    found = filter(None, (re.search(pattern, text) for pattern in _OPENINGS))
    opening, pointer = min(found, key=re.Match.start, default=None), _IF_SO.search(text)
    # In "If it is late, refund it. If not, tell me", the second is only the other case.
    is_first = pointer and not (opening and opening.end() < pointer.start())
    if pointer and is_first and (asked := questions_in(text[: pointer.start()])):
        return _read(asked[-1], pointer, pointer.span())
    if opening:
        return _read(opening["it"].removesuffix("的话"), opening, opening.span())
    later = None if may_quote else _AFTER_AN_ORDER.search(text)
    if later and not _SUPPOSES.match(_STOP.split(text[: later.end()])[-1]):
        return _read(later["it"], later, later.span("whole"))
    return None


def questions_in(request: str) -> list[str]:
    return [each.strip() for each in _QUESTION.findall(request[:_LONGEST])]


def _read(condition: str, found: re.Match[str], span: tuple[int, int]) -> Proviso:
    after = _STOP.split(found.string[span[1] :])[0].strip(" ,，")
    then = after or _STOP.split(found.string[: span[0]])[-1].strip(" ,，")
    is_denied, held = bool(found.groupdict().get("no")), _HOLDS_BACK.match(then)
    # By itself, "If she is away, don't deliver" asks for a cancellation.
    is_idle = held is not None and bool(
        is_denied
        or held["verb"].lower() in found.string[: span[0]].lower()
        or _OTHER_CASE.search(found.string, span[1])
    )
    return Proviso(
        NOT * (is_denied != is_idle) + condition.strip(), then, is_denied or is_idle, is_idle
    )
