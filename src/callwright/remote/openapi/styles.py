"""A value as the text that its parameter's style asks for. Only separators are left unescaped."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from callwright.jsontext import as_written
from callwright.tools.schema import Schema
from callwright.tools.validation import invalid

_SEPARATORS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}


def escaped(text: str) -> str:
    return quote(text, safe="")


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else as_written(value)


def joined(value: Any, style: str, explode: bool, escape: Callable[[str], str] = escaped) -> str:
    """The value with no name before it, as in a header."""
    if style == "json":
        return escape(as_written(value))
    separator = escape(_SEPARATORS[style]) if style in _SEPARATORS else ","
    if explode and style == "label":
        separator = "."
    if isinstance(value, dict):
        between = "=" if explode else separator
        return separator.join(escape(k) + between + escape(text_of(v)) for k, v in value.items())
    items = value if isinstance(value, list) else [value]
    return separator.join(escape(text_of(item)) for item in items)


def pairs(
    name: str, value: Any, style: str, explode: bool, escape: Callable[[str], str] = escaped
) -> Iterator[tuple[str, str]]:
    """For a query, a cookie or a form."""
    if value is None or value in ([], {}):
        return
    if style == "deepObject" and isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from pairs(f"{name}[{key}]", member, style, explode, escape)
    elif explode and style != "json" and isinstance(value, dict):
        for key, member in value.items():
            yield from pairs(
                key, text_of(member) if isinstance(member, dict) else member, style, True, escape
            )
    elif explode and style != "json" and isinstance(value, list):
        yield from ((escape(name), escape(text_of(item))) for item in value)
    else:
        yield escape(name), joined(value, style, False, escape)


def taken_from(name: str, schemas: Mapping[str, Schema]) -> set[str]:
    """The keys that belong to the other parameters, in lower case."""
    own = schemas.get(name, {}).get("properties", {})
    keys = {key for schema in schemas.values() for key in schema.get("properties", ())} - {*own}
    keys |= {key for key, schema in schemas.items() if key not in own or "properties" not in schema}
    return {key.lower() for key in keys - {name}}


def check_keys(name: str, value: Any, style: str, explode: bool, taken: Collection[str]) -> None:
    """An object's keys become parameters of their own, which must not stand in for others."""
    for key, _ in pairs(name, value, style, explode, str):
        stem = key.partition("[")[0]
        if key != name and (key.lower() in taken or (stem != name and stem.lower() in taken)):
            raise invalid([f"{name} cannot have the key {key!r}"])


def in_path(name: str, value: Any, style: str, explode: bool) -> str:
    if style == "matrix":
        listed = pairs(name, value, style, explode)
        return "".join(f";{key}={text}" if text else f";{key}" for key, text in listed)
    return "." * (style == "label") + joined(value, style, explode)
