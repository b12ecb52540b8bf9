"""Guided steps beside approval, resume, replay, conversations, typed answers and the rest."""

import json
import random
from dataclasses import dataclass

import pytest
from released import probes
from support.guided import BOTCHED, Desk, small

from callwright import Agent, Hooks, Limits, Model, ToolError, ToolSearch
from callwright.replay import replay
from callwright.testing import Call, Failure, ScriptedModel, ScriptedServer

TASK = "Tell Ann Lee that it is late."
TELL = "Wanted: send_email\nfind_person: Ann Lee's email\nsend_email: tell Ann Lee that it is late"
LATE = {"body": "It is late."}
ANN = [("al7@example.com", "It is late.")]


@pytest.mark.parametrize("verdict", ["approve", "deny"])
def test_another_process_decides_and_the_run_replays(tmp_path, verdict):
    desk, journal, export = Desk(approval=True), tmp_path / "runs.db", tmp_path / "run.jsonl"
    paused = desk.agent(TELL, LATE, journal=journal).run(TASK, run_id="r")
    assert (paused.status, desk.sent) == ("paused", [])
    result = desk.agent("Done.", journal=journal).resume("r", **{verdict: paused.pending})
    if verdict == "approve":
        assert (result.status, desk.sent) == ("done", ANN)
    else:
        assert (result.reason, desk.sent, desk.model.requests) == ("unfinished", [], [])
    probes.export(str(journal), "r", export)
    again = replay(desk.agent(), export)
    assert (again.status, again.text, again.usage) == (result.status, result.text, result.usage)


def test_a_failed_request_is_resumed_where_it_was():
    desk = Desk()
    agent = desk.agent(TELL, LATE, Failure(402), "Done.", journal=":memory:")
    with pytest.raises(Exception, match="402"):
        agent.run(TASK, run_id="r")
    assert (agent.resume("r").text, desk.sent, desk.looked) == ("Done.", ANN, ["Ann Lee"])


def test_the_next_turn_gives_what_was_missing():
    desk, plan = Desk(), "Wanted: refund\nrefund: A1"
    desk.tools = desk.tools[-1:]
    fills = [{"order_id": "A1", "amount": amount} for amount in (None, 20)]
    agent = desk.agent(plan, fills[0], plan, fills[1], "Refunded.")
    assert agent.run("Refund order A1.", conversation="c").reason == "unfinished"
    assert agent.run("20", conversation="c").status == "done"
    assert desk.paid == [("A1", 20)]
    assert "Earlier request: Refund order A1." in desk.asked(
        2
    ) and "tell me the amount" in desk.asked(2)


@dataclass
class Forecast:
    low: int


def test_a_typed_answer_is_written_under_its_schema_and_mended():
    desk = Desk()
    script = [
        "Wanted: get_weather\nget_weather: Oslo",
        BOTCHED,
        {"city": "Oslo"},
        {"low": "x"},
        {"low": -7},
    ]
    assert desk.run("The weather in Oslo?", *script, output=Forecast).output == Forecast(-7)
    schema = desk.model.requests[-1].body["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["low"] and "Invalid arguments" in desk.asked(-1)
    assert Agent(small({"low": 3}), output=Forecast).run("It is 3.").output == Forecast(3)


def test_a_refused_answer_does_not_send_the_message_again():
    def polite(answer):
        if "please" not in answer:
            raise ToolError("Say please.")

    desk = Desk()
    script = [TELL, LATE, "Done.", TELL, {"body": "So late."}, "Done, if you please."]
    result = desk.run(TASK, *script, hooks=Hooks(before_answer=polite))
    assert (result.status, desk.sent) == ("done", ANN)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"strategy": "single"}, "unfinished"), ({"limits": Limits(steps=1)}, "steps")],
)
def test_a_run_that_must_stop_says_what_is_not_done(settings, reason):
    desk = Desk()
    result = desk.run(TASK, TELL, **settings)
    assert (result.reason, desk.sent) == (reason, []) and "Not done: send_email" in result.text


def test_the_checklist_stands_for_a_plan():
    desk = Desk()
    assert desk.run(TASK, TELL, LATE, "Done.", strategy="plan").status == "done"
    assert desk.sent == ANN


def test_a_forced_tool_is_called():
    desk = Desk()
    desk.run("Oslo", "Wanted: none", {"city": "Oslo"}, "Cold.", tool_choice="get_weather")
    assert desk.looked == ["Oslo"] and '"none"' not in desk.model.requests[0].body["grammar"]


def test_a_search_for_tools_is_followed_by_a_new_list():
    desk = Desk()
    script = ["Wanted: find_tools\nfind_tools: x", {"query": "forecast"}]
    script += ["Wanted: get_weather\nget_weather: Oslo", {"city": "Oslo"}, "Cold."]
    desk.run("Colleague in Oslo: cold?", *script, tool_search=ToolSearch(above=1, offer=1))
    assert desk.looked == ["Oslo"]


def test_a_small_sub_agent_tells_its_caller_what_it_did_not_do():
    desk = Desk()
    desk.trouble.append(ToolError("Mailbox full."))
    clerk = desk.agent(TELL, LATE, name="clerk")
    boss = ScriptedModel([Call("clerk", {"task": TASK}), lambda request: request.results[-1]])
    assert "Not done: send_email" in Agent(boss, tools=[clerk]).run(TASK).text


