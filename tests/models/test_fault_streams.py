"""The many ways in which servers and gateways split a reply into events."""

import json
from itertools import chain, repeat

import pytest
from support.faults import B7, chunk, fragment, play, streamed

from callwright import events as ev
from callwright.testing import Call, Raw, Reply

ONE, TWO = ("add", {"a": 1}), ("add", {"a": 2})
f = fragment
DELTAS = {
    "interleaved": (
        [f('{"a":', "add", id="a"), f('{"a":', "add", 1, id="b"), f("1}"), f("2}", index=1)],
        [ONE, TWO],
    ),
    "one index, two ids": ([f('{"a":1}', "add", id="a"), f('{"a":2}', "add", id="b")], [ONE, TWO]),
    "one index, no ids": ([f('{"a":1}', "add"), f('{"a":2}', "add")], [ONE, TWO]),
    "one index, two names": ([f("", "now"), f('{"a":1}', "add")], [("now", {}), ONE]),
    "one index, interleaved by id": (
        [f('{"a":', "add", id="a"), f('{"a":', "add", id="b"), f("1}", id="a"), f("2}", id="b")],
        [ONE, TWO],
    ),
    "one id, two indexes": (
        [f('{"a":1}', "add", id="a"), f('{"a":2}', "add", 1, id="a")],
        [ONE, TWO],
    ),
    "no index": (
        [f("", "add", None, id="a"), f('{"a":1}', index=None), f('{"a":2}', "add", None, id="b")],
        [ONE, TWO],
    ),
    "index only at first": ([f('{"a":', "add", 1, id="a"), f("1}", index=None)], [ONE]),
    "index rising": ([f("", "add", id="a"), f('{"a":', index=1), f("1}", index=2)], [ONE]),
    "name repeated": ([f('{"a":', "add", id="a"), f("1}", "add")], [ONE]),
    "name emptied": ([f('{"a":', "add", id="a"), f("1}", "")], [ONE]),
    "name late": ([f('{"a":', id="a"), f("1}", "add")], [ONE]),
    "name in pieces": ([f("", "a", id="a"), f("", "dd"), f('{"a":1}')], [ONE]),
    "id emptied": ([f("", "add", id="c1"), f('{"a":1}', id=""), f("", id="")], [ONE]),
    "id changing": ([f('{"sku":"}', "stock", id="a"), f('"}', id="b")], [("stock", {"sku": "}"})]),
    "whole call again": ([f('{"a":', "add", id="a"), f("1}"), f('{"a":1}', "add", id="a")], [ONE]),
    "an object for arguments": ([f({"a": 1}, "add", id="a")], [ONE]),
    "a phantom call": ([f('{"a":1}', "add", id="a"), f("", "", 1, id="")], [ONE]),
    "function_call": (
        [chunk(function_call={"name": "add"}), chunk(function_call={"arguments": '{"a":1}'})],
        [ONE],
    ),
    "half an emoji": (
        [f('{"sku":"\ud83d', "stock", id="a"), f(""), f('\ude00"}')],
        [("stock", {"sku": "😀"})],
    ),
}


@pytest.mark.parametrize("finish", ["tool_calls", "stop"])
@pytest.mark.parametrize("case", DELTAS)
def test_fragments_join_into_the_calls_that_were_meant(case, finish):
    deltas, meant = DELTAS[case]
    played = play([streamed(*deltas, finish=finish), "Done."])
    assert played.ran == meant
    assert played.told == ["ok"] * len(meant)


@pytest.mark.parametrize(("lead", "kept"), [("\n\n", ""), ("Checking.\n", "Checking.")])
def test_text_before_a_call_is_no_answer_and_the_history_is_always_the_same(wire, lead, kept):
    played = play([Reply(lead, [Call(*B7, "c1")]), "Done."], wire)
    _, turn, result = played.requests[1].messages
    (call,) = turn["tool_calls"]
    assert (turn["content"], call["id"], result["content"]) == (kept, "c1", "ok")
    assert json.loads(call["function"]["arguments"]) == B7[1]
    assert played.result.text == "Done."


def data(event):
    return json.dumps(event, ensure_ascii=False).encode()


