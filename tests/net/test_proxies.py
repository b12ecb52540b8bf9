"""The proxy variables mean the same for every client."""

import asyncio
from base64 import b64encode

import pytest
from support.wire import KINDS, as_if_distant, serving, use, without_proxies

from callwright.errors import CallwrightError, ConfigError, ToolError
from callwright.net.download import download
from callwright.net.proxies import choose


@pytest.fixture
def servers(monkeypatch):
    without_proxies(monkeypatch)
    as_if_distant(monkeypatch)
    with serving() as proxy, serving("127.0.0.2") as server:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        yield proxy, server


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("listed", "direct"),
    [("127.0.0.2:{port}", True), ("a.test, 127.0.0.0/8", True), ("127.0.0.2:1,10.0.0.0/8", False)],
)
def test_no_proxy_takes_ports_and_ranges(kind, listed, direct, servers, monkeypatch):
    proxy, server = servers
    monkeypatch.setenv("NO_PROXY", listed.format(port=server.server_port))
    assert "done" in use(kind, server.url)
    assert (bool(server.heads), bool(proxy.heads)) == (direct, not direct)


@pytest.mark.parametrize(
    ("listed", "url", "direct"),
    [
        ("a.test:443", "https://api.A.test/v1", True),
        ("a.test:443", "http://a.test/v1", False),
        ("*.a.test", "http://api.a.test", True),
        (".a.test:8000", "http://api.a.test:8000", True),
        ("a.test", "http://nota.test", False),
        ("b.test *", "http://a.test", True),
        ("https://a.test", "https://a.test", True),
        ("https://a.test", "http://a.test", False),
        ("[fd00::1]:8000", "http://[fd00::1]:8000", True),
        ("fd00::/8", "http://[fd00::1]", True),
        ("fd00::/8,10.0.0.0/99,:,", "http://10.0.0.1", False),
    ],
)
def test_the_spellings_of_no_proxy(listed, url, direct, monkeypatch):
    without_proxies(monkeypatch)
    monkeypatch.setenv("ALL_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", listed)
    assert choose(url) == (None if direct else "http://proxy.test:3128")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("password", ["pa#ss", "12#a/b?c@d:[e]%", "密码é"])
def test_a_proxys_password_may_hold_any_character(kind, password, servers, monkeypatch):
    proxy, server = servers
    monkeypatch.setenv("HTTP_PROXY", f"http://me:{password}@{proxy.address}")
    assert "done" in use(kind, server.url)
    login = b64encode(f"me:{password}".encode()).decode()
    assert {head["Proxy-Authorization"] for head in proxy.heads} == {f"Basic {login}"}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("written", ["http://me:se#cret@127.0.0.1:port", "ftp://127.0.0.1"])
def test_an_unreadable_proxy_is_named(kind, written, servers, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", written)
    error = ToolError if kind == "service" else ConfigError
    with pytest.raises(error, match="HTTP_PROXY is not a proxy's address") as caught:
        use(kind, servers[1].url)
    assert "cret" not in str(caught.value)


@pytest.mark.parametrize("kind", KINDS)
def test_a_proxy_that_refuses_is_named(kind, servers, monkeypatch):
    proxy, server = servers
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    with pytest.raises(CallwrightError, match=r"HTTPS_PROXY|proxy variables"):
        use(kind, f"https://{server.address}")


@pytest.mark.parametrize("kind", KINDS)
def test_no_loopback_address_goes_through_a_proxy(kind, monkeypatch):
    without_proxies(monkeypatch)
    with serving() as proxy, serving("127.0.0.2") as server:
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        assert "done" in use(kind, server.url)
    assert server.heads and not proxy.heads


def test_a_download_chooses_its_proxy_anew_after_a_redirect(servers):
    proxy, server = servers
    with serving() as near:
        assert asyncio.run(download(f"{near.url}/?to={server.url}/a.txt", 100)) == b'"done"'
    assert (len(near.heads), len(proxy.heads), len(server.heads)) == (1, 1, 0)


def test_the_hub_names_an_unreadable_proxy_before_it_asks(servers, monkeypatch, tmp_path):
    hub = pytest.importorskip("callwright.models.local.hub")
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", servers[1].url)
    monkeypatch.setattr("huggingface_hub.model_info", lambda *_, **__: pytest.fail("It asked."))
    monkeypatch.setenv("HTTP_PROXY", "http://me:se#cret@127.0.0.1:port")
    with pytest.raises(ConfigError, match="HTTP_PROXY is not a proxy's address"):
        hub.fetch("a/b", "", tmp_path)
