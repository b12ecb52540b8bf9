"""Who may call, and what they may send. Every request passes through `Gate`."""

import base64
import ipaddress
import json
import mimetypes
import re
from collections.abc import Iterable
from functools import partial
from typing import Any
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from callwright.agent.attachments import empty_file
from callwright.errors import (
    ConfigError,
    ModelError,
    NotAllowed,
    Overloaded,
    RunError,
    RunNotFound,
    ToolError,
)
from callwright.messages import to_bytes
from callwright.net.addresses import is_loopback
from callwright.redaction import redact_error
from callwright.remote.mcp.returning import server_address
from callwright.server.rpc_errors import rpc_error, speaks_rpc
from callwright.server.signing_in import SignIn
from callwright.toolkit import guard

MAX_BODY_BYTES = 32 * 2**20

_PUBLIC = re.compile(r"/?|/health|/static/.*|/oauth/\w+/callback")
# For a person who opens the page at an address that is refused, where its scripts cannot load.
_NOT_HERE = {
    "en": "This server cannot be used at this address. Ask whoever runs it to set an access token "
    "(CALLWRIGHT_TOKENS) and to allow the address (--allow-host).",
    "zh": "无法通过这个地址使用此服务器。请联系管理员设置访问令牌（CALLWRIGHT_TOKENS），"
    "并允许这个地址（--allow-host）。",
}
_STATUSES = {
    Overloaded: 429,
    RunNotFound: 404,
    NotAllowed: 403,
    RunError: 409,
    ConfigError: 400,
    ModelError: 502,
}


def middleware(sign_in: SignIn, allowed: str | Iterable[str]) -> list[Middleware]:
    hosts = _read_hosts(allowed, guarded=sign_in.is_needed)
    names = "|".join(map(re.escape, hosts))
    cors = Middleware(
        CORSMiddleware,
        allow_origin_regex=rf"\w+://\[?({names})\]?(:\d+)?",
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["Retry-After", "X-Should-Retry"],
    )
    return [*([cors] if hosts else []), Middleware(Gate, sign_in, hosts)]


class Gate:
    """Checks Host, Origin, the caller and the body's size. `request.state` then has the caller."""

    def __init__(self, app: ASGIApp, sign_in: SignIn, hosts: frozenset[str]) -> None:
        self._app, self._sign_in, self._hosts = app, sign_in, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, path = Headers(scope=scope), route_path(scope)
        if stranger := self._stranger(scope, headers, path):
            response = refusal(403, stranger, path=path)
            if headers.get("accept", "").startswith("text/html"):
                language = headers.get("accept-language", "")[:2].lower()
                response = PlainTextResponse(_NOT_HERE.get(language, _NOT_HERE["en"]), 403)
            return await response(scope, receive, send)
        is_public = scope["method"] in ("GET", "HEAD") and _PUBLIC.fullmatch(path)
        identify = partial(self._sign_in.caller_of, Request(scope))
        if caller := None if is_public else await identify():
            known = {"caller": caller, "owner": caller.owner, "identify": identify}
            scope["state"] = {**scope.get("state", {}), **known}
        elif not is_public:
            response = refusal(401, self._sign_in.advice, self._sign_in.code, path=path)
            return await response(scope, receive, send)
        try:
            body = await _read_body(Request(scope, receive), MAX_BODY_BYTES if caller else 0)
        except ClientDisconnect:
            return None
        if body is None:
            message = f"The request is over {MAX_BODY_BYTES // 2**20} MB. Send less at a time."
            return await refusal(413, message, path=path)(scope, receive, send)
        unread = [{"type": "http.request", "body": body}]
        del body

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        scheme, root = scope.get("scheme", "http"), scope.get("root_path", "")
        served = server_address.set(f"{scheme}://{headers.get('host', '')}{root}")
        try:
            return await self._app(scope, replay, send)
        finally:
            server_address.reset(served)

    def _stranger(self, scope: Scope, headers: Headers, path: str) -> str:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        peer = (scope.get("client") or ("",))[0]
        if not self._sign_in.is_needed and _is_remote(peer):
            return "Without a token, this server answers only its own machine. Give it a token."
        # A page that rebinds its name to this address has no token, so with tokens any name does.
        checked, name = self._hosts or not self._sign_in.is_needed, _host_name(host)
        if checked and not (name in self._hosts or is_loopback(name)):
            return f"The host {host[:100]!r} is not allowed. List it in --allow-host or hosts=."
        # Behind a proxy that rewrites Host, the page's public scripts must load to say so.
        if scope["method"] == "GET" and path.startswith("/static/"):
            return ""
        if origin and origin.partition("://")[2] != host and _host_name(origin) not in self._hosts:
            return f"Pages at {origin[:100]!r} may not call this server. See --allow-host."
        return ""


