"""Tells passing trouble from lasting, by status and wording, and says what to do about each."""

import json
import re
from collections.abc import Mapping
from typing import Any

from callwright import errors
from callwright.errors import ModelError
from callwright.net import retries
from callwright.redaction import redact_error

_MODERATION = (
    r"data_?inspection_?failed|content_filter|content_policy|inappropriate content|敏感内容"
    r"|input was flagged|content exists risk|invalid_prompt|bio_policy|policy_violation"
)
_BILLING = (
    r"arrearage|freetieronly|billoverdue|commoditynotpurchased|budgetlimitexceeded|billing_error"
    r"|credit.balance|spend_limit|insufficient.balance|free.{0,30}(quota|tier).{0,30}"
    r"(exceed|exhaust|expire|r[au]n out|used up)|exceeded_current_quota|余额不足|欠费"
)
_OVERFLOW = (
    r"context.length|context.window|context.size|prompt is too long|range of input length"
    r"|input token count|exceeded model token limit|input is too long|prompt exceeds max length"
)
_WINDOW = r"\[1, ?(\d+)\]|length is (\d+)|> (\d+) maximum|(?:allowed|context size) \((\d+)"
# How each sentence begins that we may put after a service's words. Records hold them, so keep all.
_ADVICE = (
    r"The content filter refused it;|Add credit or quota in|Shorten the input or use"
    r"|This model was retired;|Check \w+ or api_key|The proxy wants a login|Check the model's name"
    r"|Gave up after (?:one|\d+) tr|Trying again with|Trying the next model"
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
        error.retry_after = retries.asked_wait(headers)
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
    words = str(payload)[:4000].lower()
    # DashScope uses this code for a limit on tokens a minute; everyone else for an empty account.
    spent = "insufficient_quota" in words and provider != "dashscope"
    kind: type[ModelError]
    if re.search(_MODERATION, words):
        kind, remedy = errors.ModerationError, "The content filter refused it; reword the task."
    elif status == 402 or spent or re.search(_BILLING, words):
        kind, remedy = errors.BillingError, "Add credit or quota in the provider's console."
    elif status in (401, 403) or "api key not valid" in words:
        kind, remedy = errors.AuthError, ""
    elif status == 413 or (status != 429 and re.search(_OVERFLOW, words)):
        kind, remedy = errors.ContextTooLong, "Shorten the input or use a larger context window."
    elif should_retry != "false" and (should_retry == "true" or retries.passes(status)):
        kind, remedy = errors.ServiceError, ""
    else:
        kind, remedy = errors.RequestError, ""
    error = kind(f"HTTP {status}: {redact_error(_message(payload))[:600]} {remedy}".rstrip())
    error.status = status
    return error


def _message(payload: Any) -> str:
    if isinstance(payload, list) and payload:
        payload = payload[0]
    if not isinstance(payload, dict):
        return str(payload)
    inner = payload.get("error") or payload.get("detail") or payload
    if not isinstance(inner, dict) or "message" not in inner:
        return str(inner)
    labels = ", ".join(str(inner[key]) for key in ("code", "param") if inner.get(key))
    return f"{inner['message']} ({labels})" if labels else str(inner["message"])
