"""An error as the page gets it: a code and values, which static/problems.js puts into words.

Our messages advise programmers, so the page shows none. Where its words leave the cause out,
`cause` says where whoever runs the server finds it.
"""

import logging
import re
import time
import traceback
from functools import lru_cache

from callwright import events as ev
from callwright.errors import CallwrightError
from callwright.models.failures import service_answer
from callwright.redaction import redact_error
from callwright.server.page.requests import Json

# For an error with no code of its own. By name, which is all that a record has of its class.
_BY_CLASS = {
    "AuthError": "model_key",
    "BillingError": "model_credit",
    "ModerationError": "model_moderation",
    "RequestError": "model_refused",
    "ContextTooLong": "model_too_long",
    "ReplyTooLarge": "model_bad_reply",
    "ModelError": "model_bad_reply",
    "ServiceError": "model_down",
    "Adapted": "model_refused",
    "ConfigError": "setup",
    "MissingExtra": "setup",
    "JournalError": "journal",
    "Unreachable": "journal",
    "RunNotFound": "gone",
    "NotAllowed": "not_allowed",
    "RunBusy": "busy",
    "Overloaded": "full",
    "Superseded": "superseded",
    "Diverged": "changed_code",
}
_BY_STATUS = {
    ("model_down", 429): "model_busy",
    **{("model_refused", n): "model_address" for n in (301, 302, 307, 308, 404, 405, 407, 410)},
}
# A retry is recorded as text alone. The first of these that it holds says what comes next.
_RETRIES = {
    "Trying the next model.": "retry_next_model",
    "Trying again with": "retry_adapted",
    "Its reply was set aside.": "retry_again",
    "The run's time is up.": "retry_time_up",
    "Shorten the input": "retry_shorter",
    "the end of the model's context window": "retry_shorter",
    "HTTP 429:": "retry_busy",
    "": "retry_down",
}
_UNREAD_MEDIA = re.compile(r"reads only text[\w, ]*?, and (.+) is \w+/\S+\. Use a vision model")
_CAUSE_LEFT_OUT = {
    "bad_request",
    "changed_code",
    "file_needs_ocr",
    "file_no_reader",
    "file_unavailable",
    "journal",
    "model_address",
    "model_bad_reply",
    "model_down",
    "model_no_key",
    "model_refused",
    "run_failed",
    "setup",
    "unexpected",
}


def describe(error: Exception) -> Json:
    """For an error that was raised just now."""
    if not isinstance(error, CallwrightError):
        _log("".join(traceback.format_exception(error)), time.monotonic() // 60)
        return {"code": "unexpected", "cause": "log"}
    codes = (_BY_CLASS.get(kind.__name__) for kind in type(error).__mro__)
    code = error.code or next(filter(None, codes), "unexpected")
    values = {name: redact_error(value) for name, value in error.values.items()}
    problem = {"code": code, "values": values, "message": redact_error(str(error))}
    if code in _CAUSE_LEFT_OUT:
        _log(" ".join(str(error).split()), time.monotonic() // 60)
        problem["cause"] = "log"
    return problem


def of_failure(event: ev.RunFailed) -> Json:
    code = _BY_CLASS.get(event.error, "run_failed")
    status, said = service_answer(event.message) if code.startswith("model_") else (0, "")
    if code == "model_refused" and not status and (media := _UNREAD_MEDIA.search(event.message)):
        return {"code": "model_no_media", "values": {"name": media[1]}}
    code = _BY_STATUS.get((code, status), code)
    if said:
        return {"code": code, "said": said}
    return {"code": code, "cause": "export"} if code in _CAUSE_LEFT_OUT else {"code": code}


def of_retry(event: ev.Retrying) -> Json:
    code = next(code for words, code in _RETRIES.items() if words in event.error)
    return {"code": code, "values": {"model": event.model}, "said": service_answer(event.error)[1]}


@lru_cache(256)
def _log(cause: str, minute: float) -> None:
    """Once a minute, since a view that fails is read again every second."""
    logging.getLogger("callwright").warning("A request of the page failed. %s", redact_error(cause))
