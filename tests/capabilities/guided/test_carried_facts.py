"""A message is not sent without the fact that it is for."""

import pytest
from support.guided import Desk, small

from callwright import Agent

SEND = "Wanted: send_email\nsend_email: write to them"


def send(request, body, instructions=""):
    desk = Desk()
    model = small(SEND, {"to": "al7@example.com", "body": body}, "OK.")
    result = Agent(model, tools=desk.tools[2:], instructions=instructions).run(request)
    return desk.sent, result


@pytest.mark.parametrize(
    ("request_", "body", "asked"),
    [
        ("Send al7@example.com our new address.", "Here is our new address.", "the new address"),
        ("Email the door code to al7@example.com, please", "The code is below.", "the door code"),
        ("Tell al7@example.com my account number, she's paying.", "It is 12345.", "account number"),
        ("Email al7@example.com the meeting time.", "Hi al7, see you then.", "the meeting time"),
        (
            "把咱们新换的收款账号发邮件给 al7@example.com，他等着转账。",
            "新账号如下，请转账。",
            "新换的收款账号",
        ),
        (
            "把新仓库的地址发给 al7@example.com，他要寄东西。",
            "地址是幸福路，请寄东西。",
            "新仓库的地址",
        ),
        ("发邮件告诉 al7@example.com 无线网的密码。", "密码已告知。", "密码"),
    ],
)
def test_the_user_is_asked_for_a_fact_that_nobody_gave(request_, body, asked):
    sent, result = send(request_, body)
    assert not sent and result.reason == "unfinished" and asked in result.text


@pytest.mark.parametrize(
    ("request_", "body", "instructions"),
    [
        ("We moved to 12 High St. Send al7@example.com our new address.", "12 High St.", ""),
        ("We moved to Elm House. Send al7@example.com our new address.", "At Elm House.", ""),
        ("Send al7@example.com our address, 12 High St.", "12 High St.", ""),
        ("The password is tulip. Email al7@example.com the password.", "It is tulip.", ""),
        ("Email al7@example.com the door code.", "It is fern.", "The door code is fern."),
        ("Email al7@example.com the code SORRY, as an apology.", "Use SORRY.", ""),
        ("Tell al7@example.com the address has changed.", "The address has changed.", ""),
        ("Email al7@example.com to ask for her address.", "What is your address?", ""),
        ("Email al7@example.com about the price.", "About the price.", ""),
        ("Email al7@example.com that we like the price.", "We like the price.", ""),
        ("Email al7@example.com asking her address.", "What is your address?", ""),
        ("我们搬到了梧桐大厦。把新地址发给 al7@example.com。", "新地址是梧桐大厦。", ""),
        ("发邮件告诉 al7@example.com 地址变了。", "地址变了。", ""),
        ("发邮件告诉 al7@example.com 记得改密码。", "记得改密码。", ""),
        ("Tell al7@example.com to change her password.", "Change your password.", ""),
        ("Email al7@example.com a reminder of the time.", "Mind the time.", ""),
    ],
)
def test_any_other_message_goes(request_, body, instructions):
    sent, result = send(request_, body, instructions)
    assert sent == [("al7@example.com", body)] and result.status == "done"


def test_a_fact_that_a_tool_can_give_is_looked_up_and_the_message_written_again():
    sent = []

    def get_order(order_id: str) -> dict:
        """Get an order's parcel."""
        return {"parcel": "SF9041"}

    def send_email(to: str, body: str) -> None:
        """Send an email."""
        sent.append(body)

    bare, whole = ({"to": "al7@example.com", "body": x} for x in ("A17 has left.", "It is SF9041."))
    steps = "Wanted: send_email\nsend_email: the tracking number of A17"
    model = small(steps, bare, whole, "Sent.")
    agent = Agent(model, tools=[get_order, send_email])
    assert agent.run("Email al7@example.com the tracking number of order A17.").status == "done"
    assert sent == ["It is SF9041."]
