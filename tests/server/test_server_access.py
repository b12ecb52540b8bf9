import asyncio
import socket

import httpx2
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from support.agents import serving
from support.servers import running
from support.serving import site, user

from callwright import Agent, Injected
from callwright.errors import ConfigError
from callwright.server import create_app
from callwright.server.access import MAX_BODY_BYTES, safe_file
from callwright.testing import Call

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


def status(s, path="/v1/models", **headers):
    return s.http.get(path, headers=headers).status_code


def test_all_but_health_needs_a_token():
    with site([], app={"tokens": {"ann": "token-of-ann"}}) as s:
        assert s.http.get("/health").json() == {"status": "ok"}
        assert status(s, authorization="bearer token-of-ann") == 200
        for wrong in ("Bearer token-of-an", "Bearer", "token-of-ann", "Basic token-of-ann"):
            assert status(s, authorization=wrong) == 401
        for path in ("/mcp", "/v1/chat/completions", "/a2a/agent", "/api/watch", "/health"):
            assert s.http.post(path, json=PING).status_code == 401


def test_runs_and_injected_values_belong_to_the_tokens_owner(tmp_path):
    class Account(str):
        pass

    def whoami(account: Injected[Account]) -> str:
        return account

    tokens = {"ann": "token-of-ann-1", "bo": "token-of-bo-2"}
    app = {"tokens": tokens, "context": Account, "journal": tmp_path / "j.db"}
    with site(lambda r: "".join(r.results) or Call("whoami"), tools=[whoami], app=app) as s:
        for owner, token in tokens.items():
            headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": "same"}
            assert s.said(f"I have {token}", extra_headers=headers) == owner
        assert [run.owner for run in s.runs()] == ["bo", "ann"]
    assert not any(
        b"token-of" in file.read_bytes() for file in tmp_path.glob("j.db*") if file.is_file()
    )


def test_without_tokens_only_local_names_and_pages_are_served():
    with site([]) as s:
        for host in ("localhost:1", "127.0.0.1", "[::1]:80", "LOCALHOST"):
            assert status(s, host=host) == 200
        for host in ("other.example", "localhost.other.example", "[", ""):
            assert status(s, host=host) == status(s, "/health", host=host) == 403
        assert status(s, origin=s.url) == 200
        for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
            assert status(s, origin=origin) == 403
        # uvicorn takes a local proxy's word for who is calling.
        assert status(s, **{"x-forwarded-for": "203.0.113.9"}) == 403


def test_listed_hosts_and_their_pages_are_served():
    token = {"authorization": "Bearer t"}
    with site([], app={"tokens": "t"}) as s:
        assert status(s, host="any.example", **token) == 200
        assert status(s, origin="https://chat.example", **token) == 403
    with site([], app={"tokens": "t", "hosts": ["api.example", "https://Chat.example:3000"]}) as s:
        assert status(s, host="api.example:443", **token) == 200
        assert status(s, host="any.example", **token) == 403
        for origin, expected in {"https://chat.example": 200, "https://chatxexample": 400}.items():
            asking = {"origin": origin, "access-control-request-method": "POST"}
            assert s.http.options("/mcp", headers=asking).status_code == expected
        reply = s.http.get("/v1/models", headers={"origin": "https://chat.example", **token})
        assert reply.status_code == 200
        assert reply.headers["access-control-allow-origin"] == "https://chat.example"


def test_listing_a_host_lets_nobody_in_without_a_token():
    with pytest.raises(ConfigError, match=r"api\.example .* needs a token"):
        create_app(Agent("local"), journal=":memory:", hosts=["localhost", "api.example"])
    with site([], app={"hosts": "localhost"}) as s:
        assert status(s, origin="http://localhost:3000") == 200
        assert status(s, **{"x-forwarded-for": "203.0.113.9"}) == 403


def test_a_large_body_is_refused_whether_declared_or_not():
    with site([]) as s:
        with socket.create_connection(("127.0.0.1", httpx2.URL(s.url).port)) as connection:
            head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_BODY_BYTES + 1}"
            connection.sendall(f"{head}\r\n\r\n".encode())
            assert connection.recv(100).startswith(b"HTTP/1.1 413")
        chunks = (b" " * 2**20 for _ in range(33))
        assert "over 32 MB" in s.http.post("/v1/chat/completions", content=chunks).text


@pytest.mark.parametrize("with_lifespan", [False, True])
def test_the_app_can_be_mounted(with_lifespan):
    with serving(["Hello."]) as (agent, _):
        app = create_app(agent, journal=":memory:", tokens="t")
        outer = Starlette(
            routes=[Mount("/ai", app)], lifespan=app.lifespan if with_lifespan else None
        )
        with running(outer) as url, httpx2.Client(base_url=f"{url}/ai", timeout=60) as http:
            assert [http.get(p).status_code for p in ("/health", "/v1/models")] == [200, 401]
            http.headers["authorization"] = "Bearer t"
            assert (
                "Hello." in http.post("/v1/chat/completions", json={"messages": [user("hi")]}).text
            )
            assert '"result":{}' in http.post("/mcp", json=PING).text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tokens": [""]}, "A token is"),
        ({"tokens": {"ann": None}}, "A token is"),
        ({"tokens": ["密码"]}, "ASCII"),
        ({"tokens": {"ann": "t", "bo": "t"}}, "same token"),
        ({"hosts": ["*"]}, "whole name"),
        ({"max_runs": 0}, "1 or more"),
        ({"tools": [Agent("ollama:m")]}, "both named 'agent'"),
    ],
)
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(ConfigError, match=cause):
        create_app(Agent("ollama:m"), journal=":memory:", **options)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ((b"x", "C:\\docs\\报告.pdf"), ("报告.pdf", b"x")),
        ((b"x", 'a"\n>', "application/pdf"), ("a___.pdf", b"x")),
        (("data:text/plain;charset=utf-8,%E4%BD%A0",), ("file.txt", "你".encode())),
        (("data:text/csv;base64,YW\nI",), ("file.csv", b"ab")),
        (("data:;base64,-_8=", "b.bin"), ("b.bin", b"\xfb\xff")),
    ],
)
def test_files_become_a_name_and_bytes(given, expected):
    assert asyncio.run(safe_file(*given)) == expected


@pytest.mark.parametrize(
    "source", ["a.txt", "file:///a.txt", "data:;base64,!", "data:,", "http://"]
)
def test_other_sources_are_refused(source):
    with pytest.raises(ConfigError):
        asyncio.run(safe_file(source))
