import re
import sys
from asyncio import run

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st
from standins import HttpServer, SearchServer
from support.toolkit import no_real_services, refusal, seeded, set_environment  # noqa: F401

from callwright.errors import MissingExtra
from callwright.toolkit import Pdf, Web
from callwright.toolkit.guard import Fetched
from callwright.toolkit.webpage import readable


@pytest.fixture
def search():
    with SearchServer() as server:
        yield server


def options(service, server, key=None):
    keys = {} if service == "searxng" else {f"{service}_key": key or server.key}
    return {f"{service}_url": server.url} | keys


def read(body, mime="text/html", **arguments):
    page = web.Response(body=body, headers={"Content-Type": mime})
    with HttpServer({"/": page}) as site:
        return run(Web(allow_private=True).read_url(site.url, **arguments))


def text_of(html):
    return readable(Fetched(html.encode(), "text/html", "https://site.invalid/docs/"))[1]


@pytest.mark.parametrize("service", ["bocha", "tavily", "searxng", "serper"])
def test_search_then_read(search, service):
    tools = Web(**options(service, search), allow_private="127.0.0.1")
    (title, text), url = search.articles[0], f"{search.url}/page/0"
    assert run(tools.search_web("地铁\n末班车")) == [{"title": title, "url": url, "snippet": text}]
    assert run(tools.read_url(url)) == f"Title: {title}\nURL: {url}\n\n# {title}\n\n{text}"
    assert "Authorization" not in search.requests[-1].headers
    assert run(tools.search_web("zebra")).startswith("No results")


def test_choice_of_service(search, monkeypatch):
    set_environment(monkeypatch, search.env | {"BOCHA_URL": search.url, "TAVILY_URL": search.url})
    run(Web().search_web("tea"))
    for key in ("TAVILY_API_KEY", "BOCHA_API_KEY"):
        monkeypatch.setenv(key, search.key)
        run(Web().search_web("tea"))
    run(Web(searxng_url=f"{search.url}/search/").search_web("tea"))
    run(Web(serper_key=search.key, serper_url=search.url).search_web("tea"))
    seen = [(request.path, next(iter(request.json or [""]))) for request in search.requests]
    searxng, tavily, bocha = ("/search", ""), ("/search", "query"), ("/v1/web-search", "query")
    assert seen == [searxng, tavily, bocha, searxng, ("/search", "q")]


@pytest.mark.parametrize("service", ["bocha", "tavily", "serper"])
def test_wrong_key(search, service):
    message = refusal(Web(**options(service, search, "mistyped-key")).search_web("tea"))
    assert f"Check {service.upper()}_API_KEY" in message


@pytest.mark.parametrize(
    ("service", "reply", "expected"),
    [
        ("searxng", web.Response(status=403), "search.formats"),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}, "CAPTCHA"),
        ("tavily", web.json_response({"detail": {"error": "Over"}}, status=432), "usage limit"),
        ("tavily", {"results": "none"}, "unexpected shape"),
        ("serper", web.json_response({"message": "Not enough credits"}, status=400), "account"),
        ("bocha", {"code": 403, "msg": "余额不足", "data": None}, "余额不足"),
    ],
)
def test_service_failures(search, service, reply, expected):
    search.queued.append(reply)
    assert expected in refusal(Web(**options(service, search)).search_web("tea"))


def test_results_are_compact(search):
    first = {"url": "u0", "title": "<em>vector</em><int> &amp;", "content": "x" * 999}
    first["publishedDate"] = "2026-03-01T08:00:00"
    rest = [{"url": f"u{n}", "title": None} for n in range(20)]
    search.queued.append({"results": [{"title": "no address"}, first, *rest]})
    results = run(Web(searxng_url=search.url).search_web("tea"))
    assert results == [
        {"title": "vector<int> &", "url": "u0", "snippet": "x" * 399 + "…", "date": "2026-03-01"},
        *({"url": f"u{n}"} for n in range(1, 5)),
    ]


@pytest.mark.parametrize("query", [" ", "x" * 401])
def test_bad_query(search, query):
    assert "keywords" in refusal(Web(searxng_url=search.url).search_web(query))


def test_keyless_search_runs_the_real_library_on_a_loopback_engine(monkeypatch):
    from ddgs.base import BaseSearchEngine
    from ddgs.engines import ENGINES

    with HttpServer({"/": "<p><a href='https://tea.invalid/'>Tea</a><i>Hot</i></p>"}) as site:
        fields = {"title": "a/text()", "href": "a/@href", "body": "i/text()"}
        engine = {"name": "local", "provider": "local", "category": "text", "search_url": site.url}
        engine |= {"search_method": "GET", "items_xpath": "//p", "elements_xpath": fields}
        engine["build_payload"] = lambda self, query, **options: {"q": query}
        only = {"wikipedia": type("Loopback", (BaseSearchEngine,), engine)}
        monkeypatch.setitem(ENGINES, "text", only)
        results = run(Web().search_web("tea"))
        assert results == [{"title": "Tea", "url": "https://tea.invalid/", "snippet": "Hot"}]
        site.pages.clear()
        assert "set BOCHA_API_KEY" in refusal(Web().search_web("tea"))


def test_missing_libraries_name_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ddgs", None)
    monkeypatch.setitem(sys.modules, "lxml", None)
    with pytest.raises(MissingExtra, match="toolkit"):
        run(Web().search_web("tea"))
    with pytest.raises(MissingExtra, match="toolkit"):
        read(b"<p>x")


