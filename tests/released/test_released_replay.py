"""A released run replays on today's code: people keep exports as regression tests."""

import pytest
from released import probes, stored
from released.stored import ANSWERS, KILLED, PAUSED

from callwright.errors import Diverged
from callwright.replay import replay


def replayed(run, path):
    before = run.log.lines
    result = replay(run.agent(), path, context=run.context)
    assert run.model.requests == [] and run.log.lines == before
    return probes.outcome(result)


@pytest.mark.parametrize("run_id", ANSWERS)
def test_a_released_export_replays(run):
    assert replayed(run, stored.FOLDER / f"exports/{run.id}.jsonl") == run.released["replay"]


@pytest.mark.parametrize("run_id", ANSWERS)
def test_a_run_replays_from_a_released_journal(run, address, tmp_path):
    path = probes.export(address, run.id, tmp_path / "run.jsonl")
    assert replayed(run, path) == run.released["replay"]


@pytest.mark.parametrize("run_id", ["limited-followed", "payer-overtaken"])
def test_a_later_turn_replays_after_the_run_before_it(run, address, tmp_path):
    path = probes.export(address, f"{run.id}-after", tmp_path / "run.jsonl")
    assert stored.json_lines(path)[1]["run_id"] == run.id
    assert replayed(run, path) == ["done", "", "Nothing is left.", 1, []]


@pytest.mark.parametrize("run_id", [*PAUSED, *KILLED])
def test_a_run_that_the_release_began_and_today_ended_replays(run, address, tmp_path):
    probes.finish(run.agent(address), run.id, run.context)
    path = probes.export(address, run.id, tmp_path / "run.jsonl")
    assert replayed(run, path) == run.released["resume"][-1]


@pytest.mark.parametrize("run_id", ["react-done", "plan-done", "subagent-done", "summary-done"])
@pytest.mark.parametrize(("old", "new"), [("Be brief.", "Be kind."), ("Charge.", "Bill.")])
def test_a_released_export_is_still_compared(run, old, new, tmp_path):
    path = tmp_path / "run.jsonl"
    text = (stored.FOLDER / f"exports/{run.id}.jsonl").read_text("utf-8")
    path.write_text(text.replace(old, new), "utf-8")
    with pytest.raises(Diverged, match=new):
        replayed(run, path)
