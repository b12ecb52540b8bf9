"""What is sent when the model calls one of a server's tools, or asks for its resources."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from mcp import Client, MCPError, types

from callwright.remote.mcp.replies import as_sent
from callwright.remote.mcp.results import progress_text
from callwright.tools.context import ToolContext

# From the answers to a server's questions, its request's state and a client, to what it sent.
Operation = Callable[[Any, Any, Client], Awaitable[dict[str, Any]]]

MAX_PAGES = 1000

LIST_RESOURCES = types.Tool(
    name="list_mcp_resources",
    description="List the documents and data (resources) that {} offers, with their URIs.",
    input_schema={
        "type": "object",
        "properties": {"cursor": {"type": "string", "description": "To get the next page."}},
    },
)
READ_RESOURCE = types.Tool(
    name="read_mcp_resource",
    description="Read one resource from {} by its URI.",
    input_schema={"type": "object", "properties": {"uri": {"type": "string"}}, "required": ["uri"]},
)


async def call_tool(
    name: str,
    arguments: dict[str, Any],
    context: ToolContext,
    responses: Any,
    state: Any,
    client: Client,
) -> Any:
    async def report(progress: float, total: float | None, message: str | None) -> None:
        context.progress(progress_text(progress, total, message))

    again = _again(responses, state)
    return as_sent(await client.call_tool(name, arguments, progress_callback=report, **again))


def _again(responses: dict[str, Any] | None, state: str | None) -> dict[str, Any]:
    results = responses and {k: types.ElicitResult.model_validate(r) for k, r in responses.items()}
    return {"input_responses": results, "request_state": state}


async def has_resources(client: Client) -> bool:
    """Many servers declare resources and have none; two idle tools would only distract."""
    with suppress(MCPError, ValueError):
        if (await client.list_resources()).resources:
            return True
    return bool(await _templates(client))


async def _templates(client: Client) -> list[types.ResourceTemplate]:
    templates: list[types.ResourceTemplate] = []
    cursor = None
    with suppress(MCPError, ValueError):  # Templates are optional.
        for _ in range(MAX_PAGES):
            page = await client.list_resource_templates(cursor=cursor)
            templates += page.resource_templates
            if not (cursor := page.next_cursor):
                break
    return templates


async def list_resources(
    arguments: dict[str, Any], _: ToolContext, responses: Any, state: Any, client: Client
) -> Any:
    cursor = arguments.get("cursor") or None
    page = await client.list_resources(cursor=cursor)
    fields = {"uri", "uri_template", "name", "description", "mime_type"}
    templates = [] if cursor else await _templates(client)
    listing = {
        "resources": [
            each.model_dump(include=fields, exclude_none=True) for each in page.resources
        ],
        "templates": [each.model_dump(include=fields, exclude_none=True) for each in templates],
        "next_cursor": page.next_cursor,
    }
    return {key: value for key, value in listing.items() if value}


async def read_resource(
    arguments: dict[str, Any], _: ToolContext, responses: Any, state: Any, client: Client
) -> Any:
    return as_sent(await client.read_resource(arguments["uri"], **_again(responses, state)))
