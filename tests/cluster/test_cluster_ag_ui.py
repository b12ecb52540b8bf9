"""A worker has a front end's tools from the journal alone."""

import runpy

import pytest
from support.ag_ui_client import PAINT, Client
from support.servers import running
from support.serving import then_report

from callwright.server import create_app
from callwright.testing import Call

pytestmark = pytest.mark.cluster

AGENT = """
from callwright import Agent, Model, tool

@tool(approval=True)
def ring() -> str:
    return "rang"

agent = Agent(Model("m", base_url={url!r}), tools=[ring], name={name!r})
"""


def test_an_approval_and_a_front_end_tool_on_a_worker(site, tmp_path):
    site.script = then_report(Call("paint", {"colour": "red"}), Call("ring"))
    program = tmp_path / "bell.py"
    program.write_text(AGENT.format(url=site.model.url, name=site.name))
    site.workers(1, program=program)
    agent = runpy.run_path(str(program))["agent"]
    with running(create_app(agent, journal=site.url, temporal=site.temporal)) as url:
        Client(url, agent=site.name).say("Paint and ring.", tools=[PAINT])
        (client := Client(url, agent=site.name)).run()
        (call_id,) = client.answer(True)["outcome"]["pendingToolCallIds"]
        client.add("painted", "tool", toolCallId=call_id)
        client.run()
        assert client.shown[-1] == "assistant: painted | rang"

        site.script = lambda request: Call("ring")
        client.say("Again.")
        site.script = lambda request: "Fine."
        client.say("Never mind.")
        assert client.shown[-2:] == ["user: Never mind.", "assistant: Fine."]
        assert client.shown.count("tool: rang") == 1
