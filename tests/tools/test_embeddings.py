import json

import pytest

from callwright import Knowledge
from callwright.errors import ConfigError
from callwright.tools.embeddings import LocalEmbedder
from callwright.tools.search import ToolIndex

# Model-labelled: a tool's name, its description, and a Chinese question that needs it.
CASES = [
    ("get_weather", "Get the weather forecast for a city.", "北京明天会下雨吗？"),
    ("send_email", "Send an email to a recipient.", "给王经理发一封邮件"),
    ("refund_order", "Refund a customer's order.", "这件衣服我不要了，请退款"),
    ("search_flights", "Find flights between two airports.", "查一下上海到东京的机票"),
    ("book_hotel", "Reserve a hotel room.", "帮我订一间周五的酒店"),
    ("stock_price", "Look up the latest price of a stock.", "茅台的股价是多少"),
    ("convert_currency", "Convert money at today's exchange rate.", "一百美元能换多少人民币"),
    ("create_event", "Add a meeting to the calendar.", "安排下周一上午开会"),
    ("translate", "Translate text into another language.", "把这句话翻译成法语"),
    ("track_parcel", "Show where a shipped package is now.", "我的快递到哪里了"),
    ("play_music", "Play a song or an album.", "放一首周杰伦的歌"),
    ("delete_file", "Remove a file from the disk.", "删掉那个旧文件"),
]


@pytest.fixture(scope="module")
def embedder():
    return LocalEmbedder()


@pytest.mark.real_model
def test_chinese_questions_find_english_descriptions(embedder):
    tools = [{"name": name, "description": description} for name, description, _ in CASES]
    index = ToolIndex(tools, embedder)
    found = [tools[index.search(question, 1)[0]]["name"] for _, _, question in CASES]
    assert found == [name for name, _, _ in CASES]


@pytest.mark.real_model
def test_agrees_with_the_reference_implementation(embedder):
    # The same model run by transformers on PyTorch, in float32.
    expected = [0.02209, 0.06075, -0.01062, 0.05706]
    assert embedder(["北京明天会下雨吗？"])[0][:4] == pytest.approx(expected, abs=5e-4)


@pytest.mark.real_model
def test_any_text_becomes_a_unit_vector(embedder):
    vectors = embedder(["", "天气 " * 5000, "half a pair \ud83d", "\x00"])
    assert [sum(x * x for x in vector) for vector in vectors] == pytest.approx([1] * 4, abs=1e-4)


@pytest.mark.real_model
@pytest.mark.parametrize("question", ["宾馆能报多少钱", "How much can I claim for a hotel?"])
def test_knowledge_finds_a_passage_that_shares_no_word(embedder, tmp_path, question):
    rules = [
        "住宿费每晚不超过五百元。",
        "年假为十五天。",
        "访客须在前台登记。",
        "工资每月十日发放。",
    ]
    for number, text in enumerate(rules):
        (tmp_path / f"{number}.txt").write_text(text, encoding="utf-8")
    assert Knowledge(tmp_path, ":memory:", embedder=embedder).search(question)[0].text == rules[0]


def test_loads_on_first_use_and_names_the_missing_file(tmp_path):
    embedder = LocalEmbedder(str(tmp_path))
    with pytest.raises(ConfigError, match=r"config\.json"):
        embedder(["hello"])


def test_another_architecture_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "mpnet", "hidden_act": "gelu"}))
    with pytest.raises(ConfigError, match=r"mpnet.*not bert"):
        LocalEmbedder(str(tmp_path))(["hello"])


def test_one_string_is_not_embedded_letter_by_letter(embedder):
    with pytest.raises(ConfigError, match="list of texts"):
        embedder("hello")
