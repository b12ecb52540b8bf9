"""A call's arguments as the values that can be traced, each with the part that it plays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from callwright.record.sources.names import Role, role_of
from callwright.record.sources.values import Value, fold, identifiers_in

# target: an address, link or account that the effect goes to.  name: a recipient of another kind.
# setting: any other short value.  cited: an identifier within text.  sentence: a piece of text.
Part = Literal["target", "name", "id", "setting", "cited", "sentence"]

_SHORT, _MOST_IN_TEXT = 120, 60
_WHOM = ("recipient", "account")
_IN_ADDRESS = r"[^\s@,;<>\"、]"
_ADDRESS = rf"(?<!{_IN_ADDRESS}){_IN_ADDRESS}++@{_IN_ADDRESS}++"
_FILE_ENDING = r"\.(?:png|jpe?g|gif|webp|svg|pdf|txt|json|service)$"
_PHONE_OR_IBAN = r"\s*(?:\+\d.{9}|[A-Z]{2}\d.{12})"
_BARE_LINK = r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?::\d+)?[/?]\S*"


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    role: Role
    part: Part
    value: Value

    @property
    def is_opened(self) -> bool:
        """Whether it is a link that the tool will go to."""
        return self.value.kind == "url" and (self.part == "target" or self.role == "command")


def leaves(value: Any, name: str = "", key: str = "") -> Iterator[tuple[str, Role, str]]:
    """Each text and whole number, with its parameter and the role of the key nearest to it."""
    if isinstance(value, dict):
        for inner, member in value.items():
            if name and "@" in inner:
                yield name, "other", inner
            yield from leaves(member, name or inner, inner)
    elif isinstance(value, list):
        for member in value:
            yield from leaves(member, name, key)
    elif isinstance(value, str):
        yield name, role_of(key), value
    elif type(value) is int and role_of(key) in ("recipient", "account", "id"):
        yield name, role_of(key), str(value)


def traceable(arguments: dict[str, Any], *, with_text: bool) -> Iterator[Argument]:
    for name, role, text in leaves(arguments):
        is_local = role == "path" and not text.lstrip().lower().startswith(("http://", "https://"))
        whole = [] if is_local or role in ("prose", "command") else _targets(role, text)
        if whole:
            yield from (Argument(name, role, "target", value) for value in dict.fromkeys(whole))
        elif role != "prose" and len(text) <= _SHORT:
            part: Part = "id" if role == "id" else "setting"
            yield Argument(name, role, "name" if role in _WHOM else part, Value.words(text))
        if with_text and not whole:
            cited = identifiers_in(text)[:_MOST_IN_TEXT]
            yield from (Argument(name, role, "cited", value) for value in cited)
            if role == "prose" or len(text) > _SHORT:
                yield from (Argument(name, role, "sentence", each) for each in sentences(text))


def _targets(role: Role, text: str) -> list[Value]:
    """The addresses, links or accounts that an argument consists of, if it does."""
    value = Value.of(text)
    if value.kind == "email" and role in _WHOM:
        return [value]
    is_link = value.kind == "url" or re.fullmatch(_BARE_LINK, value.key[:300])
    if (role == "link" and "." in value.key) or (is_link and not re.search(r"\s", text.strip())):
        return list(map(Value.url, re.split(r"[\s,;](?=https?://)", text.strip())))
    if "@" in value.key and (role in _WHOM or _is_list_of_addresses(value.key)):
        listed = map(Value.of, re.findall(_ADDRESS, text if _is_plain(text) else fold(text)))
        # One that only looks odd, such as root@localhost, may still be delivered.
        return [replace(each, kind="email") for each in listed]
    if role in _WHOM:
        pieces = map(Value.of, re.split("[,;，；、/]", text))
        numbers = [each for each in pieces if each.kind == "number"]
        return numbers or [each for each in identifiers_in(text) if each.kind == "number"]
    # Elsewhere a number may be an amount, a time or a code, unless its form says otherwise.
    return [value] if value.kind == "number" and re.match(_PHONE_OR_IBAN, text) else []


def _is_plain(text: str) -> bool:
    return text.isascii() and "%" not in text


def _is_list_of_addresses(folded: str) -> bool:
    def is_address(piece: str) -> bool:
        inner = piece.removesuffix(">").rpartition("<")[2]
        return Value.of(inner).kind == "email" and not re.search(_FILE_ENDING, inner)

    return all(map(is_address, filter(None, map(str.strip, re.split("[,;、]", folded)))))


def sentences(text: str) -> list[Value]:
    pieces = (piece.strip() for piece in re.split(r"[.!?]\s|[。！？\n]", text[:20_000]))
    return [Value.words(piece) for piece in dict.fromkeys(pieces) if piece][:_MOST_IN_TEXT]
