"""Nothing opens a journal's files, since closing one drops the process's locks on it."""

import os
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from standins import SmtpServer
from support.a2a_sdk import Official, message
from support.servers import running

from callwright import Agent, ToolContext
from callwright.cli import main
from callwright.errors import ConfigError, ToolError
from callwright.replay import replay
from callwright.server import create_app
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import Email, Files, Ocr, Pdf

REFUSAL = "part of a journal.*callwright export"
PROBE = """
import fcntl, sys
for name in sys.argv[1:]:
    try:
        fcntl.lockf(open(name, "r+b"), fcntl.LOCK_EX | fcntl.LOCK_NB)
        print(name)
    except BlockingIOError:
        pass
"""
JOB = """
import os, subprocess, sys
from callwright import Agent
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import Files

def refund() -> str:
    with open("paid.txt", "a") as paid:
        paid.write("paid\\n")
    return "refunded"

def agent(call):
    model = ScriptedModel(lambda request: "Done." if request.results else call)
    return Agent(model, tools=[Files("."), refund], journal="runs.db")

searching, paying = agent(Call("search_files", {"query": "order"})), agent(Call("refund"))
paying.setup.journal.runs()
searching.run("Find the order.")
subprocess.run([sys.executable, "-m", "callwright", "runs", "--journal", "runs.db"], check=True)
paying.run("Refund it.", run_id="job")
os._exit(0)
"""


@pytest.fixture
def agent(tmp_path, monkeypatch):
    """Its journal is open in the current folder, and must still be locked after the test."""
    monkeypatch.chdir(tmp_path)
    agent = Agent(ScriptedModel(lambda request: "The order is A1."), journal="runs.db")
    agent.run("Which order?")
    locked = ["runs.db", "runs.db-shm", *Path("runs.db-writers").iterdir()]
    yield agent
    free = subprocess.check_output([sys.executable, "-c", PROBE, *locked], text=True)
    agent.setup.journal.close()
    assert free == ""


@pytest.fixture
def names(agent):
    """Each of the journal's files, under its own name and through both kinds of link."""

    def names(ending=".txt"):
        own = ["runs.db", "runs.db-wal", "runs.db-shm", *Path("runs.db-writers").iterdir()]
        for number, name in enumerate(own):
            os.symlink(name, f"soft{number}{ending}")
            os.link(name, f"hard{number}{ending}")
        links = [f"{kind}{n}{ending}" for kind in ("soft", "hard") for n in range(len(own))]
        return [*map(str, own), *links]

    return names


def test_a_job_that_is_delivered_again_after_a_search_and_a_crash_is_paid_once(tmp_path):
    for _ in range(2):
        subprocess.run([sys.executable, "-c", JOB], cwd=tmp_path, check=True)
    assert (tmp_path / "paid.txt").read_text() == "paid\n"


def test_searches_and_lists_pass_over_the_journal(names):
    names()
    Path("notes.txt").write_text("One order.")
    assert Files().search_files("order") == "[notes.txt, page 1]\nOne order."
    assert Files().list_files() == "notes.txt (10 B)"


@pytest.mark.parametrize(
    "use",
    [
        lambda name: Files().read_file(name),
        lambda name: Files().search_files("order", name),
        lambda name: Files().write_file(name, "text"),
        lambda name: Pdf().read_pdf(name),
        lambda name: Pdf().make_pdf(name, "text"),
        lambda name: Ocr().ocr_image(name if name.endswith(".pdf") else "hard0.pdf"),
    ],
    ids=["read", "search", "write", "read_pdf", "make_pdf", "ocr"],
)
def test_a_tool_refuses_the_journal_under_any_name(names, use):
    for name in names(".pdf"):
        with pytest.raises(ToolError, match=REFUSAL):
            use(name)


def test_no_email_carries_the_journal(names):
    with SmtpServer() as server:
        email = Email(server.url, sender=server.sender)
        for name in names():
            with pytest.raises(ToolError, match=f"Nothing was sent.*{REFUSAL}"):
                email.send_email("admin@example.com", "Runs", "Attached.", [name])
    assert server.deliveries == []


@pytest.mark.parametrize(
    "use",
    [
        lambda agent, name: agent.run("Read it.", files=[name]),
        lambda agent, name: replay(agent, name),
        lambda agent, name: Files(font=name),
    ],
    ids=["attachment", "export", "font"],
)
def test_a_program_cannot_pass_the_journal_as_another_file(agent, names, use):
    for name in names():
        with pytest.raises(ConfigError, match=REFUSAL):
            use(agent, name)


@pytest.mark.parametrize(
    "command",
    [
        "run go --file {}",
        "run go --tools {}",
        "run go --mcp {}",
        "run go --agent {}",
        "eval {}",
        "eval cases.jsonl --results {}",
        "export --journal runs.db --output {}",
    ],
)
def test_the_commands_refuse_the_journal(names, command, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("CALLWRIGHT_JOURNAL", "runs.db")
    monkeypatch.setenv("CALLWRIGHT_MODEL", "m")
    monkeypatch.setenv("CALLWRIGHT_BASE_URL", "http://127.0.0.1:9/v1")
    Path("cases.jsonl").write_text('{"prompt": "go"}')
    modules = ["hard0:agent"] if "--agent" in command else []
    for name in [*names(".py"), *modules]:
        with pytest.raises(SystemExit, match="2"):
            main(command.format(name).split())
        assert "part of a journal" in " ".join(capsys.readouterr().err.split()), name


def test_the_server_hands_out_no_journal_that_a_tool_names_as_its_file(agent):
    os.link("runs.db", "report.txt")

    def report(context: ToolContext) -> str:
        context.made_file("report.txt")
        return "made"

    journal = agent.setup.journal
    served = Agent(ScriptedModel([Call("report"), "Done."]), name="a", tools=[report])
    with running(create_app(served, journal=journal)) as url:
        task = Official(f"{url}/a2a/a").send(message("go"))
        (made,) = (event.seq for event in journal.read(task.id) if event.type == "CallFinished")
        download = httpx2.get(f"{url}/api/file?run={task.id}&seq={made}", trust_env=False)
    assert "part of a journal" in task.artifacts[1].parts[0].text
    assert download.status_code == 400 and "part of a journal" in download.text


def test_nothing_is_written_where_a_journal_will_keep_its_files(tmp_path):
    unused = Agent(ScriptedModel(["Done."]), journal=tmp_path / "runs.db")
    for ending in ("", "-wal", "-journal", "-shm/a.txt", "-writers/a"):
        with pytest.raises(ToolError, match=REFUSAL):
            Files(tmp_path).write_file(f"runs.db{ending}", "text")
    assert unused.run("go").status == "done"


def test_the_journal_of_another_process_is_refused_too(tmp_path):
    subprocess.run([sys.executable, "-c", JOB], cwd=tmp_path, check=True)
    os.link(tmp_path / "runs.db", tmp_path / "linked.txt")
    for name in ("runs.db", "runs.db-wal", "runs.db-shm", "runs.db-writers/a", "linked.txt"):
        with pytest.raises(ToolError, match=REFUSAL):
            Files(tmp_path).write_file(name, "text")


def test_files_that_only_look_like_a_journals_are_left_alone(agent):
    for name in ("tech", "tech-writers/ann.txt", "travel-journal", "runs.db.txt"):
        Files().write_file(name, "text")
    os.link("tech", "linked.txt")
    assert len(Files().list_files().splitlines()) == 5
    assert Files().read_file("linked.txt") == "text"
