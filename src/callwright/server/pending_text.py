"""How a waiting call is put to a person, in protocols that have only text for it."""

import re
from collections.abc import Iterable

from callwright.messages import to_json
from callwright.result import Pending

_NOT_PLAIN = re.compile(r"[^ -_a-~]")


def describe(pending: Iterable[Pending]) -> str:
    """A line for each call, with nothing that could end a code block, hide or reorder text."""
    return "\n".join(
        _NOT_PLAIN.sub(_escape, f"{call.name} {to_json(call.arguments)}")
        + ("  (began once, and may already have taken effect)" if call.outcome_unknown else "")
        + _NOT_PLAIN.sub(_escape, call.note and f"  ({call.note})")
        for call in pending
    )


def _escape(found: re.Match[str]) -> str:
    sign = found[0]
    return sign if sign.isprintable() and sign != "`" else f"\\u{ord(sign):04x}"
