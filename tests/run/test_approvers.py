"""Who may decide, until when, and who hears of it. Questions are decisions too."""

import time

import pytest
from support.agents import last_result, plan_of
from support.guided import small

from callwright import Agent, Hooks, Runs, errors, tool
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import ask_user

MARIA = {"by": "maria", "roles": ["manager"]}
REFUND, ASK = Call("refund", {"amount": 5}), Call("ask_user", {"question": "Which?"})


class Till:
    def __init__(self):
        self.paid = []

    def refund(self, amount: int):
        self.paid.append(amount)
        return "refunded"

    def agent(self, script=(REFUND, last_result), approvers=("manager",), **settings):
        refund = tool(self.refund, approval=True, approvers=approvers)
        return Agent(ScriptedModel(script), tools=[refund, ask_user], **settings)


@pytest.fixture
def till():
    return Till()


def a_day_later(monkeypatch):
    later = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: later)


def test_the_record_names_who_decided_and_when(till, journal):
    agent, began = till.agent(journal=journal), time.time()
    paused = agent.run("go", owner="ann")
    agent.resume(paused.run_id, approve={paused.pending[0].id: {"amount": 3}}, **MARIA)
    (decision,) = Runs(journal).get(paused.run_id).decisions
    assert (decision.by, decision.roles, till.paid) == ("maria", ["manager"], [3])
    assert began <= decision.time <= time.time()


def test_a_stranger_gets_what_they_would_for_no_run_at_all(till):
    agent = till.agent(journal=":memory:")

    def refusal(agent, **answers):
        with pytest.raises(errors.RunNotFound) as raised:
            agent.resume("r", by="eve", roles="clerk", **answers)
        return str(raised.value), raised.value.run_id

    absent = refusal(agent)
    (call,) = agent.run("go", owner="ann", run_id="r").pending
    other = till.agent(name="other", journal=agent.setup.journal)
    for answers in ({}, {"approve": [call]}, {"deny": ["guess"]}, {"approve": {call.id: {"x": 1}}}):
        assert refusal(agent, **answers) == refusal(other, **answers) == absent


def test_a_function_says_who_but_never_the_owner(till):
    async def is_their_boss(owner, decider, roles):
        return decider in (f"{owner}'s boss", owner) or "root" in roles

    for allowed in ({"by": "ann's boss"}, {"by": "eve", "roles": "root"}):
        agent = till.agent(approvers=is_their_boss)
        paused = agent.run("go", owner="ann")
        for by, error in (("ann", errors.NotAllowed), ("bo's boss", errors.RunNotFound)):
            with pytest.raises(error):
                agent.resume(paused.run_id, approve=paused.pending, by=by)
        assert agent.resume(paused.run_id, approve=paused.pending, **allowed).text == "refunded"


@pytest.mark.parametrize(("then", "now"), [(["manager"], None), (None, ["manager"])])
def test_changed_code_does_not_let_the_owner_approve(till, address, then, now):
    paused = till.agent(approvers=then, journal=address).run("go", owner="ann")
    agent = till.agent([last_result], approvers=now, journal=address)
    with pytest.raises(errors.NotAllowed):
        agent.resume(paused.run_id, approve=paused.pending, by="ann")
    assert agent.resume(paused.run_id, approve=paused.pending, **MARIA).text == "refunded"


def test_an_approver_cannot_decide_the_runs_other_calls(till):
    agent = till.agent([[REFUND, ASK], last_result])
    paused = agent.run("go", owner="ann")
    refund, question = sorted(paused.pending, key=lambda call: call.kind)
    with pytest.raises(errors.RunNotFound):
        agent.resume(paused.run_id, approve=[refund], results={question.id: "x"}, **MARIA)
    assert (till.paid, paused.reason) == ([], "question")


def test_a_denial_is_not_put_down_to_the_user(till):
    agent = till.agent()
    paused = agent.run("go", owner="ann")
    told = agent.resume(paused.run_id, deny={paused.pending[0].id: "Too old."}, **MARIA).text
    assert told == "Not run: an approver denied this call. Their reason: Too old."


