"""What a client is shown, as it happens and after a reload."""

import base64
import json
import threading
from dataclasses import dataclass
from io import BytesIO

import pytest
from PIL import Image
from support.ag_ui_client import Client, front_end
from support.agents import everything_said, plan_of, serving
from support.servers import running
from support.serving import then_report
from support.waiting import wait_for

from callwright import Agent, Hooks, Limits
from callwright.run import driver
from callwright.server import create_app
from callwright.server.ag_ui import stream
from callwright.testing import Call, Failure, Reply, ScriptedModel


def add(a: int, b: int) -> int:
    return a + b


def check_reload(client):
    (fresh := client.reloaded()).run()
    assert fresh.shown == client.shown


def test_reasoning_text_and_parallel_calls():
    calls = [Call("add", {"a": 1, "b": 2}), Call("add", {"a": "x"})]
    with front_end([Reply("Let me add.", calls, "Hmm, sums."), "三。"], tools=[add]) as client:
        assert client.say("Add.")["outcome"] == {"type": "success"}
        assert client.shown[:3] == ["user: Add.", "reasoning: Hmm, sums.", "assistant: Let me add."]
        at = client.shown.index('assistant: add{"a":1,"b":2}')
        assert (client.shown[at + 1], client.shown[-1]) == ("tool: 3", "assistant: 三。")
        failed = [e["metadata"] for e in client.of_type("TOOL_CALL_RESULT") if "metadata" in e]
        assert failed == [{"outcome": "invalid"}]
        check_reload(client)


def test_a_retry_takes_back_what_was_shown():
    broken = Reply("The wrong answer, at some length. " * 5, reasoning="Wrong idea.", cut=-3)
    with front_end([broken, "Right."]) as client:
        client.say("Go.")
        assert "wrong answer" in "".join(e["delta"] for e in client.of_type("TEXT_MESSAGE_CONTENT"))
        assert client.shown == ["user: Go.", "assistant: Right."]
        check_reload(client)


def test_a_refused_answer_and_instructions_never_reach_the_client():
    hooks = Hooks(before_answer=lambda answer: "card" not in answer)
    script = [Reply("The card is 4111.", reasoning="A card."), "No."]
    with front_end(script, hooks=hooks, instructions="Private rules.") as client:
        client.say("Tell me.")
        assert client.shown == ["user: Tell me.", "assistant: No."]
        assert "card" not in str(client.events) and "Private" not in str(client.events)
        check_reload(client)


def test_a_typed_answer_grows_in_the_state():
    @dataclass
    class Trip:
        city: str
        sights: list[str]

    trip = {"city": "Rome", "sights": [f"Sight number {n}" for n in range(20)]}
    with front_end([Call("final_answer", trip)], output=Trip) as client:
        client.state = {"theme": "dark"}
        assert client.say("Plan.")["result"] == trip
        assert client.state == {"theme": "dark", "output": trip}
        assert client.of_type("STATE_DELTA")[0]["delta"][0]["value"] != trip
        assert json.loads(client.messages[-1]["content"]) == trip and len(client.shown) == 2


@pytest.mark.parametrize("way", ["plan", "code", "task", "handoff"])
def test_calls_made_within_other_work_are_shown(way):
    adding = Call("add", {"a": 1, "b": 2})
    clerk = Agent(ScriptedModel([Reply("Aside.", [adding]), "Done."]), name="clerk", tools=[add])
    first, options = {
        "plan": (plan_of({"tool": "add", "arguments": adding.arguments}), {"strategy": "plan"}),
        "code": (Call("run_code", {"code": "add(a=1, b=2)"}), {"strategy": "code"}),
        "task": (Call("clerk", {"task": "Add."}), {"tools": [clerk]}),
        "handoff": (Call("transfer_to_clerk"), {"handoffs": [clerk]}),
    }[way]
    with front_end([first, "Done."], **{"tools": [add], **options}) as client:
        client.say("Add.")
        assert client.shown[-3:] == ['assistant: add{"a":1,"b":2}', "tool: 3", "assistant: Done."]
        assert ("assistant: Aside." in client.shown) == (way == "handoff")
        check_reload(client)


