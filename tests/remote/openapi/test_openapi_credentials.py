"""Who is sent the program's credentials, and who never sees them."""

import random
from base64 import b64encode
from dataclasses import dataclass
from urllib.parse import quote

import pytest
from aiohttp import web
from support.openapi import api_at, call, document, finished, hang_up, one, parameter, redirect

from callwright import Agent, Injected, OpenAPI
from callwright.errors import ConfigError
from callwright.redaction import MASK, redact, register_secret
from callwright.testing import Call, ScriptedModel

KEY = "shop-key-4f1c9e77"
HEADERS = {"Authorization": f"Bearer {KEY}"}
SCHEMES = {
    "header": {"type": "apiKey", "in": "header", "name": "X-Shop"},
    "query": {"type": "apiKey", "in": "query", "name": "k"},
    "cookie": {"type": "apiKey", "in": "cookie", "name": "sid"},
    "basic": {"type": "http", "scheme": "Basic"},
    "bearer": {"type": "http", "scheme": "bearer"},
    "oauth": {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token"}}},
}


@dataclass
class User:
    token: str


def secured(paths, *ways, schemes=SCHEMES, **more):
    return document(paths, components={"securitySchemes": schemes}, security=list(ways), **more)


def test_keys_go_where_their_schemes_say_and_never_to_the_model(server):
    named = [parameter(each["name"], each["in"]) for each in SCHEMES.values() if "in" in each]
    paths = one("get", "/x", *named, parameter("q", "query", {}), parameter("c", "cookie"))
    keys = {place: f"{place}-a7c1d0e2" for place in ("header", "query", "cookie")}
    spec = secured(paths, {"bearer": []}, dict.fromkeys(keys, ()))
    api = OpenAPI(spec, base_url=server.url, credentials=keys)
    assert list(next(iter(api)).parameters["properties"]) == ["q", "c"]
    server.queued = [keys, web.json_response(keys, status=403)]
    for _ in range(2):
        said = call(api, {"q": "1", "c": "2"}).text
        assert said.count("[redacted]") == 3 and "a7c1d0e2" not in said
    assert server.last.target == f"/x?q=1&k={keys['query']}"
    assert server.last.headers["X-Shop"] == keys["header"]
    assert server.last.headers["Cookie"] == f"sid={keys['cookie']}; c=2"
    assert call(api, {"q": {"k": "mine"}}).is_error


@pytest.mark.parametrize(
    ("name", "value", "sent"),
    [
        ("basic", ("李", "pass:word1"), f"Basic {b64encode('李:pass:word1'.encode()).decode()}"),
        ("bearer", f"{KEY}\n", f"Bearer {KEY}"),
        ("oauth", KEY, f"Bearer {KEY}"),
    ],
)
def test_authorization_goes_only_to_operations_that_ask(server, name, value, sent):
    paths = one() | {"/open": {"get": {"operationId": "open", "security": []}}}
    api = OpenAPI(secured(paths, {name: []}), base_url=server.url, credentials={name: value})
    call(api), call(api, name="open")
    assert [seen.headers.get("Authorization") for seen in server.requests] == [sent, None]


@pytest.mark.parametrize(
    "settings",
    [
        {"credentials": {"nope": KEY}},
        {"credentials": {"basic": KEY}},
        {"credentials": {"header": None}},
        {"headers": {"X-Token": f"{KEY}\r\nX: 1"}},
        {"headers": lambda user: {}},
    ],
)
def test_wrong_credentials_are_refused_at_once_and_not_quoted(server, settings):
    with pytest.raises(ConfigError) as refusal:
        OpenAPI(secured(one()), base_url=server.url, **settings)
    assert KEY not in str(refusal.value)


def test_a_client_token_is_fetched_kept_and_renewed(server):
    spec, client = secured(one("post"), {"oauth": ["a", "b"]}), {"oauth": ("me", KEY)}
    api = OpenAPI(spec, base_url=server.url, credentials=client, approval=False)
    first, second = ({"access_token": f"token-9d2f-{n}", "expires_in": 600} for n in (1, 2))
    server.queued = [first, first, {}, web.Response(status=401), second]
    assert "token-9d2f" not in call(api).text
    assert [call(api).outcome for _ in range(2)] == ["ok", "ok"]
    targets = [seen.target for seen in server.requests]
    assert targets == ["/token", "/things", "/things", "/things", "/token", "/things"]
    assert server.requests[0].body == b"grant_type=client_credentials&scope=a+b"
    assert server.last.headers["Authorization"] == "Bearer token-9d2f-2"


def test_a_lost_token_leaves_no_doubt_about_the_write(server):
    spec, client = secured(one("post"), {"oauth": []}), {"oauth": ("me", KEY)}
    server.queued = [hang_up]
    result = call(OpenAPI(spec, base_url=server.url, credentials=client, approval=False))
    assert result.outcome == "error" and "may have" not in result.text


def test_each_owner_has_their_own_headers_after_a_pause(server, tmp_path):
    def headers(user: Injected[User]):
        return {"X-Token": user.token}

    def agent(**settings):
        api = api_at(
            server,
            one("post", "/x", parameter("X-Token", "header")),
            headers=headers,
            approval=True,
        )
        model = ScriptedModel(
            lambda r: r.results[-1] if r.results else Call("op", {"X-Token": "x"})
        )
        return Agent(model, tools=[api], journal=tmp_path / "runs.db", **settings)

    known = {"context": lambda owner: User(f"{owner}-token-81b3")}
    for owner, paused in [
        (owner, agent(**known).run("Go.", owner=owner)) for owner in ("li", "wu")
    ]:
        server.queued = [{"echo": f"{owner}-token-81b3"}]
        done = agent(**known).resume(paused.run_id, approve=[paused.pending[0].id])
        assert server.last.headers.getall("X-Token") == [f"{owner}-token-81b3"]
        assert "[redacted]" in done.text
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir() if file.is_file())
    assert b"[redacted]" in stored and b"token-81b3" not in stored


