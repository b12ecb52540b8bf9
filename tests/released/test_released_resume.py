"""A released run carries on as the release would have, by the tools' own log."""

from collections import Counter

import pytest
from released import agents, probes, stored
from released.stored import ANSWERS, ENDED, KILLED, PAUSED

from callwright.errors import ConfigError, RunError


@pytest.mark.parametrize("run_id", [*PAUSED, *KILLED])
def test_an_unfinished_run_ends_and_repeats_no_effect(run, address):
    before = stored.events_by_run(address)[run.id]
    outcomes = probes.finish(run.agent(address), run.id, run.context)
    # Only the repeatable call that the kill cut short runs again, and with the same key.
    again = [effect for effect, times in Counter(run.log.effects).items() if times > 1]
    assert again == (["charge cus_7"] if run.id in KILLED else [])
    assert len(set(run.log.lines)) == len(set(run.log.effects))
    # The calls that were yet to be made also get the keys that the release gave them.
    assert run.log.lines == run.released["log_after"]
    assert outcomes == run.released["resume"] and outcomes[-1][0] == "done"
    assert stored.events_by_run(address)[run.id][: len(before)] == before


@pytest.mark.parametrize("run_id", KILLED)
def test_an_approved_second_attempt_has_the_first_ones_key(run, address):
    agent = run.agent(address)
    (unknown,) = agent.resume(run.id).pending
    assert unknown.outcome_unknown and run.log.effects.count("send bob") == 1
    agent.resume(run.id, approve=[unknown.id])
    (first,) = (line for line in run.released["log"] if line.startswith("send bob"))
    assert [line for line in run.log.lines if line.startswith("send bob")] == [first, first]


@pytest.mark.parametrize("run_id", PAUSED)
def test_an_id_that_the_release_handed_out_can_be_approved(run, address):
    waiting = [call[0] for call in run.released["resume"][0][-1]]
    result = run.agent(address).resume(run.id, approve=waiting, context=run.context)
    assert probes.outcome(result) == run.released["resume"][-1]
    assert run.log.lines == run.released["log_after"]


@pytest.mark.parametrize("run_id", ["react-paused", "plan-paused", "subagent-paused"])
def test_a_waiting_call_can_be_denied(run, address):
    waiting = run.released["resume"][0][-1][0][0]
    result = run.agent(address).resume(run.id, deny={waiting: "Too dear."})
    assert result.status == "done" and run.log.lines == run.released["log"]
    assert "Too dear." in str(stored.events_by_run(address)[run.id])


@pytest.mark.parametrize("run_id", ENDED)
def test_an_ended_run_gives_its_result_and_does_nothing(run, address):
    before = stored.events_by_run(address)
    assert probes.finish(run.agent(address), run.id) == run.released["resume"]
    assert run.model.requests == [] and run.log.lines == run.released["log"]
    assert stored.events_by_run(address) == before


@pytest.mark.parametrize("run_id", ANSWERS)
def test_a_job_that_is_delivered_again_finds_its_run(run, address):
    result = run.agent(address).run(
        agents.TASK,
        files=agents.files_for(run.kind),
        run_id=run.id,
        conversation=run.id,
        context=run.context,
    )
    assert probes.outcome(result) == run.released["resume"][0]
    assert set(run.log.lines) == set(run.released["log"])


@pytest.mark.parametrize("run_id", ["payer-cancelled"])
def test_no_approval_revives_a_cancelled_run(run, address):
    result = run.agent(address).resume(run.id, approve=["call_0_1"])
    assert (result.status, result.reason, run.log.effects) == ("stopped", "cancelled", ["send ann"])


@pytest.mark.parametrize(
    ("run_id", "decision"),
    [
        ("payer-edited", {"approve": {"call_0_1": {"to": "乙"}}}),
        ("payer-denied", {"deny": {"call_0_1": "Not this month."}}),
    ],
)
def test_a_stored_decision_can_be_repeated_but_not_changed(run, address, decision):
    agent = run.agent(address)
    assert [probes.outcome(agent.resume(run.id, **decision))] == run.released["resume"]
    with pytest.raises(RunError, match="already decided"):
        agent.resume(run.id, approve=["call_0_1"])
    assert run.log.lines == run.released["log"]


@pytest.mark.parametrize("run_id", ["context-paused"])
def test_the_context_is_given_again(run, address):
    agent = run.agent(address)
    with pytest.raises(ConfigError, match="Clerk"):
        agent.resume(run.id, approve=["call_0_0"])
    assert run.log.lines == []
    assert agent.resume(run.id, approve=["call_0_0"], context=agents.Clerk("wu")).status == "done"
    assert run.log.effects == ["sign 甲 as wu"]
