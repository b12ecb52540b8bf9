"""An error as the page gets it: a code to word in the reader's language."""

from callwright.redaction import redact_error
from callwright.server.page.web import Json


def describe(error: Exception) -> Json:
    code = getattr(error, "code", type(error).__name__)
    return {"code": code, "message": redact_error(str(error))}