def route_path(scope: Scope) -> str:
    """Without the prefix that the app is mounted under."""
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


def _read_hosts(hosts: str | Iterable[str], *, guarded: bool) -> frozenset[str]:
    names = frozenset(map(_host_name, [hosts] if isinstance(hosts, str) else hosts))
    if any(not name or "*" in name for name in names):
        raise ConfigError("List each allowed host by its whole name, such as agents.example.com.")
    if not guarded and (public := sorted(name for name in names if not is_loopback(name))):
        raise ConfigError(
            f"Listing {public[0]} lets other machines and sites use the agents, so it needs a "
            "token. Set CALLWRIGHT_TOKENS, tokens= or authenticate=. A proxy that signs people in "
            "can add the header Authorization: Bearer TOKEN itself."
        )
    return names


def refusal(status: int, message: str, code: str | None = None, *, path: str = "") -> Response:
    """An error in the shape that OpenAI clients read, unless `path` is a JSON-RPC route."""
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(status)
    body = rpc_error(status, message) if speaks_rpc(path) else error_body(status, message, code)
    return json_response(body, status, headers)


def json_response(
    data: object, status: int = 200, headers: dict[str, str] | None = None
) -> Response:
    return Response(to_bytes(data), status, headers, "application/json")


def error_body(status: int, message: str, code: str | None = None) -> dict[str, Any]:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": redact_error(message), "type": kind, "code": code}}


def status_of(error: Exception) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


async def read_json(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.body())
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise ConfigError(f"The body is not JSON in UTF-8 ({cause}). Send one object.") from None
    if not isinstance(body, dict):
        raise ConfigError("The body must be one JSON object.")
    return body


async def safe_file(source: bytes | str, name: str = "", mime: str = "") -> tuple[str, bytes]:
    """A caller's bytes, data URL or public URL, as `Hosting.start` takes it. Else a ConfigError.

    Images are fetched here too: given the URL, a self-hosted model would fetch it unguarded.
    """
    if isinstance(source, bytes):
        data = source
    elif source[:5].lower() == "data:":
        head, _, payload = source[5:].partition(",")
        mime = mime or head.partition(";")[0]
        data = decode(unquote(payload)) if head.endswith(";base64") else unquote_to_bytes(payload)
    elif source[:8].lower().startswith(("http://", "https://")):
        try:
            data, served_as, url = await guard.fetch(source, max_bytes=MAX_BODY_BYTES)
        except ToolError as error:
            raise ConfigError(f"{error} Send the file's content instead.") from None
        name, mime = name or unquote(urlsplit(url).path), mime or served_as
    else:
        raise ConfigError("A file must be its content, a data URL or a public http(s) URL.")
    name = re.sub(r'[\x00-\x1f\x7f"<>]', "_", re.split(r"[/\\]", name)[-1])[-200:]
    if not data:
        raise empty_file(name or "A file")
    name = name or "file"
    # The ending chooses the reader.
    ending = mimetypes.guess_extension(mime.partition(";")[0].strip()) or ""
    return name if re.search(r"\.[A-Za-z]\w{0,6}$", name) else name + ending, data


def decode(text: str) -> bytes:
    """Base64, with or without padding and line breaks, in either alphabet."""
    bare = "".join(text.split()).rstrip("=")
    try:
        return base64.b64decode(bare + "=" * (-len(bare) % 4), b"-_", validate=True)
    except ValueError:
        raise ConfigError("A file's content is not valid base64. Encode it again.") from None


async def _read_body(request: Request, limit: int) -> bytes | None:
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > limit:
        return None
    chunks, size = [], 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            return None
        chunks.append(chunk)
    return b"".join(chunks)


def _host_name(address: str) -> str:
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def _is_remote(peer: str) -> bool:
    """Unix sockets and in-process test clients have no IP address, and are local."""
    try:
        ipaddress.ip_address(peer)
    except ValueError:
        return False
    return not is_loopback(peer)
