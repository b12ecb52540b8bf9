"""Approvals, unknown outcomes and questions."""

import pytest
from support.ag_ui_client import Refused, front_end
from support.serving import SEND, then_report

from callwright import ToolContext, tool
from callwright.testing import Call
from callwright.toolkit import ask_user
from callwright.tools.questions import Question

YES = {"approved": True}


def test_an_approved_call_runs_once_with_the_journals_arguments():
    with front_end([SEND, "Sent.", "Welcome."]) as client:
        client.say("Send it.")
        (asked,) = client.interrupts
        assert (asked["reason"], asked["metadata"]["arguments"]) == ("tool_call", {"to": "李雷"})
        (fresh := client.reloaded()).run()
        assert fresh.interrupts == [asked] and fresh.shown == client.shown
        client.messages[-1]["toolCalls"][0]["function"]["arguments"] = '{"to":"Eve"}'
        client.add('{"approved":true}', "tool", toolCallId=asked["toolCallId"])
        client.run()
        assert client.interrupts == [asked] and client.desk.sent == []
        client.answer(YES)
        resume = client.sent["resume"]
        client.resend()
        client.say("Thanks.", resume=resume)
        assert client.desk.sent == ["李雷"]
        assert client.shown[1:4] == [
            'assistant: send{"to":"李雷"}',
            "tool: sent to 李雷",
            "assistant: Sent.",
        ]
        (cancelling := client.reloaded()).events = fresh.events
        assert fresh.answer(False)["metadata"]["callwright"]["tooLate"] == [asked["id"]]
        assert fresh.shown[:-1] == client.shown and "did not count" in fresh.shown[-1]
        cancelling.answer(None)
        assert cancelling.shown == client.shown


def test_an_old_yes_does_not_answer_a_later_call_of_the_same_id():
    async def flow(run):
        return await run.call("send", to=run.prompt)

    with front_end([], strategy=flow) as client:
        client.say("Ann")
        client.answer(YES)
        resume = client.sent["resume"]
        client.say("Bo")
        client.run(resume=resume)
        assert client.desk.sent == ["Ann"] and len(client.interrupts) == 1


@pytest.mark.parametrize(
    "payload, sent",
    [
        (True, ["李雷"]),
        ("yes", ["李雷"]),
        ('{"approved": true}', ["李雷"]),
        (YES | {"editedArgs": {"to": "Han"}}, ["Han"]),
        ({"approved": False, "reason": "Not now."}, []),
        (None, []),
    ],
)
def test_answers(payload, sent):
    with front_end(then_report(SEND)) as client:
        client.say("Send it.")
        assert client.answer(payload)["outcome"] == {"type": "success"}
        assert client.desk.sent == sent
        assert client.shown[1] == f'assistant: send{{"to":"{(sent or ["李雷"])[0]}"}}'
        assert ("Not now." in client.shown[-1]) == ("Not now." in str(payload))


def test_only_an_explicit_yes_approves():
    unclear = [{}, "", 1, "maybe", {"approved": "false"}, {"approved": 1}, {"result": "ok"}, [True]]
    edits = [{"editedArgs": "Han"}, {"editedArgs": {"to": []}}, {"edited_args": {"to": "Han"}}]
    with front_end(then_report(SEND)) as client:
        client.say("Send it.")
        for payload in [*unclear, *(YES | edit for edit in edits)]:
            with pytest.raises(Refused, match=r"^400"):
                client.answer(payload)
        assert client.desk.sent == [] and client.runs()[0].status == "paused"


@pytest.mark.parametrize("cancels", [True, False])
def test_a_new_message_withdraws_what_waits(cancels):
    with front_end([SEND, "As you wish."]) as client:
        client.say("Send it.")
        events = client.events
        client.add("Never mind.")
        client.answer(None) if cancels else client.run()
        assert client.shown[-2:] == ["user: Never mind.", "assistant: As you wish."]
        client.events = events
        client.answer(YES)
        assert "did not count" in client.shown[-1] and client.desk.sent == []


def test_a_call_with_approvers_is_not_the_owners(tmp_path):
    refund = tool(lambda: "refunded", name="refund", approvers=["manager"])
    script = [Call("refund"), "Soon.", "Done."]
    journal = tmp_path / "runs.db"
    with front_end(script, tools=[refund], journal=journal, app={"journal": journal}) as client:
        run_id = client.say("Refund.")["metadata"]["callwright"]["runId"]
        assert client.shown[-1] == "assistant: Waiting for approval by manager."
        assert client.interrupts == []
        call_id = client.of_type("TOOL_CALL_START")[0]["toolCallId"]
        for status in ("resolved", "cancelled"):
            with pytest.raises(Refused, match=r"^403"):
                client.run(resume=[{"interruptId": call_id, "status": status, "payload": YES}])
        client.say("When?")
        own_id = call_id.removeprefix(f"{run_id}:")
        client.served.resume(run_id, approve=[own_id], by="maria", roles=["manager"])
        client.run()
        assert client.shown[2:5] == ["tool: refunded", "assistant: Done.", "user: When?"]


def test_an_expired_approval_runs_nothing():
    with front_end(then_report(SEND), approval_timeout=0.001) as client:
        client.say("Send it.")
        assert client.interrupts[0]["expiresAt"].endswith("+00:00")
        events = client.events
        assert client.answer(YES)["metadata"]["callwright"]["reason"] == "expired"
        assert "did not count" in client.shown[-1]
        client.events = events
        assert client.answer(None)["outcome"] == {"type": "cancelled"} and client.desk.sent == []


def test_a_question():
    asking = Call("ask_user", {"question": "Which?", "choices": ["Red", "Blue"]})
    with front_end(then_report(asking), tools=[ask_user]) as client:
        client.say("Pick.")
        (asked,) = client.interrupts
        assert (asked["reason"], asked["message"]) == ("input_required", "Which?")
        assert asked["responseSchema"] == {"type": "string", "examples": ["Red", "Blue"]}
        client.answer("Blue")
        assert client.shown[-1] == "assistant: Blue"


def test_a_form_from_the_middle_of_a_call():
    form = {"type": "object", "properties": {"seats": {"type": "integer"}}}

    def book(train: str, context: ToolContext) -> str:
        if context.reply is None:
            raise Question("How many?", form=form, state="private")
        return f"{context.reply.answer['seats']} seats"

    with front_end(then_report(Call("book", {"train": "early"})), tools=[book]) as client:
        client.say("Book the early one.")
        assert client.interrupts[0]["responseSchema"] == form
        assert "private" not in str(client.events)
        client.answer({"seats": 2})
        assert client.shown[1:3] == ['assistant: book{"train":"early"}', "tool: 2 seats"]


def test_an_unknown_outcome_takes_the_result(tmp_path):
    class Crash(BaseException):
        pass

    paid = []

    async def pay() -> str:
        paid.append(1)
        raise Crash

    journal = tmp_path / "runs.db"
    script = then_report(Call("pay"))
    with front_end(script, tools=[pay], journal=journal, app={"journal": journal}) as client:
        with pytest.raises(Crash):
            client.served.run("Pay.", conversation="ag-ui/agent/t")
        client.run()
        assert client.interrupts[0]["reason"] == "outcome_unknown"
        client.answer({"result": "It went through."})
        assert client.shown[-1] == "assistant: It went through." and paid == [1]
