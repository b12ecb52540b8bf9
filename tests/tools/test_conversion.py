"""A result reaches the model whole, or with a note in the place of what cannot be shown."""

import asyncio
import datetime as dt
import itertools
import json
import sqlite3
import subprocess
import sys
import threading
from collections import deque, namedtuple
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from pathlib import PurePosixPath
from types import MappingProxyType, SimpleNamespace
from typing import Any
from uuid import UUID

import numpy as np
import pydantic
import pytest

from callwright import Agent, events
from callwright.errors import ConfigError
from callwright.testing import Call, ScriptedModel

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


@dataclass
class Box:
    item: Any


class Model(pydantic.BaseModel):
    item: Any = pydantic.Field(alias="Item")


class Size(Enum):
    BIG = 3


def finished(value):
    def fetch():
        return value

    agent = Agent(ScriptedModel([Call("fetch"), "done"]), tools=[fetch])
    (event,) = [e for e in agent.stream("Go.") if isinstance(e, events.CallFinished)]
    assert event.outcome == "ok"
    return event


def shown(value):
    return json.loads(finished(value).text)


def rows(query):
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        return database.execute(query).fetchall()


def broken():
    yield 1
    raise OSError("disk gone")


def circle():
    items = [1]
    items.append(items)
    return items


FAITHFUL = {
    "rows": (rows("select 1 as a, 'x' as b"), [{"a": 1, "b": "x"}]),
    "columns of one name": (rows("select 1 as a, 2 as a"), [[["a", 1], ["a", 2]]]),
    "long array": (np.arange(2000), list(range(2000))),
    "scalars": ([np.False_, np.int64(3), np.float32(0.1)], [False, 3, 0.1]),
    "times": (np.array(["2020-01-02", "NaT"], "M8[ns]"), ["2020-01-02T00:00:00.000000000", None]),
    "records": (np.array([(1, 2.5)], dtype=[("a", "i"), ("b", "f")]), [{"a": 1, "b": 2.5}]),
    "masked": (np.ma.array([1, 2], mask=[0, 1], dtype="f"), [1, None]),
    "bytes": ([b"\xff", list(range(9))], [{"base64": "/w=="}, list(range(9))]),
    "in a dataclass": (Box(np.arange(2)), {"item": [0, 1]}),
    "in a model": (Model(Item=[b"\xff", np.True_]), {"Item": [{"base64": "/w=="}, True]}),
    "set of text": (set("qwertyuiop"), sorted("qwertyuiop")),
    "views": ([range(2), {"a": 1}.keys(), MappingProxyType({"a": 1})], [[0, 1], ["a"], {"a": 1}]),
    "namespace": (SimpleNamespace(a=1), {"a": 1}),
    "keys that collide": ({1: "a", "1": "b"}, [[1, "a"], ["1", "b"]]),
    "keys that are data": ({frozenset([1]): 1, np.int64(2): 2}, {"1": 1, "2": 2}),
    "long number": (10**5000, "1" + "0" * 5000),
    "infinity": (np.array([np.inf]), [float("inf")]),
}


@pytest.mark.parametrize("name", FAITHFUL)
def test_a_result_is_converted_faithfully(name):
    value, expected = FAITHFUL[name]
    assert shown(value) == expected


def test_a_data_frame_keeps_every_row_and_its_index():
    import pandas as pd

    frame = pd.DataFrame({"n": range(100), "day": pd.NaT, "kind": "a"})
    assert shown(frame) == [{"n": n, "day": None, "kind": "a"} for n in range(100)]
    assert shown(frame[frame.n == 7][["n"]]) == [{"index": 7, "n": 7}]


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: [1, threading.Lock()], "no JSON form"),
        (lambda: [1, pydantic.SecretStr("x")], "a secret"),
        (circle, "contains itself"),
        (broken, "OSError: disk gone"),
    ],
)
def test_the_model_is_told_of_a_part_that_cannot_be_converted(make, why):
    (kept, note), beside = shown([make(), list(range(9))])
    assert (kept, beside) == (1, list(range(9)))
    assert why in note["not_converted"]


def test_an_endless_iterator_is_cut_with_a_note():
    *kept, note = shown(itertools.repeat(0, 1_000_001))
    assert len(kept) == 1_000_000
    assert "first 1,000,000 items" in note["not_converted"]


def test_image_bytes_in_a_list_are_shown_as_pictures():
    event = finished(["Two charts", PNG, PNG])
    assert (event.text, len(event.media)) == ("Two charts", 2)


def test_the_qwen_layer_converts_results_too():
    from callwright.compat.qwen_agent.agents import FnCallAgent
    from callwright.compat.qwen_agent.tools import BaseTool

    class Count(BaseTool):
        name, description, parameters = "count", "Counts.", ()

        def call(self, params, **kwargs):
            return np.arange(2000)

    agent = FnCallAgent(function_list=[Count()])
    assert json.loads(agent._call_tool("count")) == list(range(2000))


def test_generators_can_be_run_to_their_end_as_part_of_the_call():
    from callwright.tools.iterators import collected, drained
    from callwright.tools.rendering import render

    async def later():
        for item in broken():
            yield item

    for value in (drained(broken()), asyncio.run(collected(later()))):
        kept, note = json.loads(render(value).text)
        assert kept == 1 and "disk gone" in note["not_converted"]


def test_data_for_the_record_is_refused_if_a_part_cannot_be_converted():
    from callwright.tools.rendering import as_data

    with pytest.raises(ConfigError, match=r"value\['to'\]\[1\]: the type object has no JSON form"):
        as_data({"to": ["ann", object()]})


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        ({None: 1, True: 2, 1.5: (3,)}, '{"null": 1, "true": 2, "1.5": [3]}'),
        ({None: Decimal("1.10"), (1, "a"): Size.BIG}, '{"None": "1.10", "1,a": 3}'),
        (dt.datetime(2020, 1, 2, tzinfo=dt.UTC), '"2020-01-02T00:00:00Z"'),
        ({dt.date(2020, 1, 2): dt.timedelta(1, 3)}, '{"2020-01-02": "P1DT3S"}'),
        ([PurePosixPath("/a"), Fraction(1, 2), b"ab", 1 + 2j], '["/a", "1/2", "ab", "1+2j"]'),
        (UUID(int=1), '"00000000-0000-0000-0000-000000000001"'),
        ([{8, 1}, deque([1]), namedtuple("P", "x")(1)], "[[8, 1], [1], [1]]"),
        ([Box(float("nan")), Model(Item=Decimal(1))], '[{"item": NaN}, {"Item": "1"}]'),
    ],
)
def test_values_keep_the_form_that_stored_keys_were_made_from(value, stored):
    from callwright.tools.rendering import as_data

    assert json.dumps(as_data(value)) == stored


def test_converting_imports_neither_numpy_nor_pydantic():
    program = """
import decimal, sys
from callwright.tools.rendering import render
render([{"a"}, decimal.Decimal(1), b"\\xff", object()])
assert not {"numpy", "pandas", "pydantic", "pydantic_core"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
