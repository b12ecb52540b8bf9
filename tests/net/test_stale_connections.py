"""Servers and gateways give up idle connections without a word."""

import asyncio
import threading

import pytest
from support.wire import serving, use

from callwright import Agent, Model
from callwright.errors import ServiceError


async def fill_the_pool(agent, server):
    server.before_work = threading.Barrier(10, timeout=60).wait
    await asyncio.gather(*(agent.arun("Go.") for _ in range(10)))
    server.before_work = lambda: None
    server.heads.clear()


@pytest.mark.parametrize("stale", ["drop", "408"])
def test_stale_connections_use_up_no_retry(stale):
    async def main():
        await fill_the_pool(agent, server)
        server.stale = stale
        return await agent.arun("Go.")

    with serving() as server:
        agent = Agent(Model("m", base_url=server.url, retries=0))
        assert asyncio.run(main()).text == "done"
    assert len(server.heads) == 2


def test_a_request_that_breaks_the_server_is_not_sent_on_every_pooled_connection():
    async def main():
        await fill_the_pool(agent, server)
        server.before_work = lambda: 1 / 0
        await agent.arun("Go.")

    with serving() as server:
        agent = Agent(Model("m", base_url=server.url, retries=0))
        with pytest.raises(ServiceError, match="Gave up after one try"):
            asyncio.run(main())
    assert len(server.heads) == 2


@pytest.mark.parametrize("kind", ["mcp", "a2a"])
def test_a_remote_call_never_meets_a_stale_connection(kind):
    with serving() as server:
        server.stale = "drop"
        assert "done" in use(kind, server.url)
    assert len(server.worked) == 1
