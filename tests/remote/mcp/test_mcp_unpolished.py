"""Servers that stray from the protocol, over every transport."""

import json
from contextlib import contextmanager

import pytest
from support.mcp_servers import call, declared, events, listening, plain, tools

from callwright import Agent
from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import Media
from callwright.remote.mcp import MCP
from callwright.testing import Call, ScriptedModel

FORMS = ["json", "events", "gzip", "sse", "stdio", "2026"]
DISCOVERED = {
    "resultType": "complete",
    "supportedVersions": ["2026-07-28"],
    "capabilities": {"tools": {}, "resources": {}},
    "cacheScope": "private",
    "ttlMs": 0,
}
OK = {"type": "text", "text": "ok"}
NOTE = "ok\n[A block of an unknown or malformed kind: {}]"
PNG = "iVBORw0KGgoAAAAAAAAAAAAAAAAAAAAAAAAAAA=="


@contextmanager
def connected(form, config=None, **options):
    if form == "2026":
        options["results"] = {"server/discover": DISCOVERED, **options.get("results", {})}
    if form == "stdio":
        with MCP({"a": plain(**options) | (config or {})}) as mcp:
            yield mcp
        return
    with listening(plain(port=0, form=form, **options)) as server:
        entry = {"url": server.url, "type": "sse" if form == "sse" else "http"}
        with MCP({"a": entry | (config or {})}) as mcp:
            yield mcp


@pytest.fixture(scope="module", params=FORMS)
def mcp(request):
    with connected(request.param) as mcp:
        yield mcp


def answered(mcp, **fields):
    line = json.dumps({"jsonrpc": "2.0", "id": 0, **fields}).replace('"id": 0', '"id": ID', 1)
    return call(mcp, "raw", line=line)


def schema(**fields):
    return {"type": "object", **fields}


UNUSABLE = {
    "of_a_string": {"type": "string"},
    "a_word": "object",
    "a_list": [1],
    "odd_properties": schema(properties=["a"]),
    "odd_property": schema(properties={"a": "string"}),
    "odd_required": schema(required=[1]),
    "required_flag": schema(required=True),
    "lost_reference": schema(properties={"a": {"$ref": "#/no"}}),
}
MENDED = [
    {"name": "bare"},
    declared("null", inputSchema=None),
    declared("php", inputSchema=[]),
    declared("output", outputSchema="text"),
    declared("annotated", annotations="safe"),
    declared("described", description={"en": "x"}),
    declared("good"),
]
HARMLESS = [
    declared("untyped", inputSchema={}),
    declared("nullable", inputSchema={"type": ["object", "null"]}),
    declared("go", inputSchema=schema(properties=None, required=None)),
    declared("array_output", outputSchema={"type": "array"}),
    declared("cut", description="好\ud83d", icons="none", _meta=5),
]


@pytest.mark.parametrize("form", FORMS)
def test_a_bad_tool_is_left_out_or_mended_and_costs_no_other(form, caplog):
    nameless = [None, "tool", {"inputSchema": schema()}, declared(7), declared("")]
    unusable = [declared(name, inputSchema=given) for name, given in UNUSABLE.items()]
    listed = [declared("good"), *nameless, *unusable, *MENDED, *HARMLESS]
    with connected(form, tools=listed, page=9) as mcp:
        found = tools(mcp)
        assert found.keys() == {each["name"] for each in MENDED + HARMLESS}
        assert found["cut"].description == "好?"
        assert {call(mcp, name) for name in found} == {"{}"}
    assert caplog.text.count("it has no name") == len(nameless)
    for name in UNUSABLE:
        assert caplog.text.count(f"Leaving out '{name}'") == 1
    for each in MENDED:
        assert caplog.text.count(f"Mending '{each['name']}'") == 1


@pytest.mark.parametrize(
    "odd",
    [
        {"type": "strng"},
        {"type": 5},
        {"type": "string", "pattern": "("},
        {"type": "string", "pattern": "\\p{L}+"},
        {"type": "string", "minLength": "1"},
        {"type": "string", "required": True},
        {"type": "array", "items": "string"},
        {"type": "object", "properties": []},
        {"enum": "a"},
        {"anyOf": {}},
        {"$ref": 5},
        {"$ref": "#/properties/a"},
        {"description": ["a"]},
    ],
    ids=json.dumps,
)
def test_a_schema_that_does_not_compile_never_ends_a_run(odd):
    listed = [declared("odd", inputSchema=schema(properties={"a": odd})), declared("good")]
    script = [Call("odd", {"a": "x"}), Call("good"), lambda request: request.results[-1]]
    with connected("json", tools=listed) as mcp:
        assert Agent(ScriptedModel(script), tools=[mcp]).run("go x").text == "{}"


def test_the_config_may_name_a_tool_that_is_left_out():
    listed = [declared("bad", inputSchema={"type": "string"}), declared("good")]
    with connected("json", {"excludeTools": ["bad"]}, tools=listed) as mcp:
        assert list(tools(mcp)) == ["good"]


