"""Finds the secrets in a remote server's settings, so that they are masked everywhere."""

import logging
import re
from collections.abc import Iterable
from urllib.parse import unquote

from callwright.redaction import redact, register_secret

# Masking every value would also mask folders and region names in the tools' results.
_SECRET_NAME = re.compile(
    r"(key|token|secret|password|passwd|credentials?|auth|authorization|cookie|signature"
    r"|(?<![a-z])(ak|sk|pat|pass|pwd|sig|jwt|session))(?![a-z])",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/\s]+)@")


def register_secrets(values: Iterable[tuple[str, str]]) -> None:
    for name, value in values:
        if _SECRET_NAME.search(name) or value.startswith(("Bearer ", "Basic ")):
            register_secret(value.removeprefix("Bearer ").removeprefix("Basic ").strip())
        for password in _URL_PASSWORD.findall(value):
            register_secret(password)
            register_secret(unquote(password))
        for key, written in re.findall(r"[?&]([\w-]+)=([^&#\s]+)", value):
            if _SECRET_NAME.search(key):
                register_secret(written)
                register_secret(unquote(written))


def mask_logs(*loggers: str) -> None:
    """HTTP libraries log whole URLs, and many services take their key in the query."""
    for name in loggers:
        logging.getLogger(name).addFilter(_mask_keys)


def _mask_keys(record: logging.LogRecord) -> bool:
    text = record.getMessage()
    if record.exc_info:
        text += "\n" + logging.Formatter().formatException(record.exc_info)
    if (masked := redact(text)) != text:
        record.msg, record.args, record.exc_info = masked, (), None
    return True
