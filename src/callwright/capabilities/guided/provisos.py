"""The conditions that a request sets, in its own words. A list may leave one out, or turn it."""

import re
from typing import NamedTuple

from callwright.capabilities.guided.comparing import Comparison, amount_in

# Opens a condition that is to be false.
NOT = "not: "
# These stand for the condition of a case that follows the others.
OTHERWISE, ANYWAY = "otherwise", "anyway"
_IDLE = r"do nothing|(?:do not|don['’]?t|never)\b|leave (?:it|them)|skip|no need|forget it|hold off"
_IDLE_ZH = "算了|别|不[要用必]|不(?=.了)"
_COURTESY = (
    r"you\b|possible|needed|necessary|so\b|not\b|any(?:one|body) asks|in doubt"
    r"|(?:it|that|this)(?:['’]s| is) (?:\w+ (?:with|by) you|a pain|no bother|not too much)"
    r"|that['’]s (?:ok|okay|all ?right)[.?!]*\Z"
)
_ITS_END = rf" (?:then )?(?:{_IDLE}|unless|otherwise)"
_WHAT = rf"(?!{_COURTESY})(?P<it>(?:(?!{_ITS_END})[^,.;?!]|[,.]\d){{3,120}})"
_CLAUSE_ZH = r"(?:\A|[，。；？！,])"
_LEAD_ZH = rf"{_CLAUSE_ZH}(?:(?!告诉|通知|提醒|跟|发)[^，。；？！,]){{0,12}}?"
_WHAT_ZH = r"(?:[^，。；？！,就才则]|,\d)"
_COURTESY_ZH = r"(?!你|您|可以|方便|有空|不麻烦|不介意|有问题.{0,2}(?:告诉|跟|找)我|有人问)"
# Those that open a clause.
_OPENINGS = [
    rf"(?i)(?:\A|[.?!;] (?:(?:and|but|also),? )?|, (?:and|but) |\bonly |\b(?P<no>not) )if {_WHAT}",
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
    rf"(?i)(?:(?:then|please|just) |否则|不然|那|就|先)*(?:{_IDLE}|{_IDLE_ZH})"
    r"(?! forget| hesitate|忘)(?![^,，]*[,，])"
    r"(?: (?:it|them|bother|mind|alone|be)\b|了|管)* ?(?P<verb>[a-z]+|\w?)"
)
# "Otherwise the pipes will freeze" gives a reason, and no other case.
_ELSE = (
    r"(?:otherwise|(?<!thing )(?<!one )(?<!body )(?<!what )\belse\b)"
    r"(?!,?(?: \w+){1,3}(?:['’]ll| will| won['’]t| would| might| may| could)"
    r" (?!like|need|want|take|have))"
    r"|(?:否则|要?不然|要不(?!然)|反之)(?![^，。；就]{0,8}(?:会(?![员议])|来不及|可能|容易|怕))"
)
_OTHER_CASE = re.compile(
    rf"(?i){_ELSE}|\bif (?:not\b|no(?=,)|{_IT}(?: \w+n['’]t|(?: \w+|['’]\w+) not)(?=[,.;!]|\Z))"
    r"|(?<=[，。；,])(?:如果|要是)?[不没](?![管论])[^，。；,\d]{0,3}?(?:的话|就)"
)
_TWO_CASES = re.compile(
    rf"(?is){_ELSE}|就.*[不没].*就"
    r"|\bif\b.*\bif (?!so\b|you\b|possible|(?:it|that) (?:works|fits|suits|does|is)(?:[.,!]|\Z))"
)
_OR_NOTHING = re.compile(
    rf"(?i)(?:otherwise|if not|else),? (?:just )?(?:{_IDLE})|(?:否则|不然|就)(?:{_IDLE_ZH})"
)
_ANYWAY = re.compile(
    r"(?i)(?:[.,;?!] (?:(?:and|but),? )?(?:either way|in (?:any|either) (?:case|event)|regardless"
    r"|(?:whether or not|whatever|no matter)[^,.]*)"
    r"|[.;?!] (?P<order>[^.;?!]{3,120}?) (?:either way|regardless|anyway)(?=[.!]|\Z))"
    r"|(?<=[，。；？,])(?:但是?)?(?:不管|无论|不论)[^，。；,都]*"
)
# Where no comma ends a condition.
_COMMAND = re.compile(
    r"(?<!\bthe)(?<!\ban)(?<!\ba)(?<!\bto)(?<!\bis) (?:then |please |just )*"
    r"(?=(?:send|e-?mail|text|tell|let|book|order|refund|cancel|set|open|close|start|stop|turn|add"
    r"|put|give|sign|pay|charge|move|remove|delete|renew|remind|warn) "
    r"(?:(?:the|an?|it|him|her|them|me)\b|[\dA-Z])(?![^,.]* (?:is|are|has|was|were) ))"
    r"| then "
)
# As in 告诉小王，如果下雨就带伞, where the rest is the message.
_ADDRESSES = re.compile(
    r"\A(?:请|帮我|麻烦)*(?:告诉|转告|提醒|通知|跟(?=.{1,6}说))[^，。；我]{1,10}\Z"
)
# What follows these is for the reader, as in "Tell Ann to take a coat if it rains".
_OPENS_A_MESSAGE = re.compile(
    r"[:\"“]| ['‘]|(?i:\b(?:that|say\w*|ask\w*|know|s?he|they|we|I|[\w’']+['’]ll|will)\b)"
    r"| to (?!(?:the|an?|his|her|their|our|my|me|us|him|them)\b)[a-z]+(?![\w.@-])"
)
_BUT = re.compile(r"(?i)\bbut\b|但|不过")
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
    # Further conditions, such as the second of "If it is late, refund it, unless it was free".
    further: tuple[str, ...] = ()

    def corrected(self, listed: str) -> str:
        """A list's comparison may be the wrong way round, or end in another figure."""
        words = self.condition.removeprefix(NOT)
        meant, read = Comparison.in_words(words), Comparison.of(listed)
        if meant and read and amount_in(meant.right) == amount_in(read.right):
            return f"{NOT * (words != self.condition)}{read.left} {meant.sign} {read.right}"
        given, written = _figures(words), _figures(listed)
        has_limit = re.search(r"[<>=≤≥]\D*\d", listed) and not re.search(r"\d:\d", listed)
        is_another = has_limit and given and written and written[-1] not in given
        return self.condition if self.is_turned or is_another else listed


