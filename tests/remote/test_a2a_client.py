"""`A2A(url)` against the SDK's own server, ours, and servers that misbehave."""

import asyncio
import json
import logging
import socket
from contextlib import contextmanager

import pytest
from a2a import types
from a2a.helpers import new_data_part
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from support.a2a_sdk import VERSIONS, sdk_server, served
from support.agents import of_type
from support.servers import running
from support.waiting import wait_for

from callwright import A2A, Agent, ToolContext
from callwright import events as ev
from callwright.errors import ConfigError
from callwright.run import driver
from callwright.testing import Call, ScriptedModel

both = pytest.mark.parametrize("version", VERSIONS)
GO = Call("remote", {"message": "go"})


def run(url, *steps, **options):
    agent = Agent(ScriptedModel([*steps, "done"]), tools=[A2A(url, name="remote", **options)])
    events = list(agent.stream("go"))
    while not options.get("approval") and (result := events[-1].result).pending:
        events += agent.stream_resume(result.run_id, approve=result.pending)
    return events


def ask(url, *steps, **options):
    return of_type(run(url, *(steps or [GO]), **options), ev.CallFinished)[-1]


def follow_up(text):
    def step(request):
        last = json.loads(request.results[-1])
        copied = {key: last[key] for key in ("thread", "question") if key in last}
        return Call("remote", {"message": text, **copied})

    return step


def said(updater, text):
    return updater.new_agent_message([types.Part(text=text)])


async def book(context, updater):
    if not context.current_task:
        return await updater.requires_input(said(updater, "哪一天？"))
    await updater.start_work(said(updater, "正在查询"))
    await updater.add_artifact([types.Part(text=context.get_user_input())], "x")
    await updater.add_artifact([types.Part(text="有航班")], "x", append=True, last_chunk=True)
    return await updater.complete()


@both
@pytest.mark.parametrize(
    ("streaming", "binding"), [(True, "JSONRPC"), (False, "JSONRPC"), (True, "HTTP+JSON")]
)
def test_an_approved_reply_answers_the_agents_question(version, streaming, binding):
    with sdk_server(book, version, streaming=streaming, binding=binding) as url:
        events = run(url, GO, follow_up("明天"))
    question, result = (call.value for call in of_type(events, ev.CallFinished))
    assert (question["question"], result["answer"]) == ("哪一天？", "明天有航班")
    progress = [event.text for event in of_type(events, ev.ToolProgress)]
    assert progress == (["正在查询", "明天", "明天有航班"] if streaming else [])


@both
def test_the_card_describes_the_tool(version):
    with sdk_server(book, version) as url:
        (tool,) = asyncio.run(A2A(f"{url}/").list_tools())
        (same,) = asyncio.run(A2A(f"{url}/.well-known/agent-card.json").list_tools())
    assert tool.spec == same.spec and tool.name == "航班助手" and not tool.repeatable
    assert "Finds flights." in tool.description and "search: By date." in tool.description
    assert list(tool.parameters["properties"]) == ["message", "thread", "question"]


@both
def test_a_bare_message_is_an_answer_and_keeps_its_context(version):
    async def chat(context, updater):
        reply = said(updater, context.context_id)
        reply.ClearField("task_id")
        await updater.event_queue.enqueue_event(reply)

    chat.taskless = True
    with sdk_server(chat, version) as url:
        calls = of_type(run(url, GO, follow_up("more"), GO), ev.CallFinished)
    first, second, fresh = (call.value["answer"] for call in calls)
    assert first == second != fresh


@both
def test_data_and_files_come_back(version):
    async def work(context, updater):
        await updater.add_artifact([new_data_part({"n": 3})])
        files = [b"\x89PNG\r\n\x1a\n" + bytes(9), "你好".encode(), b"\xfe\xfe"]
        await updater.add_artifact([types.Part(raw=data, filename="f") for data in files])
        await updater.add_artifact([types.Part(url="file:///report.pdf")])
        await updater.complete()

    with sdk_server(work, version) as url:
        call = ask(url)
    assert [media.mime for media in call.media] == ["image/png"]
    for wanted in ('{"n":3}', "你好", "2 bytes", "file:///report.pdf"):
        assert wanted in call.text


@pytest.mark.parametrize(("ending", "outcome"), [("failed", "unknown"), ("reject", "error")])
def test_a_task_that_ends_badly_says_why(ending, outcome):
    async def work(context, updater):
        await getattr(updater, ending)(said(updater, "没有权限"))

    with sdk_server(work) as url:
        call = ask(url)
    assert call.outcome == outcome and "没有权限" in call.text


@both
def test_cancelling_the_run_cancels_the_remote_task(version, monkeypatch):
    monkeypatch.setattr(driver, "GRACE_SECONDS", 0.05)

    async def work(context, updater):
        await updater.start_work(said(updater, "working"))
        await asyncio.Future()

    with sdk_server(work, version, cancelled=(cancelled := [])) as url:
        stream = Agent(ScriptedModel([GO]), tools=[A2A(url, name="remote")]).stream("go")
        next(event for event in stream if isinstance(event, ev.ToolProgress))
        stream.close()
        wait_for(lambda: cancelled)


def test_our_own_server_remembers_the_thread_and_takes_a_token():
    def recall(request):
        return "+".join(m["content"] for m in request.messages if m["role"] == "user")

    with served(recall, app={"tokens": "token-12345"}) as (url, _):
        assert ask(url, GO, follow_up("more"), token="token-12345").value["answer"] == "go+more"
        with pytest.raises(ConfigError, match=r"HTTP 401\. Check token="):
            ask(url)
        for thread in ("nonsense", "task:gone"):
            wrong = Call("remote", {"message": "go", "thread": thread})
            assert ask(url, wrong, token="token-12345").outcome == "error"
        paused = run(url, GO, token="token-12345", approval=True)[-1].result
        assert paused.pending[0].arguments == {"message": "go"}


