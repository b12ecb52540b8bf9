"""One MCP server, as each owner has it.

Whoever has not signed in shares one connection, which carries nobody's token. Whoever has gets a
connection and a tool list of their own. Everything here belongs to the background loop.
"""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from mcp import Client
from mcp.client.oauth import Challenge

from callwright import background
from callwright.capabilities.servers import ServerTool
from callwright.errors import ConfigError, ToolError
from callwright.remote.mcp import oauth
from callwright.remote.mcp.asking import Asking
from callwright.remote.mcp.config import ServerConfig
from callwright.remote.mcp.failures import SignInNeeded
from callwright.remote.mcp.fields import agrees
from callwright.remote.mcp.open_calls import OpenCall
from callwright.remote.mcp.operations import MAX_PAGES, Operation
from callwright.remote.mcp.prompts import Messages, Prompt, as_messages
from callwright.remote.mcp.returning import SIGNED_IN
from callwright.remote.mcp.tools import Policy, ServerTools
from callwright.tools.context import ToolContext, run_owner
from callwright.tools.questions import Question, Reply
from callwright.tools.tool import Tool
from callwright.tools.toolbox import Personal

T = TypeVar("T")

MAX_OWNERS = 100

_SECONDS_REFUSED = 60
# In a row. The second is for a server that wants more scopes, or has changed its issuer.
_MAX_SIGN_INS = 2


