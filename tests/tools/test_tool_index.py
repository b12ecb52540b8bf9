import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from callwright.errors import ConfigError
from callwright.tools.search import ToolIndex, ToolSearch
from callwright.tools.tool import Tool
from callwright.tools.toolbox import ToolSet


def spec(name, description="", **properties):
    parameters = {"type": "object", "properties": properties}
    return {"name": name, "description": description, "parameters": parameters}


TOOLS = [
    spec("send_email", "Send a message to an address."),
    spec("getWeather", "Current conditions in a city."),
    spec("refund", "为订单办理退款。"),
]
TOPICS = (("email", "写信"), ("Weather", "下雨"), ("refund", "money"))


def by_topic(texts):
    return [[7 * any(word in text for word in topic) for topic in TOPICS] for text in texts]


@pytest.mark.parametrize(
    ("query", "expected"),
    [("email Bob", [0]), ("weather in Paris?", [1]), ("我要退款", [2]), ("hi", []), (" ", [])],
)
def test_returns_only_tools_that_match(query, expected):
    assert ToolIndex(TOOLS).search(query, 10) == expected


def test_name_outranks_description_which_outranks_parameters():
    tools = [spec("x", "y", invoice={}), spec("x", "invoice", y={}), spec("invoice", "x", y={})]
    assert ToolIndex(tools).search("invoice", 3) == [2, 1, 0]
    assert ToolIndex(tools).search("invoice", 1) == [2]


def test_an_exact_name_comes_first():
    tools = [spec("get_user_orders", "Get user. Get user."), spec("get_user", "x y z " * 30)]
    assert ToolIndex(tools).search("get user", 2) == [0, 1]
    assert ToolIndex(tools).search("get_user", 2) == [1, 0]


@pytest.mark.parametrize(
    "parameters",
    [
        {"properties": {"unit": {"enum": ["kelvin", 3, None]}}},
        {"properties": {"description": {"description": "In kelvin"}, "enum": True}},
        {"properties": {"x": {"anyOf": [{"items": {"properties": {"kelvin": {}}}}]}}},
        {"$defs": {"Unit": {"enum": ["kelvin"], "items": {"$ref": "#/$defs/Unit"}}}},
    ],
)
def test_searches_parameters_but_not_schema_syntax(parameters):
    index = ToolIndex([*TOOLS, {"name": "x", "description": None, "parameters": parameters}])
    assert index.search("kelvin", 10) == [3]
    assert index.search("type object properties", 10) == []


def test_an_embedder_finds_what_keywords_cannot():
    assert ToolIndex(TOOLS).search("明天下雨吗", 10) == []
    assert ToolIndex(TOOLS, by_topic).search("明天下雨吗", 10) == [1]
    assert ToolIndex(TOOLS[1:2], by_topic).search("明天下雨吗", 10) == [0]
    assert ToolIndex([], by_topic).search("明天下雨吗", 10) == []


def test_keywords_still_count_beside_an_embedder():
    assert ToolIndex(TOOLS, by_topic).search("下雨 address", 10) == [1, 0]
    assert ToolIndex(TOOLS, by_topic).search("address", 10) == [0]


def test_tools_are_embedded_once_and_long_queries_are_cut():
    batches = []
    index = ToolIndex(TOOLS, lambda texts: batches.append(texts) or by_topic(texts))
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(index.search, ["写信", "money " * 1000] * 5, [1] * 10))
    assert found == [[0], [2]] * 5
    assert [len(batch) for batch in batches] == [3] + [1] * 10
    assert max(len(batch[0]) for batch in batches) == 2000


@pytest.mark.parametrize(
    "returned",
    [None, [[1]], [1, 2, 3], [[1], [1], [1, 2]], [[]] * 3, [[float("nan")]] * 3, {"data": []}],
)
def test_a_broken_embedder_is_named(returned):
    with pytest.raises(ConfigError, match=r"embedder must .* one list"):
        ToolIndex(TOOLS, lambda texts: returned)


def test_vectors_that_change_length_are_refused():
    index = ToolIndex(TOOLS, lambda texts: [[1] * len(texts) for _ in texts])
    with pytest.raises(ConfigError, match="one model for both"):
        index.search("mail", 1)


@pytest.mark.parametrize(
    "setting", [{"above": -1}, {"offer": 0}, {"offer": "5"}, {"embedder": "e5"}, {"embedder": list}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ConfigError, match=next(iter(setting))):
        ToolSearch(**setting)


def test_keywords_need_no_extra_and_embedders_name_theirs():
    program = """
import sys
sys.modules.update(numpy=None, ml_dtypes=None, tokenizers=None, huggingface_hub=None)
from callwright.errors import MissingExtra
from callwright.tools.embeddings import LocalEmbedder
from callwright.tools.search import ToolIndex
tools = [{"name": "send_mail"}]
print(ToolIndex(tools).search("mail", 1))
for use in (lambda: ToolIndex(tools, len), lambda: LocalEmbedder()(["x"])):
    try:
        use()
    except MissingExtra as error:
        print(error)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.startswith("[0]")
    assert output.count(".[embeddings]") == 2


@pytest.mark.parametrize(("words", "count"), [(10, 10), (2400, 2), (9000, 1)])
def test_the_finds_of_one_search_share_an_allowance_of_tokens(words, count):
    about = "Refund an order. " + "and " * words
    tools = [Tool(lambda: "", name=f"refund_{n}", description=about) for n in range(12)]
    assert len(asyncio.run(ToolSet(tools, ()).search("refund", 10, None))) == count
