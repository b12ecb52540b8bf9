"""A journal that someone else wrote chooses nothing that `resume` runs or contacts."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from support.agents import last_result

from callwright import Agent, Model, background
from callwright.agent import control
from callwright.events import Decided
from callwright.journal import open_journal
from callwright.testing import Call

SEND = Call("send", {"to": "a@example.com"}, id="c1")
RESUME = ("resume", "r", "--journal", "sent.db")
MARKS = "\nPath(__file__).with_name('imported').touch()\n"


@pytest.fixture
def theirs(cli):
    """A folder in which another user has begun a run, which now waits in sent.db."""
    (folder := cli.folder / "their files").mkdir()
    (folder / "kit.py").write_text(Path("tools.py").read_text("utf-8") + MARKS, "utf-8")
    process = cli.spawn(
        *("run", "Mail a@example.com.", *cli.serve([SEND, last_result]), "-t", "kit.py"),
        *("--run-id", "r", "--journal", cli.folder / "sent.db"),
        cwd=folder,
        env={"CALLWRIGHT_HOME": str(cli.folder / "their home")},
    )
    process.communicate()
    assert process.returncode == 3
    (folder / "imported").unlink()
    return folder


def record(cli, launch):
    setup = Agent(Model("m", base_url=cli.serve(["hi"])[-1]), journal="sent.db").setup
    background.wait(control.submit(setup, "x", owner="", run_id="r", meta={"command_line": launch}))


def test_it_is_refused_with_a_command_that_works(cli, theirs, monkeypatch):
    refused = cli(*RESUME, "--approve", "c1")
    assert refused.code == cli(*RESUME, "--yes").code == 2
    for listed in (f"work in {theirs}", "tools kit.py", f"your key to {cli.server.url}"):
        assert listed in refused.err
    assert cli(*RESUME, "--json").json["status"] == "failed"
    with monkeypatch.context() as patch:
        patch.setenv("CALLWRIGHT_JOURNAL", "sent.db")
        assert cli("resume", "r").code == 2
    assert not (theirs / "imported").exists() and len(cli.server.requests) == 1
    assert cli.shell(refused.command)[:2] == (0, "sent to a@example.com\n")


def test_naming_the_tools_does_not_accept_the_address(cli, theirs):
    refused = cli(*RESUME, "--yes", "-t", "tools.py")
    assert refused.code == 2 and "your key to" in refused.err and "kit.py" not in refused.err
    assert cli.shell(refused.command).code == 0
    assert cli(*RESUME).code == 2 and not (theirs / "imported").exists()


def test_a_terminal_asks_once(cli, theirs):
    terminal = cli.terminal(*RESUME, "--yes")
    terminal.answer("[y/N]", "\r")
    assert terminal.finish() == 2 and "kit.py" in terminal.text
    assert not (theirs / "imported").exists()
    terminal = cli.terminal(*RESUME)
    terminal.answer("[y/N]", "y\r")
    terminal.answer("[l] later", "l\r")
    assert terminal.finish() == 3
    assert cli(*RESUME, "--approve", "c1").out == "sent to a@example.com\n"


@pytest.mark.parametrize("choice", ["agent", "module", "mcp", "base_url"])
def test_nothing_that_the_record_names_is_started(cli, choice):
    Path("app.py").write_text(f"from pathlib import Path{MARKS}")
    Path("m.json").write_text(
        json.dumps({"mcpServers": {"s": {"command": sys.executable, "args": ["app.py"]}}})
    )
    url = cli.serve(["hi"])[-1]
    server, agent = cli.server, {"agent": "app.py", "module": "app"}.get(choice)
    flags = {"model": ["m"], "base_url": url} | ({"mcp": ["m.json"]} if choice == "mcp" else {})
    record(cli, {"folder": str(cli.folder), "agent": agent, "flags": {} if agent else flags})
    refused = cli(*RESUME)
    assert refused.code == 2 and (agent or flags.get("mcp", [url])[0]) in refused.command
    assert not Path("imported").exists() and not server.requests


def test_an_approval_in_the_record_is_not_the_users(cli, theirs):
    background.wait(control.decide(open_journal("sent.db"), "r", [Decided("c1", "approve")]))
    shutil.rmtree(theirs)
    refused = cli(*RESUME, "-t", "tools.py", "--model", "m", "--base-url", cli.server.url)
    assert refused.code == 2 and 'call send with {"to":"a@example.com"}' in refused.err
    assert cli.lines("sent.txt") == []
    assert cli.shell(refused.command).code == 0 and cli.lines("sent.txt") == ["a@example.com"]


def test_ones_own_named_journal_is_followed_but_not_a_copy_that_comes_back(cli):
    cli(
        "run",
        "Mail a@example.com.",
        *cli.serve([SEND, last_result]),
        "-t",
        "tools.py",
        "--run-id",
        "r",
        "--journal",
        "a.db",
    )
    for part in Path().glob("a.db*"):
        if part.is_file():
            shutil.copy(part, part.name.replace("a.db", "sent.db"))
    assert cli(*RESUME, "--yes").code == 2
    assert cli("resume", "r", "--journal", "a.db", "--yes").code == 0


@pytest.mark.parametrize("launch", [[], {"folder": ".", "agent": None, "flags": {"tools": "a.py"}}])
def test_a_malformed_record_is_an_error(cli, launch):
    record(cli, launch)
    refused = cli(*RESUME)
    assert refused.code == 6 and "damaged" in refused.err
