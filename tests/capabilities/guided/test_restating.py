"""A condition holds a side effect back in whatever words it is set, and nothing else does."""

import random

import pytest
from support.pets import effects

from callwright.capabilities.guided.provisos import cases_in
from callwright.capabilities.guided.restating import restated


@pytest.mark.parametrize(
    "prompt",
    [
        "Order 2 packs for 7284 should its kg be over 10.",
        "Should the kg of 7284 be over 10, order 2 packs.",
        "In the event that 7284's kg is over 10, order 2 packs.",
        "Order 2 packs for 7284 on condition that its kg is over 10.",
        "Assuming its kg is over 10, order 7284 2 packs.",
        "Order 2 packs for 7284, provided its kg is over 10.",
        "As long as 7284's kg is over 10, order 2 packs.",
        "Order 2 packs for 7284 so long as its kg is over 10.",
        "When 7284's kg is over 10, order 2 packs.",
        "Order 2 packs for 7284, but not when its kg is under 10.",
        "Order 2 packs for 7284 (only if its kg is over 10).",
        "Order 2 packs for 7284 — if its kg is over 10.",
        "Weigh 7284 and if it is over 10 order two packs.",
        "Order 2 packs for 7284 when its kg is 10 or more.",
        "Should pet 7284 weigh over 10, order 2 packs.",
        "Pet 7284. kg > 10 -> order 2 packs",
        "若 7284 超过 10 公斤，订购 2 盒。",
        "7284 若超過 10 公斤，請订购 2 盒。",
        "如 7284 超过 10 公斤，请订购 2 盒。",
        "一旦 7284 超过 10 公斤，就订购 2 盒。",
        "万一 7284 超过 10 公斤，订购 2 盒。",
        "给 7284 订购 2 盒，前提是超过 10 公斤。",
        "当 7284 超过 10 公斤时，订购 2 盒。",
    ],
)
def test_a_limit_that_the_list_leaves_out_is_tested(prompt):
    assert [effects(prompt, "order", kg=kg) for kg in (14, 9)] == [[2], []]


@pytest.mark.parametrize(
    "prompt",
    [
        "Should it be overdue, order 2 packs for 7284.",
        "In case of a relapse, order 2 packs for 7284.",
        "Order 2 packs for 7284, providing it's overdue.",
        "查一下 7284，没药就订购 2 盒。",
        "查一下 7284，过期了就订购 2 盒。",
        "查一下 7284，是老病号才订购 2 盒。",
        "7284 如已过期，请订购 2 盒。",
        "7284，如药品过期请订购 2 盒。",
        "7284 有处方才订购 2 盒。",
        "7284 过期了就订购 2 盒。",
        "看看 7284 有没有处方，有就订购 2 盒。",
        "7284，在有处方的情况下订购 2 盒。",
    ],
)
def test_a_condition_in_words_that_the_list_leaves_out_is_tested(prompt):
    assert [effects(prompt, "order", kg=1, is_overdue=x) for x in (True, False)] == [[2], []]


@pytest.mark.parametrize(
    "words",
    [
        "Order five with the provided code.",
        "Ann provided the receipt and it is valid, so refund her.",
        "The customer provided it yesterday. Refund A17.",
        "I'm assuming it is in stock, so order five.",
        "Book the room for as long as the course is running.",
        "Should the order be five or six?",
        "Ann should get a refund of 20.",
        "Tell Ann when the parcel is due.",
        'Text Ann: "Picnic at 3. Should it rain, we meet inside."',
        "Take the bins in, in case it rains.",
        "Order five (if you can).",
        "Refund A17, it took as long as three weeks.",
        "Refund A17, it was damaged when it arrived over 2 weeks ago.",
        "通知小王气温低于5度时要开暖气",
        "如图所示，请退款。",
        "订若干个苹果。",
        "若曦的订单退款。",
        "转账三万一给小王。",
        "按 3 万一台订购。",
        "以防万一，把窗关上。",
        "告诉小王明天开会，如有问题请联系我。",
        "通知小王明天开会，如不能参加请回复。",
        "给小王发短信：明天开会，若下雨就改到室内。",
        "如下订单请退款：A17。",
        "会议超过2小时，订大会议室。",
        "有空就把门锁上。",
        "还有就是把门锁上。",
        "有个客人明天就到，给他订房。",
        "他是昨天才入职的，给他开个账号。",
        "查一下小王的邮箱，查到了就发给他。",
        "他没来就诊，取消预约。",
        "没想到这么快就卖完了，再订五个。",
    ],
)
def test_the_same_words_in_everyday_use_set_no_condition(words):
    assert cases_in(words, may_quote=True) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Order 7284 1 pack; if its kg is over 10, 3.",
        "Order 7284 1 pack. If its kg is over 10, order 3.",
        "Order 7284 1 pack, or 3 if its kg is over 10.",
        "Order 7284 1 pack (3 if its kg is over 10).",
        "Order 7284 1 pack. If it's over 10 make it 3.",
        "给 7284 订 1 盒，如果超过 10 公斤就订 3 盒。",
        "7284 订1盒，太重的话3盒。",
        "给 7284 订1盒，要是太重了改订3盒",
        "7284 正常订1盒，超重订3盒。",
    ],
)
def test_a_figure_that_replaces_another_needs_a_list_of_both_cases(prompt):
    one, three = "order_refill: 1", "order_refill: 3"
    both = ["if: kg > 10", three, "else", one]
    assert [effects(prompt, *both, kg=kg) for kg in (14, 9)] == [[3], [1]]
    for lines in ([one, "if: kg > 10", three], ["if: kg > 10", three], [three]):
        assert "如果……" in (said := effects(prompt, *lines, kg=14)) or "not sure" in said


def test_a_case_that_is_only_a_figure_is_for_the_tool_of_the_other():
    prompt = "Pet 7284. Order 3 packs if its kg is over 10, 1 if not."
    assert [effects(prompt, "order_refill: 3", kg=kg) for kg in (14, 9)] == [[3], [1]]


@pytest.mark.parametrize(
    ("prompt", "line", "done"),
    [
        ("告诉 7284 的主人，正常吃1片，发烧吃2片。", "tell", "tell"),
        ("Book 7284 a visit at 5 or 6 if possible.", "book", "book"),
    ],
)
def test_two_figures_in_a_message_or_a_courtesy_are_no_cases(prompt, line, done):
    assert effects(prompt, line, kg=9) == [done]


def test_a_figure_that_is_added_to_another_replaces_nothing():
    prompt = "Order 7284 1 pack. If its kg is over 10, order 3 more."
    assert effects(prompt, "order_refill: 1", "if: kg > 10", "order_refill: 3", kg=14) == [1, 3]


def test_restating_loses_no_figure():
    chance = random.Random(0)
    words = (
        "should it|provided|that|when|over|(|if|)|->|—|,|.|若|如|有|当|低于|时|的情况下|，|1|2|3"
    )
    for _ in range(500):
        text = chance.choice(["", " "]).join(chance.choices(words.split("|"), k=14))
        assert [*filter(str.isdigit, restated(text))] == [*filter(str.isdigit, text)], text
