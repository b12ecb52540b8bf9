"""The shapes in which providers that imitate OpenAI report an HTTP error."""

import secrets
from collections.abc import Callable
from http.client import responses as STATUS_PHRASES

from .received import Json, dumps
from .script import Failure

ErrorBody = Callable[[Failure], Json | list[Json]]
_GOOGLE_STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}


def describe(failure: Failure) -> str:
    return failure.message or STATUS_PHRASES.get(failure.status, "Overloaded")


def _wait(failure: Failure) -> float | None:
    """The seconds in its Retry-After header, which may instead hold a date."""
    given = {name.lower(): value for name, value in failure.headers.items()}.get("retry-after", "")
    return float(given) if given.replace(".", "", 1).isdecimal() else None


def _type(failure: Failure, when_limited: str) -> str:
    if failure.status == 429:
        return when_limited
    return "server_error" if failure.status >= 500 else "invalid_request_error"


def openai(failure: Failure) -> Json:
    kind = _type(failure, failure.code if failure.code == "insufficient_quota" else "requests")
    error = {"message": describe(failure), "type": kind, "param": None, "code": failure.code}
    return {"error": error}


def azure(failure: Failure) -> Json:
    if failure.status not in (401, 404, 429):
        return openai(failure)
    wait = _wait(failure)
    advice = "" if wait is None else f" Please retry after {wait:g} seconds."
    code = failure.code or str(failure.status)
    return {"error": {"code": code, "message": describe(failure) + advice}}


def dashscope(failure: Failure) -> Json:
    code = failure.code or ("invalid_parameter_error" if failure.status == 400 else None)
    error = openai(failure)["error"] | {"code": code}
    return {"error": error, "request_id": secrets.token_hex(16)}


def gemini(failure: Failure) -> list[Json]:
    """A 429's `code` is the id of the quota that is spent."""
    details: list[Json] = []
    message, rpc = describe(failure), "type.googleapis.com/google.rpc"
    if failure.status == 429 and failure.code:
        details.append({"@type": f"{rpc}.QuotaFailure", "violations": [{"quotaId": failure.code}]})
    elif failure.code:
        details.append({"@type": f"{rpc}.ErrorInfo", "reason": failure.code})
    if (wait := _wait(failure)) is not None:
        details.append({"@type": f"{rpc}.RetryInfo", "retryDelay": f"{int(wait)}s"})
        message += "\nPlease retry in " + (f"{wait * 1000:g}ms." if 0 < wait < 1 else f"{wait:g}s.")
    status = _GOOGLE_STATUSES.get(failure.status, "INTERNAL")
    error: Json = {"code": failure.status, "message": message, "status": status}
    return [{"error": error | ({"details": details} if details else {})}]


def moonshot(failure: Failure) -> Json:
    kind = failure.code or _type(failure, "rate_limit_reached_error")
    return {"error": {"message": describe(failure), "type": kind}}


def zhipu(failure: Failure) -> Json:
    return {"error": {"code": failure.code or str(failure.status), "message": describe(failure)}}


def doubao(failure: Failure) -> Json:
    kind = STATUS_PHRASES.get(failure.status, "").replace(" ", "")
    code = failure.code or ("InvalidParameter" if failure.status == 400 else kind)
    return {"error": {"code": code, "message": describe(failure), "param": "", "type": kind}}


def minimax(failure: Failure) -> Json:
    message = describe(failure) + (f" ({failure.code})" if failure.code else "")
    kind = _type(failure, "rate_limit_error")
    error = {"type": kind, "message": message, "http_code": str(failure.status)}
    return {"type": "error", "error": error, "request_id": secrets.token_hex(16)}


def siliconflow(failure: Failure) -> Json:
    code = int(failure.code) if failure.code and failure.code.isdecimal() else failure.code
    return ({"code": code} if code else {}) | {"message": describe(failure), "data": None}


def openrouter(failure: Failure) -> Json:
    """A failure with a `code` is the upstream provider's, whose body it quotes."""
    if not failure.code:
        return {"error": {"message": describe(failure), "code": failure.status}}
    metadata = {"raw": dumps(openai(failure))}
    error = {"message": "Provider returned error", "code": failure.status, "metadata": metadata}
    return {"error": error}


def mistral(failure: Failure) -> Json:
    message: str | Json = describe(failure)
    code = failure.code
    if code == "extra_forbidden":
        faults = (line.partition(": ") for line in describe(failure).splitlines())
        detail = [{"type": code, "loc": at.split("."), "msg": words} for at, _, words in faults]
        message, code = {"detail": detail}, None
    kind = _type(failure, "rate_limited")
    return {"object": "error", "message": message, "type": kind, "param": None, "code": code}
