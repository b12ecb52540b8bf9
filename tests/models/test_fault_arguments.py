"""Arguments that are malformed, encoded twice or cut off, and names and ids that are wrong."""

import json

import pytest
from pydantic import BaseModel
from support.faults import B7, chunk, fragment, play, streamed

from callwright import Hooks
from callwright import events as ev
from callwright.testing import Call, Raw, Reply

MENDABLE = [
    '{"sku": "B7"}}',
    '{"sku": "B7"}]',
    '{"sku": "B7",}',
    "{'sku': 'B7'}",
    '{sku: "B7"}',
    '{"sku"："B7"}',
    "{“sku”: “B7”}",
    '```json\n{"sku": "B7"}\n```',
    '{"sku": "B7"}\n</tool_call>',
    '{"sku": "B7"}<|im_end|>',
    '{}{"sku": "B7"}',
    '{"sku": "B7"}{"sku": "B7"}',
    json.dumps('{"sku": "B7"}'),
    json.dumps(json.dumps('{"sku": "B7"}')),
]
UNUSABLE = [
    '{"table": tea prices}',
    '{"older_than": 3,',
    '{"table": "a", "table": "b"}',
    '{"table": "logs"}, "older_than": 3}',
    '{"table": "say "hi" now"}',
    '{"table": "C:\\users"}',
    '{"table": "\\ud83d"}',
    '{"older_than": NaN}',
    '{"older_than": 1e999}',
    '{"older_than": 3 0}',
    '["logs"]',
    '"logs"',
    "7",
    json.dumps(json.dumps(json.dumps(json.dumps('{"table": "logs"}')))),
]


def test_a_slip_that_means_one_thing_is_mended_recorded_and_run_once(wire):
    played = play([[Call("stock", text) for text in MENDABLE], "Done."], wire)
    assert played.ran == [B7] * len(MENDABLE)
    assert len(played.of(ev.Repaired)) == len(MENDABLE)
    assert (played.result.text, len(played.requests)) == ("Done.", 2)


def test_anything_else_is_answered_with_an_error_and_replayed_as_an_object(wire):
    # Unstreamed, Anthropic's arguments are part of the body, where a key cannot come twice.
    parsed = wire == {"protocol": "anthropic", "stream": False}
    texts = [text for text in UNUSABLE if not (parsed and '"b"' in text)]
    played = play([[Call("purge", text) for text in texts], Call(*B7), "Done."], wire)
    assert played.ran == [B7]
    assert all("not run" in told for told in played.told[:-1])
    assert "tea prices" in played.told[0]
    assert played.of(ev.ModelReplied)[0].message.calls[0].raw == texts[0]
    replayed = played.requests[1].messages[1]["tool_calls"]
    assert {call["function"]["arguments"] for call in replayed} == {"{}"}


def test_a_model_that_never_gets_it_right_is_stopped(wire):
    played = play(lambda _: Call("stock", '{"sku": tea prices}'), wire)
    assert (played.result.status, played.result.reason) == ("stopped", "invalid_calls")
    assert (played.ran, len(played.requests)) == ([], 5)


class Address(BaseModel):
    zip: str


class Locker(BaseModel):
    number: int


def test_inner_text_is_decoded_only_where_no_string_fits_and_before_hooks(wire):
    got, seen = [], []

    def ship(to: Address | Locker, note: str | Address):
        got.append((to, note))

    text = '{"zip": "310000"}'
    hooks = Hooks(before_call=lambda call: seen.append(call.arguments))
    play([Call("ship", {"to": text, "note": text}), "Done."], wire, tools=[ship], hooks=hooks)
    assert got == [(Address(zip="310000"), text)]
    assert seen == [{"to": {"zip": "310000"}, "note": text}]


def test_valid_arguments_are_not_cleaned_up(wire):
    got = []

    async def tag(label: str, sep: str):
        got.append({"label": label, "sep": sep})

    labels = ["None", "true", "007", "", " a ", "{'a': 1,}", "```x```", "</tool_call>", "“，”"]
    given = [{"label": label, "sep": "\t"} for label in labels]
    played = play([[Call("tag", arguments) for arguments in given], "Done."], wire, tools=[tag])
    assert (got, played.repairs) == (given, [])


