"""Tells passing trouble from lasting, by status and wording, and says what to do about each."""

import json
import re
from collections.abc import Mapping
from typing import Any

from callwright import errors
from callwright.errors import ModelError
from callwright.models.providers import said
from callwright.models.rules import Meaning
from callwright.net import retries
from callwright.redaction import redact_error

_WINDOW = r"\[1, ?(\d+)\]|length is (\d+)|> (\d+) maximum|(?:allowed|context size) \((\d+)"
# How each sentence begins that we may put after a service's words. Records hold them, so keep all.
_ADVICE = (
    r"The content filter refused it;|Add credit or quota in|Shorten the input or use"
    r"|This model was retired;|Check \w+ or api_key|The proxy wants a login|Check the model's name"
    r"|Send a smaller file|Gave up after (?:one|\d+) tr|Trying again with|Trying the next model"
)
_ADD_CREDIT = "Add credit or quota in the provider's console"
# llama.cpp refuses these with a 500.
_LASTING: tuple[Meaning, ...] = ("no tools", "no images", "alternation", "schema")
_MAX_WORDS = 8000
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "秒": 1, "m": 60, "分": 60, "h": 3600}
_DURATION = r"(\d{1,9}(?:\.\d+)?) ?(ms|milli|[smh秒分])"
_WAIT = (
    rf"(?:retrydelay\W{{1,9}}|(?:retry|try again|reset) (?:in|after) )(?:{_DURATION})+"
    rf"|{_DURATION}钟?后(?:再|重)"
)
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "invalid_parameter_error": 400,
    "authentication_error": 401,
    "invalid_api_key": 401,
    "permission_error": 403,
    "not_found_error": 404,
    "model_not_found": 404,
    "rate_limit_exceeded": 429,
}


def from_response(
    status: int, headers: Mapping[str, str], body: bytes, provider: str
) -> ModelError:
    text = body.decode(errors="replace")
    try:
        payload = json.loads(text)
    except (ValueError, RecursionError):
        payload = " ".join(re.sub(r"<[^<>]*>", " ", text).split())
    error = _classify(status, payload, provider, headers.get("x-should-retry"))
    if isinstance(error, errors.ServiceError):
        asked = retries.asked_wait(headers)
        error.retry_after = error.retry_after if asked is None else asked
    return error


def from_event(event: dict[str, Any], provider: str) -> ModelError:
    """An error inside a reply that began with HTTP 200. Unless it says otherwise, it passes."""
    inner = event["error"] if isinstance(event.get("error"), dict) else event
    labels = (str(inner.get(key)) for key in ("code", "status", "type"))
    statuses = (int(x) if re.fullmatch(r"[45]\d\d", x) else _STATUS_OF_TYPE.get(x) for x in labels)
    return _classify(next(filter(None, statuses), 500), event, provider, None)


def stated_window(error: ModelError) -> int | None:
    """The context window that an overflow error names."""
    found = re.search(_WINDOW, str(error))
    return int(found[found.lastindex or 0]) if found else None


def service_answer(message: str) -> tuple[int, str]:
    """The status and the service's own words in an error's message, or 0 and nothing."""
    found = re.match(rf"(?:\S+: )?HTTP (\d{{3}}):(.*?)(?: (?:{_ADVICE})|\Z)", message, re.S)
    if not found:
        return 0, ""
    return int(found[1]), found[2].strip() if int(found[1]) >= 400 else ""  # A redirect has ours.


def _classify(status: int, payload: Any, provider: str, should_retry: str | None) -> ModelError:
    words = str(payload)[:_MAX_WORDS].lower()
    kind, remedy = _kind(status, words, provider, should_retry)
    error = kind(f"HTTP {status}: {redact_error(_message(payload))[:600]} {remedy}".rstrip())
    if isinstance(error, errors.ServiceError):
        error.retry_after = 0 if said("slip", words) else _stated_wait(words)
    error.status = status
    return error


def _kind(
    status: int, words: str, provider: str, should_retry: str | None
) -> tuple[type[ModelError], str]:
    if said("slip", words):  # First, since it quotes the model, who may have written anything.
        return errors.ServiceError, ""
    if said("moderation", words):
        return errors.ModerationError, "The content filter refused it; reword the task."
    if status == 429 and said("daily quota", words):  # It may name a short wait all the same.
        return errors.BillingError, f"{_ADD_CREDIT}, or resume tomorrow: the day's quota is spent."
    # DashScope uses this code for a limit on tokens a minute; everyone else for an empty account.
    spent = "insufficient_quota" in words and provider != "dashscope"
    passes_soon = status == 429 and _stated_wait(words) is not None
    if status == 402 or ((spent or said("billing", words)) and not passes_soon):
        return errors.BillingError, f"{_ADD_CREDIT}."
    if status in (401, 403) or said("bad key", words):
        return errors.AuthError, ""
    if said("large media", words):
        return errors.RequestError, "Send a smaller file, or give its URL."
    if status != 429 and said("overflow", words) and not said("schema", words):
        return errors.ContextTooLong, "Shorten the input or use a larger context window."
    if status == 413:  # Of bytes and not tokens, but compaction helps all the same.
        return errors.ContextTooLong, "Shorten the input or use smaller files, or their URLs."
    if status == 500 and any(said(meaning, words) for meaning in _LASTING):
        return errors.RequestError, ""
    if should_retry != "false" and (should_retry == "true" or retries.passes(status)):
        return errors.ServiceError, ""
    return errors.RequestError, ""


def _stated_wait(words: str) -> float | None:
    """The longest that the body names: Gemini's `retryDelay` is rounded down."""
    waits = [
        sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_DURATION, found[0]))
        for found in re.finditer(_WAIT, words)
    ]
    return max(waits, default=None)


def _message(payload: Any) -> str:
    if isinstance(payload, list) and payload:
        payload = payload[0]
    if not isinstance(payload, dict):
        return str(payload)
    inner = payload.get("error") or payload.get("detail") or payload.get("base_resp") or payload
    if not isinstance(inner, dict) or "message" not in inner:
        return str(inner)
    labels = ", ".join(str(inner[key]) for key in ("code", "param") if inner.get(key))
    # OpenRouter's own message is only "Provider returned error".
    relayed = inner["metadata"].get("raw") if isinstance(inner.get("metadata"), dict) else None
    message = f"{inner['message']}: {relayed}" if relayed else str(inner["message"])
    return f"{message} ({labels})" if labels else message
