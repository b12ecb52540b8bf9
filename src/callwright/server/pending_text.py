"""How a waiting call is put to a person, in protocols that have only text for it."""

import re
from collections.abc import Iterable

from callwright.messages import to_json
from callwright.result import Pending

_NOT_PLAIN = re.compile(r"[^ -_a-~]")


def describe(pending: Iterable[Pending]) -> str:
    """Each call and its sources, with nothing that could end a code block, hide or reorder text."""
    lines = []
    for call in pending:
        begun = "  (began once, and may already have taken effect)" * call.outcome_unknown
        note = call.note and f"  ({call.note})"
        lines.append(f"{call.name} {to_json(call.arguments)}{begun}{note}")
        lines += [source.listed for source in call.sources]
    return "\n".join(map(escaped, lines))


def escaped(line: str) -> str:
    return _NOT_PLAIN.sub(_escape, line)


def _escape(found: re.Match[str]) -> str:
    sign = found[0]
    return sign if sign.isprintable() and sign != "`" else f"\\u{ord(sign):04x}"
