"""Broadcasts through a real Postgres, on a loop that psycopg refuses and through an outage."""

import asyncio
import json
import logging
import threading
from types import SimpleNamespace

import psycopg
import pytest

from callwright.cluster import channel
from callwright.cluster.channel import EVENTS, Channels
from callwright.errors import JournalError
from callwright.journal.postgres import PostgresJournal

pytestmark = pytest.mark.cluster


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(channel, "_RETRY_SECONDS", 0.02)
    monkeypatch.setattr(channel, "_QUIET_SECONDS", 0.05)


def allow_connections(postgres, url, allowed):
    name = psycopg.conninfo.conninfo_to_dict(url)["dbname"]
    with psycopg.connect(postgres.url(), autocommit=True) as db:
        db.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")
        if not allowed:
            db.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
            )


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


def test_messages_travel_on_the_default_loop_of_windows(postgres_url, monkeypatch):
    class Proactor(asyncio.SelectorEventLoop):
        pass

    monkeypatch.setattr(asyncio, "ProactorEventLoop", Proactor, raising=False)
    monkeypatch.setattr(psycopg.connection_async, "sys", SimpleNamespace(platform="win32"))
    messages, heard = ["short", "长" * 5000, "sent while closing"], []

    def hear(message):
        heard.append((message, threading.current_thread()))

    async def exchange():
        with pytest.raises(psycopg.InterfaceError, match="ProactorEventLoop"):
            await psycopg.AsyncConnection.connect(postgres_url)
        journal = PostgresJournal(postgres_url)
        server, worker = Channels(journal, EVENTS, hear), Channels(journal, channel.ORDERS, hear)
        await server.ready()
        for message in messages:
            worker.send(EVENTS, json.dumps(message))
        await worker.close()
        await until(lambda: len(heard) == len(messages))
        await server.close()

    with asyncio.Runner(loop_factory=Proactor) as runner:
        runner.run(exchange())
    assert heard == [(message, threading.current_thread()) for message in messages]


def test_lasting_trouble_is_logged_once_and_so_is_its_end(postgres, postgres_url, hurried, caplog):
    caplog.set_level(logging.INFO, "callwright")
    heard = []

    def logged(words):
        return sorted(line.split()[0] for line in caplog.messages if words in line)

    async def outage():
        channels = Channels(PostgresJournal(postgres_url), EVENTS, heard.append)
        await channels.ready()
        allow_connections(postgres, postgres_url, False)
        channels.send(EVENTS, "1")
        await until(lambda: len(logged("keeps failing")) >= 2)
        await asyncio.sleep(0.2)  # Room for more tries, which must add no warning.
        allow_connections(postgres, postgres_url, True)
        await until(lambda: len(logged("works again")) == 2)
        channels.send(EVENTS, "2")
        await until(lambda: 2 in heard)
        await channels.close()

    asyncio.run(outage())
    assert logged("not currently accepting connections") == ["Listening", "Sending"]


def test_a_process_that_can_never_listen_says_why(postgres, postgres_url, hurried):
    journal = PostgresJournal(postgres_url)
    journal.patience = 1
    allow_connections(postgres, postgres_url, False)

    async def start():
        with pytest.raises(JournalError, match="not currently accepting connections"):
            await Channels(journal, EVENTS, print).ready()
        assert asyncio.all_tasks() == {asyncio.current_task()}

    asyncio.run(start())
