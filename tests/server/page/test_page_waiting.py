"""Every call that waits is shown, and a decision either holds or is said to be too late."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from support.browser import Relay, press, say
from support.waiting import wait_for

from callwright import Agent, ToolContext, tool
from callwright.agent import control
from callwright.testing import Call, ScriptedModel

pytestmark = pytest.mark.external

SCRIPT = """
import sys, time
from callwright import Agent, Model

def pay(amount: int) -> str:
    print("paying", flush=True)
    time.sleep(600)

agent = Agent(Model("m", base_url=sys.argv[1]), tools=[pay], journal=sys.argv[2])
agent.run("Pay", conversation="c")
"""


@pytest.fixture
def shop(serve, gates):
    """One reply packs, which takes until the gate opens, and pays, which needs approval."""
    paid = []

    def pack() -> str:
        gates[0].wait(60)
        return "packed"

    @tool(approval=True)
    def pay() -> str:
        paid.append(1)
        return "paid"

    script = [[Call("pack"), Call("pay")], lambda request: " / ".join(request.results)]
    site = serve(script, tools=[pack, pay])
    site.paid, site.packed = paid, gates[0]
    return site


def deny(page):
    press(page, "Deny")
    press(page, "Deny")


def test_approvals_lists_a_call_while_another_of_its_run_works(shop, visit):
    page = visit(shop.url)
    inbox = visit(f"{shop.url}/#/approvals", beside=page)
    say(page, "Order")
    expect(inbox.get_by_role("region", name="Allow pay?")).to_be_visible()
    expect(inbox).to_have_title("(1) Callwright")
    expect(page.locator(".call").first).to_have_attribute("data-state", "running")
    press(inbox, "Approve")
    expect(inbox.get_by_text("Nothing is waiting")).to_be_visible()
    expect(page.locator(".approval")).to_have_count(0)

    page.reload()
    expect(page.locator(".call").last).to_have_attribute("data-state", "queued")
    expect(page.locator(".approval")).to_have_count(0)
    shop.packed.set()
    expect(page.locator(".markdown")).to_have_text("packed / paid")
    assert shop.paid == [1]


@pytest.mark.parametrize("in_time", [True, False])
def test_a_denial_after_an_approval_holds_or_is_said_to_be_late(shop, visit, in_time):
    with Relay(shop.url) as network:
        page = visit(shop.url)
        say(page, "Order")
        expect(page.locator(".approval")).to_be_visible()
        stale = visit(page.url.replace(shop.url, network.url))
        expect(stale.locator(".approval")).to_be_visible()
        network.loses_answers = (b"POST /api/watch",)
        press(page, "Approve")
        expect(page.locator(".approval")).to_have_count(0)
        if not in_time:
            shop.packed.set()
            expect(page.locator(".markdown")).to_have_text("packed / paid")
        deny(stale)
        expect(stale.locator(".approval")).to_have_count(0)
        shop.packed.set()
        network.loses_answers = ()
        stale.reload()
        expect(stale.locator(".markdown")).to_contain_text("denied" if in_time else "/ paid")
        late = stale.get_by_text("came too late: the call had already been approved")
        expect(late).to_have_count(0 if in_time else 1)
    assert shop.paid == ([] if in_time else [1])


def test_an_approved_call_can_be_denied_until_it_starts(shop, visit):
    page = visit(shop.url)
    say(page, "Order")
    other = visit(page.url, beside=page)
    press(other, "Deny")
    press(page, "Approve")
    expect(other.get_by_text("pay stopped waiting before you had decided.")).to_be_visible()
    expect(other.get_by_text("Approved. It starts once")).to_be_visible()
    press(other, "Deny")
    expect(page.get_by_text("Approved. It starts once")).to_have_count(0)
    shop.packed.set()
    expect(page.locator(".markdown")).to_contain_text("denied")
    assert shop.paid == []


@pytest.mark.parametrize("took_effect", [True, False])
def test_a_call_that_stop_cut_off_waits_to_be_accounted_for(serve, visit, gates, took_effect):
    def wire(context: ToolContext) -> None:
        context.progress("dialling")
        gates[0].wait(60)

    bank = Agent(ScriptedModel([Call("wire")]), name="bank", tools=[wire])
    site = serve([Call("bank", {"task": "Wire it"}), "Noted."], tools=[bank])
    page = visit(site.url)
    say(page, "Go")
    expect(page.get_by_text("dialling")).to_be_visible()
    page.reload()
    expect(page.get_by_text("dialling")).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_text("Stopping…")).to_be_visible()
    expect(page.locator(".call .badge")).to_have_text(["Stopped", "Outcome unknown"])

    inbox = visit(f"{site.url}/#/approvals", beside=page)
    expect(inbox.locator(".approval button")).to_have_text(["It took effect", "Dismiss"])
    press(inbox, "It took effect" if took_effect else "Dismiss")
    if took_effect:
        inbox.get_by_label("Its result").fill("receipt 42")
        press(inbox, "Record it")
    expect(inbox.get_by_text("Nothing is waiting")).to_be_visible()
    expect(page.locator(".approval")).to_have_count(0)
    say(page, "And?")
    expect(page.locator(".markdown")).to_have_text("Noted.")
    assert ("receipt 42" in str(site.model.requests[-1].messages)) == took_effect


def test_a_killed_scripts_run_is_interrupted_and_its_call_is_in_approvals(serve, visit, tmp_path):
    def pay(amount: int) -> str:
        raise AssertionError("It must not be paid again.")

    site = serve([Call("pay", {"amount": 5}), lambda request: request.results[0]], tools=[pay])
    runs = visit(f"{site.url}/#/runs")
    inbox = visit(f"{site.url}/#/approvals", beside=runs)
    chat = visit(f"{site.url}/#/chat/c", beside=runs)
    command = [sys.executable, "-c", SCRIPT, site.model.url, tmp_path / "journal.db"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as script:
        try:
            script.stdout.readline()
            expect(runs.locator("tbody .badge")).to_have_text("Running")
            expect(chat.locator(".call")).to_have_attribute("data-state", "running")
            expect(inbox.get_by_text("Nothing is waiting")).to_be_visible()
        finally:
            script.kill()
    expect(runs.locator("tbody .badge")).to_have_text("Interrupted")
    expect(chat.locator(".call")).to_have_attribute("data-state", "unknown")
    for tab in (inbox, chat):
        expect(tab.get_by_role("region", name="Outcome unknown: pay")).to_contain_text("5")

    press(inbox, "It took effect")
    inbox.get_by_label("Its result").fill("receipt 42")
    press(inbox, "Carry on")
    expect(chat.locator(".markdown")).to_have_text("receipt 42")
    expect(runs.locator("tbody .badge")).to_have_text("Done")


def test_a_run_that_waits_for_a_worker_is_queued_everywhere(serve, visit):
    site = serve([])
    page = visit(f"{site.url}/#/runs")
    expect(page.get_by_text("No runs found")).to_be_visible()
    queueing = control.submit(
        site.agent.setup, "Go", owner="", conversation="c", meta={"served": True}
    )
    with ThreadPoolExecutor() as pool:  # This thread's loop is Playwright's.
        pool.submit(asyncio.run, queueing).result()
    expect(page.locator("tbody .badge")).to_have_text("Queued")
    page.locator("tbody a").click()
    expect(page.locator(".facts .badge")).to_have_text("Queued")
    page.get_by_role("link", name="Open the chat").click()
    expect(page.get_by_text("Waiting for a worker.")).to_be_visible()
    press(page, "Stop")
    wait_for(lambda: site.agent.setup.journal.runs()[0].status == "stopped")
