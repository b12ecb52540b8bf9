"""Tools whose keys are plain numbers or words, and lists that call them in the wrong order."""

from datetime import date
from typing import Literal

import pytest
from support.guided import Desk, small

from callwright import Agent, ToolError

SHOWS = {"Salt": [{"performance": 41, "day": "Friday"}, {"performance": 47, "day": "Sunday"}]}
CREW = [{"job": "sound", "pager": 214}, {"job": "props", "pager": 352}]
PAGE = "Page the props hand at Friday's Salt to say hello."
SALT, FRIDAY = {"show": "Salt"}, {"performance": 41}


def list_performances(show: str) -> list[dict]:
    """This week's performances of a show."""
    return SHOWS[show]


def get_crew(performance: int) -> list[dict]:
    """Who works, with their pager numbers, for a performance number."""
    return CREW


def page_crew(pager: int, message: str) -> str:
    """Send a message to a pager."""
    return "Delivered."


def get_recipe(dish: str) -> list[str]:
    """List what goes into a dish."""
    return ["pollock: 180 g"]


def get_stock(ingredient: str) -> str:
    """Show an ingredient's SKU and its supplier."""
    if ingredient != "pollock":
        raise ToolError(f"No ingredient '{ingredient}'.")
    return "SKU 4071, from Trewin"


def place_order(sku: int, kilos: int) -> str:
    """Order an ingredient."""
    return "Ordered."


THEATRE, KITCHEN = [list_performances, get_crew, page_crew], [get_recipe, get_stock, place_order]


def run(tools, prompt, *script, instructions=""):
    model = small(*script)
    result = Agent(model, tools=tools, instructions=instructions).run(prompt)
    assert len(model.requests) == len(script)
    made = [call["function"] for each in result.messages for call in each.get("tool_calls", ())]
    return result, [call["name"] + call["arguments"] for call in made], model


def offered(request):
    schema = request.body["response_format"]["json_schema"]["schema"]
    return next(iter(schema["properties"].values()))["anyOf"][0]["enum"]


def test_a_number_that_says_which_one_is_looked_up_before_the_model_is_asked_for_it():
    hello = {"pager": 352, "message": "Hello."}
    script = "Wanted: page_crew\npage_crew: hello", SALT, FRIDAY, hello, {"pager": "352"}, "Paged."
    result, made, _ = run(THEATRE, PAGE, *script)
    assert [each.partition("{")[0] for each in made] == [tool.__name__ for tool in THEATRE]
    assert result.status == "done" and "352" in made[-1]


@pytest.mark.parametrize(("second", "paged"), [("352", True), ("214", False)])
def test_one_kind_of_number_is_not_given_for_another(second, paged):
    script = "Wanted: page_crew\npage_crew: hello", SALT, FRIDAY, {"pager": 41, "message": "Hi."}
    _, made, _ = run(THEATRE, PAGE, *script, {"pager": "352"}, {"pager": second}, *["Ok."] * paged)
    assert made[2:] == ['page_crew{"pager":352,"message":"Hi."}'] * paged


def test_a_total_is_read_for_each_item_of_a_list():
    listed = "Wanted: get_crew\nlist_performances: Salt\nget_crew: the crew"
    both = {"calls": [FRIDAY, {"performance": 47}]}
    _, made, _ = run(THEATRE[:2], "Count Salt's crew in total.", listed, SALT, both, "Four.")
    assert made[1:] == ['get_crew{"performance":41}', 'get_crew{"performance":47}']


@pytest.mark.parametrize("again", [False, True])
def test_the_request_is_not_sent_as_the_message(again):
    echo, hello = ({"pager": 352, "message": text} for text in (PAGE, "Hello."))
    rest = [echo] if again else [hello, {"pager": "352"}, "Paged."]
    result, made, _ = run(
        THEATRE, PAGE, "Wanted: page_crew\npage_crew: hello", SALT, FRIDAY, echo, *rest
    )
    assert made[2:] == ['page_crew{"pager":352,"message":"Hello."}'] * (not again)
    assert (result.reason == "unfinished") == again


def test_a_look_up_that_an_error_names_is_tried():
    def get_bay(shelf: str) -> str:
        """Get a bay."""
        if shelf != "top":
            raise ToolError("That is wrong. See find_place.")
        return "Bay 8."

    def find_place(day: Literal["today"]) -> str:
        """Find where things are."""
        return "top"

    script = "Wanted: get_bay\nget_bay: bay of lamp", {"shelf": "lamp"}, {"day": "today"}
    _, made, _ = run([get_bay, find_place], "The bay of the lamp.", *script, {"shelf": "top"}, "8")
    assert made[1:] == ['find_place{"day":"today"}', 'get_bay{"shelf":"top"}']


