"""What a run waits for in a cluster, in counts: round trips, reads, batches and queued tasks."""

import asyncio
from contextlib import asynccontextmanager, closing

import psycopg
import pytest
from support.cluster import task
from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest

from callwright import events as ev
from callwright.cluster import Cluster, Worker, channel, hosting
from callwright.cluster.channel import EVENTS, Channels
from callwright.cluster.relay import ended
from callwright.errors import RunError, Superseded
from callwright.journal import open_journal, postgres
from callwright.messages import Message, Usage
from callwright.testing import Failure

pytestmark = pytest.mark.cluster


@pytest.fixture
def journal(postgres_url):
    with closing(open_journal(postgres_url)) as journal:
        yield journal


@pytest.fixture
def statements(monkeypatch):
    """The first word of each that a journal sends."""
    sent, execute = [], postgres._execute

    def counted(cursor, query, values):
        sent.append(query.split()[0])
        return execute(cursor, query, values)

    monkeypatch.setattr(postgres, "_execute", counted)
    return sent


@pytest.fixture
def no_timers(monkeypatch):
    """Whatever waits for the next batch, or for the next look in the journal, waits for ever."""
    monkeypatch.setattr(channel, "_BATCH_SECONDS", 3600)
    monkeypatch.setattr(hosting, "_POLL_SECONDS", 3600)


def begin(journal, hold=True):
    start = ev.RunStarted("run", "agent", "", (Message("user", "hi"),), seq=1, time=1)
    return journal.create(start, named=True, hold=hold)


def reply(seq):
    usage = Usage(10, 2, cost=0.5, steps=1)
    return ev.ModelReplied("k", "m", Message("assistant", "hi"), usage, 0.1, seq=seq, time=seq)


@asynccontextmanager
async def at_work(site, journal):
    worker = Worker(site.agent, temporal=site.temporal, journal=site.journal)
    working = asyncio.create_task(worker.run())
    try:
        cluster = Cluster(site.agent, temporal=site.temporal, journal=journal)
        async with cluster, asyncio.timeout(30):
            yield cluster
    finally:
        worker.stop()
        await working


def test_an_event_is_written_in_one_round_trip_and_a_run_is_read_in_one(journal, statements):
    journal.runs()  # Makes the tables.
    statements.clear()
    begin(journal, hold=False)
    lease = journal.claim("run", [ev.RunResumed("run", seq=2)])
    events = [*map(reply, range(3, 13)), ev.RunEnded("done", seq=13, time=13)]
    for event in events:
        journal.append("run", lease, event, durable=True)
    assert statements == ["WITH", "SELECT", *["WITH"] * 12]

    statements.clear()
    info = journal.info("run")
    assert journal.read("run", 2) == events and journal.read("run", 13) == []
    assert statements == ["SELECT"] * 3
    assert (info.status, info.lease, info.seq) == ("done", "", 13)
    assert info.usage == Usage(100, 20, cost=5, steps=10)
    assert not journal._written


@pytest.mark.parametrize("how", ["revoked", "taken", "deleted"])
def test_a_writer_that_remembers_its_row_is_still_refused(journal, postgres_url, how):
    lease = begin(journal)
    journal.append("run", lease, reply(2))
    with closing(open_journal(postgres_url)) as other:
        other.revoke("run", lease)
        if how == "taken":
            other.claim("run", [ev.RunResumed("run", seq=3)])
        elif how == "deleted":
            other.delete("run")
            other.append("run", begin(other), reply(2))
        before = other.info("run"), other.read("run")
        with pytest.raises(Superseded):
            journal.append("run", lease, reply(3))
        assert (other.info("run"), other.read("run")) == before
    assert not journal._written


def test_an_event_whose_acknowledgement_is_lost_is_counted_once(journal, monkeypatch):
    execute, lost = postgres._execute, []

    def losing(cursor, query, values):
        execute(cursor, query, values)
        if query.split()[0] == "WITH" and cursor.rowcount:
            lost.append(query)
            cursor.connection.close()
            raise psycopg.OperationalError("the connection is lost")
        return cursor

    monkeypatch.setattr(postgres, "_execute", losing)
    journal.runs()
    journal.release("run", first := begin(journal))
    lease = journal.claim("run", [ev.RunResumed("run", seq=2)])
    for seq in (3, 4):
        journal.append("run", lease, reply(seq))
    assert first and len(lost) == 4 and journal.read("run", 2) == [reply(3), reply(4)]
    assert journal.info("run").usage.steps == 2


def test_an_urgent_message_takes_those_ahead_of_it_along(journal, no_timers):
    async def exchange():
        heard = asyncio.Queue()
        channels = Channels(journal, EVENTS, heard.put_nowait)
        await channels.ready()
        async with asyncio.timeout(30):
            for expected in (["urgent"], ["held", "urgent"]):
                channels.send(EVENTS, '"urgent"', urgent=True)
                assert [await heard.get() for _ in expected] == expected
                channels.send(EVENTS, '"held"')
                await asyncio.sleep(0.1)  # Room for a batch, which must not go.
                assert heard.empty()
        await channels.close()

    asyncio.run(exchange())


def test_no_kind_of_ending_waits_for_a_batch_or_a_poll(site, journal, no_timers):
    async def scenario():
        async with at_work(site, journal) as cluster:
            for turn, status in (("send a 0.2", "done"), ("send b 0.2, pay c", "paused")):
                assert (await cluster.result(await cluster.submit(task(turn)))).status == status

            run_id = await cluster.submit(task("hold d"))
            waiting = asyncio.create_task(cluster.result(run_id))
            await asyncio.to_thread(site.doer, "d")
            cluster._host._channels.send(EVENTS, ended("other", 1))  # Begins the wait for a batch.
            await cluster.cancel(run_id)
            assert (await waiting).reason == "cancelled"

            site.script = lambda request: Failure(401, "bad key")
            with pytest.raises(RunError, match="AuthError"):
                await cluster.result(await cluster.submit(task()))

    asyncio.run(scenario())


def test_awaiting_a_result_reads_the_record_once(site, journal, monkeypatch):
    read, seqs = journal.read, []

    def counted(*arguments, **options):
        events = read(*arguments, **options)
        seqs.extend(event.seq for event in events)
        return events

    async def scenario():
        async with at_work(site, journal) as cluster:
            run_id = await cluster.submit(task("send a 0.1", "send b 0.1"))
            monkeypatch.setattr(journal, "read", counted)
            return await cluster.result(run_id)

    last = site.journal.info(asyncio.run(scenario()).run_id).seq
    assert sorted(seqs) == [*range(1, last + 1), last]


def test_a_run_passes_through_one_of_temporals_queues_and_not_two(site):
    site.workers(1)
    assert site.result(site.submit("send a")).status == "done"
    queues = site.cluster._host.workers

    async def was_used(kind):
        request = DescribeTaskQueueRequest(
            namespace=queues.client.namespace,
            task_queue=TaskQueue(name=queues.queue_of(site.name)),
            task_queue_type=kind,
            report_stats=True,
        )
        described = await queues.client.workflow_service.describe_task_queue(request)
        return described.stats.tasks_add_rate > 0

    assert asyncio.run(was_used(TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW))
    assert not asyncio.run(was_used(TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY))