def test_a_run_without_its_user_stops_as_for_any_tool(server):
    def headers(user: Injected[User]): ...

    agent = Agent(ScriptedModel([Call("op", {})]), tools=[api_at(server, one(), headers=headers)])
    with pytest.raises(ConfigError, match="needs a User"):
        finished(agent)


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_redirect_is_followed_only_within_the_origin(server, other, method):
    spec = secured(one(method), {"query": []})
    settings = {"headers": HEADERS, "credentials": {"query": KEY}, "approval": False}
    server.queued = [redirect("/new", 307), redirect(f"{other.url}/far", 307)]
    result = call(OpenAPI(spec, base_url=server.url, **settings))
    assert (server.last.method, server.last.target) == (method.upper(), f"/new?k={KEY}")
    assert f"{other.url}/far" in result.text and not other.requests
    assert result.is_error == (method == "post")


def test_a_fetched_document_cannot_choose_the_host(server, other):
    url = f"{server.url}/docs/api.json"
    server.pages["/docs/api.json"] = document(one(), servers=[{"url": other.url}])
    with pytest.raises(ConfigError, match=f"pass base_url='{other.url}'"):
        OpenAPI(url, headers=HEADERS)
    call(OpenAPI(url, headers=HEADERS, base_url=other.url))
    assert "Authorization" in other.last.headers and "Authorization" not in server.last.headers

    server.pages["/docs/api.json"] = document(one(), servers=[{"url": "/v1"}])
    call(OpenAPI(url, headers=HEADERS))
    assert server.last.target == "/v1/things"
    assert all("Authorization" in seen.headers for seen in server.requests[-2:])


