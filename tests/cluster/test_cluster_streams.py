"""A run that one server took, and a worker does, is followed live through another server."""

import asyncio

import httpx
import pytest
from a2a import types
from a2a.client import create_client
from support import page_api
from support.cluster import obey, task
from support.waiting import wait_for

from callwright import background
from callwright.testing import Raw

pytestmark = pytest.mark.cluster

# The long one is several times what a NOTIFY holds.
PIECES = ["第一", "second \0 ' % ", "😀长" * 3000, "end"]


def slow_answer(request):
    if not request.results:
        return obey(request)
    deltas = [{"choices": [{"index": 0, "delta": {"content": piece}}]} for piece in PIECES]
    last = {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}
    return Raw([*deltas, last, "[DONE]"], pause=0.05)


def test_any_replica_streams_decides_and_cancels(site):
    site.script = slow_answer
    one, two = site.replica(), site.replica()
    with httpx.Client(timeout=60, trust_env=False) as http:
        queued = site.submit("send early")
        states = page_api.values(one, "run", id=queued)
        assert next(states)["idle"] == "queued"
        site.worker()
        assert any(run["status"] == "done" for run in states)
        states.close()
        through_the_page(site, http, one, two)
        hanging_up(site, http, one)
    asyncio.run(through_a2a(site, one, two))


def through_the_page(site, http, one, two):
    def post(server, verb, run_id, /, **body):
        http.post(f"{server}/api/{verb}", params={"run": run_id}, json=body).raise_for_status()

    def start(label, *turns):
        body = {"agent": site.name, "prompt": task(*turns), "conversation": label}
        post(one, "start", "", run_id=f"{site.name}-{label}", **body)
        return f"{site.name}-{label}"

    run_id, events = start("page", "hold page"), []
    for event in page_api.events(two, run_id):
        events.append(event)
        if event["type"] == "CallStarted":  # The run cannot end unless this came live.
            site.open_gate("page")
    assert [e["text"] for e in events if e["type"] == "TextDelta"] == PIECES
    assert [e["type"] for e in events[-3:]] == ["TextDelta", "ModelReplied", "RunEnded"]
    recorded = [e["seq"] for e in events if e.get("seq")]
    assert recorded == list(range(1, site.journal.info(run_id).seq + 1))

    paused = site.result(start("bill", "pay bill"))
    post(two, "decide", paused.run_id, approve={paused.pending[0].id: None})
    assert site.result(paused.run_id).status == "done"

    run_id = start("stop", "hold stop")
    site.doer("stop")
    events = page_api.events(one, run_id)
    next(events)
    post(two, "stop", run_id)
    assert list(events)[-1]["reason"] == "cancelled"
    site.doer("stop-abandoned")


def hanging_up(site, http, server):
    """An OpenAI client that leaves cancels its run, but never in the middle of a call."""
    prompt = {"role": "user", "content": task("send left 2", "send never")}
    site.script = obey
    body = {"model": site.name, "messages": [prompt], "stream": True}
    with http.stream("POST", f"{server}/v1/chat/completions", json=body):
        wait_for(lambda: "left" in site.done())
    result = site.result(site.journal.runs(limit=1)[0].id)
    assert (result.reason, result.messages[2]["content"]) == ("cancelled", "did left")
    assert "never" not in site.done()
    site.script = slow_answer


async def through_a2a(site, one, two):
    sender = await create_client(f"{one}/a2a/{site.name}")
    watcher = await create_client(f"{two}/a2a/{site.name}")
    parts = [types.Part(text=task("hold a2a"))]
    message = types.Message(message_id="m1", role=types.Role.ROLE_USER, parts=parts)
    sending = sender.send_message(types.SendMessageRequest(message=message))
    task_id = (await anext(sending)).task.id
    await asyncio.to_thread(site.doer, "a2a")

    updates = []
    async for update in watcher.subscribe(types.SubscribeToTaskRequest(id=task_id)):
        updates.append(update)
        site.open_gate("a2a")
    chunks = [
        u.artifact_update.artifact.parts[0].text for u in updates if u.HasField("artifact_update")
    ]
    assert chunks == [*PIECES, ""]
    for last in (updates[-1], [update async for update in sending][-1]):
        assert last.status_update.status.state == types.TaskState.TASK_STATE_COMPLETED
    await sender.close()
    await watcher.close()


def test_streams_come_back_after_postgres_restarts(site, postgres):
    site.script = slow_answer
    site.worker()
    run_id = site.submit("hold a")
    site.doer("a")
    postgres.stop()
    postgres.start()

    def listeners():
        with site.journal._transaction() as execute:
            listening = "SELECT 1 FROM pg_stat_activity WHERE query LIKE ?"
            return execute(listening, ("LISTEN%",)).rowcount

    async def follow():
        async for event in site.cluster._host.follow(run_id):
            site.open_gate("a")
            yield event

    async def deltas():
        return [event.text async for event in follow() if event.type == "TextDelta"]

    wait_for(lambda: listeners() == 2)
    assert background.wait(deltas()) == PIECES