def test_no_arguments_are_an_empty_object(wire):
    blanks = ["", " \n", "null", "{}", "[]", '""']
    played = play([[Call("now", text) for text in blanks], "Done."], wire)
    assert played.ran == [("now", {})] * len(blanks)


def test_a_name_is_never_guessed(wire):
    names = ["stocks", "Stock", "functions.stock", "stock<|channel|>commentary", "", "查 库存" * 99]
    played = play([[Call(name, B7[1]) for name in names], Call(*B7), "Done."], wire)
    assert played.ran == [B7]
    assert "nearest are stock" in played.told[0]
    assert all("There is no tool" in told for told in played.told[:-1])


def test_every_call_gets_one_id_of_its_own(wire):
    ids = ["", "", "c0", "c0", "functions.add:0", "x" * 300, "调用 1"]
    first = [Call("add", {"a": n}, id_) for n, id_ in enumerate(ids)]
    played = play([first, Call(*B7, "c0"), "Done."], wire)
    assert played.ran == [*(("add", {"a": n}) for n in range(len(ids))), B7]
    assert len({event.call_id for event in played.of(ev.CallFinished)}) == len(ids) + 1
    earlier = played.requests[1].messages
    assert played.requests[2].messages[: len(earlier)] == earlier


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [
        ('{"table": "logs", "older_th', {"finish": "length"}),
        ('{"table": "lo', {"finish": "tool_calls"}),
        ("", {"finish": "length"}),
        # Some servers close the brackets themselves, and some also hide the reason.
        ('{"table": "lo"}', {"finish": "length"}),
        ('{"table": "lo"}', {"finish": "tool_calls", "usage": {"output": 64}}),
    ],
)
def test_a_cut_off_call_never_runs_but_whole_ones_before_it_do(wire, arguments, ending):
    reply = Reply(calls=[Call(*B7), Call("purge", arguments)], **ending)
    played = play([reply, "Done."], wire, model={"max_tokens": 64})
    assert played.ran == [B7]
    assert "cut off" in played.told[1]


def test_a_token_limit_in_options_counts_too():
    reply = Reply(calls=[Call("purge", {"table": "lo"})], usage={"output": 64})
    assert play([reply, "Done."], model={"options": {"max_completion_tokens": 64}}).ran == []


def test_thinking_that_the_limit_does_not_cover_is_no_cut():
    usage = {"output": 900, "reasoning": 890}
    script = [Reply(calls=[Call(*B7)], usage=usage), Reply("Done.", usage=usage)]
    played = play(script, name="qwen3.8-max", model={"max_tokens": 64})
    assert (played.ran, played.result.status) == ([B7], "done")


@pytest.mark.parametrize(
    "reply",
    [
        Raw([fragment("", "purge", id="a"), "[DONE]"]),
        Raw([fragment("{}", "purge", id="a"), "[DONE]"]),
        Raw([fragment('{"table": "logs", "older_th', "purge", id="a"), "[DONE]"]),
        streamed(fragment("", "purge", id="a"), fragment("", "purge", 1, id="b"), finish="length"),
        streamed(fragment('{"table": "lo"}', "purge", id="a"), finish="MAX_TOKENS"),
    ],
)
def test_other_ways_for_a_stream_to_stop_short(reply):
    played = play([reply, "Done."])
    assert played.ran == []
    assert all("cut off" in told for told in played.told)


def test_a_server_that_gives_no_finish_reason_can_still_call():
    calls = [fragment('{"sku": "B7"}', "stock", id="a"), fragment("", "now", 1, id="b")]
    played = play([Raw([*calls, "[DONE]"]), Raw([chunk(content="Done."), "[DONE]"])])
    assert (played.ran, played.result.text) == ([B7, ("now", {})], "Done.")


def test_a_cut_off_answer_is_kept_and_named(wire):
    result = play([Reply("It was a dark", finish="length")], wire).result
    assert (result.status, result.reason, result.text) == ("stopped", "length", "It was a dark")
