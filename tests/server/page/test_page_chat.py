import base64

import pytest
from playwright.sync_api import expect
from support.browser import Relay, attach, held_reply, png, press, say

from callwright import Agent, Model, ToolContext
from callwright.testing import Call, Failure, Reply, ScriptedServer

pytestmark = pytest.mark.external

ANSWER = """**结论：**都是晴天，见 main.py

| City | °C |
|---|--:|
| 北京 | 21 |

```python
def best(): return "北京"
```"""


def test_a_streamed_run_with_parallel_calls(serve, visit, gates):
    def weather(city: str, context: ToolContext) -> dict:
        while not gates[city == "上海"].wait(0.1):
            context.progress(f"asking about {city}")
        return {"sky": f"clear over {city}"}

    calls = [Call("weather", {"city": "北京"}), Call("weather", {"city": "上海"})]
    script = [
        Reply(calls=calls, reasoning="Two cities."),
        held_reply(ANSWER[:12], gates[2], ANSWER[12:]),
    ]
    page = visit(serve(script, tools=[weather]).url)
    say(page, "北京和上海的天气")

    beijing, shanghai = page.locator(".call").nth(0), page.locator(".call").nth(1)
    expect(page.locator(".call .brief")).to_have_text(["asking about 北京", "asking about 上海"])
    gates[1].set()
    expect(shanghai).to_have_attribute("data-state", "ok")
    expect(beijing).to_have_attribute("data-state", "running")
    gates[0].set()
    expect(page.locator(".markdown").last).to_have_text("结论：都是晴天，")
    gates[2].set()

    expect(page.locator(".turn")).to_have_attribute("data-status", "done")
    expect(page.locator(".markdown strong")).to_have_text("结论：")
    expect(page.get_by_role("cell", name="21")).to_have_attribute("align", "right")
    expect(page.locator(".code .hljs-keyword").first).to_have_text("def")
    expect(page.locator(".markdown a")).to_have_count(0)
    expect(page.get_by_text("Two cities.")).to_have_count(0)
    page.get_by_text("Reasoning").click()
    expect(page.get_by_text("Two cities.")).to_be_visible()
    beijing.locator("summary").click()
    expect(beijing.locator("dd")).to_have_text("北京")
    expect(beijing.locator("pre")).to_have_text('{"sky": "clear over 北京"}')
    expect(beijing.locator(".took")).to_contain_text("s")


def test_a_reload_and_a_lost_connection_pick_the_stream_up(serve, visit, gates):
    made = []

    def book() -> str:
        made.append(1)
        return "booked"

    reply = held_reply("one ", gates[0], "two ", gates[1], "three ", gates[2], "four")
    site = serve([Call("book"), reply], tools=[book])
    with Relay(site.url) as network:
        page = visit(network.url)
        say(page, "Book it")
        text = page.locator(".markdown")
        expect(text).to_have_text("one")
        page.get_by_role("textbox").fill("a draft")
        page.reload()
        expect(text).to_have_text("one")
        expect(page.get_by_role("textbox")).to_have_value("a draft")
        gates[0].set()
        expect(text).to_have_text("one two")

        network.up = False
        expect(page.get_by_text("Connection lost")).to_be_visible()
        gates[1].set()
        network.up = True
        expect(text).to_have_text("one two three")
        expect(page.get_by_text("Connection lost")).to_be_hidden()
        gates[2].set()
        expect(text).to_have_text("one two three four")
        expect(page.locator(".call")).to_have_count(1)
    assert (made, len(site.model.requests)) == ([1], 2)


