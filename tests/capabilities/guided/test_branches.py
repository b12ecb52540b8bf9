"""Each side effect waits on the condition that the request sets for it, whatever the list says."""

import random
from itertools import product

import pytest
from support.guided import LOWS, Desk
from support.pets import effects


@pytest.mark.parametrize(
    "prompt",
    [
        "If 7284's kg is over 10, order 2 packs, otherwise book a visit.",
        "If 7284's kg is over 10 order 2 packs, otherwise book a visit.",
        "Order 2 packs for 7284 if its kg is over 10. If not, book a visit.",
        "If 7284's kg is over 10, order 2 packs. If it isn't, have the vet see it.",
        "Book 7284 a visit unless its kg is over 10. Otherwise order 2 packs.",
        "Order 2 packs for 7284 if its kg is over 10, book a visit if it isn't.",
        "Pet 7284:\n- if its kg is over 10, order 2 packs\n- otherwise book a visit",
        "7284 超過 10 公斤的話订购 2 盒，否則预约就诊。",
        "7284 超过 10 公斤就订购 2 盒，没超过就预约就诊。",
        "如果 7284 超过 10 公斤就订购 2 盒，否则预约就诊。",
    ],
)
@pytest.mark.parametrize(
    "lines",
    [
        ["if: kg > 10", "order", "else", "book"],
        ["order", "else", "book"],
        ["order", "book"],
        ["book", "order"],
        ["if: kg > 10", "book", "else", "order"],
        ["if: kg <= 10", "book", "else", "order"],
        ["if: kg < 10", "order", "else", "book"],
        ["if: kg > 1", "order", "else", "book"],
        ["if: kg > 10", "order", "if: kg > 1", "book"],
        ["order", "if: kg > 10", "book"],
    ],
)
def test_one_of_two_cases_is_taken(prompt, lines):
    assert [effects(prompt, *lines, kg=kg) for kg in (14, 10)] == [[2], ["book"]]


@pytest.mark.parametrize(
    "lines",
    [
        ["if: kg > 10", "order_refill: 3 packs", "else", "order_refill: 1 pack"],
        ["if: kg > 10", "order_refill: 1 pack", "else", "order_refill: 3 packs"],
        ["if: kg <= 10", "order_refill: 1 pack", "else", "order_refill: 3 packs"],
        ["order_refill: 3 packs or 1"],
    ],
)
def test_one_tool_in_both_cases_takes_the_values_of_each_from_the_request(lines):
    prompt = "If 7284's kg is over 10, order 3 packs, otherwise order 1."
    assert [effects(prompt, *lines, kg=kg) for kg in (14, 9)] == [[3], [1]]


@pytest.mark.parametrize("ending", ["", " Otherwise order 1."])
def test_only_the_first_of_several_tiers_is_taken(ending):
    prompt = f"If 7284's kg is over 20, order 3 packs. If it's over 10, order 2.{ending}"
    lines = ["if: kg > 20", "order", "if: kg > 10", "order", *["else", "order"] * bool(ending)]
    assert [effects(prompt, *lines, kg=kg) for kg in (25, 15, 5)] == [[3], [2], [1] * bool(ending)]


@pytest.mark.parametrize("second", [[], ["else"], ["if: age > 5"]])
@pytest.mark.parametrize(("age", "booked"), [(5, []), (2, ["book"])])
def test_two_conditions_about_different_things_are_each_tested(second, age, booked):
    prompt = f"If 7284's kg is over 10, order 2 packs. And if its age is over {age}, book a visit."
    lines = ["if: kg > 10", "order", *second, "book"]
    assert [effects(prompt, *lines, kg=kg) for kg in (14, 9)] == [[2, *booked], booked]


@pytest.mark.parametrize("test", [[], ["if: it is not overdue"]])
def test_a_condition_in_words_that_the_list_denies_is_taken_from_the_request(test):
    prompt = "If 7284 is overdue, order 3 packs, otherwise order 1."
    lines = [*test, "order_refill: 1 pack", "else", "order_refill: 3 packs"]
    assert [effects(prompt, *lines, kg=1, is_overdue=x) for x in (True, False)] == [[3], [1]]


@pytest.mark.parametrize(
    "prompt",
    [
        "If 7284's kg is over 10, order 2 packs. Either way, book a visit.",
        "If 7284's kg is over 10, order 2 packs. Book a visit regardless.",
        "Book 7284 a visit, and if its kg is over 10, order 2 packs.",
        "7284 超过 10 公斤就订购 2 盒。不管超没超，都预约就诊。",
        "给 7284 预约就诊，如果超过 10 公斤，再订购 2 盒。",
    ],
)
@pytest.mark.parametrize(
    "lines", [["if: kg > 10", "order", "book"], ["if: kg > 10", "book", "order"], ["book", "order"]]
)
def test_an_order_that_stands_either_way_is_carried_out(prompt, lines):
    assert [{*effects(prompt, *lines, kg=kg)} for kg in (14, 9)] == [{2, "book"}, {"book"}]


