"""Pauses, crashes and the commands over the journal."""

import shlex
import signal
import stat
from pathlib import Path

import pytest
from support.agents import last_result
from support.waiting import wait_for

from callwright import Agent, Model
from callwright.cli.loading import load_agents
from callwright.hosting.home import default_journal
from callwright.record.export import read_export
from callwright.testing import Call, Failure, Reply

KEY = "sk-only-for-this-test-1"
PROMPT = "发邮件给 a@example.com"
SEND = Call("send", {"to": "a@example.com"}, id="c1")


def again(cli, outcome):
    words = shlex.split(outcome.command)
    return cli(*words[words.index("resume") :])


def pause(cli, script=(SEND, last_result), run_id="r"):
    return cli("run", PROMPT, *cli.serve(list(script)), "-t", "tools.py", "--run-id", run_id)


def test_the_printed_command_works_elsewhere_and_holds_no_key(cli):
    flags = cli.serve([SEND, last_result], api_key=KEY)
    words = ["run", PROMPT, *flags, "--api-key", KEY, "-t", "tools.py", "--journal", "my runs.db"]
    process = cli.spawn(*words)
    out, err = (text.decode() for text in process.communicate())
    assert (process.returncode, out, cli.lines("sent.txt")) == (3, "", [])
    assert KEY not in err and "set CALLWRIGHT_API_KEY" in err
    command = next(line for line in err.splitlines() if " resume " in line)
    resumed = cli.shell(f"CALLWRIGHT_API_KEY={KEY} {command}", cwd="/")
    assert resumed[:2] == (0, "sent to a@example.com\n")
    assert cli.lines("sent.txt") == ["a@example.com"]
    assert not any(
        KEY.encode() in path.read_bytes() for path in cli.folder.glob("*.db*") if path.is_file()
    )


@pytest.mark.parametrize(
    ("decision", "told", "sent"),
    [
        (["--deny", "c1=not a=b"], "Their reason: not a=b", []),
        (["--approve", 'c1={"to": "李"}'], "sent to 李", ["李"]),
        (["--yes"], "sent to a@", ["a@example.com"]),
    ],
)
def test_decisions_take_effect_once(cli, decision, told, sent):
    assert pause(cli).code == 3
    for _ in range(2):
        code, out, _ = cli("resume", "r", *decision)
        assert code == 0 and told in out and cli.lines("sent.txt") == sent


def test_a_bad_decision_leaves_the_run_waiting(cli):
    pause(cli)
    assert "Waiting now: c1" in cli("resume", "r", "--approve", "c2").err
    assert "JSON object" in cli("resume", "r", "--approve", "c1={to").err
    assert "still waiting" in cli("resume", "r", "--approve", 'c1={"body": ""}').err
    assert cli("resume", "r", "--json").json["pending"][0]["id"] == "c1"
    assert cli.lines("sent.txt") == []


def test_flags_given_to_resume_reach_the_next_command(cli):
    failed = pause(cli, [Failure(400, "no such model")], run_id="r")
    assert failed.code == 5 and "resume r" in failed.command
    paused = cli("resume", "r", *cli.serve([SEND, last_result]))
    assert paused.code == 3
    assert again(cli, paused).out == "sent to a@example.com\n"


def test_a_run_from_the_library_needs_its_agent(cli):
    url = cli.serve([SEND, Call("send", {"to": "b"}), last_result])[-1]
    Path("mine.py").write_text(
        "from callwright import Agent, Model\nfrom tools import send\n"
        f"agent = Agent(Model('m', base_url={url!r}), tools=[send], journal='own.db')"
    )
    load_agents("mine.py")[0].run(PROMPT, run_id="r")
    assert "--agent FILE.py:NAME" in cli("resume", "r", "--journal", "own.db").err
    second = cli("resume", "r", "--agent", "mine.py:agent", "--approve", "c1")
    assert again(cli, second).out == "sent to b\n"


