"""A released export is read however it was saved, and a damaged one is refused by name."""

import json
import random

import pytest
from released import agents, probes, stored

from callwright import errors
from callwright.replay import replay

RUN = "subagent-done"


@pytest.fixture
def exported(tmp_path):
    agent, _ = agents.build("subagent", agents.Log(tmp_path / "tools.log"))
    lines = (stored.FOLDER / f"exports/{RUN}.jsonl").read_text("utf-8").splitlines()
    return agent, lines, tmp_path / "run.jsonl"


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n")])
def test_an_export_is_read_back_however_it_was_saved(encoding, end, exported):
    agent, lines, path = exported
    path.write_bytes(end.join(lines).encode(encoding))
    assert probes.outcome(replay(agent, path)) == stored.ANSWERS[RUN]["replay"]


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda lines: [], "header"),
        (lambda lines: lines[1:], "header"),
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [*lines[:3], *lines[4:]], "Line 4 .* out of order"),
        (lambda lines: [*lines[:3], lines[3][:30], *lines[4:]], "Line 4 .* not an event"),
        (lambda lines: [lines[0].replace('"version":1', '"version":99')], "Upgrade"),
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
