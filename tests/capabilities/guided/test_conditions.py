"""A side effect waits on the user's condition, however the request or the list words it."""

import pytest
from support.guided import BOTCHED, small

from callwright import Agent, ToolError

ORDER = {"pet_id": 7284, "packs": 2}
READ = "Wanted: order_refill\nget_record: pet 7284"
REFILL = "order_refill: two packs"


class Vet:
    def __init__(self):
        self.ordered = []

    def get_record(self, pet_id: int) -> dict:
        """Get a pet's record."""
        return {"kg": 14.2, "age": 3, "visits": "on Mondays", "jabs": "not overdue"}

    def get_plan(self, name: str) -> dict:
        """Get a health plan."""
        raise ToolError(f"No plan '{name}'.")

    def order_refill(self, pet_id: int, packs: int) -> str:
        """Order a pet's medicine."""
        self.ordered.append(packs)
        return "Ordered."

    def book_visit(self, pet_id: int) -> str:
        """Book a visit."""
        raise AssertionError

    def run(self, prompt, *script):
        tools = [self.get_record, self.get_plan, self.order_refill, self.book_visit]
        result = Agent(model := small(*script), tools=tools).run(prompt)
        assert len(model.requests) == len(script)
        self.asked = [request.messages[-1]["content"] for request in model.requests]
        return result


@pytest.fixture
def vet():
    return Vet()


@pytest.mark.parametrize("side", ["7284 号的体重", "7284's weight", "7284 weight", "7284", "25"])
def test_a_figure_that_opens_a_comparison_is_not_taken_for_the_value(vet, side):
    listed = f"{READ}\nif: {side} > 20 kg\n{REFILL}"
    result = vet.run("If pet 7284 is over 20 kg, order 2 packs.", listed, {"value": 14.2}, "No.")
    assert vet.ordered == [] and "14.2" in result.text


def test_a_figure_that_the_user_gave_is_compared_as_it_stands(vet):
    listed = f"{READ}\nif: 25 > 20\n{REFILL}"
    vet.run("Pet 7284 is 25 kg now. If that is over 20, order 2 packs.", listed, ORDER, "Done.")
    assert vet.ordered == [2]


@pytest.mark.parametrize(("limit", "holds"), [("100 以内", True), ("100 以上", False)])
def test_a_bare_limit_is_compared_with_a_result(vet, limit, holds):
    script = f"{READ}\n{REFILL}", "order_refill", {"value": 14.2}, *[ORDER] * holds, "好。"
    vet.run(f"7284 多重？{limit}的话续 2 盒。", *script)
    assert vet.ordered == [2] * holds


def test_a_limit_is_not_compared_with_itself(vet):
    script = f"{READ}\n{REFILL}", "order_refill", {"value": 20}, {"name": None}, {"value": 20}
    assert vet.run("7284 多重？20 以上的话续 2 盒。", *script).reason == "unfinished"
    assert vet.ordered == []


@pytest.mark.parametrize("said", ["yes", "no"])
@pytest.mark.parametrize(
    ("prompt", "question"),
    [
        ("Is 7284 overdue? If so, order 2 packs.", "this: Is 7284 overdue? Say"),
        ("Order 2 packs for 7284 if it is overdue.", "this: it is overdue? Say"),
        ("Is 7284 overdue? If not, order 2 packs.", '"Is 7284 overdue?" is no? Say'),
        ("Order 2 packs for 7284 unless it is overdue.", '"it is overdue" is no? Say'),
    ],
)
def test_a_condition_that_points_back_or_comes_last_is_kept(vet, prompt, question, said):
    holds = said == "yes"
    vet.run(prompt, f"{READ}\n{REFILL}", said, *[ORDER] * holds, "Ok.")
    assert ('answer "Is 7284 overdue?"' in vet.asked[-1]) == ("?" in prompt and not holds)
    assert vet.ordered == [2] * holds and question in vet.asked[1]


@pytest.mark.parametrize(("limit", "holds"), [(10, False), (20, True)])
def test_unless_turns_a_comparison_round(vet, limit, holds):
    script = f"{READ}\n{REFILL}", *[ORDER] * holds, "Ok."
    vet.run(f"Order 2 packs for 7284 unless its kg is over {limit}.", *script)
    assert vet.ordered == [2] * holds