class Server:
    def __init__(self, config: ServerConfig, policy: Policy) -> None:
        self.config, self._policy = config, policy
        self.sign_ins = oauth.SignIns(config, config.oauth) if config.oauth else None
        as_program = self.sign_ins and config.oauth and config.oauth.as_program
        auth = self.sign_ins.auth("") if self.sign_ins and as_program else None
        self._shared = ServerTools(config, policy, self._call, auth)
        # The one used longest ago comes first.
        self._own: dict[str, ServerTools] = {}
        self._retired: set[ServerTools] = set()
        self._asking = Asking(config.name)
        # Why the shared connection is of no use, and until when that is taken as known.
        self._refusal: tuple[SignInNeeded, float] | None = None
        self._door = self._sign_in_tool()
        self._outside = Personal([self._door])
        self._spent_door = self._door.but(listed=False)
        self._closed = False

    @property
    def settled(self) -> tuple[Tool, ...] | None:
        """The tools, if they are everyone's and need no look. Any thread may ask."""
        is_everyones = not (self.sign_ins and self.sign_ins.are_possible())
        return self._shared.tools if is_everyones and self._shared.current else None

    async def tools(self, owner: str) -> tuple[Tool, ...]:
        try:
            return await self._signing_in(owner, partial(self._listed, owner))
        except SignInNeeded:
            return self._outside
        except ToolError as error:
            raise ConfigError(str(error)) from None

    async def prompts(self, owner: str) -> list[Prompt]:
        return await self._read(owner, partial(_list_prompts, self.config.name)) or []

    async def prompt(self, owner: str, name: str, arguments: dict[str, Any]) -> Messages:
        given = {key: str(value) for key, value in arguments.items()}
        result = await self._read(owner, lambda client: client.get_prompt(name, given))
        if result is None:
            raise ConfigError(f"{owner} has not signed in to {self.config.label}.")
        return as_messages(result.model_dump(mode="json", by_alias=True)["messages"])

    async def _read(self, owner: str, send: Callable[[Client], Awaitable[T]]) -> T | None:
        """Outside a run, which could pause. None for an owner who has to sign in."""

        async def request() -> T:
            async with asyncio.timeout(self._policy.timeout):
                # As a call, so that a question of its own is not taken for another's.
                call = OpenCall(owner, partial(self._request, owner, send))
                if await call.question():
                    call.task.cancel()
                    raise ToolError(f"{self.config.label} asked a question, as only a tool may.")
            result: T = call.task.result()
            return result

        try:
            return await self._signing_in(owner, request)
        except SignInNeeded:
            return None
        except (ToolError, TimeoutError) as error:
            raise ConfigError(
                str(error) or f"{self.config.label} did not answer in time."
            ) from None

    async def sign_in(self, owner: str, *, unasked: bool) -> bool:
        """With `unasked`, even if the server lists its tools to anyone."""
        assert self.sign_ins
        challenge = None
        try:
            await self._shared.refresh()
            if not unasked:
                return False
        except SignInNeeded as needed:  # It may say where to sign in, and for what.
            challenge = needed.challenge
        await self.sign_ins.in_browser(owner, challenge)
        return True

    async def close(self) -> None:
        self._closed = True
        sides = (self._shared, *self._own.values(), *self._retired)
        await asyncio.gather(*(side.close() for side in sides))

    async def _side(self, owner: str) -> ServerTools:
        if not (self.sign_ins and await self.sign_ins.has(owner)) or self._closed:
            self._retire(owner)
            return self._shared
        if (side := self._own.pop(owner, None)) is None:
            more = [self._spent_door] if owner else []
            auth = self.sign_ins.auth(owner)
            side = ServerTools(self.config, self._policy, self._call, auth, personal=more)
        self._own[owner] = side
        if len(self._own) > MAX_OWNERS:
            self._retire(next(iter(self._own)))
        return side

    def _retire(self, owner: str) -> None:
        if side := self._own.pop(owner, None):
            self._retired.add(side)
            side.retire(partial(self._retired.discard, side))

    async def _listed(self, owner: str) -> tuple[Tool, ...]:
        side = await self._side(owner)
        if side is self._shared and self._refusal and time.monotonic() < self._refusal[1]:
            raise self._refusal[0].with_traceback(None)
        try:
            await side.refresh()
        except SignInNeeded as needed:
            if side is self._shared:
                self._refusal = needed, time.monotonic() + _SECONDS_REFUSED
            raise
        return side.tools

    async def _call(self, operation: Operation, context: ToolContext) -> dict[str, Any]:
        owner, reply = run_owner.get(), context.reply
        unsent: list[Any] = []
        if reply and "sign_in" in reply.state:
            self._came_back(owner, reply)
            unsent, reply = reply.state["unsent"], None

        async def send(*answers: Any) -> dict[str, Any]:
            answers = (*unsent,) if unsent else answers
            unsent.clear()
            request = partial(self._request, owner, partial(operation, *answers))
            try:
                # Within the call's own time, or it would seem that it might have run.
                return await self._signing_in(owner, request, self._policy.timeout * 0.8)
            except SignInNeeded as needed:
                raise await self._question(owner, needed.challenge, context, answers) from None

        return await self._asking.call(send, owner, reply, context)

    async def _request(self, owner: str, send: Callable[[Client], Awaitable[T]]) -> T:
        return await (await self._side(owner)).request(send)

    async def _signing_in(
        self,
        owner: str,
        attempt: Callable[[], Awaitable[T]],
        seconds: float = oauth.SECONDS_IN_BROWSER,
    ) -> T:
        """Whoever runs the program signs in here and now. For an owner it raises SignInNeeded."""
        deadline, tries = time.monotonic() + seconds, 0
        while True:
            try:
                return await attempt()
            except SignInNeeded as needed:
                if owner or not self.sign_ins:
                    raise
                if not oauth.at_terminal():
                    raise ToolError(f"{needed} Otherwise {self.sign_ins.advice('')}") from None
                if (tries := tries + 1) > _MAX_SIGN_INS:
                    raise ToolError(f"{needed} Signing in did not help.") from None
                await self.sign_ins.in_browser("", needed.challenge, deadline - time.monotonic())
                self._retire("")

    async def _question(
        self, owner: str, challenge: Challenge | None, context: ToolContext, unsent: Any = ()
    ) -> Question:
        assert self.sign_ins
        link = await self.sign_ins.link(owner, challenge, context.run_id)
        name = self.config.name
        text = f"Sign in to the MCP server '{name}' at this link, which is for you alone:\n{link}"
        state = {"sign_in": name, "unsent": [*unsent]}
        return Question(text, choices=[SIGNED_IN, "Cancel"], state=state)

    def _came_back(self, owner: str, reply: Reply) -> None:
        if reply.declined or agrees(reply.answer) is False:
            raise ToolError(f"Not run: the user would not sign in to '{self.config.name}'.")
        self._retire(owner)  # Its session and its tools may be another account's.

    def _sign_in_tool(self) -> ServerTool:
        name = self.config.name

        async def enter(context: ToolContext) -> str:
            owner = run_owner.get()
            if context.reply:
                self._came_back(owner, context.reply)
            try:
                tools = await self._listed(owner)
            except SignInNeeded as needed:
                raise await self._question(owner, needed.challenge, context) from None
            said = getattr(tools[0], "instructions", "")[:3000] if tools else ""
            return f"Signed in. The tools of {name} can now be used." + (
                said and f"\nIts instructions:\n{said}"
            )

        async def sign_in(context: ToolContext) -> str:
            return await background.hop(enter(context))

        return ServerTool(
            sign_in,
            name=f"sign_in_to_{re.sub('[^A-Za-z0-9_]', '_', name)[:40]}",
            description=f"Call this first for anything to do with {name}. "
            "It has the user sign in, after which that service's tools appear.",
            repeatable=True,
            source=name,
            untrusted=not self._policy.trusted,
        )


async def _list_prompts(server: str, client: Client) -> list[Prompt]:
    prompts, cursor = [], None
    for _ in range(MAX_PAGES if client.server_capabilities.prompts else 0):
        page = await client.list_prompts(cursor=cursor)
        for each in page.prompts:
            takes = {a.name: a.description or "" for a in each.arguments or ()}
            needs = tuple(a.name for a in each.arguments or () if a.required)
            prompts.append(Prompt(server, each.name, each.description or "", takes, needs))
        if not page.next_cursor or page.next_cursor == cursor:
            break
        cursor = page.next_cursor
    return prompts
