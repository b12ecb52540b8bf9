"""Agents as models, for OpenAI clients: /v1/chat/completions and /v1/models."""

from callwright.server.chat.endpoint import routes

__all__ = ["routes"]
