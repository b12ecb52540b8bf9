"""Tells whether a run is resumed with the `context=` that it had, without storing the context.

Each value is known by its type's name, and compared by a digest of the plain data in it.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from hashlib import blake2b
from types import SimpleNamespace
from typing import Any

from callwright.errors import RunError

Digests = dict[str, str]

_MAX_DEPTH = 8
_MAX_MEMBERS = 1000
_MAX_VALUES = 10_000
# Types whose text is their value, by module, so that none has to be imported.
_SPOKEN = ("builtins", "datetime", "decimal", "fractions", "ipaddress", "pathlib", "uuid")


def digests(context: Any, run_id: str) -> Digests:
    if context is None:
        return {}
    if isinstance(context, Mapping) and context and all(map(callable, context)):
        labelled = [(getattr(kind, "__name__", "value"), value) for kind, value in context.items()]
    else:
        values = context if type(context) in (list, tuple) else [context]
        labelled = [(type(value).__name__, value) for value in values[:_MAX_MEMBERS]]
    reader, found = _Reader(), defaultdict(list)
    for label, value in labelled:
        if data := reader.read(value, 0, objects=2):
            found[label].append(data)
    # Short and salted, so that the journal is of little use for guessing a secret in it.
    return {
        label: blake2b(ascii([run_id, data]).encode(), digest_size=4).hexdigest()
        for label, data in found.items()
    }


def difference(known: Mapping[str, Collection[str]], given: Digests) -> str:
    """The type of a value that was changed or swapped. One may be added or left out."""
    new = [label for label, digest in given.items() if digest not in known.get(label, ())]
    changed = [label for label in new if label in known]
    return next(iter(changed or (new and [label for label in known if label not in given])), "")


def check_same(known: Mapping[str, Collection[str]], given: Digests, run_id: str) -> None:
    if differing := difference(known, given):
        raise RunError(
            f"Run {run_id} had another {differing} in its context=, and would now act or answer "
            "for this one. Resume it with the context that it had or, if the change is "
            "meant, with resume(..., change_context=True). Nothing was done."
        )


class _Reader:
    def __init__(self) -> None:
        self._left = _MAX_VALUES

    def read(self, value: Any, depth: int, objects: int) -> str:
        """Empty for what holds no plain data, such as a connection.

        Data classes and containers are read all the way. Of other objects, which may be clients
        with state of their own, only `objects` levels are, and not their lists.
        """
        self._left -= 1
        if self._left < 0 or depth > _MAX_DEPTH or callable(value):
            return ""
        if isinstance(value, Enum):
            return repr(value.name)
        if value is None or isinstance(value, str | bytes | int | float):
            return repr(value)
        if isinstance(value, dict | list | tuple | set | frozenset):
            return self._members(value, depth, objects) if len(value) <= _MAX_MEMBERS else ""
        kind = type(value)
        if kind.__module__.partition(".")[0] in _SPOKEN:
            return "" if kind.__module__ == "builtins" else repr(str(value))
        if hasattr(kind, "keys") and hasattr(kind, "__getitem__") and objects:  # Such as a row.
            with suppress(Exception):
                return self.read(dict(value), depth + 1, objects - 1)
        standard = kind.__module__.partition(".")[0] in sys.stdlib_module_names
        if hasattr(kind, "get_secret_value") or (standard and kind is not SimpleNamespace):
            return ""
        declared = is_dataclass(kind) or any(
            hasattr(kind, mark) for mark in ("__pydantic_fields__", "__attrs_attrs__")
        )
        if not (declared or objects):
            return ""
        attributes = {
            name: member
            for name, member in _attributes(value).items()
            if declared or not isinstance(member, list | set)
        }
        return self._members(attributes, depth, objects - (not declared))

    def _members(self, value: Any, depth: int, objects: int) -> str:
        def read(member: Any) -> str:
            return self.read(member, depth + 1, objects)

        if isinstance(value, dict):
            pairs = ((read(key), read(member)) for key, member in list(value.items()))
            parts = sorted(f"{key}:{member}" for key, member in pairs if member)
        else:
            parts = list(map(read, list(value)))
            parts = parts if isinstance(value, list | tuple) else sorted(parts)
        return f"({','.join(parts)})" if any(parts) else ""


def _attributes(value: Any) -> dict[str, Any]:
    found = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name in vars(kind).get("__slots__", ()):
            with suppress(AttributeError):
                found[name] = getattr(value, name)
    public = {name: member for name, member in found.items() if not name.startswith("_")}
    # A private one counts if a property shows it, as `_name` behind `name`, or if none is public.
    shown = (name for name in found if isinstance(getattr(type(value), name[1:], None), property))
    return public | {name: found[name] for name in shown} if public else found
