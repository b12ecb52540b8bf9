"""Which calls the record answers, and which are made."""

import pytest
from pydantic import BaseModel
from support.agents import approve_all, last_result, plan_of

from callwright import Agent, Reflexion, ToolError, errors, tool
from callwright.testing import Call, ScriptedModel


class Address(BaseModel):
    city: str
    country: str = "CN"


@pytest.mark.parametrize(
    "again",
    [
        {"n": 5.0},
        {"n": 5, "unit": "yuan"},
        {"n": 5, "memo": None},
        {"n": 5, "to": {"city": "X", "country": "CN"}},
    ],
)
def test_an_unknown_outcome_is_not_retried_in_another_spelling(again):
    began = []

    def pay(n: float, to: Address, unit: str = "yuan", memo: str | None = None):
        began.append(n)
        raise errors.OutcomeUnknown("No answer.")

    first = {"n": 5, "to": {"city": "X"}}
    script = [Call("pay", first), Call("pay", first | again), Call("pay", first | {"n": 6}), "end"]
    model = ScriptedModel(script)
    Agent(model, tools=[pay]).run("go")
    assert began == [5, 6] and "not run again" in model.requests[-1].results[1]


def helper(name, function):
    script = ScriptedModel(lambda r: last_result(r) if r.results else Call("deploy", {"v": "1"}))
    return Agent(script, name=name, tools=[function])


@pytest.mark.parametrize("together", [True, False])
def test_two_agents_each_make_their_own_approved_call(together):
    done = []

    def deployer(site):
        return tool(lambda v: done.append(site), name="deploy", approval=True)

    calls = [Call("eu", {"task": "go"}), Call("us", {"task": "go"})]
    helpers = [helper(site, deployer(site)) for site in ("eu", "us")]
    agent = Agent(ScriptedModel([calls, "end"] if together else [*calls, "end"]), tools=helpers)
    approve_all(agent, agent.run("go"))
    assert sorted(done) == ["eu", "us"]


@pytest.mark.parametrize("shared", [True, False])
def test_an_unknown_outcome_holds_for_another_agent_only_if_it_has_that_very_tool(shared):
    began = []

    def deployer():
        def deploy(v: str):
            began.append(v)
            raise errors.OutcomeUnknown("No answer.")

        return deploy

    first = deployer()
    helpers = [helper("eu", first), helper("us", first if shared else deployer())]
    script = [Call("eu", {"task": "go"}), Call("us", {"task": "go"}), "end"]
    Agent(ScriptedModel(script), tools=helpers).run("go")
    assert len(began) == (1 if shared else 2)


class Bank:
    def __init__(self):
        self.money, self.outages = 100, 0
        self.tools = [self.balance, self.pay, self.notify]

    def balance(self):
        return self.money

    def pay(self, n: int = 30):
        self.money -= n
        return "paid"

    def notify(self):
        if self.outages:
            self.outages -= 1
            raise ToolError("Out of order.")


PAY = {"tool": "pay", "after": ["s0"]}


def planned(bank, *plans):
    model = ScriptedModel([*plans, last_result])
    return Agent(model, tools=bank.tools, strategy="plan").run("go").text


def test_a_new_plan_reads_anew():
    bank = Bank()
    other = PAY | {"arguments": {"n": 5}}
    assert "s0: done: 70" in planned(bank, plan_of("balance", PAY), plan_of("balance", other))
    assert bank.money == 65


def test_a_plan_made_again_is_answered_from_the_record_and_says_so():
    bank, plan = Bank(), plan_of("balance", PAY)
    assert planned(bank, plan, plan, plan).count("not run again") == 2 and bank.money == 70


def test_a_failed_plans_effects_stay_done_until_its_work_is_finished():
    bank = Bank()
    bank.outages, work = 1, plan_of("pay", {"tool": "notify", "after": ["s0"]})
    assert "not run again" in planned(bank, work, plan_of("balance"), work)
    assert bank.money == 70


ROWS = {"tool": "add", "for_each": ["a", "a"], "arguments": {"row": "{{item}}"}}


def test_equal_rows_that_need_approval_are_each_added():
    rows = []
    add = tool(lambda row: rows.append(row), name="add", approval=True)
    agent = Agent(ScriptedModel([plan_of(ROWS), "end"]), tools=[add], strategy="plan")
    approve_all(agent, agent.run("go"))
    assert rows == ["a", "a"]


