"""Cards, parts, requests typed by hand and bad ones."""

import base64
import json
import random
import threading

import httpx
import pytest
from a2a import types
from a2a.compat.v0_3 import types as old
from a2a.helpers import get_data_parts, get_message_text, new_data_part
from a2a.utils import errors
from starlette.applications import Starlette
from starlette.routing import Mount
from support.a2a_sdk import VERSIONS, Official, answer, message, rpc, served, state
from support.servers import running

from callwright import Agent, ToolContext
from callwright.remote.a2a_parts import data_part, portable
from callwright.server.app import create_app
from callwright.testing import Call, ScriptedModel

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
V1 = {"A2A-Version": "1.0"}


def echo(request):
    return str(request.messages[-1]["content"])


def typed(*parts):
    return {"message": {"role": "user", "parts": list(parts or [{"kind": "text", "text": "你好"}])}}


def test_the_request_that_people_type():
    with served(echo) as (url, _):
        with_id = {"message": typed()["message"] | {"messageId": "msg-1"}}
        tasks = [rpc(url, "message/send", p).json()["result"] for p in (with_id, typed(), typed())]
        assert len({task["id"] for task in tasks}) == 3
        for task in tasks:
            assert (task["kind"], task["status"]["state"]) == ("task", "completed")
            assert task["artifacts"][0]["parts"] == [{"kind": "text", "text": "你好"}]
        missing = rpc(f"{url}x", "message/send", typed())
        assert missing.status_code == 404 and "Choose from: a" in missing.text


def test_the_card_serves_both_versions_under_a_mount(tmp_path):
    def flights() -> str:
        """查询航班。"""

    agent = Agent(ScriptedModel(echo), name="航班", description="Finds flights.", tools=[flights])
    app = create_app(agent, journal=tmp_path / "runs.db", tokens="t1")
    with running(Starlette(routes=[Mount("/my", app)], lifespan=app.lifespan)) as url:
        where = f"{url}/my/.well-known/agent-card.json"
        card = httpx.get(where, headers={"Authorization": "Bearer t1"}).json()
        assert answer(Official(f"{url}/my/a2a/航班", token="t1").send(message("hi"))) == "hi"
    legacy = old.AgentCard.model_validate(card)
    assert legacy.url == f"{url}/my/a2a/%E8%88%AA%E7%8F%AD" and legacy.security == [{"token": []}]
    assert [each["protocolVersion"] for each in card["supportedInterfaces"]] == list(VERSIONS)
    assert (legacy.description, legacy.skills[0].description) == ("Finds flights.", "查询航班。")


@pytest.mark.parametrize("version", VERSIONS)
def test_text_data_and_files_reach_the_model(version):
    notes = types.Part(raw="订单已发货".encode(), filename="notes.txt")
    parts = ["看看", new_data_part({"城市": "北京", "n": 3}), notes, types.Part(raw=PNG)]
    with served(echo) as (url, _):
        task = Official(url, version).send(message(*parts))
        assert "订单已发货" in answer(Official(url, version).send(message(notes)))
    for wanted in ("看看", '"n":3,', "北京", "订单已发货", base64.b64encode(PNG).decode()):
        assert wanted in answer(task)
    assert "订单已发货" not in get_message_text(task.history[0])


def test_long_numbers_and_broken_characters_survive():
    with served(lambda request: echo(request) + "\ud83d") as (url, _):
        params = typed({"kind": "data", "data": {"id": 2**63 + 1}}, {"text": "\ud83d"})
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": params})
        assert (
            str(2**63 + 1)
            in httpx.post(url, content=body).json()["result"]["artifacts"][0]["parts"][0]["text"]
        )


