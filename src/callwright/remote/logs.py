"""Keeps keys out of the logs of the libraries that reach remote servers."""

import logging

from callwright.redaction import redact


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
