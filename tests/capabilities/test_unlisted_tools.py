"""Once a conversation is long, its list of tools stays, and other tools are described in it."""

import json
from decimal import Decimal
from itertools import pairwise

import pytest
from released import probes
from support.agents import plan_of, serving

from callwright import Agent, Capability, Model, Router, ToolSearch, tool
from callwright.replay import replay
from callwright.testing import Call, ScriptedModel, ScriptedServer

TOPICS = ["weather", "stock", "invoice", "holiday", "printer", "parking"]
LONG = "All is well. " * 600
OPENING = [Call("weather"), "Fine.", "Up."]
SETTLED = ["weather", "find_tools", "stock", "use_tool", "read_result"]
SEARCH = ToolSearch(above=2, offer=5)


def tools(log, **settings):
    def make(topic):
        def look(copies: int = 1) -> str:
            log.append((topic, copies))
            return LONG * copies if topic == "weather" else f"{topic} done"

        return tool(look, name=topic, description=f"Office {topic}.", **settings.get(topic, {}))

    return [*map(make, TOPICS)]


def use(name, **arguments):
    return Call("use_tool", {"name": name, "arguments": arguments})


def settle(agent, **settings):
    for prompt in ("weather?", "stock?"):
        agent.run(prompt, conversation="c", **settings)


def suggested(request):
    return json.loads(request.messages[-1]["content"].partition("\n")[2])


@pytest.mark.parametrize(
    ("name", "provider"),
    [
        ("deepseek-flash", "deepseek"),
        ("gemini-3.8-flash", "gemini"),
        ("gpt-6-sol", "openai"),
        ("claude-opus-5-6", "anthropic"),
    ],
)
def test_later_requests_only_add_to_the_last_in_any_process(name, provider, tmp_path):
    script = [*OPENING, use("invoice", copies=2), "Sent.", Call("find_tools", {"query": "parking"})]
    script += [use("parking"), Call("weather", {"copies": 9}), "Parked."]
    log = []
    with ScriptedServer(script, provider=provider) as server:
        for prompt in ("weather?", "stock?", "invoice?", "Where do I leave my car?"):
            settings = {"tool_search": SEARCH, "journal": tmp_path / "runs.db"}
            agent = Agent(Model(name, base_url=server.url), tools=tools(log), **settings)
            assert agent.run(prompt, conversation="c").status == "done"
    assert server.refusals == []
    assert log == [("weather", 1), ("invoice", 2), ("parking", 1), ("weather", 9)]
    for before, after in pairwise(server.requests[2:]):
        assert after.tools == SETTLED and after.body["tools"] == before.body["tools"]
        assert after.messages[: len(before.messages)] == before.messages
    assert (
        "copies"
        in json.loads(server.requests[6].results[-1])["parking"]["parameters"]["properties"]
    )
    assert "read_result(" in server.requests[-1].results[-1]


def test_every_tool_that_fits_is_named_and_the_best_are_defined_once():
    script = [*OPENING, "Which?", "Which?"]
    with serving(script, tools=tools([]), tool_search=SEARCH) as (agent, server):
        settle(agent)
        agent.run("invoice holiday printer parking", conversation="c")
        agent.run("invoice?", conversation="c")
    told = suggested(server.requests[3])
    assert list(told) == TOPICS[2:] and told["parking"] == "Office parking."
    assert [told[name]["parameters"]["properties"].keys() for name in TOPICS[2:5]] == [
        {"copies"}
    ] * 3
    assert server.requests[4].messages[-1]["content"] == "invoice?"


def test_a_definition_that_was_summarised_away_is_given_again():
    script = [*OPENING, "Which?", *["Yes."] * 4, "Which?"]
    settings = {"model": {"context_window": 24_000}, "summarizer": ScriptedModel(lambda _: "Talk.")}
    with serving(script, tools=tools([]), tool_search=SEARCH, **settings) as (agent, server):
        settle(agent)
        for prompt in ("invoice?", *[LONG * 2] * 4, "invoice?"):
            agent.run(prompt, conversation="c")
    assert "condensed" in str(server.requests[-1].messages[0])
    assert suggested(server.requests[-1]) == suggested(server.requests[3])