def test_a_file_part_names_no_local_path_or_private_address(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    fetched = []

    async def private(scope, receive, send):
        fetched.append(scope)

    with served([]) as (url, model), running(Starlette(routes=[Mount("", private)])) as inner:
        for address in (str(secret), secret.as_uri(), f"{inner}/a.txt", f"{inner}/a.png"):
            with pytest.raises(errors.InvalidParamsError):
                Official(url).send(message("read", types.Part(url=address)))
    assert not fetched and not model.requests


def test_a_file_that_a_tool_made_is_an_artifact_as_it_was_made(tmp_path):
    path = tmp_path / "报告.csv"

    def report(context: ToolContext) -> str:
        path.write_bytes(b"a,b")
        context.made_file(path)
        return "saved"

    with served([Call("report"), "done"], [report]) as (url, _):
        task = Official(url).send(message("go"))
        (part,) = task.artifacts[1].parts
        assert (part.raw, part.filename, part.media_type) == (b"a,b", "报告.csv", "text/csv")
        path.write_bytes(b"someone else's")
        assert Official(url).get(task.id).artifacts[1].parts[0].raw == b"a,b"


def test_a_full_server_answers_429_to_every_way_of_sending():
    release = threading.Event()

    def work() -> bool:
        return release.wait(60)

    with served([Call("work"), "done"], [work], app={"max_runs": 1}) as (url, _):
        first = message("go")
        Official(url).send(first, polling=True)
        new = {"message": {"role": "ROLE_USER", "parts": [{"text": "hi"}]}}
        replies = [rpc(url, method, typed()) for method in ("message/send", "message/stream")]
        replies += [rpc(url, m, new, **V1) for m in ("SendMessage", "SendStreamingMessage")]
        for reply in replies:
            assert (reply.status_code, reply.headers["retry-after"]) == (429, "1")
            assert "Try again" in reply.json()["error"]["message"]
        assert state(Official(url).send(first, polling=True)) == "working"
        release.set()


def test_bad_requests_get_a_named_error_and_start_nothing(caplog):
    def sending(**fields):
        return {"message": {"role": "ROLE_USER", "parts": [{"text": "hi"}], **fields}}

    push = {"configuration": {"taskPushNotificationConfig": {"url": "unused"}}}
    cases = [
        ("SendMessage", {}, -32602),
        ("SendMessage", {"message": "hi"}, -32602),
        ("SendMessage", sending(parts=[]), -32602),
        ("SendMessage", sending(parts=[{}]), -32602),
        ("SendMessage", sending(parts=[{"text": " "}]), -32602),
        ("SendMessage", sending(parts=[{"raw": "AA=="}] * 101), -32602),
        ("SendMessage", sending(contextId="x" * 129), -32602),
        ("SendMessage", sending(messageId="\x1b[2J"), -32602),
        ("SendMessage", sending(taskId="\0"), -32001),
        ("SendMessage", sending() | push, -32003),
        ("GetTask", {"id": "x", "historyLength": -1}, -32602),
        ("GetExtendedAgentCard", {}, -32004),
        ("ListTaskPushNotificationConfigs", {"taskId": "x"}, -32003),
        ("Nothing", {}, -32601),
    ]
    with served([]) as (url, model):
        for method, params, code in cases:
            assert rpc(url, method, params, **V1).json()["error"]["code"] == code, params
        assert "version" in rpc(url, "SendMessage", sending()).json()["error"]["message"]
        for body in (b"{", b"\xff", b"[" * 100_000):
            assert httpx.post(url, content=body).json()["error"]["code"] == -32700
        assert not model.requests and not Official(url).list().tasks
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize("seed", range(3))
def test_any_json_fits_a_data_part(seed):
    chance = random.Random(seed)
    leaves = [None, True, 0, -1.5, 2**53, -(2**53) - 1, 10**400, float("nan"), "北京", "\udc80"]

    def value(depth):
        if depth == 0:
            return chance.choice(leaves)
        members = [value(depth - 1), value(0)]
        return chance.choice([members, dict(zip(["a", "\ud800"], members, strict=True))])

    for depth in range(0, 120, 3):
        sent = value(depth)
        task = types.Task(artifacts=[types.Artifact(parts=[data_part(sent)])])
        copy = types.SendMessageResponse.FromString(
            types.SendMessageResponse(task=task).SerializeToString()
        )
        assert get_data_parts(copy.task.artifacts[0].parts) == [portable(sent)]
