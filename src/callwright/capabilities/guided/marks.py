"""Finds the words in a request that set a condition, or open another case."""

import re
from typing import NamedTuple

# These stand for the condition of a case that follows the others.
OTHERWISE, ANYWAY = "otherwise", "anyway"
IDLE = r"do nothing|(?:do not|don['’]?t|never)\b|leave (?:it|them)|skip|no need|forget it|hold off"
IDLE_ZH = "算了|别|不[要用必]|不(?=.了)"
_COURTESY = (
    r"you\b|possible|needed|necessary|so\b|not\b|any(?:one|body) asks|in doubt"
    r"|(?:it|that|this)(?:['’]s| is) (?:\w+ (?:with|by) you|a pain|no bother|not too much)"
    r"|that['’]s (?:ok|okay|all ?right)[.?!]*\Z"
)
_ITS_END = rf" (?:then )?(?:{IDLE}|unless|except|otherwise|(?:and )?either way)"
_OR_A_CLAUSE = r",(?= or (?!if|else|other)(?:[\w'’]+ ){1,5}(?:is|are|has|have|was|were) )"
_WHAT = rf"(?!{_COURTESY})(?P<it>(?:(?!{_ITS_END})[^,.;?!\n]|[,.]\d|{_OR_A_CLAUSE}){{3,120}})"
_CLAUSE_ZH = r"(?:\A|[，。；？！,])"
_LEAD_ZH = rf"{_CLAUSE_ZH}(?:(?!告诉|通知|提醒|跟|发)[^，。；？！,]){{0,12}}?"
_WHAT_ZH = r"(?:[^，。；？！,就才则\n]|,\d|，(?=而且|并且|或者|或是))"
_COURTESY_ZH = r"(?!你|您|可以|方便|有空|不麻烦|不介意|有问题.{0,2}(?:告诉|跟|找)我|有人问)"
_THEN_ZH = "[就才](?![是行好这在要到差会诊业餐近绪]|可以[了吧。]|算了|发现|知道|想起)"
_CODE_ZH = r"(?:[^，。；？！,\d]{0,4}\d+ ?)"
# Those that open a clause.
_OPENINGS = [
    rf"(?i)(?:\A|[.?!;] (?:(?:and|but|also),? )?|, (?:and|but|or) |\bonly |\b(?P<no>not) )"
    rf"if {_WHAT}",
    rf"(?i)(?:\A|[.?!;] )(?P<no>unless) {_WHAT}",
    rf"(?i)\bonly (?:when|once) {_WHAT}",
    rf"{_LEAD_ZH}(?:如果|要是|假如|只要|只有(?=[^，。]+，?才)){_COURTESY_ZH}(?P<it>{_WHAT_ZH}{{2,60}})",
    rf"{_CLAUSE_ZH}(?P<no>除非)(?P<it>{_WHAT_ZH}{{2,60}})(?!{_WHAT_ZH}|，?才)",
    rf"{_CLAUSE_ZH}除非(?P<it>{_WHAT_ZH}{{2,60}})",
    rf"{_CLAUSE_ZH}(?!.{{0,2}}(?:可以|方便|有空|麻烦)|[按照听])"
    r"(?P<it>[^，。；？！,说]{1,60})的话(?![吧。！]|\Z)",
    rf"{_LEAD_ZH}(?P<it>(?:[不没]?(?:超过|够|[低高少多大小]于)|不[到足满]){_WHAT_ZH}{{0,12}})[就才]",
    # "Signed for? Then close it. No signature? Pay her."
    r"(?:\A|[.?!] )(?!(?:Can|Could|Would|Will|Wh\w+|How) )(?P<it>[^.?!\n]{3,80})\? Then,? ",
    r"(?:\A|[.?!] )(?P<it>(?:No|Not|Nothing) (?!idea|rush|sure)[^.?!\n]{2,40})\? "
    r"(?!If )(?=[A-Z])",
    rf"(?:(?<=[？?])|[查看][^，。；？！,]{{0,20}}[，,])(?![那我你他她这是有对在能不没如要查找看]|[好完]了)"
    rf"(?P<it>[^，。；？！,就 ]{{1,4}}了){_THEN_ZH}",
    rf"{_CLAUSE_ZH}(?P<it>{_CODE_ZH}[^，。；？！,就查找看 ]{{1,3}}了){_THEN_ZH}",
    # 有货就订, 没发货就取消, 他是会员才打折.
    rf"{_CLAUSE_ZH}(?P<it>(?:[他她它]|{_CODE_ZH})?(?:还?(?:没有?|未)|还?有|还在|不?是|已经?)"
    r"(?!空|时间|事|问题|错|办法|关系|别的|想到|[的就个位一])[^，。；？！,就才]{1,8})"
    rf"(?<![天周月年刚人快早])(?<!马上){_THEN_ZH}",
]
_AFTER_A_QUESTION = r"(?<=[？?])\s*(?:如果|要是)?(?:{})(?:的话|就|，)"
_IT = r"(?:it|s?he|they|there)"
# These stand for a yes or a no to the question before them.
_IF_SO = re.compile(
    rf"(?i)\bif (?:so\b|yes\b|{_IT} (?:is|are|do|does|did|has|have|was|were|can|works|fits|suits)"
    r"(?=[,.;!]|\Z))"
    rf"|\bin (?:that|which) case|{_AFTER_A_QUESTION.format('[是有对在能]')}"
    rf"|(?P<no>\bif (?:not\b|no(?=,)|{_IT} (?:\w+n['’]t|\w+ not)(?=[,.;!]|\Z))"
    rf"|{_AFTER_A_QUESTION.format('不[是在能]|没有?')})"
)
# "Check if" opens a question.
_AFTER_AN_ORDER = re.compile(
    r"(?i)\b(?!(?:check|see|ask|verify|determin|confirm|test|decid|wonder)(?:e|ing)? "
    r"|(?:know|me|us|out|sure|even|as|sorry|except|is|are|was|were) )"
    r"\w+(?P<pause>[,:]?\s+[-*•] |[,:]\s+|\n|(?= )) ?"
    rf"(?P<whole>(?:if|(?P<no>unless|except (?:if|when))) {_WHAT})"
)
# In these, an "if" only gives the figures to work from.
_SUPPOSES = re.compile(
    r"(?i)\W*(?:wh\w+|how|calculate|compute|estimate|predict|find)\b"
    r"(?!.*\b(?:and|then) .*\b(?:if|unless) )"
)
# "Otherwise the pipes will freeze" gives a reason, and no other case.
ELSE_WORDS = (
    r"(?:otherwise|(?<!thing )(?<!one )(?<!body )(?<!what )\belse\b)"
    r"(?!,?(?: \w+){1,3}(?:['’]ll| will| won['’]t| would| might| may| could)"
    r" (?!like|need|want|take|have))"
    r"|(?:否则|要?不然|要不(?!然)|反之)(?![^，。；就]{0,8}(?:会(?![员议])|来不及|可能|容易|怕))"
)
OTHER_CASE = re.compile(
    rf"(?i){ELSE_WORDS}"
    rf"|\bif (?:not\b|no(?=,)|{_IT}(?: \w+n['’]t|(?: \w+|['’]\w+) not)(?=[,.;!]|\Z))"
    r"|(?<=[，。；,])(?:如果|要是)?[不没](?![管论])[^，。；,\d]{0,3}?(?:的话|就)"
)
_ANYWAY = re.compile(
    r"(?i)(?:(?:[.,;?!]| and) (?:(?:and|but),? )?"
    r"(?:either way|in (?:any|either) (?:case|event)|regardless"
    r"|(?:whether or not|whatever|no matter)[^,.]*)"
    r"|[.;?!] (?P<order>[^.;?!]{3,120}?) (?:either way|regardless|anyway)(?=[.!]|\Z))"
    r"|(?<=[，。；？,])(?:但是?)?(?:不管|无论|不论)[^，。；,都]*"
)
# Where no comma ends a condition.
_COMMAND = re.compile(
    r"(?<!\bthe)(?<!\ban)(?<!\ba)(?<!\bto)(?<!\bis) (?:then |please |just )*"
    r"(?=(?:send|e-?mail|text|tell|let|book|order|refund|cancel|set|open|close|start|stop|turn|add"
    r"|put|give|make(?= it [$£€\d])|sign|pay|charge|move|remove|delete|renew|remind|warn) "
    r"(?:(?:the|an?|it|him|her|them|me|one|two|three|four|five|six|ten)\b|[\dA-Z$£€])"
    r"(?![^,.]* (?:is|are|has|was|were) ))"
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
_EXCEPTS = re.compile(r"(?<=[，。；])(?P<it>[^，。；]{1,20})除外")
# As in "tell Ann if it happens again we'll cancel", which has a whole sentence for her.
_HAS_ITS_OWN_END = re.compile(r"\w+ \w+ .*\b(?:we|I|they|s?he)(?:['’]ll| will) ")
STOP = re.compile(r"[.!?;](?: |\Z)|[。！？；\n]")
_QUESTION = re.compile(r"(?:[^.;!?。；！？\n]|\.\d){1,160}[?？]")
LONGEST = 2000
# More cases than a list can have.
_MOST = 25


class Mark(NamedTuple):
    """The words that set a condition."""

    start: int
    end: int
    condition: str
    is_denied: bool = False
    # Whether it comes after its order, as in "refund it if it is late".
    is_last: bool = False

    @classmethod
    def of(cls, found: re.Match[str], condition: str, group: int | str = 0) -> "Mark":
        return cls(*found.span(group), condition.strip(), bool(found.groupdict().get("no")))


def marks_in(text: str, *, may_quote: bool) -> list[Mark]:
    marks = [first] if (first := _first_mark(text, may_quote=may_quote)) else []
    while 0 < len(marks) < _MOST and (mark := _next_mark(text, marks[-1].end, may_quote=may_quote)):
        marks.append(mark)
    return marks


def _first_mark(text: str, *, may_quote: bool) -> Mark | None:
    opening, pointer = _opening(text, 0), _IF_SO.search(text)
    # In "If it is late, refund it. If not, tell me", the second is only the other case.
    is_first = pointer and not (opening and opening.end < pointer.start())
    if pointer and is_first and (asked := questions_in(text[: pointer.start()])):
        return Mark.of(pointer, asked[-1])
    if may_quote and opening and _ADDRESSES.search(text, 0, opening.start):
        opening = None if STOP.split(text[opening.end :])[0].strip("，") else opening
    later = _after_an_order(text, 0, may_quote=may_quote)
    is_apart = later and opening and STOP.search(text, later.end, opening.start + 2)
    return later if is_apart else opening or later


def _next_mark(text: str, start: int, *, may_quote: bool) -> Mark | None:
    if text.startswith(("，否则", "，不然"), start):  # This only goes with 除非.
        start += 3
    marks = [Mark.of(found, OTHERWISE)] if (found := OTHER_CASE.search(text, start)) else []
    if (found := _ANYWAY.search(text, start)) and not found["order"]:
        marks.append(Mark.of(found, ANYWAY))
    elif found and not re.search(r"(?i)\b(?:tell|that|say|we|I)\b", found["order"]):
        marks.append(Mark(found.start(), found.start("order"), ANYWAY))
    if found := _EXCEPTS.search(text, start):
        marks.append(Mark(found.start() - 1, found.end(), f"是{found['it']}", True, True))
    later = [_opening(text, start), _after_an_order(text, start, may_quote=may_quote)]
    # "If it is" only says the last one again.
    marks += [x for x in later if x and x.end > start and not _IF_SO.fullmatch(f"if {x.condition}")]
    return min(marks, key=lambda mark: mark.end, default=None)


def _opening(text: str, start: int) -> Mark | None:
    found = filter(None, (re.compile(pattern).search(text, start) for pattern in _OPENINGS))
    first = min(found, key=re.Match.start, default=None)
    return first and _ended(Mark.of(first, first["it"].removesuffix("的话")), first)


def _after_an_order(text: str, start: int, *, may_quote: bool) -> Mark | None:
    if not (found := _AFTER_AN_ORDER.search(text, text.rfind(" ", 0, start) + 1)):
        return None
    order = STOP.split(text[: found.start("whole")])[-1]
    is_quoted = _OPENS_A_MESSAGE.search(order) or _HAS_ITS_OWN_END.search(found["it"])
    if (may_quote and is_quoted) or _SUPPOSES.match(order + found["whole"]):
        return None
    mark = Mark.of(found, found["it"], "whole")
    return _ended(mark, found) if found["pause"] else mark._replace(is_last=True)


def _ended(mark: Mark, found: re.Match[str]) -> Mark:
    """At its order, if no comma comes before that."""
    text, start = found.string, found.start("it")
    is_unended = not re.match(r", (?!(?:(?:and|but) )?if|otherwise|else)", text[mark.end :])
    command = is_unended and _COMMAND.search(text, start + 5, mark.end)
    if command and not found[0].lower().startswith("only"):
        return mark._replace(end=command.end(), condition=text[start : command.start()])
    return mark


def questions_in(request: str) -> list[str]:
    return [each.strip() for each in _QUESTION.findall(request[:LONGEST])]
