"""`run` and `chat` with their output piped."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from callwright.cli.options import AgentOptions
from callwright.testing import Call, Failure, Reply

WEATHER = Call("weather", {"city": "北京"})
HOSTILE = "a\x1b]0;title\x07b\x9b2J\rc\u202ed"
AGENTS = """
from dataclasses import dataclass
from callwright import Agent
from callwright.testing import Call, ScriptedModel
from tools import weather

@dataclass
class Report:
    temp: int

async def broken(run):
    raise KeyError("my own bug")

script = [Call("weather", {"city": "苏州"}), "mild"]
inner = Agent(ScriptedModel(script), tools=[weather], name="met")
outer = Agent(ScriptedModel([Call("met", {"task": "ask"}), "It is mild."]), tools=[inner])
typed = Agent(ScriptedModel([Call("final_answer", {"temp": 21})]), output=Report)
flow = Agent(ScriptedModel([]), strategy=broken)
"""


def test_a_pipe_gets_only_the_answer(cli):
    script = [Reply("discarded " * 9, cut=6), Reply("Checking.", [WEATHER]), "北京 **21** 度"]
    code, out, err = cli("run", "天气？", *cli.serve(script), "--tools", "tools.py，calculator")
    assert (code, out) == (0, "北京 **21** 度\n")
    assert '→ weather(city="北京")\n' in err and '← weather: {"城市":"北京","temp":21}\n' in err
    assert "Retrying" in err and "discarded" not in err and "\x1b" not in err
    assert err.splitlines()[-1].startswith("done · 2 steps · ")
    assert cli.server.requests[0].tools == ["weather", "send", "charge", "calculator"]


def test_json_is_one_object(cli):
    flags = cli.serve([WEATHER, Reply("晴", usage={"input": 1000, "output": 500})])
    report = cli("run", "x", *flags, "-t", "tools.py", "--json", "--price", "1,2").json
    assert (report["text"], report["status"], report["pending"]) == ("晴", "done", [])
    assert report["usage"]["cost"] > 0.002
    assert cli("runs", "--json").json[0]["id"] == report["run_id"]


def test_control_characters_stay_text(cli):
    flags = cli.serve(lambda r: HOSTILE if r.results else Call("weather", {"city": HOSTILE}))
    ran = cli("run", HOSTILE, *flags, "-t", "tools.py")
    assert ran.out == "a\\u001b]0;title\\u0007b\\u009b2J\\u000dc\\u202ed\n"
    as_json = cli("run", "x", *flags, "-t", "tools.py", "--json")
    assert as_json.json["text"] == HOSTILE
    for _, out, err in (ran, as_json, cli("runs"), cli("show", "--full"), cli("export")):
        assert not set(out + err) & set("\x1b\x07\x9b\r\u202e")


def test_prompt_from_standard_input_and_a_file(cli):
    Path("notes.txt").write_text("密码是芝麻", "utf-8")
    flags = cli.serve(["ok"])
    outcome = cli("run", *flags, "-q", "--file", "notes.txt", stdin="\ufeff一\r\n二\r\n".encode())
    assert outcome == (0, "ok\n", "")
    sent = cli.server.requests[0].messages[-1]["content"]
    assert sent.startswith("一\n二") and "密码是芝麻" in sent
    assert "not UTF-8" in cli("run", *flags, stdin="天气".encode("gbk")).err


def test_exit_codes_for_a_limit_and_a_refusal(cli):
    flags = cli.serve([WEATHER, "partly", Failure(401, "bad key sk-secret-1234")])
    stopped = cli("run", "x", *flags, "-t", "tools.py", "--max-steps", "1")
    assert stopped[:2] == (4, "partly\n") and "stopped (steps)" in stopped.err
    refused = cli("run", "x", *flags, "--api-key", "sk-secret-1234", "--json")
    assert (refused.code, refused.json["reason"]) == (5, "AuthError")
    assert "sk-secret" not in refused.out + refused.err


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        ("x -m qwen3.7-plus", "Set DASHSCOPE_API_KEY, or pass --api-key"),
        ("x -m qwen3.7-plus,deepseek-flash --api-key k", "would go to several providers"),
        ("x --apikey=sk-mistyped-123", "Did you mean --api-key"),
        ("two words", "Put a prompt in quotes"),
        ("x -t nope", "Choose from: calculator"),
        ("x -t nope.py", "There is no Python file nope.py"),
        ("x -t tools.py:wether", "It has: send"),
        ("x -t broken.py", "line 2: ZeroDivisionError"),
        ("x --agent tools.py", "holds no Agent"),
        ("x --max-cost 1", "Add --price"),
        ("x --price cheap", "--price takes"),
        ("x --max-steps 0", "--max-steps takes a number above 0"),
        ("x --strategy best", "choose from single"),
        ("x --file gone.pdf", "Cannot read gone.pdf"),
        ("", "The prompt is empty"),
    ],
)
def test_bad_input_names_its_remedy(cli, monkeypatch, words, remedy):
    Path("broken.py").write_text("x = 1\n1 / 0\n")
    monkeypatch.setenv("CALLWRIGHT_MODEL", "m")
    monkeypatch.setenv("CALLWRIGHT_BASE_URL", cli.serve([])[-1])
    if "-m " in words:
        monkeypatch.delenv("CALLWRIGHT_BASE_URL")
    code, out, err = cli("run", *words.split())
    assert (code, out) == (2, "") and remedy in err and "sk-mistyped" not in err


def test_the_default_model(cli, monkeypatch):
    assert AgentOptions().resolved().model == ["local"]
    monkeypatch.setenv("DEEPSEEK_API_KEY", "k")
    assert AgentOptions().resolved().model == ["deepseek-flash"]
    monkeypatch.setenv("CALLWRIGHT_MODEL", "ollama:qwen3")
    assert AgentOptions().resolved().model == ["ollama:qwen3"]


def test_a_tool_file_may_share_a_standard_module_name(cli):
    Path("email.py").write_text("import email.utils\ndef stamp(): return email.utils.quote('x')")
    flags = cli.serve([Call("stamp"), lambda request: request.results[0]])
    assert cli("run", "x", *flags, "-t", "email.py").out == "x\n"


def test_own_agents(cli):
    Path("mine.py").write_text(AGENTS, "utf-8")
    nested = cli("run", "x", "--agent", "mine.py:outer")
    assert nested.out == "It is mild.\n"
    assert '→ met(task="ask")\n' in nested.err and '\n  → weather(city="苏州")\n' in nested.err
    assert cli("run", "x", "--agent", "mine.py:typed", "--json").json["output"] == {"temp": 21}
    bug = cli("run", "x", "--agent", "mine.py:flow")
    assert bug.code == 1 and "in broken" in bug.err and "my own bug" in bug.err
    assert cli("run", "x", "--agent", "mine.py:outer", *cli.serve(["other"])).out == "other\n"
    assert "several agents" in cli("run", "x", "--agent", "mine.py").err


def test_a_plan_shows_its_progress(cli):
    steps = [
        {"id": "a", "tool": "weather", "arguments": {"city": "北京"}},
        {"id": "b", "tool": "send", "arguments": {"to": "{{a.temp}}@example.com"}},
    ]
    flags = cli.serve([Call("run_plan", {"steps": steps}), "Sent."])
    err = cli(
        "run", "Mail 21@example.com.", *flags, "-t", "tools.py", "--strategy", "plan", "--yes"
    ).err
    assert "Plan of 2 steps\n  a: weather\n  b: send, after a\n" in err
    assert err.index("Step a done (1/2)") < err.index("Step b done (2/2)")
    assert cli.lines("sent.txt") == ["21@example.com"]


def test_a_named_run_starts_once(cli):
    words = ("run", "x", *cli.serve([Call("send", {"to": "a"}), "Sent."]), "-t", "tools.py", "-y")
    assert [cli(*words, "--run-id", "once").out for _ in range(2)] == ["Sent.\n"] * 2
    assert cli.lines("sent.txt") == ["a"]


def test_chat_remembers_until_told_to_start_afresh(cli):
    flags = cli.serve(lambda request: "|".join(m["content"] for m in request.messages[::2]))
    first = cli("chat", *flags, "--conversation", "c", stdin=b"a\n\nb\n/new\nc\n/exit\nd\n")
    assert first[:2] == (0, "a\na|b\nc\n")
    assert cli("run", "e", *flags, "--conversation", "c").out == "a|b|e\n"


def test_help_imports_no_command():
    probe = (
        "import atexit, json, sys; from callwright.cli import main\n"
        "atexit.register(lambda: print(json.dumps(list(sys.modules)))); main(['--help'])"
    )
    *shown, modules = subprocess.check_output([sys.executable, "-c", probe]).splitlines()
    assert any(b"resume" in line for line in shown)
    assert not {"aiohttp", "pydantic", "callwright.agent"} & set(json.loads(modules))
