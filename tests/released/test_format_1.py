"""The first journal of format 1, which holds every type of event and every field."""

from pathlib import Path

import pytest
from released import probes, stored
from support.scenarios import EFFECTS, Effects, build, carry_on


@pytest.fixture
def old(tmp_path):
    """Each scenario's run was killed just after its last side effect."""
    return probes.restore(Path(__file__).with_name("format-1.sql"), str(tmp_path / "old.db"))


@pytest.fixture
def effects(tmp_path):
    return Effects(tmp_path / "effects.log")


def test_a_format_1_journal_opens_whole(old, tmp_path):
    events, runs = stored.events_by_run(old), probes.listing(old)
    assert [info["id"] for info in runs] == [*EFFECTS, "waiting", "every-field"]
    for run_id, own in events.items():
        assert stored.json_lines(probes.export(old, run_id, tmp_path / run_id))[1:] == own
    assert len({event["type"] for own in events.values() for event in own}) == 21
    assert (runs[-1]["title"], runs[-1]["usage"]["cost"]) == ("看图", 0.5)
    assert stored.query(old, "SELECT owner FROM runs WHERE id = 'every-field'") == [{"owner": "li"}]


@pytest.mark.parametrize("scenario", EFFECTS)
def test_a_format_1_run_resumes_and_repeats_nothing(scenario, old, effects):
    for effect in EFFECTS[scenario]:
        effects.do(effect)
    agent = build(scenario, effects, old)
    assert agent.resume(scenario).reason in ("outcome_unknown", "approval")
    result = carry_on(agent, effects, scenario)
    assert result.status == "done" and effects.done == EFFECTS[scenario]
    assert all(f"{effect}: done" in result.text for effect in EFFECTS[scenario])


def test_a_format_1_approval_can_be_given(old, effects):
    agent = build("react", effects, old)
    assert agent.resume("waiting", approve=agent.resume("waiting").pending).status == "done"
    assert effects.done == ["pay 甲"]