def test_private_pages_need_permission(search, monkeypatch):
    url = f"{search.url}/page/1"
    assert "CALLWRIGHT_ALLOW_PRIVATE" in refusal(Web(searxng_url=search.url).read_url(url))
    for value in ("1", "True", "127.0.0.0/8, ::1"):
        monkeypatch.setenv("CALLWRIGHT_ALLOW_PRIVATE", value)
        assert "two minutes" in run(Web().read_url(f" <{url}>"))
        assert "Refused" in refusal(Web(allow_private=False).read_url(url))
    monkeypatch.setenv("CALLWRIGHT_ALLOW_PRIVATE", "0")
    assert "Refused" in refusal(Web().read_url(f"localhost:{search.port}/page/1"))


PAGE = """<!doctype html><html><head><title>T</title><style>p {}</style></head><body>
<nav><a href="/">Home</a></nav><script>let a = "<p>code</p>"</script>
<h2>Fares <!-- note --> &amp; times</h2>
<p>One
   <b>bold</b>word, 10<sup>2</sup> m.<span hidden>unseen</span> See <a href="map">the map</a>,
<a href="#top">top</a>.<br>Next line<i style="DISPLAY: none">unseen</i></p>
<ol><li><p>first</p><ul><li>inner<li></ul><li>second</ol>
<table><tr><th>City<th>Fare<th>Note<tr><td><p>北京</p><td><td><div>a</div><div>b</div></table>
<pre>if x:
    y()</pre>after <img alt="a train" src="t.png">
<footer>Legal</footer></body></html>"""

EXPECTED = """## Fares & times

One boldword, 10^2 m. See the map <https://site.invalid/docs/map>, top.
Next line

1. first

  - inner
2. second

| City | Fare | Note |
| 北京 | | a b |

```
if x:
    y()
```

after [image: a train]"""


def test_page_structure_is_kept_and_furniture_dropped():
    assert text_of(PAGE) == EXPECTED


def test_main_content_is_preferred_unless_it_is_empty():
    assert text_of("<div>Menu</div><main>Story</main>Adverts") == "Story"
    assert text_of("<main></main><form><div>Story</div></form>") == "Story"


def test_a_table_used_for_layout_keeps_its_paragraphs():
    assert text_of("<table><tr><td><h1>A</h1><p>one</p><p>two</p></table>") == "# A\n\none\n\ntwo"


CHINESE = "<p>朱镕基到访苏州</p>"  # 镕 is in GBK, though pages that use it say GB2312.


@pytest.mark.parametrize(
    ("body", "mime"),
    [
        (CHINESE.encode(), "text/html"),
        (CHINESE.encode("utf-8-sig"), "text/html; charset=iso-8859-1"),
        (CHINESE.encode("gbk"), "text/html"),
        (CHINESE.encode("utf-16"), "text/html"),
        (CHINESE.encode("gbk"), "text/html; charset=GB2312"),
        (f'<meta charset="gb2312">{CHINESE}'.encode("gbk"), "text/html"),
        (f'<?xml version="1.0" encoding="gbk"?>{CHINESE}'.encode("gbk"), "application/xhtml+xml"),
        (CHINESE.encode(), "text/html; charset=nonsense"),
        (CHINESE[3:-4].encode("gbk"), "text/plain; charset=gbk"),
    ],
)
def test_encodings(body, mime):
    assert read(body, mime).endswith("\n\n朱镕基到访苏州")


@pytest.mark.parametrize(
    ("body", "mime", "expected"),
    [
        (CHINESE.encode("gbk"), "text/html; charset=utf-8", "encoding"),
        (b"\x89PNG", "image/png", "holds image/png"),
        (b"<div id=app></div><script>go()</script>", "text/html", "JavaScript"),
        (b"", "text/html", "no text"),
        (b"x" + b"<div>" * 3000 + b"deep", "text/html", "too deep"),
        (b"<p " + b" ".join(b"a%d" % n for n in range(501)) + b">x", "text/html", "attributes"),
    ],
    ids=range(6),
)
def test_unreadable_pages_name_the_cause(body, mime, expected):
    assert expected in refusal(lambda: read(body, mime))


def test_deep_pages_and_json_are_read():
    assert text_of("<div>" * 1500 + "deep") == "deep"
    assert read(b'{"a": "<b>"}', "application/json").endswith('{"a": "<b>"}')


def test_a_linked_pdf_is_read(tmp_path):
    Pdf(tmp_path).make_pdf("fares.pdf", "Fares start at 3 yuan.")
    text = read((tmp_path / "fares.pdf").read_bytes(), "application/octet-stream")
    assert "[page 1]" in text and "Fares start at 3 yuan." in text


def test_a_long_page_comes_in_parts_that_lose_nothing():
    body = "".join(f"<p>Line {n} of the report.</p>" for n in range(600)).encode()
    parts = [read(body, part=part) for part in (1, 2, 3)]
    assert "Part 1 of 3. For more, call again with part=2." in parts[0]
    assert re.findall(r"Line (\d+) of the report\.", "".join(parts)) == [*map(str, range(600))]
    assert "parts 1 to 3" in refusal(lambda: read(body, part=4))


TAGS = "p div ul ol li table tr td pre a h1 sup br b body html".split()  # noqa: SIM905


@seeded
@given(st.lists(st.sampled_from([f"<{s}{tag}>" for tag in TAGS for s in ("", "/")]), max_size=30))
def test_tag_soup_loses_no_words(tags):
    html = "".join(f"{tag} w{n} " for n, tag in enumerate(tags))
    assert re.findall(r"w(\d+)", text_of(html)) == [str(n) for n in range(len(tags))]
