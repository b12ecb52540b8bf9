"""Puts the other ways of setting a condition as "if" or 如果, which is all that `marks` reads.

Each is also an everyday word, so it counts only in a form that leaves little doubt.
"""

import re

from callwright.capabilities.guided.characters import simplified
from callwright.capabilities.guided.marks import LONGEST

# In a chat, these stand for a comma.
_PAUSE = re.compile(
    r"(?<=[\u4e00-\u9fff》”])(?<![一二两三四五六七八九十百千万点号日月元块])[～~…]+(?![～~…\d])"
)
_START = r"(?:\A|(?<=[.?!;] )|(?<=\n))"
_START_ZH = r"(?:\A|(?<=[，。；？！,\n]))"
_NOT_ASKED = r"(?![^.!?\n]*\?)"
_A_SUBJECT = r"(?:its?|s?he|they|there|the|his|her|their|[A-Z]\w+)"
_A_CLAUSE = (
    r"(?= (?:it|s?he|they|there)(?:['’]\w+| \w+s| can)\b"
    r"|(?: (?!and |that |which )[\w'’]+){1,4} (?:is|are|has|have|was|were|costs) )"
)
_A_LIMIT = (
    r"(?:(?:\b(?:above|below|over|under|than|at least|at most|exceeds)|[<>]=?) ?[$£€]?-?\d"
    r"|\d or (?:more|less|fewer))"
)
_NOT_PAST = r"(?:(?!\b(?:was|were|came|went|got|(?!speed)\w+ed) )[^,.;?])"
_BY_SIZE_ZH = "(?:超过|[低高少多大小]于|不[到足满])"
# After these, the word is an ordinary verb or adjective.
_IS_NO_JOINT = re.compile(
    r"(?i)(?:\b(?:the|an?|for|is|are|was|were|am|ha(?:s|ve|d)|I|we|you|s?he|they|wh\w+|how|twice)"
    r"|['’](?:m|re|ve)) \Z"
)
# What a formal message ends with, and no test.
_FORMULA = r"(?!需|有(?:任何)?(?:疑问|需要|不便|打扰|问题(?!，?[就则])))"
_FORMS = {
    r"(?i)\b(?:on (?:the )?condition that|in the event (?:that|of))\b": "if",
    r"(?i)\b(?:as|so) long as(?! (?:\w+ ){1,2}(?:minute|hour|day|week|month|year)s?\b)": "if",
    rf"(?i)\b(?:provided|providing|assuming)(?: that\b|{_A_CLAUSE})": "if",
    rf"(?i){_START}(?:in case of|were(?= (?:it|the \w+) to )){_NOT_ASKED}": "if",
    rf"\b[Ss]hould(?= {_A_SUBJECT}\b){_NOT_ASKED}": "if",
    rf"(?i){_START}should(?= (?!I |we |you )\w+ \w*\d(?: \w+){{2,8}},){_NOT_ASKED}": "if",
    rf"(?i)(?<!only )\b(?:when(?:ever)?|once)(?= {_NOT_PAST}{{2,40}}{_A_LIMIT}){_NOT_ASKED}": "if",
    r"(?i)\bnot when\b": "not if",
    rf"(?i){_START}(?!if )([^,.;\n]{{2,40}}?{_A_LIMIT}[^,;\n]{{0,12}}?) ?(?:[-=]>|→) ?": r"if \1, ",
    r"(?i) ?\(((?:but )?(?:only )?(?:if|unless) [^()]{3,120})\)": r", \1",
    r"(?i) ?[—–] ?(?=(?:only )?if |unless )": ", ",
    r"(?i)(?<=\w) (?:and then|and|then) (?=if (?:it|s?he|they|there)\b)": ", and ",
    r"倘若|倘使|假若|假使|如若|一旦": "如果",
    r"(?<![防\d一二两三四五六七八九十])万一(?![个台件套]|[^，。]*(?:呢|怎么办))": "如果",
    rf"(?:{_START_ZH}若(?!干|[^他她它][的说])|若(?=[是不有没未已超]|.于)){_FORMULA}是?": "如果",
    rf"{_START_ZH}如(?![果何图上期实此今同]|下[^雨雪]){_FORMULA}"
    rf"(?=[有已未无不没遇是还仍下]|[^，。]{{0,8}}(?:{_BY_SIZE_ZH}|，?[请则]))": "如果",
    rf"(?<=[\d ])如(?=[有已未无不没]){_FORMULA}": "如果",
    r"((?:有没有|是不是|是否|在不在)[^，。？]{0,10})，"
    r"(?=(?:[是有在]|不[是在]|没有?)(?:就|的话))": r"\1？",
    r"((?:如果|要是)[^，。就则]{2,20})(?=改\w ?\d+ ?\w?(?:。|\Z))": r"\1，",
    rf"{_START_ZH}(?:但是?|不过)?(?:前提|条件)是": "只要",
    rf"{_START_ZH}[当在]?((?!.{{0,4}}(?:告诉|通知|提醒|转告))[^，。；]{{0,12}}{_BY_SIZE_ZH}[^，。；]{{0,8}}?)"
    r"(?:(?<![小及按准同])时(?![间长段])|的时候|的情况下)": r"\1的话",
    rf"{_START_ZH}在(有[^，。；]{{1,8}})的情况下": r"\1的话",
}
# Within these, the words are for the reader, and are kept.
_IN_A_MESSAGE = re.compile(
    r"(?i)(?:\b(?:tell|text|e-?mail|send|message|say\w*|write)\b|告诉|通知|提醒|转告|[发说写])"
    r"[^.。\"“”]*(?:(?:: |：)[^\"“”]*|[\"“][^\"”]*)\Z"
)
_TOLD, _PLEASE = re.compile(r"(?:告诉|通知|提醒|转告|发[^货])[^。]*\Z"), re.compile("[^。]*请")


def restated(request: str) -> str:
    text = _PAUSE.sub("，", simplified(request[:LONGEST]))
    for pattern, plain in _FORMS.items():
        # From the end, so that the places of the others stay as they are.
        for found in reversed([*re.finditer(pattern, text)]):
            if _sets_a_condition(found):
                text = text[: found.start()] + found.expand(plain) + text[found.end() :]
    return text


def _sets_a_condition(found: re.Match[str]) -> bool:
    before = found.string[max(found.start() - 200, 0) : found.start()]
    is_for_the_reader = _TOLD.search(before) and _PLEASE.match(found.string, found.end())
    return not (is_for_the_reader or _IN_A_MESSAGE.search(before) or _IS_NO_JOINT.search(before))