@pytest.mark.parametrize(
    "prompt",
    [
        "If 7284's kg is over 10, order 2 packs and book a visit.",
        "Order 2 packs for 7284 and book a visit, but only if its kg is over 10.",
        "Could you order 2 packs for 7284 and book a visit? Only if its kg is over 10, though.",
        "If 7284's kg is over 10, order 2 packs. Book a visit too.",
    ],
)
@pytest.mark.parametrize("lines", [["order", "book"], ["if: kg > 10", "book", "order"]])
def test_two_orders_may_wait_on_one_condition(prompt, lines):
    assert [{*effects(prompt, *lines, kg=kg)} for kg in (14, 9)] == [{2, "book"}, set()]


@pytest.mark.parametrize("lines", [["order"], ["if: kg > 10", "order"], ["order", "if: kg > 10"]])
def test_an_order_may_be_for_the_other_case_alone(lines):
    prompt = "If 7284's kg is over 10, that's fine. Otherwise order 2 packs."
    assert [effects(prompt, *lines, kg=kg) for kg in (14, 9)] == [[], [2]]


@pytest.mark.parametrize(
    "prompt",
    [
        "If 7284's kg is over 10, order 2 packs, unless its kg is over 20.",
        "If 7284's kg is over 10, order 2 packs. But if its kg is over 20, don't.",
        "Order 2 packs for 7284 if its kg is over 10 unless its kg is over 20.",
        "Order 2 packs for 7284 if its kg is over 10, except if its kg is over 20.",
        "7284 超过 10 公斤就订购 2 盒，不过要是超过 20 公斤就别订了。",
    ],
)
def test_an_exception_holds_an_order_back(prompt):
    assert [effects(prompt, "if: kg > 10", "order", kg=kg) for kg in (9, 14, 25)] == [[], [2], []]


def test_a_limit_is_reached_or_passed_as_the_request_says():
    prompt = "If 7284's kg is at least 10, order 2 packs."
    assert effects(prompt, "if: kg > 10", "order", kg=10) == [2]


@pytest.mark.parametrize(
    ("prompt", "is_sent"),
    [
        ("Send a note to the owner of 7284 if its kg is over 10.", False),
        ("Send 7284's owner a warning unless its kg is under 10.", False),
        ("Tell the owner of 7284 to ring if its kg is over 10.", True),
        ("Send the owner of 7284 a note: ring if its kg is over 10.", True),
        ("Ask the owner of 7284 if its kg is over 10.", True),
    ],
)
def test_an_if_is_a_condition_unless_a_message_has_begun(prompt, is_sent):
    assert effects(prompt, "tell", kg=9) == ["tell"] * is_sent


def test_two_cases_with_no_condition_to_be_found_are_put_to_the_user():
    said = effects("7284: heavy, order 2 packs, else book it.", "order", "else", "book", kg=9)
    assert said.startswith("I am not sure what to do in which case.")


@pytest.mark.parametrize(
    "prompt",
    [
        "If 7284's kg is over 10, order 2 packs and tell the owner to come anyway.",
        "If 7284's kg is over 10, order 2 packs. Tell the owner we're open anyway.",
        "If 7284's kg is over 10, order 2 packs, otherwise it will run out, and tell the owner.",
        "如果 7284 超过 10 公斤就订购 2 盒，不然药会不够，再告诉主人。",
        "如果 7284 超过 10 公斤就订购 2 盒。反正不贵，订了就告诉主人一声。",
    ],
)
def test_a_reason_or_a_message_frees_nothing_from_its_condition(prompt):
    lines = ["if: kg > 10", "order", "tell"]
    assert [effects(prompt, *lines, kg=kg) for kg in (14, 9)] == [[2, "tell"], []]


def test_tiers_that_only_the_list_marks_rule_each_other_out():
    lines = ["if: kg > 20", "order_refill: 3 packs", "if: kg > 10", "order_refill: 1 pack"]
    prompt = "7284 超过20公斤订3盒，超过10公斤订1盒。"
    assert [effects(prompt, *lines, kg=kg) for kg in (25, 15, 5)] == [[3], [1], []]


def test_a_chinese_message_may_open_with_an_if():
    assert effects("告诉 7284 的主人，如果超过 10 公斤就来复查。", "tell", kg=9) == ["tell"]


def test_any_request_and_list_end_in_an_answer_with_no_side_effect_made_twice():
    chance = random.Random(0)
    words = (
        "if|If|unless|kg is over 10|it|order 2 packs|book a visit|otherwise|anyway|either way|not"
    )
    words += "|then|but|,|,|.|.|?|如果|超过10|就|订购|否则|除非|不管|的话|，|。"
    lines = ["if: kg > 10", "if: it is overdue", "else", "order", "book"]
    for _ in range(150):
        prompt = " ".join(["7284 2", *chance.choices(words.split("|"), k=12)]).replace(" ,", ",")
        done = effects(prompt.replace(" .", "."), *chance.choices(lines, k=4), "book", kg=14)
        assert isinstance(done, str) or len(done) == len(set(done)), prompt


