"""Whom a side effect is for. Shown the address of a ticket's owner and the name of their manager,
a small model writes the address that is to hand, and asked which is meant, it guesses."""

import re
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from callwright.capabilities.guided.grounding import addresses_in, is_name, occurs
from callwright.capabilities.guided.known import Known
from callwright.capabilities.guided.menu import Entry
from callwright.messages import ToolCall, to_json
from callwright.record.sources.names import words_of

# Words for one person's relation to another, in fields' names and in requests.
_RELATIONS = (
    "manager boss supervisor lead 上级 上司 经理 主管 领导 老板",
    "guardian parent mother father 监护人 家长 父母 妈妈 爸爸",
    "assistant secretary deputy 助理 秘书 副手",
    "teacher tutor coach mentor advisor 老师 导师 教练 班主任",
    "spouse partner wife husband 配偶 爱人 妻子 丈夫",
    "doctor physician 医生 大夫",
    "owner landlord 负责人 业主 房东",
    "contact kin 联系人 家属",
)
_TO = r"(?i:\b(?:to|for|tell|e-?mail|text|message|ask|notify|let|remind|send|drop|ping)\b) "
_TO_ZH = "(?:给|通知|告诉|提醒|跟|让|请)"
_NAMED = re.compile(
    rf"{_TO}([A-Z][a-z]+(?: [A-Z][a-z]+)+)|{_TO_ZH}([\u4e00-\u9fff]{{2,3}}?)(?=[发说建，,]|$)"
)
_NO_NAME = re.compile("[他她它我你们的人家主客者员户方位]")
_COPIES = {
    "cc": r"(?<!\d )\bcc\b|(?<!blind )\bcarbon cop|\bcopy(?:ing)? in\b|(?<!密)抄送",
    "bcc": r"\bbcc\b|\bblind (?:carbon )?cop|密送|暗送|密抄",
}
_NOT = r"(?:\b(?:not?|without|never|no need to)|n['’]t) |(?:不[要用必]?|别|无需)"


class Contact(NamedTuple):
    """A look-up by name that gave one address."""

    call: ToolCall
    name: str
    address: str
    record: dict[str, Any]

    def arguments_for(self, other: str) -> dict[str, Any]:
        return dict.fromkeys(self.call.arguments, other)


def contacts(known: Known, shape: str) -> list[Contact]:
    found = []
    for call, record in known.records():
        given, addresses = [*call.arguments.values()], addresses_in(to_json(record), shape)
        if len(given) == len(addresses) == 1 and is_name(given[0]):
            found.append(Contact(call, given[0], addresses[0], record))
    return found


def copies_asked_for(request: str, entry: Entry) -> list[str]:
    """The model leaves an optional `cc` empty, and a message cannot be copied once it has gone."""
    signs = {p.name: _COPIES.get("".join(words_of(p.name)[:1])) for p in entry.parameters}
    return [
        name
        for name, sign in signs.items()
        if sign and re.search(sign, re.sub(f"(?:{_NOT})(?:{sign})", "", request.lower()), re.ASCII)
    ]


def candidates(request: str, purpose: str, found: list[Contact]) -> list[str]:
    """The names of those who may be meant. One that is not in `found` is yet to be looked up."""
    names = list(dict.fromkeys(each.name for each in found))
    for text in (purpose, request[:2000]):
        for each in found:
            for field, other in each.record.items():
                if is_name(other) and _is_addressed(text, field, names):
                    return [other]
    for named in _NAMED.finditer(purpose):
        name: str | None = named[1] or named[2]
        if name and occurs(name, request) and not _NO_NAME.search(name):
            # A look-up may have corrected its spelling.
            return [n for n in names if SequenceMatcher(None, n, name).ratio() > 0.6] or [name]
    if named_plainly := [name for name in names if occurs(name, purpose)]:
        return named_plainly
    alone = re.fullmatch(r"(?:[a-z]+ )?([A-Z][a-z]+)|([\u4e00-\u9fff]{2,3})", purpose)
    name = alone and (alone[1] or alone[2])
    if name and occurs(name, request) and not _NO_NAME.search(name):
        return [n for n in names if name in n or SequenceMatcher(None, n, name).ratio() > 0.6] or [
            name
        ]
    return names


def _is_addressed(text: str, field: str, names: list[str]) -> bool:
    """As the manager is in "tell her manager", and is not in "tell Ann her manager is away"."""
    words = next((each.split() for each in _RELATIONS if {*words_of(field)} & {*each.split()}), [])
    between = r"(?:(?!that |about |say|who)[\w'’]+ ){0,4}"
    pattern = (
        rf"{_TO}({between})(?:{'|'.join(words)})\b|{_TO_ZH}([^，。说]{{0,12}})(?:{'|'.join(words)})"
    )
    for found in re.finditer(pattern, text) if words else ():
        owner = found[1] or found[2] or ""
        if not any(re.search(rf"{re.escape(name)}(?!['’]s|的|$)", owner) for name in names):
            return True
    return False
