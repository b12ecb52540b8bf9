"""MCP tools in real runs."""

import asyncio

from support.agents import last_result, serving
from support.mcp_servers import declared, events, plain
from support.waiting import wait_for

from callwright.remote.mcp import MCP
from callwright.testing import Call


def test_the_same_name_on_two_servers():
    def call_both(request):
        return [Call(name, {}) for name in request.tools]

    lookup = [declared("lookup.v2" + "x" * 60)]
    config = {"crm": plain(tools=lookup, says="crm"), "知识库": plain(tools=lookup, says="wiki")}
    with MCP(config) as mcp, serving([call_both, "done"], tools=[mcp]) as (agent, server):
        assert agent.run("Look it up").text == "done"
    first, last = server.requests
    assert first.tools[0].startswith("crm") and all(len(name) <= 64 for name in first.tools)
    assert last.results == ["crm{}", "wiki{}"]


def test_sync_and_async_runs_share_a_connection():
    with (
        MCP({"a": plain()}) as mcp,
        serving([Call("pid"), last_result] * 3, tools=[mcp]) as (agent, _),
    ):
        pids = {agent.run("pid?").text, *(asyncio.run(agent.arun("pid?")).text for _ in range(2))}
    assert len(pids) == 1 and pids.pop().isdigit()


def test_a_tool_added_in_mid_run_can_be_called():
    script = [Call("grow", {"name": "extra"}), Call("extra", {"context": 1}), last_result]
    with MCP({"a": plain()}) as mcp, serving(script, tools=[mcp]) as (agent, server):
        assert agent.run("Grow").text == '{"context": 1}'
    assert ["extra" in request.tools for request in server.requests] == [False, True, True]


def test_a_call_that_crashed_its_server_is_not_repeated(tmp_path):
    log = tmp_path / "log"
    script = [Call("crash"), Call("echo"), last_result]
    with MCP({"a": plain(log=log)}) as mcp, serving(script, tools=[mcp]) as (agent, server):
        assert agent.run("Crash").text == "{}"
    assert "may or may not have acted" in server.requests[1].results[0]
    assert events(log, "call") == ["call crash", "call echo"]


def test_a_slow_call_times_out_and_is_cancelled(tmp_path):
    log = tmp_path / "log"
    script = [Call("hang"), last_result]
    with MCP({"a": plain(log=log)}, timeout=0.5) as mcp, serving(script, tools=[mcp]) as (agent, _):
        assert "0.5" in agent.run("Wait").text
        wait_for(lambda: events(log, "notifications/cancelled"))


def test_a_call_waits_for_approval(tmp_path):
    log = tmp_path / "log"
    script = [Call("echo"), last_result]
    with (
        MCP({"a": plain(log=log)}, approval=["a/echo"]) as mcp,
        serving(script, tools=[mcp]) as (agent, _),
    ):
        paused = agent.run("Echo")
        assert (paused.status, events(log, "call")) == ("paused", [])
        assert agent.resume(paused.run_id, approve=[paused.pending[0].id]).text == "{}"
    assert events(log, "call") == ["call echo"]


def test_an_image_reaches_the_model():
    image = {"type": "image", "mimeType": "image/png", "data": "iVBORw=="}
    script = [Call("reply", {"content": [image]}), "seen"]
    with MCP({"a": plain()}) as mcp, serving(script, tools=[mcp]) as (agent, server):
        agent.run("Look")
    assert "data:image/png;base64,iVBORw==" in str(server.requests[1].messages)
