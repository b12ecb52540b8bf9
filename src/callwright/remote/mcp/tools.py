"""One MCP server's tools, kept current across changes and reconnections."""

import asyncio
import logging
import time
import weakref
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import httpx2
from mcp import Client, MCPError, types

from callwright import background
from callwright.capabilities.servers import ServerTool
from callwright.errors import ConfigError, ToolError
from callwright.messages import to_json
from callwright.remote.mcp.config import ServerConfig
from callwright.remote.mcp.connection import Connection
from callwright.remote.mcp.failures import SessionExpired, SignInNeeded
from callwright.remote.mcp.listing import Listing, is_destructive
from callwright.remote.mcp.operations import (
    LIST_RESOURCES,
    MAX_PAGES,
    READ_RESOURCE,
    Operation,
    call_tool,
    has_resources,
    list_resources,
    read_resource,
)
from callwright.remote.mcp.results import resource_result, result_schema, tool_result
from callwright.tools.context import ToolContext
from callwright.tools.tool import Tool
from callwright.tools.toolbox import Personal

T = TypeVar("T")
Caller = Callable[[Operation, ToolContext], Coroutine[Any, Any, dict[str, Any]]]

_SECONDS_FRESH = 300  # Unless the server says; it also bounds the harm of a lost notification.
_SECONDS_TO_RETRY = 10
_SECONDS_TO_REFRESH = 2  # Beyond this a run goes on with the tools it knows.

_log = logging.getLogger("callwright.mcp")


@dataclass(frozen=True, slots=True)
class Policy:
    trusted: bool
    approve_all: bool
    approve: frozenset[str]
    timeout: float
    connect_timeout: float


