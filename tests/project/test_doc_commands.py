"""The docs' commands run, on the files that they name, and their JSON is what the product reads."""

import json
from urllib.parse import urlsplit

import pytest
from support.docs import ROOT, SHELLS, Terminal, blocks, commands, environment

from callwright import MCP, Agent, events
from callwright.evaluation.cases import read_cases
from callwright.remote.openapi.settings import from_flag
from callwright.testing import Call, ScriptedModel, ScriptedServer
from callwright.toolkit import Pdf

RUN = "5f0c1d2e3a4b6978"
TOOLS = '''
import os

from callwright import tool


def weather(city: str) -> str:
    """查询天气。"""
    return "晴"


@tool(approval=True)
def send(to: str) -> str:
    """Send an email."""
    if os.environ.get("CRASH"):
        os._exit(9)
    return f"Sent to {to}."
'''
APP = """
from callwright import Agent
from tools import weather

agent = assistant = Agent("qwen3.7-plus", tools=[weather])
before = Agent("qwen3.7-plus", tools=[weather], name="before")
after = Agent("deepseek-flash", tools=[weather], name="after")
"""
FLIGHTS = 'from callwright import Agent\nagent = Agent("qwen3.7-plus", name="flights")'


def model(request):
    asked = str(request.messages[-1]["content"])
    if asked == "北京天气怎么样？":
        return Call("weather", {"city": "北京"})
    return Call("send", {"to": asked}, id="call_1") if asked == "a@example.com" else "OK: 579."


def sample(page, opening):
    return next(b.text for b in blocks("json") if b.page == page and b.text.startswith(opening))


@pytest.fixture
def terminal(tmp_path):
    files = dict.fromkeys(["tools.py", "mytools.py", "my_tools.py"], TOOLS)
    files |= {"app.py": APP, "flights.py": FLIGHTS, "prompt.txt": "你好"}
    for name, text in (files | {"cases.jsonl": sample("eval", '{"prompt"')}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "benchmarks").symlink_to(ROOT / "benchmarks")
    (tmp_path / "docs/images").mkdir(parents=True)
    with ScriptedServer(model, record=False) as server:
        # No mail is sent, but the tool must have a server's address.
        address = urlsplit(server.url).netloc
        mail = {"SMTP_URL": f"smtp://{address}", "SMTP_FROM": "me@example.com"}
        with Terminal(tmp_path, environment(server.url, tmp_path / "home") | mail) as terminal:
            yield terminal


def prepare(terminal, command):
    """What the text around a command takes for granted."""
    start = f"callwright run a@example.com --tools tools.py --run-id {RUN}"
    if RUN in command:
        terminal.env["CALLWRIGHT_HOME"] += "-next"
        if "--result" in command:
            terminal.bash(f"CRASH=1 {start} --yes", code=9)
        terminal.bash(start, code=3)
    elif "--status paused" in command:
        terminal.bash(start, code=3)
    elif "scan.pdf" in command:
        Pdf(terminal.folder).make_pdf("scan.pdf", "租期两年。")


@pytest.mark.external
@pytest.mark.timeout(300)
@pytest.mark.parametrize("block", blocks(*SHELLS), ids=str)
def test_a_block_of_commands_runs(block, terminal):
    for command in commands(block):
        prepare(terminal, command)
        printed = terminal.run(command)
        if command.startswith(("curl", "callwright run ", "callwright chat", "callwright resume")):
            assert "OK: 579." in printed, command


def test_the_json_is_what_the_product_reads_and_writes(terminal, monkeypatch):
    assert len(blocks("json")) == 6, "Check the new block here."

    (terminal.folder / "typed.jsonl").write_text(sample("eval", '{"prompt": "Read'), "utf-8")
    assert read_cases(terminal.folder / "typed.jsonl")[0].output["total"] == 19.9

    monkeypatch.setenv("DESK_TOKEN", "a-token-for-the-desk")
    paths = "{/tickets: {get: {operationId: list, tags: [tickets]}}, /users: {get: {}}}"
    (terminal.folder / "tickets.yaml").write_text(f"openapi: 3.1.0\npaths: {paths}")
    (settings := terminal.folder / "tickets.json").write_text(sample("openapi", "{"))
    assert [each.name for each in from_flag(f"@{settings}", None)] == ["list"]

    line = sample("format", '{"type"').strip()
    assert events.dumps(events.loads(line)) == line

    terminal.bash(f"callwright run Hello --run-id {RUN}")
    header = json.loads(terminal.bash("callwright export").partition("\n")[0])
    assert header | {"events": 14} == json.loads(sample("format", '{"format"'))

    config = json.loads(sample("mcp", '{"mcpServers"').replace("/path/to", str(terminal.folder)))
    wanted = ("PATH", "CALLWRIGHT_HOME", "DASHSCOPE_BASE_URL", "DASHSCOPE_API_KEY")
    config["mcpServers"]["office"]["env"] = {name: terminal.env[name] for name in wanted}
    with MCP(config) as office:
        caller = ScriptedModel([Call("agent", {"task": "Hello"}), "Done."])
        assert Agent(caller, tools=[office]).run("Go.").messages[2]["content"] == "OK: 579."
