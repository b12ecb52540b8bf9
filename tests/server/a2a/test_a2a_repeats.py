"""Only the same messageId with the same content is a retry."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest
from a2a.helpers import get_data_parts
from support.a2a_sdk import Official, answer, message, served, state
from support.servers import running

from callwright import Agent, tool
from callwright.hosting.hosting import Hosting
from callwright.journal import open_journal
from callwright.server.app import create_app
from callwright.testing import Call, ScriptedModel


@pytest.fixture
def booked():
    return []


@pytest.fixture
def serve(booked, tmp_path):
    """Each use is another server on the same journal."""

    def book(seat: str) -> str:
        booked.append(seat)
        return seat

    def obey(request):
        last = request.messages[-1]
        return (
            Call("book", {"seat": last["content"]}) if last["role"] == "user" else last["content"]
        )

    @contextmanager
    def serve(**options):
        agent = Agent(ScriptedModel(obey), name="a", tools=[book])
        with running(create_app(agent, journal=tmp_path / "runs.db", **options)) as url:
            yield f"{url}/a2a/a"

    return serve


def test_each_content_runs_once_across_servers_and_restarts(serve, booked):
    sent = [message(seat, id="msg-1") for seat in "ABC" for _ in range(4)]
    with serve() as one, serve() as two, ThreadPoolExecutor(len(sent)) as pool:
        tasks = list(pool.map(Official.send, [Official(one), Official(two)] * 6, sent))
    with serve() as url:
        tasks += [Official(url, "0.3").send(each) for each in sent[::4]]
    assert "".join(map(answer, tasks)) == "AAAABBBBCCCCABC"
    assert len({task.id for task in tasks}) == len({task.context_id for task in tasks}) == 3
    assert sorted(booked) == ["A", "B", "C"]


def test_owners_share_no_task_under_one_id(serve, booked):
    with serve(tokens={"x": "x1", "y": "y1"}) as url:
        clients = [Official(url, token=token) for token in ("x1", "y1")] * 2
        ids = [client.send(message(seat, id="m")).id for client in clients for seat in "AB"]
    assert ids[:4] == ids[4:] and len(set(ids)) == 4 and booked == [*"ABAB"]


def test_a_retry_may_name_its_context_and_another_context_is_another_task(serve, booked):
    with serve() as url:
        client = Official(url)
        for seat in "AB":
            task = client.send(message(seat, id="m"))
            assert client.send(message(seat, id="m", context_id=task.context_id)).id == task.id
        for context in "cdcd":
            assert client.send(message("A", id="m", context_id=context)).context_id == context
    assert booked == [*"ABAA"]


def test_the_first_task_keeps_its_stored_id_and_deleting_it_repeats_no_other(
    serve, booked, tmp_path
):
    with serve() as url:
        first, second = (Official(url).send(message(seat, id="m")) for seat in "AB")
        assert first.id == hashlib.sha256(b'["","a","m"]').hexdigest()[:32]
        open_journal(tmp_path / "runs.db").delete(first.id)
        assert Official(url).send(message("B", id="m")).id == second.id
    assert booked == ["A", "B"]


@contextmanager
def asking_three_times(booked):
    @tool(approval=True)
    def book(seat: str) -> None:
        booked.append(seat)

    with served([Call("book", {"seat": seat}) for seat in "ABC"], [book]) as (url, _):
        client = Official(url)
        task = client.send(message("book A, B and C", id="m"))

        def reply(words):
            waiting = client.send(message(words, id="m", task_id=task.id))
            assert state(waiting) == "input_required"
            return get_data_parts(waiting.status.message.parts)[0]["pending"][0]["arguments"][
                "seat"
            ]

        yield reply


def test_a_reply_may_reuse_an_id_but_a_resent_one_answers_nothing(booked):
    with asking_three_times(booked) as reply:
        said = ["book A, B and C", "yes", "yes", "no", "yes", "no"]
        assert "".join(map(reply, said)) == "ABBCCC"
    assert booked == ["A"]


def test_a_reply_stored_with_no_digest_is_still_known(booked, monkeypatch):
    decide = Hosting.decide

    async def without_digests(host, run_id, decisions):
        await decide(host, run_id, [replace(each, message_digest="") for each in decisions])

    monkeypatch.setattr(Hosting, "decide", without_digests)
    with asking_three_times(booked) as reply:
        assert [reply("yes"), reply("yes")] == ["B", "B"]
    assert booked == ["A"]
