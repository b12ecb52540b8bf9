from dataclasses import dataclass

import pytest
from support.agents import last_result, of_type, plan_of
from support.guided import small

from callwright import Agent, Hooks, Injected, Limits, ToolError, errors, events, tool
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.testing import Call, ScriptedModel

TO_BILLING, TO_DESK, PAY = Call("transfer_to_billing"), Call("transfer_to_desk"), Call("pay")


@dataclass
class User:
    paying: bool


class Team:
    def __init__(self):
        self.paid = 0

    def pay(self):
        self.paid += 1
        return "paid"

    def make(self, first, second, *, billing=None, wrap=lambda agent: agent, **settings):
        self.first, self.second = (
            s if hasattr(s, "name") else ScriptedModel(s) for s in (first, second)
        )
        theirs = {"tools": [self.pay], "instructions": "Bills.", "handoffs": ["desk"]} | (
            billing or {}
        )
        other = Agent(self.second, name="billing", **theirs)
        return Agent(
            self.first, name="desk", instructions="Greet.", handoffs=[wrap(other)], **settings
        )


@pytest.fixture
def team():
    return Team()


def test_the_next_agent_has_the_conversation_and_its_own_settings(team):
    agent = team.make([TO_BILLING], [PAY, "Paid."], tools=[tool(lambda: 0, name="greet")])
    prompt = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Pay it."}]
    *shown, end = agent.stream(prompt)
    assert (end.result.agent, end.result.text, end.result.usage.steps) == ("billing", "Paid.", 3)
    assert [event.agent for event in of_type(shown, events.HandedOver)] == ["billing"]
    request = team.second.requests[0]
    assert [m["content"] for m in request.messages[:2]] == ["Bills.\n\nBe brief.", "Pay it."]
    assert request.tools == ["pay", "transfer_to_desk"]


def test_it_keeps_the_next_turn_in_another_process_until_it_hands_back(team, tmp_path):
    def turn(first, second, **about):
        agent = team.make(first, second, journal=tmp_path / "runs.db")
        return agent.run("hi", **{"conversation": "c", "owner": "ann"} | about).agent

    assert turn([TO_BILLING], ["a"]) == turn([], ["b"]) == "billing"
    assert turn(["c"], [], owner="bo") == turn(["d"], [], conversation="other") == "desk"
    assert turn(["e"], [TO_DESK]) == turn(["f"], []) == "desk"


def test_it_keeps_the_conversation_past_a_summary(team):
    billing = {"summarizer": ScriptedModel(lambda request: "Summary.")}
    second = ScriptedModel(lambda request: "word " * 300, context_window=2000)
    agent = team.make([TO_BILLING], second, billing=billing, journal=":memory:")
    for _ in range(8):
        agent.setup.journal.recent.clear()
        assert agent.run("go on", conversation="c").agent == "billing"
    assert billing["summarizer"].requests


def test_a_pause_on_either_side_resumes_without_a_second_hand_over(team, tmp_path):
    def make(first, second):
        pay = tool(team.pay, approval=True)
        billing = {"tools": [tool(pay, name="refund")]}
        return team.make(first, second, billing=billing, tools=[pay], journal=tmp_path / "runs.db")

    paused = make([[TO_BILLING, PAY]], []).run("go")
    assert paused.agent == "desk"
    paused = make([], [Call("refund")]).resume(paused.run_id, approve=paused.pending)
    assert (paused.agent, paused.pending[0].name) == ("billing", "refund")
    agent = make([], ["Done."])
    assert (agent.resume(paused.run_id, approve=paused.pending).text, team.paid) == ("Done.", 2)
    lines = list(export_lines(agent.setup.journal, paused.run_id))
    assert sum("HandedOver" in line for line in lines) == 1
    (path := tmp_path / "run.jsonl").write_text("\n".join(lines))
    assert replay(agent, path).agent == "billing"
    with pytest.raises(errors.Diverged, match="New"):
        pay = tool(team.pay, approval=True)
        replay(team.make([], [], billing={"instructions": "New."}, tools=[pay]), path)


def test_a_side_effect_is_not_repeated_by_the_next_agent(team):
    result = team.make([PAY, TO_BILLING], [PAY, last_result], tools=[team.pay]).run("go")
    assert team.paid == 1 and "not run again" in result.text


@pytest.mark.parametrize("whose", ["first", "second"])
def test_either_agents_limit_counts_the_whole_run(team, whose):
    def busy(request):
        return (
            "Out of steps."
            if "must stop" in request.messages[-1]["content"]
            else Call("look", {"n": len(request.messages)})
        )

    limits = {"limits": Limits(steps=3)}
    billing = {"tools": [tool(lambda n: n, name="look")]} | (limits if whose == "second" else {})
    result = team.make(
        [TO_BILLING], busy, billing=billing, **limits if whose == "first" else {}
    ).run("go")
    assert (result.reason, result.text, result.usage.steps) == ("steps", "Out of steps.", 4)


def test_passing_a_user_back_and_forth_is_a_loop(team):
    def passes(call):
        return lambda request: "Sorry." if "must stop" in request.messages[-1]["content"] else call

    assert team.make(passes(TO_BILLING), passes(TO_DESK)).run("go").reason == "loop"


def test_the_first_agents_checks_hold_in_later_turns_too(team):
    def no_calls(call):
        raise ToolError("No.")

    hooks = Hooks(before_call=no_calls, before_answer=lambda text: text != "rude")
    agent = team.make([TO_BILLING], ["a", PAY, "rude", "kind"], hooks=hooks)
    agent.run("go", conversation="c")
    shown = list(agent.stream("pay", conversation="c"))
    assert [event.text for event in of_type(shown, events.TextDelta)] == ["kind"]
    assert team.paid == 0


