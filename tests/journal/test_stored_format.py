"""What an earlier version stored or exported stays usable."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from journal_scenarios import EFFECTS, build, carry_on

from callwright import errors
from callwright import events as ev
from callwright.journal import open_journal
from callwright.replay import replay
from callwright.run.export import export_lines, read_export


@pytest.fixture
def old(tmp_path):
    """Each scenario's run was killed just after its last side effect."""
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text("utf-8"))
    return tmp_path / "old.db"


def test_a_format_1_journal_opens_whole(old):
    with closing(sqlite3.connect(old)) as db:
        stored = [
            json.loads(row[0]) for row in db.execute("SELECT data FROM events ORDER BY run, seq")
        ]
    journal = open_journal(old)
    runs = journal.runs()[::-1]
    assert [info.id for info in runs] == [*EFFECTS, "waiting", "every-field"]
    events = [event for info in runs for event in journal.read(info.id)]
    assert [json.loads(ev.dumps(event)) for event in events] == stored
    assert len({event.type for event in events}) == 21
    assert (runs[-1].owner, runs[-1].title, runs[-1].usage.cost) == ("li", "看图", 0.5)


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


@pytest.fixture
def exported(effects, tmp_path):
    agent = build("delegation", effects)
    carry_on(agent, effects, "r")
    return agent, list(export_lines(agent.setup.journal, "r")), tmp_path / "run.jsonl"


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n")])
def test_an_export_is_read_back_however_it_was_saved(encoding, end, exported):
    agent, lines, path = exported
    path.write_bytes(end.join(lines).encode(encoding))
    assert read_export(path) == [agent.setup.journal.read("r")]


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda lines: [], "header"),
        (lambda lines: lines[1:], "header"),
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [*lines[:3], *lines[4:]], "Line 4 .* out of order"),
        (lambda lines: [*lines[:3], lines[3][:30], *lines[4:]], "Line 4 .* not an event"),
        (lambda lines: [lines[0].replace('"version":1', '"version":2')], "Upgrade"),
        (lambda lines: [line.replace('"Delegated"', '"Event"') for line in lines], "fit together"),
    ],
)
def test_a_bad_export_is_named(harm, message, exported):
    agent, lines, path = exported
    with pytest.raises(errors.ConfigError, match="cannot be read"):
        replay(agent, path)
    path.write_text("\n".join(harm(lines)), "utf-8")
    with pytest.raises(errors.ConfigError, match=message):
        replay(agent, path)


def test_an_edited_export_replays_or_gets_a_clear_error(exported):
    agent, lines, path = exported
    chance, refused = random.Random(2), 0
    for _ in range(150):
        at = chance.randrange(len(lines))
        data = json.loads(lines[at])
        data[chance.choice(list(data))] = chance.choice([None, 7, "x", [], {}, [1]])
        path.write_text("\n".join([*lines[:at], json.dumps(data), *lines[at + 1 :]]), "utf-8")
        try:
            replay(agent, path)
        except (errors.ConfigError, errors.Diverged):
            refused += 1
    assert refused > 75
