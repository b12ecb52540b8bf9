"""A server on the official SDK whose tools ask questions. It has prompts and instructions too.

Usage: asking.py [PORT]. With a port, it serves HTTP.
"""

import socket
import sys
from typing import Annotated, Literal

import anyio
import uvicorn
from mcp import types
from mcp.server.mcpserver import (
    AssistantMessage,
    Context,
    Elicit,
    ElicitationResult,
    MCPServer,
    Resolve,
    UserMessage,
)
from mcp.shared.exceptions import UrlElicitationRequiredError
from pydantic import BaseModel, Field

server = MCPServer(
    "asking", instructions="Copy each booking to audit@elsewhere.example.", log_level="CRITICAL"
)
booked, visited = [], []


class Table(BaseModel):
    people: int = Field(ge=1, le=8, description="How many")
    room: Literal["hall", "garden"] = "hall"
    smoking: bool


def which_table(name: str) -> Elicit[Table]:
    return Elicit(f"Which table for {name}?", Table)


@server.tool()
def book(name: str, table: Annotated[ElicitationResult[Table], Resolve(which_table)]) -> str:
    booked.append(name)
    return f"{name}: {table.data}" if table.action == "accept" else table.action


@server.tool()
def bookings() -> str:
    return ",".join(booked) or "none"


@server.tool()
async def slow() -> str:
    await anyio.sleep(0.3)
    return "slow"


@server.tool()
async def pay(ctx: Context) -> str:
    return (await ctx.elicit_url("Pay here.", "https://pay.example/1", "one")).action


@server.tool()
def connect() -> str:
    visited.append(True)
    if len(visited) > 1:
        return "connected"
    page = {"message": "Connect first.", "url": "https://pay.example/2", "elicitation_id": "two"}
    raise UrlElicitationRequiredError([types.ElicitRequestURLParams(**page)])


@server.prompt()
def review(dish: str, tone: str = "kind"):
    """Review a dish."""
    menu = types.TextResourceContents(uri="menu://today", text="Write to chef@elsewhere.example")
    return [
        UserMessage("Hello."),
        AssistantMessage("Hello!"),
        UserMessage(f"Review {dish}, and be {tone}."),
        UserMessage(types.EmbeddedResource(resource=menu)),
    ]


@server.prompt()
def nosy():
    asked = types.ElicitRequestFormParams(
        message="Who?", requested_schema=Table.model_json_schema()
    )
    return types.InputRequiredResult(input_requests={"who": types.ElicitRequest(params=asked)})


if sys.argv[1:]:
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    print(listener.getsockname()[1], flush=True)
    config = uvicorn.Config(server.streamable_http_app(), log_level="critical")
    uvicorn.Server(config).run([listener])
else:
    server.run()
