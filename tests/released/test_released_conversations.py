"""A released conversation takes a new turn."""

import re

import pytest
from released import agents, probes, stored
from released.stored import ANSWERS, KILLED, PAUSED

STORIES = ("done", "paused", "killed")
# What a later turn now reads of a paused workflow, and what it no longer reads of a stopped run.
UNFINISHED = "[That request is not finished.]"
STOP_NOTE = "The run must stop now"


@pytest.mark.parametrize("run_id", ANSWERS)
def test_a_new_turn_is_shown_the_history_that_the_release_showed(run, address):
    turn = probes.next_turn(run.kind, run.log, address, run.id)
    expected = [line for line in run.released["next_turn"]["shown"] if STOP_NOTE not in line]
    shown = [line for line in turn["shown"] if UNFINISHED not in line]
    for line, then in zip(shown, expected, strict=True):
        # More is now said of a call that has no result: that it waits, or what it did.
        call = re.split(" (Not run|Interrupted)", then)[0]
        if call == then:
            assert line == then
        else:
            assert line.startswith((f"{call} Waiting", f"{call} Interrupted", then))
    assert turn["outcome"] == run.released["next_turn"]["outcome"]
    assert turn["outcome"][0] == "done" and run.log.lines == run.released["log"]


@pytest.mark.parametrize("run_id", [*PAUSED, *KILLED])
def test_an_unfinished_run_still_ends_after_a_new_turn(run, address):
    probes.next_turn(run.kind, run.log, address, run.id)
    assert probes.finish(run.agent(address), run.id, run.context) == run.released["resume"]
    assert run.log.lines == run.released["log_after"]


def compactions(address, run_id):
    return [e for e in stored.events_by_run(address)[run_id] if e["type"] == "Compacted"]


@pytest.mark.parametrize("run_id", [f"summary-{story}" for story in STORIES])
def test_a_long_document_can_be_read_after_a_summary(run, address):
    assert [bool(event.get("messages")) for event in compactions(address, run.id)] == [True]
    result = run.agent(address, agents.ROOMY).run(
        f"{agents.READ}handbook.txt zebra", conversation=run.id
    )
    first = run.model.requests[0]
    assert "read_result" in first.tools and "So far: <send ann>." in str(first.messages)
    assert "Zebra." not in str(first.messages) and "Zebra." in result.text


@pytest.mark.parametrize("run_id", [f"hidden-{story}" for story in STORIES])
def test_a_hidden_result_can_be_read(run, address):
    assert [bool(event.get("messages")) for event in compactions(address, run.id)] == [False]
    result = run.agent(address, agents.ROOMY).run(f"{agents.READ}call_0_2", conversation=run.id)
    first = run.model.requests[0]
    assert "read_result" in first.tools
    assert "Page 2 opens." not in str(first.messages) and "Page 2 opens." in result.text
