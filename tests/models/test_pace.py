"""The pace, against services that limit in each usual way. Time is simulated."""

import asyncio
import math
import random
from collections import deque
from itertools import pairwise

import pytest
from guarantee.simulation import Process

from callwright import Model
from callwright.errors import ConfigError, ServiceError
from callwright.models import retry
from callwright.models.pace import Allowance, Pace
from callwright.models.request import Request
from callwright.net import retries
from callwright.testing import ScriptedModel


def sliding(limit, seconds):
    taken = deque()

    def wait(now):
        while taken and taken[0] <= now - seconds:
            taken.popleft()
        return taken[0] + seconds - now if len(taken) >= limit else taken.append(now)

    return wait


def fixed(limit, seconds):
    counts = {}

    def wait(now):
        window = (now + 0.3) // seconds
        counts[window] = counts.get(window, 0) + 1
        return (window + 1) * seconds - now - 0.3 if counts[window] > limit else None

    return wait


def bucket(limit, seconds, burst=1):
    level, then = limit * burst, 0

    def wait(now):
        nonlocal level, then
        level, then = min(limit * burst, level + (now - then) * limit / seconds), now
        if level < 1:
            return (1 - level) * seconds / limit
        level -= 1
        return None

    return wait


def deep_bucket(limit, seconds):
    return bucket(limit, seconds, burst=5)


def play(monkeypatch, limiter, count, *, latency=0.5, tells=False, at_once=32, **settings):
    """How long `count` requests take, and when each was taken or refused."""
    chance, taken, refused = random.Random(0), [], []
    model, loop = ScriptedModel([], **settings), Process(random.Random(0))

    class Done:
        class usage:
            total_tokens, output_tokens = 1000, 100

    async def exchange(model, request, show):
        await asyncio.sleep(chance.uniform(0.02, 0.04))
        if (wait := limiter(loop.time())) is not None:
            refused.append(loop.time())
            await asyncio.sleep(0.03)
            error = ServiceError("HTTP 429")
            error.status, error.retry_after = 429, math.ceil(wait) if tells else None
            raise error
        taken.append(loop.time())
        await asyncio.sleep(latency * chance.uniform(0.5, 1.5))
        return Done

    async def work(left):
        for _ in left:
            request = Request("x" * 3000, [])
            await retry.complete(model, request, print, lambda _, wait: asyncio.sleep(wait))

    async def everything():
        left = iter(range(count))
        await asyncio.gather(*(work(left) for _ in range(at_once)))

    monkeypatch.setattr(retry, "exchange", exchange)
    monkeypatch.setattr(retries, "random", chance)
    try:
        loop.run_until_complete(everything())
    finally:
        loop.close()
    return loop.time(), taken, refused


@pytest.mark.parametrize(("tells", "latency"), [(False, 0.01), (False, 1), (True, 0.01), (True, 1)])
@pytest.mark.parametrize(("limit", "seconds"), [(20, 1), (3, 1), (600, 60), (60, 60)])
@pytest.mark.parametrize("kind", [sliding, fixed, bucket, deep_bucket])
def test_with_no_setting_it_learns_the_pace(monkeypatch, kind, limit, seconds, tells, latency):
    count = {20: 2000, 3: 600, 600: 2000, 60: 1200}[limit]
    took, taken, refused = play(
        monkeypatch, kind(limit, seconds), count, tells=tells, latency=latency
    )
    assert len(taken) == count
    assert took < (1.2 if limit / seconds >= 10 else 1.4) * count / limit * seconds
    assert len(refused) < (0.05 if limit / seconds >= 10 else 0.08) * (count + len(refused))


def test_a_stated_rate_is_never_refused(monkeypatch):
    took, _, refused = play(monkeypatch, sliding(21, 1), 400, rpm=1200)
    assert (refused, round(took)) == ([], 21)


def test_tokens_are_counted_over_a_minute(monkeypatch):
    took, taken, _ = play(monkeypatch, lambda now: None, 100, tpm=20_000, at_once=4)
    assert all(later - first > 59.9 for first, later in zip(taken, taken[20:], strict=False))
    assert took < 5.5 * 60


def test_a_request_larger_than_the_limit_goes_alone(monkeypatch):
    _, taken, _ = play(monkeypatch, lambda now: None, 3, tpm=10)
    assert [round(later - first) for first, later in pairwise(taken)] == [60, 60]


def test_one_stray_refusal_is_soon_forgotten(monkeypatch):
    answers = iter([None] * 100 + [1])
    took, _, _ = play(monkeypatch, lambda now: next(answers, None), 4000)
    assert took < 1.1 * play(monkeypatch, lambda now: None, 4000)[0]


def test_a_service_that_takes_nothing_fails_its_requests_in_minutes(monkeypatch):
    times = []
    with pytest.raises(ServiceError, match="Gave up after 6 tries"):
        play(monkeypatch, lambda now: times.append(now) or 1, 100)
    assert times[-1] < 120


def test_a_cancelled_wait_gives_its_place_up():
    async def scene():
        pace, allowance = Pace(), Allowance(rpm=60)
        turns = [asyncio.create_task(pace.turn(allowance, 0, has_fallback=False)) for _ in "abcd"]
        await asyncio.sleep(0.5)
        turns[1].cancel()
        return [round((await turn).sent) for turn in turns if turn is not turns[1]]

    assert Process(random.Random(0)).play(scene()) == [0, 1, 2]


def test_models_of_one_account_share_a_pace():
    def pace(name="qwen3.7-plus", key="a"):
        return Model(name, api_key=key).pace

    assert pace() is pace() and pace() is not pace(key="b") and pace() is not pace("qwen3.8-max")


@pytest.mark.parametrize("setting", [{"rpm": 0}, {"tpm": -1}, {"rpm": "60"}])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(ConfigError, match="above 0"):
        Model("qwen3.7-plus", **setting)
