"""A site with runs in every state, and a walk through every screen of the page, in any language."""

import threading
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import expect

from callwright import Agent, ToolContext, background, tool
from callwright.agent import control
from callwright.agent.streaming import finish
from callwright.events import CallStarted
from callwright.server import create_app
from callwright.testing import Call, Failure, Reply, ScriptedModel
from support.agents import serving
from support.browser import Relay, attach, held_reply, png
from support.servers import running

OWNER, TOKEN = "ann", "token-of-ann"
LONG = "Plan my trip 安排出差\n" + "\n".join(f"Day {day}: 拜访客户" for day in range(1, 41))
ANSWER = r"""## The trip 行程

**Two cities**, by `train`: see [the timetable](mailto:desk@example.com).

| City | Nights | Notes |
|---|--:|---|
| 北京 | 2 | The hotel is beside the station, and breakfast is part of the price |
| 上海 | 3 | 酒店在机场附近，含早餐，可以免费取消 |

1. Book the train
2. 预订酒店

```python
def total(nights: int, price: float = 420.0) -> float:  # Taxes are part of the price of a night.
    return round(nights * price, 2) or print("free")
```

> The price is $p = 420$ a night.

$$\sum_{i=1}^{5} p_i = \frac{4200}{2} = 2100$$"""
PLAN = [
    {"id": "sky", "tool": "weather", "arguments": {"city": "上海"}},
    {"id": "stay", "tool": "hotels", "arguments": {"task": "A hotel for {{sky}}"}},
]
PAYMENT = {"account": "6222 0212 3456 7890", "amount": 1280, "note": "三月房租"}


class Office:
    """The model answers by a word in the latest message."""

    def __init__(self, folder):
        self.folder, self.paid, self.gate = folder, [], threading.Event()
        self._down = True

    def tools(self):
        def weather(city: str) -> dict:
            return {"city": city, "sky": "clear"}

        def report(text: str, context: ToolContext) -> str:
            (self.folder / "行程.md").write_text(text, encoding="utf-8")
            context.made_file(self.folder / "行程.md")
            return text

        def book(train: str) -> str:
            raise ValueError(f"{train} is sold out")

        @tool(approval=True)
        def pay(account: str, amount: int, note: str = "") -> str:
            self.paid.append(amount)
            return f"paid {amount}"

        hotels = Agent(ScriptedModel(lambda request: "The Airport Inn 机场酒店."), name="hotels")
        return [weather, report, book, pay, hotels]

    def answer(self, request):
        last = request.messages[-1]
        asked = str([m for m in request.messages if m["role"] == "user"][-1]["content"])
        if last["role"] == "tool":
            return ANSWER if "Plan my" in asked else last["content"]
        if "Plan my" in asked:
            calls = [
                Call("run_plan", {"steps": PLAN}),
                Call("report", {"text": LONG}),
                Call("book", "{'train': 'G7'}"),
            ]
            return Reply(calls=calls, reasoning="First the weather, 然后订酒店。")
        if "Pay" in asked:
            return Call("pay", PAYMENT)
        if "Wire" in asked:
            return Call("weather", {"city": "北京"})
        if "Count" in asked:
            return held_reply("One, two, 三，四，", self.gate)
        if "Look" in asked:
            return Failure(400, "Images are not supported")
        if "Fail" in asked and self._down:
            self._down = False
            return Failure(401, "The key has expired")
        return "Done."

    def run(self, prompt, conversation, **options):
        options |= {"conversation": conversation, "owner": OWNER}
        return background.wait(finish(partial(control.start, self.agent.setup, prompt, **options)))

    def crash(self, prompt, conversation):
        """Leaves a run's record as it was when its first call had just begun."""
        journal, run_id = self.agent.setup.journal, self.run(prompt, conversation).run_id
        start, *rest = journal.read(run_id)
        journal.delete(run_id)
        lease = journal.create(start, named=True)
        for event in rest:
            journal.append(run_id, lease, event)
            if isinstance(event, CallStarted):
                break
        journal.release(run_id, lease)


@contextmanager
def open_office(folder):
    office = Office(folder)
    options = {"tools": office.tools(), "strategy": "plan", "journal": folder / "journal.db"}
    with serving(office.answer, name="qwen3.7-plus", **options) as (office.agent, office.model):
        second = Agent(ScriptedModel([]), name="translator")
        app = create_app([office.agent, second], tokens={OWNER: TOKEN})
        notes = app.appearance.add_file(("notes.txt", b"notes"))
        app.appearance.suggestions += [
            {"text": "北京明天的天气怎么样？", "files": []},
            {"text": "Summarise these notes in three lines", "files": [notes]},
        ]
        with running(app) as office.url:
            try:
                yield office
            finally:
                office.gate.set()


def screens(office, visit):
    """Gives the page with each screen's name. `visit(url)` opens the page."""
    with Relay(office.url) as network:
        tour = _Tour(office, network, visit(network.url))
        for part in (tour.arriving, tour.chatting, tour.deciding, tour.looking_back, tour.trouble):
            for name in part():
                yield name, tour.page