def test_such_a_call_waits_under_its_own_name_resumes_and_replays(tmp_path):
    log, path, model = [], tmp_path / "runs.db", ScriptedModel([*OPENING, use("invoice"), "Sent."])

    def agent(journal=path):
        own = tools(log, invoice={"approval": True})
        return Agent(model, tools=own, tool_search=SEARCH, journal=journal)

    settle(agent())
    paused = agent().run("invoice?", conversation="c")
    assert [call.name for call in paused.pending] == ["invoice"] and len(log) == 1
    assert agent().resume(paused.run_id, approve=paused.pending).text == "Sent."
    export = probes.export(path, paused.run_id, tmp_path / "run.jsonl")
    assert replay(agent(None), export).text == "Sent."
    assert log == [("weather", 1), ("invoice", 1)]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"name": "invoice", "arguments": '{"copies": 2}'}, "invoice done"),
        ({"name": "invoice", "arguments": '{"copies": 2, "copies": 3}'}, "not valid JSON"),
        ({"name": "invoice", "arguments": '{"copies": 2'}, "not valid JSON"),
        ({"name": "invoice"}, "invoice done"),
        ('{}{"name": "invoice", "arguments": {"copies": 2}}', "invoice done"),
        ('{"name": "invoice", "arguments": {"copies": 2}}' * 2, "invoice done"),
        ({"name": "invoice", "arguments": {"copies": "many"}}, "copies"),
        ({"name": "invoice", "arguments": {}, "copies": 2}, "arguments"),
        ({"name": "invoice", "arguments": [2]}, "arguments"),
        ({"name": "invoic", "arguments": {}}, "There is no tool 'invoic'"),
        ({"name": "use_tool", "arguments": {}}, "name"),
        ({"arguments": {}}, "name"),
    ],
)
def test_what_the_model_writes_is_checked(arguments, told):
    script, log = [*OPENING, Call("use_tool", arguments), "So."], []
    with serving(script, tools=tools(log), tool_search=SEARCH) as (agent, server):
        settle(agent)
        agent.run("invoice?", conversation="c")
    assert told in server.requests[-1].results[-1] and len(log) == 1 + (told == "invoice done")


@pytest.mark.parametrize(
    ("strategy", "call"), [("single", use("invoice")), ("plan", plan_of("invoice"))]
)
def test_other_strategies_reach_it_in_their_first_round(strategy, call):
    script, log = [*OPENING, call, "Sent."], []
    with serving(script, tools=tools(log), tool_search=SEARCH, strategy=strategy) as (
        agent,
        server,
    ):
        settle(agent)
        assert agent.run("invoice?", conversation="c").text == "Sent."
    assert log[-1] == ("invoice", 1) and "invoice" not in server.requests[-1].tools


class WithoutParking(Capability):
    async def offer(self, run, names):
        return [name for name in names if name != "parking"]


@pytest.mark.parametrize(
    "settings",
    [
        {"strategy": "code"},
        {"capabilities": [WithoutParking()]},
        {"tools": [*tools([]), tool(lambda: 0, name="use_tool", description="Ours.")]},
    ],
)
def test_the_list_goes_on_growing_where_it_is_needed(settings):
    settings = {"tools": tools([]), "tool_search": SEARCH} | settings
    with serving([*OPENING, "Which?"], **settings) as (agent, server):
        settle(agent)
        agent.run("invoice?", conversation="c")
    last = server.requests[-1]
    assert "Office invoice." in str(last.body["tools"]) and "use_tool" not in last.tools


def test_a_small_model_that_may_take_over_gets_a_list_again(tmp_path):
    settings = {"tools": tools([]), "tool_search": SEARCH, "journal": tmp_path / "runs.db"}
    settle(Agent(ScriptedModel(OPENING), **settings))
    model = ScriptedModel(["Which?"])
    router = Router(ScriptedModel([], small=True), model, hard=lambda task: True)
    Agent(router, **settings).run("invoice?", conversation="c")
    assert model.requests[0].tools == ["weather", "find_tools", "stock", "invoice"]


def test_the_model_sees_its_call_as_it_wrote_it_and_the_program_sees_no_note():
    script = [*OPENING, use("invoice", copies=2), "Sent."]
    with serving(script, tools=tools([]), tool_search=SEARCH) as (agent, server):
        settle(agent)
        result = agent.run("invoice?", conversation="c")
    written = server.requests[-1].messages[-2]["tool_calls"][0]["function"]
    assert written["name"] == "use_tool"
    assert json.loads(written["arguments"]) == {"name": "invoice", "arguments": {"copies": 2}}
    assert "Office invoice." in str(server.requests[-1].messages)
    assert "Office invoice." not in str(result.messages)


@pytest.mark.parametrize("form", [json.dumps, str])
@pytest.mark.parametrize("is_long", [False, True])
def test_long_numbers_arrive_as_in_a_direct_call(form, is_long):
    paid = []

    def pay(amount: Decimal, rate: float, count: int) -> None:
        paid.append((amount, rate, count))

    given = '{"amount": 99999999999999999.99, "rate": 0.12345678901234567891, '
    given += '"count": 9007199254740993.0}'
    calls = [Call("use_tool", f'{{"name": "pay", "arguments": {form(given)}}}'), "Paid."]
    script = [*OPENING * is_long, *calls]
    with serving(script, tools=[*tools([]), pay], tool_search=SEARCH) as (agent, _):
        if is_long:
            settle(agent)
        agent.run("pay", conversation="c")
    assert paid == [(Decimal("99999999999999999.99"), 0.12345678901234568, 9007199254740993)]


def test_an_agent_that_takes_over_is_not_told_of_the_other_s_tools():
    theirs = ScriptedModel(["Billing here."])
    billing = Agent(theirs, name="billing")
    ours = ScriptedModel([*OPENING, Call("transfer_to_billing")])
    agent = Agent(ours, tools=tools([]), tool_search=SEARCH, handoffs=[billing])
    settle(agent)
    assert agent.run("invoice?", conversation="c").text == "Billing here."
    assert "Office invoice." in str(ours.requests[-1].messages)
    assert "invoice?" in (told := str(theirs.requests[0].messages))
    assert "Office invoice." not in told and "use_tool" not in told
