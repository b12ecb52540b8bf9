"""A side effect's options are the user's, and not the model's own idea."""

import pytest
from support.guided import BOTCHED, Desk, small

from callwright import Agent


def order(request, *script):
    made = []

    def order_part(code: str, express: bool = False):
        """Order a part."""
        made.append(express)

    model = small("Wanted: order_part\norder_part: P12", *script)
    result = Agent(model, tools=[order_part]).run(request)
    assert len(model.requests) == len(script) + 1
    return made, result, model


@pytest.mark.parametrize(
    ("request_", "answers", "express"),
    [
        ("Order P12.", ["No"], False),
        ("订购 P12，要加急。", ["Yes"], True),
        ("Order P12 by express.", [], True),
    ],
)
def test_an_option_is_on_only_if_the_request_implies_it(request_, answers, express):
    made, _, model = order(request_, {"code": "P12", "express": True}, *answers, "OK.")
    assert made == [express]
    assert not answers or "Wanted" not in str(model.requests[2].messages)


def test_a_chinese_user_is_told_in_chinese_what_is_missing():
    made, result, _ = order("那个零件，你给他弄一个。", {"code": None}, {"chinese": "零件编号"})
    assert not made and "请提供零件编号（code）" in result.text


def test_a_call_of_nulls_after_the_real_ones_is_left_out():
    desk, calls = Desk(), {"calls": [{"city": "Oslo"}, {"city": "Rome"}, {"city": None}]}
    desk.run(
        "Weather in Oslo and Rome?",
        "Wanted: get_weather\nget_weather: Oslo and Rome",
        BOTCHED,
        calls,
        "Ok",
    )
    assert desk.looked == ["Oslo", "Rome"]


def test_a_look_up_that_an_order_does_not_need_is_dropped_though_it_is_called_wanted():
    desk = Desk()
    steps = "Wanted: get_weather, refund\nget_weather: the weather\nrefund: 5 for A17"
    script = [steps, {"city": None}, {"order_id": "A17", "amount": 5}, "Refunded."]
    Agent(small(*script), tools=[desk.tools[1], desk.tools[3]]).run("Refund 5 for order A17.")
    assert desk.paid == [("A17", 5)]
