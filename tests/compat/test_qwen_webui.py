"""`WebUI`, as a program in a process of its own."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from support import page_api

from callwright.compat.qwen_agent.agents import Assistant
from callwright.compat.qwen_agent.gui import WebUI
from callwright.errors import ConfigError
from callwright.testing import Call, Failure, Reply, ScriptedServer

PROGRAM = """
import json, sys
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
        yield [Message("assistant", f"{messages[-1].name}: {messages[-1].content.upper()}")]

llm = {"model": "m", "model_server": sys.argv[1], "generate_cfg": {"use_raw_api": True}}
bot = Assistant([Send()], llm, "Be brief.", "邮件助手", "Sends email.")
WebUI([bot, Parrot()], json.loads(sys.argv[2])).run(server_port=0, user="Ada")
"""
GROUP = (
    PROGRAM.partition("WebUI([")[0]
    + """
from callwright.compat.qwen_agent.agents import GroupChat, Router, UserAgent

desk = Router(llm=llm, agents=[Assistant(llm=llm, name="poet")], name="desk")
chat = GroupChat([bot, desk, UserAgent(name="Bo")], "round_robin", name="team")
WebUI([chat, desk], {"user.name": "Bo"}).run(server_port=0, enable_mention=True, user="Ada")
"""
)
GROUP_SCRIPT = [Call("send", {"to": "a"}), "It went out.", "Call: poet", "A verse."]


@contextmanager
def serving(script, config=None, program=PROGRAM):
    with ScriptedServer(script) as server:
        command = [sys.executable, "-c", program, server.url, json.dumps(config)]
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
    list(page_api.events(url, run))
    return json.loads(fetch(f"{url}/api/export?run={run}").readlines()[-1])


def test_conversations_failures_and_the_stop_button(capfd):
    script = [
        Call("send", {"to": "a"}),
        "Done.",
        Call("send", {"to": "b"}),
        Failure(400, "Broken."),
        [Call("send", {"to": "slow"}), Call("send", {"to": "never"})],
    ]
    with serving(script, {"user.name": "Bo", "verbose": True}) as (url, process, server):
        start(url, "1")
        assert last_event(url, "1")["text"] == "Done."

        start(url, "2")
        assert "Broken." in last_event(url, "2")["message"]
        roles = [message["role"] for message in server.requests[2].messages]
        assert roles == ["system", "user", "assistant", "tool", "assistant", "user"]
        assert server.requests[2].results == ["Sent by Ada."]
        fetch(f"{url}/api/retry?run=2", {}).close()
        assert "would repeat its calls" in last_event(url, "2")["message"]

        start(url, "3")
        ran = [json.loads(process.stdout.readline())["to"] for _ in range(3)]
        assert ran == ["a", "b", "slow"]
        fetch(f"{url}/api/stop?run=3", {}).close()
        assert last_event(url, "3")["reason"] == "cancelled"
        print(file=process.stdin, flush=True)

        start(url, "4", "hello", "assistant")
        assert last_event(url, "4")["text"] == "Bo: HELLO"
    traced = capfd.readouterr().err
    assert re.search("Input: .*'hello'", traced) and re.search("Reply: .*'Bo: HELLO'", traced)


def test_a_group_and_a_router_remember_who_said_what():
    script = [*GROUP_SCRIPT, "Yes.", "Fine.", "Call: poet", "Roses.", "Bye."]
    with serving(script, program=GROUP) as (url, process, server):
        start(url, "1", agent="team")
        assert last_event(url, "1")["text"] == "**desk**\n\nA verse."
        assert json.loads(process.stdout.readline()) == {"to": "a"}
        start(url, "2", "Sure?", "team")
        assert last_event(url, "2")["text"] == "**desk**\n\nFine."
        told = [message["content"] or "" for message in server.requests[4].messages[1:]]
        heard = "desk: A verse.\nBo: Sure?\n邮件助手: "
        assert told == ["Bo: Go.", "", "Sent by Ada.", "It went out.", heard]

        for run in "34":
            body = {"agent": "desk", "prompt": "Go.", "conversation": "d", "run_id": run}
            fetch(f"{url}/api/start", body).close()
            answer = last_event(url, run)["text"]
        assert answer == "Bye."
        assert server.requests[-1].messages[2]["content"] == "Call: poet\nReply: Roses."


@pytest.mark.external
def test_the_page_shows_each_member_of_a_group(tmp_path):
    from support.browser import chromium, say

    with serving(GROUP_SCRIPT, program=GROUP) as (url, process, _), chromium(light=True) as browser:
        page = browser.new_page(locale="en-US")
        page.goto(url)
        say(page, "Go.")
        page.locator("article[data-status=done] strong", has_text="desk").wait_for()
        page.screenshot(path=tmp_path / "group.png")
        shown = page.locator("article").inner_text()
        assert shown.count("It went out.") == shown.count("A verse.") == 1
        assert "邮件助手" in shown and "PENDING" not in shown and "Call:" not in shown
        assert json.loads(process.stdout.readline()) == {"to": "a"}


@pytest.mark.external
def test_the_page_shows_calls_and_the_answer(tmp_path):
    from support.browser import chromium, say

    script = [Reply("Sending.", [Call("send", {"to": "张三"})], "He asked."), "邮件**已发送**。"]
    with serving(script) as (url, process, _), chromium(light=True) as browser:
        page = browser.new_page(locale="en-US")
        page.goto(url)
        page.get_by_text("Sends email.").wait_for()
        say(page, "给张三发邮件")
        page.locator("article[data-status=done] strong", has_text="已发送").wait_for()
        page.screenshot(path=tmp_path / "page.png")
        shown = page.locator("article").inner_text()
        assert "send" in shown and shown.count("Sending.") == shown.count("已发送") == 1
        assert "张三" in process.stdout.readline()


@pytest.mark.external
def test_chatbot_config_shapes_the_page(tmp_path):
    from playwright.sync_api import expect
    from support.browser import chromium, png, press

    (tmp_path / "合同.txt").write_text("租期两年。", encoding="utf-8")
    (tmp_path / "me.png").write_bytes(png(9, 9))
    config = {
        "user.name": "<b>小塘</b>",
        "user.avatar": str(tmp_path / "me.png"),
        "agent.avatar": str(tmp_path / "合同.txt"),
        "input.placeholder": "跟我聊聊吧",
        "prompt.suggestions": [
            "给张三发邮件",
            {"text": "总结合同", "files": [str(tmp_path / "合同.txt")]},
            {"text": "Lost", "files": [str(tmp_path / "lost.pdf")]},
        ],
    }
    with serving(["两年。"], config) as (url, _, server), chromium(light=True) as browser:
        page = browser.new_page(locale="en-US")
        page.goto(url)
        box = page.get_by_placeholder("跟我聊聊吧")
        press(page, "总结合同")
        expect(page.locator(".composer .chip")).to_have_text("合同.txt")
        press(page, "给张三发邮件")
        expect(box).to_have_value("给张三发邮件")
        expect(page.locator(".composer .chip")).to_have_count(0)
        press(page, "Lost")
        expect(page.get_by_role("alert")).to_contain_text("lost.pdf")

        box.fill("请")
        press(page, "总结合同")
        expect(box).to_have_value("请\n总结合同")
        page.screenshot(path=tmp_path / "suggestions.png")
        page.keyboard.press("Enter")
        page.locator("article[data-status=done]").wait_for()
        expect(page.locator(".speaker")).to_have_text(["<b>小塘</b>", "邮件助手"])
        expect(page.locator(".speaker img")).to_have_js_property("naturalWidth", 9)
        expect(page.get_by_role("alert")).to_contain_text("合同.txt cannot be shown")
        page.screenshot(path=tmp_path / "speakers.png")
        assert "租期两年" in str(server.requests[0].messages)


def test_only_the_files_of_chatbot_config_are_served(tmp_path):
    (tmp_path / "a.txt").write_text("Hello")
    config = {"prompt.suggestions": [[{"files": str(tmp_path / "a.txt")}], ["Hi"]]}
    with serving([], config) as (url, _, _):
        look = fetch(f"{url}/api/site").read()
        suggestions = [{"text": "", "files": [0]}, {"text": "Hi", "files": []}]
        assert json.loads(look)["appearance"]["suggestions"] == suggestions and b"a.txt" not in look
        assert fetch(f"{url}/api/asset?index=0").read() == b"Hello"
        with pytest.raises(HTTPError, match="404"):
            fetch(f"{url}/api/asset?index=1")


def test_what_the_page_does_not_offer_is_said():
    with pytest.warns(UserWarning, match="no setting suggestions.*prompt.suggestions"):
        page = WebUI(Assistant(), {"suggestions": ["Hello"]})
    with pytest.raises(ConfigError, match="token="):
        page.run(share=True)
    with pytest.raises(ConfigError, match="menu"):
        page.run(enable_mention=True)
    with pytest.raises(ConfigError, match="token="):
        page.run(server_name="0.0.0.0", server_port=-1)
