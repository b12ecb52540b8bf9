"""One operation as a tool: from its arguments to a request, and on to its result."""

import inspect
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import quote

from multidict import CIMultiDict
from yarl import URL

from callwright import background
from callwright.errors import OutcomeUnknown, ToolError
from callwright.remote.openapi import paths, styles
from callwright.remote.openapi.numbers import as_numbers, with_digits
from callwright.remote.openapi.operations import Body, Listed, Parameter
from callwright.remote.openapi.payloads import Payload
from callwright.remote.openapi.results import result_of
from callwright.remote.openapi.security import Login, Security
from callwright.remote.openapi.servers import Servers
from callwright.remote.openapi.transport import MAY_HAVE_ACTED, READS, Request, origin_of, send
from callwright.toolkit.workspace import Workspace
from callwright.tools.context import Everything, Injected, ToolContext
from callwright.tools.schema import Schema
from callwright.tools.schema_places import Place
from callwright.tools.touches import Touches
from callwright.tools.validation import invalid

# Headers that say who is asking, or where and how the request goes.
_NOT_THE_MODELS = re.compile(
    r"(proxy-)?authorization|cookie|host|accept|content-(type|length)|transfer-encoding|connection"
    r"|upgrade|te|expect|(x-)?idempotency-key|forwarded|x-forwarded-.*|x-(original|rewrite)-ur[li]"
    r"|x-(http-)?method(-override)?"
)
_ACCEPT = "application/json, */*;q=0.8"
_NO_SCHEME = (
    "The document names no scheme, so HTTPS was assumed. If the API speaks HTTP, the program "
    'needs base_url="http://...".'
)


@dataclass(frozen=True)
class Api:
    """What a document's operations share."""

    servers: Servers
    security: Security
    # Its paths, by method.
    paths: dict[str, list[str]]
    workspace: Workspace | None
    timeout: float


