"""Refuses a capability that is written wrongly. Found later, that might cost a call's result."""

import inspect
from collections.abc import Sequence
from difflib import get_close_matches

from callwright.capabilities import Capability
from callwright.errors import ConfigError
from callwright.run.dispatch import METHODS, defines

_HOOK_NAMES = {"before_call": "judge_call", "before_answer": "judge_answer"}


def check_forms(capabilities: Sequence[Capability]) -> None:
    if not isinstance(capabilities, list | tuple):
        raise ConfigError("capabilities= takes a list of Capability objects.")
    for each in capabilities:
        if not isinstance(each, Capability):
            raise ConfigError(
                f"capabilities= takes objects of subclasses of Capability, not {each!r:.80}. "
                "Write MyCapability(), with its parentheses."
            )
        _check_spelling(each)
        if not (defined := [name for name in METHODS if defines(each, name)]):
            kind = type(each).__name__
            raise ConfigError(f"{kind} does nothing. Define any of: {', '.join(METHODS)}.")
        for name in defined:
            _check_signature(each, name)


def _check_spelling(capability: Capability) -> None:
    """A misspelt check would let every call through."""
    kind = type(capability)
    left_out = [name for name in METHODS if not defines(capability, name)]
    left_out += [] if capability.inherited else ["inherited"]
    for name in sorted({*dir(kind)} - {*dir(Capability)}):
        meant = get_close_matches(_HOOK_NAMES.get(name, name), left_out, 1, 0.87)
        if meant and not name.startswith("_"):
            raise ConfigError(
                f"{kind.__name__}.{name} would never be used. Name it {meant[0]} or, "
                "if it is a helper, begin its name with an underscore."
            )


def _check_signature(capability: Capability, name: str) -> None:
    method, default = getattr(capability, name), METHODS[name]
    takes, waits = list(inspect.signature(default).parameters), inspect.iscoroutinefunction
    try:
        inspect.signature(method).bind(*takes[1:])
        if waits(method) != waits(default):
            raise TypeError
    except TypeError:
        form = f"{'async ' * waits(default)}def {name}({', '.join(takes)})"
        raise ConfigError(f"Write {type(capability).__name__}.{name} as `{form}`.") from None
