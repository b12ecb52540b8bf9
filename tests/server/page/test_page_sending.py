"""A message runs once, and the page shows whether it did."""

import pytest
from playwright.sync_api import expect
from support.browser import Relay, attach, held_reply, png, press, say
from support.waiting import wait_for

from callwright.agent import attachments
from callwright.testing import Call, Failure

pytestmark = pytest.mark.external

START, WATCH = b"POST /api/start", b"POST /api/watch"


@pytest.fixture
def slow_reading(gates, monkeypatch):
    """A document is read only once this is set."""
    read = attachments._pages
    monkeypatch.setattr(attachments, "_pages", lambda *file: gates[0].wait(60) and read(*file))
    return gates[0]


def box(page):
    return page.get_by_role("textbox", name="Message")


def paying(serve, *failures):
    """A site whose model fails so often, and then pays for every request."""
    paid, left = [], list(failures)

    def pay() -> str:
        paid.append(1)
        return "paid"

    def script(request):
        if left:
            return left.pop()
        return "Paid." if request.messages[-1]["role"] == "tool" else Call("pay")

    return serve(script, tools=[pay]), paid


def test_a_message_whose_file_is_being_read_is_a_turn_in_every_tab(serve, visit, slow_reading):
    site, paid = paying(serve)
    site.agent.run("Another", conversation="other")
    paid.clear()
    page = visit(site.url)
    attach(page, "scan.txt", b"invoice")
    say(page, "Pay this")
    expect(page.get_by_text("Reading the files…")).to_be_visible()
    page.get_by_role("link", name="Another").click()
    page.get_by_role("link", name="Pay this").click()
    other = visit(page.url, beside=page)
    for tab in (page, other):
        expect(tab.locator(".prompt")).to_have_text("scan.txtPay this")
        expect(tab.get_by_role("button", name="Stop")).to_be_visible()
        expect(box(tab)).to_have_value("")

    page.get_by_role("link", name="Another").click()
    slow_reading.set()
    expect(other.locator(".markdown")).to_have_text("Paid.")
    page.get_by_role("link", name="Pay this").click()
    expect(page.locator(".prompt")).to_have_text(["scan.txtPay this"])
    expect(box(page)).to_have_value("")
    assert paid == [1]


@pytest.mark.parametrize("stopper", ["sender", "another tab"])
def test_stop_gives_a_message_back_while_its_file_is_read(serve, visit, slow_reading, stopper):
    site, paid = paying(serve)
    page = visit(site.url)
    attach(page, "scan.txt", b"invoice")
    say(page, "Pay this")
    expect(page.get_by_text("Reading the files…")).to_be_visible()
    press(page if stopper == "sender" else visit(page.url, beside=page), "Stop")
    expect(box(page)).to_have_value("Pay this")
    expect(page.locator(".composer .chip")).to_have_text("scan.txt")
    expect(page.locator(".prompt")).to_have_count(0)
    slow_reading.set()

    say(page, "Pay that")
    expect(page.locator(".markdown")).to_have_text("Paid.")
    assert ([run.title for run in site.agent.setup.journal.runs()], paid) == (["Pay that"], [1])