def test_mending_never_lifts_the_need_for_approval():
    destroys = {"destructiveHint": True}
    listed = [
        declared("beside_a_flaw", annotations=destroys | {"title": 5}),
        declared("as_text", annotations={"destructiveHint": "true"}),
        declared("unreadable", annotations={"destructiveHint": "sometimes"}),
        declared("may_write", annotations={"readOnlyHint": []}),
        declared("earlier", annotations=destroys),
        declared("earlier"),
        declared("later"),
        declared("later", annotations=destroys),
        declared("safe", annotations={"readOnlyHint": True, "openWorldHint": "?"}),
    ]
    with connected("json", tools=listed) as mcp:
        assert [name for name, tool in tools(mcp).items() if not tool.approval] == ["safe"]


def nested(depth):
    return [nested(depth - 1)] if depth else 1


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"content": [OK | {"text": "ok \ud83d"}]}, "ok ?"),
        ({"content": [OK | {"text": "\ude00😀\\ud83d"}]}, "?😀\\ud83d"),
        ({"structuredContent": {"\ud83d": ["\udc80"]}}, {"?": ["?"]}),
        ({"content": None}, ""),
        ({}, ""),
        (None, ""),
        ({"content": None, "structuredContent": {"n": 1}}, {"n": 1}),
        ({"content": [OK, {"type": "chart"}]}, NOTE.format('{"type":"chart"}')),
        ({"content": [OK, {"type": "image"}]}, NOTE.format('{"type":"image"}')),
        ({"content": [OK, {"type": "resource"}]}, NOTE.format('{"type":"resource"}')),
        ({"content": [None, OK, OK | {"text": None}, OK | {"text": [1]}]}, "ok\n[1]"),
        ({"content": [OK | {"annotations": {"priority": 9}}], "_meta": 1, "isError": None}, "ok"),
        ({"content": [{"type": "image", "data": PNG}]}, [Media("image/png", PNG)]),
        ({"content": ["a", {"text": "b"}, {"text": "c", "n": 1}]}, 'a\nb\n{"text":"c","n":1}'),
        ({"content": OK}, "ok"),
        ({"content": "ok", "isError": "false"}, "ok"),
        ({"content": [], "structuredContent": [1, 2]}, [1, 2]),
        ({"content": [OK], "structuredContent": "done"}, 'ok\n"done"'),
        ({"rows": 3}, {"rows": 3}),
        (5, "5"),
        ({"deep": nested(300)}, json.dumps({"deep": nested(300)})),
    ],
    ids=lambda value: json.dumps(value)[:40] if not isinstance(value, list) else "list",
)
def test_a_result_that_arrived_reaches_the_model(mcp, result, expected):
    assert answered(mcp, result=result) == expected


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"result": {"content": [OK | {"text": "no \ud83d"}], "isError": True}}, r"^no \?$"),
        ({"result": {"content": None, "isError": "true"}}, "without saying why"),
        ({"error": {"code": 1, "message": "no \ud83d"}}, r"error: no \?"),
        ({"error": "Out of stock"}, "error: Out of stock"),
        ({"error": {"code": "E_STOCK"}, "result": None}, "E_STOCK"),
        ({"error": {"code": -32600, "message": "Unknown city"}}, "Unknown city"),
        ({"error": {"code": -32700, "message": "Parse error"}}, "Parse error"),
    ],
)
def test_an_error_that_arrived_is_certain(mcp, fields, message):
    with pytest.raises(ToolError, match=message) as caught:
        answered(mcp, **fields)
    assert type(caught.value) is ToolError


def test_a_reply_needs_no_version_and_may_hold_a_raw_tab(mcp):
    assert call(mcp, "raw", line='{"id": ID, "error": null, "result": "a\tb"}') == "a\tb"


@pytest.mark.parametrize("form", ["json", "events"])
def test_only_what_is_no_reply_leaves_the_outcome_unknown(form, tmp_path):
    with connected(form, log=tmp_path / "log") as mcp:
        assert call(mcp, "raw", line='{"jsonrpc": "2.0", "id": ID,\n"result": {}}') == ""
        for line in ('{"jsonrpc": "2.0", "id": ID, "result": {"con', "<html>", ""):
            with pytest.raises(OutcomeUnknown):
                call(mcp, "raw", line=line)
        with pytest.raises(OutcomeUnknown, match="content type"):
            call(mcp, "echo", http_status=200, content_type="text/html")
    assert len(events(tmp_path / "log", "call")) == 4


@pytest.mark.parametrize("form", ["json", "stdio"])
def test_a_flawed_resource_is_read_too(form):
    results = {
        "resources/list": {"resources": [{"uri": "db://1", "name": "one"}]},
        "resources/read": {"contents": [{"text": "ok"}, {"uri": "db://1"}]},
    }
    with connected(form, offers={"resources": {}}, results=results) as mcp:
        assert call(mcp, "read_mcp_resource", uri="db://1") == NOTE.format('{"uri":"db://1"}')