def test_a_look_up_that_came_too_early_is_tried_again_with_what_was_found_since():
    listed = "Wanted: place_order\nget_stock: fish\nget_recipe: the pie\nplace_order: 4 kilos"
    script = listed, {"ingredient": "fish"}, {"dish": "Forager's Pie"}, {"sku": 12, "kilos": 4}
    rest = {"ingredient": "pollock"}, {"sku": 4071, "kilos": 4}, "Ordered."
    _, made, model = run(KITCHEN, "Order 4 kilos of the fish in Forager's Pie.", *script, *rest)
    assert made[-1] == 'place_order{"sku":4071,"kilos":4}'
    assert "Forager's Pie" in offered(model.requests[2])
    assert {"fish", "pollock", "pollock: 180 g"} & {*offered(model.requests[4])} == {"pollock"}


def test_a_look_up_that_failed_is_not_made_again_as_it_was():
    listed = "Wanted: place_order\nget_stock: fish\nget_recipe: pie\nget_stock: the fish\n"
    script = {"ingredient": "fish"}, {"dish": "pie"}, {"ingredient": "fish"}
    rest = {"sku": 4071, "kilos": 4}, "Ordered."
    prompt = "Order 4 kilos of 4071, the fish in the pie."
    _, made, _ = run(KITCHEN, prompt, listed + "place_order: 4 kilos", *script, *rest)
    assert made.count('get_stock{"ingredient":"fish"}') == 1 and len(made) == 3


def test_of_the_instructions_only_names_can_be_copied():
    instructions = "You work with the staff of Harbour House. Today is Monday."
    listed = "Wanted: get_stock\nget_recipe: 鱼饼\nget_stock: 鱼"
    script = listed, {"dish": "鱼饼"}, {"ingredient": "pollock"}, "有。"
    _, _, model = run(KITCHEN, "鱼饼的鱼有货吗", *script, instructions=instructions)
    english = {each for each in offered(model.requests[1]) if each.isascii()}
    assert english == {"Harbour", "Harbour House", "House"}


@pytest.mark.parametrize(("chosen", "booked"), [("evening", ["evening"]), ("morning", [])])
def test_a_part_of_the_day_is_not_taken_for_another(chosen, booked):
    slots = []

    def book_delivery(slot: Literal["morning", "evening"]) -> str:
        """预约派送。"""
        slots.append(slot)
        return "OK"

    script = "Wanted: book_delivery\nbook_delivery: 白天", {"slot": "morning"}, {"slot": chosen}
    _, _, model = run([book_delivery], "白天没人，预约晚上派送。", *script, *["好。"] * len(booked))
    assert slots == booked and "evening (晚上)" in str(model.requests[2].messages)


@pytest.mark.parametrize("title", ["Red Sails", "Old Moon"])
def test_the_thing_that_the_user_named_is_not_swapped_for_one_that_a_result_names(title):
    films = {"Red Sails": "F1", "Blue Hill": "F2"}

    def get_screen(name: str) -> dict:
        """Get a screen."""
        return {"showing": "Blue Hill"}

    def find_film(title: str) -> dict:
        """Find a film's id."""
        if title not in films:
            raise ToolError(f"No film '{title}'.")
        return {"film_id": films[title]}

    def add_film(film_id: str, screen: str) -> str:
        """Add a film to a screen."""
        return "Added."

    listed = f"Wanted: add_film\nget_screen: Big Room\nadd_film: {title} for Big Room"
    guess, found = ({"film_id": each, "screen": "Big Room"} for each in ("X9", "F1"))
    rest = [found, "Added."] if title in films else [{"title": "Blue Hill"}, {"name": None}]
    prompt = f"Please add {title} to Big Room."
    _, made, _ = run([get_screen, find_film, add_film], prompt, listed, guess, *rest)
    assert made[1] == f'find_film{{"title":"{title}"}}' and len(made) == 2 + (title in films)


def test_a_look_up_waits_for_the_one_that_is_listed_after_it():
    def get_special(day: Literal["Friday", "Sunday"]) -> str:
        """Get the special."""
        return "pollock"

    listed = "Wanted: place_order, get_stock\nget_stock: the special\nget_special: Friday\n"
    script = {"ingredient": "special"}, {"day": "Friday"}, {"ingredient": "pollock"}
    rest = {"sku": 4071, "kilos": 4}, "Ordered."
    prompt = "How much is there of Friday's special? Order 4 kilos."
    tools = [get_stock, get_special, place_order]
    _, made, _ = run(tools, prompt, listed + "place_order: 4 kilos", *script, *rest)
    assert made[2:] == ['get_stock{"ingredient":"pollock"}', 'place_order{"sku":4071,"kilos":4}']


