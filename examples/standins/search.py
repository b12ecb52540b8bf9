"""A stand-in for the search services."""

from aiohttp import web

from .loopback import HttpServer


class SearchServer(HttpServer):
    """Bocha, Tavily, SearXNG and Serper on one port. It searches `articles`, and serves them."""

    ARTICLES = (
        ("北京地铁运营时间", "北京地铁多数线路首班车在5点左右，末班车在23点左右。"),
        ("Brewing green tea", "Steep green tea for two minutes in water at 80 °C."),
    )

    def __init__(self, articles=ARTICLES, key="search-standin-key"):
        page = "<title>{0}</title><nav>Home</nav><main><h1>{0}</h1><p>{1}</p></main>"
        super().__init__({f"/page/{n}": page.format(*pair) for n, pair in enumerate(articles)})
        self.articles, self.key = articles, key

    @property
    def env(self):
        keys = {"BOCHA_API_KEY": "", "TAVILY_API_KEY": ""}
        return keys | {"SEARXNG_URL": self.url, "CALLWRIGHT_ALLOW_PRIVATE": self.host}

    def answer(self, request):
        authorised = request.headers.get("Authorization") == f"Bearer {self.key}"
        if request.path == "/v1/web-search":
            if not authorised:
                return web.json_response({"code": "401", "message": "Invalid API KEY"}, status=401)
            pages = self._search(request.json["query"], "name", "summary")
            return {"code": 200, "data": {"webPages": {"value": pages}}}
        if request.path == "/search" and "q" in (request.json or ()):
            if request.headers.get("X-API-KEY") != self.key:
                refusal = {"message": "Unauthorized.", "statusCode": 403}
                return web.json_response(refusal, status=403)
            return {"organic": self._search(request.json["q"], "title", "snippet", "link")}
        if request.path == "/search" and request.json:
            if not authorised:
                return web.json_response({"detail": {"error": "Unauthorized"}}, status=401)
            return {"results": self._search(request.json["query"], "title", "content")}
        if request.path == "/search" and request.query.get("format") == "json":
            results = self._search(request.query["q"], "title", "content")
            return {"results": results, "answers": [], "unresponsive_engines": []}
        return super().answer(request)

    def _search(self, query, title_field, text_field, url_field="url"):
        return [
            {title_field: title, url_field: f"{self.url}/page/{number}", text_field: text}
            for number, (title, text) in enumerate(self.articles)
            if any(word in (title + text).lower() for word in query.lower().split())
        ]
