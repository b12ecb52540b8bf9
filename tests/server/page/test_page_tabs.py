"""Every tab of a browser agrees, through one stream."""

import pytest
from playwright.sync_api import expect
from support.browser import Relay, attach, held_reply, png, press, say, sign_in
from support.owners import TOKENS
from support.waiting import wait_for

from callwright.testing import Call

pytestmark = pytest.mark.external

PHONE = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True}


def answer_dialog(page):
    """Accepts the next question, and gives a list that it is put in."""
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    return asked


def test_signing_out_reaches_every_tab(serve, visit, gates):
    site = serve([held_reply("Ann's salary", gates[0], " is 9"), "Hello Bo"], tokens=TOKENS)
    with Relay(site.url) as network:
        page = visit(network.url)
        sign_in(page, TOKENS["ann"])
        say(page, "Ann's question")
        expect(page.locator(".markdown")).to_have_text("Ann's salary")
        other = visit(page.url, beside=page)
        expect(other.locator(".markdown")).to_have_text("Ann's salary")
        other.get_by_role("textbox").fill("Ann's draft")

        press(page, "Sign out")
        expect(other.get_by_label("Access token")).to_be_visible()
        wait_for(lambda: not network.streams)
        sign_in(page, TOKENS["bo"])
        gates[0].set()
        wait_for(lambda: site.agent.setup.journal.runs()[0].status == "done")
        say(page, "Bo's question")
        for tab in (page, other):
            expect(tab.locator(".conversations a")).to_have_text(["Bo's question"])
            assert "Ann" not in tab.content() + tab.evaluate("JSON.stringify(sessionStorage)")


def test_a_tab_that_slept_through_a_sign_out_does_not_cut_the_next_owner_off(serve, visit):
    site = serve(["Hello Bo"], tokens=TOKENS)
    page = visit(site.url)
    sign_in(page, TOKENS["ann"])
    asleep = visit("about:blank", beside=page)
    asleep.add_init_script("addEventListener('storage', e => e.stopImmediatePropagation())")
    asleep.goto(site.url)
    asleep.get_by_role("link", name="Runs").wait_for()
    press(page, "Sign out")
    sign_in(page, TOKENS["bo"])
    asleep.get_by_role("link", name="Runs").click()
    say(page, "Bo's question")
    expect(page.locator(".markdown")).to_have_text("Hello Bo")
    expect(page.locator(".conversations a")).to_have_text(["Bo's question"])
    expect(page.locator(".conversations li > [hidden]")).to_have_count(0)  # As for an unsent one.
    assert "Bo's" not in asleep.content()


def test_a_second_tab_follows_turns_and_deletions(serve, visit, gates):
    def work() -> str:
        gates[0].wait(60)
        return "worked"

    site = serve(["First.", Call("work"), "Second.", "Fresh."], tools=[work])
    site.agent.run("One", conversation="c")
    page = visit(f"{site.url}/#/chat/c")
    other = visit(page.url, beside=page)
    expect(other.locator(".markdown")).to_have_text("First.")
    say(page, "Two")
    expect(other.locator(".call")).to_have_attribute("data-state", "running")
    say(other, "Too early")
    expect(other.get_by_role("button", name="Stop")).to_be_visible()
    gates[0].set()
    expect(other.locator(".markdown")).to_have_text(["First.", "Second."])
    expect(other.get_by_role("textbox")).to_have_value("Too early")

    answer_dialog(page)
    page.get_by_role("link", name="One").hover()
    press(page, "Delete One")
    expect(other.locator(".turn, .conversations li")).to_have_count(0)
    other.get_by_role("textbox").press("Enter")
    expect(other.locator(".prompt")).to_have_text(["Too early"])
    expect(page.locator(".conversations a")).to_have_text(["Too early"])


def test_a_tab_that_missed_a_turn_cannot_send_into_it(serve, visit, gates):
    site = serve(["First.", held_reply("Working", gates[0])])
    site.agent.run("One", conversation="c")
    with Relay(site.url) as network:
        page, stale = visit(f"{site.url}/#/chat/c"), visit(f"{network.url}/#/chat/c")
        expect(stale.locator(".markdown")).to_have_text("First.")
        network.loses_answers = (b"POST /api/watch",)
        say(page, "Two")
        expect(page.locator(".markdown").last).to_have_text("Working")
        say(stale, "Three")
        expect(stale.get_by_text("The last turn has not ended")).to_be_visible()
        expect(stale.get_by_role("textbox")).to_have_value("Three")
    assert len(site.model.requests) == 2


