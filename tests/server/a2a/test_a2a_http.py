"""Addresses, the card's versions, content types and the shape of refusals."""

import base64
import json

import httpx
import pytest
from a2a import types
from a2a.compat.v0_3 import types as old
from google.protobuf.json_format import ParseDict, ParseError
from starlette.applications import Starlette
from starlette.routing import Mount
from support.servers import running

from callwright import Agent
from callwright.server import access
from callwright.server.app import create_app
from callwright.testing import ScriptedModel

V1 = {"A2A-Version": "1.0"}
CARD = "/.well-known/agent-card.json"


def sending(part=None):
    message = {"role": "ROLE_USER", "parts": [part or {"text": "hi"}]}
    return {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}


@pytest.fixture(scope="module", params=["", "/my"])
def http(request):
    agents = [
        Agent(ScriptedModel(lambda _, n=name: f"I am {n}"), name=name) for name in ("a", "b/")
    ]
    app = create_app(agents, journal=":memory:", tokens="t1")
    outer = Starlette(routes=[Mount(request.param, app)], lifespan=app.lifespan)
    options = {"headers": {"Authorization": "Bearer t1"}, "trust_env": False, "timeout": 60}
    with running(outer) as url, httpx.Client(base_url=url + request.param, **options) as client:
        yield client


@pytest.mark.parametrize(("path", "name"), [("a/", "a"), ("b%2F", "b/"), ("b%2F/", "b/")])
def test_a_slash_may_follow_an_agents_address(http, path, name):
    task = http.post(f"/a2a/{path}", json=sending(), headers=V1).json()["result"]["task"]
    assert task["artifacts"][0]["parts"] == [{"text": f"I am {name}"}]
    assert http.get(f"/a2a/{path}{CARD}").json()["name"] == name


def test_a_slash_may_follow_every_other_route(http):
    for path in (CARD, f"/a2a/a{CARD}", "/v1/models", "/v1/models/a"):
        assert http.get(f"{path}/").json() == http.get(path).raise_for_status().json()
    assert http.get("/health/", headers={"Authorization": ""}).status_code == 200
    assert http.get("/v1/models/", headers={"Authorization": ""}).status_code == 401
    assert http.get("/").headers["content-type"].startswith("text/html")
    chat = {"model": "a", "messages": [{"role": "user", "content": "hi"}]}
    assert "I am a" in http.post("/v1/chat/completions/", json=chat).text
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    accept = {"Accept": "application/json, text/event-stream"}
    assert "inputSchema" in http.post("/mcp/", json=listing, headers=accept).text


def test_the_card_is_written_in_the_version_asked_for(http):
    for reply in (http.get(CARD, headers=V1), http.get(CARD, params=V1)):
        assert ParseDict(reply.json(), types.AgentCard()).security_requirements
        assert "A2A-Version" in reply.headers["vary"]
    for reply in (http.get(CARD), http.get(CARD, headers={"A2A-Version": "0.3"})):
        assert old.AgentCard.model_validate(reply.json()).url.endswith("/a2a/a")
        assert "A2A-Version" in reply.headers["vary"]
        with pytest.raises(ParseError):
            ParseDict(reply.json(), types.AgentCard())


@pytest.mark.parametrize(
    ("kind", "code"),
    [
        ("text/plain", -32005),
        ("application/xml", -32005),
        ("Application/JSON; charset=utf-8", None),
        ("application/a2a+json", None),
        ("application/x-www-form-urlencoded", None),
    ],
)
def test_a_wrong_content_type_is_named(http, kind, code):
    reply = http.post("/a2a/a", content=json.dumps(sending()), headers=V1 | {"Content-Type": kind})
    assert reply.json().get("error", {}).get("code") == code


def test_a_file_of_an_unreadable_kind_is_a_wrong_content_type(http):
    part = {"raw": base64.b64encode(bytes(range(9)) * 9).decode(), "filename": "a.bin"}
    assert http.post("/a2a/a", json=sending(part), headers=V1).json()["error"]["code"] == -32005


def test_refusals_have_their_protocols_shape(http, monkeypatch):
    refused = [(404, http.post("/a2a/nobody/", json=sending())), (405, http.get("/a2a/a"))]
    for path in ("/a2a/a", "/mcp"):
        refused.append((401, http.post(path, json={}, headers={"Authorization": ""})))
        refused.append((403, http.post(path, json={}, headers={"Origin": "http://localhost:1"})))
    monkeypatch.setattr(access, "MAX_BODY_BYTES", 10)
    refused.append((413, http.post("/a2a/a", json=sending())))
    for status, reply in refused:
        assert reply.status_code == status
        assert old.JSONRPCErrorResponse.model_validate(reply.json()).error.code == -32600
        assert reply.json()["jsonrpc"] == "2.0"
    assert http.get("/v1/models/nobody").json()["error"]["type"] == "invalid_request_error"
