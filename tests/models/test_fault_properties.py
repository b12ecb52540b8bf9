"""Seeded properties of the whole way from the socket to the tool, and replies of extreme size."""

import json
import random
from itertools import repeat

import pytest
from support.faults import PROTOCOLS, chunk, fragment, play, recording

from callwright import Limits, errors
from callwright import events as ev
from callwright.jsontext import BadJSON, read_arguments
from callwright.messages import ToolCall
from callwright.models.textcalls import FORMATS
from callwright.testing import Call, Raw, Received, Reply, Script
from callwright.testing.anthropic import Anthropic
from callwright.testing.chat import Chat
from callwright.testing.protocol import frame
from callwright.testing.providers import Provider
from callwright.testing.responses import Responses

BITS = [
    *"{}[]\"'\\,: \t\n\r\0，：“”<>`",
    *["苏州", "😀", "\u2028", "\x85", "None", "true", "007", "\\n", "```", "{}", '{"a":1}'],
    *["data: [DONE]\n\n", "<tool_call>", "</tool_call>", "<think>", "</think>", "$ref"],
]
ANYTHING = {"type": "object", "properties": {"a": {}}, "additionalProperties": True}
ENDLESS = Limits(steps=None, repeats=None)


def text(rng):
    return "".join(rng.choices(BITS, k=rng.randrange(6)))


def value(rng, depth=0):
    kind = rng.randrange(6 if depth < 3 else 4)
    if kind < 4:
        number = rng.choice([0, -1, 2**70, 1.0, 1e-7, 0.1 + 0.2, 1e300])
        return [text(rng), text(rng), number, rng.choice([None, True, False])][kind]
    return arguments(rng, depth) if kind == 4 else [value(rng, depth + 1) for _ in range(2)]


def arguments(rng, depth=0):
    return {key: value(rng, depth + 1) for key in ["a", text(rng), text(rng)][: rng.randint(1, 3)]}


def spelt(rng, given):
    return json.dumps(given, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, None, 1]))


def save(script, wire=None, **options):
    """What a tool that takes anything was given, as JSON so that 1, 1.0 and True differ."""
    ran = []
    model = {"context_window": 10**8} | options.pop("model", {})
    tools = [recording(ran, "save", ANYTHING)]
    played = play(script, wire, tools=tools, limits=ENDLESS, model=model, **options)
    return [json.dumps(given) for _, given in ran], played


def test_valid_arguments_arrive_unchanged(wire):
    rng = random.Random(str(wire))
    given = [arguments(rng) for _ in range(80)]
    calls = [Call("save", spelt(rng, each)) for each in given]
    ran, played = save([calls, "Done."], wire, server={"chunk_size": 23})
    assert (ran, played.repairs) == (list(map(json.dumps, given)), [])
    replayed = played.requests[1].messages[1]["tool_calls"]
    assert [json.loads(call["function"]["arguments"]) for call in replayed] == given


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_any_split_of_a_stream_gives_the_same_reply(protocol):
    rng = random.Random(protocol)
    speaker = {"chat": Chat, "anthropic": Anthropic, "responses": Responses}[protocol]
    request = Received({"model": "m", "messages": [], "stream_options": {"include_usage": True}})

    def splits(reply):
        for size in (10**6, 1, 3):
            events = speaker(Provider(), size).events(reply, request)
            data = b"".join(map(frame, events)).replace(b"\n", rng.choice([b"\n", b"\r\n"]))
            # Some of the cuts fall inside characters.
            inside = [at for at, byte in enumerate(data) if byte & 0xC0 == 0x80]
            cuts = sorted(rng.sample(range(len(data)), 15) + inside[::5])
            # The pause keeps the pieces apart on the socket.
            yield Raw(
                [data[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)], pause=1e-4
            )

    script = []
    for _ in range(6):
        calls = [Call("save", spelt(rng, arguments(rng))) for _ in range(2)]
        reply = Script([Reply(text(rng) + text(rng), calls, text(rng))]).next(request)
        script += splits(reply)
    _, played = save([*script, "Done."], {"protocol": protocol})
    replies = [
        (e.message.text, e.message.reasoning, [c.arguments for c in e.message.calls], e.usage)
        for e in played.of(ev.ModelReplied)[:-1]
    ]
    assert len(replies) == 18 and replies[0::3] == replies[1::3] == replies[2::3]


