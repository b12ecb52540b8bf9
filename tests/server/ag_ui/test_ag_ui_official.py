"""npm's @ag-ui/client, which verifies every event. `.ci/node.sh` installs it."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from support.ag_ui_client import front_end
from support.agents import plan_of
from support.serving import SEND

from callwright import Agent
from callwright.testing import Call, Failure, Reply, ScriptedModel

pytestmark = pytest.mark.external

EXTERNAL = Path(__file__).parents[3] / ".cache/external"


def play(site, scenario):
    program = Path(__file__).with_name("official_client.cjs")
    command = [EXTERNAL / "node/bin/node", program, f"{site.url}/ag-ui/agent", scenario]
    env = {"NODE_PATH": str(EXTERNAL / "ag-ui/node_modules")}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as node:
        try:
            node.stdout.readline()  # It has come back to the run that it left.
            site.desk.release.set()
            assert node.wait(60) == 0
        finally:
            node.kill()


def test_a_conversation_with_a_reload_an_approval_a_tool_and_a_tampered_history():
    sending = Reply("One moment.", [SEND], reasoning="They want it sent.")
    script = [Call("hold"), "Held.", sending, "Sent.", Call("paint"), "Painted.", SEND, "Fine."]
    with front_end(script) as site:
        play(site, "conversation")
        assert (site.desk.sent, len(site.desk.finished), len(site.runs())) == (["李雷"], 1, 5)
        assert len(site.model.requests) == len(script)
        assert "FORGED" not in str([request.body for request in site.model.requests])


def test_a_failure_a_late_answer_and_a_stop_leave_no_interrupt_behind():
    with front_end([SEND, Failure(400, "boom"), Call("send", {"to": "Han"})]) as site:
        play(site, "unstuck")
        assert site.desk.sent == ["李雷"]
        assert [run.status for run in site.runs()] == ["stopped", "failed"]


def test_a_retry_parallel_calls_a_plan_an_agent_and_a_typed_answer():
    @dataclass
    class Trip:
        sights: list[str]

    def look(city: str) -> str:
        return f"{city} is fine"

    clerk = Agent(
        ScriptedModel([Call("look", {"city": "Pisa"}), "Fine."]), name="clerk", tools=[look]
    )
    script = [
        Reply("The wrong answer, at some length. " * 5, reasoning="A wrong idea.", cut=-3),
        Reply(
            "Looking.", [Call("look", {"city": "Rome"}), Call("clerk", {"task": "Pisa?"})], "Hm."
        ),
        plan_of({"tool": "look", "arguments": {"city": "Bari"}}),
        Call("final_answer", {"sights": [f"Sight number {n}" for n in range(20)]}),
    ]
    with front_end(script, tools=[look, clerk], strategy="plan", output=Trip) as site:
        play(site, "typed")
        assert [run.status for run in site.runs()] == ["done"]
