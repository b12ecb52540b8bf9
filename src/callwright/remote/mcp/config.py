"""Reads an `mcpServers` config, in the spellings that the common MCP hosts use."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from callwright.errors import ConfigError
from callwright.journal.files import check_not_journal
from callwright.net.addresses import is_web_address
from callwright.net.credentials import register_headers, register_settings
from callwright.remote.logs import hide_path
from callwright.remote.mcp.oauth_config import OAuthConfig, read_oauth
from callwright.remote.mcp.rules import Rules, check_beside_servers, is_switched_off, read_rules
from callwright.remote.variables import expand

Config = Mapping[str, Any] | str | os.PathLike[str]

MAX_COMMENTED_BYTES = 2**18

_EXAMPLE = '{"mcpServers": {"files": {"command": "npx", "args": ["..."]}}}'
_URL_KEYS = ("url", "serverUrl", "baseUrl", "httpUrl")
_TRANSPORTS = {"stdio": "stdio", "http": "http", "streamablehttp": "http", "sse": "sse"}
_STRINGS_AND_COMMENTS = r'"(?:[^"\\\n]|\\.)*+"?|//.*|/\*(?s:.*?)(?:\*/|\Z)'


@dataclass(frozen=True, slots=True, repr=False)
class ServerConfig:
    name: str
    # Tried in order, since a bare URL does not say which kind of HTTP it speaks.
    transports: tuple[str, ...]
    command: tuple[str, ...] = ()
    env: dict[str, str] = field(default_factory=dict)
    cwd: str | None = None
    url: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    # None if nobody is to sign in.
    oauth: OAuthConfig | None = None
    # The config's file, if it has one, and the folder in which it was read.
    file: str = field(default="", compare=False)
    folder: str = field(default="", compare=False)

    @property
    def label(self) -> str:
        """For messages. It leaves out the URL's path and query, where services put keys."""
        place = urlsplit(self.url).netloc.rpartition("@")[2] if self.url else self.command[0]
        return f"MCP server '{self.name}' ({place})"


def read_config(config: Config) -> dict[str, ServerConfig | None]:
    """Each server by name, with None for those that are switched off."""
    found, file = config, ""
    if isinstance(config, str | os.PathLike):
        found, file = _read_file(config), str(Path(config).expanduser().resolve())
    for wrapper in ("mcp", "mcpServers", "servers"):
        if isinstance(found, Mapping) and wrapper in found and not _is_server(found[wrapper]):
            try:
                check_beside_servers(found)
            except ValueError as error:
                raise ConfigError(f"In the MCP config, {error}") from None
            found = found[wrapper]
    if not isinstance(found, Mapping) or _is_server(found):
        raise ConfigError(f"An MCP config gives each server a name, like {_EXAMPLE}")
    servers: dict[str, ServerConfig | None] = {}
    for name, entry in found.items():
        try:
            server = _read_server(name, entry)
        except ValueError as error:
            raise ConfigError(f"MCP server '{name}': {error}") from None
        servers[name] = server and replace(server, file=file, folder=os.getcwd())
    return servers


def _read_file(path: str | os.PathLike[str]) -> Any:
    if os.fspath(path).lstrip().startswith("{"):
        raise ConfigError("An MCP config is a dict or a file's path. Parse text with json.loads.")
    check_not_journal(Path(path).expanduser())
    try:
        return _parse(Path(path).expanduser().read_bytes())
    except OSError as error:
        problem = error.strerror
    except UnicodeError:
        problem = "it is not UTF-8. Save it as UTF-8"
    except (ValueError, RecursionError) as error:
        problem = str(error)
    raise ConfigError(f"Cannot read the MCP config {path}: {problem}.")


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content, object_pairs_hook=_unique)
    except json.JSONDecodeError as error:
        text, place = error.doc, f"line {error.lineno}, column {error.colno}"
    if len(content) > MAX_COMMENTED_BYTES:  # The lenient parser is slow.
        raise ValueError(f"a file of over 256 KB must be plain JSON, and it is not at {place}")
    import json5

    # It would read "C:\server" as "C:server".
    for string in re.finditer(_STRINGS_AND_COMMENTS, text):
        if string[0][0] == '"' and "\\" in re.sub(r'\\["\\/bfnrtu]', "", string[0]):
            line = text.count("\n", 0, string.start()) + 1
            raise ValueError(f"line {line} has a single backslash. Write \\\\ or / in a path")
    try:
        return json5.loads(text, object_pairs_hook=_unique)
    except ValueError as error:
        if found := re.fullmatch(r"<string>:(\d+) .* (column \d+)", str(error), re.DOTALL):
            raise ValueError(
                f"it is not JSON at line {found[1]}, {found[2]}. "
                "Look for a missing comma or bracket, or curly quotes"
            ) from None
        raise


