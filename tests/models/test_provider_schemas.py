"""Each provider gets a form of the tools that it takes, and each tool its own names and types."""

import json
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import pytest
from pydantic import BaseModel
from support.faults import MODELS, play_at, recording

from callwright import Agent, Model, tool
from callwright.journal import MemoryJournal
from callwright.testing import Call, Failure, Reply, ScriptedServer

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def having(properties, **keywords):
    return {"type": "object", "properties": properties, **keywords}


def shape(kind, **properties):
    return having({"kind": {"const": kind}, **properties}, required=["kind", *properties])


TREE = having({"name": TEXT, "kids": {"type": "array", "items": {"$ref": "#/definitions/tree"}}})
# A tool's name, its schema, and arguments that fit.
WRITTEN = {
    "either": (
        having({"id": TEXT, "url": TEXT}, anyOf=[{"required": ["id"]}, {"required": ["url"]}]),
        {"id": "7"},
    ),
    "branches": (
        having({}, oneOf=[shape("ring", r=NUMBER), shape("bar", 长=TEXT)]),
        {"kind": "bar", "长": "2"},
    ),
    "parts": (having({}, allOf=[having({"a": TEXT}), having({"b": NUMBER})]), {"a": "x", "b": 1}),
    "neither": (having({"a": TEXT}, **{"not": {"required": ["b"]}}), {"a": "x"}),
    "keys": (
        having({"$top": NUMBER, "page[size]": NUMBER, "k" * 65: TEXT}, required=["$top"]),
        {"$top": 1, "page[size]": 2, "k" * 65: "x"},
    ),
    "tags": (having({"tags": {"type": "array"}}), {"tags": ["a", [1]]}),
    "twin": (having({"甲": TEXT, "b": {"$ref": "#/properties/甲"}}), {"甲": "x", "b": "y"}),
    "tree": (
        having({"top": {"$ref": "#/definitions/tree"}}, definitions={"tree": TREE}),
        {"top": {"name": "a", "kids": [{"name": "b"}]}},
    ),
    "inner": (
        having(
            {"a": {"$ref": "#/$defs/部件/properties/n"}},
            **{"$defs": {"部件": having({"n": NUMBER})}},
        ),
        {"a": 1},
    ),
    "loose": (
        having({"mode": TEXT | {"enum": ["a", None]}, "gone": False}, required=["mode", "extra"]),
        {"mode": "a", "extra": 1},
    ),
    "panel": (having({"link": having({"$ref": TEXT})}), {"link": {"$ref": "#/a"}}),
    "12306_tickets": (having({}), {}),
    "search": (having({}), {}),
}
# The strict ones, also over another protocol and through a gateway.
KNOWN = [
    *[(provider, name, None) for provider, name in MODELS.items()],
    ("openai", "gpt-6.2-sol", None),
    ("anthropic", "claude-opus-4-6", "chat"),
    ("moonshot", "kimi-k3", "anthropic"),
    *[
        ("openrouter", f"openrouter:{name}", None)
        for name in ("openai/gpt-5.4", "google/gemini-3.8-flash", "moonshotai/kimi-k3")
    ],
]
STRICT = ["anthropic", "openai", "moonshot", "gemini"]


def sent_keys(request, at):
    spec = request.body["tools"][at]
    spec = spec.get("function", spec)
    return list((spec.get("parameters") or spec["input_schema"])["properties"])


def as_shown(request, at, own, arguments):
    """The call that a model would write, knowing only what it was sent."""
    possible = [key for key, member in own.parameters["properties"].items() if member is not False]
    aliases = dict(zip(possible, sent_keys(request, at), strict=False))
    return Call(request.tools[at], {aliases.get(k, k): v for k, v in arguments.items()})


def calling_all(tools):
    def script(request):
        calls = [as_shown(request, i, own, WRITTEN[own.name][1]) for i, own in enumerate(tools)]
        return "Done." if request.messages[-1]["role"] == "tool" else Reply(calls=calls)

    return script


def handwritten(ran):
    return [recording(ran, name, schema) for name, (schema, _) in WRITTEN.items()]


