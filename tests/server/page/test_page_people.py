"""Questions, approvers, hand-overs and an application's own sign-in."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from pydantic import BaseModel
from support.browser import attach, press, say
from support.servers import running

from callwright import Agent, Caller, Runs, tool
from callwright.server import create_app
from callwright.testing import Call, Raw, ScriptedModel
from callwright.toolkit import ask_user

pytestmark = pytest.mark.external

PEOPLE = {"ann": Caller("ann"), "maria": Caller("maria", roles=["manager"])}
MARKUP = "<b>Which</b> order?"


@pytest.fixture
def desk(tmp_path):
    """Serves an agent behind a cookie, and gives the URL."""

    def authenticate(request):
        return PEOPLE.get(request.cookies.get("session"))

    with ExitStack() as stack:
        options = {"journal": tmp_path / "j.db", "tokens": {"bo": "token-of-bo"}}
        yield lambda agent: stack.enter_context(
            running(create_app(agent, authenticate=authenticate, **options))
        )


def become(page, url, name):
    page.context.add_cookies([{"name": "session", "value": name, "url": url}])


def open_as(visit, url, name, address=""):
    become(page := visit("about:blank"), url, name)
    page.goto(f"{url}/#/{address}")
    return page


def test_questions_are_answered_on_the_card_or_in_the_box_or_declined(serve, visit):
    asks = [Call("ask_user", {"question": MARKUP, "choices": ["A17", "<i>B42</i>"]})]
    asks += [Call("ask_user", {"question": text}) for text in ("Where?", "When?", "Why?")]
    site = serve([*asks, "Thanks."], tools=[ask_user])
    page = visit(site.url)
    say(page, "My parcel")
    card = page.locator(".question")
    expect(card.get_by_role("heading")).to_have_text(MARKUP)
    page.get_by_role("link", name="View run").click()
    expect(page.locator(".facts .badge")).to_have_text("Needs an answer")
    press(card, "<i>B42</i>")
    expect(card).to_contain_text("Where?")
    page.get_by_role("link", name="Open the chat").click()

    box = page.locator(".turn").get_by_label("Your answer")
    box.fill("bei")
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box.fill("北京")
    box.press("Enter")
    expect(page.locator(".answering")).to_have_text("Answering: When?")
    attach(page, "a.txt", b"a")
    say(page, "Monday")
    expect(page.locator(".composer .problem")).to_contain_text("cannot have files")
    press(page, "Remove a.txt")
    page.keyboard.press("Enter")
    expect(card).to_contain_text("Why?")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("")
    press(card, "Decline to answer")

    expect(page.locator(".markdown")).to_have_text("Thanks.")
    said = [MARKUP, "<i>B42</i>", "Where?", "北京", "When?", "Monday", "Why?", "Not answered"]
    expect(page.locator(".exchange p")).to_have_text(said)
    assert site.model.requests[-1].results[:3] == ["<i>B42</i>", "北京", "Monday"]


def test_an_approver_decides_what_its_owner_only_sees(desk, visit):
    @tool(approvers=["manager", "finance"])
    def refund(amount: int) -> str:
        return f"Refunded {amount}."

    script = [Call("refund", {"amount": 500}), lambda request: request.results[-1]]
    url = desk(Agent(ScriptedModel(script), tools=[refund], approval_timeout=3600))
    ann = open_as(visit, url, "ann")
    say(ann, "My private words")
    expect(ann.locator(".approval")).to_contain_text("the role “manager” or “finance”")
    expect(ann.locator(".approval button, .arrival")).to_have_count(0)
    expect(ann.get_by_role("button", name="Stop")).to_be_visible()
    expect(ann.get_by_role("button", name="Sign out")).to_have_count(0)

    maria = open_as(visit, url, "maria", "approvals")
    expect(maria.locator(".inbox header")).to_contain_text("For ann")
    expect(maria.locator(".approval")).to_contain_text("Expires: ")
    expect(maria).to_have_title("(1) Callwright")
    expect(maria.locator("main a")).to_have_count(0)
    assert "private words" not in maria.content()
    press(maria, "Edit")
    maria.get_by_label("amount").fill("300")
    press(maria, "Approve with changes")

    expect(ann.locator(".markdown")).to_contain_text("Refunded 300.")
    expect(ann.locator(".decided")).to_have_text("Approved with changes by maria")
    ann.get_by_role("link", name="View run").click()
    expect(ann.locator(".step", has_text="Approved with changes by maria")).to_be_visible()


def test_the_agent_that_speaks_is_named(serve, visit):
    billing = Agent(ScriptedModel(["Charged twice.", "In three days."]), name="billing")
    site = serve([Call("transfer_to_billing")], handoffs=[billing])
    page = visit(site.url)
    say(page, "My bill is wrong.")
    expect(page.locator(".turn")).to_have_attribute("data-status", "done")
    say(page, "When do I get it back?")
    said = ["billing takes over", "Charged twice.", "billing", "In three days."]
    expect(page.locator(".speaker, .markdown")).to_have_text(said)
    page.get_by_role("link", name="View run").first.click()
    expect(page.locator(".facts")).to_contain_text(f"{site.agent.name} → billing")


def test_a_typed_answer_shows_as_it_is_written(serve, visit, gates):
    class Order(BaseModel):
        city: str
        note: str

    def piece(**function):
        call = {"index": 0, "id": "c1", "type": "function", "function": function}
        return {"choices": [{"index": 0, "delta": {"tool_calls": [call]}}]}

    def chunks():
        yield piece(name="final_answer", arguments='{"city": "Paris", "note": "')
        while not gates[0].is_set():
            yield piece(arguments="z")
        yield piece(arguments='"}')
        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]}
        yield "[DONE]"

    page = visit(serve([Raw(chunks(), pause=0.05)], output=Order).url)
    say(page, "Where?")
    expect(page.locator(".reply > pre")).to_contain_text("Paris")
    gates[0].set()
    expect(page.locator(".turn")).to_have_attribute("data-status", "done")
    expect(page.locator(".turn pre")).to_have_count(1)


def test_a_tab_acts_only_for_the_user_that_it_was_drawn_for(desk, visit, tmp_path):
    url = desk(Agent(ScriptedModel([])))
    page = visit(url)
    expect(page.get_by_role("status")).to_contain_text("Sign in to the application")
    page.get_by_label("access token").fill("a-wrong-one")
    press(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("does not know")
    become(page, url, "ann")
    press(page, "Try again")
    box = page.get_by_role("textbox", name="Message")
    box.fill("Ann's draft")
    expect(page.get_by_role("button", name="Sign out")).to_have_count(0)
    idle = visit(f"{url}/#/runs", beside=page)
    expect(idle.get_by_text("No runs found")).to_be_visible()

    become(page, url, "maria")
    with page.expect_response("**/api/start?*") as sent:
        box.press("Enter")
    assert sent.value.json()["error"]["code"] == "other_user"
    for tab in (page, idle):
        expect(tab.get_by_role("alert")).to_contain_text("Another user has signed in")
    press(page, "Reload")
    expect(box).to_have_value("")
    assert "Ann's" not in page.content()
    assert list(Runs(tmp_path / "j.db").list()) == []
