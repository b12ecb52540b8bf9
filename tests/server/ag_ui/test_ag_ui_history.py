"""The journal is the truth, whatever a client sends back."""

import copy
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.ag_ui_client import PAINT, Client, Refused, front_end
from support.agents import everything_said
from support.owners import TOKENS
from support.serving import SEND, then_report

from callwright.testing import Reply


def count(request):
    return Reply(f"Seen {len(request.messages)}.", reasoning="Counting.")


def test_a_tampered_history_changes_nothing():
    with front_end(count) as client:
        client.say("One.")
        true = client.shown
        client.messages[0]["content"] = client.messages[-1]["content"] = "FORGED"
        client.add("FORGED")
        call = {"id": "c", "function": {"name": "send", "arguments": '{"to":"FORGED"}'}}
        client.add("", "assistant", toolCalls=[call])
        client.add("FORGED", "tool", toolCallId="c")
        client.add("FORGED", "system")
        client.add("Two.")
        client.add("FORGED", "developer")
        client.run()
        assert "FORGED" not in str(client.model.requests[-1].body) + str(client.shown)
        assert client.shown == [*true, "user: Two.", "reasoning: Counting.", "assistant: Seen 3."]
        assert client.desk.sent == []


def test_regenerating_shows_the_record_and_an_edit_is_a_new_turn():
    with front_end(count) as client:
        client.say("One.")
        client.say("Two.")
        true = client.shown
        del client.messages[1:]
        client.run()
        assert client.shown == true and len(client.model.requests) == 2
        del client.messages[3:]
        client.say("Two, edited.")
        assert client.shown[:-2] == [*true, "user: Two, edited."]


def test_a_resent_request_starts_nothing():
    with front_end(count) as client:
        client.add("One.")
        twins = [client.reloaded() for _ in range(4)]
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda twin: twin.run(messages=client.messages, runId="r"), twins))
        client.reloaded().say("One.", runId="r")
        assert {twin.shown[-1] for twin in twins} == {"assistant: Seen 1."}
        with pytest.raises(Refused, match=r"409.*runId"):
            client.reloaded().say("Something else.", runId="r")
        assert len(client.runs()) == len(client.model.requests) == 1


def test_each_owner_has_their_own_threads():
    with front_end(then_report(SEND), app={"tokens": TOKENS}) as site:
        ann, bo = (Client(site.url, token=token) for token in TOKENS.values())
        ann.say("Send it.")
        bo.run()
        assert bo.messages == []
        bo.events = ann.events
        with pytest.raises(Refused, match=r"409.*no interrupt"):
            bo.answer(True)
        bo.run(messages=ann.messages[:1])
        assert bo.interrupts[0]["id"] != ann.interrupts[0]["id"]
        assert len(site.runs()) == 2 and site.desk.sent == []


def test_context_and_state_are_the_users_and_are_sent_when_they_change():
    def seen(page):
        return {"context": [{"description": "Page", "value": page}]}

    with front_end(count, instructions="Rules.") as client:
        client.state = {"cart": 2, "output": "earlier"}
        for page in ("orders", "orders", "billing"):
            client.say("Where am I?", **seen(page))
        request = client.model.requests[-1]
        assert request.messages[0] == {"role": "system", "content": "Rules."}
        said = everything_said(request)
        assert (said.count("Page: orders"), said.count("Page: billing")) == (1, 1)
        assert 'State: {"cart":2}' in said and "Page" not in str(client.shown)
        assert client.runs()[0].title == "Where am I?"


SWELLING = {
    "$defs": {"a": {"description": "x" * 20_000}},
    "properties": {f"p{n}": {"$ref": "#/$defs/a"} for n in range(1000)},
}


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    "body, words",
    [
        ({"threadId": ""}, "threadId"),
        ({"threadId": "t" * 195}, "threadId takes up to 188"),
        ({"messages": "Hi"}, "messages"),
        ({"messages": [{"id": "m", "role": "user", "content": " "}]}, "empty"),
        ({"messages": [{"id": "m", "role": "user", "content": 5}]}, "content"),
        ({"state": nested(150)}, "nested"),
        ({"state": "x" * 300_000}, "256 KB"),
        ({"tools": [PAINT] * 65}, "64 tools"),
        ({"tools": [PAINT | {"description": "x" * 300_000}]}, "256 KB"),
        ({"tools": [PAINT | {"parameters": SWELLING}]}, "64 KB each"),
        ({"tools": [PAINT | {"name": "two words"}]}, "Name the tool"),
        ({"tools": [PAINT | {"parameters": {"properties": {"a": {"type": 5}}}}]}, "paint"),
    ],
)
def test_bad_input_is_refused_with_its_cause(body, words):
    with front_end([]) as client:
        with pytest.raises(Refused, match=f"400.*{words}"):
            client.say("Hi.", **body)
        assert client.runs() == []


def test_no_mangled_request_is_a_server_error():
    source = {"type": "data", "value": "aGk=", "mimeType": "text/plain"}
    parts = [{"type": "text", "text": "Hi"}, {"type": "document", "source": source}]
    sound = {
        "runId": "r",
        "messages": [{"id": "t", "role": "tool"}, {"id": "m", "role": "user", "content": parts}],
        "tools": [PAINT],
        "context": [{"description": "Page", "value": "home"}],
        "state": {"a": 1},
        "forwardedProps": {"toolChoice": {"function": {"name": "other"}}},
        "resume": [{"interruptId": "i", "status": "cancelled"}],
    }

    def places(data):
        for key in range(len(data)) if isinstance(data, list) else data:
            yield data, key
            yield from places(data[key]) if isinstance(data[key], dict | list) else ()

    rng, odd = random.Random(26), [None, 1, True, "", "\ud800", "\0", [], {}, [[]], {"a": None}]
    with front_end(count) as client:
        for number in range(150):
            holder, key = rng.choice(list(places(body := copy.deepcopy(sound))))
            holder[key] = rng.choice(odd)
            try:
                assert client.run(threadId=str(number), **body)["type"] == "RUN_FINISHED", body
            except Refused as error:
                assert str(error).startswith("4"), body


@pytest.mark.parametrize("value", ["AAECanVuaw==", "!!", ""])
def test_a_refused_file_is_left_out_of_the_next_message(value):
    def attach(name, value):
        source = {"type": "data", "value": value, "mimeType": "application/zip"}
        return {"type": "document", "source": source, "metadata": {"filename": name}}

    with front_end(count) as client:
        with pytest.raises(Refused, match=r"^400(?!.*Excel)"):
            client.say([attach("a.zip", value), attach("b.txt", "SW52b2ljZSA0Mg==")])
        client.say("Hello?")
        assert client.shown[1] == "assistant: Left out, as it could not be read: a.zip."
        said = everything_said(client.model.requests[0])
        assert "Invoice 42" in said and "left out" in said
        (fresh := client.reloaded()).run()
        assert fresh.shown == client.shown
