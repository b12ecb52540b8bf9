"""Schemas from plain functions, and the values that then reach them."""

from __future__ import annotations

import copy
import datetime
import enum
import functools
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, NotRequired, Optional, TypedDict

import pytest
from pydantic import BaseModel, Field
from support.agents import serving

from callwright import Agent, Injected, tool
from callwright.errors import ConfigError, ToolError
from callwright.testing import Call

if TYPE_CHECKING:
    from decimal import Decimal


def round_trip(function, arguments, name=None, **run):
    """What the model was offered, and what it was told after calling with `arguments`."""
    script = [lambda request: Call(name or request.tools[0], arguments), "done"]
    with serving(script, tools=[function]) as (agent, server):
        agent.run("go", **run)
    return server.requests[0].body["tools"][0]["function"], server.requests[1].results[0]


class Colour(enum.Enum):
    RED = "红"
    BLUE = "蓝"


@dataclass
class Box:
    w: int
    label: str = "none"


class Address(TypedDict):
    city: str
    street: NotRequired[str]


class Place(BaseModel):
    title: str


class Trip(BaseModel):
    start: Place = Field(description="Where it begins")
    end: Place = Field(description="Where it ends")


class Part(BaseModel):
    name: str
    subs: list[Part] = []


class Session:
    user = "ana"


DOCSTRINGS = {
    "google": "Find it.\n\nArgs:\n  city (str): The city,\n    by name.\n\nReturns:\n  Text.",
    "numpy": "Find it.\n\nParameters\n----------\ncity : str\n    The city, by name.\n",
    "sphinx": "Find it.\n\n:param city: The city, by name.\n:type city: str\n:return: Text.",
    "chinese": "Find it.\n\n参数：\n    city：The city, by name.\n\n返回：\n    文本。",
    "chinese types": "Find it.\n\n参数:\n\u3000\u3000city（str）：The city, by name.",
    "chinese sphinx": "Find it.\n\n:param city：The city, by name.",
}


@pytest.mark.parametrize("style", DOCSTRINGS)
def test_docstring_styles(style):
    def find(city: str): ...

    find.__doc__ = DOCSTRINGS[style]
    assert tool(find).spec == {
        "name": "find",
        "description": "Find it.",
        "parameters": {
            "type": "object",
            "properties": {"city": {"type": "string", "description": "The city, by name."}},
            "required": ["city"],
        },
    }


def test_no_parameters_and_no_annotations():
    def ping():
        return "pong"

    def add(a, b=1):
        return a + b

    offered, told = round_trip(ping, {})
    assert offered["parameters"] == {"type": "object", "properties": {}, "required": []}
    assert told == "pong"
    offered, told = round_trip(add, {"a": 123, "b": 456})
    assert offered["parameters"]["required"] == ["a"]
    assert told == "579"


def test_optional_parameters_keep_their_type_choices_and_default():
    def page(n: Optional[int] = None, order: Literal["up", "down"] | None = "up"):  # noqa: UP045
        return [n, order]

    offered, told = round_trip(page, {"order": "down"})
    null = {"type": "null"}
    assert offered["parameters"]["required"] == []
    assert offered["parameters"]["properties"] == {
        "n": {"anyOf": [{"type": "integer"}, null]},
        "order": {"anyOf": [{"type": "string", "enum": ["up", "down"]}, null], "default": "up"},
    }
    assert told == '[null,"down"]'


def test_rich_types_arrive_as_themselves():
    async def pack(
        box: Box,
        to: Address,
        day: datetime.date,
        count: Annotated[int, "How many", Field(ge=1)],
        colour: Colour = Colour.RED,
    ) -> Decimal:
        return repr((box, to, day, count, colour))

    arguments = {"box": {"w": 2}, "to": {"city": "苏州"}, "day": "2026-01-31", "count": 1}
    offered, told = round_trip(pack, arguments | {"colour": "蓝"})
    members = offered["parameters"]["properties"]
    assert members["box"]["required"] == ["w"] and members["to"]["required"] == ["city"]
    assert members["count"] == {"type": "integer", "minimum": 1, "description": "How many"}
    assert members["colour"] == {"type": "string", "enum": ["红", "蓝"], "default": "红"}
    assert told == repr((Box(2), {"city": "苏州"}, datetime.date(2026, 1, 31), 1, Colour.BLUE))
    _, told = round_trip(pack, arguments | {"day": "2026-02-31"})
    assert told.startswith("Invalid arguments: day:")


