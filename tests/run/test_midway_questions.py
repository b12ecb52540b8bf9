"""A tool that has begun asks its user something, and runs again with the answer."""

import pytest

from callwright import Agent, Runs, ToolContext, tool
from callwright.errors import ConfigError, RunError
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.testing import Call, ScriptedModel
from callwright.tools.questions import Question

OAK = {"room": "Oak"}
FORM = {"type": "object", "properties": {"day": {"type": "string"}}}


@pytest.fixture
def booked():
    return []


@pytest.fixture
def agent_for(booked, tmp_path):
    def book(room: str, context: ToolContext):
        """Book a room."""
        reply = context.reply
        if reply is None:
            raise Question("Which day?", choices=["Monday"], form=FORM, state={})
        if reply.declined:
            return "No day was given."
        if not reply.state:
            raise Question("What time?", state={"day": reply.answer})
        booked.append((room, reply.state["day"], reply.answer))
        return "Booked."

    def build(*script, **settings):
        model = ScriptedModel(list(script))
        return Agent(model, tools=[tool(book, **settings)], journal=str(tmp_path / "runs.db"))

    return build


def answer(agent, result, text, **options):
    return agent.resume(result.run_id, results={result.pending[0].id: text}, **options)


def test_each_answer_starts_it_again_in_any_process_and_the_run_replays(
    agent_for, booked, tmp_path
):
    first = agent_for(Call("book", OAK)).run("Book Oak.")
    [asked] = first.pending
    assert (first.reason, asked.kind, asked.name) == ("question", "question", "book")
    assert (asked.question, asked.choices, asked.form) == ("Which day?", ["Monday"], FORM)
    second = answer(agent_for(), first, "Monday")
    assert (second.pending[0].question, second.pending[0].form) == ("What time?", None)
    assert answer(agent_for(), first, "Monday").pending == second.pending
    done = answer(agent := agent_for("Done."), second, "9:00")
    assert (done.status, done.messages[-2]["content"]) == ("done", "Booked.")
    (path := tmp_path / "run").write_text("\n".join(export_lines(agent.setup.journal, done.run_id)))
    assert replay(agent, path).text == "Done."
    assert booked == [("Oak", "Monday", "9:00")]


def test_the_tool_hears_of_a_refusal(agent_for):
    agent = agent_for(Call("book", OAK), "Sorry.")
    paused = agent.run("Book Oak.")
    with pytest.raises(ConfigError, match="is a question"):
        agent.resume(paused.run_id, approve=paused.pending)
    done = agent.resume(paused.run_id, deny=paused.pending)
    assert done.messages[-2]["content"] == "No day was given."
    with pytest.raises(RunError, match="already decided"):
        answer(agent, paused, "Monday")


def test_an_approvers_edit_stands_and_the_owner_answers(agent_for, booked):
    agent = agent_for(Call("book", OAK), "Done.", approval=True, approvers=["manager"])
    result, maria = agent.run("Book Oak.", owner="ann"), {"by": "maria", "roles": ["manager"]}
    result = agent.resume(result.run_id, approve={result.pending[0].id: {"room": "Elm"}}, **maria)
    assert result.pending[0].approvers is None
    with pytest.raises(RunError):
        answer(agent, result, "Friday", **maria)
    done = answer(agent, answer(agent, result, "Monday", by="ann"), "9:00", by="ann")
    assert booked == [("Elm", "Monday", "9:00")]
    assert '"room":"Elm"' in done.messages[-2]["content"]


def test_a_later_turn_cannot_begin_it_twice_and_may_withdraw_it(agent_for, booked):
    agent = agent_for(
        Call("book", OAK, "c1"),
        Call("book", OAK),
        "It waits for you.",
        Call("withdraw_call", {"id": "c1"}),
        "Dropped.",
    )
    paused = agent.run("Book Oak.", conversation="talk")
    again = agent.run("Book Oak!", conversation="talk")
    assert "began in an earlier turn" in again.messages[-2]["content"]
    assert agent.run("Forget it.", conversation="talk").messages[-2]["content"].startswith("Withdr")
    assert Runs(agent.setup.journal).pending() == []
    assert (agent.resume(paused.run_id).reason, booked) == ("withdrawn", [])
