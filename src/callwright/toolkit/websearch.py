"""The search services, each reduced to titles, addresses and snippets."""

import html
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from callwright import background
from callwright.errors import ToolError
from callwright.extras import needing

from .service import Service

RESULTS = 5
_SNIPPET = 400

Results = list[dict[str, str]]


class Bocha:
    def __init__(self, key: str, url: str) -> None:
        remedies = {401: "Check BOCHA_API_KEY.", 403: "Check the account's balance."}
        self._service = Service("Bocha", url, remedies, {"Authorization": f"Bearer {key}"})

    async def search(self, query: str) -> Results:
        request = {"query": query, "summary": True, "count": RESULTS}
        reply = await self._service.request("/v1/web-search", post=request)
        with self._service.reading():
            if (code := int(reply.get("code", 200))) != 200:
                raise self._service.failure(code, reply)
            pages = (reply["data"].get("webPages") or {}).get("value") or ()
            return _results(pages, "name", "url", "summary", "datePublished")


class Tavily:
    def __init__(self, key: str, url: str) -> None:
        spent = dict.fromkeys((403, 432, 433), "Check the plan's usage limit.")
        remedies = {401: "Check TAVILY_API_KEY.", **spent}
        self._service = Service("Tavily", url, remedies, {"Authorization": f"Bearer {key}"})

    async def search(self, query: str) -> Results:
        request = {"query": query, "max_results": RESULTS}
        reply = await self._service.request("/search", post=request)
        with self._service.reading():
            return _results(reply["results"], "title", "url", "content", "published_date")


class SearXNG:
    def __init__(self, url: str) -> None:
        remedies = {403: "Add json to search.formats in its settings.yml."}
        self._service = Service("SearXNG", url.rstrip("/").removesuffix("/search"), remedies)

    async def search(self, query: str) -> Results:
        reply = await self._service.request("/search", {"q": query, "format": "json"})
        with self._service.reading():
            if not reply["results"] and reply.get("unresponsive_engines"):
                failed = "; ".join(": ".join(entry) for entry in reply["unresponsive_engines"])
                raise ToolError(f"SearXNG found nothing, and engines failed ({failed[:200]}).")
            return _results(reply["results"], "title", "url", "content", "publishedDate")


class Serper:
    def __init__(self, key: str, url: str) -> None:
        remedies = {400: "Check the account's credits.", 403: "Check SERPER_API_KEY."}
        self._service = Service("Serper", url, remedies, {"X-API-KEY": key})
        # Qwen-Agent's SERPER_URL is the whole endpoint.
        self._path = "" if urlsplit(url).path.strip("/") else "/search"

    async def search(self, query: str) -> Results:
        reply = await self._service.request(self._path, post={"q": query})
        with self._service.reading():
            return _results(reply["organic"], "title", "link", "snippet", "date")


class Keyless:
    """Public search pages, read by the ddgs library."""

    async def search(self, query: str) -> Results:
        return await background.in_thread(self._search, query)

    def _search(self, query: str) -> Results:
        with needing("toolkit", "Web search without a key"):
            from ddgs import DDGS
            from ddgs.exceptions import DDGSException
        try:
            return _results(DDGS().text(query, max_results=RESULTS), "title", "href", "body", "")
        except DDGSException:
            # The library cannot tell an empty result from an engine that turned it away.
            raise ToolError(
                "The keyless search found nothing or was blocked. Try other words. For "
                "dependable search, set BOCHA_API_KEY, TAVILY_API_KEY, SERPER_API_KEY or "
                "SEARXNG_URL."
            ) from None


def _results(pages: Iterable[Any], title: str, url: str, text: str, date: str) -> Results:
    """The other arguments are this service's names for the fields."""
    found: dict[str, dict[str, str]] = {}
    for page in pages:
        if page.get(url) and len(found) < RESULTS:
            fields = {
                "title": _plain(page.get(title)),
                "url": page[url],
                "snippet": _plain(page.get(text) or page.get("snippet")),
                "date": re.sub(r"(?<=\d)T\d.*", "", _plain(page.get(date))),
            }
            found.setdefault(page[url], {name: value for name, value in fields.items() if value})
    return list(found.values())


def _plain(text: str | None) -> str:
    """Without the tags that highlight matches. Others stay: a snippet may be about vector<int>."""
    text = " ".join(html.unescape(re.sub("</?(b|em|strong|mark)>", "", text or "")).split())
    return text if len(text) <= _SNIPPET else text[: _SNIPPET - 1] + "…"
