"""A client's retry joins its first try. A request that is made anew gets a run of its own."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx2
import openai
import pytest
from a2a import types
from support.a2a_sdk import Official, message
from support.retries import (
    NOTE,
    after,
    arrives,
    ask,
    loses_reply,
    never_arrives,
    times_out,
)
from support.servers import only_journal, running, serve_process
from support.serving import Desk, then_report
from support.waiting import wait_for

from callwright import Agent
from callwright.server import create_app
from callwright.testing import Call, ScriptedModel, ScriptedServer
from callwright.tools.documents import reading

both_ways = pytest.mark.parametrize("stream", [False, True])
everywhere = pytest.mark.parametrize("site", ["memory", "file", "two servers"], indirect=True)


class Site(ExitStack):
    """Servers `one` and `two`, which may be the same, for an agent that acts once in each run."""

    def __init__(self, journal):
        super().__init__()
        self.desk, self._journal = Desk(), journal
        self.desk.release.set()

    def serve(self, **options):
        agent = Agent(ScriptedModel(then_report(Call("hold"))), tools=[self.desk])
        app = create_app(agent, journal=self._journal, **options)
        self.journal = app.hosting.journal
        url = self.enter_context(running(app))
        self.callback(self.desk.release.set)
        return url

    def effects(self):
        """The runs that acted, once every server has finished what it was doing."""
        wait_for(lambda: not self.journal.runs(status="running"))
        self.close()
        assert len(self.journal.runs()) == len(self.desk.finished)
        return self.desk.finished


@pytest.fixture
def site(request, tmp_path):
    kind = getattr(request, "param", "file")
    with Site(":memory:" if kind == "memory" else tmp_path / "runs.db") as site:
        site.one = site.serve()
        site.two = site.serve() if kind == "two servers" else site.one
        yield site


@pytest.fixture
def reader(monkeypatch):
    """Keeps requests with a document in preparation until it is told to go on."""

    class Reader:
        began, go_on = [], threading.Event()

    def read_document(data, name):
        Reader.began.append(name)
        Reader.go_on.wait(60)
        return reading.Document({1: data.decode()}, 1)

    monkeypatch.setattr(reading, "read_document", read_document)
    yield Reader
    Reader.go_on.set()


@everywhere
@both_ways
def test_a_retry_joins_a_first_try_that_is_still_being_prepared(site, reader, stream):
    text, run_id = ask(
        (site.one, times_out(lambda: reader.began)),
        (site.two, times_out()),
        (site.one, after(reader.go_on.set)),
        content=[NOTE],
        stream=stream,
    )
    assert (text, site.effects()) == ("released", [run_id])


@everywhere
def test_a_retry_joins_a_run_at_work(site):
    site.desk.release.clear()
    text, run_id = ask(
        (site.one, times_out(site.desk.entered.is_set)),
        (site.two, times_out()),
        (site.two, after(site.desk.release.set)),
    )
    assert (text, site.effects()) == ("released", [run_id])


@everywhere
@both_ways
def test_a_retry_gets_the_reply_that_was_lost_and_a_new_request_a_new_run(site, stream):
    first = ask((site.two, arrives), stream=stream)
    second = ask((site.one, loses_reply), (site.two, arrives), stream=stream)
    third = ask((site.two, arrives), stream=stream)
    assert [("released", run_id) for run_id in site.effects()] == [first, second, third]


@everywhere
def test_equal_requests_made_together_each_get_a_run(site, reader):
    with ThreadPoolExecutor(6) as pool:
        urls = [site.one, site.two] * 3
        asked = [pool.submit(ask, (url, arrives), content=[NOTE]) for url in urls]
        wait_for(lambda: len(reader.began) == 6)
        reader.go_on.set()
    assert sorted(each.result()[1] for each in asked) == sorted(site.effects())


def test_equal_requests_that_time_out_together_each_rejoin_their_own_run(site):
    site.desk.release.clear()
    both = threading.Barrier(2, action=site.desk.release.set)
    started = times_out(lambda: len(site.journal.runs()) == 2)
    steps = [(site.one, started), (site.one, after(both.wait))]
    with ThreadPoolExecutor(2) as pool:
        asked = [pool.submit(ask, *steps) for _ in range(2)]
    assert sorted(each.result()[1] for each in asked) == sorted(site.effects())


@everywhere
def test_a_first_try_that_arrives_after_its_retry_does_not_act(site):
    late = []

    def is_delayed(request, send):
        late.append(request)
        raise httpx2.ReadTimeout("Still on its way.")

    _, run_id = ask((site.one, is_delayed), (site.two, arrives))
    with pytest.raises(httpx2.ReadTimeout):
        times_out()(late[0], None)
    _, anew = ask((site.one, arrives))
    assert site.effects() == [run_id, anew]


@pytest.mark.parametrize("on_disk", [False, True])
def test_the_retry_of_a_refused_request_is_not_given_an_earlier_answer(on_disk, tmp_path):
    with (
        Site(tmp_path / "runs.db" if on_disk else ":memory:") as site,
        ThreadPoolExecutor() as pool,
    ):
        url = site.serve(max_runs=1)
        _, earlier = ask((url, arrives))
        site.desk.release.clear()
        site.desk.entered.clear()
        other = pool.submit(ask, (url, arrives), content="other")
        site.desk.entered.wait()
        make_room = after(lambda: (site.desk.release.set(), other.result()))
        _, later = ask((url, arrives), (url, make_room))
        assert site.effects() == [earlier, other.result()[1], later]


@everywhere
def test_a_retry_does_not_join_an_equal_request_of_long_ago(site, monkeypatch):
    _, earlier = ask((site.one, arrives))
    httpx2.get(f"{site.one}/health", trust_env=False)  # The server is done with that request.
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 3600)
    _, later = ask((site.two, never_arrives), (site.two, arrives))
    assert site.effects() == [earlier, later]


def test_a_retry_does_not_join_another_owners_run(tmp_path):
    with Site(tmp_path / "runs.db") as site:
        url = site.serve(tokens=["none", "other"])
        _, theirs = ask((url, arrives), extra_headers={"Authorization": "Bearer other"})
        _, mine = ask((url, never_arrives), (url, arrives))
        assert site.effects() == [theirs, mine]


@pytest.mark.parametrize("site", ["two servers"], indirect=True)
def test_deleting_earlier_runs_does_not_hide_the_latest_from_a_retry(site):
    ids = [ask((site.one, arrives))[1] for _ in range(9)]
    for doomed in (ids[6], ids[2], ids[0]):
        site.journal.delete(doomed)
        ids.append(ask((site.one, loses_reply), (site.two, arrives))[1])
    assert site.desk.finished == ids


def test_the_retry_of_a_deleted_run_is_refused(site):
    delete = after(lambda: site.journal.delete(site.desk.finished[0]))
    with pytest.raises(openai.ConflictError, match="already run"):
        ask((site.one, loses_reply), (site.one, delete))
    assert len(site.desk.finished) == 1


def test_a_retry_with_a_key_waits_for_the_first_try_and_needs_no_room_of_its_own(tmp_path, reader):
    with Site(tmp_path / "runs.db") as site:
        url = site.serve(max_runs=1)
        _, run_id = ask(
            (url, times_out(lambda: reader.began)),
            (url, times_out()),
            (url, after(reader.go_on.set)),
            content=[NOTE],
            extra_headers={"Idempotency-Key": "k"},
        )
        assert (site.effects(), len(reader.began)) == ([run_id], 1)


@pytest.mark.parametrize("restarts", [False, True])
def test_a_retry_after_a_crash_does_not_repeat_the_call_that_was_cut_off(restarts, tmp_path):
    office = f"{Path(__file__).with_name('office.py')}:agent"
    with ScriptedServer(then_report(Call("slow"))) as model, ExitStack() as stack:

        def serve(port=0):
            env = {"MODEL_URL": model.url}
            return stack.enter_context(serve_process(tmp_path, office, env=env, port=port))

        def crash():
            one.kill()
            (tmp_path / "release").touch()
            if restarts:
                serve(one.port)

        one = serve()
        two = one if restarts else serve()
        text, _ = ask((one.url, times_out((tmp_path / "effects").exists)), (two.url, after(crash)))
    assert "may already have taken effect" in text
    assert (tmp_path / "effects").read_text() == "began\n"
    assert len(only_journal(tmp_path).runs()) == 1


@pytest.mark.parametrize("way", ["a2a", "page"])
def test_the_other_ways_in_know_a_message_that_is_still_being_prepared(site, reader, way):
    def over_a2a():
        part = types.Part(raw=b"A", filename="a.txt")
        return Official(f"{site.one}/a2a/agent").send(message("go", part, id="m")).id

    def from_the_page():
        files = [{"name": "a.txt", "data": NOTE["file"]["file_data"]}]
        body = {"agent": "agent", "prompt": "go", "conversation": "c", "run_id": "r"}
        options = {"json": body | {"files": files}, "trust_env": False, "timeout": 60}
        return httpx2.post(f"{site.one}/api/start", **options).json()["id"]

    send = over_a2a if way == "a2a" else from_the_page
    with ThreadPoolExecutor(2) as pool:
        sent = [pool.submit(send) for _ in range(2)]
        # The page's second send waits for the first, and does not read the file again.
        wait_for(lambda: len(reader.began) == (2 if way == "a2a" else 1))
        reader.go_on.set()
    assert [sent[0].result(), sent[1].result(), send()] == site.effects() * 3
