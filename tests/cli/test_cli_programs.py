"""A run belongs to the program that began it, and a person can still find it from anywhere."""

import shlex
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from support.terminal import PROGRAM

from callwright.cli import loading
from callwright.testing import Call

AGENT = """
from callwright import Agent, Model, tool

def make(label, **settings):
    @tool(approval=True)
    def drop() -> str:
        with open({effects!r}, "a") as effects:
            print(label, file=effects)
        return f"dropped in {{label}}"

    return Agent(Model("m", base_url={url!r}), tools=[drop], instructions=label, **settings)
"""


def reply(request):
    """The instructions, then what the user has said."""
    said = [m["content"] for m in request.messages if m["role"] in ("system", "user")]
    if said[-1] == "drop":
        return request.results[-1] if request.results else Call("drop", id="c1")
    return "|".join(text.split()[0] for text in said)


@pytest.fixture
def run(cli, monkeypatch):
    """Runs a command in shop/, blog/ or the folder of staging and production."""
    model = shlex.join(cli.serve(reply))
    source = AGENT.format(effects=str(cli.folder / "effects"), url=cli.server.url)
    for name in ("shop/app", "blog/app", "staging", "production"):
        Path(name).parent.mkdir(exist_ok=True)
        label = name.removesuffix("/app")
        Path(f"{name}.py").write_text(f"{source}\nagent = make({label!r})\n")

    def run(command, folder=".", stdin=b""):
        """It finds none of the files that earlier commands loaded, as in a new process."""
        loading._execute.cache_clear()
        with chdir(folder), monkeypatch.context() as patch:
            patch.setattr(sys, "path", [*sys.path])
            outcome = cli(*shlex.split(command.replace("MODEL", model)), stdin=stdin)
        for name in ("app", "staging", "production"):
            sys.modules.pop(name, None)
        return outcome

    return run


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("--agent app.py", "shop"), ("--agent app.py", "blog")),
        (("--agent staging.py", "."), ("--agent production.py", ".")),
        (("MODEL", "shop"), ("MODEL", "blog")),
        (("MODEL -t staging.py:agent", "."), ("MODEL -t production.py:agent", ".")),
    ],
    ids=["two folders", "one folder", "flags in two folders", "flags in one folder"],
)
def test_run_ids_and_conversations_are_the_programs_own(cli, run, one, other):
    for flags, folder in (one, other):
        done = run(f"run hi --run-id daily --conversation main {flags}", folder)
        assert done.code == 0 and done.out.count("hi") == 1
    assert len(cli.server.requests) == 2
    chat = run(f"chat --conversation main {other[0]}", other[1], b"more\n")
    assert chat.out.count("hi") == 1 and "more" in chat.out


@pytest.mark.usefixtures("run")
def test_an_edit_or_another_spelling_keeps_a_programs_runs(cli):
    def run(command, folder="."):
        return cli.shell(f"{PROGRAM} {command}", cwd=folder)

    assert run("run a --conversation c --agent app.py", "shop").out == "shop|a\n"
    path = Path("shop/app.py")
    path.write_text(path.read_text().replace("agent = make('shop')", "main = make('edited')"))
    assert run("run b --conversation c --agent shop/app.py:main").out == "edited|a|b\n"
    path.write_text(path.read_text() + "trial = make('trial')\n")
    assert run("run c --conversation c --agent app.py:trial", "shop").out == "trial|c\n"
    assert run("run d --conversation c --agent app:main", "shop").out == "edited|a|b|d\n"


def test_adding_a_file_of_tools_keeps_runs_and_conversations(cli, run):
    for more in ("", "-t staging.py:agent"):
        assert run(f"run a --run-id r --conversation c MODEL {more}").out == "a\n"
    assert len(cli.server.requests) == 1
    assert run("run b --conversation c MODEL -t staging.py:agent").out == "a|b\n"
    refused = run("run c --conversation c MODEL -t production.py:agent")
    assert refused.code == 2 and "several programs" in refused.err


def test_a_person_finds_any_programs_run_from_anywhere(cli, run):
    for folder in ("shop", "blog"):
        assert run("run drop --run-id daily --agent app.py", folder).code == 3
    unique = run("run drop --json --agent staging.py").json["run_id"]
    listed = cli("runs").out.splitlines()[1:]
    assert len(listed) == 3 and "blog-app" in listed[1] and "shop-app" in listed[2]
    for command in ("resume daily --yes", "cancel daily", "delete daily", "export daily"):
        refused = cli(*command.split())
        assert refused.code == 6 and refused.err.count("--journal") == 2
    assert run(f"resume {unique} --yes", "/").out == "dropped in staging\n"
    assert run("resume daily --yes", "blog").out == "dropped in blog\n"
    assert run("resume daily --yes --agent shop/app.py").out == "dropped in shop\n"
    Path("home/journals/damaged.db").write_text("not a journal" * 100)
    assert "Deleted 3 runs" in cli("delete", "--older-than", "0s").err


def test_runs_in_the_common_journal_stay_with_their_program(cli, run):
    common = f"--journal {cli.folder / 'home/journal.db'}"
    run(f"run a --run-id daily --conversation main --agent app.py {common}", "shop")
    for name in ("waits", "unwanted"):
        run(f"run drop --run-id {name} --agent app.py {common}", "shop")
    daily = "run a --run-id daily --conversation main --agent app.py:agent"
    assert run(daily, "shop").out == "shop|a\n" and len(cli.server.requests) == 3
    assert run(daily, "blog").out == "blog|a\n"
    assert run("run b --conversation main --agent app.py", "shop").out == "shop|a|b\n"
    assert len(cli("runs", "--json").json) == 5
    assert "drop" in cli("show", "waits").out and "drop" in cli("export", "waits").out
    assert "Cancelled" in cli("cancel", "unwanted").err
    assert run("resume waits --yes", "blog").out == "dropped in shop\n"
