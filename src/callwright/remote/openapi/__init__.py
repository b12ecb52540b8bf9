"""The operations of a REST API, for `Agent(tools=[OpenAPI(spec)])`."""

import logging
import os
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from yarl import URL

from callwright.errors import ConfigError
from callwright.net.addresses import is_web_address
from callwright.net.credentials import register_settings
from callwright.remote.openapi.calls import Api, Operation
from callwright.remote.openapi.document import Document, Odd, Spec
from callwright.remote.openapi.operations import MISSHAPEN, Listed, list_operations, read_inputs
from callwright.remote.openapi.schemas import Schemas
from callwright.remote.openapi.security import Given, Security, basic, checked_headers
from callwright.remote.openapi.servers import Servers
from callwright.remote.openapi.transport import READS, origin_of
from callwright.remote.openapi.wording import fitted
from callwright.toolkit.workspace import Workspace
from callwright.tools.schema import with_children
from callwright.tools.tool import Tool
from callwright.tools.validation import suggest

__all__ = ["OpenAPI"]

# In characters: for the tools of one request together, and the least for each.
_ALLOWANCE, _LEAST = 50_000, 2500


class OpenAPI:
    """A tool for each operation of an OpenAPI 3.0, 3.1 or Swagger 2.0 document.

    Args:
        spec: The document: a path, a URL or a dict. JSON or YAML.
        base_url: Where the API is, in place of the server that the document names.
        headers: For every request: a dict, or a function whose parameters are `Injected[T]`.
        credentials: By the name of each security scheme: a key or a token, `(user, password)`,
            or `(client_id, client_secret)`. Or a function, as for `headers`.
        operations: The operations to offer, by id or by the tool's name.
        tags: Also those with one of these tags. With neither, all are offered.
        approval: Whether writes wait for a person.
        preapproved: The writes that do not.
        workspace: The folder whose files may be uploaded.
        origins: Other origins that the document names, and that may be sent credentials.
        name: Prefixes a tool whose name another has too. Default: the document's title.
        timeout: Seconds allowed for each request.
    """

    def __init__(
        self,
        spec: Spec,
        *,
        base_url: str | None = None,
        headers: Given = None,
        credentials: Given = None,
        operations: Iterable[str] | None = None,
        tags: Iterable[str] | None = None,
        approval: bool = True,
        preapproved: Iterable[str] = (),
        workspace: Workspace | str | os.PathLike[str] | None = None,
        origins: Iterable[str] = (),
        name: str | None = None,
        timeout: float = 120,
    ) -> None:
        if not isinstance(approval, bool):
            raise ConfigError("approval= is True or False. Name the exceptions in preapproved=.")
        if not (isinstance(timeout, int | float) and timeout > 0):
            raise ConfigError("timeout must be a positive number of seconds.")
        origins = _names("origins", origins)
        for url in [*origins, *([] if base_url is None else [base_url])]:
            if not (isinstance(url, str) and is_web_address(url)):
                raise ConfigError("base_url and origins start with http(s):// and name a host.")
        spec_url = spec if isinstance(spec, str) and is_web_address(spec) else ""
        register_settings([("", [spec_url, base_url])])
        for_spec = _login_in(spec_url)
        if callable(headers) and _login_in(base_url or ""):
            raise ConfigError("With a function for headers=, return base_url's login from that.")
        if not callable(headers):
            headers = _login_in(base_url or spec_url) | checked_headers(headers or {})
            if spec_url and origin_of(spec_url) == origin_of(base_url or spec_url):
                for_spec |= headers
        document = Document(spec, for_spec)

        self._left_out: list[str] = []
        listed = list_operations(document, self._leave_out)
        chosen = _chosen(listed, operations, tags)
        unasked = _named("preapproved", preapproved, listed)
        servers, paths = Servers(document, base_url, origins), dict[str, list[str]]()
        for each in listed:
            paths.setdefault(each.method, []).append(each.path)
        security = Security(document, servers, headers, credentials)
        folder = None if workspace is None else Workspace.of(workspace)
        api, schemas = Api(servers, security, paths, folder, timeout), Schemas(document)
        # Without a login or a query, which may hold a key.
        self.address = (
            str(URL(servers.home).with_user(None).with_query(None)) if servers.home else ""
        )
        self.name = name or _title(document)
        allowance = max(_LEAST, _ALLOWANCE // (len(chosen) or 1))
        self._tools: dict[str, Tool] = {}
        for each in chosen:
            try:
                operation = Operation(api, each, *read_inputs(document, schemas, each))
                made = self._tool(each, operation, allowance, timeout)
            except ConfigError:
                raise
            except MISSHAPEN as error:
                self._leave_out(each.name, error)
                continue
            made.approval = approval and not made.repeatable and each.name not in unasked
            made.touches = operation.touches if folder else None
            made.precheck = operation.check
            self._tools[each.name] = made
        if not self._tools:
            why = " ".join(self._left_out[:3])
            raise ConfigError(f"{document.name} has no operation to offer. {why}".strip())

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def __len__(self) -> int:
        return len(self._tools)

    def __repr__(self) -> str:
        return f"<OpenAPI {self.name}: {len(self)} operations>"

    def _tool(self, listed: Listed, operation: Operation, allowance: int, timeout: float) -> Tool:
        texts = (listed.node.get(key) for key in ("summary", "description"))
        said = dict.fromkeys(text.strip().rstrip(".。") for text in texts if isinstance(text, str))
        about = ". ".join(filter(None, said)) or f"{listed.method} {listed.path}"
        about = "Deprecated. " * (listed.node.get("deprecated") is True) + about
        about, schema = fitted(about, operation.schema, allowance)
        for has_patterns in (True, False):  # Some are in a dialect that only the API knows.
            made = Tool(
                operation.function(),
                name=listed.name,
                description=about,
                parameters=schema if has_patterns else _without_patterns(schema),
                repeatable=listed.method in READS,
                timeout=3 * timeout + 5,  # A call may also fetch a token, and be redirected.
                source=self.name,
                untrusted=True,
            )
            try:
                _ = made.signature  # Read now, so that a broken schema costs only one tool.
                return made
            except ConfigError as error:
                problem = str(error).partition("as a tool: ")[2]
        raise Odd(problem)

    def _leave_out(self, name: str, error: Exception) -> None:
        why = error if isinstance(error, Odd) else f"it is not valid OpenAPI ({error!r:.100})"
        self._left_out.append(f"Left out the operation {name!r:.100}: {why}.")
        logging.getLogger("callwright").warning("%s", self._left_out[-1])


def _chosen(
    listed: list[Listed], operations: Iterable[str] | None, tags: Iterable[str] | None
) -> list[Listed]:
    if operations is None and tags is None:
        return listed
    names, tags = _named("operations", operations or (), listed), _names("tags", tags or ())
    _check("tags", tags, {tag for each in listed for tag in each.tags})
    return [each for each in listed if each.name in names or {*each.tags} & {*tags}]


def _named(setting: str, given: Iterable[str], listed: list[Listed]) -> set[str]:
    """The tools' names."""
    wanted = set(_names(setting, given))
    _check(setting, wanted, {name for each in listed for name in (each.name, each.id) if name})
    return {each.name for each in listed if each.name in wanted or each.id in wanted}


def _names(setting: str, given: Any) -> list[str]:
    names = [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise ConfigError(f"{setting}= takes a list of strings.")
    return names


def _check(setting: str, wanted: Iterable[str], known: Collection[str]) -> None:
    if missing := sorted(name for name in wanted if name not in known):
        advice = suggest(missing[0], sorted(known)) if known else "it has none"
        raise ConfigError(f"{setting}= names {missing[0]!r}, which the document lacks; {advice}.")


def _login_in(address: str) -> dict[str, str]:
    url = URL(address)
    has_login = url.user or url.password
    return {"Authorization": basic(url.user or "", url.password or "")} if has_login else {}


def _title(document: Document) -> str:
    match document.root:
        case {"info": {"title": str(title)}} if words := re.findall(r"[^\W_]+", title.lower()):
            return "_".join(words)[:24]
    return "api"


def _without_patterns(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return with_children({k: v for k, v in schema.items() if k != "pattern"}, _without_patterns)