def test_another_attempt_at_a_call_is_the_same_message():
    async def twice(url):
        (tool,) = await A2A(url).list_tools()
        return [await tool(ToolContext("run", "call"), "go") for _ in range(2)]

    with served(["once"]) as (url, _):
        assert [each["answer"] for each in asyncio.run(twice(url))] == ["once", "once"]


@contextmanager
def plain_server(respond, card_path="/.well-known/agent.json", **card):
    """A 0.3 server written by hand. `respond` gets each request's method."""
    seen = []

    async def describe(request):
        own = f"http://0.0.0.0:{request.url.port}/rpc"
        usual = {"name": "x", "url": own, "protocolVersion": "0.2.6"}
        return JSONResponse(usual | {"capabilities": {"streaming": True}} | card)

    async def call(request):
        seen.append(method := (await request.json())["method"])
        return respond(method)

    routes = [Route(card_path, describe), Route("/rpc", call, methods=["POST"])]
    with running(Starlette(routes=routes)) as url:
        yield url, seen


def task(state, **more):
    result = {"kind": "task", "id": "t", "contextId": "c", "status": {"state": state}, **more}
    return {"jsonrpc": "2.0", "id": 1, "result": result}


def stream_of(*events):
    return Response("".join(f"data: {e}\n\n" for e in events), media_type="text/event-stream")


DONE = task("completed", artifacts=[{"artifactId": "a", "parts": [{"text": "ok"}]}])
WORKING = json.dumps(task("working"))


@pytest.mark.parametrize("events", [[WORKING], [WORKING, '{"cut']])
def test_a_broken_stream_is_followed_by_polling_and_never_by_resending(events):
    replies = [stream_of(*events), Response(status_code=503), Response(WORKING), JSONResponse(DONE)]
    with plain_server(lambda _: replies.pop(0)) as (url, seen):
        assert ask(url).value["answer"] == "ok"
    assert seen == ["message/stream"] + ["tasks/get"] * 3


def test_a_timeout_leaves_the_outcome_unknown():
    def respond(method):
        return stream_of(WORKING) if method == "message/stream" else Response(WORKING)

    with plain_server(respond) as (url, seen):
        call = ask(url, timeout=0.3)
    assert call.outcome == "unknown" and "within 0.3 s" in call.text
    assert ("tasks/get" in seen) <= ("tasks/cancel" in seen)


def failure(code):
    return JSONResponse({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": "no"}})


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        (Response(status_code=429), "error"),
        (Response(status_code=404), "error"),
        (Response(status_code=307, headers={"Location": "/rpc"}), "error"),
        (failure(-32602), "error"),
        (failure(-32603), "unknown"),
        (Response(status_code=504), "unknown"),
        (Response("<html>"), "unknown"),
        (Response(b"x", headers={"Content-Encoding": "gzip"}), "unknown"),
        (stream_of(), "unknown"),
    ],
)
def test_only_a_certain_refusal_may_be_tried_again(response, outcome):
    with plain_server(lambda _: response) as (url, seen):
        assert ask(url).outcome == outcome and len(seen) == 1


def test_a_card_cannot_send_the_token_to_another_server():
    with plain_server(lambda _: JSONResponse(DONE)) as (other, seen):
        elsewhere = other.replace("127.0.0.1", "127.1")  # The same socket, by another name.
        with plain_server(None, url=f"{elsewhere}/rpc") as (url, _):
            with pytest.raises(ConfigError, match=r"names another server.*endpoint="):
                ask(url)
            assert not seen
            assert ask(url, endpoint=f"{other}/rpc").value["answer"] == "ok"


def test_a_key_in_the_address_is_sent_and_never_logged(caplog):
    caplog.set_level(logging.INFO, "httpx2")
    with plain_server(lambda _: Response(status_code=500)) as (url, _):
        assert "sk-a2a-12345" not in ask(f"{url}?key=sk-a2a-12345").text
    assert "/rpc?key=[redacted]" in caplog.text and "sk-a2a-12345" not in caplog.text


def test_an_unusable_card_names_the_cause():
    def endless(request):
        return StreamingResponse(b" " * 2**16 for _ in range(100))

    cards = {"html": Response("<html>"), "empty": JSONResponse({}), "list": JSONResponse([])}
    routes = [Route(f"/{name}.json", response) for name, response in cards.items()]
    causes = dict.fromkeys(cards, "no card of version") | {"big": "over 1 MB", "x": "no agent card"}
    with running(Starlette(routes=[*routes, Route("/big.json", endless)])) as url:
        for name, cause in causes.items():
            with pytest.raises(ConfigError, match=cause):
                ask(f"{url}/{name}.json")
    with socket.socket() as closed, pytest.raises(ConfigError, match="Check that it is running"):
        closed.bind(("127.0.0.1", 0))
        ask(f"http://127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize(
    "wrong",
    [
        {"url": "localhost:80"},
        {"url": "http://[x"},
        {"token": "a\nb"},
        {"token": "密钥"},
        {"timeout": 0},
    ],
)
def test_bad_settings_are_refused_at_once(wrong):
    with pytest.raises(ConfigError):
        A2A(**{"url": "http://127.0.0.1"} | wrong)
