"""Each test plays one of the things that a real small model was seen to write."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import pytest
from support.guided import BOTCHED, Desk, small

from callwright import Agent, ToolError, events
from callwright.testing import Reply
from callwright.tools.tool import Tool

TELL = "Wanted: send_email\nfind_person: Ann Lee's email\nsend_email: tell Ann Lee that it is late"
LATE = {"body": "It is late."}
ANN = [("al7@example.com", "It is late.")]


@pytest.fixture
def desk():
    return Desk()


def unfinished(result):
    assert (result.status, result.reason) == ("stopped", "unfinished")
    return result.text


def test_a_chain_and_each_request_extends_the_last(desk):
    result = desk.run("Tell Ann Lee that it is late.", TELL, LATE, "I told her.")
    assert (result.status, result.text, desk.sent) == ("done", "I told her.", ANN)
    assert result.usage.steps == 3
    for first, then in pairwise(request.messages for request in desk.model.requests):
        assert then[: len(first)] == first
    assert not any(request.tools for request in desk.model.requests)


def test_a_blank_for_the_senders_name_is_cut(desk):
    signed = {"body": "It is late. Best regards,\n[Your Name]"}
    desk.run("Tell Ann Lee that it is late.", TELL, signed, "I told her.")
    assert desk.sent == ANN


def test_two_tasks_share_all_but_the_request(desk):
    agent = desk.agent(*["Wanted: none", "Hello."] * 2)
    assert [agent.run(prompt).text for prompt in ("Hi", "你好")] == ["Hello."] * 2
    first, _, second, plain = (request.messages for request in desk.model.requests)
    assert first[:-1] == second[:-1]
    assert first[-1]["content"].removesuffix("Hi") == second[-1]["content"].removesuffix("你好")
    assert plain == [{"role": "user", "content": "你好"}]


def test_a_look_up_that_the_list_lacks_is_added(desk):
    plan = "Wanted: send_email\nsend_email: 告诉王芳"
    desk.run("给王芳发邮件，说迟到了", plan, {"name": "王芳"}, {"body": "迟到了"}, "已发送。")
    assert desk.sent == [("wf9@example.com", "迟到了")]
    names = desk.model.requests[1].body["response_format"]["json_schema"]["schema"]
    assert "王芳" in names["properties"]["name"]["anyOf"][0]["enum"]


@pytest.mark.parametrize(
    ("prompt", "name", "address"),
    [
        ("Email Ann Lee's manager that it is late.", "Ann Lee", "br2@example.com"),
        ("Tell Ann Lee her manager is late.", "Ann Lee", "al7@example.com"),
        ("Tell Bob Ray that Ann Lee is late.", "Ann Lee", "br2@example.com"),
        ("给王芳的上级发邮件，说迟到了", "王芳", "lm3@example.com"),
        ("告诉王芳她的上级迟到了", "王芳", "wf9@example.com"),
    ],
)
def test_the_recipient_is_the_one_that_was_meant(desk, prompt, name, address):
    plan = f"Wanted: send_email\nfind_person: {name}\nsend_email: {prompt}"
    desk.run(prompt, plan, LATE, "Done.")
    assert desk.sent == [(address, "It is late.")]


def test_a_suggested_spelling_is_taken_and_a_choice_is_left_to_the_user(desk):
    desk.run("Tell Anne Lee that it is late.", TELL.replace("Ann", "Anne"), LATE, "Done.")
    assert desk.sent == ANN
    result = desk.run("Tell Ray it is late.", TELL.replace("Ann Lee", "Ray"), {"name": "Ray"})
    assert "Bob Ray or Al Ray" in unfinished(result) and desk.sent == ANN


@pytest.mark.parametrize(
    ("city", "condition", "sends"),
    [
        ("Oslo", "low < 0", True),
        ("Oslo", "low < -7", False),
        ("Oslo", "low <= -7°C", True),
        ("Rome", "low < 0", False),
        ("Rome", "low > 10 and high < 15", False),
        ("Rome", "low > 20 or high > 15", True),
        ("Rome", "low < high", True),
    ],
)
def test_a_comparison_is_computed(desk, city, condition, sends):
    plan = f"Wanted: send_email\nget_weather: {city}\nif: {condition}\nsend_email: warn a@b.example"
    script = [plan, {"city": city}, *[{"to": "a@b.example"} | LATE] * sends, "I sent the email."]
    result = desk.run(f"If {condition} in {city}, warn a@b.example.", *script)
    assert (result.status, len(desk.sent)) == ("done", sends)
    assert ("I sent" in result.text, "did not run send_email" in result.text) == (sends, not sends)


def test_a_condition_in_words_is_rewritten_and_a_value_from_nowhere_decides_nothing(desk):
    plan = "Wanted: send_email\nget_weather: Oslo\nif: below freezing\nsend_email: a@b.example"
    start = ["If Oslo is below zero, warn a@b.example.", plan, {"city": "Oslo"}, "temperature < 0"]
    lost = desk.run(*start, {"value": 7}, {"name": None}, {"value": None})
    assert "Not done: send_email" in unfinished(lost) and desk.sent == []
    result = desk.run(*start, {"value": -7}, {"to": "a@b.example"} | LATE, "Done.")
    assert len(desk.sent) == 1 and "temperature = -7" in result.text


@pytest.mark.parametrize(("rest", "paid"), [("", []), (" Otherwise refund A1 5.", [("A1", 5)])])
def test_the_other_case_is_taken_only_if_the_user_gave_one(desk, rest, paid):
    plan = "Wanted: refund\nget_weather: Rome\nif: low < 0\nrefund: 9\nelse\nrefund: 5"
    fill = [{"order_id": "A1", "amount": 5}] * len(paid)
    desk.run(
        f"If Rome is frozen, refund A1 9.{rest}", plan, {"city": "Rome"}, *fill, "Rome is mild."
    )
    assert desk.paid == paid


def test_calls_that_need_nothing_of_each_other_are_one_turn(desk):
    one_line = [
        "Wanted: get_weather\nget_weather: Oslo and Rome",
        {"calls": [{"city": "Oslo"}, {"city": "Rome"}]},
    ]
    two_lines = [
        "Wanted: get_weather\nget_weather: Oslo\nget_weather: Rome",
        {"city": "Oslo"},
        {"city": "Rome"},
    ]
    for plan, *script in (one_line, two_lines):
        result = desk.run(
            "The weather in Oslo and Rome?", plan, BOTCHED, *script, "Cold, and mild."
        )
        assert [len(m["tool_calls"]) for m in result.messages if "tool_calls" in m] == [2]


def test_a_named_day_is_worked_out(desk):
    script = ["Wanted: get_weather\nget_weather: 北京", {"city": "北京"}, "0度。"]
    desk.run("北京下周三冷吗？", *script, instructions="今天是 2026年1月13日。")
    assert desk.looked == [("北京", "2026-01-21")]


def test_a_side_effect_that_was_not_wanted_or_is_listed_again_is_not_made(desk):
    plan = f"{TELL}\nrefund: as an apology\nsend_email: tell Ann Lee again"
    desk.run("Tell Ann Lee that it is late.", plan, LATE, {"body": "Late."}, "Done.")
    assert (desk.sent, desk.paid) == (ANN, [])


def test_a_message_that_the_list_overlooked_is_sent(desk):
    first = "Wanted: find_person\nfind_person: Ann Lee"
    desk.run("Email Ann Lee that it is late.", first, TELL, LATE, "Done.")
    assert desk.sent == ANN
    for question in ("Did I send Ann Lee a mail?", "Don't email Ann Lee, just find her."):
        desk.run(question, first, "She is in Oslo.")
    assert desk.sent == ANN


@pytest.mark.parametrize(
    ("written", "lacking"),
    [
        ({"order_id": "A1", "amount": 25}, "amount"),
        ({"order_id": "A1", "amount": None}, "amount"),
        ({"order_id": "A2", "amount": 1}, "order id"),
        ({"order_id": "A1", "amount": 1}, "amount"),
    ],
)
def test_a_value_that_nobody_gave_is_asked_of_the_user(desk, written, lacking):
    desk.tools = desk.tools[-1:]
    text = unfinished(desk.run("Refund order A1.", "Wanted: refund\nrefund: A1", written))
    assert f"tell me the {lacking}" in text and desk.paid == []


@pytest.mark.parametrize(("prompt", "amount"), [("Refund A1 a dozen.", 12), ("给A1退款十五元", 15)])
def test_a_value_may_be_reworded(desk, prompt, amount):
    desk.run(prompt, "Wanted: refund\nrefund: A1", {"order_id": "A1", "amount": amount}, "OK")
    assert desk.paid == [("A1", amount)]


def test_a_refused_amount_is_not_replaced_by_another(desk):
    tries = ({"order_id": "A1", "amount": amount} for amount in (80, 50))
    text = unfinished(desk.run("Refund A1 80.", "Wanted: refund\nrefund: A1", *tries))
    assert "50 at most" in text and "Not done: refund" in text and desk.paid == []


def test_a_failed_effect_is_reported_by_code_in_the_users_language(desk):
    desk.trouble.append(ToolError("邮箱已满"))
    plan = "Wanted: send_email\nfind_person: 王芳\nsend_email: 告诉王芳"
    text = unfinished(desk.run("告诉王芳迟到了", plan, {"body": "迟到了"}))
    assert "邮箱已满" in text and "未执行：send_email" in text


def test_a_passing_failure_is_tried_once_more_and_an_unknown_outcome_never(desk):
    desk.trouble.append(ToolError("The server is busy."))
    desk.run("Tell Ann Lee that it is late.", TELL, LATE, "Done.")
    assert desk.sent == ANN
    desk.trouble.append(TimeoutError("The server is busy."))
    text = unfinished(desk.run("Tell Ann Lee that it is late.", TELL, LATE))
    assert "may or may not" in text and "Not done" not in text and desk.sent == ANN


def test_no_message_goes_without_the_fact_that_it_was_for(desk):
    desk.tools = desk.tools[1:3]
    plan = "Wanted: send_email\nget_weather: Atlantis\nsend_email: the weather"
    result = desk.run("Mail Atlantis's weather to a@b.example.", plan, {"city": "Atlantis"})
    assert "No city 'Atlantis'" in unfinished(result) and desk.sent == []


@pytest.mark.parametrize("claim", ["I've booked your flight.", "好的，我已为您预订了机票。"])
def test_a_claim_with_nothing_behind_it_is_taken_back(desk, claim):
    *seen, ended = desk.agent("Wanted: none", claim).stream("Book me a flight.")
    assert "could not do this" in unfinished(ended.result)
    kinds = [type(event) for event in seen if isinstance(event, events.TextDelta | events.Retrying)]
    assert kinds.index(events.Retrying) > kinds.index(events.TextDelta)


def test_a_claim_beyond_what_was_done_is_cut(desk):
    answer = "I refunded it. I have notified the customer."
    script = ["Wanted: refund\nrefund: A1", {"order_id": "A1", "amount": 5}, answer]
    result = desk.run("Refund A1 5.", *script)
    assert result.status == "done" and "notified" not in result.text and "refunded" in result.text


def test_a_task_made_up_from_small_talk_is_dropped(desk):
    desk.tools = desk.tools[2:]
    result = desk.run(
        "谢谢，明天见！", "Wanted: send_email\nsend_email: 感谢", "action", "明天见！"
    )
    assert (result.status, result.text) == ("done", "明天见！")


@pytest.mark.parametrize("prompt", ["The plants need water.", "给花盆浇点水"])
def test_an_order_with_no_known_verb_is_not_taken_for_small_talk(prompt):
    def water_plants(zone_id: int) -> str:
        """给花盆浇水。"""
        raise AssertionError

    model = small("Wanted: water_plants\nwater_plants: go", BOTCHED, "区域编号")
    result = Agent(model, tools=[water_plants]).run(prompt)
    assert (result.status, result.reason) == ("stopped", "unfinished") and "zone id" in result.text


@pytest.mark.parametrize("purpose", ["not needed", "None.", "colleague details"])
def test_a_look_up_that_serves_nothing_is_not_made(desk, purpose):
    plan = f"Wanted: get_weather\nfind_person: {purpose}\nget_weather: Oslo"
    assert (
        desk.run("Is it cold in Oslo?", plan, "Yes", BOTCHED, {"city": "Oslo"}, "Yes.").status
        == "done"
    )
    assert desk.looked == ["Oslo"]


@pytest.mark.parametrize(("unit", "calls"), [("kg", 1), ("lb", 2)])
def test_a_look_up_is_not_made_again_with_its_default_spelt_out(unit, calls):
    made = []

    def get_weight(item: str, unit: Annotated[str | None, "Default is 'kg'."] = None) -> int:
        made.append(unit)
        return 3

    plan = "Wanted: get_weight\nget_weight: box\nget_weight: weight of the box"
    model = small(plan, {"item": "box"}, {"item": "box", "unit": unit}, {"item": "box"}, "3.")
    Agent(model, tools=[get_weight]).run("How heavy is the box, also in lb?")
    assert len(made) == calls


@pytest.mark.parametrize(
    ("lines", "radii", "made"),
    [
        (["each circle", "the first, 5m", "the second, 10m"], [5, 5, 10], [5, 10]),
        (["5m", "3.14 * 5^2 = 78.5"], [5], [5]),
    ],
)
def test_a_line_that_repeats_a_look_up_holds_up_no_other(lines, radii, made):
    def get_area(radius: int) -> int:
        return 1

    plan = "\n".join(["Wanted: get_area", *(f"get_area: {line}" for line in lines)])
    model = small(plan, BOTCHED, *({"radius": radius} for radius in radii), "Done.")
    result = Agent(model, tools=[get_area]).run("What is the area at a radius of 5m, and of 10m?")
    calls = result.messages[1]["tool_calls"]
    assert [call["function"]["arguments"] for call in calls] == [f'{{"radius":{n}}}' for n in made]


def test_an_answer_does_not_open_with_a_blank_line():
    assert Agent(small("\n\nHello.")).run("Hi").text == "Hello."


def test_a_list_is_read_without_a_grammar_and_names_may_be_odd():
    odd = Tool(lambda **arguments: 3, name="math.add-up", parameters={"properties": {"from": {}}})
    listed = "Sure!\n```\n**Wanted:** math_add_up\n1. `math_add_up`: the sum\n```"
    model = small(listed, 'Here:\n```json\n{"from": "1+2"}\n```', "3")
    started = (e for e in Agent(model, tools=[odd]).stream("1+2?") if type(e) is events.CallStarted)
    assert [(e.name, e.arguments) for e in started] == [("math.add-up", {"from": "1+2"})]


def test_a_condition_that_the_list_left_out_still_holds_the_effect_back(desk):
    plan = "Wanted: refund\nget_weather: Rome\nrefund: A1"
    script = [plan, {"city": "Rome"}, "low < 0", "It is mild."]
    assert "did not run refund" in desk.run("If Rome is below freezing, refund A1 5.", *script).text
    assert desk.paid == []


def test_each_failure_of_several_calls_counts(desk):
    desk.trouble += [ToolError("Mailbox full."), ToolError("The server is busy.")]
    calls = [{"to": f"{name}@b.example"} | LATE for name in "ab"]
    plan = "Wanted: send_email\nsend_email: a@b.example and b@b.example"
    text = unfinished(
        desk.run("Tell a@b.example and b@b.example it is late.", plan, {"calls": calls})
    )
    assert len(desk.sent) == 1 and "Mailbox full" in text and "Done: send_email" in text


def test_a_question_that_is_answered_in_part_says_both(desk):
    desk.tools = desk.tools[1:2]
    cities = {"calls": [{"city": "Oslo"}, {"city": "Atlantis"}]}
    script = [
        "Wanted: get_weather\nget_weather: Oslo and Atlantis",
        BOTCHED,
        cities,
        "Oslo is cold.",
    ]
    text = unfinished(desk.run("The weather in Oslo and Atlantis?", *script))
    assert "Oslo is cold." in text and "No city 'Atlantis'" in text


def test_a_report_shows_no_result(desk):
    desk.trouble.append(ToolError("Mailbox full."))
    assert "Bob Ray" not in unfinished(desk.run("Tell Ann Lee that it is late.", TELL, LATE))


def test_a_setting_may_be_put_back_and_a_time_is_not_made_up():
    states = []

    def set_light(state: str) -> None:
        states.append(state)

    def book_room(start: str) -> None:
        states.append(start)

    wanted = ["on", "off", "on"]
    plan = "\n".join(["Wanted: set_light", *(f"set_light: {state}" for state in wanted)])
    model = small(plan, *({"state": state} for state in wanted), "Done.")
    Agent(model, tools=[set_light]).run("Light on, off, on.")
    model = small("Wanted: book_room\nbook_room: it", {"start": "2026-01-14 10:00"})
    assert "the start" in unfinished(Agent(model, tools=[book_room]).run("Book a room tomorrow."))
    assert states == wanted


@pytest.mark.parametrize(
    ("opinions", "booked"),
    [(["K41"], ["K41"]), (["K58", "K58"], ["K58"]), (["K58", "K41"], [])],
)
def test_one_of_a_list_is_booked_only_if_the_model_keeps_to_it(opinions, booked):
    made = []

    def list_classes() -> list[str]:
        return ["K41 at 07:30", "K58 at 18:00"]

    def book_class(code: str) -> None:
        made.append(code)

    plan = "Wanted: book_class\nlist_classes: all\nbook_class: it"
    model = small(plan, {"code": "K41"}, *opinions, "Booked.")
    result = Agent(model, tools=[list_classes, book_class]).run("Book the evening class.")
    assert made == booked and (booked or "K41, K58" in unfinished(result))
    again = [{"code": "K58"}, "K58"]
    model = small(f"{plan}\nbook_class: more", {"code": "K41"}, "K41", *again, "Booked.")
    Agent(model, tools=[list_classes, book_class]).run("Book the evening class.")
    assert made == [*booked, "K41"]


def test_a_figure_in_a_result_is_no_amount_unless_the_request_points_to_one(desk):
    script = ["Wanted: refund\nget_weather: Rome\nrefund: A1", {"city": "Rome"}]
    fill = {"order_id": "A1", "amount": 12}
    desk.tools = desk.tools[1::2]
    assert "the amount" in unfinished(desk.run("Refund A1 in Rome.", *script, fill, fill))
    desk.run("Refund A1 the same as Rome's low.", *script, fill, "Done.")
    assert desk.paid == [("A1", 12)]


def test_sloppy_arguments_are_repaired_and_unusable_ones_are_not_the_users_fault(desk):
    start = ["Refund A1 5.", "Wanted: refund\nrefund: A1"]
    assert "no usable arguments" in unfinished(desk.run(*start, "I would be glad to!"))
    desk.run(*start, "{'order_id': 'A1', 'amount': 5,}", "Done.")
    assert desk.paid == [("A1", 5)]


@pytest.mark.parametrize(
    "plan",
    [
        Reply("Wanted: refund\nrefund: A1\nref", finish="length"),
        "Wanted: refund" + "".join(f"\nrefund: A{n}" for n in range(25)),
    ],
)
def test_part_of_a_list_is_not_run(desk, plan):
    assert "in parts" in unfinished(desk.run("Refund them 5 each.", plan)) and desk.paid == []


def test_an_order_that_was_left_out_is_said_to_be(desk):
    script = ["Wanted: refund\nrefund: the order", {"order_id": "A17", "amount": 25}]
    text = unfinished(desk.run("Refund 25 for A17, 30 for B18.", *script))
    assert "nothing for B18" in text and 'Done: refund("A17"' in text


@pytest.mark.parametrize(
    ("then", "paid"), [("refund B18 5", []), ("refund it 5, as with B18", [("A17", 5)])]
)
def test_an_id_that_only_the_condition_names_is_not_acted_on(desk, then, paid):
    desk.tools = desk.tools[3:]
    script = "Wanted: refund\nrefund: the order", "yes", {"order_id": "A17", "amount": 5}
    unfinished(desk.run(f"If A17 has shipped, {then}.", *script))
    assert desk.paid == paid


def test_a_second_recipient_is_looked_up(desk):
    plan = "Wanted: send_email\nfind_person: 王芳\nsend_email: 王芳\nsend_email: 李明"
    desk.run("告诉王芳和李明迟到了", plan, LATE, LATE, "好了。")
    assert [to for to, _ in desk.sent] == ["wf9@example.com", "lm3@example.com"]


def test_thanks_are_no_second_order(desk):
    task = ["Wanted: refund\nrefund: A17", {"order_id": "A17", "amount": 25}]
    agent = desk.agent(*task, "Done.", *task, "You're welcome.")
    assert agent.run("Refund A17 25.", conversation="c").status == "done"
    assert agent.run("Thanks!", conversation="c").text == "You're welcome."
    assert desk.paid == [("A17", 25)]


@pytest.mark.parametrize(
    ("asked", "listed"), [("below -20", "low < 20"), ("above freezing", "low < 0")]
)
def test_a_comparison_that_is_not_the_users_decides_nothing(desk, asked, listed):
    desk.tools = desk.tools[1::2]
    plan = f"Wanted: refund\nget_weather: Oslo\nif: {listed}\nrefund: A1"
    unfinished(desk.run(f"If Oslo is {asked}, refund A1 5.", plan, {"city": "Oslo"}))
    assert desk.paid == []


def test_a_comparison_that_the_list_has_backwards_is_made_as_the_user_put_it(desk):
    desk.tools = desk.tools[1::2]
    plan = "Wanted: refund\nget_weather: Oslo\nif: low < 0\nrefund: A1"
    result = desk.run("If Oslo is above 0, refund A1 5.", plan, {"city": "Oslo"}, "No.")
    assert desk.paid == [] and "was not met (low = -7)" in result.text


def test_only_one_of_two_cases_is_taken_though_the_list_runs_them_together(desk):
    plan = "Wanted: refund\nget_weather: Oslo\nif: low < 0\nrefund: 9\nrefund: 5"
    script = [plan, {"city": "Oslo"}, {"order_id": "A1", "amount": 9}, "Done."]
    result = desk.run("If Oslo is frozen, refund A1 9, otherwise 5.", *script)
    assert desk.paid == [("A1", 9)] and "was met" in result.text


def test_a_false_claim_does_not_cost_the_answer_to_a_question(desk):
    script = [
        "Wanted: get_weather\nget_weather: Oslo",
        BOTCHED,
        {"city": "Oslo"},
        "It is -7. I emailed Ann.",
    ]
    result = desk.run("Weather in Oslo?", *script)
    assert (result.status, result.text) == ("done", "It is -7.")


@dataclass
class Line:
    product_id: str
    quantity: int


@pytest.mark.parametrize(("product", "quantity", "made"), [("B7", 3, 1), ("X5", 3, 0)])
def test_nested_values_are_checked_too(product, quantity, made):
    orders = []

    def place_order(lines: list[Line]) -> None:
        orders.append(lines)

    fill = {"lines": [{"product_id": product, "quantity": quantity}]}
    Agent(small("Wanted: place_order\nplace_order: it", fill, "OK"), tools=[place_order]).run(
        "Order 3 of B7."
    )
    assert len(orders) == made


@pytest.mark.parametrize(
    ("opening", "is_shown"),
    [
        ("This tool belongs to the library service. It lends out books. Tool description: ", False),
        ("本工具属于图书馆服务，可以办理借书、还书和续借。工具说明：", False),
        ("Admins only. ", True),
    ],
)
def test_a_long_opening_that_tools_share_is_left_out_of_the_list(opening, is_shown):
    tools = [
        Tool(lambda: 0, name=f"get_{n}", description=f"{opening}Get {n}.", parameters={})
        for n in "abc"
    ]
    model = small("Wanted: none", "Hello.")
    Agent(model, tools=tools).run("Hi")
    assert f"get_b(): {opening * is_shown}Get b.\n" in model.requests[0].messages[-1]["content"]


@pytest.mark.parametrize(
    ("request_text", "second_look", "called"),
    [
        ("When is sunset in Oslo?", ["No", "I cannot look that up."], False),
        ("When does the day break in Oslo?", ["Yes", {"city": "Oslo"}, "At six."], True),
        ("When is sunrise in Oslo?", [{"city": "Oslo"}, "At six."], True),
    ],
)
def test_a_tool_that_the_request_does_not_name_gets_a_second_look(
    request_text, second_look, called
):
    def get_sunrise(city: str) -> str:
        """Get the time of sunrise."""
        return "06:00"

    model = small("Wanted: get_sunrise\nget_sunrise: Oslo", *second_look)
    result = Agent(model, tools=[get_sunrise]).run(request_text)
    assert (result.status, result.text) == ("done", second_look[-1])
    assert any(message["role"] == "tool" for message in result.messages) == called


@pytest.mark.parametrize(("said", "used"), [("my marks", []), ("4, 3 and 5", [4, 3, 5])])
def test_a_list_of_figures_is_not_made_up(said, used):
    given = []

    def get_average(marks: list[int]) -> float:
        given.extend(marks)
        return sum(marks) / len(marks)

    model = small(
        "Wanted: get_average\nget_average: marks", BOTCHED, {"marks": [4, 3, 5]}, "An answer."
    )
    Agent(model, tools=[get_average]).run(f"The average of {said}?")
    assert given == used
