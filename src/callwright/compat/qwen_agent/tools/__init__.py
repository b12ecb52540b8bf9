from ._loading import AmapWeather, WebExtractor, WebSearch
from .base import TOOL_REGISTRY, BaseTool

__all__ = ["TOOL_REGISTRY", "AmapWeather", "BaseTool", "WebExtractor", "WebSearch"]
