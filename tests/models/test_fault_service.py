"""Outages, limits, broken connections and refusals."""

import socket
import time
from email.utils import formatdate
from itertools import repeat

import pytest
from support.faults import B7, PROTOCOLS, busy, chunk, fragment, play, shop

from callwright import Agent, Limits, Model, errors
from callwright import events as ev
from callwright.testing import Call, Failure, Raw, Reply, ScriptedServer


def test_only_the_model_request_is_repeated(wire):
    statuses = (408, 409, 429, 500, 502, 503, 529)
    played = play([Call(*B7), *map(busy, statuses), "Done."], wire, model={"retries": 7})
    assert (played.ran, played.result.text, played.result.usage.steps) == ([B7], "Done.", 2)
    assert played.bodies[1:] == [played.bodies[1]] * 8


@pytest.mark.parametrize(
    "ending",
    [{"cut": -4}, {"cut": -4, "reset": True}, {"cut": -4, "error": busy(529)}],
    ids=["closed", "reset", "error"],
)
def test_a_broken_reply_runs_nothing_and_its_text_is_taken_back(wire, ending, slept):
    broken = Reply("Deleting it.", [Call("purge", {"table": "logs"}), Call(*B7)], **ending)
    played = play([broken, "Done."], wire)
    assert (played.ran, played.result.text) == ([], "Done.")
    (retrying,) = played.of(ev.Retrying)
    after = played.events[played.events.index(retrying) :]
    assert "".join(e.text for e in after if isinstance(e, ev.TextDelta)) == "Done."
    if wire["stream"] and "reset" not in ending:  # A reset may overtake what was sent.
        assert played.shown == "Deleting it.Done."


CALL = fragment('{"table": "logs"}', "purge", id="a")
PASSING = {
    "a web page": Raw(body="<html>Welcome to nginx</html>"),
    "nothing": Raw(body=b""),
    "no choices": Raw(body={"choices": []}),
    "an error under 200": Raw(body={"code": 500, "msg": "upstream down"}),
    "wrong types": Raw(body={"choices": [{"message": {"tool_calls": [7]}}]}),
    "a damaged event": Raw([CALL, '{"choices": [{"del', chunk("tool_calls"), "[DONE]"]),
    "a bare error": Raw([CALL, b'{"error": {"message": "down"}}\n', "[DONE]"]),
    "an error field": Raw([CALL, b'error: {"code": 500, "message": "down"}\n\n', "[DONE]"]),
    "out of resources": Raw([CALL, chunk("insufficient_system_resource"), "[DONE]"]),
    "null as a word": Raw([CALL, chunk("null")]),
}


@pytest.mark.parametrize("case", PASSING)
def test_an_unusable_reply_under_http_200_is_passing_trouble(case):
    played = play([PASSING[case]], model={"retries": 0}, fails=errors.ServiceError)
    assert played.ran == []


def test_calls_that_failed_anthropics_schema_check_do_not_run(stream, slept):
    reply = Reply(calls=[Call(*B7)], finish="schema_enforcement_failed")
    assert play([reply, "Done."], {"protocol": "anthropic", "stream": stream}).ran == []


def test_waits_double_with_jitter_and_then_the_run_fails_by_name(slept):
    played = play(lambda _: Failure(500, "boom"), model={"retries": 2}, fails=errors.ServiceError)
    shares = [event.wait / (0.5 * 2**n) for n, event in enumerate(played.of(ev.Retrying))]
    assert len(set(shares)) == 2 and all(0.5 <= share <= 1 for share in shares)
    assert "boom" in str(played.error) and "Gave up after 3 tries" in str(played.error)
    assert played.error.run_id and played.error.status == 500


def test_retry_after_is_obeyed_unless_it_is_very_long():
    script = [
        Failure(429, headers={"Retry-After": "0.02"}),
        Failure(429, headers={"Retry-After": "60", "Retry-After-Ms": "10"}),
        Failure(400, headers={"x-should-retry": "true", "Retry-After": formatdate(0, usegmt=True)}),
        Failure(429, headers={"Retry-After": formatdate(time.time() + 3600, usegmt=True)}),
    ]
    played = play(script, fails=errors.ServiceError)
    first, second, third = (event.wait for event in played.of(ev.Retrying))
    assert 0.02 <= first <= 0.024 and 0.01 <= second <= 0.012 and third == 0
    assert "resume the run in 3" in str(played.error)


