"""A released journal opens whole."""

import pytest
from released import probes, stored
from released.stored import ANSWERS, ENDED, KILLED, PAUSED


def test_every_event_is_read_whole_and_only_wrong_titles_change(address, tmp_path):
    events = stored.events_by_run(address)
    rows = stored.query(address, "SELECT * FROM runs ORDER BY number")
    assert set(ANSWERS) < set(events)
    for run_id, own in events.items():
        header, *read = stored.json_lines(probes.export(address, run_id, tmp_path / run_id))
        assert (header["run_id"], header["events"]) == (run_id, len(read))
        assert read[-len(own) :] == own
    assert stored.events_by_run(address) == events
    for row in rows:
        row["title"] = row["title"].partition(' <file name="')[0]
    # An upgrade may add columns.
    assert stored.query(address, f"SELECT {', '.join(rows[0])} FROM runs ORDER BY number") == rows


def test_every_run_is_listed_as_it_was_left(address):
    listed = {info["id"]: info for info in probes.listing(address)}
    assert [run_id for run_id in listed if run_id in ANSWERS] == list(ANSWERS)
    assert {listed[run_id]["status"] for run_id in KILLED} == {"interrupted"}
    assert {listed[run_id]["status"] for run_id in PAUSED} == {"paused"}
    for run_id in ENDED:
        ((status, reason, _, steps, _),), info = ANSWERS[run_id]["resume"], listed[run_id]
        assert (info["status"], info["reason"], info["usage"]["steps"]) == (status, reason, steps)


def test_the_timeline_of_every_run_shows_its_results(address):
    for run_id, answers in ANSWERS.items():
        shown = probes.command("show", run_id, "--full", "--journal", address)
        assert run_id in shown
        assert ("<send ann>" in shown) == any("send ann" in line for line in answers["log"])


@pytest.mark.parametrize("address", ["sqlite"], indirect=True)
def test_todays_exports_hold_what_the_released_ones_did(address, tmp_path):
    for run_id in ANSWERS:
        today = stored.json_lines(probes.export(address, run_id, tmp_path / run_id))
        assert today[1:] == stored.json_lines(stored.FOLDER / f"exports/{run_id}.jsonl")[1:]


@pytest.mark.cluster
@pytest.mark.parametrize("address", ["sqlite"], indirect=True)
@pytest.mark.parametrize("run_id", ["plan-killed"])
def test_a_released_journal_is_copied_to_postgres_and_carries_on(address, postgres_url, run):
    events = stored.events_by_run(address)
    assert f"{len(events)} copied" in probes.command("copy", address, postgres_url)
    assert stored.events_by_run(postgres_url) == events
    assert probes.finish(run.agent(postgres_url), run.id) == run.released["resume"]
    assert run.log.lines == run.released["log_after"]