HI = data(chunk("stop", content="你好"))
WHOLE = {"choices": [{"message": {"content": "你好"}, "finish_reason": "stop"}]}
FRAMINGS = {
    "CRLF and a BOM": Raw([b"\xef\xbb\xbfdata: " + HI + b"\r\n\r\ndata: [DONE]\r\n\r\n"]),
    "no space, no blank line": Raw([b"data:" + HI + b"\ndata:[DONE]"]),
    "no end marker": Raw([b"data: " + HI]),
    "data over lines": Raw([b"data: " + HI.replace(b", ", b",\ndata: ") + b"\n\n"]),
    "pings": Raw([b"id: 1\nretry: 9\n: hi\n\n", "", "ping", "null", {"choices": []}, HI.decode()]),
    "left open": Raw(chain([HI.decode(), "[DONE]"], repeat(b": on\n\n")), pause=0.01),
    "stream ignored": Raw(body=WHOLE),
    "blank lines first": Raw([b"\n", b" \n", data(WHOLE)]),
    "comments first": Raw([b": keep-alive\n\n", data(WHOLE)]),
    "one whole event": Raw([WHOLE, "[DONE]"]),
    "parts": streamed(chunk(content=[{"type": "text", "text": "你好"}]), finish="stop"),
    "odd usage": Raw(body=WHOLE | {"usage": {"prompt_tokens": "9", "total_tokens": None}}),
}


@pytest.mark.parametrize("case", FRAMINGS)
def test_any_framing_is_read(case):
    played = play([FRAMINGS[case]])
    assert (played.result.text, played.shown) == ("你好", "你好")
    assert played.result.usage.total_tokens > 0


def test_half_an_emoji_is_never_shown():
    deltas = [chunk(content=text) for text in ("a\ud83d", "\ude00b", "\ude00", "\ud83d", "c")]
    played = play([streamed(*deltas, finish="stop")])
    assert played.shown == played.result.text == "a😀b\ufffd\ufffdc"


def typed(kind, **fields):
    return {"type": f"response.{kind}", **fields}


ITEM = {"type": "function_call", "call_id": "c1", "name": "stock", "arguments": '{"sku": "B7"}'}
SAID = {"type": "message", "content": [{"type": "output_text", "text": "Checking."}]}
ADDED = typed("output_item.added", output_index=5, item=ITEM | {"arguments": ""})
DELTA = typed("function_call_arguments.delta", output_index=5, delta=ITEM["arguments"])
COMPLETED = typed("completed", response={"status": "completed", "output": [SAID, ITEM]})
RESPONSES = {
    "only the end": [COMPLETED],
    "no done events": [ADDED, DELTA, COMPLETED],
    "only done events": [
        *(typed("output_item.done", item=item) for item in (SAID, ITEM)),
        typed("completed", response={}),
    ],
    "arguments only in deltas": [
        *[ADDED, DELTA, typed("output_item.done", output_index=5, item=ADDED["item"]), COMPLETED]
    ],
}


@pytest.mark.parametrize("case", RESPONSES)
def test_a_responses_gateway_may_leave_out_any_copy_of_an_item(case):
    reply = Raw(chain(RESPONSES[case], repeat(b": left open\n\n")), pause=0.001)
    played = play([reply, "Done."], {"protocol": "responses"})
    assert (played.ran, played.told, played.shown) == ([B7], ["ok"], "Checking.Done.")


def test_a_responses_call_that_was_never_done_is_reported_as_cut_off():
    ending = typed("incomplete", response={"status": "incomplete", "output": []})
    played = play([Raw([ADDED, DELTA, ending]), "Done."], {"protocol": "responses"})
    assert played.ran == []
    assert "cut off" in played.told[0]


def test_an_anthropic_reply_ends_at_its_last_event():
    block = {
        "type": "content_block_start",
        "index": 0,
        "content_block": {"type": "text", "text": "Hi"},
    }
    reply = Raw(chain([block, {"type": "message_stop"}], repeat({"type": "ping"})), pause=0.01)
    played = play([reply], {"protocol": "anthropic"})
    assert (played.result.text, played.of(ev.Retrying)) == ("Hi", [])