LASTING = [
    (Failure(401), errors.AuthError, "CALLWRIGHT_API_KEY"),
    (Failure(402), errors.BillingError, "Add credit"),
    (busy(429, code="insufficient_quota"), errors.BillingError, "Add credit"),
    (busy(429, code="enforced_spend_limit_reached"), errors.BillingError, "Add credit"),
    (Failure(400, code="data_inspection_failed"), errors.ModerationError, "reword"),
    (Reply("So", [Call(*B7)], finish="content_filter"), errors.ModerationError, "Reword"),
    (Reply("So", error=Failure(402, "Insufficient Balance")), errors.BillingError, "Add credit"),
    (Failure(404, code="model_not_found"), errors.RequestError, "model's name"),
    (Failure(422, "bad field"), errors.RequestError, "bad field"),
    (Failure(500, "no", headers={"x-should-retry": "false"}), errors.RequestError, "HTTP 500"),
    (Raw(body=b"", status=307, headers={"Location": "/v2"}), errors.RequestError, "to /v2"),
]


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(("reply", "kind", "remedy"), LASTING)
def test_lasting_trouble_is_not_retried_and_says_what_to_do(protocol, reply, kind, remedy):
    played = play([reply], {"protocol": protocol}, fails=kind)
    assert (len(played.requests), played.ran) == (1, [])
    assert remedy in str(played.error)


def test_dashscope_limits_pass():
    codes = ("limit_requests", "limit_burst_rate", "insufficient_quota")
    script = [busy(429, "Check your plan and billing details.", code) for code in codes]
    assert play([*script, "Done."], name="qwen3.8-max").result.text == "Done."


@pytest.mark.parametrize(
    "failure",
    [
        busy(400, code="Arrearage"),
        busy(403, code="AllocationQuota.FreeTierOnly"),
        busy(429, "Free allocated quota exceeded.", "insufficient_quota"),
        *(busy(429, code=f"{when}paidBillOverdue") for when in ("Pre", "Post")),
        *(busy(429, code=code) for code in ("CommodityNotPurchased", "BudgetLimitExceeded")),
    ],
)
def test_dashscope_bills_do_not(failure):
    played = play([failure], name="qwen-turbo", fails=errors.BillingError)
    assert "retired" not in str(played.error)


def test_a_key_that_the_server_repeats_stays_out_of_errors_and_events(slept):
    key = "sk-faults-0123456789"
    script = [busy(500, f"bad {key}"), Raw(body=f"<p>{key}</p>"), Failure(401, f"{key}?")]
    played = play(script, model={"api_key": key}, fails=errors.AuthError)
    assert key not in f"{played.error} {played.events}"


@pytest.mark.parametrize("filler", [b": keep-alive\n\n", b"\n"])
def test_keep_alives_cannot_outlast_a_deadline(filler):
    def script(request):
        return Raw(repeat(filler), pause=0.005) if request.tools else "Out of time."

    played = play(script, model={"timeout": 0.1, "retries": 0}, fails=errors.ServiceError)
    assert "within 0.1 s" in str(played.error)
    assert play(script, limits=Limits(seconds=0.1)).result.reason == "seconds"


def test_a_list_of_models_is_a_chain_that_does_not_repeat_tools():
    ran = []
    thinking = Reply(reasoning="Hm.", calls=[Call(*B7)])
    with (
        socket.socket() as deaf,
        ScriptedServer([thinking, Failure(402)]) as first,
        ScriptedServer([Call("now"), "Done."], provider="deepseek") as second,
    ):
        deaf.bind(("127.0.0.1", 0))
        chain = [
            Model("m", base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}", retries=0),
            Model("claude-sonnet-5-6", base_url=first.url),
            Model("deepseek-flash", base_url=second.url),
        ]
        events = list(Agent(chain, tools=shop(ran)).stream("Go."))
    assert (events[-1].result.text, ran) == ("Done.", [B7, ("now", {})])
    handovers = [event for event in events if isinstance(event, ev.Retrying)]
    assert [event.model for event in handovers] == ["m", "claude-sonnet-5-6"]
    assert "Check the base URL" in handovers[0].error
    assert first.refusals == second.refusals == []


def test_a_moderated_task_is_not_taken_to_the_next_model():
    with ScriptedServer([Failure(400, code="content_filter"), "Sure."]) as server:
        agent = Agent([Model(name, base_url=server.url) for name in "ab"])
        with pytest.raises(errors.ModerationError):
            agent.run("Go.")
    assert len(server.requests) == 1


def test_a_cancel_from_outside_ends_a_long_wait():
    with ScriptedServer([Failure(429, headers={"Retry-After": "500"}), "Hi."]) as server:
        agent = Agent(Model("m", base_url=server.url), journal=":memory:")
        with pytest.raises(errors.Superseded):
            for event in agent.stream("Go.", run_id="r"):
                if isinstance(event, ev.Retrying):
                    agent.cancel("r")
    assert len(server.requests) == 1
