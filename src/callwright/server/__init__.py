"""Serves agents over HTTP."""

from typing import TYPE_CHECKING, Any

from callwright.extras import needing

if TYPE_CHECKING:
    from callwright.server.app import create_app

__all__ = ["create_app"]


def __getattr__(name: str) -> Any:
    # Imported on use: `callwright mcp` needs only the `mcp` extra.
    if name != "create_app":
        raise AttributeError(f"module 'callwright.server' has no attribute {name!r}")
    with needing("server", "Serving"):
        from callwright.server.app import create_app
    return create_app
