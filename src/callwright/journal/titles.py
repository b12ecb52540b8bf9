"""The text by which runs and conversations are listed and found."""

import unicodedata

from callwright.messages import encodable
from callwright.redaction import redact

_TITLE_LENGTH = 200


def title_of(text: str) -> str:
    """One short line that any database can store."""
    return encodable(" ".join(text[: 4 * _TITLE_LENGTH].replace("\0", " ").split())[:_TITLE_LENGTH])


def name_of(text: str) -> str:
    """A title that a person gave. Masked first, since a key that is cut short is not found."""
    return title_of(redact(text).strip())


def folded(text: str) -> str:
    """What a search compares: the text without case, width or runs of spaces.

    Done here because SQLite folds only ASCII, and Postgres whatever its locale says.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
        # Turkish pairs its dotted and dotless letters otherwise, so all four count as one.
        text = text.replace("i\u0307", "i").replace("\u0131", "i")
    return " ".join(text.lower().split())
