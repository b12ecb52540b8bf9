"""`--openapi`."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from standins.tickets import DOCUMENT, TicketServer
from support.terminal import PROGRAM

from callwright.testing import Call


@pytest.fixture
def desk():
    with TicketServer() as server:
        yield server


def test_a_write_resumes_in_another_process_and_folder_with_no_key_stored(cli, desk, monkeypatch):
    (folder := cli.folder / "apis").mkdir()
    (folder / "desk.json").write_text(json.dumps(DOCUMENT))
    settings = {"spec": "desk.json", "credentials": {"key": "${DESK}"}}
    settings["base_url"] = "${env:DESK_URL:-" + desk.url + "}"
    (folder / "settings.json").write_text(json.dumps(settings))
    flags = [
        *cli.serve([Call("closeTicket", {"id": 7}), "Closed."]),
        "--openapi",
        "@apis/settings.json",
    ]
    assert "uses ${DESK}, but no such" in cli("run", "Close 7.", *flags).err
    monkeypatch.setenv("DESK", f"{desk.key}\r\n")
    paused = cli("run", "Close 7.", *flags)
    assert 7 in desk.open
    words = shlex.split(paused.command)
    command = [PROGRAM, *words[words.index("resume") :]]
    assert "Closed." in subprocess.check_output(command, cwd=folder, text=True)
    assert 7 not in desk.open
    stored = [path for path in Path(os.environ["CALLWRIGHT_HOME"]).rglob("*") if path.is_file()]
    assert stored and not any(desk.key.encode() in path.read_bytes() for path in stored)


def test_a_url_is_enough(cli, desk):
    flags = cli.serve([lambda request: " ".join(request.tools)])
    assert (
        "listTickets closeTicket"
        in cli("run", "?", *flags, "--openapi", f"{desk.url}/openapi.json").out
    )


@pytest.mark.parametrize("form", ["http://li:pw@{}/openapi.json", "http://{}/api?token=a1b2c3d4e5"])
def test_a_url_that_would_store_a_key_is_refused(cli, desk, form):
    refused = cli("run", "?", *cli.serve([]), "--openapi", form.format(f"{desk.host}:{desk.port}"))
    assert refused.code == 2 and "@api.json" in refused.err and not desk.requests


def test_settings_are_not_taken_for_a_document_and_a_misspelt_one_is_refused(cli, desk):
    (cli.folder / "a.json").write_text(json.dumps({"spec": f"{desk.url}/openapi.json", "tag": []}))
    assert "not an OpenAPI" in cli("run", "?", *cli.serve([]), "--openapi", "a.json").err
    assert "has 'tag'" in cli("run", "?", *cli.serve([]), "--openapi", "@a.json").err
    assert not desk.requests


def test_a_document_named_on_resume_is_found_from_the_present_folder(cli, desk, monkeypatch):
    (folder := cli.folder / "apis").mkdir()
    (folder / "a.json").write_text(json.dumps(DOCUMENT | {"servers": [{"url": desk.url}]}))
    flags = cli.serve([Call("closeTicket", {"id": 7}), lambda request: request.results[-1]])
    words = shlex.split(cli("run", "Close 7.", *flags, "--openapi", "apis/a.json").command)
    monkeypatch.chdir(folder)
    assert "HTTP 401" in cli(*words[words.index("resume") :], "--openapi", "a.json").out


def test_a_resume_goes_to_another_server_only_if_the_api_is_named_again(cli, desk):
    def point_at(server):
        spec = f"{server.url}/openapi.json"
        settings = {"spec": spec, "base_url": server.url, "credentials": {"key": server.key}}
        (cli.folder / "a.json").write_text(json.dumps(settings))

    point_at(desk)
    flags = cli.serve([Call("closeTicket", {"id": 7}), "Closed."])
    words = shlex.split(cli("run", "Close 7.", *flags, "--openapi", "@a.json").command)
    words = words[words.index("resume") :]
    with TicketServer() as other:
        point_at(other)
        refused = cli(*words)
        assert refused.code == 2 and other.url in refused.err and 7 in other.open
        assert "Closed." in cli(*words, refused.err.split()[-1]).out
        assert 7 in desk.open and 7 not in other.open
