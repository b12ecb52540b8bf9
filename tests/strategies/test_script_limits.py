"""What a script cannot reach or use up, and what a kill leaves."""

import ast
import functools
import gc
import os
import random
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest
from support.scripts import Post, coder, results_of, said
from support.waiting import wait_for

from callwright import tool
from callwright.errors import ToolError
from callwright.strategies.code import execution, interpreter, type_check
from callwright.strategies.code.script import Script
from callwright.strategies.code.stubs import functions_of


def test_it_reaches_no_file_key_or_server(tmp_path, monkeypatch):
    (secret := tmp_path / "secret.txt").write_text("hunter22")
    monkeypatch.setenv("SHOP_PASSWORD", "hunter22")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        tries = [
            f"print(open({str(secret)!r}).read())",
            f"from pathlib import Path\nprint(Path({str(secret)!r}).read_text())",
            f"from pathlib import Path\nPath({str(tmp_path / 'new')!r}).write_text('x')",
            "import os\nprint(os.environ)",
            f"import socket\nsocket.create_connection(('127.0.0.1', {port}))",
            "import os\nprint(os.getenv('SHOP_PASSWORD'))",
            f"exec('import urllib.request as r; r.urlopen(\"http://127.0.0.1:{port}\")')",
        ]
        agent = coder(*tries)
        assert agent.run("go").status == "done"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    results = results_of(agent)
    assert len(results) == len(tries) and all("Correct the script" in each for each in results)
    assert "hunter22" not in str(results) and os.listdir(tmp_path) == ["secret.txt"]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("while True: pass", "computed for over 0.3 s"),
        (
            "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
            "0.3 s",
        ),
        ("x = 'a' * 10**10", "over 256 MB of memory"),
        ("while True: print('x' * 1000)", "printed over 1,000,000 characters"),
        ("while True: add(1, 2)", "made 50 calls"),
        ("import time\nwhile True: time.sleep(0)", "made 50 calls"),
        ("import time\ntime.sleep(10**6)", "sleep for over 300 s"),
        ("def f(n): return f(n)\nf(1)", "RecursionError"),
        ("x = ['a' * 10**5]\nfor _ in range(50): x = [x, x]\nx", "Pass less"),
        ("x = []\nfor _ in range(200): x = [x]\nx", "Pass less"),
    ],
)
def test_excess_ends_the_script_and_the_run_goes_on(script, message, monkeypatch):
    if "0.3" in message:
        monkeypatch.setattr(interpreter, "MAX_SECONDS", 0.3)
    monkeypatch.setattr(interpreter, "MAX_CALLS", 50)
    agent = coder(script, "add(20, 22)")
    assert agent.run("go").text.endswith("\n42")
    assert message in results_of(agent)[0]


@pytest.fixture
def one_worker(monkeypatch):
    monkeypatch.setattr(execution, "_IDLE_SECONDS", 0.001)
    with interpreter.monty.Monty(max_processes=1, checkout_timeout=30) as pool:
        monkeypatch.setattr(interpreter, "_pool", lambda: pool)
        yield


def test_a_waiting_script_holds_no_worker(one_worker):
    post = Post(approval=True)

    def inner() -> str:
        return said("add(1, 2)")

    script = """
        import asyncio
        print('before')
        print(await asyncio.gather(send('a'), inner()), inner())
    """
    agent = coder(script, tools=[post.send, inner])
    paused = agent.run("go")
    assert paused.status == "paused" and said("add(2, 2)").endswith("\n4")
    text = agent.resume(paused.run_id, approve=paused.pending).text
    assert text.count("before") == 1 and "sent 1" in text and text.endswith("\n3")


def test_giving_the_worker_back_does_not_renew_its_time(one_worker, monkeypatch):
    monkeypatch.setattr(interpreter, "MAX_SECONDS", 0.2)
    script = "import time\nwhile True:\n    for _ in range(300000): pass\n    time.sleep(0.005)"
    assert "computed for over" in said(script)


def test_cancelling_stops_the_computing(one_worker, monkeypatch):
    monkeypatch.setattr(interpreter, "MAX_SECONDS", 1000)
    began = threading.Event()

    @tool(repeatable=True)
    def begin() -> None:
        began.set()

    for _ in coder("begin()\nwhile True: pass", tools=[begin]).stream("go"):
        if began.is_set():
            time.sleep(0.1)
            break
    assert said("add(2, 2)").endswith("\n4")


