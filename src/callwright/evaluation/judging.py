"""Whether what an agent did is what a case expects. No I/O."""

import math
from collections.abc import Sequence
from typing import Any

from callwright.evaluation.answer_matching import contains
from callwright.evaluation.cases import Case
from callwright.messages import to_json

Call = dict[str, Any]

_Z_95 = 1.959964


def faults(case: Case, calls: Sequence[Call], text: str) -> list[str]:
    found = [] if case.calls is None else _call_faults(case.calls, _counted(calls))
    if case.calls and case.answer is None and not case.expects_output and not found:
        # With no answer to check, nothing else would show that a tool is broken.
        failed = (call for call in _counted(calls) if call["outcome"] == "error")
        found = [f"failed call: {_written(call)}" for call in failed]
    for part in case.answer or ():
        if not contains(text, part):
            found.append(f"the answer lacks {to_json(part)}")
    return found


def matches(wanted: Any, value: Any) -> bool:
    if isinstance(wanted, dict) and "$any" in wanted:
        return any(matches(choice, value) for choice in wanted["$any"])
    if isinstance(wanted, dict) and "$contains" in wanted:
        return contains(value if isinstance(value, str) else to_json(value), wanted["$contains"])
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(matches(v, value.get(k)) for k, v in wanted.items())
    if isinstance(wanted, list):
        alike = isinstance(value, list) and len(value) == len(wanted)
        return alike and all(map(matches, wanted, value))
    return bool(wanted == value) and isinstance(wanted, bool) == isinstance(value, bool)


def interval(passed: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for few cases and for scores near 0 or 1."""
    square = _Z_95**2
    centre = passed + square / 2
    spread = _Z_95 * math.sqrt(passed * (total - passed) / total + square / 4)
    low, high = (centre - spread) / (total + square), (centre + spread) / (total + square)
    return (low if passed else 0.0), (high if passed < total else 1.0)


def pair_up(fits: Sequence[Sequence[int]]) -> dict[int, int]:
    """From the places that fit each expectation, the expectation that each place is given to."""
    taken: dict[int, int] = {}

    def assign(expected: int, tried: set[int]) -> bool:
        """Greed could give a loose expectation the only place that fits a strict one."""
        for place in fits[expected]:
            if place not in tried:
                tried.add(place)
                if place not in taken or assign(taken[place], tried):
                    taken[place] = expected
                    return True
        return False

    for number in range(len(fits)):
        assign(number, set())
    return taken


def _counted(calls: Sequence[Call]) -> list[Call]:
    """A failed call is forgiven if the agent went on to call that tool again."""
    last = {call["name"]: call for call in calls}
    return [
        call
        for call in calls
        if call["outcome"] != "reused"
        and (call["outcome"] not in ("error", "invalid") or last[call["name"]] is call)
    ]


def _call_faults(wanted: list[Call], made: list[Call]) -> list[str]:
    fits = [
        [
            place
            for place, call in enumerate(made)
            if call["name"] == expected["name"] and call["outcome"] not in ("invalid", "malformed")
            if matches(expected.get("arguments", {}), call["arguments"])
        ]
        for expected in wanted
    ]
    taken = pair_up(fits)
    missing = [call for number, call in enumerate(wanted) if number not in taken.values()]
    extra = [call for place, call in enumerate(made) if place not in taken]
    return [
        *(f"missing call: {_written(call)}" for call in missing),
        *(f"unexpected call: {_written(call)}" for call in extra),
    ]


def _written(call: Call) -> str:
    listed = ", ".join(f"{name}={to_json(v)}" for name, v in call.get("arguments", {}).items())
    return f"{call['name']}({listed})" + (f": {call['error']}" if call.get("error") else "")
