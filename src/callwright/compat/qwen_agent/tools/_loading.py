"""An entry of `function_list` as tools. Built-in names and MCP servers are Callwright's own."""

import os
from collections.abc import Mapping
from typing import Any

from callwright import background, toolkit
from callwright.errors import ConfigError, ToolError
from callwright.redaction import redact
from callwright.remote.mcp import MCP
from callwright.tools.context import ToolContext
from callwright.tools.foreign import ours_inside
from callwright.tools.invocation import invoke
from callwright.tools.rendering import render
from callwright.tools.run_tool import RunTool
from callwright.tools.tool import Tool, is_foreign
from callwright.tools.toolbox import Toolbox

from .._missing import NotOffered, advice_on
from ..llm.schema import ContentItem
from .base import TOOL_REGISTRY, BaseTool, register_tool

_RESOURCE_TOOLS = {"list_mcp_resources": "list_resources", "read_mcp_resource": "read_resource"}


class _Ours(BaseTool):
    """A Callwright tool behind Qwen-Agent's interface."""

    def __init__(self, tool: Tool, name: str, cfg: dict[str, Any] | None = None) -> None:
        self._tool = tool
        self.return_direct = tool.direct
        self.name = name
        self.description = self.description or tool.description
        self.parameters = self.parameters or tool.parameters
        super().__init__(cfg)

    def call(self, params: Any, **kwargs: Any) -> Any:
        tool, signature = self._tool, self._tool.signature
        try:
            values = signature.read(self._verify_json_format_args(params))
            bound = signature.bind(values, None, ToolContext())
            text, _, media = render(background.wait(invoke(tool, *bound, tool.timeout))).masked()
        except ToolError as error:
            return redact(str(error))
        items = [
            ContentItem(**{"file" if m.kind == "document" else m.kind: m.address}) for m in media
        ]
        return [ContentItem(text=text), *items] if items else text


@register_tool("amap_weather")
class AmapWeather(_Ours):
    """`amap_weather`: the toolkit's `Weather.get_weather`."""

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        key = (cfg or {}).get("token") or os.environ.get("AMAP_TOKEN") or None
        weather = toolkit.Weather(amap_key=key)

        async def amap_weather(location: str) -> Any:
            """Get the current weather in a city or a district. 查询城市或区县的实时天气。"""
            return await weather.get_weather(location)

        super().__init__(Tool(amap_weather, repeatable=True), self.name, cfg)


@register_tool("web_search")
class WebSearch(_Ours):
    """`web_search`: the toolkit's `Web.search_web`."""

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(toolkit.Web().search_web, self.name, cfg)


@register_tool("web_extractor")
class WebExtractor(_Ours):
    """`web_extractor`: the toolkit's `Web.read_url`."""

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(toolkit.Web().read_url, self.name, cfg)


def load_tools(entry: Any) -> list[BaseTool]:
    loaded = _load(entry)
    for item in loaded:
        # Qwen-Agent's loop has no way to pause.
        tool = ours_inside(item)
        if tool and (isinstance(tool, RunTool) or tool.approval is not False):
            needed = f"approval or delegation, which {item.name} needs"
            raise NotOffered(needed, "Use callwright.Agent.")
        if tool and tool.when:
            raise NotOffered(f"when=, which {item.name} has", "Use callwright.Agent.")
    return loaded


def _load(entry: Any) -> list[BaseTool]:
    if isinstance(entry, Mapping) and "mcpServers" in entry:
        return _from_servers(entry["mcpServers"])
    if isinstance(entry, str | Mapping):
        name, cfg = (entry, None) if isinstance(entry, str) else (entry.get("name"), dict(entry))
        if name in TOOL_REGISTRY:
            return [TOOL_REGISTRY[name](cfg)]
        if advice_on(str(name)):
            raise NotOffered(str(name))
        raise ConfigError(f"Tool {name} is not registered. Known: {', '.join(TOOL_REGISTRY)}.")
    if is_foreign(entry) and hasattr(entry, "function") and not isinstance(entry, type):
        return [entry]
    # What a native agent takes, so that a program can move one tool at a time.
    tools = background.wait(Toolbox([entry]).current()).by_name
    return [_Ours(tool, name) for name, tool in tools.items()]


def _from_servers(servers: Any) -> list[BaseTool]:
    entries = servers.values() if isinstance(servers, Mapping) else ()
    patience = [e.get("sse_read_timeout") or 0 for e in entries if isinstance(e, Mapping)]
    mcp = MCP({"mcpServers": servers}, timeout=max([300, *patience]))
    return [
        _Ours(tool, f"{tool.source}-{_RESOURCE_TOOLS.get(tool.name, tool.name)}")
        for tool in background.wait(mcp.list_tools())
    ]