def test_a_late_approval_ends_the_run(till, journal, monkeypatch):
    helper = till.agent(name="helper")
    model = ScriptedModel([Call("helper", {"task": "refund"})])
    agent = Agent(model, tools=[helper], approval_timeout=60, journal=journal)
    paused = agent.run("go", owner="ann")
    assert 0 < paused.pending[0].expires - time.time() <= 60 and Runs(journal).pending()
    a_day_later(monkeypatch)
    assert Runs(journal).pending() == []
    result = agent.resume(paused.run_id, approve=paused.pending, **MARIA)
    assert (result.status, result.reason, till.paid) == ("stopped", "expired", [])
    assert journal.waiting() == [] and not journal.info(paused.run_id).lease


def test_a_question_does_not_expire(till, monkeypatch):
    agent = till.agent([ASK, last_result], approval_timeout=60)
    paused = agent.run("go")
    a_day_later(monkeypatch)
    assert agent.resume(paused.run_id, results={paused.pending[0]: "this"}).text == "this"


def test_the_application_hears_once_of_each_wait_and_again_if_it_failed(till, tmp_path, caplog):
    heard, down = [], True

    def tell(pending):
        if down and pending.kind == "approval":
            raise OSError("No mail server.")
        heard.append((pending.kind, pending.owner))

    hooks = Hooks(on_pending=tell)
    helper = till.agent([[REFUND, ASK], ASK, "done"], name="helper", hooks=hooks)
    agent = Agent(ScriptedModel([Call("helper", {"task": "t"}), "ok"]), tools=[helper], hooks=hooks)
    paused = agent.run("go", owner="ann")
    assert heard == [("question", "ann")] and "No mail server" in caplog.text
    down, (refund, question) = False, sorted(paused.pending, key=lambda call: call.kind)
    agent.resume(paused.run_id, results={question: "that"})
    agent.resume(paused.run_id, approve=[refund], **MARIA)
    assert heard[:2] == [("question", "ann"), ("approval", "ann")]
    before, lines = heard.copy(), export_lines(agent.setup.journal, paused.run_id)
    (path := tmp_path / "run.jsonl").write_text("\n".join(lines))
    replay(agent, path)
    assert heard == before and heard.count(("approval", "ann")) == 1


@pytest.mark.parametrize("answers", [{"approve": None}, {"results": None}, {"results": " "}])
def test_a_question_needs_an_answer(till, answers):
    agent = till.agent([ASK, last_result])
    paused = agent.run("go")
    given = {kind: {paused.pending[0].id: value} for kind, value in answers.items()}
    with pytest.raises(errors.ConfigError, match="is a question"):
        agent.resume(paused.run_id, **given)
    assert agent.resume(paused.run_id, deny=paused.pending).text == "The user chose not to answer."


def test_an_answer_is_the_users_word_and_feeds_a_plan():
    sent = []
    send = tool(lambda to: sent.append(to), name="send_email")
    steps = {"tool": "ask_user", "arguments": {"question": "To?"}}
    plan = plan_of(steps, {"tool": "send_email", "arguments": {"to": "{{s0}}"}})
    agent = Agent(ScriptedModel([plan, "Sent."]), tools=[ask_user, send], strategy="plan")
    paused = agent.run("Mail the report.")
    assert (
        agent.resume(paused.run_id, results={paused.pending[0]: "li@example.com"}).text == "Sent."
    )
    assert sent == ["li@example.com"]


def test_a_small_model_uses_the_answer(till):
    script = "Wanted: refund\nask_user: how much\nrefund: it", {"question": "How much?"}
    model = small(*script, {"amount": 25}, "Refunded.")
    agent = Agent(model, tools=[ask_user, till.refund])
    paused = agent.run("Refund me.")
    assert agent.resume(paused.run_id, results={paused.pending[0]: "25"}).status == "done"
    assert till.paid == [25]


def test_a_later_turn_is_told_that_the_question_is_open(till):
    agent = till.agent([ASK, lambda request: request.messages[-2]["content"]])
    agent.run("go", conversation="c")
    assert "has not answered" in agent.run("the red one", conversation="c").text