def _unique(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f'"{key}" appears twice. Rename or remove one')
    return found


def _is_server(entry: Any) -> bool:
    keys = ("command", *_URL_KEYS)
    return isinstance(entry, Mapping) and any(isinstance(entry.get(k), str | Path) for k in keys)


def _read_server(name: str, entry: Any) -> ServerConfig | None:
    if not isinstance(entry, Mapping):
        raise ValueError(f"its settings must be an object, as in {_EXAMPLE}")
    if is_switched_off(entry):
        return None
    url = next((_text(entry[key], key).strip() for key in _URL_KEYS if entry.get(key)), "")
    transports = _transports(entry, url)
    rules = read_rules(entry, _text)
    if transports == ("stdio",):
        command = (os.path.expanduser(_text(entry["command"], "command")), *_texts(entry, "args"))
        env = _table(entry, "env")
        register_settings([*env.items(), *_options(command)])
        cwd = os.path.expanduser(_text(entry["cwd"], "cwd")) if entry.get("cwd") else None
        return ServerConfig(name, transports, command, env, cwd, rules=rules)
    headers = {key.strip(): value.strip() for key, value in _table(entry, "headers").items()}
    register_settings([("", url)])
    register_headers(headers)
    _check_address(url, headers)
    hide_path(url)
    has_login = "authorization" in map(str.lower, headers) or "@" in urlsplit(url).netloc
    oauth = None if has_login else read_oauth(entry, _text)
    return ServerConfig(name, transports, url=url, headers=headers, rules=rules, oauth=oauth)


def _transports(entry: Mapping[str, Any], url: str) -> tuple[str, ...]:
    stated = entry.get("transport") or entry.get("type") or entry.get("transportType")
    if stated:
        transport = _TRANSPORTS.get(re.sub("[-_ ]", "", str(stated).lower()))
        if transport is None:
            raise ValueError(f"the transport must be stdio, http or sse, not {stated!r}.")
        needed, given = ("command", entry.get("command")) if transport == "stdio" else ("url", url)
        if not given:
            raise ValueError(f'the {stated} transport needs a "{needed}".')
        return (transport,)
    if bool(url) == bool(entry.get("command")):
        raise ValueError('give it either a "command" to start or a "url" to connect to.')
    if not url:
        return ("stdio",)
    return ("sse", "http") if urlsplit(url).path.rstrip("/").endswith("/sse") else ("http", "sse")


def _check_address(url: str, headers: dict[str, str]) -> None:
    if not is_web_address(url):
        raise ValueError(
            'its "url" must start with http:// or https://, and name a host and a valid port.'
        )
    for key, value in headers.items():
        if not (re.fullmatch(r"[\w.-]+", key, re.ASCII) and re.fullmatch(r"[ -~]*", value)):
            raise ValueError(f"the header {key!r} must be one line of ASCII. Is it a placeholder?")


def _text(value: Any, key: str) -> str:
    if isinstance(value, bool | int | float):
        return json.dumps(value)
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f'"{key}" must hold text, not null, a list or an object.')
    return expand(os.fspath(value))


def _texts(entry: Mapping[str, Any], key: str) -> tuple[str, ...]:
    values = entry.get(key) or ()
    if not isinstance(values, list | tuple):
        raise ValueError(f'"{key}" must be a list, like ["one", "two"].')
    return tuple(_text(value, key) for value in values)


def _table(entry: Mapping[str, Any], key: str) -> dict[str, str]:
    values = entry.get(key) or {}
    if not isinstance(values, Mapping):
        raise ValueError(f'"{key}" must be an object, like {{"NAME": "value"}}.')
    return {str(name): _text(value, f"{key}.{name}") for name, value in values.items()}


def _options(command: tuple[str, ...]) -> Iterable[tuple[str, str]]:
    """Every argument with its possible name: `--key value`, `KEY=value` or `Header: value`."""
    for before, word in pairwise(command):
        yield before if before.startswith("-") and "=" not in before else "", word
        if named := re.fullmatch(r"([\w-]+)[=:]\s*(.+)", word):
            yield named[1], named[2]
