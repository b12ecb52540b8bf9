import asyncio
import threading

import pytest
from support.agents import of_type, serving
from support.serving import SEND, Desk, then_report

from callwright import events as ev
from callwright.agent import attachments
from callwright.errors import Overloaded, RunError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.record.decisions import gather
from callwright.run import driver
from callwright.testing import Call, Raw, Reply


@pytest.fixture(params=["memory", "sqlite"])
def play(request, tmp_path):
    """Runs `scene(host, desk)`."""

    def play(script, scene, **options):
        async def main():
            journal = ":memory:" if request.param == "memory" else tmp_path / "j.db"
            host = Hosting([agent], journal=journal, **options)
            await host.open()
            try:
                await scene(host, desk)
            finally:
                await host.close(patience=0)

        desk = Desk()
        with serving(script, tools=[desk]) as (agent, _):
            asyncio.run(main())

    return play


async def everything(host, run_id, after=0):
    return [event async for event in host.follow(run_id, after)]


async def until(events, kind):
    async for event in events:
        if isinstance(event, kind):
            return event
    raise AssertionError(f"no {kind.__name__}")


def test_followers_get_every_event_once_in_order_whenever_they_join(play):
    async def scene(host, desk):
        desk.release.set()
        run_id, joined, first = await host.start("agent", "go", ""), [], []
        async for event in host.follow(run_id):
            first.append(event)
            joined.append(asyncio.create_task(everything(host, run_id)))
        assert "".join(e.text for e in of_type(first, ev.TextDelta)) == "a" * 30 + "b" * 30
        assert [e.text for e in of_type(first, ev.ToolProgress)] == ["holding"]
        for events in [first, *await asyncio.gather(*joined)]:
            assert [e.seq for e in events if e.seq] == list(range(1, first[-1].seq + 1))
            text = ""
            for event in events:
                text += event.text if isinstance(event, ev.TextDelta) else ""
                if isinstance(event, ev.ModelReplied):
                    assert text in ("", event.message.text)
                    text = ""
            assert text == ""

    play([Reply("a" * 30, [Call("hold")]), "b" * 30], scene)


def test_a_follower_who_joins_in_mid_reply_gets_its_start(play):
    async def scene(host, desk):
        run_id = await host.start("agent", "go", "")
        for _ in range(2):
            assert (await until(host.follow(run_id), ev.TextDelta)).text == "Start"

    words = ["Start", *["."] * 6000]
    play([Raw([{"choices": [{"delta": {"content": w}}]} for w in words], pause=0.01)], scene)


def test_a_decision_during_another_call_waits_for_it_and_a_bad_one_disturbs_nothing(play):
    async def scene(host, desk):
        run_id = await host.start("agent", "go", "ann")
        events = host.follow(run_id)
        asked = await until(events, ev.ApprovalNeeded)
        await asyncio.to_thread(desk.entered.wait)
        with pytest.raises(RunError, match="No call is waiting"):
            await host.decide(run_id, gather(approve=["other"]))
        deciding = asyncio.create_task(host.decide(run_id, gather(approve=[asked.id])))
        await asyncio.sleep(0)
        deciding.cancel()  # The caller hangs up.
        desk.release.set()
        assert (await until(events, ev.RunEnded)).text == "sent to 李雷 | released"
        assert (len(desk.sent), len(desk.finished)) == (1, 1)

    play(then_report(SEND, Call("hold")), scene, max_runs=1)


def test_approvals_that_race_send_once(play):
    async def scene(host, desk):
        run_id = await host.start("agent", "go", "")
        paused = (await everything(host, run_id))[-1]
        decisions = gather((await host.state(run_id)).pending)
        await asyncio.gather(*(host.decide(run_id, decisions) for _ in range(5)))
        assert (await everything(host, run_id, paused.seq))[-1].status == "done"
        assert desk.sent == ["李雷"]

    play(then_report(SEND), scene)


def test_the_limit_holds_under_a_burst_and_ids_are_private(play, monkeypatch):
    monkeypatch.setattr(driver, "GRACE_SECONDS", 0.05)

    async def scene(host, desk):
        burst = (host.start("agent", "go", "ann") for _ in range(5))
        outcomes = await asyncio.gather(*burst, return_exceptions=True)
        assert list(map(type, outcomes)) == [str, str, Overloaded, Overloaded, Overloaded]
        for owner, agent in (("bo", None), ("", None), ("ann", "other")):
            with pytest.raises(RunNotFound):
                await host.info(outcomes[0], owner, agent)
        await host.cancel((await host.info(outcomes[0], "ann", "agent")).id)
        assert (await everything(host, outcomes[0]))[-1].reason == "cancelled"
        with pytest.raises(RunError, match="another prompt"):
            await host.start("agent", "go", "bo", run_id=outcomes[1])
        assert await host.start("agent", "go", "ann", run_id=outcomes[1]) == outcomes[1]

    play(then_report(Call("hold")), scene, max_runs=2)


@pytest.mark.parametrize("patient", [True, False])
def test_the_next_server_carries_on_without_repeating_a_call(play, patient):
    async def scene(host, desk):
        run_id = await host.start("agent", "go", "")
        events = host.follow(run_id)
        await until(events, ev.ToolProgress)
        closing = asyncio.create_task(host.close(60 if patient else 0))
        await asyncio.sleep(0)
        with pytest.raises(Overloaded):
            await host.start("agent", "more", "")
        if patient:
            desk.release.set()
        await closing
        assert not of_type([event async for event in events], ev.RunEnded)
        successor = Hosting(host.agents.values(), journal=host.journal)
        await successor.open()
        end = (await everything(successor, run_id))[-1]
        assert (end.text, end.reason) == (("released", "") if patient else ("", "outcome_unknown"))
        assert len(desk.finished) == patient
        await successor.close()

    play(then_report(Call("hold")), scene)


def test_closing_waits_for_a_run_that_is_being_opened(play):
    async def scene(host, desk):
        starting = asyncio.create_task(host.start("agent", "go", "", run_id="r"))
        await asyncio.sleep(0)
        await host.close()
        info = await host.info("r", "")
        assert info.status == "running" and not host.journal.is_live(info)
        await starting

    play(lambda request: Reply("late", delay=60), scene)


def test_a_start_that_is_cancelled_while_it_reads_its_files_leaves_no_run(play, monkeypatch):
    reading, release = threading.Event(), threading.Event()
    monkeypatch.setattr(attachments, "_pages", lambda *_: reading.set() or [str(release.wait(60))])

    async def scene(host, desk):
        starting = asyncio.create_task(host.start("agent", "go", files=[("a.txt", b"text")]))
        await asyncio.to_thread(reading.wait)
        starting.cancel()
        await asyncio.wait([starting])
        release.set()
        assert starting.cancelled() and host.journal.runs() == []
        await host.wait(await host.start("agent", "go"))  # Its place is free again.

    play(["Done."], scene, max_runs=1)
