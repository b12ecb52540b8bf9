"""Where each operation is sent, and which of those places may see credentials.

The user vouches for `base_url`, `origins`, the URL that a document came from, and the main server
of a document that they hold themselves. Any other host is only the document's word.
"""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urljoin

from yarl import URL

from callwright.errors import ConfigError
from callwright.net.addresses import is_web_address
from callwright.remote.openapi.document import Document, Odd
from callwright.remote.openapi.operations import MISSHAPEN, VARIABLE, Listed
from callwright.remote.openapi.styles import text_of
from callwright.remote.openapi.transport import origin_of

# What comes before a server's path, even if it lacks a scheme or is only a variable.
_HOST = r"^([^/]*//|(?=[^/.][^/]*[.:}]))[^/]*"


class Servers:
    def __init__(self, document: Document, base_url: str | None, origins: Iterable[str]) -> None:
        self._document, self._base_url = document, base_url
        given = [*origins, *filter(None, [base_url])]
        self._vouched = set(map(origin_of, given))
        if document.is_fetched and not base_url:
            self._vouched.add(origin_of(document.address))
        self.assumes_https = False
        try:
            self._stated = self._main_server()
        except MISSHAPEN:
            self._stated = ""
        self.home = self._at_base(self._stated) if base_url else self._stated
        if not (base_url or _is_whole(self.home)):
            self.home = ""
        if self.home and not document.is_fetched:
            self._vouched.add(origin_of(self.home))
        if self.home and not self.is_vouched(self.home):
            raise ConfigError(
                f"{document.name} says that its API is on another host. If you trust that host, "
                f"pass base_url={self.home[:200]!r}."
            )

    def is_vouched(self, url: str | URL) -> bool:
        return origin_of(url) in self._vouched

    def may_reach(self, url: str | URL) -> bool:
        """Whoever points a document at a server of their own expects no call to go elsewhere."""
        return self.is_vouched(url) or not (self._base_url or self._document.is_fetched)

    def of(self, listed: Listed) -> URL:
        own = listed.node.get("servers") or listed.shared.get("servers")
        address = self._first(own) if own else self.home
        if own and self._base_url and _is_whole(address):
            main = self._stated
            if not main or address == main:
                address = self._at_base(address)
            elif _is_whole(main) and origin_of(address) == origin_of(main):
                address = origin_of(self._base_url) + URL(address).raw_path
        if not (self.home or is_web_address(address)):
            raise ConfigError(
                f"{self._document.name} does not say where its API is. Give base_url, such as "
                '"https://api.example.com/v1". With --openapi, it goes in a @settings.json.'
            )
        address = urljoin(self.home, address)
        if not (_is_whole(address) if own else is_web_address(address)):
            raise Odd("its server is not an http(s) address")
        return URL(address).with_user(None).with_fragment(None)

    def _at_base(self, stated: str) -> str:
        """A `base_url` that is only a host keeps the document's path."""
        base, path = URL(self._base_url or ""), re.sub(_HOST, "", stated)
        if path and self._document.is_fetched:
            path = urljoin(URL(self._document.address).raw_path, path)
        if base.path.strip("/") or not path or "{" in path:
            return str(base)
        return str(base.with_path(URL(urljoin("/", path)).raw_path, encoded=True, keep_query=True))

    def _main_server(self) -> str:
        """A URL, only a path, or nothing."""
        document, root = self._document, self._document.root
        base_path = "/" + (root.get("basePath") or "").lstrip("/")
        address = base_path if document.is_swagger else self._first(root.get("servers"))
        if document.is_swagger and root.get("host"):
            usual = URL(document.address).scheme if document.is_fetched else "https"
            schemes = root.get("schemes") or [usual]
            self.assumes_https = not (root.get("schemes") or document.is_fetched or self._base_url)
            scheme = next(each for each in (usual, "https", "http") if each in schemes)
            return f"{scheme}://{root['host']}{address}"
        if document.is_fetched and not self._base_url:
            return urljoin(document.address, address or "/")
        return str(address)

    @staticmethod
    def _first(servers: Any) -> str:
        if not servers:
            return ""
        variables = servers[0].get("variables") or {}
        known = {
            name: text_of(each["default"]) for name, each in variables.items() if "default" in each
        }
        return VARIABLE.sub(lambda found: known.get(found[1], found[0]), servers[0]["url"])


def _is_whole(address: str) -> bool:
    """A variable with no default is still in braces."""
    return "{" not in address and is_web_address(address)