def _figures(text: str) -> list[str]:
    return re.findall(r"[1-9]\d*", text.replace(",", ""))


def has_otherwise(request: str) -> bool:
    """Left to itself, the model makes up something to do in the other case."""
    return bool(_TWO_CASES.search(text := request[:_LONGEST]) and not _OR_NOTHING.search(text))


def proviso_in(request: str, *, may_quote: bool) -> Proviso | None:
    return next(iter(cases_in(request, may_quote=may_quote)), None)


def cases_in(request: str, *, may_quote: bool) -> list[Proviso]:
    """If the request `may_quote` a message to pass on, an "if" within that is no condition."""
    text = request[:_LONGEST]
    marks = [first] if (first := _first_mark(text, may_quote=may_quote)) else []
    while marks and (mark := _next_mark(text, marks[-1].end, may_quote=may_quote)):
        marks.append(mark)
    starts = [0, *(mark.end for mark in marks)]
    ends = [*(mark.start for mark in marks[1:]), len(text)]
    cases: list[Proviso] = []
    for mark, start, end in zip(marks, starts, ends, strict=False):
        case = _read(text, mark, start, end)
        is_exception = case.is_idle and _BUT.search(text[max(mark.start - 4, 0) : mark.end])
        is_test = case.condition not in (OTHERWISE, ANYWAY)
        is_joined = cases and case.then in ("", cases[-1].then)
        is_joined = is_joined and not _STOP.search(text, start, mark.start + 2)
        if cases and is_test and (is_exception or is_joined):
            cases[-1] = cases[-1]._replace(further=(*cases[-1].further, case.condition))
        else:
            cases.append(case)
    return cases


