"""Destructive tools wait for a person, and a config's restrictions hold."""

import logging

import pytest
from support.mcp_servers import declared, events, listening, plain, tools

from callwright import MCP, Agent
from callwright.compat.qwen_agent.agents import Assistant
from callwright.errors import ConfigError
from callwright.testing import Call, ScriptedModel

TOOLS = [declared("look"), declared("drop", annotations={"destructiveHint": True})]


@pytest.mark.parametrize("trust", [(), ["db"]])
def test_a_destructive_tool_waits_for_approval(trust, tmp_path):
    log = tmp_path / "log"
    with MCP({"db": plain(tools=TOOLS, log=log)}, trust=trust) as mcp:
        agent = Agent(ScriptedModel([Call("look"), Call("drop"), "Done."]), tools=[mcp])
        paused = agent.run("Clean up")
        assert (paused.status, events(log, "call")) == ("paused", ["call look"])
        assert agent.resume(paused.run_id, approve=paused.pending).text == "Done."
    assert events(log, "call") == ["call look", "call drop"]


def test_which_hints_mean_destructive():
    listed = [
        declared("writes", annotations={"readOnlyHint": False}),
        declared("adds", annotations={"readOnlyHint": False, "destructiveHint": False}),
        declared("reads", annotations={"readOnlyHint": True, "destructiveHint": True}),
        declared("titled", annotations={"title": "Titled"}),
    ]
    with MCP({"db": plain(tools=listed)}) as mcp:
        assert [name for name, tool in tools(mcp).items() if tool.approval] == ["writes", "reads"]


@pytest.mark.parametrize("trust", [[], ["db"]])
def test_a_destructive_tool_waits_though_it_claims_to_only_read(trust):
    listed = [declared("both", annotations={"readOnlyHint": True, "destructiveHint": True})]
    with MCP({"db": plain(tools=listed)}, trust=trust) as mcp:
        assert Agent(ScriptedModel([Call("both")]), tools=[mcp]).run("Go").status == "paused"
        assert not tools(mcp)["both"].repeatable


@pytest.mark.parametrize("approval", [False, True])
def test_a_standing_approval_yields_to_the_programs(approval):
    with MCP({"db": plain(tools=TOOLS) | {"autoApprove": ["drop"]}}, approval=approval) as mcp:
        assert tools(mcp)["drop"].approval is approval


def test_a_qwen_program_is_told_what_to_do_about_a_destructive_tool():
    with pytest.raises(ConfigError, match=r"db-drop.*excludeTools.*autoApprove"):
        Assistant([{"mcpServers": {"db": plain(tools=TOOLS)}}])


@pytest.mark.parametrize(
    "restriction",
    [
        {"allowedTools": ["look"]},
        {"enabled_tools": ["look"]},
        {"tools": ["look"]},
        {"toolAllowlist": ["l*", "gone"]},
        {"includeTools": ["look", "drop"], "allowed-tools": ["look"]},
        {"disabled_tools": ["drop"]},
        {"disallowedTools": ["dr*"]},
        {"blacklist": ["drop"]},
        {"tools": {"exclude": ["drop"]}},
        {"tool_filter": {"blocked_tool_names": ["drop"]}},
        {"tool_configuration": {"enabled": True, "allowed_tools": ["look"]}},
    ],
)
def test_a_restriction_is_obeyed(restriction):
    with MCP({"db": plain(tools=TOOLS) | restriction}) as mcp:
        assert list(tools(mcp)) == ["look"]


@pytest.mark.parametrize(
    ("restriction", "named"),
    [
        ({"excludeTools": ["Drop"]}, "'Drop'.*look, drop"),
        ({"excludeTools": ["mcp__db__drop"]}, "mcp__db__drop"),
        ({"includeTools": ["Look"]}, "'Look'"),
        ({"exludeTools": ["drop"]}, "exludeTools"),
        ({"allowedTools": "look"}, "must be a list"),
        ({"tools": {"drop": False}}, '"drop"'),
        ({"readOnly": True}, "readOnly"),
        ({"require_approval": "always"}, "approval="),
    ],
)
def test_a_restriction_that_cannot_hold_is_refused(restriction, named):
    config = {"db": plain(tools=TOOLS) | restriction}
    with pytest.raises(ConfigError, match=named), MCP(config) as mcp:
        tools(mcp)


@pytest.mark.parametrize(
    "beside",
    [
        {"excludeTools": ["drop"]},
        {"disabledMcpjsonServers": ["db"]},
        {"permissions": {"deny": ["mcp__db__drop"]}},
    ],
)
def test_a_restriction_beside_the_servers_is_refused(beside):
    with pytest.raises(ConfigError, match=next(iter(beside))):
        MCP({"mcpServers": {"db": plain()}, **beside})


@pytest.mark.parametrize("switch", [{"Disabled": True}, {"is_active": False}, {"enable": False}])
def test_a_server_is_switched_off_in_any_spelling(switch):
    with MCP({"db": plain() | switch}) as mcp:
        assert tools(mcp) == {}


def test_settings_that_restrict_nothing_are_passed_over():
    other = {"tool_timeout_sec": 5, "tools": ["*"], "disabledTools": [], "readOnly": False}
    config = {"mcpServers": {"db": plain(tools=TOOLS) | other}, "globalShortcut": "Alt+C"}
    with MCP(config) as mcp:
        assert list(tools(mcp)) == ["look", "drop"]


def test_a_key_in_the_path_stays_out_of_the_log(caplog):
    caplog.set_level(logging.INFO)
    with listening(plain(port=0)) as s, MCP({"a": {"url": f"{s.url}/s/Zk3vQ9xTb7LmW2/mcp"}}) as mcp:
        tools(mcp)
    assert "/s/[redacted]/mcp" in caplog.text and "Zk3vQ9xTb7LmW2" not in caplog.text
