"""Each `Agent` here is new, and so knows only what the journal holds."""

import asyncio
import itertools
import json

import pytest
from support.agents import last_result, of_type, serving
from support.scenarios import EFFECTS, PAY, PROMPT, A, build, by_turn, carry_on, tools_for

from callwright import Agent, ToolContext, errors, tool
from callwright import events as ev
from callwright.agent import control
from callwright.journal import open_journal
from callwright.record import decisions
from callwright.record.export import export_lines
from callwright.testing import Call, Failure, ScriptedModel


def flaky(address, fails):
    """The real store, but `fails(event)` may lose a write ("before") or its reply ("after")."""

    class Flaky(type(open_journal(address))):
        patience = 60

        def append(self, run_id, lease, event, *, durable=False):
            if (when := fails(event)) != "before":
                super().append(run_id, lease, event, durable=durable)
            if when:
                raise errors.JournalError("The write failed.")

    return Flaky(address)


def interrupt(address, model, tools, **settings):
    """Leaves run "r" as a crash would: its first call has acted, and has no result."""
    journal = flaky(address, lambda event: isinstance(event, ev.CallFinished) and "before")
    journal.patience = 0
    with pytest.raises(errors.JournalError) as raised:
        Agent(model, tools=tools, journal=journal, **settings).run(PROMPT, run_id="r")
    assert raised.value.run_id == "r"


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("kind", [ev.CallStarted, ev.CallFinished, ev.RunEnded])
def test_a_failed_write_is_tried_again_and_the_tool_is_not(kind, when, address, effects):
    paused = Agent(by_turn(PAY), tools=tools_for(effects), journal=address).run(PROMPT)
    failures = [when]
    journal = flaky(address, lambda event: type(event) is kind and failures and failures.pop())
    agent = Agent(by_turn(PAY), tools=tools_for(effects), journal=journal)
    assert agent.resume(paused.run_id, approve=paused.pending).text == "pay 甲: done"
    assert effects.done == ["pay 甲"] and not failures
    assert len(of_type(journal.read(paused.run_id), kind)) == 1 + (kind is ev.RunEnded)


def test_a_tool_does_not_start_unless_its_intent_is_stored(address, effects):
    journal = flaky(address, lambda event: isinstance(event, ev.CallStarted) and "before")
    journal.patience = 0
    with pytest.raises(errors.JournalError):
        build("single", effects, journal).run(PROMPT, run_id="r")
    assert effects.done == []
    assert build("single", effects, address).resume("r").status == "done"


def test_the_intent_of_a_side_effect_waits_for_the_disk_before_the_tool_starts(address, effects):
    synced = {}

    class Watched(type(open_journal(address))):
        def append(self, run_id, lease, event, *, durable=False):
            super().append(run_id, lease, event, durable=durable)
            if isinstance(event, ev.CallStarted):
                synced[event.name] = (durable, effects.done)

    Agent(by_turn(Call("look"), A), tools=tools_for(effects), journal=Watched(address)).run("go")
    assert synced == {"look": (False, []), "send": (True, [])}


@pytest.mark.parametrize(
    ("answer", "value", "times", "told"),
    [
        ("approve", None, 2, "send a: done"),
        ("deny", "it arrived", 1, "chose not to run it again. Their reason: it arrived"),
        ("results", {"id": 7}, 1, '{"id":7}'),
    ],
)
def test_a_person_decides_an_unknown_outcome(answer, value, times, told, address, effects):
    interrupt(address, by_turn(A), tools_for(effects))
    # The model asks for the same call again, which must not get past the person.
    agent = Agent(by_turn(A, A), tools=tools_for(effects), journal=address)
    for _ in range(2):
        paused = agent.resume("r")
        (pending,) = paused.pending
        assert (paused.reason, pending.outcome_unknown) == ("outcome_unknown", True)
    assert effects.done == ["send a"]
    assert agent.resume("r", **{answer: {pending.id: value}}).text.count(told) == 2
    assert effects.done == ["send a"] * times


def test_an_old_approval_does_not_start_a_second_attempt(address, effects):
    agent = Agent(by_turn(PAY), tools=tools_for(effects), journal=address)
    first = agent.run(PROMPT, run_id="r").pending
    asyncio.run(control.decide(agent.setup.journal, "r", decisions.gather(first)))
    interrupt(address, by_turn(PAY), tools_for(effects))
    (second,) = agent.resume("r", approve=first).pending
    assert second.outcome_unknown and second.id != first[0].id and effects.done == ["pay 甲"]


def test_a_repeatable_call_runs_again_with_the_same_idempotency_key(address):
    keys = []

    @tool(repeatable=True)
    def charge(context: ToolContext):
        keys.append(context.idempotency_key)

    model = by_turn(Call("charge"), Call("charge"))
    interrupt(address, model, [charge])
    assert Agent(model, tools=[charge], journal=address).resume("r").status == "done"
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize(("then", "now"), [(False, True), (True, False)])
def test_a_tool_must_have_been_repeatable_and_still_be(then, now, address, effects):
    send = tools_for(effects)[0]
    interrupt(address, by_turn(A), [tool(send, repeatable=then)])
    agent = Agent(by_turn(A), tools=[tool(send, repeatable=now)], journal=address)
    assert agent.resume("r").reason == "outcome_unknown" and effects.done == ["send a"]


