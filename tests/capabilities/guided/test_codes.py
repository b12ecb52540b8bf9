"""A small model cannot tell what kind of thing R41 is."""

import pytest
from support.guided import small

from callwright import Agent, ToolError
from callwright.capabilities.guided.comparing import Comparison

TEXT = {"text": "It is done."}
NOTICE = "send_notice: tell the tenant"


@pytest.fixture
def run():
    def get_flat(flat: str) -> dict:
        """Get a flat's tenant's name, its rent and its last repair."""
        if flat != "A10":
            raise ToolError(f"No flat '{flat}'.")
        return {"tenant": "Ann Lee", "rent": 3600, "arrears": 20, "last": "R41"}

    def get_repair(ticket_id: str) -> dict:
        """Get a repair."""
        return {"status": "done"}

    def find_tenant(name: str) -> dict:
        """Look up a tenant's phone number."""
        if name != "Ann Lee":
            raise ToolError(f"No tenant '{name}'.")
        return {"phone": "07700900317"}

    def send_notice(phone: str, text: str) -> str:
        """Send an SMS."""
        return "Sent."

    def create_repair(flat: str) -> str:
        """Open a repair."""
        return "Opened."

    def run(prompt, *script):
        tools, model = (
            [get_flat, get_repair, find_tenant, send_notice, create_repair],
            small(*script),
        )
        result = Agent(model, tools=tools).run(prompt)
        assert len(model.requests) == len(script)
        made = [call["function"] for each in result.messages for call in each.get("tool_calls", ())]
        return result, [call["name"] for call in made]

    return run


def test_a_look_up_is_given_the_one_code_that_nothing_has_used(run):
    listed = "Wanted: get_repair\nget_flat: A10\nget_repair: its last repair"
    result, _ = run("How is A10's repair?", listed, {"flat": "A10"}, {"ticket_id": None}, "Done.")
    assert result.messages[-3]["tool_calls"][0]["function"]["arguments"] == '{"ticket_id":"R41"}'


def test_a_code_in_place_of_a_name_leads_to_the_look_up_that_gives_the_name(run):
    listed = f"Wanted: send_notice\nfind_tenant: the tenant of A10\n{NOTICE}"
    script = listed, {"name": "A10"}, {"flat": "A10"}, {"name": "Ann Lee"}, TEXT, "Sent."
    result, made = run("Text the tenant of A10 that it is done.", *script)
    assert made == ["find_tenant", "get_flat", "find_tenant", "send_notice"]
    assert result.status == "done"


def test_a_look_up_is_dropped_once_its_code_proves_to_be_another_tools(run):
    listed = f"Wanted: send_notice\nget_flat: R41\nfind_tenant: Ann Lee\n{NOTICE}"
    script = listed, {"flat": "R41"}, "get_repair", {"ticket_id": None}, TEXT, "Sent."
    _, made = run("Check R41, and text Ann Lee that it is done.", *script)
    assert made == ["get_flat", "get_repair", "find_tenant", "send_notice"]


def test_a_line_of_the_examples_is_never_sent(run):
    listed = f"Wanted: send_notice\nfind_tenant: Ann Lee\n{NOTICE}"
    result, made = run("Text Ann Lee that it is done.", listed, {"text": "早上好，辛苦啦！"})
    assert (result.reason, made) == ("unfinished", ["find_tenant"])


def test_a_message_that_nobody_asked_for_is_left_out(run):
    listed = (
        "Wanted: create_repair, send_notice\nget_flat: A10\nif: 月租 3500 以上\n"
        f"create_repair: A10\n{NOTICE}"
    )
    script = listed, {"flat": "A10"}, {"value": 3600}, {"flat": "A10"}, "Opened."
    result, made = run("Open a repair for A10 if it pays 3500 or more.", *script)
    assert made == ["get_flat", "create_repair"] and result.text.endswith("met (3600).")


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("月租 3500 以上", ("月租", ">=", "3500")),
        ("欠款超过500元", ("欠款", ">", "500")),
        ("the low is below -5", ("the low", "<", "-5")),
        ("库存不到10件", ("库存", "<", "10")),
        ("欠款不超过500元", ("欠款", "<=", "500")),
        ("400 以上", ("", ">=", "400")),
        ("够两盒", ("", ">=", "2")),
        ("库存不够二十五件", ("库存", "<", "25")),
        ("超过三百八", None),
        ("超过两个半", None),
        ("1,400 以内", ("", "<=", "1,400")),
        ("it's over 20", ("", ">", "20")),
        ("没超过500", None),
        ("欠款超过1万", ("欠款", ">", "1万")),
        ("欠款超过1万5", None),
        ("it is 15 degrees below zero", None),
        ("超过九万", ("", ">", "90000")),
        ("there are at least four", ("", ">=", "4")),
        ("it's under 25%", ("", "<", "25%")),
        ("stock is 20 or less", ("stock", "<=", "20")),
        ("stock is under twenty-one", None),
        ("stock is over one and a half", None),
        ("it is due before 2026-09-15", ("it is due", "<", "2026-09-15")),
        ("2026-09-15之前", ("", "<", "2026-09-15")),
        ("气温零下5度以下", None),
        ("the rent is not over 3500", None),
    ],
)
def test_a_plain_condition_in_words_is_read_by_code(words, read):
    assert Comparison.in_words(words) == read


@pytest.mark.parametrize("name", ["Ann Lee", "王芳"])
def test_a_persons_name_is_not_their_cards_number(name):
    def charge(card_number: str) -> str:
        """Charge the fee to a card."""
        raise AssertionError

    model = small("Wanted: charge\ncharge: the fee", {"card_number": name})
    result = Agent(model, tools=[charge]).run(f"Charge the fee to {name}.")
    assert result.reason == "unfinished" and "tell me the card number" in result.text