@pytest.mark.parametrize("again", [ROWS, ROWS | {"for_each": ["a"]}])
def test_an_equal_row_that_failed_is_added_by_the_next_plan(again):
    tries = []

    async def add(row: str):
        tries.append(row)
        if len(tries) == 2:
            raise ToolError("Out of order.")

    script = [plan_of(ROWS), plan_of(again), "end"]
    Agent(ScriptedModel(script), tools=[add], strategy="plan").run("go")
    assert len(tries) == 3


async def off_on_off(run):
    for on in (False, True, False):
        await run.call("light", on=on)


@pytest.mark.parametrize("strategy", [off_on_off, "react"])
def test_an_approved_call_is_made_again_after_another(strategy):
    states = []
    light = tool(lambda on: states.append(on), name="light", approval=True)
    script = [*(Call("light", {"on": on}) for on in (False, True, False)), "end"]
    agent = Agent(ScriptedModel(script), tools=[light], strategy=strategy)
    approve_all(agent, agent.run("go"))
    assert states == [False, True, False]


def test_a_helpers_plan_does_not_answer_its_callers_calls():
    bank = Bank()
    model = ScriptedModel([plan_of("balance"), "seen"])
    clerk = Agent(model, name="clerk", tools=bank.tools, strategy="plan")
    script = [Call("pay"), Call("clerk", {"task": "look"}), Call("pay"), "end"]
    Agent(ScriptedModel(script), tools=[bank.pay, clerk]).run("go")
    assert bank.money == 40


def test_a_call_that_succeeded_at_its_second_go_is_not_made_by_a_later_attempt():
    bank, sent = Bank(), []
    bank.outages = 1

    def send():
        bank.notify()
        sent.append(1)

    script = [Call("send"), Call("send"), "first", Call("send"), Call("send"), "second"]
    strategy = Reflexion(lambda answer: answer == "second" or "Again.")
    assert Agent(ScriptedModel(script), tools=[send], strategy=strategy).run("go").text == "second"
    assert sent == [1]


def test_nor_by_the_same_reply_again():
    bank, sent = Bank(), []
    bank.outages = 1

    def send():
        bank.notify()
        sent.append(1)

    twice = [Call("send"), Call("send")]
    Agent(ScriptedModel([twice, twice, "end"]), tools=[send]).run("go")
    assert sent == [1]


def test_a_plan_asks_for_all_of_its_approvals_at_once():
    rows = []
    add = tool(lambda row: rows.append(row), name="add", approval=True)
    script = [plan_of(ROWS | {"for_each": list(range(500))}), "end"]
    agent = Agent(ScriptedModel(script), tools=[add], strategy="plan")
    paused = agent.run("go")
    assert len(paused.pending) == 500
    assert agent.resume(paused.run_id, approve=paused.pending).text == "end" and len(rows) == 500


def test_a_plans_agents_all_get_to_ask_at_once():
    clerk = helper("clerk", tool(lambda v: "deployed", name="deploy", approval=True))
    step = {"tool": "clerk", "for_each": list("a" * 40), "arguments": {"task": "{{item}}"}}
    agent = Agent(ScriptedModel([plan_of(step)]), tools=[clerk], strategy="plan")
    assert len(agent.run("go").pending) == 40


def test_a_success_that_answered_two_attempts_of_a_helper_is_spent_once_across_a_pause():
    paid = []

    def twice(answer):
        return "Once more." if answer == "first" else None

    pay = tool(lambda: paid.append(1) or "paid", name="pay")
    gate = tool(lambda: "open", name="gate", approval=True)
    attempts = [Call("pay"), "first", Call("pay"), "second"]
    helper = Agent(ScriptedModel(attempts * 4), name="h", tools=[pay], strategy=Reflexion(twice))
    a, b = (Call("h", {"task": task}) for task in "ab")
    script = [a, b, "first", a, Call("gate"), b, "second"]
    agent = Agent(ScriptedModel(script), tools=[helper, gate], strategy=Reflexion(twice))
    assert (approve_all(agent, agent.run("Go")).text, len(paid)) == ("second", 2)
