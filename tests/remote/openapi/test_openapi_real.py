"""Real documents and a real Jupyter server, which .ci/openapi.sh installs."""

import json
import os
import socket
import subprocess

import pytest
from support.agents import approve_all
from support.openapi import REAL, call
from support.waiting import wait_for

from callwright import Agent, OpenAPI
from callwright.cluster.local import free_port
from callwright.testing import Call, ScriptedModel

pytestmark = pytest.mark.external
TOKEN = "jupyter-token-3c9d71"


@pytest.mark.parametrize(
    ("file", "count", "name", "arguments", "target"),
    [
        ("github.json", 1234, "repos_get", {"owner": "a", "repo": "b"}, "/repos/a/b"),
        ("airflow.yaml", 134, "get_dags", {"tags": ["a", "b"]}, "/api/v2/dags?tags=a&tags=b"),
        ("jupyter.yaml", 32, "get_api_status", {}, "/api/status"),
    ],
)
def test_a_real_document_has_a_tool_for_each_operation(
    server, file, count, name, arguments, target
):
    api = OpenAPI(REAL / file, base_url=server.url)
    assert len(api) == count
    assert call(api, arguments, name).outcome == "ok" and server.last.target == target


@pytest.fixture
def jupyter(tmp_path):
    (tmp_path / "root/notes").mkdir(parents=True)
    port = free_port()
    command = [REAL / "jupyter/bin/jupyter-server", "--allow-root", "--no-browser"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"]
    command += ["--FileContentsManager.delete_to_trash=False"]
    env = {"PATH": os.defpath, "HOME": str(tmp_path), "JUPYTER_TOKEN": TOKEN}

    def is_up():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, cwd=tmp_path / "root", env=env) as process:
        try:
            wait_for(is_up)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def test_an_agent_creates_lists_and_deletes_a_file_on_jupyter(jupyter, tmp_path):
    api = OpenAPI(f"{jupyter}/api/spec.yaml", headers={"Authorization": f"token {TOKEN}"})
    file = tmp_path / "root/notes/计划 #1.txt"
    content = {"type": "file", "format": "text", "content": "你好"}

    def delete_what_was_listed(request):
        top, notes = (json.loads(result)["content"] for result in request.results[-2:])
        assert [each["path"] for each in top] == ["notes"] and file.read_text("utf-8") == "你好"
        return Call("delete_api_contents_path", {"path": notes[0]["path"]})

    script = [
        Call("put_api_contents_path", {"path": "notes/计划 #1.txt", "body": content}),
        Call("get_api_contents_path", {"path": ""}),
        Call("get_api_contents_path", {"path": "notes"}),
        delete_what_was_listed,
        lambda request: request.results[-1],
    ]
    agent = Agent(ScriptedModel(script), tools=[api])
    paused = agent.run("Save a plan in notes, list the files, and then delete it.")
    assert not file.exists()
    assert approve_all(agent, paused).text == '{"status":204}'
    assert not file.exists()
