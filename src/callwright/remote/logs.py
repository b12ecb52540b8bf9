"""Keeps keys out of the logs of the libraries that reach remote servers."""

import logging
import re
from urllib.parse import quote, urlsplit

from callwright.redaction import MASK, redact_error

_SEGMENT = r"(?<=/)[^/?#\s\"']{12,}"
_private: set[str] = set()


def mask_logs(*loggers: str) -> None:
    """HTTP libraries log whole URLs, and many services take their key in the query."""
    for name in loggers:
        logging.getLogger(name).addFilter(_mask_keys)


def hide_path(url: str) -> None:
    """A long part of a path may be a key or a mere id, so it is masked in these logs only."""
    for segment in re.findall(_SEGMENT, urlsplit(url).path):
        _private.update((segment, quote(segment)))


def _mask_keys(record: logging.LogRecord) -> bool:
    text = record.getMessage()
    if record.exc_info:
        text += "\n" + logging.Formatter().formatException(record.exc_info)
    masked = re.sub(_SEGMENT, lambda found: MASK if found[0] in _private else found[0], text)
    if (masked := redact_error(masked)) != text:
        record.msg, record.args, record.exc_info = masked, (), None
    return True
