"""Why a request failed, in words."""

from callwright.redaction import redact_error


def network_cause(error: Exception) -> str:
    """Why a connection failed, in words. aiohttp's own messages quote its classes."""
    from aiohttp import ClientPayloadError, ServerDisconnectedError

    if isinstance(error, ClientPayloadError):
        return "the reply broke off, or could not be decoded"
    if isinstance(error, ServerDisconnectedError):
        return "the server closed it"
    cause = getattr(error, "os_error", None) or getattr(error, "message", None) or error
    unexplained = "it timed out" if isinstance(error, TimeoutError) else "it was lost"
    return redact_error(str(cause))[:200] or unexplained
