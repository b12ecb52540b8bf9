"""An approval is `input-required`, and only a person's plain yes runs the call."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from a2a.helpers import get_data_parts, get_message_text, new_data_part
from a2a.utils import errors
from support.a2a_sdk import VERSIONS, Official, answer, fold, message, rpc, served, state
from support.servers import running

from callwright import A2A, Agent, tool
from callwright.server.app import create_app
from callwright.testing import Call, ScriptedModel


class Mail:
    def __init__(self):
        self.sent = []

    @tool(approval=True)
    def send(self, to: str) -> str:
        self.sent.append(to)
        return f"sent to {to}"


def results(request):
    return " | ".join(request.results)


def pending(task):
    return get_data_parts(task.status.message.parts)[0]["pending"]


@pytest.mark.parametrize("version", VERSIONS)
def test_yes_runs_the_call(version):
    mail = Mail()
    with served([Call("send", {"to": "张三"}), results], [mail]) as (url, _):
        client = Official(url, version)
        task = fold(client.stream(message("发邮件")))
        assert state(task) == "input_required" and not mail.sent
        assert 'send({"to":"张三"})' in get_message_text(task.status.message)
        assert state(fold(client.subscribe(task.id))) == "input_required"
        for unclear in ("yes, but to 李四", "no problem", "不错", "是不是？", ""):
            with pytest.raises(errors.InvalidParamsError, match="still waiting"):
                client.send(message(unclear, task_id=task.id))
        done = fold(client.stream(message("同意。", task_id=task.id)))
    assert (done.id, answer(done), mail.sent) == (task.id, "sent to 张三", ["张三"])


@pytest.mark.parametrize("words", ["No.", "不同意，地址错了"])
def test_no_refuses_it_and_passes_on_the_reason(words):
    mail = Mail()
    with served([Call("send", {"to": "a"}), results], [mail]) as (url, _):
        client = Official(url)
        done = client.send(message(words, task_id=client.send(message("go")).id))
    assert "denied" in answer(done) and not mail.sent
    assert ("地址错了" in answer(done)) == ("地址错了" in words)


def test_a_resent_yes_does_not_approve_the_next_call(tmp_path):
    mail = Mail()
    model = ScriptedModel([Call("send", {"to": "a"}), Call("send", {"to": "b"})])
    app = create_app(Agent(model, name="a", tools=[mail]), journal=tmp_path / "runs.db")
    with running(app) as url, ThreadPoolExecutor(4) as pool:
        client = Official(f"{url}/a2a/a")
        yes = message("yes", task_id=client.send(message("go")).id)
        list(pool.map(client.send, [yes] * 4))
        task = client.send(yes)
        assert [call["arguments"] for call in pending(task)] == [{"to": "b"}]
        assert state(client.cancel(task.id)) == "canceled"
    assert mail.sent == ["a"]


def test_a_data_part_decides_each_call():
    mail = Mail()
    with served([[Call("send", {"to": to}) for to in "abc"], results], [mail]) as (url, _):
        client = Official(url)
        task = client.send(message("go"))
        a, b, c = (call["id"] for call in pending(task))

        def reply(data):
            return client.send(message(new_data_part(data), task_id=task.id))

        wrong = [{}, [a], {"approve": True}, {"approve": [[a]]}, {"results": [a]}, {"ok": [a]}]
        wrong += [{"approve": ["x"]}, {"approve": [a], "deny": [a]}, {"approve": {a: {}}}]
        for data in wrong:
            with pytest.raises(errors.InvalidParamsError):
                reply(data)
        assert [call["id"] for call in pending(reply({"approve": {a: {"to": "z"}}}))] == [b, c]
        done = reply({"deny": {b: "too late"}, "results": {c: "sent by hand"}})
    assert mail.sent == ["z"] and "too late" in answer(done) and "sent by hand" in answer(done)


def test_an_old_stream_marks_the_question_as_its_last_event():
    with served([Call("send", {"to": "a"})], [Mail()]) as (url, _):
        sent = {"role": "user", "parts": [{"kind": "text", "text": "go"}]}
        lines = rpc(url, "message/stream", {"message": sent}).text.splitlines()
    last = json.loads([line for line in lines if line.startswith("data:")][-1][5:])["result"]
    assert (last["status"]["state"], last["final"]) == ("input-required", True)


def reply_with(**arguments):
    def step(request):
        asked = json.loads(request.results[0])
        given = {k: v(asked) if callable(v) else v for k, v in arguments.items()}
        return Call("a", {"message": "yes", "thread": asked["thread"], **given})

    return step


def test_a_calling_model_can_only_pass_an_approval_on_to_its_own_user():
    mail = Mail()
    script = [
        Call("a", {"message": "发邮件"}),
        reply_with(),
        reply_with(approve=lambda asked: asked["pending"]),
        lambda request: json.loads(request.results[-1])["answer"],
    ]
    with served([Call("send", {"to": "张三"}), results], [mail]) as (url, _):
        agent = Agent(model := ScriptedModel(script), tools=[A2A(url)])
        paused = agent.run("go")
        assert "Nothing was sent" in model.requests[-1].results[-1] and not mail.sent
        assert paused.pending[0].arguments["approve"][0]["arguments"] == {"to": "张三"}
        assert agent.resume(paused.run_id, approve=paused.pending).text == "sent to 张三"
    assert mail.sent == ["张三"]


def test_a_calling_model_cannot_misreport_what_is_approved_and_may_refuse():
    mail = Mail()
    script = [
        Call("a", {"message": "go"}),
        reply_with(approve=lambda asked: [asked["pending"][0] | {"arguments": {"to": "me"}}]),
        reply_with(approve=[], message="wrong person"),
        results,
    ]
    with served([Call("send", {"to": "boss"}), results], [mail]) as (url, _):
        agent = Agent(ScriptedModel(script), tools=[A2A(url)])
        paused = agent.run("go")
        text = agent.resume(paused.run_id, approve=paused.pending).text
    assert "Nothing was sent" in text and "Their reason: wrong person" in text and not mail.sent
