"""What a tool returns, as it arrives in the next request to the model."""

import base64
import io
import itertools
import json
import sqlite3
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support.faults import PROTOCOLS, play

from callwright import Media, events, tool
from callwright.testing import Call


def picture(colour):
    Image.new("RGB", (32, 32), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


FRONT, BACK = picture("red"), picture("blue")
FIRST, SECOND = ({"attached": number, "type": "image/png"} for number in (1, 2))
SALES = pd.DataFrame({"city": ["Wuxi", "Wuxi", "Lhasa"], "year": [24, 25, 25], "n": [1, 2, 3]})


@dataclass
class Chart:
    title: str
    png: bytes


def calling(function, wire=None):
    fetch = tool(function, name="fetch", description="Fetches.")
    return play([Call("fetch"), "Done."], wire, tools=[fetch])


def told(function):
    return json.loads(calling(function).told[0])


async def skus():
    yield "B7"
    yield "C2"


def cursor():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    return database.execute("select 'B7' as sku")


async def awaited():
    return {"skus": skus()}


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (skus, ["B7", "C2"]),
        (lambda: skus(), ["B7", "C2"]),
        (awaited, {"skus": ["B7", "C2"]}),
        (lambda: (2, [{"skus": skus()}]), [2, [{"skus": ["B7", "C2"]}]]),
        (lambda: cursor().fetchall(), [{"sku": "B7"}]),
        (lambda: cursor().fetchone(), {"sku": "B7"}),
        (cursor, [{"sku": "B7"}]),
        (lambda: {"rows": cursor()}, {"rows": [{"sku": "B7"}]}),
        (lambda: itertools.groupby("aab"), [["a", ["a", "a"]], ["b", ["b"]]]),
        (lambda: {"n": np.int64(3), "all": np.arange(1100)}, {"n": 3, "all": list(range(1100))}),
        (
            lambda: (np.float32(0.1), {"eye": np.eye(2, dtype=int)}),
            [0.1, {"eye": [[1, 0], [0, 1]]}],
        ),
    ],
)
def test_generators_rows_and_arrays_arrive_whole(function, expected):
    assert told(function) == expected


def test_the_tools_own_container_is_left_as_it_was():
    kept = {"skus": (generator := skus())}
    assert told(lambda: kept) == {"skus": ["B7", "C2"]}
    assert kept["skus"] is generator


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (pd.DataFrame({"n": range(100)}), [{"n": n} for n in range(100)]),
        ({"t": (pd.DataFrame({"x": np.float32([0.1])}),)}, {"t": [[{"x": 0.1}]]}),
        (pd.Series(range(100)), list(range(100))),
        (pd.Series({"a": 1}), {"a": 1}),
        (pd.Series([0.1, None], dtype="Float32"), [0.1, None]),
        (SALES.n, {"n": [1, 2, 3]}),
        (SALES.set_index("city").loc["Lhasa"], {"Lhasa": {"year": 25, "n": 3}}),
        (SALES.groupby("city").n.max(), [{"city": "Lhasa", "n": 3}, {"city": "Wuxi", "n": 2}]),
        (SALES[:1].groupby(["city", "year"]).size(), [{"city": "Wuxi", "year": 24, "value": 1}]),
        (
            SALES[:2].pivot(index="city", columns="year", values="n"),
            [{"city": "Wuxi", "year=24": 1, "year=25": 2}],
        ),
        (
            SALES[:2].groupby("city").agg({"n": ["min", "max"]}),
            [{"city": "Wuxi", "n,min": 1, "n,max": 2}],
        ),
        (
            pd.DataFrame({"n": [1]}, index=pd.to_datetime(["2025-01-02"])),
            [{"index": "2025-01-02T00:00:00", "n": 1}],
        ),
    ],
)
def test_frames_and_series_keep_every_value_and_label(value, expected):
    assert told(lambda: value) == expected


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (["front", FRONT, "back", bytearray(BACK)], "front\nback"),
        ({"front": FRONT, "back": Media.of(BACK, "image/png")}, {"front": FIRST, "back": SECOND}),
        ([("front", FRONT), ("back", memoryview(BACK))], [["front", FIRST], ["back", SECOND]]),
        ((FRONT, Chart("back", BACK)), {"title": "back", "png": SECOND}),
    ],
    ids=["list", "dict", "tuples", "dataclass"],
)
def test_pictures_are_shown_wherever_they_lie(protocol, value, expected):
    played = calling(lambda: value, {"protocol": protocol})
    text = expected if isinstance(expected, str) else json.dumps(expected, separators=(",", ":"))
    assert text in played.told[0] and "base64" not in played.told[0]
    body = json.dumps(played.bodies[-1])
    front, back = (body.index(base64.b64encode(data).decode()) for data in (FRONT, BACK))
    assert front < back


def test_other_bytes_and_pictures_beyond_twenty_stay_data():
    played = calling(lambda: {"hash": b"\xff\xfb\x01", "photos": [FRONT] * 21})
    (finished,) = played.of(events.CallFinished)
    assert len(finished.media) == 20
    assert finished.value["hash"] == {"base64": "//sB"}
    assert base64.b64decode(finished.value["photos"][20]["base64"]) == FRONT
