"""Text for a terminal. Whatever a model, a tool or a journal says goes through here."""

import re

from callwright.redaction import redact

# Controls, marks that reorder a line, and halves of surrogate pairs.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Hides keys, and writes what a terminal would obey as its JSON escape."""
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", redact(text).replace("\r\n", "\n"))