class _Mark(NamedTuple):
    """The words that set a condition."""

    start: int
    end: int
    condition: str
    is_denied: bool = False

    @classmethod
    def of(cls, found: re.Match[str], condition: str, group: int | str = 0) -> "_Mark":
        return cls(*found.span(group), condition.strip(), bool(found.groupdict().get("no")))


def _first_mark(text: str, *, may_quote: bool) -> _Mark | None:
    opening, pointer = _opening(text, 0), _IF_SO.search(text)
    # In "If it is late, refund it. If not, tell me", the second is only the other case.
    is_first = pointer and not (opening and opening.end < pointer.start())
    if pointer and is_first and (asked := questions_in(text[: pointer.start()])):
        return _Mark.of(pointer, asked[-1])
    if may_quote and opening and _ADDRESSES.search(text, 0, opening.start):
        opening = None if _STOP.split(text[opening.end :])[0].strip("，") else opening
    later = _after_an_order(text, 0, may_quote=may_quote)
    is_apart = later and opening and _STOP.search(text, later.end, opening.start + 2)
    return later if is_apart else opening or later


def _next_mark(text: str, start: int, *, may_quote: bool) -> _Mark | None:
    if text.startswith(("，否则", "，不然"), start):  # This only goes with 除非.
        start += 3
    marks = [_Mark.of(found, OTHERWISE)] if (found := _OTHER_CASE.search(text, start)) else []
    if (found := _ANYWAY.search(text, start)) and not found["order"]:
        marks.append(_Mark.of(found, ANYWAY))
    elif found and not re.search(r"(?i)\b(?:tell|that|say|we|I)\b", found["order"]):
        marks.append(_Mark(found.start(), found.start("order"), ANYWAY))
    later = [_opening(text, start), _after_an_order(text, start, may_quote=may_quote)]
    # "If it is" only says the last one again.
    marks += [x for x in later if x and x.end > start and not _IF_SO.fullmatch(f"if {x.condition}")]
    return min(marks, key=lambda mark: mark.end, default=None)


def _opening(text: str, start: int) -> _Mark | None:
    found = filter(None, (re.compile(pattern).search(text, start) for pattern in _OPENINGS))
    first = min(found, key=re.Match.start, default=None)
    if first is None:
        return None
    mark = _Mark.of(first, first["it"].removesuffix("的话"))
    is_unended = not re.match(r", (?!(?:and|but) if|otherwise|else)", text[mark.end :])
    command = is_unended and _COMMAND.search(text, first.start("it") + 8, mark.end)
    if command and not first[0].lower().startswith("only"):
        return mark._replace(end=command.end(), condition=text[first.start("it") : command.start()])
    return mark


def _after_an_order(text: str, start: int, *, may_quote: bool) -> _Mark | None:
    if not (found := _AFTER_AN_ORDER.search(text, text.rfind(" ", 0, start) + 1)):
        return None
    order = _STOP.split(text[: found.start("whole")])[-1]
    is_quoted = may_quote and _OPENS_A_MESSAGE.search(order)
    is_none = is_quoted or _SUPPOSES.match(order + found["whole"])
    return None if is_none else _Mark.of(found, found["it"], "whole")


def questions_in(request: str) -> list[str]:
    return [each.strip() for each in _QUESTION.findall(request[:_LONGEST])]


def _read(text: str, mark: _Mark, start: int, end: int) -> Proviso:
    """Its words are between `start` and `end`, where those of other conditions end and begin."""
    after = _STOP.split(text[mark.end : end])[0].strip(" ,，")
    after = re.sub(r"(?i)[ ,]*\b(?:and|but|or)\Z", "", after)
    then = after or _STOP.split(text[start : mark.start])[-1].strip(" ,，")
    held = _HOLDS_BACK.match(then)
    if mark.condition in (OTHERWISE, ANYWAY):
        return Proviso(mark.condition, then, is_idle=held is not None)
    # By itself, "If she is away, don't deliver" asks for a cancellation.
    is_idle = held is not None and bool(
        mark.is_denied
        or held["verb"].lower() in text[: mark.start].lower()
        or _OTHER_CASE.search(text, mark.end)
    )
    is_turned = mark.is_denied or is_idle
    return Proviso(NOT * (mark.is_denied != is_idle) + mark.condition, then, is_turned, is_idle)
