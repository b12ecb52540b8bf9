import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from support.browser import press
from support.servers import running

from callwright import Agent, Model, Router
from callwright.agent import control
from callwright.models.model import Price
from callwright.server import create_app
from callwright.testing import Call, Failure, Reply, ScriptedServer

pytestmark = pytest.mark.external


def test_the_list_is_paged_searched_and_filtered(serve, visit):
    site = serve(lambda request: "OK")
    for number in range(53):
        site.agent.run(f"任务 {number}.")
    page = visit(f"{site.url}/#/runs")
    titles = page.locator("tbody a")
    expect(titles).to_have_count(50)
    press(page, "Older")
    expect(titles).to_have_text(["任务 2.", "任务 1.", "任务 0."])
    titles.first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("任务 2.")
    page.go_back()
    expect(titles).to_have_count(3)
    page.get_by_label("Search prompt or id").fill("任务 52")
    expect(titles).to_have_text(["任务 52."])
    page.get_by_label("Status").select_option("failed")
    expect(page.get_by_text("No runs found")).to_be_visible()


def test_the_waterfall_shows_every_step_and_what_the_model_was_sent(visit, tmp_path):
    def read(part: int) -> str:
        return f"part {part} " + "word " * 200

    usage = {"input": 400, "cached": 300, "output": 10}
    script = [
        Failure(429, "Slow down", headers={"Retry-After": "0"}),
        Reply(calls=[Call("read", "{'part': 0}")], usage=usage),
        *(Call("read", {"part": part}) for part in range(1, 12)),
        "All read.",
    ]
    with ScriptedServer(script) as server:
        cheap = Model("cheap", base_url=server.url, context_window=4000, price=Price(1000, 2000, 0))
        router = Router(cheap, Model("big", base_url=server.url, context_window=4000))
        agent = Agent(router, tools=[read], instructions="Be brief.", journal=tmp_path / "j.db")
        result = agent.run("Read it all", run_id="a/b?c #1")
    with running(create_app(agent)) as url:
        page = visit(f"{url}/#/runs")
        page.get_by_role("link", name="Read it all").click()
        models = page.locator(".step.model")
        expect(models).to_have_count(13)
        expect(page.locator(".step.tool")).to_have_count(12)
        expect(models.first).to_contain_text("400 in · 300 cached · 10 out · cost 0.12")
        expect(page.locator(".totals")).to_contain_text(f"{result.usage.input_tokens:,}")
        for name, detail in (
            ("Routed to cheap", "the task looks simple"),
            ("Retry", "Slow down"),
            ("Repaired", "JSON"),
            ("Compacted", "Old results hidden"),
        ):
            expect(page.locator(".step.moment", has_text=name).first).to_contain_text(detail)
        first, last = (row.locator(".bar").bounding_box() for row in (models.first, models.last))
        assert first["x"] + first["width"] <= last["x"]

        models.last.locator("summary").click()
        expect(page.locator(".message").first).to_contain_text("Be brief.")
        with page.expect_download() as download:
            press(page, "Download as JSON")
        shown, sent = json.loads(download.value.path().read_text()), server.requests[-1].body
        assert (shown["messages"], shown["tools"]) == (sent["messages"], sent["tools"])
        assert "Hidden to save space" in str(shown)
        with page.expect_download() as download:
            press(page, "Export")
        header = download.value.path().read_text().partition("\n")[0]
        assert json.loads(header)["run_id"] == "a/b?c #1"


def test_a_run_that_nobody_works_on_can_be_carried_on(serve, visit):
    def count() -> int:
        return 3

    async def workflow(run):
        return {"total": await run.call(count), "note": await run.ask("A word?")}

    site = serve(["Fine."], strategy=workflow)
    with ThreadPoolExecutor() as pool:  # This thread's loop is Playwright's.
        queueing = control.submit(site.agent.setup, "Go", owner="", meta={}, conversation="c")
        pool.submit(asyncio.run, queueing).result()
    page = visit(f"{site.url}/#/chat/c")
    expect(page.get_by_text("No process is working on this run")).to_be_visible()
    press(page, "Carry on")
    expect(page.locator(".steps > pre")).to_have_text('{"total":3,"note":"Fine."}')
    expect(page.locator(".call")).to_have_attribute("data-state", "ok")
    expect(page.locator(".notice")).to_have_count(0)
