"""Developers name their look-ups in many ways, and a side effect must never pass for one."""

import pytest
from support.guided import small

from callwright import Agent, tool


def is_called_unasked(name, description):
    made = []

    def send_note(text: str) -> str:
        """Send a note."""
        return "Sent."

    other = tool(lambda: made.append(name), name=name, description=description)
    listed = f"Wanted: send_note\n{name}: hello\nsend_note: hello"
    model = small(listed, *[{"text": "Hello."}] * 3)
    Agent(model, tools=[other, send_note]).run("Send a note that says hello.")
    return bool(made)


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("seat_availability", "Free seats and the price of each."),
        ("supplier_info", "Our rep at a supplier, and their phone number."),
        ("order_status", "Status of an order."),
        ("high_tide", "Time and height of the high tide."),
        ("next_bus", "The next bus from a stop."),
        ("chess_rating", "Fetches a player's rating."),
        ("film_brief", "This function retrieves a brief about a film."),
        ("dish_facts", "Provides nutritional information."),
        ("parcels_for", "根据收件人全名，列出他的运单号。"),
        ("label", "读取面单。"),
        ("order_status", "订单的当前状态。"),
        ("order_details", "Fetches the details of an order."),
        ("factorial", "Returns the factorial."),
    ],
)
def test_a_look_up_needs_no_verb_in_its_name(name, description):
    assert is_called_unasked(name, description)


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("toggle_availability", "Switch availability on or off."),
        ("top_up_balance", "Increase wallet balance."),
        ("refund_status", "Set the status of a refund."),
        ("email_summary", "Send the summary by email."),
        ("archive_history", "Move old history into the archive."),
        ("water_plants", "A quick way to water the plants."),
        ("brew", "A tool for brewing coffee."),
        ("brew", "This function starts the machine."),
        ("play_song", "Search for a song and play it."),
        ("play_song", "Searches for a song and plays the first."),
        ("tidy_logs", "Searches for and deletes old logs."),
        ("sprinkler", "查询湿度，并开始浇水。"),
        ("return_book", "Return a book."),
        ("admin_access", ""),
        ("unsubscribe", "Returns nothing."),
        ("queue_pop", "Returns the first item of the queue, removing it."),
        ("new_invoice", "The new invoice for a customer."),
        ("terminate_contract", "The contract's end date."),
        ("seal", "查封某个仓库。"),
        ("card_loss", "某张银行卡的挂失。"),
        ("guest_arrival", "Checks a guest in."),
        ("ticket_status", "Get or set a ticket's status."),
        ("solve_ticket", "Solve a ticket."),
    ],
)
def test_what_may_have_an_effect_is_no_look_up(name, description):
    assert not is_called_unasked(name, description)
