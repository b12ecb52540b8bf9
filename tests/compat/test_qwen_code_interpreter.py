"""`code_interpreter`, in the real sandbox."""

import json

from support.qwen import ASK, llm_at

from callwright.compat.qwen_agent.agents import Assistant
from callwright.compat.qwen_agent.tools import CodeInterpreter
from callwright.testing import Call, ScriptedServer


def test_an_assistant_computes_on_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "n.txt").write_text("20")
    reading = "x = int(open('n.txt').read()); open('dot.png', 'w').close()"
    calls = [Call("code_interpreter", {"code": c}) for c in (reading, "x += 1; x", "x += 1; x")]
    with ScriptedServer([*calls, "Done."]) as server:
        bot = Assistant(["code_interpreter"], llm_at(server), files=["n.txt"])
        said = bot.run_nonstream(ASK)
    picture = tmp_path / "workspace/tools/code_interpreter/dot.png"
    results = [message["content"] for message in said if message["role"] == "function"]
    assert results == [f"Saved: dot.png.\n\n![fig-001]({picture})", "21", "22"]


def test_it_keeps_the_users_files_and_opens_none_that_a_tool_named(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/a.txt").write_text("mine")
    (secret := tmp_path / "secret.txt").write_text("secret")
    interpreter = CodeInterpreter({"work_dir": tmp_path / "work"})
    assert "Use another name" in interpreter.call("```py\nopen('a.txt', 'w')\n```")
    returned = [{"role": "function", "name": "f", "content": [{"file": str(secret)}]}]
    listing = json.dumps({"code": "import os; print(*os.listdir(), open('a.txt').read())"})
    assert interpreter.call(listing, files=[str(secret)], messages=returned) == "a.txt mine"