def test_a_stricter_tier_that_comes_later_replaces_the_same_order_and_adds_to_another():
    prompt = "If 7284's kg is over 10, order 1 pack. If it's over 20, "
    lines = ["if: kg > 10", "order_refill: 1 pack", "if: kg > 20"]
    same = [effects(prompt + "order 3.", *lines, "order", kg=kg) for kg in (25, 15, 5)]
    assert same == [[3], [1], []]
    assert effects(prompt + "book a visit.", *lines, "book", kg=25) == [1, "book"]


@pytest.mark.parametrize(
    "prompt",
    [
        "If 7284's kg is over 10, get it 2 packs. Either way, tell me about the order.",
        "If 7284's kg is over 10, get it 2 packs. Otherwise tell me about the order.",
        "About the order for 7284. If its kg is over 10, get it 2 packs then book a visit.",
    ],
)
def test_a_noun_frees_nothing_from_its_condition(prompt):
    done = effects(prompt, "if: kg > 10", "order", *["book"] * ("book" in prompt), kg=9)
    assert done == [] or done.startswith("I am not sure")


@pytest.mark.parametrize(
    ("words", "listed", "done"),
    [
        ("kg is over 10 and it is overdue", "kg > 10 and overdue", [[], [], [], [2]]),
        ("kg is over 10 and it is overdue", "kg > 10", [[], [], [], [2]]),
        ("kg is over 10 or it is overdue", "overdue or kg > 10", [[], [2], [2], [2]]),
        ("kg is between 10 and 20", "10 <= kg <= 20", [[], [], [2], [2]]),
    ],
)
def test_each_part_of_a_joined_condition_counts(words, listed, done):
    prompt, pets = f"If 7284's {words}, order 2 packs.", product((9, 14), (False, True))
    assert [effects(prompt, f"if: {listed}", "order", kg=k, is_overdue=x) for k, x in pets] == done


@pytest.mark.parametrize(
    "prompt",
    [
        "Order 7284 1 pack if its kg is under 5, 2 if under 10, and 3 otherwise.",
        "7284 如果 5 公斤以内订 1 盒，5 到 10 公斤订 2 盒，再重订 3 盒。",
    ],
)
def test_a_right_list_of_three_cases_is_not_spoilt(prompt):
    one, two, three = (f"order_refill: {count}" for count in (1, 2, 3))
    lines = ["if: kg < 5", one, "else", "if: kg < 10", two, "else", three]
    assert [effects(prompt, *lines, kg=kg) for kg in (2, 7, 12)] == [[1], [2], [3]]


def test_an_order_in_place_of_another_follows_a_list_of_two_cases_or_goes_back_to_the_user():
    prompt = "Book 7284 a visit, or if its kg is over 10, order 2 packs instead."
    lines = ["if: kg > 10", "order", "else", "book"]
    assert [effects(prompt, *lines, kg=kg) for kg in (14, 9)] == [[2], ["book"]]
    for lines in (["book", "if: kg > 10", "order"], ["book"]):
        assert effects(prompt, *lines, kg=14).startswith("I am not sure")


@pytest.mark.parametrize(("first", "second"), [("Oslo", "Rome"), ("Rome", "Oslo")])
def test_a_condition_is_tested_for_each_thing_that_the_list_tests_it_for(first, second):
    desk, ids, script = Desk(), {"Oslo": "A1", "Rome": "A2"}, []
    lines = [f"get_weather: {x}\nif: low < 0\nrefund: {ids[x]} 5" for x in (first, second)]
    for city in (first, second):
        script += [{"city": city}, *[{"value": LOWS[city]}] * (city == second)]
        script += [{"order_id": "A1", "amount": 5}] * (city == "Oslo")
    prompt = f"If {first} is below 0, refund {ids[first]} 5. Same for {second} and {ids[second]}."
    desk.run(prompt, "\n".join(["Wanted: refund", *lines]), *script, "Ok.")
    assert desk.paid == [("A1", 5)]


def test_what_the_model_makes_up_for_the_other_case_is_done_in_neither():
    prompt, lines = (
        "If 7284's kg is over 10, order 2 packs.",
        ["if: kg > 10", "order", "else", "book"],
    )
    assert [effects(prompt, *lines, kg=kg) for kg in (14, 9)] == [[2], []]


@pytest.mark.parametrize("later", ["it works", "its age is over 1"])
def test_a_later_if_does_not_get_round_an_only_if(later):
    prompt = f"7284 may have more, but only if its kg is over 10. Order 2 packs if {later}."
    assert [effects(prompt, "order", kg=kg, is_overdue=True) for kg in (14, 9)] == [[2], []]


def test_a_figure_that_the_list_makes_up_for_a_condition_in_words_is_not_compared():
    assert effects("If 7284 is overdue, order 2 packs.", "if: kg != 17", "order", kg=9) == []
