"""Only the decision function sees outside addresses. Every fetch goes to a server started here."""

import asyncio
import gzip
from asyncio import run
from ipaddress import IPv4Address, IPv6Address

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st
from standins import HttpServer
from support.toolkit import no_real_services, refusal, seeded  # noqa: F401

from callwright.errors import ConfigError
from callwright.toolkit.guard import MAX_REDIRECTS, Blocked, fetch, is_allowed, networks


def redirect(location):
    return web.Response(status=302, headers={"Location": location})


@pytest.fixture
def site():
    with HttpServer({"/": "hello"}) as server:
        yield server


@pytest.mark.parametrize(
    "addresses",
    [
        "127.0.0.1 127.255.0.3 0.0.0.0 ::1 ::",
        "10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 198.18.0.1 fd12::1 fec0::1",
        "169.254.1.1 fe80::1 fe80::1%eth0 192.0.0.100",
        "224.0.0.1 255.255.255.255 240.0.0.1 ff0e::1",
        "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1",
        "localhost 2130706433 127.1 0x7f.0.0.1 010.0.0.1",
    ],
)
def test_decision_refuses_all_but_public_addresses(addresses):
    assert [address for address in addresses.split() if is_allowed(address)] == []


def test_decision_passes_public_and_listed_addresses():
    assert all(map(is_allowed, ["1.2.3.4", "172.32.0.1", "2400:1::1", "64:ff9b::1.2.3.4"]))
    listed = networks(["10.1.0.0/16", "::1"])
    assert all(is_allowed(a, listed) for a in ["10.1.2.3", "::ffff:10.1.2.3", "::1"])
    assert not is_allowed("10.2.0.1", listed)
    with pytest.raises(ConfigError, match="intranet"):
        networks(["intranet"])


@seeded
@given(st.integers(0, 2**32 - 1))
def test_wrapping_an_address_in_ipv6_does_not_change_the_decision(number):
    ip = IPv4Address(number)
    wrapped = [f"::ffff:{ip}", f"64:ff9b::{ip}", str(IPv6Address(0x2002 << 112 | number << 80))]
    assert {is_allowed(address) for address in wrapped} == {is_allowed(str(ip))}


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "a.b@127.0.0.1"])
def test_loopback_is_refused_before_any_request(site, host):
    with pytest.raises(Blocked, match="private or local"):
        run(fetch(f"http://{host}:{site.port}/"))
    assert site.requests == []


@pytest.mark.parametrize("host", ["2130706433", "127.1", "0x7f.0.0.1"])
def test_other_spellings_of_loopback_get_nowhere(site, host):
    assert refusal(fetch(f"http://{host}:{site.port}/"))
    assert site.requests == []


def test_a_name_is_judged_by_the_address_it_resolves_to(site):
    assert (
        run(fetch(f"http://localhost:{site.port}/", allow_private=["127.0.0.1"])).body == b"hello"
    )


def test_each_redirect_is_checked(site):
    with HttpServer({"/": "inner"}, host="127.0.0.2") as inner:
        site.pages |= {"/a": redirect("/b"), "/b": redirect(f"{inner.url}/")}
        with pytest.raises(Blocked, match=r"127\.0\.0\.2"):
            run(fetch(f"{site.url}/a", allow_private=["127.0.0.1"]))
        assert len(site.requests) == 2 and inner.requests == []
        fetched = run(fetch(f"{site.url}/a", allow_private=True))
        assert fetched == (b"inner", "text/html; charset=utf-8", f"{inner.url}/")


def test_a_proxy_variable_does_not_route_around_the_guard(site, monkeypatch):
    with HttpServer({"/": "proxied"}) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert run(fetch(site.url, allow_private=True)).body == b"hello"
    assert proxy.requests == []


def test_only_web_addresses_are_fetched(site, tmp_path):
    (tmp_path / "a.txt").write_text("x")
    local = (tmp_path / "a.txt").as_uri()
    for url in (local, f"ws://127.0.0.1:{site.port}/", "http://", "http://[", ""):
        assert "not a web address" in refusal(fetch(url, allow_private=True))
    site.pages["/"] = redirect(local)
    assert "no web address" in refusal(fetch(site.url, allow_private=True))


def test_redirect_loop(site):
    site.pages["/"] = redirect("/")
    assert "redirected over" in refusal(fetch(site.url, allow_private=True))
    assert len(site.requests) == MAX_REDIRECTS + 1


def endless(chunk, pause):
    async def handler(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(chunk)
            await asyncio.sleep(pause)

    return handler


@pytest.mark.parametrize(
    "page",
    [
        "x" * 10_001,
        endless(b"x" * 1000, 0),
        web.Response(body=gzip.compress(bytes(5_000_000)), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["declared", "endless", "compressed"],
)
def test_size_limit(site, page):
    site.pages["/"] = page
    assert "over 10,000 bytes" in refusal(fetch(site.url, allow_private=True, max_bytes=10_000))


def test_time_limit_covers_a_trickling_body(site):
    site.pages["/"] = endless(b"x", 0.01)
    assert "within 0.3 seconds" in refusal(fetch(site.url, allow_private=True, timeout=0.3))


def test_failures_are_named(site):
    async def cut_off(request):
        request.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nhalf")
        request.transport.close()
        return web.Response()

    site.pages["/cut"] = cut_off
    assert "HTTP 404" in refusal(fetch(f"{site.url}/absent", allow_private=True))
    assert "cut off" in refusal(fetch(f"{site.url}/cut", allow_private=True))
    assert "TLS" in refusal(fetch(site.url.replace("http", "https"), allow_private=True))


def test_only_text_keeps_its_charset(site):
    site.pages["/"] = web.Response(body=b"1", headers={"Content-Type": "Image/PNG; charset=UTF-8"})
    assert run(fetch(site.url, allow_private=True)).mime == "image/png"
