"""Workers are killed and frozen, and Postgres and Temporal go away."""

import asyncio
import signal
import time
from collections import Counter
from dataclasses import replace

import pytest
from support.cluster import task
from support.waiting import wait_for
from temporalio import activity
from temporalio.api.enums.v1 import PendingActivityState
from temporalio.exceptions import ApplicationError
from temporalio.testing import ActivityEnvironment

from callwright import background
from callwright import events as ev
from callwright.agent import control
from callwright.cluster import Worker
from callwright.cluster.workflow import SILENCE
from callwright.errors import RunError

pytestmark = pytest.mark.cluster

RUNS = 200
TAKEOVER_SECONDS = 15


@pytest.mark.timeout(300)
def test_200_runs_survive_a_kill_a_freeze_and_a_restart(site, postgres):
    killed, frozen, _ = site.workers(3).values()

    def gather(numbers, gate):
        """Get runs into the workers' hands, and then let them all go on at once."""
        for n in numbers:
            turns = f"send {n}.a, wait {gate}", f"send {n}.b 0.5, send {n}.c 2"
            site.submit(*turns, run_id=f"{site.name}-{n}")
        wait_for(lambda: {f"{n}.a" for n in numbers} <= set(site.done()))
        site.open_gate(gate)

    def strike(worker, number):
        """Catch the worker between one effect and the next, and say which runs it had."""

        def acted():
            return [label for label, pid in site.effects() if pid == worker.process.pid]

        wait_for(lambda: any(label.endswith(".b") for label in acted()))
        worker.process.send_signal(number)
        return time.time(), {f"{site.name}-{label.partition('.')[0]}" for label in acted()}

    def taken_over(run_id, struck):
        moves = [e for e in site.journal.read(run_id) if isinstance(e, ev.RunResumed)]
        return next((move.time - struck for move in moves if move.time > struck), None)

    gather(range(RUNS // 2), "first")
    strikes = [strike(killed, signal.SIGKILL), strike(frozen, signal.SIGSTOP)]
    wait_for(lambda: not site.journal.runs(status="running", limit=1))
    takeovers = []
    for struck, run_ids in strikes:
        seconds = [taken for run_id in run_ids if (taken := taken_over(run_id, struck))]
        assert seconds
        takeovers += seconds
    frozen.process.send_signal(signal.SIGCONT)

    gather(range(RUNS // 2, RUNS), "second")
    wait_for(lambda: f"{RUNS // 2}.b" in site.done())
    postgres.process.send_signal(signal.SIGQUIT)  # No checkpoint and no goodbye, as in a crash.
    postgres.process.wait()
    postgres.start()

    results = [site.result(f"{site.name}-{n}") for n in range(RUNS)]
    paused = [result for result in results if result.status != "done"]
    assert {(result.status, result.reason) for result in paused} <= {("paused", "outcome_unknown")}
    # As a person would: look at the world, and run again only what did not happen. The thawed
    # worker must first have finished the calls that it had begun.
    frozen.stop()
    assert frozen.process.returncode == 0
    done = site.done()
    for result in paused:
        happened = {c.id: "seen" for c in result.pending if c.arguments["label"] in done}
        missing = [call.id for call in result.pending if call.id not in happened]
        site.resume(result.run_id, approve=missing, results=happened)
    assert all(site.result(result.run_id).status == "done" for result in paused)

    assert Counter(site.done()) == {f"{n}.{step}": 1 for n in range(RUNS) for step in "abc"}
    print(
        f"{len(paused)} runs paused; {len(takeovers)} takeovers, in {max(takeovers):.1f} s at most"
    )
    assert max(takeovers) < TAKEOVER_SECONDS


def test_a_thawed_worker_cannot_write_or_start_another_effect(site):
    crew = site.workers(2)
    run_id = site.submit("look a", "send b")
    frozen = crew.pop(site.doer("a"))
    frozen.process.send_signal(signal.SIGSTOP)
    struck = time.time()
    (successor,) = crew
    wait_for(lambda: ("a", successor) in site.effects())
    assert time.time() - struck < TAKEOVER_SECONDS
    site.open_gate("a")
    assert site.result(run_id).status == "done"
    record = site.journal.read(run_id)

    frozen.process.send_signal(signal.SIGCONT)
    frozen.stop()  # It drains, so whatever it could do has been done.
    assert frozen.process.returncode == 0
    assert site.journal.read(run_id) == record
    assert site.effects() == [("a", frozen.process.pid), ("a", successor), ("b", successor)]


def test_a_stale_attempt_cannot_take_a_run_from_its_successor(site):
    """As when a worker freezes after Temporal hands it a takeover, and before it claims the run."""
    tokens = []

    async def scenario():
        def context(owner):
            tokens.append(activity.info().task_token)

        worker = Worker(site.agent, temporal=site.temporal, journal=site.url, context=context)
        working = asyncio.create_task(worker.run())
        paused = await asyncio.to_thread(lambda: site.result(site.submit("pay a", "hold b")))
        await asyncio.to_thread(site.resume, paused.run_id, approve=paused.pending)
        await asyncio.to_thread(site.doer, "b")
        held = site.journal.info(paused.run_id)

        stale = ActivityEnvironment()
        stale.info = replace(stale.info, attempt=2, task_token=tokens[0])
        thawed = Worker(site.agent, temporal=site.temporal, journal=site.url)
        thawed._queues = worker._queues
        with pytest.raises(ApplicationError, match="RPCError"):
            await stale.run(thawed._advance, paused.run_id)
        assert site.journal.info(paused.run_id) == held
        site.open_gate("b")
        result = await asyncio.to_thread(site.result, paused.run_id)
        worker.stop()
        await working
        return result

    assert asyncio.run(scenario()).text == "完成: did a; did b"


def test_runs_outlast_an_outage_of_temporal(site, temporal):
    site.worker()
    begun = site.submit("hold before")
    site.doer("before")
    temporal.process.kill()
    temporal.process.wait()
    back = time.monotonic() + SILENCE.total_seconds()
    try:
        run_id = site.submit("send during")
        wait_for(lambda: time.monotonic() > back)
    finally:
        temporal.start()
    assert site.result(run_id).status == "done"

    def attempt():
        workflow = site.workflow(begun)
        (advancing,) = background.wait(workflow.describe()).raw_description.pending_activities
        started = advancing.state == PendingActivityState.PENDING_ACTIVITY_STATE_STARTED
        return advancing.attempt if started else 0

    wait_for(lambda: attempt() > 1)  # Temporal takes the worker for lost, and tries the same one.
    site.open_gate("before")
    assert site.result(begun).status == "done"
    assert site.done() == ["before", "during"]


def test_a_run_that_keeps_losing_workers_fails_instead_of_taking_more(site):
    setup = site.cluster._host.setup(site.name)
    run_id = background.wait(control.submit(setup, task("send a")))
    site.journal.claim(run_id, [ev.RunResumed(run_id, seq=n) for n in range(2, 7)], hold=False)

    async def sixth_attempt():
        worker = Worker(site.agent, temporal=site.temporal, journal=site.journal)
        worker._channels = site.cluster._host._channels
        attempt = ActivityEnvironment()
        attempt.info = replace(attempt.info, attempt=6)
        await attempt.run(worker._advance, run_id)

    background.wait(sixth_attempt())
    with pytest.raises(RunError, match="5 workers in a row"):
        site.result(run_id)
    assert site.done() == []
