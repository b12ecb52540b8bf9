"""Webhooks, registered by the official client and received on loopback."""

import asyncio
import stat
import threading

import pytest
from a2a import types
from a2a.helpers import get_message_text
from a2a.utils import errors
from starlette.responses import RedirectResponse, Response
from support.a2a_sdk import VERSIONS, Official, answer, fold, message, receiving, rpc, served, state
from support.servers import running
from support.waiting import wait_for

from callwright import Agent, Runs, tool
from callwright.errors import ConfigError
from callwright.server.a2a import delivery, hook_store, webhooks
from callwright.server.app import create_app
from callwright.testing import Call, ScriptedModel

LISTED = {"webhook_hosts": ["127.0.0.1"]}
LOGIN = types.AuthenticationInfo(scheme="Bearer", credentials="hush-credentials")
SECRETS = {"token": "hush-token", "authentication": LOGIN}


@tool(approval=True)
def pay() -> str:
    return "paid"


@tool(approvers=["manager"])
def refund() -> str:
    return "refunded"


def obey(request):
    prompt = next(m for m in request.messages if m["role"] == "user")["content"]
    if prompt == "fail":
        raise ValueError("broken")
    if prompt in ("pay", "refund") and not request.results:
        return Call(prompt)
    return request.results[-1] if request.results else prompt


def states(tasks):
    return [state(task) for task in tasks]