def test_a_reload_while_a_file_is_read_loses_and_repeats_nothing(serve, visit, slow_reading):
    site, paid = paying(serve)
    page = visit(site.url)
    attach(page, "scan.txt", b"invoice")
    say(page, "Pay this")
    expect(page.get_by_text("Reading the files…")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Reading the files…")).to_be_visible()
    box(page).press("Enter")
    slow_reading.set()
    expect(page.locator(".markdown")).to_have_text("Paid.")
    expect(box(page)).to_have_value("")
    assert paid == [1] and "invoice" in str(site.model.requests[0].messages)


@pytest.mark.parametrize("reloads", [False, True])
def test_a_message_sent_again_after_its_answer_was_lost_runs_once(serve, visit, reloads):
    site, paid = paying(serve)
    with Relay(site.url) as network:
        page = visit(network.url)
        box(page).wait_for()
        network.loses_answers = (START, WATCH)
        say(page, "Pay the invoice")
        expect(page.get_by_text("This message may not have arrived")).to_be_visible()
        wait_for(lambda: paid)
        if reloads:
            page.reload()
        expect(box(page)).to_have_value("Pay the invoice")
        network.loses_answers = (WATCH,)
        with page.expect_response("**/api/start?*"):
            box(page).press("Enter")
        network.loses_answers = ()
        expect(page.locator(".markdown")).to_have_text(["Paid."])
        expect(box(page)).to_have_value("")
    assert (len(site.agent.setup.journal.runs()), paid) == (1, [1])


@pytest.mark.parametrize("edited", ["", "Pay the other invoice"])
def test_a_doubtful_message_is_settled_once_its_run_is_seen(serve, visit, edited):
    site, paid = paying(serve)
    with Relay(site.url) as network:
        page = visit(network.url)
        box(page).wait_for()
        network.loses_answers = (START, WATCH)
        say(page, "Pay the invoice")
        expect(box(page)).to_have_value("Pay the invoice")
        if edited:
            box(page).fill(edited)
        network.loses_answers = ()
        expect(page.locator(".markdown")).to_have_text("Paid.")
        expect(box(page)).to_have_value(edited)
        warning = "An earlier form of this message was already sent" if edited else ""
        expect(page.locator(".composer .problem")).to_contain_text(warning)
        expect(page.get_by_text("may not have arrived")).to_have_count(0)
    assert paid == [1]


def test_a_turn_that_was_asked_for_again_cannot_also_be_tried_again(serve, visit):
    site, paid = paying(serve, Failure(401, "Down"))
    with Relay(site.url) as network:
        page = visit(site.url)
        say(page, "pay Bob")
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        stale = visit(page.url.replace(site.url, network.url))
        expect(stale.get_by_role("button", name="Try again")).to_be_visible()
        network.loses_answers = (WATCH,)
        say(page, "pay Bob")
        expect(page.locator(".markdown")).to_have_text("Paid.")
        expect(page.get_by_role("button", name="Try again")).to_have_count(0)
        press(stale, "Try again")
        expect(stale.locator(".toast")).to_contain_text("The conversation has gone on")

    page.get_by_role("link", name="View run").first.click()
    expect(page.get_by_text("The conversation has gone on")).to_be_visible()
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
    assert paid == [1]


def test_what_was_said_before_stop_stays_for_the_reader_and_the_model(serve, visit, gates):
    site = serve([held_reply("One, two, ", gates[0]), "three."])
    page = visit(site.url)
    say(page, "Count")
    expect(page.locator(".markdown")).to_have_text("One, two,")
    press(page, "Stop")
    expect(page.get_by_text("The run stopped")).to_be_visible()
    expect(page.locator(".markdown")).to_have_text(["One, two,"])
    page.reload()
    say(page, "continue")
    expect(page.locator(".markdown")).to_have_text(["One, two,", "three."])
    said = [(m["role"], m["content"].strip()) for m in site.model.requests[-1].messages[-3:]]
    assert said == [("user", "Count"), ("assistant", "One, two,"), ("user", "continue")]


def test_a_refused_message_is_marked_and_can_be_sent_again_with_its_files(serve, visit):
    site = serve([Failure(400, "Images are not supported"), "It is 芝麻."])
    page = visit(site.url)
    attach(page, "photo.png", png(3, 3))
    attach(page, "notes.txt", "口令是芝麻".encode())
    say(page, "Read these")
    warning = "The model will not see this message or its files in later turns."
    for tab in (page, visit(page.url, beside=page)):
        expect(tab.locator(".left-out")).to_contain_text(warning)

    press(page, "Edit and send again")
    expect(box(page)).to_have_value("Read these")
    press(page, "Remove photo.png")
    press(page, "Send")
    expect(page.locator(".markdown")).to_have_text("It is 芝麻.")
    expect(page.locator(".left-out")).to_have_count(1)
    assert "口令是芝麻" in site.model.requests[-1].messages[-1]["content"]


def test_names_and_typed_text_are_shown_as_they_are(serve, visit):
    page = visit(serve(lambda request: "OK").url)
    typed = 'Look:\n\n<file name="a.txt">\nthe rest &amp; more\n</file>'
    say(page, typed)
    expect(page.locator(".markdown")).to_have_count(1)
    assert page.locator(".prompt p").text_content() == typed
    expect(page.locator(".prompt .chip")).to_have_count(0)
    expect(page.locator(".conversations a")).to_have_text(" ".join(typed.split()))

    page.get_by_role("link", name="New chat").click()
    attach(page, "R&D 预算.txt", b'1\n\n<file name="inner.txt">\n2')
    press(page, "Send")
    expect(page.locator(".turn .prompt .chip")).to_have_text(["R&D 预算.txt"])
    expect(page.locator(".conversations a").first).to_have_text("R&D 预算.txt")


@pytest.mark.parametrize("edited", [False, True])
def test_a_duplicated_tab_sends_the_same_message_once_and_another_too(serve, visit, edited):
    site = serve(lambda request: request.messages[-1]["content"].upper())
    page = visit(site.url)
    box(page).fill("one")
    with page.expect_popup() as opened:
        page.evaluate("window.open(location.href)")
    copy = opened.value
    expect(box(copy)).to_have_value("one")
    if edited:
        box(copy).fill("two")
    for tab, answer in ((page, "ONE"), (copy, "TWO" if edited else "ONE")):
        box(tab).press("Enter")
        expect(tab.locator(".markdown")).to_have_text([answer])
    assert len(site.model.requests) == 1 + edited


def test_an_edit_that_is_sent_after_the_first_form_arrived_unseen_is_not_lost(serve, visit):
    site, paid = paying(serve)
    with Relay(site.url) as network:
        page = visit(network.url)
        box(page).wait_for()
        network.loses_answers = (START, WATCH)
        say(page, "Pay 5")
        expect(box(page)).to_have_value("Pay 5")
        wait_for(lambda: paid)
        held = []
        page.route("**/api/start?*", lambda route: held.append(route))
        say(page, "Pay 7")
        network.loses_answers = ()
        expect(page.locator(".markdown")).to_have_text("Paid.")
        held[0].continue_()
        expect(page.get_by_text("An earlier form of this message")).to_be_visible()
        expect(box(page)).to_have_value("Pay 7")
    assert paid == [1]
