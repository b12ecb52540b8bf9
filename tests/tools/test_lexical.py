import random

import pytest

from callwright.tools.lexical import TextIndex


def found(documents, query, limit=10):
    return [position for position, _ in TextIndex(documents).search(query, limit)]


@pytest.mark.parametrize(
    ("document", "query"),
    [
        ("get_stock_price", "stock"),
        ("getStockPrice", "STOCK"),
        ("parseHTTPResponse", "http"),
        ("listURLs", "url"),
        ("GitHub", "github"),
        ("sha256sum", "256"),
        ("查询城市的实时天气", "北京天气怎么样？"),
        ("生成PDF文件", "pdf"),
        ("ＰＤＦ", "pdf"),
        ("cafe\u0301", "Café"),
        ("날씨를 조회합니다", "날씨"),
        ("Прогноз погоды", "прогноз"),
        ("cities", "city"),
        ("shipped", "shipping"),
        ("addresses", "address"),
        ("translation", "translate"),
    ],
)
def test_finds_a_word_however_it_is_written(document, query):
    assert found(["send mail 发送邮件", document], query) == [1]


def test_rare_words_and_short_documents_rank_higher():
    assert found(["list orders", "list users", "refund money"], "list refund")[0] == 2
    assert found(["refund money slowly next week", "refund money"], "refund") == [1, 0]


def test_a_chinese_word_beats_its_scattered_characters():
    assert found(["海边上网", "上海地图"], "上海") == [1, 0]


def test_ties_keep_document_order():
    assert found(["mail"] * 5, "mail", limit=3) == [0, 1, 2]


@pytest.mark.parametrize("documents", [[], [""], ["the", "?"], ["what is the weather"]])
@pytest.mark.parametrize("query", ["", "?!", "what is the", "zebra"])
def test_nothing_in_common_finds_nothing(documents, query):
    assert found(documents, query) == []


def test_any_text_finds_itself_in_score_order():
    rng = random.Random(1)
    for _ in range(100):
        documents = [
            "".join(rng.choices("abXY_ 9天气的é\ud800\x00ß.😀", k=rng.randrange(30))) + "雨"
            for _ in range(8)
        ]
        hits = TextIndex(documents).search(documents[3], 8)
        scores = [score for _, score in hits]
        assert 3 in dict(hits)
        assert scores == sorted(scores, reverse=True)
        assert min(scores) > 0
