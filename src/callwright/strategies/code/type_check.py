"""Type-checks a script without running it.

A new checker spends 20 ms on reading Python's own types, so one is kept. It is always given a name
that is not defined before the script, and so never runs or remembers any.
"""

import json
import re
import threading
from collections.abc import Container, Mapping
from functools import cache
from typing import Any

import pydantic_monty as monty

from callwright.strategies.code.dialect import DECLARED
from callwright.strategies.code.forks import closed_at_exit

_MAX_SECONDS = 10
# Before the checker is replaced, which bounds its memory.
_MAX_CHECKS = 200
# Its other findings are often of code that works, such as re.match(...).group().
_CERTAIN = (
    *("invalid-syntax", "unresolved-reference", "unresolved-import", "import-not-found"),
    *("unknown-argument", "missing-argument", "too-many-positional-arguments"),
    "parameter-already-assigned",
)
_CERTAIN_OF_ONE_TYPE = ("unresolved-attribute", "unsupported-operator", "call-non-callable")
_WRONG_ARGUMENT = (
    r"Argument to function `(\w+)`.* found `(?:Literal|str|int|float|bool|list|dict|None)[^|]*`"
)


def problems(source: str, stubs: Mapping[str, str]) -> list[tuple[int, str]]:
    """Each with its line. It blocks."""
    head = "\n".join(["never_defined_", DECLARED, *stubs.values(), ""])
    try:
        found = _checker().findings(head + source)
    except monty.MontyError as error:
        return [(1, f"The script could not be checked ({error}). Write a simpler one")]
    lines = ((each["location"]["row"] - head.count("\n"), each) for each in found)
    return [(line, each["message"]) for line, each in lines if line > 0 and _is_sure(each, stubs)]


def _is_sure(finding: dict[str, Any], functions: Container[str]) -> bool:
    code, message = finding["code"], finding["message"]
    if finding["severity"] != "error" or "__future__" in message:
        return False
    if code == "invalid-argument-type":
        about = re.fullmatch(_WRONG_ARGUMENT, message)
        return bool(about and about[1] in functions)
    is_vague = re.search(r"\||None|union|`object`", message)
    return code in _CERTAIN or (code in _CERTAIN_OF_ONE_TYPE and not is_vague)


class _Checker:
    def __init__(self) -> None:
        self._lock, self._held, self._left = threading.Lock(), closed_at_exit(), 0

    def findings(self, source: str) -> list[dict[str, Any]]:
        with self._lock:
            try:
                return self._ask(source)
            except monty.MontyCrashedError as error:
                if error.timed_out:
                    raise
            return self._ask(source)  # A Ctrl-C in the terminal ends an idle checker too.

    def _ask(self, source: str) -> list[dict[str, Any]]:
        if not self._left:
            self._held.close()
            pool = self._held.enter_context(monty.Monty(request_timeout=_MAX_SECONDS))
            session = pool.checkout(type_check=True, type_check_format="json")
            self._session, self._left = self._held.enter_context(session), _MAX_CHECKS
        left, self._left = self._left - 1, 0  # Anything but findings costs it its place.
        try:
            wait = self._session.feed_start(source)
            while isinstance(wait, monty.FunctionSnapshot):  # It asks about an import.
                wait = wait.resume_not_handled()
        except monty.MontyTypingError as error:
            self._left = left
            return list(json.loads(error.display()))
        return []


_checker = cache(_Checker)
