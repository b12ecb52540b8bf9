"""A new message, or a stop, while a turn is open."""

import pytest
from support.ag_ui_client import front_end
from support.agents import everything_said, plan_of
from support.serving import SEND, Desk

from callwright import Agent, ToolContext, tool
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import ask_user

NO = {"approved": False, "reason": "Wrong name."}
SHIP, REFUND = Call("ship"), Call("refund")
refund = tool(lambda: "refunded", name="refund", approvers=["manager"])


def overtake(client, *payloads):
    """What the new turn's model is told."""
    client.add("Do not ship.")
    client.answer(*payloads)
    assert client.shown[-2:] == ["user: Do not ship.", "assistant: Fine."]
    return everything_said(client.model.requests[-1])


@pytest.mark.parametrize("way", ["calls", "plan", "code", "agent"])
@pytest.mark.parametrize(
    "call, payload, told",
    [
        (SEND, True, "sent to 李雷"),
        (SEND, {"approved": True, "editedArgs": {"to": "Han"}}, "sent to Han"),
        (SEND, NO, "Wrong name."),
        (Call("ask_user", {"question": "Which?"}), "The blue one.", "The blue one."),
    ],
)
def test_an_answer_with_a_message_is_the_old_turns_last_step(way, call, payload, told):
    desk, shipped = Desk(), []
    tools = [desk, ask_user, tool(lambda: shipped.append(1), name="ship")]
    steps = {"id": "a", "tool": call.name, "arguments": call.arguments}, {"tool": "ship"}
    code = f"try:\n    {call.name}(**{call.arguments})\nexcept Exception:\n    pass\nship()"
    clerk = Agent(ScriptedModel([call, SHIP, "Done."]), name="clerk", tools=tools)
    first, options = {
        "calls": (call, {}),
        "plan": (plan_of(steps[0], steps[1] | {"after": ["a"]}), {"strategy": "plan"}),
        "code": (Call("run_code", {"code": code}), {"strategy": "code"}),
        "agent": (Call("clerk", {"task": "Go."}), {"tools": [clerk]}),
    }[way]
    with front_end([first, "Fine."], **{"tools": tools} | options) as client:
        client.say("Send it, and ship.")
        assert told in overtake(client, payload)
        assert shipped == [] and len(desk.sent) == told.startswith("sent")
        assert [run.status for run in client.runs()] == ["done", "stopped"]


def test_an_approved_task_and_a_tool_that_asks_the_model_run_to_their_ends():
    @tool(approval=True)
    async def draft(context: ToolContext) -> str:
        return await context.ask("Write it.")

    look = tool(lambda: "seen", name="look")
    clerk = Agent(ScriptedModel([Call("look"), "Filed."]), name="clerk", tools=[look])
    script = [[Call("clerk", {"task": "File."}), Call("draft")], "Drafted.", "Fine."]
    with front_end(script, tools=[clerk.as_tool(approval=True), draft]) as client:
        client.say("Both.")
        overtake(client, True, True)
        assert {"tool: seen", "tool: Filed.", "tool: Drafted."} <= set(client.shown)


@pytest.mark.parametrize("payload", [None, True, "unanswered"])
def test_only_the_approvers_call_outlasts_a_message(tmp_path, payload):
    desk, journal = Desk(), tmp_path / "runs.db"
    options = {"tools": [desk, refund], "journal": journal, "app": {"journal": journal}}
    with front_end([[REFUND, SEND], "Fine.", "Done."], **options) as client:
        run_id = client.say("Both.")["metadata"]["callwright"]["runId"]
        (old_tab := client.reloaded()).run()
        if payload == "unanswered":
            client.events = [{}]
        told = overtake(client, *[payload] * (payload != "unanswered"))
        assert ("sent to" if payload is True else "Withdrawn") in told
        old_tab.answer(True)
        assert len(desk.sent) == (payload is True) and len(client.model.requests) == 2
        (waiting,) = client.served.resume(run_id).pending
        done = client.served.resume(run_id, approve=[waiting], by="maria", roles=["manager"])
        assert (waiting.name, done.text) == ("refund", "Done.")


def test_a_stop_ends_only_the_latest_turn():
    with front_end([REFUND, SEND], tools=[Desk(), refund]) as client:
        client.say("Refund.")
        client.say("Send it.")
        for _ in range(2):
            client.run(forwardedProps={"stop": True})
            assert [run.status for run in client.runs()] == ["stopped", "paused"]
