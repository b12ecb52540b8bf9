"""Signs in to one MCP server: as the program, as whoever runs it, or as a run's owner."""

import asyncio
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from dataclasses import replace
from typing import Any

import httpx2
from mcp.client import oauth
from mcp.client.oauth import Challenge, OAuthError, RegisteredClient, ServerSettings, UserAuth

from callwright.data_folder import keys_folder
from callwright.errors import ConfigError, ToolError
from callwright.redaction import redact_error
from callwright.remote.http import Http
from callwright.remote.mcp import tokens
from callwright.remote.mcp.config import ServerConfig
from callwright.remote.mcp.oauth_config import OAuthConfig
from callwright.remote.mcp.returning import return_address

SECONDS_IN_BROWSER = 300

# A sign-in is bound to its owner, who may start it in one client and finish it in another.
_ANY_SESSION = "any"
_REMEDIES = {
    "metadata_not_found": '. If it takes a key instead, put that in its "headers"',
    "insecure_server_url": ". Use HTTPS. Behind a proxy, set CALLWRIGHT_URL to the public address",
    "resource_mismatch": '. Check its "url", or name the "resource" under "oauth"',
}


def at_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


class SignIns:
    """An empty owner is whoever runs the program."""

    def __init__(self, config: ServerConfig, given: OAuthConfig) -> None:
        self.config, self._given, self._folder = config, given, keys_folder("sign-ins")
        self._browser = asyncio.Lock()
        try:
            self._app = oauth.OAuthApp(
                "Callwright",
                store=tokens.Tokens(None if given.as_program else self._folder),
                client_metadata_url=given.client_metadata_url or None,
                server_settings={config.url: _settings(given)},
                steps=_Steps(given),
                http_client_factory=lambda: httpx2.AsyncClient(transport=_ToAnyHost()),
            )
        except (ValueError, OAuthError) as error:
            problem = redact_error(str(error))
            raise ConfigError(f'The "oauth" of {config.label} will not do: {problem}') from None

    def auth(self, owner: str) -> UserAuth:
        with self._explained():
            user = _user(self.config, owner)
            return self._app.auth(self.config.url, user_id=user, account=self.config.name)

    def are_possible(self) -> bool:
        """Whether anyone can have signed in. It is cheap, for the many servers that need none."""
        return not self._given.as_program and self._folder.exists()

    async def has(self, owner: str) -> bool:
        with self._explained():
            return self.are_possible() and await self.auth(owner).get_tokens() is not None

    async def in_browser(
        self, owner: str, challenge: Challenge | None, seconds: float = SECONDS_IN_BROWSER
    ) -> None:
        auth = self.auth(owner)
        with self._explained():
            before = await auth.get_tokens()
            async with asyncio.timeout(seconds), self._browser:
                if await auth.get_tokens() == before:  # Else another call has just seen to it.
                    print(f"Sign in to {self.config.label} in your browser.", file=sys.stderr)
                    await oauth.authorize_in_browser(auth, challenge, timeout=seconds)

    async def link(self, owner: str, challenge: Challenge | None, run_id: str) -> str:
        if not (address := return_address()):
            raise ToolError(
                f"The user has not signed in to {self.config.label}, and no server is known for a "
                f"browser to come back to. Set CALLWRIGHT_URL, or {self.advice(owner)}"
            )
        about = {"run_id": run_id, "server": self.config.name}
        with self._explained():
            request = await self.auth(owner).start_authorization(
                challenge, session_id=_ANY_SESSION, data=about, redirect_uri=address
            )
        return request.url

    async def finish(self, callback: str, owner: str) -> dict[str, Any] | None:
        """What `link` noted. None if the sign-in is not this owner's, for this server."""
        with self._explained():
            try:
                done = await self.auth(owner).finish_authorization(
                    callback, session_id=_ANY_SESSION
                )
            except oauth.AuthorizationFailedError as error:
                if error.reason in ("wrong_user", "wrong_session", "wrong_server"):
                    return None
                raise
        return dict(done.data)

    async def forget(self, owner: str) -> bool:
        """Whether there was a sign-in. Its tokens are revoked, if their issuer can do that."""
        if had := await self.has(owner):
            with self._explained():
                await self.auth(owner).delete_tokens()
        return had

    def advice(self, owner: str) -> str:
        file, name = self.config.file, self.config.name
        command = shlex.join([file or "FILE", name, *(["--owner", owner] if owner else ())])
        where = "" if file else ", where FILE is the Python file that defines the agent"
        return f"sign in at a terminal with `callwright login {command}`{where}."

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OAuthError, TimeoutError) as error:
            why = str(error) or "It was not finished in time"
            if isinstance(error, oauth.PreRegistrationRequiredError):
                why = (
                    f"Register a client at {error.issuer} with the redirect URI "
                    f'{error.redirect_uri}, and put its "clientId" and "issuer" under "oauth"'
                )
            # The SDK's advice is for its own settings.
            why = re.sub(r"\. [^.]*ServerSettings.*", "", why)
            why += _REMEDIES.get(getattr(error, "reason", ""), "")
            raise ToolError(
                redact_error(f"Cannot sign in to {self.config.label}. {why}.")
            ) from None


def _user(config: ServerConfig, owner: str) -> str:
    """Two programs on one machine may each have an owner of the same name."""
    return f"owner {(config.file or config.folder, owner)!a}" if owner else "operator"


def _settings(given: OAuthConfig) -> ServerSettings:
    settings = ServerSettings(
        issuer=given.issuer or None,
        resource=given.resource or None,
        scopes=given.scopes,
        redirect_uri=given.redirect_uri or None,
        allow_fixed_redirect_uri=bool(given.redirect_uri),
    )
    if given.client_id and given.issuer:
        secret = given.client_secret or None
        client = RegisteredClient(
            issuer=given.issuer, client_id=given.client_id, client_secret=secret
        )
        settings = replace(settings, client=client)
    if given.as_program:
        settings = replace(settings, grant=oauth.client_credentials, scopes=given.scopes or ())
    return settings


class _ToAnyHost(httpx2.AsyncBaseTransport):
    """The authorization server may need a proxy where the MCP server does not."""

    def __init__(self) -> None:
        self._clients = AsyncExitStack()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        client = await self._clients.enter_async_context(Http(str(request.url), {}))
        return await client.send(request, stream=True)

    async def aclose(self) -> None:
        await self._clients.aclose()


class _Steps(oauth.OAuthSteps):
    """Other hosts' configs name a client without its issuer."""

    def __init__(self, given: OAuthConfig) -> None:
        self._given = given

    async def get_client(
        self, ctx: oauth.StepContext, discovery: oauth.Discovery, scopes: Sequence[str], /
    ) -> RegisteredClient:
        given, issuer = self._given, discovery.authorization_server.issuer
        if given.issuer or not given.client_id:
            return await super().get_client(ctx, discovery, scopes)
        if given.client_secret:  # The MCP server must not choose who is sent it.
            raise OAuthError(
                f"It names {issuer!r:.200} as its issuer. If your client is registered there, "
                'add that as "issuer" under "oauth"'
            )
        return RegisteredClient(issuer=issuer, client_id=given.client_id)
