"""The model wants one side effect, and the request orders another."""

import pytest
from support.guided import small

from callwright import Agent, tool
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.rivals import rivals

ENGLISH = {
    "cancel_order": "Cancel an order.",
    "refund_order": "Refund an order.",
    "lock_door": "Lock a door.",
    "unlock_door": "Unlock a door.",
    "send_email": "Send an email.",
    "create_ticket": "Open a support ticket.",
    "set_reminder": "Set a reminder.",
}
CHINESE = {
    "cancel_order": "取消订单。",
    "refund_order": "给订单退款。",
    "book_room": "预订会议室。",
    "create_ticket": "创建工单。",
}


def rival_of(wanted, request, tools):
    menu = {n: Entry.of(tool(lambda: "", name=n, description=d)) for n, d in tools.items()}
    return rivals(request, menu, [wanted])[1:]


@pytest.mark.parametrize(
    ("prompt", "wanted", "ordered", "tools"),
    [
        ("Refund order A17.", "cancel_order", "refund_order", ENGLISH),
        ("Cancel order A17.", "refund_order", "cancel_order", ENGLISH),
        ("Cancel A17, don't refund it.", "refund_order", "cancel_order", ENGLISH),
        ("Lock the front door.", "unlock_door", "lock_door", ENGLISH),
        ("Unlock the front door.", "lock_door", "unlock_door", ENGLISH),
        ("取消订单 A17。", "refund_order", "cancel_order", ENGLISH),
        ("取消订单 A17。", "refund_order", "cancel_order", CHINESE),
        ("请给订单 A17 退款。", "cancel_order", "refund_order", CHINESE),
    ],
)
def test_the_words_that_tell_two_tools_apart_decide(prompt, wanted, ordered, tools):
    assert rival_of(wanted, prompt, tools) == [ordered]
    assert rival_of(ordered, prompt, tools) == []


@pytest.mark.parametrize(
    ("prompt", "wanted", "tools"),
    [
        ("Report that my email is broken.", "create_ticket", ENGLISH),
        ("Remind me to cancel the gym.", "set_reminder", ENGLISH),
        ("Order A17 was cancelled, so give me my money back.", "refund_order", ENGLISH),
        ("会议室的投影仪坏了，帮我报修。", "create_ticket", CHINESE),
        ("A17 已经取消了，把钱还给我。", "refund_order", CHINESE),
    ],
)
def test_a_mere_mention_of_another_is_no_order(prompt, wanted, tools):
    assert rival_of(wanted, prompt, tools) == []


def answered(answer, *script):
    """The model wants the refund both times."""
    done = []

    def cancel_order(order_id: str) -> None:
        """Cancel an order."""
        done.append("cancel")

    def refund(order_id: str) -> None:
        """Refund an order."""
        done.append("refund")

    listed = "Wanted: refund\nrefund: A17"
    model = small(listed, "refund", listed, *script)
    agent = Agent(model, tools=[cancel_order, refund])
    assert "1. refund" in agent.run("Cancel order A17.", conversation="c").text
    result = agent.run(answer, conversation="c")
    assert len(model.requests) == 3 + len(script)
    return result, done


@pytest.mark.parametrize(
    ("answer", "made"),
    [
        *[(a, "refund") for a in ("1", "The first one.", "第一个", "Refund it.", "refund")],
        *[(a, "cancel") for a in ("2.", "The second.", "后者", "Cancel it, no refund.", "取消")],
    ],
)
def test_the_answer_is_kept_to(answer, made):
    result, done = answered(answer, {"order_id": "A17"}, "Ok.")
    assert (result.status, done) == ("done", [made])


@pytest.mark.parametrize("answer", ["Neither.", "No.", "Never mind.", "Not the refund.", "都不要"])
def test_neither_is_made_if_the_user_declines(answer):
    result, done = answered(answer, "All right.")
    assert (result.text, done) == ("All right.", [])


def test_an_answer_that_chooses_nothing_gets_the_question_again():
    result, done = answered("Yes.")
    assert "2. cancel_order" in result.text and done == []


def test_a_choice_that_lacks_a_value_is_not_done():
    result, done = answered("2", {})
    assert (result.reason, done) == ("unfinished", [])
