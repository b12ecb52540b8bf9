"""Every screen passes axe-core, which `.ci/node.sh` installs, and the keyboard alone is enough."""

import json
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.page_tour import TOKEN, open_office, screens

pytestmark = pytest.mark.external

AXE = Path(__file__).parents[3] / ".cache/external/axe/node_modules/axe-core/axe.min.js"
DESKTOP = {"viewport": {"width": 1100, "height": 700}}
PHONE = {"viewport": {"width": 390, "height": 720}}

AUDIT = """async runOnly => {
    const rules = {"target-size": {enabled: true}};
    const options = {resultTypes: ["violations"], preload: false};
    const {violations} = await axe.run({...options, ...(runOnly ? {runOnly} : {rules})});
    return violations
        .filter(({impact}) => ["serious", "critical"].includes(impact))
        .flatMap(({id, nodes}) => nodes.map(node => [id, `${node.target} ${node.failureSummary}`]));
}"""

# What is wrong with the focus, if anything.
FOCUS_FAULT = """async () => {
    await new Promise(requestAnimationFrame);
    const element = document.activeElement;
    if (element === document.body) return "dropped to the body";
    const name = element.cloneNode().outerHTML;
    const ringed = element.matches(".composer textarea") ? element.parentElement : element;
    if (getComputedStyle(ringed).outlineStyle === "none") return `no ring on ${name}`;
    const box = element.getBoundingClientRect();
    const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    const hits = [0.1, 0.5, 0.9].map(at => document.elementFromPoint(x, top + at * (bottom - top)));
    return hits.some(hit => element.contains(hit)) ? "" : `out of sight: ${name}`;
}"""


@pytest.fixture
def office(tmp_path):
    with open_office(tmp_path) as opened:
        yield opened


def audit(page):
    """The serious findings in both themes, each as its rule and its place."""
    if not page.evaluate("'axe' in window"):
        assert AXE.exists(), "Install axe-core: bash .ci/node.sh"
        # A script tag would break the page's policy, which does not cover the debugger.
        page.evaluate(AXE.read_text(encoding="utf-8"))
    page.emulate_media(color_scheme="light")
    found = page.evaluate(AUDIT)
    # Only colours differ.
    page.emulate_media(color_scheme="dark")
    return found + page.evaluate(AUDIT, ["color-contrast", "link-in-text-block"])


@pytest.mark.parametrize(
    "device",
    [{"locale": "en-GB", **DESKTOP}, {"locale": "zh-CN", "is_mobile": True, **PHONE}],
    ids=["desktop in English", "phone in Chinese"],
)
def test_axe_finds_nothing_serious_on_any_screen(office, visit, device):
    found = {name: audit(page) for name, page in screens(office, partial(visit, **device))}
    assert len(found) > 20
    assert {name: faults for name, faults in found.items() if faults} == {}


def test_the_checks_notice_a_broken_page(office, visit):
    page = visit(office.url)
    field = page.get_by_label("Access token")
    expect(field).to_be_focused()
    assert (audit(page), page.evaluate(FOCUS_FAULT)) == ([], "")

    page.get_by_text("Access token").evaluate("text => text.style.color = 'light-dark(#000, #333)'")
    page.get_by_role("button").evaluate("button => button.textContent = ''")
    assert [rule for rule, _ in audit(page)] == ["button-name", "color-contrast"]
    for damage, fault in (
        ("style.translate = '0 200vh'", "out of sight"),
        ("style.outline = 'none'", "no ring"),
        ("blur()", "dropped"),
    ):
        field.evaluate(f"field => field.{damage}")
        assert page.evaluate(FOCUS_FAULT).startswith(fault)


class Keyboard:
    """Works a page by keys, and looks at the focus after each key and each change."""

    def __init__(self, page):
        self.page = page

    def check(self):
        assert self.page.evaluate(FOCUS_FAULT) == ""

    def press(self, key):
        self.page.keyboard.press(key)
        self.check()

    def type(self, text):
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def see(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).last).to_be_visible()
        self.check()

    def reach(self, target):
        way = """target => {
            const now = document.activeElement;
            const ahead = now.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
            return target === now ? "" : ahead ? "Tab" : "Shift+Tab";
        }"""
        expect(target).to_be_visible()
        for _ in range(40):
            if not (key := target.evaluate(way)):
                return
            self.press(key)
        pytest.fail(f"The Tab key does not reach {target}.")

    def use(self, name, role="button"):
        self.reach(self.page.get_by_role(role, name=name, exact=True).last)
        self.press("Enter")

    def say(self, text):
        self.reach(self.page.get_by_role("textbox", name="Message"))
        self.type(text)
        self.press("Enter")

    def sign_in(self):
        expect(self.page.get_by_label("Access token")).to_be_focused()
        self.check()
        self.type(TOKEN)
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".scroller")).to_be_visible()
        self.check()