def test_after_a_crash_even_yes_repeats_nothing(cli):
    flags = cli.serve([Call("charge", {"amount": 5}), last_result])
    process = cli.spawn("run", "x", *flags, "-t", "tools.py", "--run-id", "r")
    wait_for(lambda: cli.lines("charged.txt"))
    assert cli("runs", "--json").json[0]["status"] == "running"
    assert cli("resume", "r").code == cli("delete", "r").code == 6
    process.kill()
    process.wait()
    assert " interrupted " in cli("runs", "--status", "interrupted").out
    paused = cli("resume", "r", "--yes")
    assert paused.code == 3 and "may have taken effect" in paused.err
    assert again(cli, paused).out == "It took effect.\n"
    assert cli.lines("charged.txt") == ["5"]


def test_ctrl_c_cancels_and_the_conversation_goes_on(cli):
    flags = [*cli.serve([Call("charge", {"amount": 5}), last_result]), "--conversation", "c"]
    process = cli.spawn("run", "x", *flags, "-t", "tools.py")
    wait_for(lambda: cli.lines("charged.txt"))
    process.send_signal(signal.SIGINT)
    err = process.communicate()[1].decode()
    assert process.returncode == 130 and err.splitlines()[-1].startswith("Cancelled run")
    assert "charge may have taken effect" in err
    assert "outcome unknown" in cli("run", "never mind", *flags).out


def test_show_gives_each_step_its_time_tokens_and_cost(cli):
    first = Reply(calls=[SEND], usage={"input": 2000, "output": 100, "cached": 500})
    flags = [*cli.serve([first, "好"]), "-t", "tools.py", "-y", "--price", "1,10"]
    cli("run", "x" * 300, *flags, "--instructions", PROMPT)
    shown = cli("show").out
    assert "m · 2,000 in (500 cached), 100 out · cost 0.003 · " in shown
    order = [
        "(300 characters)",
        "Needs approval",
        "Approved send",
        "← send",
        "好",
        "done · 2 steps",
    ]
    assert sorted(order, key=shown.index) == order
    assert "x" * 300 in cli("show", "--full").out
    number = shown.rpartition("request ")[2].split()[0]
    sent = cli("show", "--request", number).json["messages"]
    assert sent[-1]["content"] == cli.server.requests[-1].results[-1]


def test_export_is_private_and_overwrites_nothing(cli):
    pause(cli)
    assert cli("export", "r", "-o", "r.jsonl").code == 0
    assert Path("r.jsonl").read_text("utf-8") == cli("export").out
    assert read_export("r.jsonl")[0][0].messages[0].text == PROMPT
    assert stat.S_IMODE(Path("r.jsonl").stat().st_mode) == 0o600
    assert "File exists" in cli("export", "-o", "tools.py").err


def test_cancel_and_delete(cli):
    def ids():
        return [run["id"] for run in cli("runs", "--json").json]

    pause(cli, run_id="waits")
    agent = Agent(Model("m", base_url=cli.serve(["a", "b"])[-1]), journal=default_journal("mine"))
    agent.run("one", run_id="one"), agent.run("two", run_id="two")
    assert cli("delete", "one", "nope").code == 6 and cli("delete").code == 2
    assert "such as 30d" in cli("delete", "--older-than", "30").err
    assert "Deleted 0 runs" in cli("delete", "--older-than", "1h").err
    assert "Would delete 2 runs" in cli("delete", "--older-than", "0s", "--dry-run").err
    assert ids() == ["two", "one", "waits"]
    assert "Deleted 1 run" in cli("delete", "two").err
    assert "Keeping 1 unfinished run" in cli("delete", "--older-than", "0s").err
    assert ids() == ["waits"]
    assert cli("cancel", "waits").code == 0
    assert cli("resume", "waits", "--yes").code == 4 and cli.lines("sent.txt") == []


def test_a_missing_or_damaged_journal(cli):
    assert "no runs yet" in cli("runs").err
    assert "no journal at typo.db" in cli("runs", "--journal", "typo.db").err
    assert cli("runs", "--journal", "tools.py").code == 6
