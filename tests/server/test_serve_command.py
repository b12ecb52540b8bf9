import asyncio
import json
import os
import signal
import socket
import subprocess
from pathlib import Path

import openai
import pytest
from mcp import Client, StdioServerParameters, types
from support.servers import CALLWRIGHT, only_journal, serve_process
from support.serving import pieces, then_report, user
from support.waiting import wait_for

from callwright.cli import application
from callwright.errors import ConfigError
from callwright.journal import open_journal
from callwright.testing import Call, ScriptedServer

OFFICE = str(Path(__file__).with_name("office.py"))
ADD = then_report(Call("add", {"a": 123, "b": 456}))


def refuses(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_official_clients_complete_a_task(tmp_path):
    async def over_mcp(mode):
        async with Client(f"{served.url}/mcp", mode=mode) as client:
            direct = await client.call_tool("add", {"a": 1, "b": 2})
            delegated = await client.call_tool("office", {"task": "123加456是多少？"})
            return direct.content[0].text, delegated.content[0].text

    flags = [f"{OFFICE}:agent", "--mcp-tools", f"{OFFICE}:add", "--journal", ":memory:"]
    with (
        ScriptedServer(ADD) as model,
        serve_process(tmp_path, *flags, env={"MODEL_URL": model.url}) as served,
        openai.OpenAI(base_url=f"{served.url}/v1", api_key="none") as client,
    ):
        request = {"model": "office", "messages": [user("123加456是多少？")]}
        assert client.chat.completions.create(**request).choices[0].message.content == "579"
        with client.chat.completions.stream(**request) as stream:
            assert stream.get_final_completion().choices[0].message.content == "579"
        assert asyncio.run(over_mcp("auto")) == asyncio.run(over_mcp("legacy")) == ("3", "579")
    assert served.process.returncode == 0 and "Traceback" not in served.log.read_text()
    assert not (tmp_path / "home").exists()


def test_a_shutdown_finishes_the_call_and_the_next_server_finishes_the_run(tmp_path):
    with ScriptedServer(then_report(Call("slow"))) as model:
        flags = ["--model", "m", "--base-url", model.url, "--tools", OFFICE]
        env = {"MODEL_URL": model.url, "CALLWRIGHT_TOKENS": "ann:first, second"}
        with (
            serve_process(tmp_path, *flags, env=env) as served,
            openai.OpenAI(base_url=f"{served.url}/v1", api_key="first") as client,
        ):
            assert client.with_options(api_key="second").models.list().data
            with pytest.raises(openai.AuthenticationError):
                client.with_options(api_key="ann:first").models.list()
            stream = client.chat.completions.create(model="x", messages=[user("go")], stream=True)
            wait_for((tmp_path / "effects").exists)
            served.process.terminate()
            wait_for(lambda: refuses(served.port))
            (tmp_path / "release").touch()
            with pytest.raises(openai.APIError, match="shutting down"):
                pieces(stream)
            assert served.process.wait() == 0
        journal = only_journal(tmp_path)
        with serve_process(tmp_path, *flags, env=env):
            (run,) = wait_for(lambda: journal.runs(status="done", owner="ann"))
    assert journal.read(run.id)[-1].text == "finished"
    assert (tmp_path / "effects").read_text() == "began\n"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcp_over_stdio(mode, tmp_path):
    verdicts = [False, True]

    async def decide(context, params):
        return types.ElicitResult(action="accept", content={"approve": verdicts.pop(0)})

    async def main():
        program = StdioServerParameters(
            command=CALLWRIGHT,
            args=["mcp", f"{OFFICE}:agent", "--tools", f"{OFFICE},calculator"],
            env={"MODEL_URL": model.url, "CALLWRIGHT_HOME": str(tmp_path)},
        )
        async with Client(program, mode=mode, elicitation_callback=decide) as client:
            calls = [("calculator", {"expression": "(3+5)*12"}), ("office", {"task": "add"})]
            calls += [("send", {"to": "李雷"})] * 2
            return [(await client.call_tool(*call)).content[0].text for call in calls]

    with ScriptedServer(ADD) as model:
        answers = asyncio.run(main())
    assert answers == ["96", "579", "Not run: the user denied this call.", "sent to 李雷"]


@pytest.mark.parametrize("ending", ["input", "signal"])
def test_stdio_finishes_its_call_before_it_exits(ending, tmp_path):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "slow"}},
    ]
    with subprocess.Popen(
        [CALLWRIGHT, "mcp", "--tools", OFFICE, "--model", "ollama:unused", "--journal", "j.db"],
        cwd=tmp_path,
        env={**os.environ, "MODEL_URL": "http://unused.invalid"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        for message in messages:
            process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        process.stdin.flush()
        try:
            wait_for((tmp_path / "effects").exists)
            process.stdin.close() if ending == "input" else process.terminate()
        finally:
            (tmp_path / "release").touch()
        assert all(json.loads(line)["jsonrpc"] for line in process.stdout)
    assert process.returncode == (0 if ending == "input" else -signal.SIGTERM)
    journal = open_journal(tmp_path / "j.db")
    events = journal.read(journal.runs()[0].id)
    assert [e.outcome for e in events if e.type == "CallFinished"] == ["ok"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        # With no such file, nothing would listen even if the check were broken.
        ("serve missing.py --host 0.0.0.0", "needs a token"),
        ("serve missing.py --host 0.0.0.0 --token short", "16 characters"),
        ("serve missing.py --token ann:a --token ann:b", "given twice"),
        ("serve missing.py", "no Python file"),
        ("serve missing.py --model m", "--model would do nothing"),
        ("serve --model ollama:m --token ann:", "A token is"),
        ("serve --model ollama:m --port 70000", "Cannot listen"),
        ("serve --model ollama:m --port {taken}", "in use. Choose another --port"),
        ("serve --model ollama:m --port {taken} --allow-host agents.example", "needs a token"),
        ("mcp", "Say what to serve"),
        ("mcp --tools clock --strategy plan", "--strategy would do nothing"),
    ],
)
def test_mistakes_are_explained(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.setenv("CALLWRIGHT_HOME", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ConfigError, match=cause):
        application()(arguments.format(taken=taken.getsockname()[1]).split())
