"""What the model sees of skills, and for how long."""

import pytest
from support.agents import everything_said, of_type, plan_of
from support.guided import small
from support.serving import site, user
from support.skills import OPEN, STEPS, write_skill

from callwright import Agent, Limits, Skills, tool
from callwright.events import Compacted, ModelAsked
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.testing import Call, Failure, ScriptedModel

LONG = " ".join(f"Rule {n} holds." for n in range(400))
SEND = Call("send", {"to": "claims@example.com"})


def send(to: str) -> str:
    """Send the claim."""
    return "sent"


def replayed(agent, run_id, folder):
    (folder / "run.jsonl").write_text("\n".join(export_lines(agent.setup.journal, run_id)), "utf-8")
    return replay(agent, folder / "run.jsonl")


@pytest.fixture
def skills(tmp_path):
    write_skill(tmp_path / "skills", files={"references/desk.md": "Ask desk@example.com."})
    write_skill(tmp_path / "skills", "long", LONG)
    return Skills(tmp_path / "skills")


def test_a_skill_costs_a_line_until_it_is_opened_and_its_addresses_have_a_source(skills):
    reading = Call("read_skill_file", {"skill": "expenses", "path": "references/desk.md"})
    model = ScriptedModel(
        [SEND, OPEN, OPEN, reading, Call("send", {"to": "desk@example.com"}), "."]
    )
    agent = Agent(model, tools=[send], capabilities=[skills])
    result = agent.run("File my claim.")
    catalog = model.requests[0].messages[0]["content"].splitlines()[1:]
    assert catalog == ["- expenses: How to file expenses.", "- long: How to file long."]
    guessed, opened, again, read, sent = model.requests[-1].results
    assert "nobody gave" in guessed and STEPS in opened and "\nreferences/desk.md\n" in opened
    assert "already open" in again and (read, sent) == ("Ask desk@example.com.", "sent")
    assert not any(e.aside for e in of_type(agent.setup.journal.read(result.run_id), ModelAsked))


def test_allowed_tools_waives_nothing_and_a_run_resumes_and_replays_as_it_was(tmp_path):
    def made(script):
        model, tools = ScriptedModel(script, context_window=8000), [tool(send, approval=True)]
        return Agent(model, tools=tools, capabilities=[Skills(folder)], journal=tmp_path / "j.db")

    front = "name: expenses\ndescription: Claims.\nallowed-tools: send"
    folder = write_skill(tmp_path, body=f"{LONG} {STEPS} {LONG[:2000]}", front=front)
    paused = made([OPEN, SEND]).run("File my claim.")
    assert [(each.name, each.note) for each in paused.pending] == [("send", "")]
    write_skill(tmp_path, body="Changed.", front=front)
    agent = made([lambda request: str(f"{LONG} {STEPS}" in request.results[0])])
    assert agent.resume(paused.run_id, approve=paused.pending).text == "True"
    assert replayed(made([]), paused.run_id, tmp_path).text == "True"


def test_a_skill_stays_whole_through_summaries_and_later_turns_for_its_owner(skills, tmp_path):
    def reply(request):
        if not request.tools:
            return "A summary."
        if request.messages[-1]["content"] == "Open.":
            return Call("open_skill", {"name": "long"})
        seen.append(everything_said(request).count(LONG))
        return "word " * 700

    seen, model = [], ScriptedModel(reply, context_window=8000)
    agent = Agent(model, capabilities=[skills])
    runs = [agent.run(text, conversation="c", owner="ann") for text in ["Open.", *["More."] * 12]]
    compacted = [of_type(agent.setup.journal.read(run.run_id), Compacted) for run in runs]
    summarised = [
        run for run, events in zip(runs, compacted, strict=True) if any(e.messages for e in events)
    ]
    assert len(summarised) > 2 and replayed(agent, summarised[-1].run_id, tmp_path).status == "done"
    agent.run("More.", conversation="c", owner="bob")
    assert seen == [1] * 13 + [0]


def test_a_skill_comes_back_when_the_server_forces_a_compaction(skills):
    @tool(repeatable=True)
    def page(n: int) -> str:
        return f"{n} word " * 300

    pages = [Call("page", {"n": n}) for n in range(9)]
    overflow = Failure(400, "maximum context length exceeded", "context_length_exceeded")
    answer = [lambda request: str(STEPS in everything_said(request))] * 2
    model = ScriptedModel([OPEN, *pages, overflow, *answer])
    assert Agent(model, tools=[page], capabilities=[skills]).run("Go.").text == "True"
    assert STEPS not in everything_said(model.requests[-2])


def test_a_small_window_gets_short_lines_and_no_skill_that_would_fill_it(tmp_path):
    for name in "abcdefgh":
        write_skill(tmp_path, name, LONG * 2, front=f"description: {'word ' * 200}")
    model = ScriptedModel([Call("open_skill", {"name": "a"}), "."], context_window=4000)
    Agent(model, capabilities=[Skills(tmp_path)]).run("Go.")
    assert len(model.requests[0].messages[0]["content"]) < 3300
    assert "over half of the context window" in model.requests[1].results[0]


def test_a_plan_and_another_agent_can_each_open_one(skills):
    opening = plan_of({"tool": "open_skill", "arguments": {"name": "long"}})
    inner = ScriptedModel([opening, "Filed."], context_window=8000)
    clerk = Agent(inner, name="clerk", capabilities=[skills], strategy="plan")
    outer = ScriptedModel([Call("clerk", {"task": "File it."}), "Done."])
    assert Agent(outer, tools=[clerk]).run("Go.").text == "Done."
    assert LONG in everything_said(inner.requests[-1])
    assert "Rule 1 " not in everything_said(outer.requests[-1])


def test_a_served_agent_has_its_skills(skills):
    with site([OPEN, lambda request: request.results[0]], capabilities=[skills]) as served:
        assert STEPS in served.said(user("File my claim."))


def test_a_small_model_picks_its_skill_before_it_lists_its_steps(skills, tmp_path):
    model = small("expenses", "Wanted: send\nsend: the claim", SEND.arguments, "I sent it.")
    agent = Agent(model, tools=[send], capabilities=[skills])
    result = agent.run("Send my claim.")
    assert (result.status, result.text) == ("done", "I sent it.")
    listing = everything_said(model.requests[1])
    assert STEPS in listing and "read_skill_file(" in listing and "open_skill(name" not in listing
    assert replayed(agent, result.run_id, tmp_path).text == "I sent it."


def test_a_small_model_that_picks_none_is_shown_no_tool_for_skills(skills):
    model = small("None.", "Wanted: none", "Hello!")
    assert Agent(model, tools=[send], capabilities=[skills]).run("Hi.").text == "Hello!"
    assert "_skill" not in everything_said(model.requests[1])


def test_a_long_skill_is_shown_whole_and_recorded_once(skills):
    model = ScriptedModel([Call("open_skill", {"name": "long"}), "."])
    agent = Agent(model, capabilities=[skills], limits=Limits(result_tokens=300))
    result = agent.run("Go.")
    assert LONG in model.requests[-1].results[0]
    assert not any(e.aside for e in of_type(agent.setup.journal.read(result.run_id), ModelAsked))
