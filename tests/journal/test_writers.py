"""Several processes want the same run."""

from collections import Counter

import pytest
from support.agents import of_type
from support.scenarios import EFFECTS, PROMPT, build, carry_on

from callwright import errors
from callwright import events as ev


@pytest.fixture
def crowd(processes, address, effects):
    def crowd(job, scenario, run_id="r", **more):
        place = {"scenario": scenario, "address": address, "log": effects.path, "run_id": run_id}
        said = processes.start(job, 20, **place, **more)
        outcomes = Counter(each["outcome"] for each in said if "outcome" in each)
        assert outcomes.total() == 20
        return outcomes

    return crowd


def test_twenty_processes_approve_one_call_and_it_runs_once(crowd, address, effects):
    agent = build("react", effects, address)
    (pending,) = agent.run(PROMPT, run_id="r").pending
    outcomes = crowd("resume", "react", approve=[pending.id])
    assert outcomes["done"] and outcomes.keys() <= {"done", "RunBusy"}
    assert effects.done == EFFECTS["react"]
    assert len(of_type(agent.setup.journal.read("r"), ev.Decided)) == 1


def test_twenty_processes_that_all_take_over_still_act_at_most_once(crowd, address, effects):
    agent = build("react", effects, address)
    (pending,) = agent.run(PROMPT, run_id="r").pending
    outcomes = crowd("resume", "react", approve=[pending.id], takeover=True)
    assert outcomes.keys() <= {"done", "paused", "Superseded", "RunBusy"}
    assert carry_on(agent, effects, "r").status == "done"
    assert effects.done == EFFECTS["react"]


def test_twenty_processes_start_one_id_and_get_one_run(crowd, address, effects):
    outcomes = crowd("start", "single")
    assert outcomes["done"] and outcomes.keys() <= {"done", "RunBusy"}
    assert effects.done == EFFECTS["single"]
    assert len(build("single", effects, address).setup.journal.runs()) == 1


def test_twenty_processes_share_a_journal_that_none_has_made(crowd, address, effects):
    assert crowd("start", "single", "run-{pid}") == {"done": 20}
    assert len(build("single", effects, address).setup.journal.runs(status="done")) == 20


@pytest.mark.parametrize("how", ["takeover", "cancel"])
def test_a_superseded_process_is_refused(how, processes, address, effects):
    place = {"scenario": "reflexion", "address": address, "log": effects.path, "run_id": "r"}
    stuck = processes.start("freeze", **place)
    assert "frozen" in next(stuck)
    agent = build("reflexion", effects, address)
    journal = agent.setup.journal
    for refused in (agent.resume, journal.delete, lambda id_: agent.run(PROMPT, run_id=id_)):
        with pytest.raises(errors.RunBusy, match="takeover"):
            refused("r")
    if how == "takeover":
        assert agent.resume("r", takeover=True).reason == "outcome_unknown"
    else:
        agent.cancel("r")
    record = journal.read("r")
    effects.path.with_suffix(".log.wake").touch()
    assert [said.get("outcome") for said in stuck] == ["Superseded", None]
    # After a cancel it may still say what became of the call that it was in, and no more.
    late = [event.type for event in journal.read("r")[len(record) :]]
    assert late == (["CallFinished", "RunEnded"] if how == "cancel" else [])
    assert effects.done == ["send a"]