@pytest.fixture(autouse=True)
def private_home_and_short_waits(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLWRIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(webhooks, "FIRST_WAIT", 0.001)


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def url():
    with served(obey, [pay], app=LISTED) as (url, _):
        yield url


@pytest.mark.parametrize("version", VERSIONS)
def test_a_webhook_sent_with_each_message_hears_each_stop_once(url, receiver, version):
    client = Official(url, version)
    sent = {"push_notification_config": receiver.config("/hook?key=a%2Fb", **SECRETS)}
    task = fold(client.stream(message("pay"), **sent))
    (asking,) = receiver.tasks(1, version=version)
    assert asking.id == task.id and "pay({})" in get_message_text(asking.status.message)
    client.send(message("yes", task_id=task.id), **sent)
    wait_for(lambda: not client.hooks(task.id))
    told = receiver.tasks(version=version)
    assert states(told) == ["input_required", "completed"] and answer(told[1]) == "paid"
    for request, _ in receiver.requests:
        assert (request.method, request.url.query) == ("POST", "key=a%2Fb")
        assert request.headers["content-type"] == "application/json"
        assert request.headers["x-a2a-notification-token"] == "hush-token"
        assert request.headers["authorization"] == "Bearer hush-credentials"


@pytest.mark.parametrize("version", VERSIONS)
def test_create_get_list_replace_and_delete(url, receiver, version):
    client = Official(url, version)
    task = client.send(message("pay"))
    kept = client.add_hook(receiver.config(task_id=task.id, **SECRETS))
    assert kept.id and client.hook(task.id, kept.id) == kept and kept.token == "hush-token"
    for path in ("/old", "/new"):
        other = client.add_hook(receiver.config(path, task_id=task.id, id="other"))
        receiver.tasks(1, path, version)
    assert client.hooks(task.id) == [kept, other]
    for _ in range(2):
        client.delete_hook(task.id, "other")
    with pytest.raises(errors.TaskNotFoundError):
        client.hook(task.id, "other")
    client.cancel(task.id)
    assert states(receiver.tasks(2, version=version)) == ["input_required", "canceled"]
    assert len(receiver.requests) == 4


def test_a_failure_and_a_task_that_has_already_ended(url, receiver):
    client = Official(url)
    client.send(message("fail"), push_notification_config=receiver.config(), polling=True)
    assert states(receiver.tasks(1)) == ["failed"]
    client.add_hook(receiver.config("/late", task_id=client.send(message("hi")).id))
    assert answer(receiver.tasks(1, "/late")[0]) == "hi"


def test_a_message_that_is_resent_after_the_end_notifies_nobody(url, receiver):
    client, sent = Official(url), {"push_notification_config": receiver.config()}
    task = client.send(first := message("pay"), **sent)
    for each in (reply := message("yes", task_id=task.id), reply, first):
        assert state(client.send(each, **sent)) == "completed"
        wait_for(lambda: not client.hooks(task.id))
    assert states(receiver.tasks()) == ["input_required", "completed"]


def test_a_large_task_is_sent_as_its_status(url, receiver, monkeypatch):
    monkeypatch.setattr(delivery, "MAX_TASK_BYTES", 1000)
    task = Official(url).send(message("x" * 1000), push_notification_config=receiver.config())
    assert receiver.tasks(1) == [
        types.Task(id=task.id, context_id=task.context_id, status=task.status)
    ]


@pytest.mark.parametrize("version", VERSIONS)
def test_another_owner_finds_nothing(receiver, version):
    with served(obey, [pay], app=LISTED | {"tokens": {"ann": "a", "bob": "b"}}) as (url, _):
        ann, bob = Official(url, version, "a"), Official(url, version, "b")
        task = ann.send(message("pay"), push_notification_config=receiver.config(id="1"))
        theirs = receiver.config("/bob", task_id=task.id, id="1")
        for attempt in (
            lambda: bob.add_hook(theirs),
            lambda: bob.hook(task.id, "1"),
            lambda: bob.hooks(task.id),
            lambda: bob.delete_hook(task.id, "1"),
            lambda: bob.send(message("yes", task_id=task.id), push_notification_config=theirs),
        ):
            with pytest.raises(errors.TaskNotFoundError):
                attempt()
        assert ann.hooks(task.id) == [receiver.config(id="1", task_id=task.id)]


@pytest.mark.parametrize("hosts", [[], ["127.0.0.1"]])
def test_the_card_says_whether_tasks_notify(hosts):
    async def offered():
        async with Official(url).connect() as client:
            return client._card.capabilities.push_notifications

    with served(obey, app={"webhook_hosts": hosts}) as (url, _):
        assert asyncio.run(offered()) is bool(hosts)


def test_a_bad_webhook_starts_nothing_and_is_not_quoted(receiver):
    good = {"url": f"{receiver.url}/hush", "token": "hush"}
    with receiving() as other, served(obey, app={"webhook_hosts": receiver.url}) as (url, model):
        bad = [
            {"url": receiver.url.replace("127.0.0.1", "localhost") + "/hush"},
            {"url": other.url},
            {"url": receiver.url.replace("//", "//me:hush@")},
            {"url": receiver.url.replace("http", "ftp")},
            {"url": f"{receiver.url}/a\r\nX: hush"},
            {"url": f"{receiver.url}/{'x' * 9000}"},
            {"url": None},
            {"token": "hush\r\nX: y"},
            {"token": "hush" * 3000},
            {"token": ["hush"]},
            {"id": "x" * 200},
            {"authentication": {"scheme": "A", "schemes": ["A"], "credentials": "hush\nX: y"}},
            {"authentication": {"scheme": "A\n", "schemes": ["A\n"], "credentials": "hush"}},
            {"authentication": {"credentials": "hush"}},
        ]
        for change in bad:
            for method, role, key, headers in (
                ("SendMessage", "ROLE_USER", "taskPushNotificationConfig", {"A2A-Version": "1.0"}),
                ("message/send", "user", "pushNotificationConfig", {}),
            ):
                sent = {"role": role, "parts": [{"text": "hi"}]}
                params = {"message": sent, "configuration": {key: good | change}}
                reply = rpc(url, method, params, **headers)
                assert reply.json()["error"]["code"] == -32602, change
                assert "hush" not in reply.text
    assert not (model.requests or receiver.requests or other.requests)


@pytest.mark.parametrize("entry", ["*.example.com", "", "example.com/hook", "10.0.0.0/8", "a b"])
def test_a_bad_list_is_refused(entry):
    with pytest.raises(ConfigError, match="webhook host"):
        create_app(Agent(ScriptedModel(obey)), journal=":memory:", webhook_hosts=[entry])


@pytest.mark.parametrize("also", [[], ["127.0.0.1"], ["127.0.0.0/8"]])
def test_a_name_leads_to_a_private_address_only_if_that_is_listed(receiver, also, caplog):
    receiver.url = receiver.url.replace("127.0.0.1", "localhost")
    with served(obey, app={"webhook_hosts": [" LocalHost", *also]}) as (url, _):
        client = Official(url)
        task = client.send(message("hi"), push_notification_config=receiver.config())
        wait_for(lambda: not client.hooks(task.id))
    assert len(receiver.requests) == len(also)
    assert ("private address 127.0.0.1" in caplog.text) == (not also)


def test_a_redirect_is_not_followed(url, receiver, caplog):
    async def redirect():
        return RedirectResponse("/elsewhere")

    receiver.answers["/hush"] = redirect
    Official(url).send(message("hi"), push_notification_config=receiver.config("/hush", **SECRETS))
    wait_for(lambda: "could not notify 127.0.0.1: it answered HTTP 307" in caplog.text)
    assert len(receiver.requests) == 1 and "hush" not in caplog.text


def test_a_stuck_webhook_delays_nothing_else_and_keeps_its_order(url, receiver):
    free, statuses = threading.Event(), [503, 429, 200, 200]

    async def stuck():
        await asyncio.to_thread(free.wait, 30)
        return Response(status_code=statuses.pop(0))

    receiver.answers["/stuck"], client = stuck, Official(url)
    task = client.send(message("pay"), push_notification_config=receiver.config("/stuck"))
    client.send(message("yes", task_id=task.id), push_notification_config=receiver.config())
    assert states(receiver.tasks(1)) == ["completed"]
    assert states(receiver.tasks(1, "/stuck")) == ["input_required"]
    free.set()
    assert states(receiver.tasks(4, "/stuck")) == ["input_required"] * 3 + ["completed"]


def test_a_silent_webhook_is_given_up(url, receiver, monkeypatch, caplog):
    monkeypatch.setattr(delivery, "SECONDS_A_TRY", 0.05)
    receiver.answers["/hook"] = lambda: asyncio.sleep(1, Response())
    Official(url).send(message("hi"), push_notification_config=receiver.config())
    wait_for(lambda: "it did not answer in time" in caplog.text)
    assert len(receiver.requests) <= webhooks.MAX_TRIES


def test_the_limits(receiver, monkeypatch):
    for name, limit in {"MAX_FOR_TASK": 1, "MAX_FOR_OWNER": 2, "MAX_IN_ALL": 3}.items():
        monkeypatch.setattr(hook_store, name, limit)
    sent = {"push_notification_config": receiver.config()}
    with served(obey, [pay], app=LISTED | {"tokens": {"ann": "a", "bob": "b"}}) as (url, _):
        ann, bob = Official(url, token="a"), Official(url, token="b")
        task = ann.send(message("pay"), **sent)
        with pytest.raises(errors.InvalidParamsError, match="up to 1 webhooks"):
            ann.add_hook(receiver.config("/more", task_id=task.id))
        for client, count in ((ann, 2), (bob, 1)):
            client.send(message("pay"), **sent)
            with pytest.raises(errors.InternalError, match="Too many webhooks"):
                client.send(message("pay"), **sent)
            assert client.list().total_size == count
        ann.send(message("yes", task_id=task.id), **sent)
        wait_for(lambda: not ann.hooks(task.id))
        assert state(bob.send(message("pay"), **sent)) == "input_required"


def test_an_expiry_notifies(receiver):
    with served(obey, [pay], app=LISTED, approval_timeout=0.2) as (url, _):
        Official(url).send(message("pay"), push_notification_config=receiver.config())
        told = receiver.tasks(2)
    assert states(told) == ["input_required", "failed"]
    assert "expired" in get_message_text(told[1].status.message)


def test_a_restart_and_an_approver_outside_the_server(receiver, tmp_path):
    model, journal = ScriptedModel(obey), tmp_path / "runs.db"
    agent = Agent(model, name="a", tools=[refund], journal=journal)

    def approve(task):
        pending = Runs(journal).get(task.id).pending
        agent.resume(task.id, approve=pending, by="maria", roles=["manager"])

    with running(create_app(agent, **LISTED)) as url:
        client = Official(f"{url}/a2a/a")
        missed, later, deleted = (
            client.send(message("refund"), push_notification_config=receiver.config(p, **SECRETS))
            for p in ("/missed", "/later", "/deleted")
        )
        store = hook_store.HookStore(agent.setup.journal)
        wait_for(lambda: all(hook.seen > 1 for hook in store.where(agent="a")))
    approve(missed)
    Runs(journal).delete(deleted.id)
    with running(create_app(agent, **LISTED)):
        assert answer(receiver.tasks(2, "/missed")[1]) == "refunded"
        approve(later)
        assert states(receiver.tasks(2, "/later")) == ["input_required", "completed"]
        wait_for(lambda: not store.where(agent="a"))
    store.close()
    assert len(receiver.requests) == 5
    (file,) = (tmp_path / "home/.callwright-keys/webhooks").iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 and b"hush" not in file.read_bytes()
    assert "hush" not in repr([Runs(journal).get(later.id).events, model.requests])