def test_a_reused_model_is_inlined_with_its_descriptions():
    def travel(trip: Trip):
        return trip.end.title

    offered, told = round_trip(travel, {"trip": {"start": {"title": "a"}, "end": {"title": "b"}}})
    trip = offered["parameters"]["properties"]["trip"]["properties"]
    assert "$ref" not in json.dumps(offered)
    assert [trip[end]["description"] for end in trip] == ["Where it begins", "Where it ends"]
    assert trip["end"]["properties"] == {"title": {"type": "string"}}
    assert told == "b"


def test_a_recursive_model_keeps_its_definition():
    def build(part: Part):
        return part.subs[0].subs[0].name

    nested = {"name": "a", "subs": [{"name": "b", "subs": [{"name": "c"}]}]}
    offered, told = round_trip(build, {"part": nested})
    subs = offered["parameters"]["$defs"]["Part"]["properties"]["subs"]
    assert subs["items"] == {"$ref": "#/$defs/Part"}
    assert told == "c"


def test_a_handwritten_schema_is_used_and_left_alone():
    items = {"type": "object", "title": "Post", "properties": {"title": {"type": "string"}}}
    parameters = {"type": "object", "properties": {"posts": {"type": "array", "items": items}}}
    written = {"type": "function", "function": {"name": "publish", "parameters": parameters}}
    original = copy.deepcopy(written)
    publish = tool(lambda posts: posts[0]["title"], schema=written)
    offered, told = round_trip(publish, {"posts": [{"title": "你好"}]}, "publish")
    shown = offered["parameters"]["properties"]["posts"]["items"]
    assert shown == {"type": "object", "properties": {"title": {"type": "string"}}}
    assert (told, written) == ("你好", original)


@pytest.mark.parametrize("kind", ["str", "datetime.date"])
@pytest.mark.parametrize(
    "name", ["title", "config", "self", "model_config", "context", "run", "function", "_x", "tool"]
)
def test_no_parameter_name_is_reserved(name, kind):
    scope = {"datetime": datetime}
    exec(f"def deploy({name}: {kind}): return str({name})", scope)
    offered, told = round_trip(scope["deploy"], {name: "2026-01-31"})
    assert offered["parameters"]["required"] == [name]
    assert told == "2026-01-31"


def test_methods_partials_and_wrapped_functions():
    def logged(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            return function(*args, **kwargs)

        return wrapper

    class Counter:
        start = 10

        @tool(repeatable=True)
        def marked(self, n: int):
            return self.start + n

        @logged
        def wrapped(self, n: int):
            return self.start + n

    def add(n: int, secret: int):
        return n + secret

    for function in (Counter().marked, Counter().wrapped, functools.partial(add, secret=10)):
        offered, told = round_trip(function, {"n": 1})
        assert list(offered["parameters"]["properties"]) == ["n"]
        assert told == "11"


def test_injected_values_are_unseen_and_cannot_be_forged():
    def whoami(greeting: str, session: Injected[Session]):
        return f"{greeting} {session.user}"

    offered, told = round_trip(whoami, {"greeting": "hi"}, context=Session())
    assert "session" not in json.dumps(offered)
    assert told == "hi ana"
    _, told = round_trip(whoami, {"greeting": "hi", "session": "root"}, context=Session())
    assert "there is no parameter 'session'" in told


def test_a_chinese_name_goes_out_as_an_alias():
    def 查库存(货号: str):
        """查询库存。"""
        return {"城市": "苏州", "货号": 货号}

    offered, told = round_trip(查库存, {"货号": "甲1"})
    assert offered["name"].isascii() and "查库存" in offered["description"]
    assert offered["name"] == round_trip(查库存, {"货号": "乙"})[0]["name"]
    assert told == '{"城市":"苏州","货号":"甲1"}'


def test_what_cannot_be_described_is_refused_at_once():
    def pay(amount: Decimal): ...

    def query(session: Session): ...

    with pytest.raises(ConfigError, match="annotation of 'amount' cannot be resolved"):
        Agent("local", tools=[pay])
    with pytest.raises(ConfigError, match="Injected"):
        Agent("local", tools=[query])


def test_a_bare_union_is_taken_for_the_parameters():
    def fetch(id=None, url=None): ...

    branches = [
        {"properties": {key: {"type": "string"}}, "required": [key]} for key in ("id", "url")
    ]
    made = tool(fetch, schema={"oneOf": branches})
    assert made.signature.read({"url": "u"}) == {"url": "u"}
    with pytest.raises(ToolError):
        made.signature.read({"id": "1", "url": "u"})