def test_no_strict_prefix_of_arguments_runs(wire):
    rng = random.Random(str(wire))
    texts = [spelt(rng, arguments(rng)) for _ in range(3)]
    prefixes = [
        whole[:end] for whole in (*texts, json.dumps(texts[0])) for end in range(1, len(whole))
    ]
    script = [
        # A whole call in each reply keeps the run from being stopped.
        Reply(calls=[Call("save", {"a": 1}), *(Call("save", p) for p in prefixes[at : at + 200])])
        for at in range(0, len(prefixes), 200)
    ]
    ran, _ = save([*script, "Done."], wire, server={"chunk_size": 500})
    assert ran == ['{"a": 1}'] * len(script)


def test_no_strict_prefix_is_ever_mended_into_other_arguments():
    rng = random.Random(1)
    for _ in range(30):
        given = arguments(rng)
        for whole in (spelt(rng, given), repr(given)):
            for end in range(1, len(whole)):
                with pytest.raises(BadJSON):
                    read_arguments(whole[:end])


@pytest.mark.parametrize(
    ("protocol", "form"),
    [*((p, None) for p in PROTOCOLS), *(("chat", form) for form in ("hermes", "qwen-xml", "dsml"))],
)
def test_a_stream_that_stops_after_any_event_runs_the_whole_call_or_nothing(protocol, form):
    given = {"a": "logs", "b": "old"}
    said = FORMATS[form].write_calls("", [ToolCall("", "save", given)]) if form else ""
    reply = Reply(said, [] if form else [Call("save", given)])
    speaker = {"chat": Chat, "anthropic": Anthropic, "responses": Responses}[protocol]
    request = Received({"model": "m", "messages": []})
    events = list(speaker(Provider(), 16).events(Script([reply]).next(request), request))
    outcomes = set()
    for end in range(len(events) + 1):
        # The worst gateway is one that signs off as if all were well.
        script = [Raw([*events[:end], "[DONE]"]), "Done."]
        outcomes.add(tuple(save(script, {"protocol": protocol})[0]))
    assert outcomes == {(), (json.dumps(given),)}


@pytest.mark.parametrize("wire", [{"stream": False}, {"protocol": "responses"}])
def test_a_ten_megabyte_argument_arrives(wire):
    given = {"a": "x" * 10**7}
    ran, _ = save([Call("save", given), "Done."], wire, server={"chunk_size": 2**20})
    assert ran == [json.dumps(given)]


@pytest.mark.parametrize("closed", [True, False])
def test_arguments_nested_ten_thousand_deep_are_refused(wire, closed):
    deep = '{"a":' * 10_000 + ("1" + "}" * 10_000) * closed
    if wire == {"protocol": "anthropic", "stream": False}:
        deep = json.dumps(deep)  # As text. As an object, it would make the whole reply too deep.
    ran, played = save([Call("save", deep), "Done."], wire, server={"chunk_size": 2**20})
    assert ran == [] and "over 64 levels deep" in played.told[0]


DEEP = "[" * 10_000 + "]" * 10_000
TOO_LARGE = {
    "a deep body": lambda: Raw(body=f'{{"choices": {DEEP}}}'.encode()),
    "a deep event": lambda: Raw([f'{{"choices": {DEEP}}}']),
    "deep state": lambda: Raw(
        [fragment("", "now", extra_content=json.loads("[" * 200 + "]" * 200)), "[DONE]"]
    ),
    "endless text": lambda: Raw(repeat(frame(chunk(content="x" * 2**18)))),
    "endless arguments": lambda: Raw(repeat(frame(fragment("x" * 2**18, "stock")))),
    "endless state": lambda: Raw(repeat(frame(chunk(encrypted_content="x" * 2**18)))),
    "endless calls": lambda: Raw(fragment("{}", "now", n) for n in range(10**9)),
    "an endless line": lambda: Raw(repeat(b"x" * 2**20)),
    "an endless event": lambda: Raw(repeat(b"data: " + b"x" * 2**20 + b"\n")),
    "endless blank lines": lambda: Raw(repeat(b"\n" * 2**18)),
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_a_reply_past_a_limit_is_dropped_and_not_asked_for_again(case):
    played = play([TOO_LARGE[case]()], fails=errors.ReplyTooLarge)
    assert (played.ran, len(played.requests)) == ([], 1)


def test_an_endless_error_is_read_only_in_part():
    played = play([Raw(repeat(b"no " * 2**16), status=400)], fails=errors.RequestError)
    assert len(str(played.error)) < 1000