@pytest.mark.parametrize(("provider", "name", "protocol"), KNOWN)
def test_handwritten_schemas(provider, name, protocol):
    tools = handwritten(ran := [])
    model = {"protocol": protocol, "context_window": 99_000}
    play_at(provider, calling_all(tools), name, tools=tools, model=model)
    assert dict(ran) == {name: arguments for name, (_, arguments) in WRITTEN.items()}


@pytest.mark.parametrize(
    ("provider", "refused"),
    [("anthropic", 1), ("openai", 1), ("moonshot", 2), ("gemini", 1), ("dashscope", 1)],
)
def test_behind_a_gateway_each_kind_of_rule_is_learnt_once(provider, refused):
    def level(level: Literal[1, 2]):
        return level

    tools = handwritten(ran := [])
    model = {"options": {"parallel_tool_calls": True}}
    with ScriptedServer(calling_all(tools), provider=provider) as server:
        agent = Agent(Model("m", base_url=server.url, **model), tools=[*tools, level])
        assert [agent.run("Go.").text for _ in range(2)] == ["Done."] * 2
    assert len(server.refusals) == refused, server.refusals
    assert dict(ran) == {name: arguments for name, (_, arguments) in WRITTEN.items()}


class Part(BaseModel):
    名称: str
    parts: list["Part"] = []


@pytest.mark.parametrize("provider", STRICT)
def test_a_function_gets_its_own_types(provider, stream):
    @tool
    def order(
        货号: str, point: tuple[float, float], value, level: Literal[1, 2], part: Part | None
    ):
        got.append((货号, point, value, level, part))

    part = {"名称": "a", "parts": [{"名称": "b"}]}
    got, given = [], {"货号": "B7", "point": [1, 2.5], "value": [[1]], "level": 2, "part": part}
    script = [lambda request: as_shown(request, 0, order, given), "Done."]
    play_at(provider, script, tools=[order], model={"stream": stream})
    assert got == [("B7", (1.0, 2.5), [[1]], 2, Part(**part))]


@pytest.mark.parametrize("provider", STRICT)
def test_what_a_translation_leaves_out_is_still_checked(provider):
    ran, levels = [], having({"level": {"enum": [1, 2]}})
    tools = [recording(ran, "either", WRITTEN["either"][0]), recording(ran, "level", levels)]
    script = [[Call("either", {}), Call("level", {"level": 3})], "Done."]
    played = play_at(provider, script, tools=tools)
    assert ran == [] and "required" in played.told[0] and "level" in played.told[1]


@pytest.mark.parametrize("provider", STRICT)
def test_properties_that_are_only_in_branches_reach_named_parameters(provider):
    @tool(
        schema={"type": "object", "oneOf": [shape("ring", r=NUMBER), shape("bar", length=NUMBER)]}
    )
    def area(kind, r=0, length=0):
        return f"{kind} {r}"

    script = [Call("area", {"kind": "ring", "r": 2}), "Done."]
    assert play_at(provider, script, tools=[area]).told == ["ring 2"]


@dataclass
class Report:
    城市: str
    point: tuple[float, float]
    level: Literal[1, 2]


@pytest.mark.parametrize("provider", STRICT)
@pytest.mark.parametrize(
    ("output", "values", "expected"),
    [
        (Report, ["无锡", [1, 2], 2], Report("无锡", (1, 2), 2)),
        (Part, ["a", [{"名称": "b"}]], Part(名称="a", parts=[Part(名称="b")])),
        (list[Part], [[{"名称": "b"}]], [Part(名称="b")]),
    ],
    ids=["keys", "recursive", "list"],
)
def test_typed_output(provider, output, values, expected):
    def answer(request):
        return Call("final_answer", dict(zip(sent_keys(request, 0), values, strict=True)))

    assert play_at(provider, [answer], tools=[], output=output).result.output == expected


