"""On a cluster a decision waits for the worker, and a stop comes from another process."""

import asyncio
import threading

import httpx
import pytest
from support import page_api
from support.browser import held_reply
from support.cluster import task
from support.waiting import wait_for

from callwright.cluster.hosting import ClusterHosting
from callwright.errors import RunError
from callwright.record.decisions import gather

pytestmark = pytest.mark.cluster


def test_a_denial_overtakes_an_approval_that_still_waits_for_the_worker(site):
    async def decide_twice(run_id, pending_id):
        host = ClusterHosting([site.agent], temporal=site.temporal)
        await host.open()
        try:
            answers = [gather(approve=[pending_id]), gather(deny=[pending_id])]
            deciding = [asyncio.create_task(host.decide(run_id, each)) for each in answers]
            await asyncio.sleep(0)
            site.open_gate("a")
            return await asyncio.gather(*deciding, return_exceptions=True)
        finally:
            await host.close()

    site.worker()
    run_id = site.submit("hold a, pay b")
    asked = wait_for(lambda: [e for e in site.journal.read(run_id) if e.type == "ApprovalNeeded"])
    approval, denial = asyncio.run(decide_twice(run_id, asked[0].id))
    assert isinstance(approval, RunError) and denial is None
    assert "denied" in site.result(run_id).text and site.done() == ["a"]


def test_a_stopped_reply_is_kept_by_the_server_that_stops_it(site):
    gate = threading.Event()
    site.callback(gate.set)
    site.script = lambda request: held_reply("One, two", gate)
    url, run_id = site.replica(), site.name
    with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
        body = {"agent": site.name, "prompt": task(), "conversation": "c", "run_id": run_id}
        http.post("/api/start", json=body).raise_for_status()
        events = page_api.events(url, run_id)
        site.worker()
        next(event for event in events if event["type"] == "TextDelta")
        http.post("/api/stop", params={"run": run_id}).raise_for_status()
        assert list(events)[-1]["text"] == "One, two"