class ServerTools:
    """Apart from `tools` and `current`, everything here belongs to the background loop."""

    def __init__(
        self,
        config: ServerConfig,
        policy: Policy,
        call: Caller,
        auth: httpx2.Auth | None,
        personal: Sequence[Tool] | None = None,
    ) -> None:
        """With `personal`, the list is one person's, and has those tools as well."""
        self.config = config
        self.tools: tuple[Tool, ...] = ()
        self._policy, self._call, self._auth, self._personal = policy, call, auth, personal
        self._instructions = ""
        self._listed: list[types.Tool] | None = None
        self._listing = Listing(config.label)
        self._expires = 0.0
        self._connection: Connection | None = None
        self._refreshing: asyncio.Task[Exception | None] | None = None
        self._patience = 0.0
        self._closed = False
        self._finalizer: weakref.finalize[[Connection], ServerTools] | None = None

    @property
    def current(self) -> bool:
        changed = self._connection is not None and self._connection.tools_changed
        return not changed and time.monotonic() < self._expires

    async def refresh(self) -> None:
        """Raises only if the tools were never known. Callers share one listing."""
        if self.current:
            return
        task = self._refreshing
        if task is None or task.done() or task.get_loop() is not asyncio.get_running_loop():
            task = self._refreshing = asyncio.create_task(self._relist())
            self._patience = time.monotonic() + _SECONDS_TO_REFRESH
        if self._listed is not None:
            await asyncio.wait([task], timeout=max(0, self._patience - time.monotonic()))
        elif error := await asyncio.shield(task):
            raise error if isinstance(error, SignInNeeded) else ConfigError(str(error))

    def retire(self, then: Callable[[], None]) -> None:
        if connection := self._own_connection():
            connection.retire(then)
        else:
            then()

    async def close(self) -> None:
        self._closed = True
        if connection := self._own_connection():
            connection.stop()
            await connection.finished()

    def _own_connection(self) -> Connection | None:
        """None after a fork, which leaves the parent's connection to the parent."""
        connection = self._connection
        return connection if connection and connection.loop is asyncio.get_running_loop() else None

    async def _connected(self) -> Connection:
        old = self._own_connection()
        if old and not old.usable and self.config.command:
            await old.finished()  # Its children may hold a port or a lock that the new one needs.
        if self._closed:
            raise ToolError(f"The connection to {self.config.label} was closed.")
        connection = self._own_connection()
        if connection is None or not connection.usable:
            connection = Connection(
                self.config, self._policy.connect_timeout, self._listing, self._auth
            )
            self._connection = connection
            self._expires = 0
            # The connection never points back here, so a dropped `MCP` stops its servers.
            if self._finalizer:
                self._finalizer.detach()
            self._finalizer = weakref.finalize(self, _abandon, connection)
        await connection.ready()
        return connection

    async def request(self, send: Callable[[Client], Awaitable[T]]) -> T:
        with suppress(SessionExpired):
            return await (await self._connected()).request(send)
        return await (await self._connected()).request(send)

    async def _relist(self) -> Exception | None:
        self._expires = 0
        try:
            (await self._connected()).tools_changed = False
            async with asyncio.timeout(self._policy.connect_timeout):
                listed, said, seconds = await self.request(self._list)
            if (listed, said) != (self._listed, self._instructions):
                self._check_names(listed)
                self._instructions = said
                self.tools, self._listed = self._build(listed), listed
        except (ToolError, TimeoutError) as error:
            failure = ToolError(
                str(error) or f"{self.config.label} did not list its tools in time."
            )
            if self._listed is not None and self._connection:
                _log.info("Keeping the tools already known. %s", failure)
                self._connection.tools_changed = False
                self._expires = time.monotonic() + _SECONDS_TO_RETRY
            return error if isinstance(error, SignInNeeded) else failure
        self._expires = time.monotonic() + seconds
        return None

    async def _list(self, client: Client) -> tuple[list[types.Tool], str, float]:
        tools: dict[str, types.Tool] = {}
        seconds: float = _SECONDS_FRESH
        cursor = None
        for _ in range(MAX_PAGES):
            try:
                page = await client.list_tools(cursor=cursor)
            except MCPError as error:
                if error.code != types.METHOD_NOT_FOUND or client.server_capabilities.tools:
                    raise
                break
            for tool in page.tools:
                self._listing.add(tools, tool)
            seconds = min(seconds, page.ttl_ms / 1000 or seconds)
            if not page.next_cursor or page.next_cursor == cursor:
                break
            cursor = page.next_cursor
        else:
            raise ToolError(f"{self.config.label} lists its tools on over {MAX_PAGES} pages.")
        if client.server_capabilities.resources and await has_resources(client):
            for tool in (LIST_RESOURCES, READ_RESOURCE):
                tools.setdefault(tool.name, tool)
        return list(tools.values()), (client.instructions or "").strip(), seconds

    def _check_names(self, listed: list[types.Tool]) -> None:
        """A misspelt name must not leave the tool it meant unguarded."""
        if self._listed is not None:
            return
        names = [*(tool.name for tool in listed), *sorted(self._listing.left_out)]
        rules, others = self.config.rules, []
        if self._personal:  # An owner may lack a tool, so only a near miss counts as a mistake.
            given = chain(self._policy.approve, rules.excluded, *rules.only)
            others = [name for name in given if not get_close_matches(name, names, cutoff=0.85)]
        if missing := rules.misses([*names, *others, LIST_RESOURCES.name, READ_RESOURCE.name]):
            raise ToolError(
                f"The config restricts tools by the name '{missing}', which {self.config.label} "
                f"does not have. Correct or remove it. Its tools are: {', '.join(names)}."
            )
        if unknown := self._policy.approve.difference(names, others):
            raise ToolError(
                f"approval names '{min(unknown)}', which {self.config.label} does not have. "
                f"Its tools are: {', '.join(names)}."
            )

    def _build(self, listed: list[types.Tool]) -> tuple[Tool, ...]:
        tools = []
        for each in listed:
            needs_tasks = each.execution and each.execution.task_support == "required"
            if self.config.rules.offers(each.name) and not needs_tasks:
                try:
                    tools.append(self._tool(each))
                except ConfigError as error:
                    self._listing.leave_out(each.name, error)
        return tuple(tools) if self._personal is None else Personal([*tools, *self._personal])

    def _tool(self, listed: types.Tool) -> Tool:
        policy, carry_out = self._policy, self._call
        send, read = partial(call_tool, listed.name), tool_result
        description = listed.description or listed.title or ""
        hints = (policy.trusted and listed.annotations) or types.ToolAnnotations()
        if listed is LIST_RESOURCES or listed is READ_RESOURCE:
            send = partial(list_resources if listed is LIST_RESOURCES else read_resource)
            read = resource_result if listed is READ_RESOURCE else lambda result: result
            description = description.format(f"the '{self.config.name}' server")
            hints = types.ToolAnnotations(read_only_hint=policy.trusted, idempotent_hint=True)
        reads = hints.read_only_hint and not hints.destructive_hint

        async def call(context: ToolContext, /, **arguments: Any) -> Any:
            try:
                to_json(arguments).encode()
            except UnicodeError:  # It would break the connection for every other call.
                raise ToolError("The arguments hold half a character. Write them again.") from None
            return read(await background.hop(carry_out(partial(send, arguments, context), context)))

        tool = ServerTool(
            call,
            name=listed.name,
            description=description,
            parameters=listed.input_schema,
            repeatable=bool(reads or hints.idempotent_hint),
            approval=listed.name in policy.approve
            or (policy.approve_all and not reads)
            or (is_destructive(listed) and listed.name not in self.config.rules.approved),
            timeout=policy.timeout,
            source=self.config.name,
            untrusted=not policy.trusted,
        )
        tool.instructions = self._instructions
        tool.result_schema = result_schema(self._listing.output_schemas.get(listed.name, {}))
        _ = tool.signature  # Read now, so that a broken schema costs one tool and not the run.
        return tool


def _abandon(connection: Connection) -> None:
    connection.loop.call_soon_threadsafe(connection.stop)
