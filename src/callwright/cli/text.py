"""Text for a terminal. Whatever a model, a tool or a journal says goes through here."""

import re
import sys
import time

from callwright.redaction import redact

# Controls, marks that reorder a line, and halves of surrogate pairs.
_ACTIVE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Hides keys, and writes what a terminal would obey as its JSON escape."""
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", redact(text).replace("\r\n", "\n"))


def brief(text: str, limit: int | None = 200) -> str:
    """One harmless line, which says how much it leaves out. Without a limit, the whole text."""
    if limit is None:
        return harmless(text)
    text = redact(text)  # First, or the cut could leave half a key.
    line = harmless(" ".join(text[:limit].split()))
    return line if len(text) <= limit else f"{line}… ({len(text):,} characters)"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def money(cost: float | None) -> str:
    return "" if cost is None else f"{cost:.6f}".rstrip("0").rstrip(".")


def local_time(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def note(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def emit(json_text: str) -> None:
    """JSON is UTF-8 whatever the locale. Its value is unchanged by the escapes."""
    sys.stdout.buffer.write(f"{harmless(json_text)}\n".encode())
