"""Values that a schema calls optional or required, where the words say otherwise."""

from typing import Annotated

import pytest
from pydantic import Field
from support.guided import small

from callwright import Agent

ANN, BOB = "ann@example.com", "bob@example.com"


def sent_for(prompt, *written):
    sent = []

    def send_email(to: str, body: str, cc: str = "", bcc: str = "") -> None:
        """Send an email."""
        sent.append((to, cc, bcc))

    calls = ({"to": ANN, "body": "Hello."} | each for each in written)
    model = small("Wanted: send_email\nsend_email: hello to Ann", *calls, "Sent.")
    return Agent(model, tools=[send_email]).run(prompt), sent


@pytest.mark.parametrize("words", [f"cc {BOB}", f"copy in {BOB}", f"抄送{BOB}", "CC Bob"])
@pytest.mark.parametrize("written", [{}, {"cc": ""}, {"cc": "boss@example.com"}])
def test_a_message_does_not_go_without_the_copy_that_was_asked_for(words, written):
    result, sent = sent_for(f"Email {ANN} hello, {words}", written)
    assert (sent, result.reason) == ([], "unfinished")


@pytest.mark.parametrize(("words", "name"), [("cc", "cc"), ("blind carbon copy", "bcc")])
def test_only_the_kind_of_copy_that_was_asked_for_is_needed(words, name):
    _, sent = sent_for(f"Email {ANN} hello, and {words} {BOB}", {name: BOB})
    assert sent == [(ANN, BOB * (name == "cc"), BOB * (name == "bcc"))]


@pytest.mark.parametrize(
    "words", ["don't cc anyone", "no cc", "发邮件不用抄送", "the 500 cc bike is in"]
)
def test_a_copy_that_was_not_asked_for_is_not_needed(words):
    assert sent_for(f"Email {ANN} hello, {words}", {})[1] == [(ANN, "", "")]


@pytest.mark.parametrize(("cards", "dealt"), [(52, [52]), (54, [])])
def test_a_figure_that_the_description_gives_as_the_default_is_not_made_up(cards, dealt):
    def order_deck(cards: Annotated[int, Field(description="Its size. Default is 52.")]) -> None:
        """Order a deck."""
        ordered.append(cards)

    ordered, model = [], small("Wanted: order_deck\norder_deck: poker", {"cards": cards}, "Ok.")
    Agent(model, tools=[order_deck]).run("Order poker cards.")
    assert ordered == dealt