def test_a_condition_that_no_result_speaks_of_gets_its_look_up():
    def get_label(waybill: str) -> dict:
        """Get a parcel's label."""
        return {"kg": 3}

    def get_scans(waybill: str) -> str:
        """Get a parcel's scans."""
        return "Delivered."

    def pay_claim(waybill: str) -> str:
        """Pay a claim."""
        return "Paid."

    listed = "Wanted: pay_claim\nget_label: K82\nif: it is lost\npay_claim: K82"
    script = listed, {"waybill": "K82"}, "yes", {"waybill": "K82"}, "no"
    tools = [get_label, get_scans, pay_claim]
    _, made, _ = run(tools, "If K82 is lost, pay the claim.", *script, "It is not.")
    assert [each.partition("{")[0] for each in made] == ["get_label", "get_scans"]


def get_berth(berth: str) -> dict:
    """Show which boat is on a berth."""
    return {"boat": "Morwenna"}


def get_boat(name: str) -> dict:
    """Get a boat's id and its insurance."""
    if name != "Morwenna":
        raise ToolError(f"No boat '{name}'.")
    return {"boat_id": "V41"}


def get_tide(day: date) -> dict:
    """Get the high tide."""
    return {"metres": 4.5}


def book_lift(boat_id: str, day: date) -> str:
    """Book the hoist."""
    return "Booked."


TODAY = "Today is 2027-04-13."


@pytest.mark.parametrize("prompt", ["Book a lift for 22 April.", "预约 4 月 22 号吊船。"])
def test_the_day_of_a_date_is_no_key(prompt):
    listed = "Wanted: book_lift\nget_berth: the boat\nbook_lift: it"
    script = [{"berth": "22"}, {}] * 2 + [{}] * (not prompt.isascii())
    result, made, _ = run([get_berth, book_lift], prompt, listed, *script)
    assert (made, result.reason) == ([], "unfinished")


@pytest.mark.parametrize(("written", "year"), [(2023, 2027), (2027, 2027), (2028, 2028)])
def test_a_year_from_nowhere_is_corrected(written, year):
    script = "Wanted: book_lift\nbook_lift: V41", {"boat_id": "V41", "day": f"{written}-04-21"}
    _, made, _ = run([book_lift], "Book V41 for 21 April.", *script, "Ok.", instructions=TODAY)
    assert made == [f'book_lift{{"boat_id":"V41","day":"{year}-04-21"}}']


def test_a_code_that_was_another_tools_is_not_offered_again():
    script = "Wanted: get_boat\nget_boat: the boat on D31", {"name": "D31"}, {"berth": "D31"}
    _, made, model = run(
        [get_berth, get_boat], "Get the boat on D31.", *script, {"name": "Morwenna"}, "V41."
    )
    assert made[-1] == 'get_boat{"name":"Morwenna"}' and "D31" not in offered(model.requests[3])


def test_a_tool_that_was_picked_for_its_description_is_not_doubted():
    script = "Wanted: get_boat\nget_boat: Morwenna", {"name": "Morwenna"}, "It has none."
    assert run([get_boat, book_lift], "Any insurance on Morwenna?", *script)[1]


def test_a_look_up_by_day_is_found_for_a_condition():
    listed = "Wanted: book_lift\nif: metres > 4\nbook_lift: V41"
    prompt = "If the tide tomorrow is over 4 metres, book V41."
    script = listed, {"value": None}, {"boat_id": "V41"}, "Ok."
    _, made, _ = run([get_tide, book_lift], prompt, *script, instructions=TODAY)
    assert made[0] == 'get_tide{"day":"2027-04-14"}' and len(made) == 2


@pytest.mark.parametrize("first", ["It is 4,071.", "It is 4150."])
def test_an_answer_with_a_figure_from_nowhere_is_written_again(first):
    again = [{"value": 4071}, "It is 4071."] * ("4150" in first)
    script = "Wanted: get_stock\nget_stock: pollock", {"ingredient": "pollock"}, first, *again
    assert "071" in run([get_stock], "Get the stock code of pollock.", *script)[0].text


