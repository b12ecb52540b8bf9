"""Taking up a run that seems to have no writer."""

import asyncio

from callwright import Agent, Host
from callwright.hosting import hosting
from callwright.testing import ScriptedModel


def test_a_retry_needs_no_room_while_its_run_is_giving_up_its_lease(monkeypatch):
    monkeypatch.setattr(hosting, "has_no_writer", lambda *_: True)

    async def scene():
        go_on = asyncio.Event()

        async def work(run):
            await go_on.wait()

        async with Host(
            Agent(ScriptedModel([]), strategy=work), journal=":memory:", max_runs=1
        ) as host:
            inner = host.hosting
            run_id = await inner.start("agent", "go")
            await inner.carry_on(inner.journal.info(run_id))
            go_on.set()
            await inner.wait(run_id)
            return inner.journal.info(run_id).status

    assert asyncio.run(scene()) == "done"
