"""A document, and the files beside it that its references lead to."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname

from yarl import URL

from callwright import background
from callwright.errors import ConfigError, MissingExtra, ToolError
from callwright.journal.files import check_not_journal
from callwright.net.addresses import is_web_address
from callwright.remote.openapi.parsing import parse
from callwright.remote.openapi.transport import Request, origin_of, send

Spec = str | os.PathLike[str] | Mapping[str, Any]

# Of a document and its other files together.
MAX_BYTES = 100 * 2**20
MAX_FILES = 5000
_MAX_HOPS = 50
_SECONDS = 120


class Odd(Exception):
    """Why an operation cannot be used."""


class Dangling(Odd):
    """A reference to something that its file lacks."""


class Document:
    def __init__(self, spec: Spec, headers: Mapping[str, str]) -> None:
        """`headers` are for fetching it."""
        self._headers, self._room = headers, MAX_BYTES
        self.is_fetched = isinstance(spec, str) and is_web_address(spec)
        # Its URL, even if it is a file. A dict has none.
        self.address = ""
        root: Any = spec
        if isinstance(spec, Mapping):
            self.name = "The document"
        elif isinstance(spec, str) and self.is_fetched:
            self.address = str(URL(spec).with_user(None).with_fragment(None))
            self.name = self.address.partition("?")[0]
        elif isinstance(spec, str | os.PathLike):
            self.name = str(spec)[:200]
            self.address = Path(os.path.realpath(os.path.expanduser(spec))).as_uri()
        else:
            raise ConfigError("OpenAPI takes a document's path, its URL, or a dict.")
        if self.address:
            root = self._read(self.address, self.name)
        version = root.get("openapi") or root.get("swagger") if isinstance(root, Mapping) else None
        if not (isinstance(version, str | int | float) and str(version)[0] in "23"):
            raise ConfigError(
                f"{self.name} is not an OpenAPI 3 or Swagger 2.0 document. Give the JSON or YAML "
                "itself, such as /openapi.json, and not the page that shows it."
            )
        self.root: dict[str, Any] = dict(root)
        self.is_swagger = str(version)[0] == "2"
        self._files: dict[str, Any] = {"": self.root, self.address: self.root}

    def follow(self, node: Any) -> Any:
        """What `node` refers to, or else itself."""
        for _ in range(_MAX_HOPS):
            if not (isinstance(node, dict) and isinstance(ref := node.get("$ref"), str)):
                return node
            file, _, pointer = ref.partition("#")
            node = self._file(file and urljoin(self.address, file))
            try:
                first, *steps = unquote(pointer).split("/")
                if first:
                    raise KeyError(first)
                for step in steps:
                    key = step.replace("~1", "/").replace("~0", "~")
                    node = node[int(key) if isinstance(node, list) else key]
            except (LookupError, TypeError, ValueError):
                raise Dangling(f"the reference {ref[:200]!r} leads nowhere") from None
        raise Odd("its references go round in a circle")

    def _file(self, address: str) -> Any:
        if address not in self._files:
            shown = unquote(address)[:200]
            if not self._is_beside(address):
                raise Odd(f"it refers to {shown!r}, which is outside the document's folder")
            if len(self._files) > MAX_FILES:
                raise ConfigError(f"{self.name} refers to over {MAX_FILES:,} files. Bundle them.")
            try:
                self._files[address] = _anchored(self._read(address, shown), address)
            except MissingExtra:
                raise
            except ConfigError as error:
                self._files[address] = Odd(str(error).rstrip("."))
        if isinstance(found := self._files[address], Odd):
            raise Odd(*found.args)
        return found

    def _is_beside(self, address: str) -> bool:
        own, other = urlsplit(self.address), urlsplit(address)
        if not self.address or other[:2] != own[:2]:
            return False
        if self.is_fetched:
            path = unquote(other.path).replace("\\", "/")
            return path.startswith(unquote(own.path).rpartition("/")[0] + "/") and "/.." not in path
        return _path_of(address).is_relative_to(_path_of(self.address).parent)

    def _read(self, address: str, name: str) -> Any:
        data = self._fetch(address, name) if self.is_fetched else self._open(address, name)
        self._room -= len(data)
        if self._room < 0:
            raise ConfigError(f"{self.name} is over {MAX_BYTES >> 20} MiB. Split it by service.")
        return parse(data, name)

    def _open(self, address: str, name: str) -> bytes:
        try:
            if not (path := _path_of(address)).is_file():
                raise ConfigError(f"There is no file {name}. Check the path.")
            check_not_journal(str(path))
            with path.open("rb") as file:
                return file.read(max(self._room, 0) + 1)
        except OSError as error:
            raise ConfigError(f"Cannot read {name}: {error.strerror}.") from None

    def _fetch(self, address: str, name: str) -> bytes:
        if background.is_current():
            raise ConfigError("An async tool cannot wait for a document. Load it beforehand.")
        request = Request("GET", URL(address), dict(self._headers))
        try:
            reply = background.wait(send(request, _SECONDS, max(self._room, 0)))
        except ToolError as error:
            raise ConfigError(f"Cannot fetch {name}. {error}") from None
        if reply.moved_to:
            raise ConfigError(
                f"{name} redirects to {origin_of(reply.moved_to)}. If you trust that, give the "
                "document's address there."
            )
        if reply.status != 200:
            raise ConfigError(f"Cannot fetch {name} (HTTP {reply.status}). Check it, and headers=.")
        return reply.body


def _path_of(address: str) -> Path:
    return Path(os.path.realpath(url2pathname(urlsplit(address).path)))


def _anchored(data: Any, address: str) -> Any:
    """Makes a file's references absolute, so that a node means the same wherever it is used."""
    waiting, seen = [data], set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict | list) and id(node) not in seen:
            seen.add(id(node))
            if isinstance(node, dict) and isinstance(node.get("$ref"), str):
                node["$ref"] = urljoin(address, node["$ref"])
            waiting.extend(node.values() if isinstance(node, dict) else node)
    return data
