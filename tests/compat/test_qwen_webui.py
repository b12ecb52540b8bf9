"""`WebUI`, as a program in a process of its own."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from callwright.compat.qwen_agent.agents import Assistant
from callwright.compat.qwen_agent.gui import WebUI
from callwright.errors import ConfigError
from callwright.testing import Call, Failure, Reply, ScriptedServer

PROGRAM = """
import sys
from callwright.compat.qwen_agent import Agent
from callwright.compat.qwen_agent.agents import Assistant
from callwright.compat.qwen_agent.gui import WebUI
from callwright.compat.qwen_agent.llm.schema import Message
from callwright.compat.qwen_agent.tools import BaseTool

class Send(BaseTool):
    name = "send"
    parameters = [{"name": "to", "type": "string"}]

    def call(self, params, user, **kwargs):
        print(params, flush=True)
        if "slow" in params:
            input()
        return f"Sent by {user}."

class Parrot(Agent):
    def _run(self, messages, **kwargs):
        yield [Message("assistant", "Thinking")]
        yield [Message("assistant", messages[-1].content.upper())]

llm = {"model": "m", "model_server": sys.argv[1], "generate_cfg": {"use_raw_api": True}}
bot = Assistant([Send()], llm, "Be brief.", "邮件助手", "Sends email.")
WebUI([bot, Parrot()]).run(server_port=0, user="Ada")
"""


@contextmanager
def serving(script):
    with ScriptedServer(script) as server:
        command = [sys.executable, "-c", PROGRAM, server.url]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as process:
            try:
                yield process.stdout.readline().split()[-1], process, server
            finally:
                process.send_signal(signal.SIGINT)
            assert process.stdout.read() == "", "a call ran that should not have"
        assert process.returncode == 0 and not server.refusals


def fetch(url, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"})
    return build_opener(ProxyHandler({})).open(request)


def start(url, run, prompt="Go.", agent="邮件助手"):
    body = {"agent": agent, "prompt": prompt, "conversation": "c", "run_id": run}
    fetch(f"{url}/api/start", body).close()


def last_event(url, run):
    """Waits for the run to end."""
    fetch(f"{url}/api/events?run={run}").read()
    return json.loads(fetch(f"{url}/api/export?run={run}").readlines()[-1])


def test_conversations_failures_and_the_stop_button():
    script = [
        Call("send", {"to": "a"}),
        "Done.",
        Call("send", {"to": "b"}),
        Failure(400, "Broken."),
        [Call("send", {"to": "slow"}), Call("send", {"to": "never"})],
    ]
    with serving(script) as (url, process, server):
        start(url, "1")
        assert last_event(url, "1")["text"] == "Done."

        start(url, "2")
        assert "Broken." in last_event(url, "2")["message"]
        roles = [message["role"] for message in server.requests[2].messages]
        assert roles == ["system", "user", "assistant", "tool", "assistant", "user"]
        assert server.requests[2].results == ["Sent by Ada."]
        fetch(f"{url}/api/resume?run=2", {}).close()
        assert "would repeat its calls" in last_event(url, "2")["message"]

        start(url, "3")
        ran = [json.loads(process.stdout.readline())["to"] for _ in range(3)]
        assert ran == ["a", "b", "slow"]
        fetch(f"{url}/api/stop?run=3", {}).close()
        assert last_event(url, "3")["reason"] == "cancelled"
        print(file=process.stdin, flush=True)

        start(url, "4", "hello", "assistant")
        assert last_event(url, "4")["text"] == "HELLO"


@pytest.mark.external
def test_the_page_shows_calls_and_the_answer(tmp_path):
    from page_support import chromium, say

    script = [Reply("Sending.", [Call("send", {"to": "张三"})], "He asked."), "邮件**已发送**。"]
    with serving(script) as (url, process, _), chromium() as browser:
        page = browser.new_page(locale="en-US")
        page.goto(url)
        page.get_by_text("Sends email.").wait_for()
        say(page, "给张三发邮件")
        page.locator("article[data-status=done] strong", has_text="已发送").wait_for()
        page.screenshot(path=tmp_path / "page.png")
        shown = page.locator("article").inner_text()
        assert "send" in shown and shown.count("Sending.") == shown.count("已发送") == 1
        assert "张三" in process.stdout.readline()


def test_what_the_page_does_not_offer_is_said():
    with pytest.warns(UserWarning, match="prompt.suggestions"):
        page = WebUI(Assistant(), {"prompt.suggestions": ["Hello"]})
    with pytest.raises(ConfigError, match="token="):
        page.run(share=True)
    with pytest.raises(ConfigError, match="menu"):
        page.run(enable_mention=True)
    with pytest.raises(ConfigError, match="token="):
        page.run(server_name="0.0.0.0", server_port=-1)
