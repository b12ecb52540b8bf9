"""The official client against our server: the life of a task."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from a2a.helpers import get_data_parts, get_message_text
from a2a.utils import errors
from pydantic import BaseModel
from support.a2a_sdk import VERSIONS, Official, answer, fold, message, served, state
from support.servers import running
from support.waiting import wait_for

from callwright import Agent, Limits, ToolContext
from callwright.run import driver
from callwright.server.app import create_app
from callwright.testing import Call, Failure, Reply, ScriptedModel

both = pytest.mark.parametrize("version", VERSIONS)


def flights(city: str, context: ToolContext) -> str:
    """查询航班。"""
    context.progress("查询中")
    return f"CA1501 飞往{city}"


def echo(request):
    return request.messages[-1]["content"]


class Slow:
    def __init__(self):
        self.began, self.release = threading.Event(), threading.Event()

    def work(self) -> str:
        self.began.set()
        assert self.release.wait(60)
        return "finished at last"


@both
def test_a_task_uses_a_tool_and_can_be_read_again(version):
    with served([Call("flights", {"city": "上海"}), echo], [flights]) as (url, _):
        client = Official(url, version)
        task = client.send(message("请帮我查询明天的航班", id="m1"))
        assert (state(task), answer(task)) == ("completed", "CA1501 飞往上海")
        assert [get_message_text(m) for m in task.history] == ["请帮我查询明天的航班", answer(task)]
        assert task.history[0].message_id == "m1"
        assert client.get(task.id) == task
        assert client.get(task.id, history_length=1).history == task.history[1:]


@both
def test_a_stream_adds_up_to_the_answer_alone(version):
    final = "明天上午有一班 CA1501，八点半从首都机场起飞。"
    script = [Reply("Let me look that up.", [Call("flights", {"city": "上海"})]), Reply(final)]
    with served(script, [flights]) as (url, _):
        updates = Official(url, version).stream(message("航班"))
    notes = [get_message_text(u.status_update.status.message) for u in updates]
    assert "Calling flights" in notes
    assert updates[-2].artifact_update.last_chunk
    assert (state(task := fold(updates)), answer(task)) == ("completed", final)


@both
def test_resubscribing_carries_on_to_the_end(version):
    slow = Slow()
    with served([Call("work"), echo], [slow]) as (url, _):
        client = Official(url, version)
        task = client.send(message("go"), polling=True)
        assert state(task) == "working" and slow.began.wait(60)
        updates = client.subscribe(task.id, lambda _: slow.release.set())
        assert sum(u.artifact_update.append for u in updates) > 1
        task = fold(updates)
        assert (state(task), answer(task)) == ("completed", "finished at last")
        with pytest.raises(errors.UnsupportedOperationError, match="has ended"):
            client.subscribe(task.id)


def test_a_task_outlives_the_stream_that_started_it():
    slow, seen = Slow(), []

    def hang_up(update):
        seen.append(update.task.id)
        raise ConnectionAbortedError

    with served([Call("work"), echo], [slow]) as (url, _):
        client = Official(url)
        with pytest.raises(ConnectionAbortedError):
            client.stream(message("go"), hang_up)
        slow.release.set()
        wait_for(lambda: state(client.get(seen[0])) == "completed")


@both
def test_cancel(version, monkeypatch):
    monkeypatch.setattr(driver, "GRACE_SECONDS", 0.05)
    slow = Slow()
    with served([Call("work"), "hello"], [slow]) as (url, _), ThreadPoolExecutor() as pool:
        client = Official(url, version)
        streamed = pool.submit(client.stream, message("go"))
        assert slow.began.wait(60)
        (task,) = Official(url).list().tasks
        assert state(client.cancel(task.id)) == state(client.cancel(task.id)) == "canceled"
        assert state(fold(streamed.result())) == "canceled"
        slow.release.set()
        with pytest.raises(errors.TaskNotCancelableError):
            client.cancel(client.send(message("hi")).id)


def test_a_context_is_a_conversation():
    with served(lambda request: str(len(request.messages))) as (url, _):
        client = Official(url)
        first = client.send(message("北京"))
        second = client.send(message("吉林呢？", context_id=first.context_id))
        assert int(answer(second)) == int(answer(first)) + 2 and second.id != first.id
        assert answer(client.send(message("other"))) == answer(first)
        with pytest.raises(errors.UnsupportedOperationError, match="contextId with no taskId"):
            client.send(message("more", task_id=first.id))


def test_a_repeated_message_starts_nothing_new(tmp_path):
    model = ScriptedModel([Reply("once", delay=0.1)])
    app = create_app(Agent(model, name="a"), journal=tmp_path / "runs.db")
    with running(app) as url, ThreadPoolExecutor(6) as pool:
        client, sent = Official(f"{url}/a2a/a"), message("go", id="m1")
        tasks = [*pool.map(client.send, [sent] * 6), fold(client.stream(sent))]
        assert {(task.id, answer(task)) for task in tasks} == {(tasks[0].id, "once")}
    assert len(model.requests) == 1


def test_a_failed_task_says_why_and_stays_failed():
    with served([Failure(401, "bad key")]) as (url, model):
        for _ in range(2):
            task = Official(url).send(message("go", id="m1"))
            assert state(task) == "failed" and "AuthError" in get_message_text(task.status.message)
        assert len(model.requests) == 1


def test_a_limit_fails_the_task_but_keeps_its_last_words():
    script = [Call("flights", {"city": "上海"}), "Only half done."]
    with served(script, [flights], limits=Limits(steps=1)) as (url, _):
        task = fold(Official(url).stream(message("go")))
    assert (state(task), answer(task)) == ("failed", "Only half done.")
    assert "steps" in get_message_text(task.status.message)


@both
def test_structured_output_is_a_data_part_with_exact_numbers(version):
    class Order(BaseModel):
        id: int
        count: int

    with served([Call("final_answer", {"id": 2**60 + 1, "count": 3})], output=Order) as (url, _):
        task = fold(Official(url, version).stream(message("go")))
    assert get_data_parts(task.artifacts[0].parts) == [{"id": str(2**60 + 1), "count": 3}]


def test_tasks_and_contexts_belong_to_one_agent_and_one_token(tmp_path):
    agents = [Agent(ScriptedModel(lambda r: str(r.messages)), name=n) for n in ("a", "航班/b")]
    app = create_app(agents, journal=tmp_path / "runs.db", tokens={"x": "x1", "y": "y1"})
    with running(app) as url:
        task = Official(f"{url}/a2a/a", token="x1").send(message("secret", id="m1"))
        for path, token in (("航班%2Fb", "x1"), ("a", "y1")):
            other = Official(f"{url}/a2a/{path}", token=token)
            assert not other.list().tasks
            for attempt in (other.get, other.cancel, other.subscribe):
                with pytest.raises(errors.TaskNotFoundError):
                    attempt(task.id)
            with pytest.raises(errors.TaskNotFoundError):
                other.send(message("yes", task_id=task.id))
            own = other.send(message("hello", id="m1", context_id=task.context_id))
            assert "hello" in answer(own) and "secret" not in answer(own)


def test_list_pages_and_filters():
    with served(["0", "1", "2", "3", Failure(400)]) as (url, _):
        client = Official(url)
        made = [client.send(message("go", context_id=f"c{n % 2}")) for n in range(5)]
        ids, token, listed = [task.id for task in reversed(made)], "", []
        for _ in range(3):
            page = client.list(page_size=2, page_token=token)
            listed, token = [*listed, *page.tasks], page.next_page_token
            assert page.total_size == 5
        assert [task.id for task in listed] == ids and not token
        assert not any(task.artifacts for task in listed)
        in_context = client.list(context_id="c1", include_artifacts=True)
        assert list(map(answer, in_context.tasks)) == ["3", "1"]
        assert [task.id for task in client.list(status="TASK_STATE_FAILED").tasks] == ids[:1]
        recent = client.list(status_timestamp_after=made[3].status.timestamp)
        assert [task.id for task in recent.tasks] == ids[:2]
        for wrong in ({"page_token": "x"}, {"page_size": 101}, {"context_id": "\0"}):
            with pytest.raises(errors.InvalidParamsError):
                client.list(**wrong)
