"""Replies in single providers' shapes, and the ids of their calls."""

import re

import pytest
from support.faults import B7, chunk, fragment, play, play_at, recording, streamed

from callwright import Agent
from callwright import events as ev
from callwright.errors import ModerationError
from callwright.testing import Call, Failure, Raw, Reply, ScriptedModel

LONG = "query_warehouse_stock_by_region"


def ids(request):
    calls = [call["id"] for m in request.messages for call in m.get("tool_calls") or ()]
    assert calls == [m["tool_call_id"] for m in request.messages if m["role"] == "tool"]
    return calls


def without_message(finish, stream):
    choices = {"choices": [{"index": 0, "finish_reason": finish}]}
    return Raw([choices, "[DONE]"]) if stream else Raw(body=choices)


def test_reasoning_in_parts_of_the_content():
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]}
    played = play([streamed(chunk(content=[thought]), chunk(content="Three."), finish="stop")])
    assert ([event.text for event in played.of(ev.ReasoningDelta)], played.shown) == (
        ["hm"],
        "Three.",
    )


@pytest.mark.parametrize(
    ("deltas", "arguments"),
    [
        (['{"sku"', '{"sku":"B', '{"sku":"B7"}'], {"sku": "B7"}),
        (['{"sku":"B7"}', '{"sku":"B7"}'], {"sku": "B7"}),
        (['{"sku":', '{"sku":1}}'], {"sku": {"sku": 1}}),
        (['{"sku":"', "a", "aa", 'aaa"}'], {"sku": "a" * 6}),
    ],
)
def test_arguments_that_are_sent_anew_in_each_delta(deltas, arguments):
    reply = streamed(fragment("", "any", id="a"), *map(fragment, deltas))
    tools = [recording(ran := [], "any", {"type": "object", "properties": {"sku": {}}})]
    play([reply, "Done."], tools=tools)
    assert ran == [("any", arguments)]


@pytest.mark.parametrize(
    "finish", ["content_filter", *(f"content_filter: {why}" for why in ("RECITATION", "OTHER"))]
)
def test_a_fragment_that_a_filter_stopped_is_no_answer(finish, stream):
    for reply in (Reply("The first", finish=finish), without_message(finish, stream)):
        play_at("gemini", [reply], model={"stream": stream}, fails=ModerationError)


@pytest.mark.parametrize(
    "finish", ["MALFORMED_FUNCTION_CALL", "function_call_filter: MALFORMED_FUNCTION_CALL"]
)
def test_a_malformed_call_is_asked_for_again(finish, stream):
    slips = [Reply("Let me check.", finish=finish), without_message(finish, stream)]
    played = play_at("gemini", [*slips, Call(*B7), "Done."], model={"stream": stream})
    assert (played.ran, played.result.text) == ([B7], "Done.")


@pytest.mark.parametrize("wrote", ['<function=stock{"sku":"B7"}', "insufficient balance"])
def test_a_call_that_the_service_could_not_read_is_asked_for_again(wrote, stream):
    error = {"message": "Failed to call a function.", "code": "tool_use_failed"}
    slip = Raw(body={"error": error | {"failed_generation": wrote}}, status=400)
    within = Reply(error=Failure(400, error["message"], error["code"]))
    assert play([slip, within, Call(*B7), "Done."], {"stream": stream}).ran == [B7]


@pytest.mark.parametrize(
    ("provider", "name", "protocol"),
    [
        ("moonshot", "kimi-k3", None),
        ("moonshot", "kimi-k3", "anthropic"),
        ("openrouter", "openrouter:moonshotai/kimi-k3", None),
        (None, "kimi-k3", None),
        (None, "m", None),
    ],
)
def test_kimis_ids_go_back_as_they_came(provider, name, protocol, stream):
    given = [f"functions.{LONG}:{number}" for number in range(2)]
    script = [*(Call(LONG, id=each) for each in given), "Done."]
    tools, model = (
        [recording([], LONG, {"type": "object"})],
        {"protocol": protocol, "stream": stream},
    )
    assert ids(play_at(provider, script, name, tools=tools, model=model).requests[-1]) == given


def test_a_scripted_model_takes_them_too():
    model = ScriptedModel([Call(LONG, id=f"functions.{LONG}:0"), "Done."])
    Agent(model, tools=[recording([], LONG, {"type": "object"})]).run("Go.")
    assert ids(model.requests[-1]) == [f"functions.{LONG}:0"]


@pytest.mark.parametrize(
    ("provider", "disguised", "form"),
    [
        ("mistral", False, r"[A-Za-z0-9]{9}"),
        ("mistral", True, r"[A-Za-z0-9]{9}"),
        ("openai", False, r".{1,40}"),
        ("azure", True, r".{1,40}"),
        ("moonshot", False, r"functions\.\w+:\d+"),
    ],
)
def test_others_ids_are_replaced_and_stay_paired(provider, disguised, form):
    given = ("call_1", "call_2", f"functions.{LONG}:2")
    calls = [Call("add", {"a": a}, each) for a, each in enumerate(given)]

    played = play_at(provider, [*calls, "Done."], disguised=disguised, refused=disguised)
    sent = ids(played.requests[-1])
    assert len(set(sent)) == 3 and all(re.fullmatch(form, each) for each in sent)