def test_a_fetched_document_cannot_choose_who_gets_the_clients_secret(server, other):
    oauth = {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": f"{other.url}/t"}}}
    server.pages["/api"] = secured(one(), {"oauth": []}, schemes={"oauth": oauth})
    with pytest.raises(ConfigError, match="origins="):
        OpenAPI(f"{server.url}/api", credentials={"oauth": ("me", KEY)})
    other.pages["/t"] = {"access_token": "token-5e6a7b8c"}
    call(OpenAPI(f"{server.url}/api", credentials={"oauth": ("me", KEY)}, origins=[other.url]))
    assert server.last.headers["Authorization"] == "Bearer token-5e6a7b8c"


def test_an_operations_own_server_gets_credentials_only_if_listed(server, other):
    spec = document(one(servers=[{"url": other.url}]), servers=[{"url": server.url}])
    assert "origins=" in call(OpenAPI(spec, base_url=server.url, headers=HEADERS)).text
    call(OpenAPI(spec, headers=HEADERS))
    call(OpenAPI(spec, headers=HEADERS, origins=[other.url]))
    assert ["Authorization" in seen.headers for seen in other.requests] == [False, True]


def test_base_url_replaces_the_main_host_in_an_operations_own_server(server, other):
    spec = document(one(servers=[{"url": f"{other.url}/v2"}]), servers=[{"url": f"{other.url}/v1"}])
    call(OpenAPI(spec, base_url=f"{server.url}/v1"))
    assert server.last.target == "/v2/things" and not other.requests


def test_a_host_is_enough_where_the_document_gives_a_path(server):
    call(OpenAPI(document(one(), servers=[{"url": "/v3"}]), base_url=f"{server.url}?tenant=a"))
    assert server.last.target == "/v3/things?tenant=a"


def test_a_document_with_no_server_needs_base_url():
    with pytest.raises(ConfigError, match="Give base_url"):
        OpenAPI(document(one()))


def test_an_echoed_address_does_not_show_its_key(server, other):
    async def echo(http):
        return web.json_response({"self": http.raw_path})

    async def away(http):
        return redirect(f"{other.url}/login?next={quote(http.raw_path, safe='')}")

    spec = secured(one(), {"query": []})
    api = OpenAPI(spec, base_url=server.url, credentials={"query": "Ab3/x+Yz9QwErTy12345=="})
    server.queued = [echo, away]
    assert f'/things?k={MASK}"' in call(api).text
    assert f'%2Fthings%3Fk%3D{MASK}"' in call(api).text


def test_a_key_is_masked_however_it_is_escaped():
    chance = random.Random(1)
    for _ in range(200):
        register_secret(key := "".join(chance.choices("xyzXYZ/+=~ :钥", k=20)))
        spelt = "".join(
            chance.choice(
                [each, *("".join(form % b for b in each.encode()) for form in ("%%%02x", "%%%02X"))]
            )
            if each.isascii()
            else quote(each)
            for each in key
        )
        for _ in range(3):
            assert redact(f"%E4%B8%AD 5%?k={spelt}&a=%2F") == f"%E4%B8%AD 5%?k={MASK}&a=%2F"
            spelt = quote(spelt, safe=chance.choice(["", "/", "/="]))


@pytest.mark.parametrize(
    ("name", "value", "masked"),
    [
        ("appSign", "ffffeeee1234", True),
        ("sid", "83921174", True),
        ("X-Gateway", "9f2c41d07be35a68", True),
        ("X-Gateway", "5d1c0a7e-3b1f-4c55-9e0a-7f3b2c1d9e88", True),
        ("X-Tenant-Id", "7a1c0a7e-3b1f-4c55-9e0a-7f3b2c1d9e11", False),
        ("X-Company", "ContosoProduction2024", False),
        ("X-Sign-Type", "HMAC-SHA256", False),
        ("X-Api-Version", "2022-11-28", False),
        ("Accept-Language", "zh-Hans-CN", False),
    ],
)
def test_an_echoed_header_is_masked_if_it_seems_a_key(server, name, value, masked):
    server.queued = [[value]]
    said = call(api_at(server, one(), headers={name: value})).text
    assert said == f'["{MASK if masked else value}"]'
