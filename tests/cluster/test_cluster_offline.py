"""What needs neither Postgres nor Temporal."""

import json
import random
import subprocess
import sys

import pytest

from callwright import Agent
from callwright import events as ev
from callwright.cluster import Cluster, Worker
from callwright.cluster.local import LocalTemporal
from callwright.cluster.relay import Audience, Narrator
from callwright.errors import ConfigError
from callwright.hosting.following import Followers
from callwright.journal import open_journal

URL = "postgresql://localhost/unused"


def test_the_base_install_imports_neither_dependency_and_names_the_extras(tmp_path):
    program = """
import sys
sys.modules.update(psycopg=None, psycopg_pool=None, temporalio=None)
import callwright.cli.cluster, callwright.cli.copy, callwright.cli.serve, callwright.cli.worker
from callwright import Agent, Model
from callwright.testing import ScriptedServer
with ScriptedServer(["ran"]) as server:
    print(Agent(Model("m", base_url=server.url), journal="runs.db").run("hi").text)
for use in ('Agent("local", journal="postgresql:///x")', "import callwright.cluster"):
    try:
        exec(use)
    except ImportError as error:
        print(str(error).split()[-1])
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert output.split() == ["ran", '".[postgres]"', '".[cluster]"']


@pytest.mark.parametrize("kind", [Cluster, Worker])
def test_a_cluster_refuses_a_journal_that_only_one_machine_has(kind, tmp_path):
    with pytest.raises(ConfigError, match="needs a Postgres journal"):
        kind(Agent("local", journal=tmp_path / "runs.db"), temporal="localhost:7233")


@pytest.mark.parametrize(
    "setting", [{"max_runs": 0}, {"approval_timeout": 0}, {"approval_timeout": float("nan")}]
)
def test_a_worker_refuses_senseless_limits(setting):
    with pytest.raises(ConfigError, match="must be"):
        Worker(Agent("local", journal=URL), temporal="localhost:7233", **setting)


@pytest.mark.parametrize("password", ["hunter%zz", "p@hunter", "hunter/2", "hunter x"])
def test_a_bad_url_is_refused_without_quoting_its_password(password):
    with pytest.raises(ConfigError, match="percent-encoded") as raised:
        open_journal(f"postgresql://me:{password}@localhost/db")
    assert "hunter" not in str(raised.value) and raised.value.__context__ is None


def test_a_missing_program_names_its_package(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ConfigError, match="temporalio-cli"):
        LocalTemporal(tmp_path)


def replies(count, first_seq=2):
    narrator = Narrator("run")
    for seq in range(first_seq, first_seq + count):
        yield json.loads(narrator.tell(ev.ModelAsked("key", "m", seq=seq)))
        for place in range(6):
            yield json.loads(narrator.tell(ev.TextDelta(str(place))))


def texts(queue):
    found = {}
    while not queue.empty():
        seq, event = queue.get_nowait()
        if event:
            found[seq] = found.get(seq, "") + event.text
    return found


def test_lost_messages_shorten_a_reply_and_never_leave_a_hole_in_it():
    lengths = set()
    for seed in range(500):
        chance, followers = random.Random(seed), Followers(open_journal(None))
        audience = Audience(followers)
        messages = list(replies(4))
        start = chance.randrange(len(messages))
        del messages[start : start + chance.randrange(10)]
        arrival = chance.randrange(len(messages))
        for message in messages[:arrival]:
            audience.hear(message)
        with followers.seat("run") as queue:
            for message in messages[arrival:]:
                audience.hear(message)
            for text in texts(queue).values():
                assert "012345".startswith(text), seed
                lengths.add(len(text))
    assert lengths == {1, 2, 3, 4, 5, 6}


def test_a_replaced_writer_cannot_disturb_its_successors_reply():
    followers = Followers(open_journal(None))
    audience, successor = Audience(followers), list(replies(1, first_seq=9))
    for message in (*successor[:3], *replies(1), *successor[3:]):
        audience.hear(message)
    with followers.seat("run") as queue:
        assert texts(queue) == {9: "012345"}