def test_any_text_is_a_script_or_is_refused_with_a_line():
    chance, functions = random.Random(0), functions_of(coder().setup.toolbox.latest)
    pieces = [
        *("add", "(", ")", "add(1, 2)", "asyncio.gather(", "*[", "]", " for x in y", "await "),
        *(
            "\n",
            "\r\n",
            "    ",
            "x = ",
            "max(d, key=d.get",
            "'茶'",
            ", ",
            "\0",
            "\f",
            "\ud800",
            "#",
        ),
    ]
    sound = 0
    for _ in range(3000):
        code = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        try:
            script = Script(code)
        except ToolError as error:
            assert str(error).startswith("Line ")
        else:
            sound += 1
            assert script.source.count("\n") == len(script.lines) - 1
            assert all(line <= len(script.lines) for line, _ in script.problems(functions))
    assert sound > 100


def test_a_parse_that_another_cuts_into_still_reads_the_script():
    """A collection runs finalizers, and with them other threads, in the middle of a parse."""

    def cut_in(phase, info):
        ast.parse("1")

    gc.callbacks.append(cut_in)
    try:
        script = Script("total = add(1, 2)\n" * 500)
    finally:
        gc.callbacks.remove(cut_in)
    assert list(script.names) == ["total", "add"] and gc.isenabled()


def test_a_method_too_long_to_rewrite_is_refused():
    agent = coder("max(d, key=d" + ".a" * 600 + ")", "add(20, 22)")
    assert agent.run("go").text.endswith("\n42")
    assert "nested too deeply" in results_of(agent)[0]


KILLED = """
import os, signal, sys
from callwright import Agent
from callwright.testing import Call, ScriptedModel
import callwright.strategies.code.execution

journal, log = sys.argv[1:]

def pay(n: int) -> str:
    with open(log, "a") as file:
        print(n, file=file)
    os.kill(os.getpid(), signal.SIGKILL)

def reply(request):
    script = "total = 0\\nfor n in range(50):\\n    total += pay(n)\\ntotal"
    return request.results[-1] if request.results else Call("run_code", {"code": script})

# Once here, so that each child has little left to import.
Agent(ScriptedModel(["Hi."]), tools=[pay], journal=journal + "-warm").run("Hello.")

for life in range(60):
    if not os.fork():
        agent = Agent(ScriptedModel(reply), tools=[pay], strategy="code", journal=journal)
        result = agent.resume("r") if life else agent.run("Pay all.", run_id="r")
        while result.pending:
            (call,) = result.pending
            assert call.outcome_unknown
            result = agent.resume("r", results={call.id: call.arguments["n"]})
        print(life, result.text.splitlines()[-1], flush=True)
        os._exit(0)
    if os.wait()[1] != signal.SIGKILL:
        break
"""


def test_a_loop_of_fifty_effects_killed_at_each_does_each_once(tmp_path):
    command = [sys.executable, "-c", KILLED, tmp_path / "j.db", log := tmp_path / "log"]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.stdout.split() == ["50", str(sum(range(50)))], ended.stderr
    assert log.read_text().split() == list(map(str, range(50)))


FORKED = """
import os, signal, sys
from callwright import Agent, errors
from callwright.testing import Call, ScriptedModel

def reply(request):
    return request.results[-1] if request.results else Call("run_code", {"code": "6 * 7"})

agent = Agent(ScriptedModel(reply), strategy="code")
print(agent.run("Go.").text, flush=True)
if not os.fork():
    signal.alarm(30)
    try:
        agent.run("Go.")
    except errors.ConfigError as error:
        print("spawn" in str(error))
    sys.exit()
signal.alarm(30)
print(os.wait()[1], agent.run("Go.").text)
"""


def test_a_child_forked_after_a_script_is_refused_and_its_parent_goes_on():
    ended = subprocess.run([sys.executable, "-c", FORKED], capture_output=True, text=True)
    assert ended.stdout.split() == ["42", "True", "0", "42"], ended.stderr


def test_the_checker_runs_nothing_and_keeps_nothing(monkeypatch):
    monkeypatch.setattr(type_check, "_MAX_CHECKS", 2)
    monkeypatch.setattr(type_check, "_checker", functools.cache(type_check._Checker))
    for _ in range(3):
        assert (
            type_check.problems("# type: ignore\nnever_defined_ = x = 1\nwhile 1: pass", {}) == []
        )
        assert type_check.problems("\nx", {}) == [(2, "Name `x` used when not defined")]


def test_a_ctrl_c_between_scripts_costs_the_next_one_nothing():
    said("add(1, 2)")
    idle = [child for child in psutil.Process().children() if child.name() == "monty"]
    for child in idle:
        child.kill()
    wait_for(lambda: all(not c.is_running() or c.status() == psutil.STATUS_ZOMBIE for c in idle))
    assert idle and said("add(2, 2)").endswith("\n4")