def test_uploads_and_downloads(serve, visit, tmp_path):
    def report(context: ToolContext) -> str:
        (tmp_path / "报告.html").write_text("<b>21</b>")
        context.made_file(tmp_path / "报告.html")
        return "long " * 5000

    site = serve([Call("report"), "Done."], tools=[report])
    page = visit(site.url)

    attach(page, "old.doc", b"old")
    say(page, "Read these")
    expect(page.get_by_role("alert")).to_contain_text("Save it as .docx")
    press(page, "Remove old.doc")
    attach(page, "photo.png", png(7, 5))
    attach(page, "备注.txt", "口令是芝麻".encode())
    press(page, "Send")

    expect(page.locator(".markdown")).to_have_text("Done.")
    expect(page.locator(".prompt img")).to_have_js_property("naturalWidth", 7)
    expect(page.locator(".prompt")).to_have_text("备注.txtRead these")
    expect(page.locator(".composer .chip")).to_have_count(0)
    image, text = site.model.requests[0].messages[-1]["content"]
    assert image["image_url"]["url"].endswith(base64.b64encode(png(7, 5)).decode())
    assert "口令是芝麻" in text["text"]
    with page.expect_download() as download:
        press(page, "报告.html")
    assert download.value.path().read_text() == "<b>21</b>"
    page.locator(".call summary").click()
    with page.expect_download() as download:
        press(page, "Download the whole result")
    assert download.value.path().read_text() == "long " * 5000


def test_enter_does_not_send_while_an_input_method_composes(serve, visit):
    site = serve(["好"])
    page = visit(site.url)
    box = page.get_by_role("textbox")
    box.fill("天气")
    keys = page.context.new_cdp_session(page)
    keys.send("Input.imeSetComposition", {"text": "bei", "selectionStart": 3, "selectionEnd": 3})
    keys.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13},
    )
    keys.send("Input.insertText", {"text": "北京"})
    # As Safari does it: the composition has ended, and the key's code is 229.
    keys.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229},
    )
    page.keyboard.press("Shift+Enter")
    page.keyboard.insert_text("明天")
    page.keyboard.press("Enter")
    expect(page.locator(".markdown")).to_have_text("好")
    assert [r.messages[-1]["content"] for r in site.model.requests] == ["天气北京\n明天"]


def test_stopping_failing_and_saved_conversations(serve, visit, gates):
    site = serve([held_reply("Half", gates[0]), Failure(400, "No such luck"), "Whole"])
    page = visit(site.url)
    say(page, "First")
    expect(page.locator(".markdown")).to_have_text("Half")
    press(page, "Stop")
    expect(page.get_by_text("The run stopped: someone cancelled it.")).to_be_visible()
    say(page, "Second")
    expect(page.locator(".notice.bad")).to_contain_text("No such luck")
    press(page, "Try again")
    expect(page.locator(".markdown").last).to_have_text("Whole")
    assert "First" in str(site.model.requests[-1].messages)

    page.get_by_role("link", name="New chat").click()
    expect(page.locator(".turn")).to_have_count(0)
    page.reload()
    page.get_by_role("link", name="First").click()
    expect(page.locator(".prompt")).to_have_text(["First", "Second"])
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete First")
    expect(page.locator(".turn, .conversations li")).to_have_count(0)
    assert site.agent.setup.journal.runs() == []


def test_a_plan_is_a_live_checklist_and_a_delegate_is_nested(serve, visit, gates):
    def flight() -> str:
        gates[0].wait(60)
        return "SHA"

    steps = [
        {"id": "fly", "tool": "flight"},
        {"id": "stay", "tool": "hotels", "arguments": {"task": "Near {{fly}}"}},
    ]
    with ScriptedServer(["The Airport Inn."]) as inner:
        hotels = Agent(Model("m", base_url=inner.url), name="hotels")
        script = [Call("run_plan", {"steps": steps}), "Booked."]
        page = visit(serve(script, tools=[flight, hotels], strategy="plan").url)
        say(page, "Go")
        marks = page.get_by_role("list", name="Plan").get_by_role("img")
        expect(marks.first).to_have_accessible_name("Running")
        expect(marks.last).to_have_accessible_name("Queued")
        gates[0].set()
        expect(marks.last).to_have_accessible_name("Done")
        expect(page.locator(".delegated .markdown")).to_have_text("The Airport Inn.")
        expect(page.locator(".steps > .reply")).to_have_text("Booked.")
