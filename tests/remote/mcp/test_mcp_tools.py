"""Tool lists, results and policy."""

import asyncio
import json

import pytest
from support.mcp_servers import call, declared, events, plain, tools

from callwright.errors import ConfigError, ToolError
from callwright.messages import Media
from callwright.remote.mcp import MCP

HINTED = [
    declared("read", annotations={"readOnlyHint": True}),
    declared("put", annotations={"idempotentHint": True}),
    declared("send"),
]
PNG = {"type": "image", "mimeType": "image/png", "data": "iVBORw=="}
IMAGE = Media("image/png", "iVBORw==")


@pytest.fixture(scope="module")
def mcp():
    with MCP({"plain": plain(banner="Server listening on stdio {")}) as mcp:
        yield mcp


def text(value):
    return {"type": "text", "text": value}


def embedded(**contents):
    return {"type": "resource", "resource": {"uri": "file:///a", **contents}}


@pytest.mark.parametrize(
    ("content", "structured", "expected"),
    [
        ([], None, ""),
        ([text("a"), text("b")], None, "a\nb"),
        ([text("007")], {"result": "007"}, "007"),
        ([text("96")], {"result": 96}, 96),
        ([text("a file")], {"content": "a file"}, "a file"),
        ([text('{"id": 7}')], {"id": 7}, {"id": 7}),
        ([], {"id": 7}, {"id": 7}),
        ([text("3 found")], {"ids": [1, 2, 3]}, '3 found\n{"ids":[1,2,3]}'),
        ([PNG], {"content": [PNG]}, [IMAGE]),
        ([PNG], {"width": 1}, [IMAGE, '{"width":1}']),
        ([PNG | {"data": "data:image/png;base64,iVBO\nRw=="}], None, [IMAGE]),
        ([PNG | {"data": "i"}], None, "[image/png data that is not valid base64]"),
        (
            [{"type": "audio", "mimeType": "audio/wav", "data": "UklGRg=="}],
            None,
            [Media("audio/wav", "UklGRg==")],
        ),
        ([embedded(text="hi")], None, "Resource file:///a:\nhi"),
        ([embedded(blob="5L2g", mimeType="text/plain")], None, "Resource file:///a:\n你"),
        (
            [embedded(blob="AAAA", mimeType="application/zip")],
            None,
            "Resource file:///a:\n[3 bytes of application/zip, which a model cannot read]",
        ),
        (
            [{"type": "resource_link", "uri": "db://1", "name": "one"}],
            None,
            "Resource db://1 (one)",
        ),
    ],
)
def test_results(mcp, content, structured, expected):
    extra = {"structuredContent": structured} if structured else {}
    assert call(mcp, "reply", content=content, **extra) == expected


def test_any_property_name_reaches_the_server(mcp):
    arguments = {"context": 1, "self": None, "from": "北京", "a-b": [], "arguments": {}}
    assert json.loads(call(mcp, "echo", **arguments)) == arguments


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("reply", {"content": [], "isError": True}, "without saying why"),
        ("fail", {"code": -32602, "message": "No such city"}, "No such city"),
        # The SDK uses this code for a closed connection, but servers use it for anything.
        ("fail", {"code": -32000, "message": "Out of stock"}, "Out of stock"),
        ("echo", {"half": "\ud83d"}, "half a character"),
    ],
)
def test_errors_leave_the_connection_alone(mcp, tool, arguments, message):
    pid = call(mcp, "pid")
    with pytest.raises(ToolError, match=message) as caught:
        call(mcp, tool, **arguments)
    assert type(caught.value) is ToolError
    assert call(mcp, "pid") == pid


def test_pages_are_joined_and_the_list_is_reused_until_it_changes(tmp_path):
    log = tmp_path / "log"
    with MCP({"a": plain(page=4, log=log), "b": plain(tools=[declared("other")])}) as mcp:
        first = asyncio.run(mcp.list_tools())
        call(mcp, "echo")
        assert len(first) == 12
        assert asyncio.run(mcp.list_tools()) is first
        assert len(events(log, "tools/list")) == 3

        call(mcp, "grow", name="extra")
        second = asyncio.run(mcp.list_tools())
        assert [tool.name for tool in second[-2:]] == ["extra", "other"]
        assert second[-1] is first[-1]

        call(mcp, "grow", name="extra")  # Announced, but the same list.
        assert asyncio.run(mcp.list_tools()) is second


def test_a_server_that_stops_listing_keeps_its_known_tools(monkeypatch):
    monkeypatch.setattr("callwright.remote.mcp.tools._SECONDS_TO_REFRESH", 0.05)
    with MCP({"a": plain()}) as mcp:
        first = asyncio.run(mcp.list_tools())
        call(mcp, "grow", name="extra", options={"ignores": ["tools/list"]})
        assert asyncio.run(mcp.list_tools()) is first
        assert call(mcp, "echo") == "{}"


def test_endless_pages_are_refused():
    with MCP({"a": plain(endless=True)}) as mcp, pytest.raises(ConfigError, match="1000 pages"):
        tools(mcp)


def test_tools_can_be_picked_in_the_config():
    config = {
        "a": plain(tools=HINTED) | {"includeTools": ["read", "put"], "excludeTools": ["put"]},
        "b": plain(tools=HINTED) | {"disabledTools": ["read", "put"]},
    }
    with MCP(config) as mcp:
        found = [(tool.source, tool.name) for tool in asyncio.run(mcp.list_tools())]
    assert found == [("a", "read"), ("b", "send")]


def flagged(flag, **options):
    with MCP({"ours": plain(tools=HINTED), "theirs": plain(tools=HINTED)}, **options) as mcp:
        listed = asyncio.run(mcp.list_tools())
    return {f"{tool.source}/{tool.name}" for tool in listed if getattr(tool, flag)}


def test_hints_count_only_on_trusted_servers():
    assert flagged("repeatable") == set()
    assert flagged("repeatable", trust=["ours"]) == {"ours/read", "ours/put"}


def test_approval():
    theirs = {"theirs/read", "theirs/put", "theirs/send"}
    assert flagged("approval") == set()
    assert flagged("approval", approval=True, trust="ours") == {"ours/put", "ours/send", *theirs}
    named = flagged("approval", approval=["theirs", "ours/read"], trust="ours")
    assert named == {"ours/read", *theirs}


def test_a_misspelt_approval_is_refused():
    with pytest.raises(ConfigError, match=r"'sned'.*read, put, send"):
        flagged("approval", approval=["ours/sned"])
