"""A server takes up only its own program's runs, and passes over no agent's journal."""

import subprocess
import sys
import threading
from contextlib import asynccontextmanager, contextmanager

import httpx2
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient
from support import page_api
from support.servers import CALLWRIGHT, serve_process
from support.waiting import wait_for

from callwright import Agent, Host
from callwright.cluster.local import free_port
from callwright.errors import ConfigError
from callwright.journal import open_journal
from callwright.server import create_app
from callwright.testing import Call, ScriptedModel, ScriptedServer

COMMON = """
import os
from callwright import Agent, Model, tool
from callwright.server import create_app

def make(label, **settings):
    @tool(approval=True)
    def drop() -> str:
        return f"dropped in {label}"

    model = Model("m", base_url=os.environ["MODEL_URL"])
    return Agent(model, tools=[drop], instructions=label, **settings)

def app_of(agent):
    return create_app(agent)
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    """It holds back its answer to "slow" until `model.go` is set."""

    def reply(request):
        if request.messages[-1]["content"] == "slow":
            server.asked.set()
            server.go.wait(60)
            return f"answered for {request.messages[0]['content'].split()[0]}"
        return request.results[-1] if request.results else Call("drop", id="c1")

    (tmp_path / "common.py").write_text(COMMON)
    for label in ("staging", "production"):
        source = f"from common import *\nagent = make({label!r})\napp = app_of(agent)\n"
        (tmp_path / f"{label}.py").write_text(source)
    monkeypatch.delenv("CALLWRIGHT_JOURNAL", raising=False)
    monkeypatch.setenv("CALLWRIGHT_HOME", str(tmp_path / "home"))
    with ScriptedServer(reply) as server:
        server.asked, server.go = threading.Event(), threading.Event()
        monkeypatch.setenv("MODEL_URL", server.url)
        yield server
        server.go.set()


@contextmanager
def by_command(folder, program):
    with serve_process(folder, f"{program}.py") as served:
        yield served.url
        served.kill()


@contextmanager
def by_uvicorn(folder, program):
    command = [sys.executable, "-m", "uvicorn", f"{program}:app", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stderr if "running on" in line)
            yield line.partition("running on ")[2].split()[0]
        finally:
            process.kill()


def start(http, prompt):
    body = {"agent": "agent", "prompt": prompt, "conversation": prompt, "run_id": prompt}
    assert http.post("/api/start", json=body).status_code == 200


def statuses(http):
    return {run["id"]: run["status"] for run in page_api.look(http.base_url, "runs")["runs"]}


@pytest.mark.parametrize("serve", [by_command, by_uvicorn])
def test_only_its_own_program_recovers_lists_or_approves_a_run(model, tmp_path, serve):
    @contextmanager
    def client(program):
        with serve(tmp_path, program) as url, httpx2.Client(base_url=url, timeout=60) as http:
            yield http

    def approve(http):
        return http.post("/api/decide?run=drop", json={"approve": {"c1": None}}).status_code

    with client("staging") as http:
        start(http, "drop"), start(http, "slow")
        wait_for(lambda: model.asked.is_set() and statuses(http)["drop"] == "paused")
    model.go.set()
    with client("production") as http:
        assert statuses(http) == {} and approve(http) == 404
        assert page_api.look(http.base_url, "conversations")["conversations"] == []
    with (tmp_path / "staging.py").open("a") as file:
        file.write("edited = True\n")
    with client("staging") as http:
        assert approve(http) == 200
        wait_for(lambda: statuses(http) == {"drop": "done", "slow": "done"})
        assert "dropped in staging" in http.get("/api/export?run=drop").text
        assert "answered for staging" in http.get("/api/export?run=slow").text


def test_two_apps_of_one_program_need_a_journal_each(model):
    def side_by_side(*apps):
        @asynccontextmanager
        async def both(_):
            async with apps[0].lifespan(), apps[1].lifespan():
                yield

        with TestClient(Starlette(lifespan=both)):
            pass

    shop, hr = Agent("local"), Agent("local")
    with pytest.raises(ConfigError, match="its own journal="):
        side_by_side(create_app(shop), create_app(hr))
    side_by_side(create_app(shop), create_app(hr, journal=":memory:"))
    side_by_side(create_app(shop), create_app(shop))


@pytest.mark.parametrize(
    "command", ["serve --port 70000", "mcp", "worker --temporal unused", "cluster --port {port}"]
)
def test_commands_refuse_agents_with_different_journals(model, tmp_path, command):
    agents = [f"{name} = make('', name='{name}', journal='{name}.db')" for name in ("shop", "hr")]
    (tmp_path / "both.py").write_text("\n".join(["from common import make", *agents]))
    words = [CALLWRIGHT, *command.format(port=free_port()).split(), "both.py"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, input="", timeout=60)
    assert done.returncode == 2 and "'shop' and 'hr' have different journals" in done.stderr


def test_create_app_refuses_different_journals_unless_given_one(tmp_path):
    def agent(name, journal):
        return Agent(ScriptedModel([]), name=name, journal=journal)

    shop, hr = agent("shop", tmp_path / "shop.db"), agent("hr", tmp_path / "hr.db")
    with pytest.raises(ConfigError, match="different journals"):
        create_app([shop, hr])
    create_app([shop, hr], journal=tmp_path / "both.db")
    create_app([shop, agent("till", f"{tmp_path}/./shop.db")])


def test_an_agent_with_no_journal_does_not_displace_anothers(model, tmp_path):
    source = "from common import make\nhelper = make('', name='helper')\n"
    (tmp_path / "hr.py").write_text(f"{source}agent = make('hr', journal='hr.db')")
    with serve_process(tmp_path, "hr.py") as served, httpx2.Client(base_url=served.url) as http:
        start(http, "drop")
    assert [run.id for run in open_journal(tmp_path / "hr.db").runs()] == ["drop"]


@pytest.mark.parametrize("setting", [{"max_runs": 5}, {"journal": ":memory:"}])
def test_a_setting_that_belongs_to_the_host_is_refused(setting):
    with pytest.raises(ConfigError, match="Set them there"):
        create_app(Host(Agent("local")), **setting)