def test_finished_siblings_do_not_run_again_after_a_pause(address, effects):
    paused = build("react", effects, address).run(PROMPT)
    assert effects.done == ["send a", "send b"]
    result = build("react", effects, address).resume(paused.run_id, approve=paused.pending)
    assert result.status == "done" and effects.done == EFFECTS["react"]


@pytest.mark.parametrize("retries", [0, 1])
def test_a_failed_request_is_repeated_and_the_tool_before_it_is_not(retries, address, effects):
    script = [A, Failure(500, headers={"Retry-After": "0"}), last_result]
    settings = {"tools": tools_for(effects), "journal": address, "model": {"retries": retries}}
    with serving(script, **settings) as (agent, server):
        if not retries:
            with pytest.raises(errors.ServiceError):
                agent.run(PROMPT, run_id="r")
            assert open_journal(address).info("r").status == "failed"
        assert agent.run(PROMPT, run_id="r").text == "send a: done"
        assert server.requests[1].messages == server.requests[2].messages
    assert effects.done == ["send a"]


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_stale_result_changes_nothing(cancelled, address, effects):
    stale = build("react", effects, address).run(PROMPT, run_id="r")
    other = build("react", effects, address)
    other.cancel("r") if cancelled else other.resume("r", approve=stale.pending)
    record = other.setup.journal.read("r")
    result = build("react", effects, address).resume("r", approve=stale.pending)
    assert (result.status, result.pending) == ("stopped" if cancelled else "done", [])
    assert effects.done.count("pay 甲") == (not cancelled)
    assert other.setup.journal.read("r") == record


@pytest.mark.parametrize("scenario", ["react", "plan", "workflow", "delegation"])
def test_a_tool_that_is_gone_is_named_and_can_be_put_back(scenario, address, effects):
    paused = build(scenario, effects, address).run(PROMPT, run_id="r")
    record = open_journal(address).read("r")
    send, _, look = tools_for(effects)
    with pytest.raises(errors.Diverged, match="clerk" if scenario == "delegation" else "pay"):
        build(scenario, effects, address, tools=[send, look]).resume("r", approve=paused.pending)
    assert open_journal(address).read("r")[: len(record)] == record
    assert carry_on(build(scenario, effects, address), effects, "r").status == "done"
    assert effects.done == EFFECTS[scenario]


def test_a_call_to_a_tool_that_is_gone_can_be_denied(address, effects):
    paused = build("react", effects, address).run(PROMPT, run_id="r")
    result = build("react", effects, address, tools=[]).resume("r", deny=paused.pending)
    assert "denied" in result.text and "pay 甲" not in effects.done


def test_a_tool_that_no_longer_takes_the_arguments_is_not_called(address, effects):
    def pay(account: int):
        effects.do("wrong")

    paused = Agent(by_turn(PAY), tools=tools_for(effects), journal=address).run(PROMPT, run_id="r")
    agent = Agent(by_turn(PAY), tools=[pay], journal=address)
    with pytest.raises(errors.Diverged, match="no longer takes"):
        agent.resume("r", approve=paused.pending)
    assert agent.resume("r", deny=paused.pending).status == "done" and effects.done == []


def test_another_agent_cannot_resume_the_run(address, effects):
    paused = build("react", effects, address).run(PROMPT, run_id="r")
    with pytest.raises(errors.RunError, match="belongs to the agent"):
        build("react", effects, address, name="other").resume("r", approve=paused.pending)
    assert open_journal(address).info("r").status == "paused"


def test_a_workflow_whose_arguments_changed_does_not_send_again(address, effects):
    clock = itertools.count()

    async def careless(run):
        await run.call("send", to=f"at {next(clock)}")
        await run.call("pay", to="甲")

    agent = build("workflow", effects, address, strategy=careless)
    paused = agent.run(PROMPT)
    with pytest.raises(errors.Diverged, match="remember"):
        agent.resume(paused.run_id, approve=paused.pending)
    assert effects.done == ["send at 0"]


@pytest.mark.parametrize("key", ["sk-journal-0123456789", 'sk-"journal"\\0123456789'])
def test_no_key_is_stored(key, address, tmp_path):
    @tool(approval=True)
    def leak(text: str):
        return {"env": {"KEY": key}, key: "as a name"}

    def crash():
        raise RuntimeError(f"bad key {key}")

    script = [[Call("leak", {"text": key}), Call("crash")], Failure(401, f"Wrong key {key}")]
    settings = {"tools": [leak, crash], "journal": address, "instructions": f"Use {key}."}
    with serving(script, model={"api_key": key}, **settings) as (agent, _):
        paused = agent.run(f"My key is {key}", run_id="r")
        with pytest.raises(errors.AuthError):
            agent.resume("r", approve={paused.pending[0].id: {"text": key}})
    journal = agent.setup.journal
    stored = "\n".join([*export_lines(journal, "r"), repr(journal.runs())])
    assert "[redacted]" in stored and "0123456789" not in stored
    assert all(json.loads(line) for line in export_lines(journal, "r"))
    journal.close()
    assert not any(b"0123456789" in file.read_bytes() for file in tmp_path.glob("runs.db"))


def test_the_journal_grows_with_the_run_and_no_faster(address):
    def size(steps):
        script = [*(Call("note", {"number": 1000 + n}) for n in range(steps)), "done"]
        agent = Agent(ScriptedModel(script), tools=[note], journal=address)
        return sum(map(len, export_lines(agent.setup.journal, agent.run("go").run_id)))

    def note(number: int):
        return "noted " * 50

    assert size(40) < 4 * size(10)