@pytest.mark.parametrize(
    ("condition", "replies", "holds"),
    [
        ("day == monday", [{"value": "on Mondays"}], True),
        ("day != monday", [{"value": "on Mondays"}], False),
        ("jabs == overdue", [{"value": "not overdue"}, "no"], False),
        ("day != friday", ["no"], False),
    ],
)
def test_a_word_is_matched_by_code_and_a_no_is_never_turned_round(vet, condition, replies, holds):
    script = f"{READ}\nif: {condition}\n{REFILL}", *replies, *[ORDER] * holds, "Ok."
    vet.run(f"If {condition} for 7284, order 2 packs.", *script)
    assert vet.ordered == [2] * holds


@pytest.mark.parametrize("listed", ["", "if: kg > 10\n"])
@pytest.mark.parametrize(
    "prompt",
    [
        "Order 2 packs for 7284 unless kg is over 10.",
        "Don't order 2 packs for 7284 unless kg is under 10.",
        "If 7284's kg is over 10 do nothing, otherwise order 2 packs.",
    ],
)
def test_a_condition_with_a_not_in_it_is_read_from_the_request(vet, prompt, listed):
    assert "was not met" in vet.run(prompt, f"{READ}\n{listed}{REFILL}", "Ok.").text
    assert vet.ordered == []


def test_only_one_case_is_taken_though_the_list_has_no_if(vet):
    listed = f"Wanted: order_refill, book_visit\nget_record: 7284\n{REFILL}\nbook_visit: it"
    prompt = "If kg is over 10, order a refill of 2 packs for 7284, otherwise book a visit."
    vet.run(prompt, listed, ORDER, "Ok.")
    assert vet.ordered == [2]


@pytest.mark.parametrize("opinion", ["none", "book_visit"])
@pytest.mark.parametrize("prompt", ["7284 不要预约，看看就行", "Just look, and don't book 7284."])
def test_a_side_effect_that_the_user_rules_out_is_not_made(vet, prompt, opinion):
    listed = "Wanted: book_visit\nbook_visit: 7284"
    assert "book_visit" in vet.run(prompt, listed, opinion, "Ok.").text


def test_a_sum_that_is_listed_as_a_second_condition_holds_nothing_back(vet):
    listed = f"{READ}\nif: kg > 10\nif: packs = age - 1\n{REFILL}"
    vet.run("If 7284 is over 10 kg, order 2 packs.", listed, ORDER, "Ok.")
    assert vet.ordered == [2]


def test_a_limit_that_is_not_the_users_gives_way_to_theirs(vet):
    vet.run("If 7284's kg is over 20, order 2 packs.", f"{READ}\nif: kg > 2\n{REFILL}", "No.")
    assert vet.ordered == []


def test_a_condition_in_words_is_judged_on_the_results_that_worked_alone(vet):
    listed = f"{READ}\nget_plan: gold\nif: it is overdue\n{REFILL}"
    vet.run("If 7284, on gold, is overdue, order 2 packs.", listed, {"name": "gold"}, "no", "No.")
    assert vet.asked[2].startswith("get_record(7284) ->") and "gold" not in vet.asked[2]


@pytest.mark.parametrize(
    "script",
    [
        ["Wanted: book_visit\nget_record: 7284\nbook_visit: it", "book_visit"],
        ["Wanted: get_record\nget_record: 7284\nif", "book_visit", BOTCHED],
    ],
)
def test_a_side_effect_that_a_condition_only_rules_out_is_not_made(vet, script):
    result = vet.run("Get the record of 7284. If it is overdue, don't book it.", *script, "Ok.")
    assert result.status == "done"


def test_a_comparison_that_cannot_be_made_is_not_turned_into_a_yes(vet):
    prompt = "Order 2 packs for 7284 unless its age is before 2020-01-01."
    result = vet.run(prompt, f"{READ}\n{REFILL}", {"name": None})
    assert (result.reason, vet.ordered) == ("unfinished", [])


def test_a_condition_said_twice_has_no_other_case(vet):
    listed = f"{READ}\nif: it is overdue\n{REFILL}\nelse\n{REFILL}"
    vet.run("2 packs for 7284, only if it is overdue. Order them if it is.", listed, "no", "No.")
    assert vet.ordered == []


QUESTION = "Wanted: get_record\nget_record: pet 7284"


