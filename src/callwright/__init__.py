"""Turn plain Python functions into a dependable AI agent."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from callwright.agent import Agent
    from callwright.errors import CallwrightError, ToolError
    from callwright.messages import Media, Usage
    from callwright.models.model import Model, Price
    from callwright.models.router import Router
    from callwright.remote.a2a import A2A
    from callwright.remote.mcp import MCP
    from callwright.result import Pending, Result
    from callwright.run.hooks import Hooks
    from callwright.run.limits import Limits
    from callwright.run.run import Run
    from callwright.strategies import Reflexion
    from callwright.tools.context import Injected, ToolContext
    from callwright.tools.embeddings import LocalEmbedder
    from callwright.tools.search import ToolSearch
    from callwright.tools.tool import tool

__version__ = "0.1.0"

__all__ = [
    "A2A",
    "MCP",
    "Agent",
    "CallwrightError",
    "Hooks",
    "Injected",
    "Limits",
    "LocalEmbedder",
    "Media",
    "Model",
    "Pending",
    "Price",
    "Reflexion",
    "Result",
    "Router",
    "Run",
    "ToolContext",
    "ToolError",
    "ToolSearch",
    "Usage",
    "tool",
]

# Imported on first use, so that `callwright --help` pays for none of them.
_HOMES = {
    "agent": "Agent",
    "errors": "CallwrightError ToolError",
    "messages": "Media Usage",
    "models.model": "Model Price",
    "models.router": "Router",
    "remote.a2a": "A2A",
    "remote.mcp": "MCP",
    "result": "Pending Result",
    "run.hooks": "Hooks",
    "run.limits": "Limits",
    "run.run": "Run",
    "strategies": "Reflexion",
    "tools.context": "Injected ToolContext",
    "tools.embeddings": "LocalEmbedder",
    "tools.search": "ToolSearch",
    "tools.tool": "tool",
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            value = globals()[name] = getattr(import_module(f"callwright.{module}"), name)
            return value
    raise AttributeError(f"module 'callwright' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
