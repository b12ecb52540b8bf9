"""The proxy variables mean the same for models, MCP servers and A2A agents."""

from base64 import b64encode

import pytest
from support.wire import KINDS, as_if_distant, serving, use, without_proxies

from callwright.errors import CallwrightError, ConfigError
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
    with pytest.raises(ConfigError, match="HTTP_PROXY is not a proxy's address") as caught:
        use(kind, servers[1].url)
    assert "cret" not in str(caught.value)


@pytest.mark.parametrize("kind", KINDS)
def test_a_proxy_that_refuses_is_named(kind, servers, monkeypatch):
    proxy, server = servers
    monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    with pytest.raises(CallwrightError, match=r"HTTPS_PROXY|proxy variables"):
        use(kind, f"https://{server.address}")