def test_a_whole_session_by_keyboard(office, visit):
    page = visit(office.url, **DESKTOP)
    keys = Keyboard(page)
    keys.sign_in()

    for name in ("wrong.txt", "notes.txt"):
        with page.expect_file_chooser() as chooser:
            keys.use("Attach files")
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": name.encode()})
    keys.use("Remove wrong.txt")
    keys.say("Count")
    keys.see("One, two")
    keys.use("Stop")
    keys.see("The run stopped")
    sent = str(office.model.requests[0].messages)
    assert "notes.txt" in sent and "wrong.txt" not in sent

    keys.say("Pay 6222 0212 3456 7890")
    keys.use("Approve")
    keys.see("paid 1280")
    keys.reach(page.locator(".card summary"))
    keys.press("Enter")
    keys.see("Approved")
    keys.say("Pay less")
    keys.use("Edit")
    keys.reach(page.get_by_label("amount"))
    keys.type("seven")
    keys.use("Approve with changes")
    keys.see("The call is still waiting")
    keys.type("7")
    keys.use("Approve with changes")
    keys.see("paid 7")

    keys.say("Pay again")
    keys.see("Allow pay?")
    keys.use("Approvals 1", "link")
    keys.use("Deny")
    keys.use("Back")
    keys.use("Deny")
    keys.type("Too much")
    keys.use("Deny")
    keys.see("Nothing is waiting")
    assert office.paid == [1280, 7]

    keys.use("New chat", "link")
    keys.see("What do you need done?")
    keys.say("Fail")
    keys.use("Try again")
    keys.see("Done.")

    titles = page.locator(".conversations a")
    keys.reach(page.get_by_label("Search conversations"))
    keys.type("Fail")
    expect(titles).to_have_text(["Fail"])
    keys.reach(titles)
    keys.use("Rename Fail")
    keys.type("Failed once")
    keys.press("Enter")
    expect(titles).to_have_text(["Failed once"])
    page.once("dialog", lambda dialog: dialog.accept())
    keys.use("Delete Failed once")
    keys.see("No conversations found")
    keys.see("What do you need done?")

    keys.use("Runs", "link")
    keys.use("Pay again", "link")
    keys.reach(page.locator(".step.tool summary"))
    keys.press("Space")
    expect(page.locator(".step.tool pre").first).to_contain_text("Too much")
    with page.expect_download() as download:
        keys.use("Export")
    assert "run_id" in json.loads(download.value.path().read_bytes().splitlines()[0])

    keys.reach(page.get_by_role("button", name="Sign out"))
    page.keyboard.press("Enter")
    expect(page.get_by_label("Access token")).to_be_focused()
    keys.check()


def test_the_focus_outlasts_what_others_change(office, visit):
    rent = office.run("Pay 6222 0212 3456 7890", "rent")
    office.run("Hello", "other")
    page = visit(f"{office.url}/#/runs", **DESKTOP)
    keys = Keyboard(page)
    keys.sign_in()

    def stays_on(target, change, text):
        keys.reach(target)
        change()
        keys.see(text)
        expect(target).to_be_focused()

    row = page.locator("tbody").get_by_role("link", name="Hello")
    stays_on(row, partial(office.run, "Newer", None), "Newer")
    saved = page.locator(".conversations").get_by_role("link", name="Hello")
    stays_on(saved, partial(office.run, "Third", "third"), "Third")
    # Its own conversation moves to the top.
    office.run("More", "other")
    expect(page.locator(".conversations a").first).to_be_focused()

    keys.use("Pay 6222 0212 3456 7890", "link")
    approve = partial(office.agent.resume, rent.run_id, approve=rent.pending)
    stays_on(page.get_by_role("button", name="Export"), approve, "Done")

    keys.use("New chat", "link")
    keys.say("Count")
    keys.see("One, two")
    stays_on(page.get_by_role("link", name="View run"), office.gate.set, "tokens")

    # A decision that is made elsewhere leaves the keyboard on no other call's button.
    first, _ = (office.run("Pay 6222 0212 3456 7890", name) for name in ("a", "b"))
    keys.use("Approvals 2", "link")
    keys.reach(page.locator("article:has([href$='/a'])").get_by_role("button", name="Approve"))
    office.agent.resume(first.run_id, deny=first.pending)
    expect(page.locator(".approval")).to_have_count(1)
    keys.press("Enter")
    expect(page.locator(".inbox")).to_be_focused()
    assert office.paid == [1280]


def test_the_drawer_takes_the_focus_and_gives_it_back(office, visit):
    page = visit(f"{office.url}/#/chat", **PHONE)
    keys, menu = Keyboard(page), page.get_by_role("button", name="Menu")
    keys.sign_in()
    for leave in (
        partial(keys.press, "Escape"),
        partial(keys.use, "Close"),
        partial(keys.use, "New chat", "link"),
    ):
        keys.use("Menu")
        expect(page.locator("nav :focus")).to_be_visible()
        leave()
        expect(menu).to_be_focused()

    keys.use("Menu")
    keys.reach(page.get_by_label("Language"))
    page.keyboard.press("ArrowDown")
    expect(page.get_by_label("语言")).to_be_focused()
    keys.use("运行记录", "link")
    keys.see("没有找到运行记录")
