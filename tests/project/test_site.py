"""The manual builds as a site that needs no other host, and a fault in a page stops the build."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import lxml.html
import pytest

from docsite.build import ROOT, build
from docsite.pages import BrokenSite


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    build(ROOT, folder := tmp_path_factory.mktemp("manual") / "site")
    return folder


def test_the_manual_builds_and_all_that_it_refers_to_is_in_it(site):
    pages = {path: lxml.html.parse(path).getroot() for path in site.rglob("*.html")}
    del pages[site / "404.html"]  # Its links are from a server's root.
    ids = {path: set(page.xpath("//@id")) for path, page in pages.items()}
    faults = set()
    for path, page in pages.items():
        for element, _, link, _ in page.iterlinks():
            address = urlsplit(link)
            if address.netloc:
                is_sound = element.tag == "a"
            else:
                target = (path.parent / unquote(address.path)).resolve() if address.path else path
                anchor = unquote(address.fragment)
                is_sound = target.is_file() and (not anchor or anchor in ids[target])
            if not is_sound:
                faults.add(f"{path.relative_to(site)}: {link}")
    for sheet in site.rglob("*.css"):
        faults |= set(
            re.findall(r"""(?:url\(|@import)\s*["']?(?:https?:)?//.{40}""", sheet.read_text())
        )
    assert site / "repository/src/callwright/events.py.html" in pages
    assert faults == set()


def project(folder, home, nav="[index.md, other.md]"):
    (folder / "docs").mkdir()
    settings = (ROOT / "mkdocs.yml").read_text("utf-8").partition("\nnav:")[0]
    files = {
        "mkdocs.yml": f"{settings}\nnav: {nav}\n",
        "docs/index.md": f"# Home\n\n{home}\n",
        "docs/other.md": "# Other\n\n## 审批 and `run_id`\n",
        "README.md": "# Read me\n\n[Back](docs/other.md#审批-and-run_id)\n",
        "app.py": 'FENCE = """\n```\n<script>"""\n',
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize(
    ("home", "nav", "said"),
    [
        ("[a](gone.md)", "[index.md, other.md]", "docs/index.md links to gone.md"),
        ("![a](images/gone.png)", "[index.md, other.md]", "links to images/gone.png"),
        ("[a](../gone.py)", "[index.md, other.md]", "links to ../gone.py"),
        ("[a](other.md#gone)", "[index.md, other.md]", "anchor does not exist"),
        ("", "[index.md]", "Add docs/other.md to nav"),
        ("", "[index.md, other.md, {More: [gone.md]}]", "lists gone.md"),
    ],
)
def test_a_fault_stops_the_build(tmp_path, home, nav, said):
    with pytest.raises(BrokenSite, match=said):
        build(project(tmp_path, home, nav), tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_links_tables_and_lists_read_as_in_the_repository(tmp_path):
    home = (
        "[`app.py`](../app.py) [b](../README.md#read-me) `[c](gone.md)`\n\n"
        "| Type |\n|---|\n| `a \\| b` |\n\n```python\ntools[0](gone)\n```\n\n"
        "1. One\n\n   ```text\n   inside\n   ```\n\n2. Two\n   - nested"
    )
    build(project(tmp_path, home), site := tmp_path / "site")

    def article(name):
        return lxml.html.fromstring((site / name).read_text("utf-8")).find(".//article")

    links = article("index.html").xpath("p/a/@href")
    assert links == ["repository/app.py.html", "repository/README.md.html#read-me"]
    assert article("index.html").xpath(".//td/code/text()") == ["a | b"]
    one, two = article("index.html").xpath("ol/li")
    assert one.find(".//pre").text_content() == "inside\n"
    assert two.xpath("ul/li/text()") == ["nested"]
    source = article(links[0]).find(".//pre").text_content()
    assert source == (tmp_path / "app.py").read_text()


@pytest.fixture(params=["disk", "server"])
def address(request, site):
    if request.param == "disk":
        yield site.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.external
def test_search_finds_words_in_both_languages(address):
    from support.browser import chromium

    with chromium(light=True) as browser:
        page, asked = browser.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{address}/index.html")
        page.locator(".md-search__button").click()
        # In the pages, each Chinese word is in the middle of a sentence.
        wanted = {"idempotency_key": "reference/callwright", "助手": "zh/", "网页内容": "toolkit"}
        for query, found in wanted.items():
            page.get_by_role("combobox").fill("")
            page.locator("ol a[href*='h=']").first.wait_for(state="detached")
            page.get_by_role("combobox").fill(query)
            page.locator(f"ol a[href*='{found}'][href*='h=']").first.wait_for()
    assert [url for url in asked if not url.startswith((address, "blob:", "data:"))] == []
