"""Models and the toolkit's services agree on what is tried again, and when."""

import time

import pytest
from support.wire import serving, use

from callwright import Agent, Model
from callwright.errors import CallwrightError
from callwright.net import retries

pytestmark = pytest.mark.parametrize("kind", ["model", "service"])


def ask(kind, url):
    if kind == "model":
        return Agent(Model("m", base_url=url, retries=2)).run("Go.").text
    return use(kind, url)


@pytest.mark.parametrize("status", [408, 409, 429, 500, 529])
def test_passing_trouble_is_tried_again(kind, status):
    with serving() as server:
        server.refusals = [(status, {"Retry-After": "0"})] * 2
        assert "done" in ask(kind, server.url)
    assert len(server.heads) == 3


@pytest.mark.parametrize(
    "refusal", [(400, {}), (401, {}), (307, {"Location": "/"}), (429, {"Retry-After": "3600"})]
)
def test_lasting_trouble_is_not(kind, refusal):
    with serving() as server, pytest.raises(CallwrightError, match=str(refusal[0])):
        server.refusals = [refusal]
        ask(kind, server.url)
    assert len(server.heads) == 1


def test_the_wait_that_was_asked_for_is_kept(kind, monkeypatch):
    waits, real = [], retries.pause

    def pause(*arguments, **settings):
        waits.append(real(*arguments, **settings))
        return waits[-1]

    monkeypatch.setattr(retries, "pause", pause)
    with serving() as server:
        server.refusals = [(429, {"Retry-After-Ms": "200"})]
        began = time.monotonic()
        ask(kind, server.url)
        assert time.monotonic() - began >= 0.2
    assert len(waits) == 1 and 0.2 <= waits[0] <= 0.24


def test_the_tries_run_out(kind, monkeypatch):
    paused = []
    monkeypatch.setattr(retries, "pause", lambda failures, *_, **__: paused.append(failures) or 0)
    with serving() as server, pytest.raises(CallwrightError, match="503"):
        server.refusals = [(503, {})] * 5
        ask(kind, server.url)
    assert (len(server.heads), paused) == (3, [1, 2])


def test_no_cookie_is_kept(kind):
    with serving() as server:
        server.refusals = [(503, {"Set-Cookie": "user=a", "Retry-After": "0"})]
        ask(kind, server.url.replace("127.0.0.1", "localhost"))
    assert [head["Cookie"] for head in server.heads] == [None, None]
