"""A rate limit is waited out, in each provider's shape. No test here really waits."""

import pytest
from support.faults import MODELS, play_at

from callwright import events as ev
from callwright.errors import BillingError, ServiceError
from callwright.testing import Failure


def limited(seconds, code=None):
    return Failure(429, code=code, headers={"Retry-After": str(seconds)})


@pytest.mark.parametrize("provider", MODELS)
def test_a_limit_that_names_no_wait_is_outlasted_and_one_that_does_is_obeyed(provider, slept):
    played = play_at(provider, [*[Failure(429)] * 4, "Hi."])
    assert 60 <= sum(slept) <= 75 and [event.wait for event in played.of(ev.Retrying)] == slept
    play_at(provider, [limited(51.99), "Hi."])
    assert 51.99 <= slept[4] <= 63


@pytest.mark.parametrize("disguised", [False, True])
@pytest.mark.parametrize("seconds", [51.99, 0.35])
def test_geminis_wait_is_read_from_the_body(seconds, disguised, slept):
    play_at("gemini", [limited(seconds), "Hi."], disguised=disguised)
    assert seconds - 1e-9 <= slept[0] <= seconds * 1.21


@pytest.mark.parametrize(
    ("provider", "words", "seconds"),
    [
        ("azure", "You have exceeded token rate limit. Please retry after 20 seconds.", 20),
        ("openai", "Rate limit reached. Please try again in 1m30s.", 90),
    ],
)
def test_so_are_others(provider, words, seconds, slept):
    play_at(provider, [Failure(429, words), "Hi."])
    assert seconds <= slept[0] <= seconds * 1.2


@pytest.mark.parametrize(
    ("provider", "failure"),
    [
        ("gemini", limited(7, "GenerateRequestsPerDayPerProjectPerModel-FreeTier")),
        ("openai", Failure(429, "You exceeded your current quota.", "insufficient_quota")),
        ("dashscope", Failure(429, "Your bill is overdue.", "PrepaidBillOverdue")),
        ("moonshot", Failure(429, "Your account is suspended.", "exceeded_current_quota_error")),
    ],
)
def test_a_quota_that_is_spent_is_not_waited_for(provider, failure, slept):
    play_at(provider, [failure], fails=BillingError)
    assert slept == []


def test_dashscopes_insufficient_quota_is_a_limit_on_tokens_a_minute(slept):
    play_at("dashscope", [Failure(429, "Allocated quota exceeded", "insufficient_quota"), "Hi."])
    assert slept[0] >= 4


def test_a_wait_of_hours_ends_the_run_and_is_named(slept):
    played = play_at("gemini", [limited(7200)], fails=ServiceError)
    assert slept == [] and "resume the run in 7200 s" in str(played.error)


@pytest.mark.parametrize("asked", ["nan", "-3"])
def test_a_wait_that_makes_no_sense_counts_as_none(asked, slept):
    play_at("openai", [limited(asked), "Hi."])
    assert 4 <= slept[0] <= 4.8