class Operation:
    def __init__(
        self, api: Api, listed: Listed, parameters: list[Parameter], body: Body | None
    ) -> None:
        self._api, self._method, self._path = api, listed.method, listed.path
        self._server, self._ways = api.servers.of(listed), api.security.ways_into(listed.node)
        self._payload = body and Payload(body, api.workspace)
        self._needs_body = bool(body and body.required)
        self._key_headers = ["Idempotency-Key"]
        # By the name of its argument.
        self._parameters: dict[str, Parameter] = {}
        for each in sorted(parameters, key=lambda each: each.place != "path"):
            lower, name = each.name.lower(), each.name
            if each.place == "header" and lower == "x-idempotency-key":
                self._key_headers.append(name)
            if each.place == "header" and _NOT_THE_MODELS.fullmatch(lower):
                continue
            if (each.place, lower) not in api.security.reserved:
                while name in self._parameters or (body and name == "body"):
                    name += f"_{each.place}"
                may_be_given = each.place == "header" and api.security.headers_vary
                self._parameters[name] = replace(each, required=False) if may_be_given else each

    @property
    def schema(self) -> Schema:
        shown: Schema = with_digits(self._stated)
        return shown

    @cached_property
    def _stated(self) -> Schema:
        members = {name: each.schema for name, each in self._parameters.items()}
        members |= {"body": self._payload.schema} if self._payload else {}
        required = [name for name, each in self._parameters.items() if each.required]
        required += ["body"] * self._needs_body
        closed = {"additionalProperties": False}
        return {"type": "object", "properties": members, "required": required} | closed

    def function(self) -> Any:
        writes = self._method not in READS

        async def call(*injected: Any, **arguments: Any) -> Any:
            return await self._call(injected[0], injected[-1] if writes else None, arguments)

        # With all that the program's functions need, so that a run which lacks it stops early.
        hints = [Injected[Everything], *self._api.security.needs, *[ToolContext] * writes]
        kinds = inspect.Parameter
        first = [kinds(f"_{n}", kinds.POSITIONAL_ONLY, annotation=h) for n, h in enumerate(hints)]
        vars(call)["__signature__"] = inspect.Signature([*first, kinds("_", kinds.VAR_KEYWORD)])
        return call

    def touches(self, _: Any, arguments: dict[str, Any]) -> Touches:
        return Touches(self._payload.local_files(arguments.get("body")) if self._payload else ())

    def check(self, arguments: dict[str, Any]) -> None:
        """Not a body with local files, which an earlier call may be about to make."""
        if self._payload and self._payload.paths_in(arguments.get("body")):
            arguments = {name: value for name, value in arguments.items() if name != "body"}
        self._built(arguments)

    def _built(self, arguments: dict[str, Any]) -> Request:
        """It blocks if the body has local files."""
        if not self._api.servers.may_reach(self._server):
            raise ToolError(
                f"Not sent: the document puts this operation on {origin_of(self._server)}, which "
                "the program has not listed in OpenAPI(origins=...)."
            )
        arguments = as_numbers(arguments, Place.top(self._stated))
        try:
            request = self._request(arguments)
            if self._payload and "body" in arguments:
                encoded = self._payload.encode(arguments["body"])
                request.body, request.headers["Content-Type"] = encoded
        except UnicodeError:
            raise invalid(["they hold half a character"]) from None
        return request

    async def _call(
        self, context: Any, write: ToolContext | None, arguments: dict[str, Any]
    ) -> Any:
        if "body" in arguments:
            request = await background.in_thread(self._built, arguments)
        else:
            request = self._built(arguments)
        if write:
            request.headers |= dict.fromkeys(self._key_headers, write.idempotency_key)
        for renew in (False, True):
            login = await self._login(context, renew)
            try:
                reply = await send(_signed(request, login), self._api.timeout)
            except ToolError as error:
                if isinstance(error, OutcomeUnknown) or not self._api.servers.assumes_https:
                    raise
                raise ToolError(f"{error} {_NO_SCHEME}") from None
            if not (reply.status == 401 and login.renewable):
                break
        return result_of(reply, self._method)

    async def _login(self, context: Any, renew: bool) -> Login:
        if not self._api.servers.is_vouched(self._server):
            return Login()
        try:
            return await self._api.security.login(self._ways, context, self._api.timeout, renew)
        except Exception as error:  # Even a timeout leaves no doubt: the call itself has not left.
            why = str(error).removesuffix(MAY_HAVE_ACTED) or type(error).__name__
            raise ToolError(f"Not sent, for want of credentials. {why}") from None

    def _request(self, arguments: dict[str, Any]) -> Request:
        in_path: dict[str, str] = {}
        headers = {"Accept": _ACCEPT}
        listed: dict[str, list[str]] = {"query": [], "cookie": []}
        fixed = quote(self._path.partition("#")[0].partition("?")[2], safe="%&=")
        fixed = "&".join(filter(None, [self._server.raw_query_string, fixed]))
        taken = {
            ("query", key.lower()) for key in re.findall("(?:^|&)([^&=]+)", f"_method&{fixed}")
        }
        taken |= self._api.security.reserved
        for argument, each in self._parameters.items():
            how = (value := arguments.get(argument)), each.style, each.explode
            if each.place == "path":
                in_path[each.name] = styles.in_path(each.name, *how)
            elif each.place == "header" and value is not None:
                headers[each.name] = styles.joined(*how, escape=str)
                if not headers[each.name].replace("\t", " ").isprintable():
                    raise invalid([f"{argument} is a header, so it must be text on one line"])
            elif value is not None:
                beside = {
                    p.name: p.schema for p in self._parameters.values() if p.place == each.place
                }
                others = {key for place, key in taken if place == each.place}
                styles.check_keys(each.name, *how, others | styles.taken_from(each.name, beside))
                listed[each.place] += map("=".join, styles.pairs(each.name, *how))
        if listed["cookie"]:
            headers["Cookie"] = "; ".join(listed["cookie"])
        server, method = self._server, self._method
        path = paths.fill(self._path, in_path, method in READS, self._api.paths[method])
        query = "&".join(filter(None, [fixed, *listed["query"]]))
        address = f"{origin_of(server)}{server.raw_path.rstrip('/')}{path}{query and '?'}{query}"
        return Request(method, URL(address, encoded=True), headers)


def _signed(request: Request, login: Login) -> Request:
    """The program's values replace the model's."""
    headers = CIMultiDict(request.headers)
    headers.update(login.header)
    headers.update({k: v for k, v in request.headers.items() if k == "Content-Type"})
    given = CIMultiDict(login.header).get("Cookie", "")
    own = [*filter(None, re.split("; *", given)), *map("=".join, login.cookie.items())]
    names = {cookie.partition("=")[0] for cookie in own}
    asked = request.headers.get("Cookie", "").split("; ")
    if cookies := own + [each for each in asked if each and each.partition("=")[0] not in names]:
        headers["Cookie"] = "; ".join(cookies)
    return replace(request, headers=dict(headers), keys=login.query)