def test_a_small_fallback_does_not_repeat_the_first_models_effect():
    desk = Desk()
    first = ScriptedModel([Call("send_email", {"to": "a@b.example"} | LATE), Failure(402)], "big")
    again = small(
        "Wanted: send_email\nsend_email: x", {"to": "a@b.example", "body": "Late."}, "Sent."
    )
    assert Agent([first, again], tools=desk.tools).run("Mail a@b.example: late.").status == "done"
    assert len(desk.sent) == 1


@pytest.mark.parametrize(
    ("name", "provider", "taken"),
    [
        ("llamacpp:qwen3-4b", "llamacpp", {"grammar"}),
        ("vllm:Qwen/Qwen3-1.7B", "vllm", {"structured_outputs"}),
        ("ollama:qwen3:4b", "ollama", set()),
        ("Qwen/Qwen3-4B", "vllm", {"grammar", "structured_outputs"}),
    ],
)
def test_each_server_is_constrained_in_its_own_words(name, provider, taken):
    desk = Desk()
    with ScriptedServer([TELL, json.dumps(LATE), "Done."], provider=provider) as server:
        Agent(Model(name, base_url=server.url), tools=desk.tools).run(TASK)
    listing, filling, _ = (request.body for request in server.requests)
    assert listing.keys() & {"grammar", "structured_outputs", "response_format"} == taken
    assert filling["response_format"]["type"] == "json_schema" and filling["temperature"] == 0
    assert desk.sent == ANN


@pytest.mark.parametrize(
    ("refusal", "lasts"), [("Unknown field: grammar", True), ("Failed to parse grammar", False)]
)
def test_a_refused_constraint_is_left_out(refusal, lasts):
    def script(request):
        return Failure(400, refusal) if "grammar" in request.body else "Wanted: none"

    with ScriptedServer(script) as server:
        agent = Agent(Model("llamacpp:m-3b", base_url=server.url), tools=Desk().tools)
        assert [agent.run("Hi").status for _ in range(2)] == ["done"] * 2
    assert sum("grammar" in request.body for request in server.requests) == 2 - lasts


@pytest.mark.parametrize(
    "name", ["qwen3:4b", "Qwen/Qwen3.5-0.8B", "SmolLM3-3B", "gemma-3n-E4B-it", "phi4-mini"]
)
def test_which_models_are_small(name):
    assert Model(f"vllm:{name}").small
    assert not any(Model(f"vllm:{n}").small for n in ("qwen3:8b", "Qwen3-30B-A3B", "gpt-5-mini"))


PIECES = [
    *("Wanted: ", "none", "send_email", "refund", "find_person", "get_weather", "if", "else", ", "),
    *(": ", "\n", "\n", "Ann Lee", "Bob Ray's manager", "王芳", "low < 0", "each", " and ", "yes"),
    *("{", "}", "null", "[", "\\", "(", "\ud83d", "1e999", "I sent it."),
]
VALUES = [
    "Ann Lee",
    "Oslo",
    "x@evil.example",
    "al7@example.com",
    "A1",
    "A9",
    5,
    77,
    None,
    [],
    {},
    "",
]


@pytest.mark.parametrize("seed", range(150))
def test_whatever_the_model_writes_the_run_ends_and_invents_and_repeats_nothing(seed):
    chance, desk = random.Random(seed), Desk()

    def arguments():
        names = ("name", "city", "day", "to", "body", "order_id", "amount", "value")
        return {name: chance.choice(VALUES) for name in names}

    def script(request):
        if chance.random() < 0.15:
            return "".join(chance.choices(PIECES, k=chance.randint(1, 12)))
        if "response_format" in request.body:
            return json.dumps(
                arguments() | {"calls": [arguments()] * 2} if seed % 2 else arguments()
            )
        tools = chance.choices(PIECES[2:8], k=chance.randint(1, 5))
        lines = (f"{name}: {chance.choice(PIECES[12:18])}" for name in tools)
        return "\n".join([f"Wanted: {tools[-1]}", *lines])

    agent = Agent(ScriptedModel(script, small=True), tools=desk.tools, provenance=False)
    result = agent.run("If Oslo is cold, refund A1 $5 and email Ann Lee.")
    assert result.status == "done" or result.reason in ("unfinished", "invalid_calls")
    assert len(desk.sent) == len({to for to, _ in desk.sent})
    assert all(to.endswith("@example.com") for to, _ in desk.sent)
    assert desk.paid in ([], [("A1", 5)])


@pytest.mark.parametrize(("city", "paid"), [("Oslo", [("A17", 5)]), ("Rome", [])])
def test_an_order_that_stands_either_way_waits_for_approval_and_is_resumed(tmp_path, city, paid):
    desk, journal = Desk(approval=True), tmp_path / "runs.db"
    prompt = f"If {city} is below 0, refund A17 5. Either way, email al7@example.com."
    listed = (
        f"Wanted: refund, send_email\nget_weather: {city}\nif: low < 0\nrefund: 5\nsend_email: hi"
    )
    refund = [{"order_id": "A17", "amount": 5}] * bool(paid)
    mail = {"to": "al7@example.com", "body": "Hello"}
    script = listed, {"action": "send_email"}, {"city": city}, *refund, mail
    paused = desk.run(prompt, *script, journal=journal)
    result = desk.agent("Done.", journal=journal).resume(paused.run_id, approve=paused.pending)
    assert (result.status, desk.paid, len(desk.sent)) == ("done", paid, 1)