def test_a_list_that_stops_at_the_question_is_written_again_for_the_chosen_side_effect(vet):
    again = f"{READ}\nif: kg < 20\n{REFILL}"
    vet.run("7284 多重？不到 20 的话续 2 盒。", QUESTION, "order_refill", again, ORDER, "好。")
    assert vet.ordered == [2] and vet.asked[1].endswith("Message: 续 2 盒")


def test_a_condition_that_leads_to_no_side_effect_forces_none(vet):
    script = f"{QUESTION}\nif", "none", "none", BOTCHED, "It is 14.2 kg."
    assert vet.run("Get the record of 7284. If it is under 20, say so.", *script).text == script[-1]


@pytest.mark.parametrize("opinion", ["none", "book_visit", "order_refill"])
def test_a_side_effect_that_a_list_trails_off_into_needs_a_second_opinion(vet, opinion):
    agrees, opinions = opinion == "order_refill", [opinion] * (1 + (opinion != "none"))
    rest = [f"{READ}\n{REFILL}", ORDER] if agrees else [BOTCHED]
    vet.run("7284 续 2 盒", f"{QUESTION}\norder_refill", *opinions, *rest, "好。")
    assert vet.ordered == [2] * agrees


@pytest.mark.parametrize("joint", [" or", ", or"])
@pytest.mark.parametrize("said", ["yes", "no"])
def test_unless_this_or_that_needs_both_shown_not_to_hold(vet, said, joint):
    prompt = f"Order 2 packs for 7284 unless kg is over 20{joint} it is overdue."
    holds = said == "yes"
    vet.run(prompt, f"{READ}\n{REFILL}", said, *[ORDER] * holds, "Ok.")
    assert vet.ordered == [2] * holds and '"it is overdue" is no?' in vet.asked[1]


def test_a_wave_ends_a_clause(vet):
    vet.run("7284 要续药～已经欠费的话就订购 2 盒", f"{READ}\n{REFILL}", "no", "好。")
    assert vet.ordered == [] and "this: 已经欠费?" in vet.asked[1]


def test_a_list_that_trails_off_into_an_if_after_an_order_is_written_again(vet):
    script = f"{QUESTION}\nif", "order_refill", "order_refill", f"{READ}\n{REFILL}", ORDER, "Ok."
    vet.run("7284's record is low again, 2 more packs pls", *script)
    assert vet.ordered == [2]


def test_a_case_is_shown_in_the_characters_that_the_user_typed(vet):
    prompt = "7284 超過 10 公斤的話订购 2 盒給陳會來，否則订购 1 盒。"
    vet.run(prompt, f"{READ}\nif: kg > 10\n{REFILL}\nelse\n{REFILL}", ORDER, "好。")
    assert "陳會來)" in vet.asked[1] and "陳会来" not in vet.asked[1]


@pytest.mark.parametrize("said", ["yes", "no"])
@pytest.mark.parametrize(
    ("prompt", "condition"),
    [
        ("Look at 7284. Overdue? Then order 2 packs.", "Overdue"),
        ("Look at 7284. Not overdue? Order 2 packs.", "Not overdue"),
        ("7284 什么情况？过期了就订购 2 盒。", "过期了"),
    ],
)
def test_a_condition_may_be_put_as_a_question_or_with_no_if(vet, prompt, condition, said):
    holds = said == "yes"
    vet.run(prompt, f"{READ}\n{REFILL}", said, *[ORDER] * holds, "Ok.")
    assert vet.ordered == [2] * holds and f"this: {condition}?" in vet.asked[1]


def test_a_case_that_only_asks_to_be_told_gets_no_side_effect(vet):
    prompt = "If 7284 is over 10 kg, just tell me. If it is under 5 kg, get it 2 packs."
    listed = f"{READ}\nif: kg > 10\n{REFILL}\norder_refill: packs for it"
    vet.run(prompt, listed, *["none"] * 4, {"value": 14.2}, "It is 14.2 kg.")
    assert vet.ordered == []


@pytest.mark.parametrize("listed", ["the record is found", "pet_id = 7284", "查到了记录"])
def test_a_condition_of_the_models_own_does_not_stand_for_the_users(vet, listed):
    script = f"{READ}\nif: {listed}\n{REFILL}", "no", "It is not."
    vet.run("Look at 7284. If it's overdue, order 2 packs.", *script)
    assert vet.ordered == [] and "this: it's overdue?" in vet.asked[1]
