"""Where a run's owner is sent back to after signing in to an MCP server."""

import os
from contextvars import ContextVar

ROUTE = "/oauth/{issuer_hash}/callback"
# The answer that a finished sign-in gives to its question.
SIGNED_IN = "Continue"

# Of the server whose request began or resumed the run, as that caller reaches it.
server_address: ContextVar[str] = ContextVar("callwright_server_address", default="")


def return_address() -> str:
    """Empty where no server is known."""
    base = os.environ.get("CALLWRIGHT_URL", "").strip() or server_address.get()
    return base and base.rstrip("/") + ROUTE
