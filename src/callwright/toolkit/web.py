"""Web search, and pages as readable text."""

import re
from collections.abc import Iterable

from callwright import background
from callwright.errors import ToolError
from callwright.tools.decorator import tool
from callwright.tools.documents.passages import slices
from callwright.tools.tool import public

from . import guard
from .settings import entries, secret, setting
from .webpage import readable
from .websearch import Bocha, Keyless, Results, SearXNG, Serper, Tavily

MAX_QUERY = 400
PART_LENGTH = 6_000


class Web:
    """Searches the web and reads pages.

    `allow_private` is True, or the private addresses and ranges that `read_url` may reach.
    """

    def __init__(
        self,
        *,
        bocha_key: str | None = None,
        bocha_url: str | None = None,
        tavily_key: str | None = None,
        tavily_url: str | None = None,
        searxng_url: str | None = None,
        serper_key: str | None = None,
        serper_url: str | None = None,
        allow_private: bool | str | Iterable[str] | None = None,
        max_bytes: int = 10 * 2**20,
        timeout: float = 30,
    ) -> None:
        # A choice made in code beats the environment.
        if bocha_key or tavily_key or searxng_url or serper_key:
            bocha_key, tavily_key = bocha_key or "", tavily_key or ""
            searxng_url = searxng_url or ""
        self._engine: Bocha | Tavily | SearXNG | Serper | Keyless
        if key := secret(bocha_key, "BOCHA_API_KEY"):
            self._engine = Bocha(key, setting(bocha_url, "BOCHA_URL", "https://api.bochaai.com"))
        elif key := secret(tavily_key, "TAVILY_API_KEY"):
            self._engine = Tavily(key, setting(tavily_url, "TAVILY_URL", "https://api.tavily.com"))
        elif url := setting(searxng_url, "SEARXNG_URL"):
            self._engine = SearXNG(url)
        elif key := secret(serper_key, "SERPER_API_KEY"):
            url = setting(serper_url, "SERPER_URL", "https://google.serper.dev")
            self._engine = Serper(key, url)
        else:
            self._engine = Keyless()
        if allow_private is None:
            allow_private = setting(None, "CALLWRIGHT_ALLOW_PRIVATE").lower()
            switch = {"1": True, "true": True, "0": False, "false": False}
            allow_private = switch.get(allow_private, allow_private)
        listed = allow_private if isinstance(allow_private, bool) else entries(allow_private)
        self._allowed = [str(network) for network in guard.networks(listed)]
        self._max_bytes = max_bytes
        self._timeout = timeout

    @public
    @tool(repeatable=True)
    async def search_web(self, query: str) -> Results | str:
        """Search the web, and get titles, addresses and snippets. 联网搜索。

        Args:
            query: A few keywords.
        """
        query = " ".join(query.split())
        if not query or len(query) > MAX_QUERY:
            raise ToolError(f"Give a few keywords, in at most {MAX_QUERY} characters.")
        return await self._engine.search(query) or "No results. Try fewer or other words."

    @public
    @tool(repeatable=True)
    async def read_url(self, url: str, part: int = 1) -> str:
        """Read a web page or an online PDF as text. 读取网页内容。

        Args:
            url: The page's address, such as "https://example.com/news".
            part: Which part of a long page to read, from 1.
        """
        url = url.strip().strip("<>")
        if not re.match(r"[a-zA-Z]+:(?!\d)", url):
            url = "https://" + url.removeprefix("//")
        try:
            page = await guard.fetch(
                url, allow_private=self._allowed, max_bytes=self._max_bytes, timeout=self._timeout
            )
        except guard.Blocked as error:
            remedy = "The user can allow it with CALLWRIGHT_ALLOW_PRIVATE."
            raise guard.Blocked(f"{error} {remedy}") from None
        title, text = await background.in_thread(readable, page)
        if not text:
            raise ToolError("The page has no text. It may need JavaScript or a login.")
        parts = list(slices(text, PART_LENGTH, [["\n"]], least=PART_LENGTH // 2))
        if not 1 <= part <= len(parts):
            raise ToolError(f"There is no part {part}. The page has parts 1 to {len(parts)}.")
        head = f"Title: {title}\nURL: {page.url}" if title else f"URL: {page.url}"
        if len(parts) > 1:
            more = f" For more, call again with part={part + 1}." if part < len(parts) else ""
            head += f"\nPart {part} of {len(parts)}.{more}"
        return f"{head}\n\n{parts[part - 1]}"
