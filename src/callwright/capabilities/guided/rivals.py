"""The model wants one side effect, and the request's words point to another: the user is asked.

Asked which is meant, the model does no better than chance, so code reads the user's answer too.
"""

import re
from collections.abc import Collection, Mapping, Sequence

from callwright.capabilities import Message
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.orders import is_hinted, may_tell, speaks_of, verb_of
from callwright.messages import clip
from callwright.record.sources.names import words_of

_CLAUSE_END = re.compile(r"[,;.!?](?: |$)|[，。；！？\n]| but ")
_DENIES = re.compile(r"(?i)\b(?:not?|never|neither|none)\b|n['’]t|[不没]|\A别")
# What a clause reports, and does not order.
_REPORTS = re.compile(r"(?i) (?:that|about|why|because) .*|.*(?:已经.*|了$)")
_ORDINALS = (
    re.compile(r"(?i)\W*(?:(?:the )?(?:1|1st|first|former)(?: one)?|第?[1一][个项]?|前者)\W*"),
    re.compile(r"(?i)\W*(?:(?:the )?(?:2|2nd|second|latter)(?: one)?|第?[2二][个项]?|后者)\W*"),
)
_OPTION = re.compile(r"^[12]\. (\S+?)(?::|$)", re.MULTILINE)
# Unlike "make" or "tell", the verbs of these kinds are seldom used for anything else.
_PLAIN_KINDS = frozenset(["remove", "pay"])
_LONGEST, _DESCRIPTION_TOKENS = 2000, 30


def rivals(request: str, menu: Mapping[str, Entry], wanted: Collection[str]) -> list[str]:
    """The one side effect that is wanted, and the one that is ordered in its place."""
    acts = {alias: entry for alias, entry in menu.items() if entry.acts}
    listed = [alias for alias in acts if alias in wanted]
    if len(listed) != 1 or may_tell(request, entry := acts[listed[0]]):
        return []
    ordered = [alias for alias, other in acts.items() if _prefers(request, other, entry)]
    return [*listed, *ordered] if len(ordered) == 1 else []


def options(pair: Sequence[str], menu: Mapping[str, Entry]) -> str:
    """As `asked_between` reads them."""
    about = (clip(menu[each].description.partition("\n")[0], _DESCRIPTION_TOKENS) for each in pair)
    lines = enumerate(zip(pair, about, strict=True), 1)
    return "\n".join(f"{at}. {alias}: {text}".removesuffix(": ") for at, (alias, text) in lines)


def asked_between(messages: Sequence[Message], menu: Mapping[str, Entry]) -> list[str]:
    """The pair that the last reply asked about, if it did."""
    last = next((each.text for each in reversed(messages) if each.role == "assistant"), "")
    pair = _OPTION.findall(last)
    is_known = len(pair) == 2 and all(alias in menu for alias in pair)
    return pair if is_known and last.endswith(options(pair, menu)) else []


def chosen(answer: str, pair: Sequence[str], menu: Mapping[str, Entry]) -> str:
    for alias, other, ordinal in zip(pair, reversed(pair), _ORDINALS, strict=True):
        is_named = answer.strip() == alias or ordinal.fullmatch(answer[:_LONGEST])
        if is_named or _prefers(answer, menu[alias], menu[other]):
            return alias
    return ""


def declines(answer: str) -> bool:
    return not any(_affirmed(answer)) or answer.strip(" 。") == "算了"


def _affirmed(request: str) -> list[str]:
    clauses = _CLAUSE_END.split(request[:_LONGEST].lower())
    return [clause for clause in clauses if not _DENIES.search(clause)]


def _prefers(request: str, entry: Entry, other: Entry) -> bool:
    """Going by the words that tell them apart: "order" is no sign of `cancel_order` where the other
    tool refunds one."""
    clauses = _affirmed(request)
    for term in _terms(entry) & _terms(other):
        whole = rf"(?<![a-z]){term}s?(?![a-z])" if term.isascii() else term
        clauses = [re.sub(whole, " ", clause) for clause in clauses]
    said, rival = "\n".join(clauses), verb_of(other)
    is_wished = rival.wish.search(said) if rival.kinds else is_hinted(said, other)
    if entry is other or is_wished or speaks_of(said, other):
        return False
    orders = "\n".join(_REPORTS.sub("", clause) for clause in clauses)
    verb = verb_of(entry)
    is_verb_used = bool(verb.kinds & _PLAIN_KINDS and verb.order.search(orders))
    return is_verb_used or speaks_of(orders, entry, apart_from=other.description)


def _terms(entry: Entry) -> set[str]:
    names = " ".join([entry.name, *(parameter.name for parameter in entry.parameters)])
    text = " ".join([*words_of(names), entry.description[:200].lower()])
    return {*re.findall(r"[a-z]{3,}", text), *re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)}