def test_a_failure_is_an_error_and_asking_again_tries_again():
    with front_end([Failure(401, "Bad key."), "Fine."]) as client:
        assert client.say("Go.")["type"] == "RUN_ERROR"
        assert client.resend()["type"] == client.reloaded().run()["type"] == "RUN_ERROR"
        client.run()
        assert client.shown == ["user: Go.", "assistant: Fine."] and len(client.runs()) == 1


def test_a_limit_is_a_stop_with_its_reason():
    def script(request):
        return Call("add", {"a": len(request.messages), "b": 1})

    with front_end(script, tools=[add], limits=Limits(steps=2)) as client:
        last = client.say("Go.")
        assert last["outcome"]["type"] == "cancelled"
        assert last["metadata"]["callwright"]["reason"] == "steps"
        assert client.shown[-1] == "assistant: The run stopped early (steps)."


def leave_in_mid_run(client):
    client.add("Hold.")
    events = client.stream()
    next(event for event in events if event["type"] == "TOOL_CALL_END")
    events.close()
    assert client.desk.entered.wait(30)


def test_a_reload_in_mid_run_gets_the_rest():
    with front_end(then_report(Call("hold"))) as client:
        leave_in_mid_run(client)
        for event in (fresh := client.reloaded()).stream():
            if event["type"] == "MESSAGES_SNAPSHOT":
                assert fresh.shown == ["user: Hold.", "assistant: hold{}"]
                client.desk.release.set()
        assert fresh.shown[2:] == ["tool: released", "assistant: released"]
        assert len(client.runs()) == len(client.desk.finished) == 1


def test_stop_ends_the_run(monkeypatch):
    monkeypatch.setattr(driver, "GRACE_SECONDS", 0.05)
    with front_end(then_report(Call("hold"))) as client:
        leave_in_mid_run(client)
        assert client.run(forwardedProps={"stop": True})["outcome"] == {"type": "cancelled"}
        assert [run.reason for run in client.runs()] == ["cancelled"]


def test_a_new_message_ends_a_run_once_its_calls_have_finished():
    hold = Call("hold")
    with front_end(lambda r: "Sure." if "Never" in everything_said(r) else hold) as client:
        leave_in_mid_run(client)
        threading.Timer(0.3, client.desk.release.set).start()
        client.say("Never mind.")
        assert client.shown[2:4] == ["tool: released", "user: Never mind."]
        assert [run.status for run in client.runs()] == ["done", "stopped"]


def test_another_server_carries_on_after_a_shutdown(tmp_path):
    script = [Call("add", {"a": 1, "b": 2}), Reply("Slow.", delay=30), "Three."]
    with serving(script, tools=[add], journal=tmp_path / "runs.db") as (agent, model):
        with running(create_app(agent)) as url:
            (client := Client(url)).add("Add.")
            next(event for event in client.stream() if event["type"] == "TOOL_CALL_RESULT")
            wait_for(lambda: len(model.requests) == 2)
        with running(create_app(agent)) as url:
            (fresh := client.reloaded(url)).run()
    assert fresh.shown[2:] == ["tool: 3", "assistant: Three."]


def test_attachments_reach_the_model_and_stay_in_the_thread():
    Image.new("RGB", (8, 8)).save(photo := BytesIO(), "PNG")

    def part(kind, data, mime, **more):
        source = {"type": "data", "value": base64.b64encode(data).decode(), "mimeType": mime}
        return {"type": kind, "source": source, **more}

    picture = part("image", photo.getvalue(), "image/png")
    notes = part("document", b"The code is 77.", "text/plain", metadata={"filename": "notes.txt"})
    with front_end(["Seen."]) as client:
        client.say([{"type": "text", "text": "Look."}, picture, notes])
        said = everything_said(client.model.requests[0])
        assert "The code is 77." in said and "data:image/png" in said
        text = {"type": "text", "text": "Look.\n[notes.txt]"}
        assert client.messages[0]["content"] == [text, picture]


def test_a_snapshot_keeps_the_latest_messages_that_fit(monkeypatch):
    monkeypatch.setattr(stream, "MAX_SNAPSHOT_BYTES", 1000)
    with front_end(["a" * 600, "b" * 600]) as client:
        client.say("One.")
        client.say("Two.")
        client.run()
        assert client.shown == ["user: Two.", "assistant: " + "b" * 600]
