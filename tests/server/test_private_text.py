"""What a server's callers do not get to see, and what its approvers do."""

import httpx2
import pytest
from support import page_api
from support.servers import running

from callwright import Agent, Hooks, tool
from callwright.server import create_app
from callwright.testing import Call, ScriptedModel


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "runs.db"


def test_no_instructions_are_published_in_place_of_a_description(journal):
    clerk = Agent(ScriptedModel([]), name="clerk", instructions="The floor price is 42.")
    agent = Agent(ScriptedModel([]), tools=[clerk], instructions="The floor price is 42.")
    with running(create_app(agent, journal=journal)) as url:
        shown = [httpx2.get(url + path) for path in ("/.well-known/agent-card.json", "/api/site")]
    assert "clerk" in shown[0].text
    assert all(reply.is_success and "floor price" not in reply.text for reply in shown)


def test_the_page_never_gets_an_answer_that_a_check_refused(journal):
    hooks = Hooks(before_answer=lambda answer: "card" not in answer)
    agent = Agent(ScriptedModel(["The card is 4111.", "No."]), hooks=hooks, journal=journal)
    agent.run("Tell me.", run_id="r")
    asked = [e.seq for e in agent.setup.journal.read("r") if e.type == "ModelAsked"][-1]
    with running(create_app(agent)) as url:
        shown = {
            path: httpx2.get(f"{url}/api/{path}", params={"run": "r", "seq": asked}).text
            for path in ("request", "export")
        }
        shown["events"] = str(list(page_api.events(url, "r")))
    assert "'No.'" in shown["events"] and "callwright export" in shown["export"]
    assert "card is" not in str(shown)


def test_the_page_is_told_that_a_conversation_went_on(journal):
    refund = tool(lambda: "refunded", name="refund", approval=True)
    agent = Agent(ScriptedModel([Call("refund"), "好的"]), tools=[refund], journal=journal)
    paused = agent.run("退款", conversation="c")
    agent.run("算了，不要了", conversation="c")
    with running(create_app(agent)) as url:
        run = page_api.look(url, "run", id=paused.run_id)
    assert (len(run["waiting"]), run["later"]) == (1, "算了，不要了")