@pytest.mark.parametrize("provider", STRICT)
def test_a_plan_with_renamed_tools_and_keys(provider):
    def plan(request):
        call = as_shown(request, 0, tools[0], {"货号": "B7"})
        steps = [{"id": "a", "tool": call.name, "arguments": call.arguments}]
        return Call("run_plan", {"steps": steps})

    tools = [recording(ran := [], "12306查询", having({"货号": TEXT}, required=["货号"]))]
    play_at(provider, [plan, "Done."], tools=tools, strategy="plan")
    assert ran == [("12306查询", {"货号": "B7"})]


@pytest.mark.parametrize("resumed_at", ["anthropic", "moonshot"])
def test_a_person_approves_the_tools_own_keys(resumed_at, tmp_path):
    @tool(approval=True)
    def ship(货号: str):
        return f"shipped {货号}"

    def agent(provider, server):
        model = Model(MODELS[provider], base_url=server.url)
        return Agent(model, tools=[ship], journal=tmp_path / "runs.db")

    script = [lambda request: as_shown(request, 0, ship, {"货号": "B7"})]
    with ScriptedServer(script, provider="anthropic") as first:
        paused = agent("anthropic", first).run("Ship B7.")
    assert paused.pending[0].arguments == {"货号": "B7"}
    with ScriptedServer(["Done."], provider=resumed_at) as second:
        agent(resumed_at, second).resume(paused.run_id, approve=paused.pending)
    (request,) = second.requests
    replayed = json.loads(request.messages[-2]["tool_calls"][0]["function"]["arguments"])
    assert replayed == {sent_keys(request, 0)[0]: "B7"} and request.results == ["shipped B7"]
    assert first.refusals == second.refusals == []


def test_a_history_moves_through_every_provider():
    journal, ran = MemoryJournal(), []
    name = "12306_query_warehouse_stock_by_region"
    tools = [recording(ran, name, having({"货号": TEXT}))]

    def script(request):
        call = as_shown(request, 0, tools[0], {"货号": "B7"})
        return "Done." if request.messages[-1]["role"] == "tool" else call

    # Twice, so that each also meets the ids of those that come after it.
    for provider in [*MODELS, *STRICT, "mistral"]:
        with ScriptedServer(script, provider=provider) as server:
            model = Model(MODELS[provider], base_url=server.url, context_window=99_000)
            Agent(model, tools=tools, journal=journal).run("Go.", conversation="c")
        assert server.refusals == [], provider
        for turn, result in pairwise(server.requests[-1].messages):
            if result["role"] == "tool":
                assert turn["tool_calls"][0]["function"]["name"] == server.requests[-1].tools[0]
    assert len(server.requests[-1].results) == len(ran) == len(MODELS) + 5


@pytest.mark.parametrize(
    ("provider", "words"),
    [
        ("anthropic", "tools.1.custom.input_schema: JSON schema is invalid."),
        ("openai", "Invalid schema for function 'odd': it is not valid under any given schema."),
        ("gemini", "Invalid value at 'tools[0].function_declarations[1].parameters'"),
        ("openrouter", "tools.1.custom.input_schema: JSON schema is invalid."),
        ("moonshot", "not a valid moonshot flavored json schema: <At path 'properties.b': no>"),
        ("moonshot", "not a valid moonshot flavored json schema: <At path 'root': too large>"),
        ("moonshot", "not a valid moonshot flavored json schema: <At path 'properties.a': no>"),
    ],
)
def test_a_tool_that_is_refused_in_every_form_leaves_the_others(provider, words, caplog):
    def script(request):
        if "odd" in request.tools:
            return Failure(400, words, "invalid_request_error")
        return "Done." if request.results else Call("fine", {"a": "x"})

    ran, pattern = [], TEXT | {"pattern": "^x" + "y?" * 40}
    schemas = {"fine": {"a": pattern}, "odd": {"a": TEXT, "b": TEXT}, "last": {"a": TEXT}}
    tools = [recording(ran, name, having(properties)) for name, properties in schemas.items()]
    played = play_at(provider, script, tools=tools)
    assert ran == [("fine", {"a": "x"})] and played.requests[-1].tools == ["fine", "last"]
    assert "'odd'" in caplog.messages[-1]