class _Tour:
    def __init__(self, office, network, page):
        self.office, self.network, self.page = office, network, page

    def see(self, selector):
        expect(self.page.locator(selector).first).to_be_visible()
        return self.page.locator(selector).first

    def go(self, address, selector):
        self.page.goto(f"{self.network.url}/#/{address}")
        return self.see(selector)

    def press(self, english):
        translate = (
            "async text => (await import(new URL('words.js', document.scripts[0].src))).t(text)"
        )
        name = self.page.evaluate(translate, english)
        self.page.get_by_role("button", name=name, exact=True).click()

    def send(self, text):
        self.page.locator(".composer textarea").fill(text)
        self.press("Send")

    def open_all(self, selector):
        self.page.locator(selector).evaluate_all("all => all.forEach(fold => fold.open = true)")

    def scroll_to(self, selector):
        self.see(selector).evaluate("element => element.scrollIntoView()")

    def arriving(self):
        self.see("[type=password]").fill("a-wrong-one")
        self.press("Sign in")
        self.see(".sign-in .problem")
        yield "sign-in"
        self.see("[type=password]").fill(TOKEN)
        self.press("Sign in")
        self.go("approvals", ".empty h2")
        yield "no approvals"
        self.go("runs", ".filters ~ .empty")
        yield "no runs"
        self.go("chat", ".suggestions")
        attach(self.page, "二〇二六年第一季度华东地区销售数据汇总与分析报告（终稿）.txt", b"1")
        yield "empty chat"

    def chatting(self):
        held = []
        self.page.route("**/api/start?*", lambda route: held.append(route), times=1)
        self.send("Count to ten 数到十")
        self.see(".arrival")
        yield "message on its way"
        while not held:
            self.page.wait_for_timeout(20)
        held[0].continue_()
        self.see(".markdown p")
        yield "stream"
        self.press("Stop")
        self.see(".turn[data-status=stopped]")
        attach(self.page, "photo.png", png(120, 80))
        self.send("Look at this 看看这张图")
        self.see(".left-out .notice")
        yield "stopped and refused"
        self.go("chat", ".suggestions")
        self.send("Fail once 试一下")
        self.see(".turn[data-status=failed] .notice")
        yield "failed"

        files = [("map.png", png(160, 90)), ("预算.txt", b"2100")]
        self.trip = self.office.run(LONG, "trip", files=files).run_id
        self.go("chat/trip", ".formula.display")
        self.see(".hljs-keyword")
        yield "answer"
        self.scroll_to(".prompt")
        yield "long prompt"
        self.open_all(".reasoning")
        self.scroll_to(".steps")
        yield "plan and sub-agent"
        self.open_all(".card")
        self.see(".card pre")
        self.scroll_to(".call:has(.chip)")
        yield "opened cards"

    def deciding(self):
        self.rent = self.office.run("Pay the rent 付房租 to 6222 0212 3456 7890", "rent").run_id
        self.go("chat/rent", ".approval")
        deciding = self.see(".composer textarea").get_attribute("placeholder")
        yield "approval"
        self.press("Edit")
        self.page.get_by_label("amount").fill("１２００")
        self.press("Approve with changes")
        self.see(".approval .problem")
        yield "edit form"
        self.press("Back")
        self.press("Deny")
        yield "deny form"
        self.office.crash("Wire 北京", "wire")
        self.go("chat/wire", ".approval[data-unknown]")
        expect(self.see(".composer textarea")).to_have_attribute("placeholder", deciding)
        yield "outcome unknown"
        self.go("approvals", ".inbox article + article .approval")
        yield "approvals"

    def looking_back(self):
        self.go("runs", "tbody a")
        yield "runs"
        self.go(f"runs/{self.rent}", ".waiting .approval")
        yield "waiting run"
        self.go(f"runs/{self.trip}", ".step.model ~ .step.model ~ .step.moment")
        yield "waterfall"
        self.open_all(".step:is(.model, .tool)")
        self.see(".message")
        expect(self.see(".step.model > .body > .part:nth-child(2)")).to_contain_text("Day 40")
        self.open_all(".message")
        self.see(".message pre")
        self.scroll_to(".step.model")
        yield "opened rows"

        self.go("chat/rent", ".approval")
        if drawer := self.page.locator(".top").is_visible():
            self.press("Menu")
        self.see(".conversations a").focus()
        yield "sidebar"
        self.see(".saved > input").fill("Pa")
        expect(self.page.locator(".conversations a")).to_have_count(1)
        self.see(".conversations a").focus()
        self.see(".conversations button").click()
        yield "search and rename"
        self.page.keyboard.press("Escape")
        if drawer:
            self.page.keyboard.press("Escape")

    def trouble(self):
        self.network.loses_answers = (b"POST /api/watch",)
        self.office.agent.resume(self.rent, deny=self.office.agent.resume(self.rent).pending)
        self.see(".banner")
        self.press("Approve")
        self.see(".alerts .notice")
        yield "offline and late"
        files = [{"name": f"{n}.txt", "mimeType": "", "buffer": b"1"} for n in range(101)]
        self.page.locator("[type=file]").set_input_files(files)
        self.see(".toast")
        yield "toast"
        self.page.route("**/api/site?*", lambda route: route.abort())
        self.page.reload()
        self.see(".empty [role=alert]")
        yield "no server"
