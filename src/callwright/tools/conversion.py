"""Any Python value as JSON data, with a note in the place of each part that has no such form.

Workflows' stored keys are made from this data, so a value's form must not change between releases.
"""

import base64
import dataclasses
import datetime
import json
import re
import sys
from collections import UserString
from collections.abc import Iterable, Iterator, Mapping, MappingView, Sequence, Set, Sized
from decimal import Decimal
from enum import Enum
from types import SimpleNamespace
from typing import Any
from uuid import UUID

from callwright.messages import Media, to_json
from callwright.tools import tabular
from callwright.tools.iterators import Allowance, Missing, drain, failure

_MAX_DEPTH = 200
_MAX_INTEGER_BITS = 1_000_000
_MAX_ATTACHED = 20  # A table may hold a picture in every row, and a request takes only so many.
_DATES = (datetime.date, datetime.time, datetime.timedelta)


class Conversion:
    """`data` is the value; `problems` says where and why each note was put in.

    Pictures and `Media` move to `attached`, if it is given, and leave their number in their place.
    """

    def __init__(self, value: Any, *, none_key: str, attached: list[Media] | None = None) -> None:
        self._attached = attached
        self.problems: list[str] = []
        self._none_key = none_key
        self._path: list[Any] = []
        self._open: set[int] = set()
        self._allowance = Allowance()
        self.data = self._convert(value)

    def _convert(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (str, bool, float) or (kind is int and value.bit_length() < 64):
            return value
        if id(value) in self._open:
            return self._note("it contains itself")
        if len(self._open) >= _MAX_DEPTH:
            return self._note("it is nested too deeply")
        self._open.add(id(value))
        depth = len(self._path)
        try:
            return self._by_kind(value)
        except Exception as error:  # The tool has acted, and the other parts are still good.
            del self._path[depth:]
            return self._note(failure(error).reason)
        finally:
            self._open.discard(id(value))

    def _note(self, reason: str) -> dict[str, str]:
        self.problems.append(f"{''.join(f'[{step!r}]' for step in self._path)}: {reason}")
        return {"not_converted": f"This part cannot be shown: {reason}."}

    def _by_kind(self, value: Any) -> Any:
        if isinstance(value, dict):
            return self._object(value.items())
        if isinstance(value, list | tuple):
            return self._array(value)
        if isinstance(value, Missing):
            return self._note(value.reason)
        if isinstance(value, Enum):
            return self._convert(value.value)
        if isinstance(value, str | float):
            return value
        if isinstance(value, int):
            return self._integer(value)
        if isinstance(value, Media | bytes | bytearray | memoryview) and (
            mark := self._attach(value)
        ):
            return mark
        if isinstance(value, bytes | bytearray):
            return _bytes(value)
        if isinstance(value, type):
            return self._note("a class has no JSON form")
        if isinstance(value, tabular.Row):
            return self._object(value.members)
        if (plain := tabular.unpack(value)) is not value:
            return self._convert(plain)
        if hasattr(type(value), "get_secret_value"):
            return self._note("it is a secret")
        if isinstance(value, (*_DATES, complex)) or hasattr(type(value), "__pydantic_serializer__"):
            return self._by_pydantic(value)
        if (fields := _fields(value)) is not None:
            return self._object(fields)
        return self._collection_or_text(value)

    def _attach(self, value: Media | bytes | bytearray | memoryview) -> dict[str, Any] | None:
        if self._attached is None or len(self._attached) >= _MAX_ATTACHED:
            return None
        media = value if isinstance(value, Media) else Media.sniff(bytes(value))
        # Among many hashes or binary ids, some begin with the two bytes that mark a sound.
        if media is None or (media is not value and media.kind != "image"):
            return None
        self._attached.append(media)
        about = {"type": media.mime, "name": media.name, "url": media.url}
        return {"attached": len(self._attached)} | {k: v for k, v in about.items() if v}

    def _collection_or_text(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return self._object(value.items())
        if isinstance(value, memoryview):
            return _bytes(value.tobytes()) if value.format == "B" else self._convert(value.tolist())
        if isinstance(value, UserString):
            return value.data
        if isinstance(value, set | frozenset) and not all(map(_hashes_alike, value)):
            return sorted(self._array(value), key=to_json)
        if isinstance(value, Iterator | range):
            return self._array(drain(iter(value), self._allowance))
        if isinstance(value, Sequence | Set | MappingView):
            return self._array(value)  # type: ignore[arg-type]
        if (text := _own_text(value)) is not None:
            return text
        if hasattr(type(value), "to_dict"):
            return self._convert(value.to_dict())
        return self._note(f"the type {type(value).__name__} has no JSON form")

    def _array(self, items: Iterable[Any]) -> list[Any]:
        converted = []
        for position, item in enumerate(items):
            self._path.append(position)
            converted.append(self._convert(item))
            self._path.pop()
        return converted

    def _object(self, members: Iterable[tuple[Any, Any]]) -> Any:
        """A list of [key, value] pairs, if names for the keys would lose any."""
        pairs, named = [], {}
        for key, value in members:
            plain = self._convert(key)
            name = self._name(plain)
            self._path.append(name)
            pairs.append([plain, converted := self._convert(value)])
            self._path.pop()
            named[name] = converted
        return named if len(named) == len(pairs) and None not in named else pairs

    def _name(self, key: Any) -> str | None:
        if isinstance(key, list):
            names = [self._name(part) for part in key]
            return None if None in names else ",".join(map(str, names))
        if key is None:
            return self._none_key
        return key if isinstance(key, str) else None if isinstance(key, dict) else json.dumps(key)

    def _integer(self, value: int) -> Any:
        if value.bit_length() > _MAX_INTEGER_BITS:
            return self._note("the number is too long")
        try:
            int.__repr__(value)
        except ValueError:  # Python reads and writes only so many digits.
            return str(Decimal(value))
        return value

    def _by_pydantic(self, value: Any) -> Any:
        import pydantic_core

        try:
            return pydantic_core.to_jsonable_python(value, fallback=self._convert)
        except Exception:  # One field, such as bytes that are not text, must not cost the rest.
            if hasattr(value, "model_dump"):
                return self._convert(value.model_dump(by_alias=True, warnings=False))
            if (fields := _fields(value)) is None:
                raise
            return self._object(fields)


def _bytes(value: bytes | bytearray) -> Any:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(value).decode()}


def _fields(value: Any) -> list[tuple[str, Any]] | None:
    """Only of classes that declare themselves data: another's attributes may hold a password."""
    old_pydantic = sys.modules.get("pydantic.v1")
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
    elif hasattr(type(value), "__attrs_attrs__"):
        names = [field.name for field in value.__attrs_attrs__ if field.repr]
    elif isinstance(value, SimpleNamespace):
        names = list(vars(value))
    elif old_pydantic and isinstance(value, old_pydantic.BaseModel):
        return list(value.dict(by_alias=True).items())
    else:
        return None
    return [(name, getattr(value, name, Missing("it is not set"))) for name in names]


def _hashes_alike(value: Any) -> bool:
    """Whether a set of these has the same order in every process, which one of text has not."""
    if isinstance(value, tuple):
        return all(map(_hashes_alike, value))
    return isinstance(value, int | float | Decimal | UUID) and not isinstance(value, Enum)


def _own_text(value: Any) -> str | None:
    """What `str` gives for a path, a Decimal or an id. Not a repr, nor a view that may be cut."""
    name = type(value).__name__
    if isinstance(value, re.Pattern):
        return str(value.pattern)
    if isinstance(value, BaseException):
        return f"{name}: {value}".removesuffix(": ")
    writes_itself = any("__str__" in vars(kind) for kind in type(value).__mro__[:-1])
    if not writes_itself or hasattr(value, "shape"):
        return None
    text = str(value)
    if "</" in text or text.endswith("/>"):  # Markup, which only looks like a repr.
        return text
    if text.startswith(("<", f"{name}(")) and text == repr(value):
        return None
    return None if isinstance(value, Sized) and ("..." in text or "…" in text) else text
