"""A run's life in a cluster in which nothing breaks."""

import asyncio
import json
import signal
import time

import pytest
from support.cluster import obey, task
from support.waiting import wait_for

from callwright import background
from callwright import events as ev
from callwright.agent import control
from callwright.errors import ConfigError, RunError, RunNotFound
from callwright.record import decisions
from callwright.testing import Failure

pytestmark = pytest.mark.cluster


def test_a_run_is_done_by_a_worker_and_temporal_sees_only_its_id(site):
    (pid,) = site.workers(1)
    run_id = site.submit("send 机密secret", "send b", run_id=f"订单 {site.name}")
    result = site.result(run_id)
    assert (result.status, result.text) == ("done", "完成: did 机密secret; did b")

    assert site.submit("send 机密secret", "send b", run_id=run_id) == run_id
    assert site.result(run_id).text == result.text
    assert site.effects() == [("机密secret", pid), ("b", pid)]
    background.wait(site.workflow(run_id).result())
    history = background.wait(site.workflow(run_id).fetch_history()).events
    stored = b"".join(event.SerializeToString() for event in history)
    assert run_id.encode() in stored and b"secret" not in stored
    with pytest.raises(RunError, match="another prompt"):
        site.submit("send c", run_id=run_id)
    with pytest.raises(RunNotFound):
        site.result("no such run")


def test_an_approval_holds_no_worker_and_waits_for_one_to_return(site):
    (worker,) = site.workers(1, "--max-runs", "1", "--approval-timeout", "3600").values()
    paused = site.result(site.submit("pay rent"))
    assert (paused.status, paused.reason) == ("paused", "approval")
    assert site.result(site.submit("send other")).status == "done"  # The one slot is free.
    worker.stop()

    site.resume(paused.run_id, approve=[paused.pending[0].id])
    site.resume(paused.run_id, approve=[paused.pending[0].id])
    assert site.done() == ["other"]
    site.worker()
    assert site.result(paused.run_id).text == "完成: did rent"
    assert site.done() == ["other", "rent"]


def test_an_approval_expires_even_if_it_comes_late_with_no_worker_up(site):
    (worker,) = site.workers(1).values()
    late = site.result(site.submit("pay late"))
    worker.stop()
    asked = site.journal.info(late.run_id).updated
    wait_for(lambda: time.time() > asked + 1)
    site.resume(late.run_id, approve=late.pending)

    site.worker("--approval-timeout", "1")
    ignored = site.submit("pay ignored")
    for run_id in (late.run_id, ignored):
        wait_for(lambda run_id=run_id: site.journal.info(run_id).status == "stopped")
        assert site.result(run_id).reason == "expired"
    (request,) = [e for e in site.journal.read(ignored) if isinstance(e, ev.ApprovalNeeded)]
    site.resume(ignored, approve=[request.id])
    assert site.result(ignored).reason == "expired"
    assert site.done() == []


def test_a_decision_waits_for_the_calls_beside_it(site):
    site.worker()
    run_id = site.submit("hold slow, pay bill")
    site.doer("slow")
    (request,) = wait_for(
        lambda: [e for e in site.journal.read(run_id) if isinstance(e, ev.ApprovalNeeded)]
    )

    async def approve():
        approving = asyncio.create_task(site.cluster.resume(run_id, approve=[request.id]))
        assert not (await asyncio.wait([approving], timeout=0.3))[0]
        site.open_gate("slow")
        await approving

    background.wait(approve())
    assert site.result(run_id).text == "完成: did slow; did bill"


def test_a_worker_keeps_to_its_limit_and_cancelling_frees_a_slot(site):
    site.worker("--max-runs", "2")
    first = site.submit("hold a", "send never")
    site.doer("a")
    paused = site.result(site.submit("pay never")).run_id
    site.submit("hold b")
    site.doer("b")
    queued, third = site.submit("send never"), site.submit("send c")
    wait_for(
        lambda: background.wait(site.workflow(third).describe()).raw_description.pending_activities
    )
    assert site.done() == ["a", "b"]

    for run_id in (queued, paused, first):
        site.cancel(run_id)
        assert site.result(run_id).reason == "cancelled"
    assert site.result(third).status == "done"
    assert site.done() == ["a", "b", "a-abandoned", "c"]


def test_sigterm_lets_a_call_finish_and_hands_the_run_on(site):
    crew = site.workers(2)
    run_id = site.submit("hold a", "send b")
    leaving = crew.pop(site.doer("a"))
    leaving.process.send_signal(signal.SIGTERM)
    wait_for(lambda: "Draining" in leaving.log.read_text())
    assert leaving.process.poll() is None
    site.open_gate("a")
    assert leaving.process.wait(60) == 0
    assert site.result(run_id).text == "完成: did a; did b"
    assert site.effects() == [("a", leaving.process.pid), ("b", *crew)]


def test_a_failed_run_is_reported_and_is_tried_again_only_on_request(site):
    asked = []
    site.script = lambda request: asked.append(1) or Failure(401, "bad key")
    site.worker()
    run_id = site.submit("send a")
    with pytest.raises(RunError, match="AuthError") as raised:
        site.result(run_id)
    background.wait(site.workflow(run_id).result())
    assert (raised.value.run_id, len(asked)) == (run_id, 1)
    site.script = obey
    site.resume(run_id)
    assert site.result(run_id).text == "完成: did a"


def test_a_crash_before_the_call_to_temporal_strands_no_run(site):
    site.worker("--approval-timeout", "3600")
    paused = site.result(site.submit("pay approved"))
    setup = site.cluster._host.setup(site.name)
    # Each is what a server has written when it dies before the wake.
    private = background.wait(control.submit(setup, task("send private")))
    new = background.wait(control.submit(setup, task("send new"), meta={"served": True}))
    background.wait(control.decide(site.journal, paused.run_id, decisions.gather(paused.pending)))

    assert [site.result(run_id).status for run_id in (new, paused.run_id)] == ["done", "done"]
    assert sorted(site.done()) == ["approved", "new"]
    assert site.journal.info(private).seq == 1  # A program's own run is not the cluster's.


def test_a_worker_in_python_injects_the_owners_context(site):
    from callwright.cluster import Cluster, Worker

    async def scenario():
        where = {"temporal": site.temporal, "journal": site.journal}
        worker = Worker(site.agent, context=lambda owner: f"account of {owner!r}", **where)
        working = asyncio.create_task(worker.run())
        cluster = Cluster(site.agent, **where)
        with pytest.raises(ConfigError, match="async with"):
            await cluster.submit("too early")
        async with cluster:
            result = await cluster.result(await cluster.submit(json.dumps(["whose x"])))
        worker.stop()
        await working
        return result

    assert asyncio.run(scenario()).text == "完成: account of ''"