def test_a_short_answer_of_the_users_may_be_in_the_message():
    desk, body = Desk(), "Ann Lee, lunch is at noon."
    model = small(
        "Wanted: send_email\nfind_person: Ann Lee\nsend_email: lunch", {"body": body}, "Ok."
    )
    earlier = [("user", "Send an email that lunch is at noon."), ("assistant", "To whom?")]
    messages = [{"role": role, "content": text} for role, text in [*earlier, ("user", "Ann Lee")]]
    Agent(model, tools=desk.tools).run(messages)
    assert desk.sent == [("al7@example.com", body)]


@pytest.mark.parametrize("words", ["performance 41", "performance no. 41", "Performance #41"])
def test_a_number_that_the_request_gives_to_another_thing_is_not_the_key(words):
    listed, wrong = "Wanted: page_crew\npage_crew: props", {"pager": 41, "message": "Hi."}
    rest = FRIDAY, wrong | {"pager": 352}, {"pager": "352"}, "Paged."
    _, made, _ = run(THEATRE[1:], f"Page the props hand of {words}: hi.", listed, wrong, *rest)
    assert made == ['get_crew{"performance":41}', 'page_crew{"pager":352,"message":"Hi."}']


@pytest.mark.parametrize("prompt", ["呼叫12床的护士", "12 号床要换药，呼叫护士", "床位12要护士"])
def test_a_number_is_told_from_another_across_languages(prompt):
    def get_bed(bed: int) -> dict:
        """Get a bed's nurse, with their pager number."""
        return {"nurse_pager": 4471}

    wrong, right = ({"pager": pager, "message": "请来一下。"} for pager in (12, 4471))
    script = "Wanted: page_crew\npage_crew: 护士", wrong, {"bed": 12}, right, "好。"
    _, made, _ = run([get_bed, page_crew], prompt, *script)
    assert made == ['get_bed{"bed":12}', 'page_crew{"pager":4471,"message":"请来一下。"}']


def test_two_things_may_have_one_number():
    listed, call = "Wanted: page_crew\npage_crew: 41", {"pager": 41, "message": "Hi."}
    _, made, _ = run(THEATRE[1:], "Page 41 about performance 41: hi.", listed, call, "Paged.")
    assert made == ['page_crew{"pager":41,"message":"Hi."}']


@pytest.mark.parametrize(
    ("prompt", "choices", "called"),
    [
        ("叫炒锅的师傅来一下", ["黎文斌", "黎文斌"], ["黎文斌"]),
        ("叫炒锅的师傅来一下", ["黎文斌", "阮小蕾"], []),
        ("叫烧烤的师傅来一下", ["郝一鸣"], ["郝一鸣"]),
        ("叫 grill 的师傅来一下", [], ["郝一鸣"]),
    ],
)
def test_a_name_from_a_rota_is_chosen_again_by_its_post(prompt, choices, called):
    def get_rota() -> dict:
        """Who works each station."""
        return {"grill": "郝一鸣", "wok": "黎文斌", "pastry": "阮小蕾"}

    def summon(cook: str) -> None:
        """Summon a cook."""
        summoned.append(cook)

    summoned, listed = [], "Wanted: summon\nget_rota: 排班\nsummon: 师傅"
    script = listed, *({"cook": name} for name in ["郝一鸣", *choices]), *["好。"] * len(called)
    _, _, model = run([get_rota, summon], prompt, *script)
    assert summoned == called
    assert not choices or "- wok: 黎文斌\n" in model.requests[2].messages[-1]["content"]


def test_a_post_that_the_request_names_is_not_passed_over():
    def get_rota() -> dict:
        """Who is on duty."""
        return {"ward": "Oak", "on_duty": {"nurse": "Ann", "doctor": "Dr. Ray"}}

    def summon(person: str) -> None:
        """Summon someone."""

    names = ({"person": name} for name in ("Ann", "Dr. Ray", "Dr. Ray"))
    script = "Wanted: summon\nget_rota: today\nsummon: the one on duty", *names, "Done."
    assert run([get_rota, summon], "Summon the doctor.", *script)[1][1:] == [
        'summon{"person":"Dr. Ray"}'
    ]


def test_a_record_of_flags_is_no_rota():
    def get_lights() -> dict:
        """Get which lights are on."""
        return {"hall": True, "porch": False, "yard": False}

    def set_alarm(armed: bool) -> None:
        """Set the alarm."""

    listed = "Wanted: set_alarm\nget_lights: all\nset_alarm: on"
    made = run([get_lights, set_alarm], "Set the alarm.", listed, {"armed": True}, "Set.")[1]
    assert made[1:] == ['set_alarm{"armed":true}']
