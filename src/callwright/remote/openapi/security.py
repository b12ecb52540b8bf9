"""The program's headers, and its credentials for the document's security schemes."""

import inspect
import time
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, quote_plus, urlencode, urljoin

from yarl import URL

from callwright.errors import ConfigError, ToolError
from callwright.net import bodies
from callwright.net.addresses import is_web_address
from callwright.net.credentials import register_headers, register_login, register_settings
from callwright.redaction import register_secret
from callwright.remote.openapi.document import Document
from callwright.remote.openapi.operations import FORM, MISSHAPEN, TOKEN
from callwright.remote.openapi.servers import Servers
from callwright.remote.openapi.transport import Request, origin_of, send
from callwright.tools.injection import Rule, hint_of
from callwright.tools.wrappers import layers

Given = Mapping[str, Any] | Callable[..., Any] | None
# Alternatives, each with the schemes that it needs and their scopes.
Ways = list[dict[str, str]] | None

_MAX_TOKENS = 10_000


@dataclass(repr=False)
class Login:
    """What the program adds to one request."""

    header: dict[str, str] = field(default_factory=dict)
    query: dict[str, str] = field(default_factory=dict)
    cookie: dict[str, str] = field(default_factory=dict)
    # Whether it holds a token that can be asked for anew.
    renewable: bool = False


def checked_headers(given: Any) -> dict[str, str]:
    if not isinstance(given, Mapping):
        raise ConfigError("headers= is a dict, or a function that returns one.")
    register_headers(given)
    for name, value in given.items():
        if not (isinstance(value, str) and value.strip().isprintable() and TOKEN.fullmatch(name)):
            raise ConfigError(f"The header {name!r} must be text on one line. Is its value unset?")
    return {name: value.strip() for name, value in given.items()}


def basic(user: str, password: str) -> str:
    register_login(user, password)
    return f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"