def test_the_answer_has_the_type_of_the_agent_that_gave_it(team):
    second = [Call("final_answer", {"value": [1, 2]})]
    hooks = Hooks(before_answer=lambda text: text.isprintable())
    agent = team.make([TO_BILLING], second, billing={"output": list[int]}, hooks=hooks)
    result = agent.run("go")
    assert result.output == agent.resume(result.run_id).output == [1, 2]


def test_a_hand_over_may_be_for_some_users_and_is_lost_with_the_right(team):
    paying = {"ann"}

    def is_paying(user: Injected[User]):
        return user.paying

    def first(request):
        return TO_BILLING if not request.results else "Desk."

    def wrap(agent):
        return tool(agent, when=is_paying)

    agent = team.make(first, lambda _: "Billing.", wrap=wrap, context=lambda o: User(o in paying))
    assert [agent.run("go", owner=o, conversation="c").text for o in ("ann", "bo")] == [
        "Billing.",
        "Desk.",
    ]
    paying.clear()
    assert agent.run("more", owner="ann", conversation="c").agent == "desk"


def test_of_two_transfers_the_first_counts():
    others = [Agent(ScriptedModel([last_result]), name=name) for name in ("售后", "b")]
    agent = Agent(
        ScriptedModel([[Call("transfer_to_售后"), Call("transfer_to_b")]]), handoffs=others
    )
    result = agent.run("go")
    assert result.agent == "售后" and "Only one agent" in result.text


def test_a_plan_is_told_to_hand_over_by_itself(team):
    agent = team.make([plan_of("transfer_to_billing"), TO_BILLING], ["ok"], strategy="plan")
    assert agent.run("go").agent == "billing"
    assert "call it by itself" in team.first.requests[1].results[-1]


def test_workflows_hand_over_and_are_handed_to(team):
    async def routes(run):
        await run.call("transfer_to_billing")

    async def pays(run):
        return await run.call("pay")

    assert team.make([], ["ok"], strategy=routes).run("go").text == "ok"
    agent = team.make(
        [TO_BILLING, lambda r: r.messages[-3]["content"]], [], billing={"strategy": pays}
    )
    assert agent.run("go", conversation="c").messages[-1] == {
        "role": "assistant",
        "content": "paid",
    }


def test_a_small_model_begins_a_list_of_its_own(team):
    first = small("Wanted: transfer_to_billing\ntransfer_to_billing: the bill")
    result = team.make(first, small("Wanted: pay\npay: the bill", "I paid it.")).run("Pay my bill.")
    assert (result.agent, result.status, team.paid) == ("billing", "done", 1)


def test_an_agent_used_as_a_tool_hands_over_within_its_task(team):
    helper = team.make(
        [TO_BILLING], [PAY, "Paid."], billing={"tools": [tool(team.pay, approval=True)]}
    )
    agent = Agent(ScriptedModel([Call("desk", {"task": "pay"}), last_result]), tools=[helper])
    paused = agent.run("go")
    with pytest.raises(errors.ConfigError):
        agent.resume(paused.run_id, approve={paused.pending[0].id: {"stray": 1}})
    result = agent.resume(paused.run_id, approve=paused.pending)
    assert (result.text, result.agent, team.paid) == ("Paid.", "agent", 1)


def test_mistakes_are_named(team):
    def named(name, **more):
        return Agent("qwen3.7-plus", name=name, **more)

    mistakes = {
        "own name=": lambda: named("a", handoffs=[named("b"), named("c", handoffs=[named("b")])]),
        "takes agents": lambda: named("a", handoffs=[print]),
        "takes a list": lambda: named("a", handoffs=named("b")),
        "none of: billing, desk": lambda: team.make(
            [TO_BILLING], [], billing={"handoffs": ["dsek"]}
        ).run("go"),
    }
    for remedy, mistake in mistakes.items():
        with pytest.raises(errors.ConfigError, match=remedy):
            mistake()
    assert Agent(ScriptedModel([lambda r: str(r.tools)]), handoffs=["desk"]).run("go").text == "[]"


@pytest.mark.parametrize("hands_back", [False, True])
def test_a_waiting_run_cannot_stay_with_an_agent_that_its_user_has_lost(team, hands_back):
    paying, pay = {"ann"}, tool(team.pay, approval=True)

    def is_paying(user: Injected[User]):
        return user.paying

    agent = team.make(
        [TO_BILLING, PAY, "Desk."],
        [TO_DESK if hands_back else PAY, "Billing."],
        billing={"tools": [pay]},
        tools=[pay],
        wrap=lambda agent: tool(agent, when=is_paying),
        context=lambda owner: User(owner in paying),
    )
    paused = agent.run("go", owner="ann")
    paying.clear()
    result = agent.resume(paused.run_id, approve=paused.pending)
    expected = ("", "Desk.", 1) if hands_back else ("not_offered", "", 0)
    assert (result.reason, result.text, team.paid) == expected and not result.pending


@pytest.mark.parametrize("paying", [True, False])
def test_a_name_is_no_way_around_the_rule_of_a_hand_over(paying):
    def is_paying(user: Injected[User]):
        return user.paying

    across = ScriptedModel([TO_BILLING, "Not for you."])
    sales = Agent(across, name="sales", handoffs=["billing"])
    billing = tool(Agent(ScriptedModel(["Billing."]), name="billing"), when=is_paying)
    desk = Agent(ScriptedModel([Call("transfer_to_sales")]), handoffs=[sales, billing])
    assert desk.run("go", context=User(paying)).agent == ("billing" if paying else "sales")
