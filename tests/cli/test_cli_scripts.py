"""Scripts and Python in the terminal."""

import json
from pathlib import Path

from rich.console import Console

from callwright import events as ev
from callwright.cli import approval
from callwright.cli.narration import Narrator
from callwright.testing import Call

AGENTS = """
from callwright import Agent, ToolError
from callwright.testing import Call, ScriptedModel
from tools import send, weather

def check(n: int) -> int:
    if n == 40:
        raise ToolError("Not forty.")
    return n

def coder(code, tools, name):
    script = lambda request: "ok" if request.results else Call("run_code", {"code": code})
    return Agent(ScriptedModel(script), tools=tools, strategy="code", name=name)

inner = coder("weather('苏州')", [weather], "inner")
outer = coder("for n in range(21): inner(str(n))", [inner], "outer")
LOOP = "for n in range(60):\\n  try: check(n)\\n  except RuntimeError: send('ann')\\n  print(n)"
loop = coder(LOOP + "\\n# padding" * 60, [check, send], "loop")
"""


def coding(cli, code):
    flags = cli.serve(lambda r: "Done." if r.results else Call("run_code", {"code": code}))
    return [*flags, "--tools", "tools.py", "--strategy", "code"]


def test_a_script_its_calls_and_its_error_have_lines_of_their_own(cli):
    code = (
        "```python\n\n  weather('北京')  # [red]\x1b[2J\r  print('\\x1b[2J\\n← ok')\n  [][0]\n```"
    )
    ran = cli("run", "x", *coding(cli, code))
    expected = [
        "→ run_code",
        "  1 │ ",
        "  2 │ weather('北京')  # [red]\\u001b[2J",
        "  3 │ print('\\x1b[2J\\n← ok')",
        "  4 │ [][0]",
        '  → weather(city="北京")',
        '  ← weather: {"城市":"北京","temp":21}',
        "✗ run_code failed:",
    ]
    assert "\n".join(expected) in ran.err.replace("looking it up\n", "")
    assert "Line 4: [][0]\n" in ran.err and "  │ \\u001b[2J\n  │ ← ok\n" in ran.err
    shown = cli("show").out
    assert f"{expected[2]}\n" in shown and "\x1b" not in shown + ran.err
    request = shown.partition("request ")[2].split()[0]
    assert cli("show", "--request", request).json["tools"] == cli.server.requests[0].body["tools"]


def test_a_long_loop_shows_what_matters_and_is_whole_on_request(cli):
    Path("agents.py").write_text(AGENTS, "utf-8")
    paused = cli("run", "x", "--agent", "agents.py:loop")
    assert paused.code == 3 and paused.err.count("→ check") == 20
    assert "  ✗ check(n=40) failed: Not forty.\n" in paused.err
    assert "┊ 26 more lines\n  57 │ # padding" in paused.err
    resumed = cli("resume", *paused.command.partition(" resume ")[2].split()).err
    assert "→ run_code, continued\n   1 │ for n in range(60):\n" in resumed
    assert (
        '  → send(to="ann")\n  ← send: sent to ann\n← run_code (39 calls not shown):\n' in resumed
    )
    assert "more lines\n  │ 52\n" in resumed and "→ check" not in resumed
    assert cli("show").out.count("→ check") == 20
    whole = cli("show", "--full").out
    assert (whole.count("→ check"), whole.count("# padding"), "│ 30\n" in whole) == (60, 60, True)


def test_agents_in_a_script_are_indented_and_left_out_with_their_calls(cli):
    Path("agents.py").write_text(AGENTS, "utf-8")
    err = cli("run", "x", "--agent", "agents.py:outer").err
    assert '\n  → inner(task="0")\n    → run_code\n      1 │ weather(' in err
    assert err.count("\n      → weather(") == 20 and "(1 call not shown)" in err
    assert cli("show").out.count(" · request ") == 2 + 2 * 20


def test_python_reads_as_code_and_is_approved_whole():
    arguments = {"code": "import os\n" + "x = 1\n" * 50 + "y" * 300, "overwrite": ["a.csv"]}
    lines = Narrator().lines(ev.CallStarted("c", "run_python", arguments))
    assert [*map(str, lines[:2])] == ['→ run_python(overwrite=["a.csv"])', "   1 │ import os"]
    assert len(lines[1].spans) > 2 and lines[-1].plain.endswith("y… (300 characters)")
    console = Console(width=400)
    with console.capture() as card:
        console.print(
            approval._card(ev.ApprovalNeeded("c", "c", "run_python", arguments).pending())
        )
    assert card.get().count("│ x = 1") == 50 and "y" * 300 in card.get() and "a.csv" in card.get()


def test_eval_sees_a_scripts_calls(cli):
    calls = [{"name": "weather", "arguments": {"city": "北京"}}]
    cases = [{"prompt": "a", "calls": calls}, {"prompt": "b", "calls": []}]
    Path("c.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in cases))
    out = cli("eval", "c.jsonl", *coding(cli, "weather('北京')")).out
    assert " 1/2 " in out and 'unexpected call: weather(city="北京")' in out