def test_eight_tabs_at_work_share_one_stream_and_each_can_stop(serve, visit, gates):
    site = serve(lambda request: held_reply(request.messages[-1]["content"], gates[0]))
    with Relay(site.url) as network:
        tabs = [visit(network.url)]
        tabs += [visit(network.url, beside=tabs[0]) for _ in range(7)]
        for number, tab in enumerate(tabs):
            say(tab, f"Job {number}")
            expect(tab.locator(".markdown")).to_have_text(f"Job {number}")
        wait_for(lambda: len(network.streams) == 1)
        for number, tab in enumerate(tabs):
            expect(tab.locator(".markdown")).to_have_text(f"Job {number}")
            press(tab, "Stop")
            expect(tab.get_by_text("The run stopped")).to_be_visible()

        # What another process does arrives on the open stream, with no request.
        gates[0].set()
        network.requests.clear()
        site.agent.run("From a script", conversation="script")
        for tab in tabs:
            expect(tab.get_by_role("link", name="From a script")).to_be_visible()
        assert network.requests == []


def test_without_shared_workers_a_tab_has_its_own_stream(serve, visit):
    site = serve(["Hello."])
    page = visit("about:blank")
    page.add_init_script("delete window.SharedWorker")
    page.goto(site.url)
    say(page, "Hi")
    expect(page.locator(".markdown")).to_have_text("Hello.")
    assert len(page.workers) == 1


def test_deleting_a_conversation_at_work_offers_to_stop_it(serve, visit, gates):
    site = serve([held_reply("Working", gates[0])])
    page = visit(site.url)
    say(page, "Long job")
    expect(page.locator(".markdown")).to_have_text("Working")
    run = visit(page.url, beside=page)
    run.get_by_role("link", name="View run").click()
    expect(run.locator(".step.model")).to_be_visible()
    asked = answer_dialog(page)
    page.get_by_role("link", name="Long job").hover()
    press(page, "Delete Long job")
    expect(page.locator(".turn, .conversations li")).to_have_count(0)
    assert "Stop it, and delete it" in asked[0] and site.agent.setup.journal.runs() == []
    expect(run.locator(".step")).to_have_count(0)


def test_conversations_are_searched_and_renamed(serve, visit):
    site = serve(lambda request: "OK")
    for name, prompt in (("a", "Ärger im Büro"), ("b", "天气"), ("b", "订机票")):
        site.agent.run(prompt, conversation=name)
    page = visit(site.url)
    other = visit(site.url, beside=page)
    attach(page, "发票.png", png(2, 2))
    press(page, "Send")
    titles = page.locator(".conversations a")
    expect(page.locator(".markdown")).to_have_text("OK")
    expect(titles).to_have_text(["发票.png", "天气", "Ärger im Büro"])

    page.get_by_role("link", name="天气").hover()
    press(page, "Rename 天气")
    page.keyboard.insert_text("出差 <b>")
    page.keyboard.press("Enter")
    expect(other.locator(".conversations a").nth(1)).to_have_text("出差 <b>")
    for word, found in (
        ("ärger", ["Ärger im Büro"]),
        ("机票", ["出差 <b>"]),
        ("出差", ["出差 <b>"]),
    ):
        page.get_by_label("Search conversations").fill("nothing")
        expect(page.get_by_text("No conversations found")).to_be_visible()
        page.get_by_label("Search conversations").fill(word)
        expect(titles).to_have_text(found)

    other.get_by_role("link", name="Runs").click()
    other.get_by_label("Search prompt or id").fill("ärger")
    expect(other.locator("tbody a")).to_have_text(["Ärger im Büro"])


def test_on_a_phone_many_attachments_leave_send_on_screen(serve, visit):
    page = visit(serve([]).url, **PHONE)
    for number in range(14):
        attach(page, f"二〇二六年第{number}季度华东地区销售数据汇总与分析报告（终稿）.txt", b"1")
    page.get_by_role("textbox").fill("line\n" * 30)
    expect(page.locator(".composer .chip")).to_have_count(14)
    expect(page.get_by_role("button", name="Send")).to_be_in_viewport(ratio=1)


def test_earlier_messages_come_in_above_the_readers_place(serve, visit):
    site = serve(lambda request: "An answer.\n\nIn two paragraphs.")
    for number in range(70):
        site.agent.run(f"Question {number}", conversation="c")
    page = visit(f"{site.url}/#/chat/c", **PHONE)
    expect(page.locator(".markdown")).to_have_count(50)
    earlier = page.get_by_role("button", name="Show earlier messages")
    earlier.scroll_into_view_if_needed()
    reading = page.get_by_text("Question 20", exact=True)
    before = reading.bounding_box()["y"]
    earlier.tap()
    expect(page.locator(".markdown")).to_have_count(70)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    assert reading.bounding_box()["y"] == pytest.approx(before, abs=2)
