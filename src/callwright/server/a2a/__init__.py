"""Serves each agent over A2A 1.0 and 0.3, as JSON-RPC at /a2a/{agent}."""

from callwright.server.a2a.endpoint import routes
from callwright.server.a2a.webhooks import Webhooks

__all__ = ["Webhooks", "routes"]
