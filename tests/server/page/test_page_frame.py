import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount
from support.agents import serving
from support.browser import press, say
from support.servers import running

from callwright import Agent, tool
from callwright.server import create_app
from callwright.testing import Call, Reply

pytestmark = pytest.mark.external

# The addresses are the test's own server, under a path that the page never asks for.
HOSTILE = """<script>window.ran = 1</script><img src="{url}/leak" onerror="window.ran = 1">
<svg onload="window.ran = 1"></svg><iframe src="{url}/leak"></iframe>
<style>* {{ color: red }}</style>

![secret]({url}/leak?q=1) [a](javascript:window.ran=1) [b](data:text/html,x) [c](#/approvals)

```"><img src=leak>
</code><img src=leak>
```
```html
<img src=leak onerror="window.ran = 1">
```"""


def test_hostile_text_stays_text(serve, visit):
    @tool(approval=True)
    def fetch(address: str) -> str:
        return hostile

    def script(request):
        calls = [] if request.results else [Call("fetch", {"address": hostile})]
        return Reply(hostile, calls, reasoning=hostile)

    site = serve(script, tools=[fetch])
    hostile = HOSTILE.format(url=site.url)
    page = visit(site.url)
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    def check():
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        expect(page.locator(".part pre", has_text="<script>window.ran").first).to_be_visible()
        live = "main :is(script, img, iframe, style, [onload], [onerror])"
        expect(page.locator(live)).to_have_count(0)
        assert page.evaluate("window.ran") is None

    say(page, hostile)
    press(page, "Approve")
    expect(page.locator(".turn")).to_have_attribute("data-status", "done")
    expect(page.locator(".hljs-tag")).to_have_count(2)
    check()
    links = page.locator(".markdown a[href]").evaluate_all("all => all.map(a => a.href)")
    assert f"{site.url}/leak?q=1" in links
    assert all(link.startswith(f"{site.url}/leak") for link in links)
    page.get_by_role("link", name="View run").click()
    expect(page.locator(".step.model")).to_have_count(2)
    check()
    assert all(url.startswith((f"{site.url}/api/", f"{site.url}/static/")) for url in asked)


def test_the_policy_stops_markup_that_did_not_pass_the_sanitiser(serve, visit):
    page = visit(serve([]).url)
    # A second tab, which is not watched for the violations that this test provokes.
    tab = page.context.new_page()
    tab.goto(page.url)
    with pytest.raises(Exception, match="TrustedHTML"):
        tab.evaluate("document.body.innerHTML = '<b>x</b>'")
    blocked = tab.evaluate(
        """() => new Promise(resolve => {
            document.onsecuritypolicyviolation = event => resolve(event.violatedDirective);
            new Image().src = `http://localhost:${location.port}/static/any/icon.svg`;
        })"""
    )
    assert blocked == "img-src"


def test_signing_in_under_a_prefix_and_choosing_an_agent(visit, tmp_path):
    with serving(lambda request: request.messages[0]["content"]) as (first, _):
        second = Agent(first.setup.models[0], name="poet", instructions="I rhyme.")
        app = create_app([first, second], journal=tmp_path / "j.db", tokens=["token-of-ann"])
        with running(Starlette(routes=[Mount("/team/bot", app)], lifespan=app.lifespan)) as url:
            page = visit(f"{url}/team/bot")
            page.get_by_label("Access token").fill("a-wrong-one")
            press(page, "Sign in")
            expect(page.get_by_role("alert")).to_contain_text("does not know")
            page.get_by_label("Access token").fill(" token-of-ann ")
            press(page, "Sign in")
            page.get_by_label("Agent").select_option("poet")
            say(page, "Who are you?")
            expect(page.locator(".markdown")).to_have_text("I rhyme.")
            page.reload()
            expect(page.get_by_label("Agent")).to_have_value("poet")
            press(page, "Sign out")
            expect(page.get_by_label("Access token")).to_be_visible()
            assert page.evaluate("localStorage.length") == 0


def test_a_phone_in_chinese_and_dark(serve, visit):
    wide = "x" * 300
    site = serve([f"{wide}\n\n```\n{wide}\n```\n\n|{wide}|\n|-|\n|1|"])
    run = site.agent.run(wide, conversation="c")
    phone = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
    page = visit(site.url, locale="zh-CN", color_scheme="dark", **phone)
    for view, mark in (("chat/c", "table"), ("runs", "tbody a"), (f"runs/{run.run_id}", ".model")):
        page.goto(f"{site.url}/#/{view}")
        expect(page.locator(mark)).to_be_visible()
        assert page.locator(".scroller").evaluate("view => view.scrollWidth") <= 360

    body = page.locator("body")
    expect(body).to_have_css("background-color", "rgb(23, 25, 28)")
    press(page, "菜单")
    page.get_by_label("主题").select_option("light")
    page.get_by_label("语言").select_option("en")
    expect(page.get_by_text("Working time")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Working time")).to_be_visible()
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
