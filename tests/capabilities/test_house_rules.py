"""The capability that the docs build, killed at each event of a run, then resumed and replayed."""

import subprocess
import sys

import pytest
from support.docs import blocks

from callwright import events as ev
from callwright.record.export import export_lines
from callwright.replay import replay

BLOCK = next(block.text for block in blocks("python") if "class HouseRules" in block.text)
RULES = "Refund at most 100."
PROGRAM = (
    BLOCK.partition("\n\n\ndef refund")[0]
    + """

def refund(order: str, amount: int) -> str:
    with open("refunds", "a") as log:
        print(order, file=log)
    return "refunded"

def reply(request):
    if not request.tools:
        return "OK" if "A1" in request.messages[-1]["content"] else "It is over 100."
    orders = [("A1", 50), ("A2", 500)][len(request.results):]
    return Call("refund", dict(zip(("order", "amount"), orders[0]))) if orders else "Done."

model = ScriptedModel(reply)
agent = Agent(model, tools=[refund], capabilities=[HouseRules("rules.md")], journal="runs.db")
"""
)
# A listener holds the run still at the event that it hears.
DYING = """
import asyncio, functools, os, signal, sys
from callwright.agent import control, streaming

def hear(event):
    if event.seq == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

start = functools.partial(control.start, agent.setup, "Refund both.", run_id="r")
asyncio.run(streaming.finish(start, hear))
"""
EVENTS_TO_THE_PAUSE = 15


def test_it_is_under_forty_lines_with_its_use():
    assert len(BLOCK.splitlines()) < 40


@pytest.mark.parametrize("last", range(2, EVENTS_TO_THE_PAUSE + 1))
def test_it_survives_a_crash_and_replays(last, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (rules := tmp_path / "rules.md").write_text(RULES)
    (refunds := tmp_path / "refunds").touch()
    assert subprocess.run([sys.executable, "-c", PROGRAM + DYING, str(last)]).returncode == -9

    rules.unlink()
    exec(PROGRAM, program := {})
    agent, model = program["agent"], program["model"]
    before = agent.setup.journal.read("r")
    result = agent.resume("r")
    if result.reason == "outcome_unknown":
        assert isinstance(before[-1], ev.CallStarted) and result.pending[0].kind == result.reason
        result = agent.resume("r", approve=result.pending)
    assert [(call.kind, call.note) for call in result.pending] == [("approval", "It is over 100.")]
    result = agent.resume("r", approve=result.pending)
    assert (result.text, refunds.read_text().split()) == ("Done.", ["A1", "A2"])
    assert len(model.requests) == 5 - sum(isinstance(event, ev.ModelReplied) for event in before)
    assert all(RULES in request.messages[0]["content"] for request in model.requests)

    (export := tmp_path / "run.jsonl").write_text("\n".join(export_lines(agent.setup.journal, "r")))
    asked = len(model.requests)
    assert replay(agent, export).messages == result.messages
    assert (len(model.requests), refunds.read_text().split()) == (asked, ["A1", "A2"])
