"""What a failed request means: that it was not taken, was refused, or may have taken effect."""

import re
from typing import Any

from mcp import MCPError, types
from mcp.client.oauth import Challenge
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from pydantic import ValidationError

from callwright.errors import OutcomeUnknown, ToolError
from callwright.redaction import redact_error
from callwright.remote.mcp.http import Delivery

_BARE_STATUS = "Server returned an error response"  # The SDK's words when the body says nothing.


class SessionExpired(ToolError):
    """The server turned the request away unread, so it is safe to send on a new connection."""


class SignInNeeded(ToolError):
    def __init__(self, message: str, challenge: Challenge | None) -> None:
        super().__init__(redact_error(message))
        self.challenge = challenge


class VisitNeeded(ToolError):
    """The server will take the request once the user has been to these pages."""

    def __init__(self, message: str, requests: list[Any]) -> None:
        super().__init__(redact_error(message))
        self.requests = {str(number): request for number, request in enumerate(requests)}


def failure(label: str, error: Exception, sent: Delivery, reason: str) -> ToolError:
    """`reason` is why the connection ended, if that is known."""
    said = describe(error)
    closed = isinstance(error, ConnectionClosedError)
    bare = closed or said == _BARE_STATUS
    # Servers on the TypeScript SDK say 400 where the specification says 404.
    unknown_to_it = sent.status in (400, 404) and (bare or "session" in said.lower())
    if sent.refused and (unknown_to_it or isinstance(error, SessionNotFoundError)):
        return SessionExpired(f"{label} did not take the request: {sent.trouble}")
    why = sent.trouble or (reason if closed else "") or said
    if sent.trouble and not bare:
        why = f"{why} ({said})"
    if sent.refused and sent.wants_sign_in:
        return SignInNeeded(f"{label} did not take the request: {why}.", sent.challenge)
    if sent.refused:
        return ToolError(redact_error(f"{label} did not take the request: {why}"))
    if _is_servers_verdict(error) and not sent.trouble:
        return _verdict(error, f"{label} reported an error: {said}")
    if isinstance(error, ValidationError):
        return ToolError(redact_error(f"{label} gave no usable result: {said}"))
    return OutcomeUnknown(
        redact_error(f"{label} gave no result, and may or may not have acted: {why}")
    )


def _is_servers_verdict(error: Exception) -> bool:
    """The SDK and proxies also use MCP errors to say that no answer came, or none that was MCP."""
    if type(error) is not MCPError:
        return False
    if error.code == types.CONNECTION_CLOSED:  # Servers use this code for errors of every kind.
        return not re.search("SSE stream|Connection closed", error.message)
    if error.code == types.INVALID_REQUEST:
        return not re.search("202 Accepted|Unexpected content type|Redirect to", error.message)
    if error.code == types.PARSE_ERROR:  # In JSON-RPC's own words, it is about the request.
        return error.message.lower().startswith("parse error")
    return error.code != types.REQUEST_TIMEOUT


def _verdict(error: Exception, message: str) -> ToolError:
    match error:
        case MCPError(code=types.URL_ELICITATION_REQUIRED, data={"elicitations": [_, *_] as pages}):
            return VisitNeeded(message, list(pages))
        case MCPError(data={"reason": "invalid_request_state"}):
            message += (
                ". Its question had expired, so it did not take the answer or finish the call. "
                "A new call would ask again."
            )
    return ToolError(redact_error(message))


def describe(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"its answer is malformed at {'.'.join(map(str, first['loc']))}: {first['msg']}"
    if isinstance(error, OSError) and error.filename:
        return (
            f"{error.strerror}: {error.filename!r}. "
            'Check "command" and "cwd"; the command\'s arguments belong in "args"'
        )
    return str(error) or type(error).__name__