class Security:
    def __init__(
        self, document: Document, servers: Servers, headers: Given, credentials: Given
    ) -> None:
        self._document, self._servers = document, servers
        self._headers, self._credentials = (
            Rule(each) if callable(each) else each or {} for each in (headers, credentials)
        )
        self._tokens: dict[tuple[str, ...], tuple[str, float]] = {}
        self._schemes: dict[str, dict[str, Any]] = {}
        # The parameters that are not the model's to give, by place and name in lower case.
        self.reserved: set[tuple[str, str]] = set()
        root = document.root
        with suppress(*MISSHAPEN):
            listed = root.get("securityDefinitions") or root["components"]["securitySchemes"]
            for name, node in listed.items():
                with suppress(*MISSHAPEN):
                    self._add_scheme(name, document.follow(node))
        # The annotations of what a run must have in its context.
        self.needs: list[Any] = []
        for setting, given in (("headers=", headers), ("credentials=", credentials)):
            if callable(given):
                Rule(given).check(setting)
                needed = (p for p in inspect.signature(given).parameters.values() if _is_needed(p))
                self.needs += [hint_of(p, layers(given)[-1], lenient=True) for p in needed]
        self.headers_vary = callable(headers)
        if not isinstance(self._headers, Rule):
            self.reserved |= {("header", name.lower()) for name in self._headers}
        if not isinstance(self._credentials, Rule):
            self._checked(self._credentials)

    def _add_scheme(self, name: str, scheme: dict[str, Any]) -> None:
        kind = str(scheme.get("scheme") if scheme["type"] == "http" else scheme["type"]).lower()
        if kind == "apikey":
            is_named = scheme["in"] in ("header", "cookie") and TOKEN.fullmatch(scheme["name"])
            if not (is_named or scheme["in"] == "query"):
                return
            self.reserved.add((scheme["in"], scheme["name"].lower()))
        self._schemes[name] = scheme | {"kind": kind}

    def _checked(self, given: Any) -> Mapping[str, Any]:
        if not isinstance(given, Mapping):
            raise ConfigError("credentials= is a dict by the name of each security scheme.")
        for name, value in given.items():
            if name not in self._schemes:
                raise ConfigError(
                    f"The document has no security scheme {name!r}. It has: "
                    f"{', '.join(self._schemes) or 'none, so use headers='}."
                )
            kind = self._schemes[name]["kind"]
            if kind not in ("apikey", "basic", "bearer", "oauth2", "openidconnect"):
                raise ConfigError(f"The scheme {name!r} is {kind}, which is not supported.")
            match value:
                case str() if kind != "basic" and value.strip() and value.strip().isprintable():
                    register_secret(value.strip())
                    register_secret(value.split()[-1])
                case (str(user), str(password)) if kind in ("basic", "oauth2"):
                    basic(user, password)
                    if kind == "oauth2":
                        self._token_url(name)
                case _:
                    wanted = {"basic": "(user, password)", "oauth2": "a token, or (id, secret)"}
                    raise ConfigError(f"credentials[{name!r}] must be {wanted.get(kind, 'a key')}.")
        return given

    def ways_into(self, operation: dict[str, Any]) -> Ways:
        ways = operation.get("security", self._document.root.get("security"))
        if ways is None:
            return None
        return [{name: " ".join(scopes or ()) for name, scopes in way.items()} for way in ways]

    async def login(self, ways: Ways, context: Any, seconds: float, renew: bool) -> Login:
        """`renew` replaces tokens that were kept."""
        headers, given = self._headers, self._credentials
        if isinstance(headers, Rule):
            headers = checked_headers(await headers(context) or {})
        if isinstance(given, Rule):
            given = self._checked(await given(context) or {})
        login = Login(dict(headers))
        register_settings(("key", v) for k, v in headers.items() if self._is_key_header(k))
        if ways is None:  # Many documents define their schemes, and then forget to ask for them.
            ways = [dict.fromkeys(given, "")]
        way = next((way for way in ways if way and all(name in given for name in way)), {})
        for name, scope in way.items():
            scheme, value = self._schemes[name], given[name]
            if scheme["kind"] == "apikey":
                key = value.strip()
                key = quote(key, safe="%/+=:") if scheme["in"] == "cookie" else key
                getattr(login, scheme["in"])[scheme["name"]] = key
            elif scheme["kind"] == "basic":
                login.header["Authorization"] = basic(*value)
            else:
                if not isinstance(value, str):
                    value = await self._token(name, value, scope, seconds, renew)
                    login.renewable = True
                login.header["Authorization"] = f"Bearer {value.strip().removeprefix('Bearer ')}"
        return login

    def _is_key_header(self, name: str) -> bool:
        named = ((each.get("in"), str(each.get("name")).lower()) for each in self._schemes.values())
        return ("header", name.lower()) in named

    def _token_url(self, name: str) -> str:
        scheme, url = self._schemes[name], ""
        with suppress(*MISSHAPEN):
            is_flat = scheme.get("flow") == "application"
            flow = scheme if is_flat else scheme["flows"]["clientCredentials"]
            url = urljoin(self._servers.home.rstrip("/") + "/", flow["tokenUrl"])
        if not is_web_address(url):
            raise ConfigError(f"The scheme {name!r} has no client credentials flow. Give a token.")
        if self._document.is_fetched and not self._servers.is_vouched(url):
            raise ConfigError(
                f"The document would have the secret for {name!r} sent to another host. If you "
                f"trust that host, pass origins=[{origin_of(url)!r}]."
            )
        return url

    async def _token(self, name: str, client: Any, scope: str, seconds: float, renew: bool) -> str:
        key = name, scope, *client
        token, expires = self._tokens.get(key, ("", 0))
        if time.monotonic() < expires and not renew:
            return token
        form = {"grant_type": "client_credentials"} | ({"scope": scope} if scope else {})
        in_header = {"Authorization": basic(*map(quote_plus, client))}
        in_form = {"client_id": client[0], "client_secret": client[1]}
        for headers, fields in ((in_header, {}), ({}, in_form)):  # Servers take one or the other.
            headers |= {"Content-Type": FORM, "Accept": "application/json"}
            url, body = URL(self._token_url(name)), urlencode(form | fields).encode()
            reply = await send(Request("POST", url, headers, body), seconds)
            if reply.status not in (400, 401):
                break
        match bodies.as_json(reply.body):
            case {"access_token": str(token)} as granted if token.isprintable():
                register_secret(token)
            case _:
                raise ToolError(f"{url.host} gave no token for {name!r} (HTTP {reply.status}).")
        lifetime = str(granted.get("expires_in")).partition(".")[0]
        if len(self._tokens) >= _MAX_TOKENS:
            self._tokens = {}
        lasts = 0.9 * (float(lifetime) if lifetime.isdecimal() else 3600)
        self._tokens[key] = token, time.monotonic() + lasts
        return token


def _is_needed(parameter: inspect.Parameter) -> bool:
    variadic = (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and parameter.kind not in variadic
