"""One call is one row and counts once, with its own work and its true state."""

import asyncio
from contextlib import ExitStack, suppress
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from support.agents import plan_of
from support.browser import press
from support.servers import running
from support.working_time import TASK, desk  # noqa: F401

from callwright import Agent, Price, background, tool
from callwright import events as ev
from callwright.agent import control
from callwright.errors import AuthError
from callwright.record.claims import record_late
from callwright.server import create_app
from callwright.testing import Call, Failure, Reply, ScriptedModel

# ruff: noqa: F811
pytestmark = pytest.mark.external

ROWS = """rows => rows.map(row => ["strong", ".badge", ".took"]
    .map(part => row.querySelector(`summary ${part}`)?.textContent).filter(Boolean).join(" | "))"""


@pytest.fixture
def open_run(visit):
    with ExitStack() as stack:
        yield lambda agent: visit(f"{stack.enter_context(running(create_app(agent)))}/#/runs/r")


def total(page, name):
    return page.locator(".totals > div", has_text=name).locator("dd").first


def check(page, last, work, calls):
    """`last` is in the last row. Each call is its name, its state unless done, and its time."""
    expect(page.locator(".step").last).to_contain_text(last)
    assert page.locator(".step.tool").evaluate_all(ROWS) == calls
    expect(total(page, "Tool calls")).to_have_text(str(len(calls)))
    expect(total(page, "Working time")).to_have_text(work)


def requests(page):
    return page.locator(".step.model").evaluate_all(ROWS)


@pytest.mark.parametrize(("kind", "last"), [("run_plan", "send"), ("helper", "send_more")])
def test_a_plan_or_an_agent_that_paused_is_one_row(desk, open_run, kind, last):
    page = open_run(desk.pause_twice(kind))
    expect(page.locator(".step").last).to_contain_text("Done.")
    rows = page.locator(".step.tool").evaluate_all(ROWS)
    steps = ["look | 2.0 s", "send | 3.0 s", f"{last} | 3.0 s"]
    assert sorted(row for row in rows if "slow" not in row) == sorted([f"{kind} | 8.0 s", *steps])
    expect(total(page, "Tool calls")).to_have_text("5")
    expect(total(page, "Working time")).to_have_text("18.0 s")
    expect(page.get_by_text("Needs approval")).to_have_count(0)
    expect(page.locator(".step.tool").first.locator(".bar")).to_have_count(2)


def test_agents_within_agents_follow_a_decision_made_on_the_page(desk, open_run):
    inner = desk.helper([Call("look"), Call("send"), "ok"], name="inner")
    helper = desk.helper([Call("inner", {"task": "Send"}), "ok"], inner)
    agent = desk.agent([TASK, "Done."], helper)
    agent.run("Go", run_id="r")
    page = open_run(agent)
    waiting = [f"{name} | Needs approval | 2.0 s" for name in ("helper", "inner")]
    check(page, "Approval asked", "2.0 s", [*waiting, "look | 2.0 s"])
    desk.now += 100
    press(page, "Approve")
    calls = ["helper | 5.0 s", "inner | 5.0 s", "look | 2.0 s", "send | 3.0 s"]
    check(page, "Done.", "5.0 s", calls)


def test_of_two_plans_only_the_one_that_waits_stands_still(desk, open_run):
    agent = desk.agent([[plan_of("send"), plan_of("slow")], "Done."], strategy="plan")
    desk.approve_later(agent, agent.run("Go", run_id="r"))
    calls = ["run_plan | 3.0 s", "run_plan | 10.0 s", "slow | 10.0 s", "send | 3.0 s"]
    check(open_run(agent), "Done.", "13.0 s", calls)


def test_a_model_error_after_a_pause_fails_the_agent_until_it_is_resumed(desk, open_run):
    helper = desk.helper([Call("send"), Failure(401), Call("look"), "ok"])
    agent = desk.agent([TASK, "Done."], helper)
    with pytest.raises(AuthError):
        desk.approve_later(agent, agent.run("Go", run_id="r"))
    page = open_run(agent)
    check(page, "refused the key", "3.0 s", ["helper | Failed | 3.0 s", "send | 3.0 s"])
    desk.now += 100
    press(page, "Try again")
    check(page, "Done.", "5.0 s", ["helper | 5.0 s", "send | 3.0 s", "look | 2.0 s"])
    assert [row for row in requests(page) if "Failed" in row] == ["helper-model | Failed | <1 ms"]


def test_a_model_error_that_a_workflow_caught_needs_no_approval(desk, open_run):
    async def workflow(run):
        with suppress(AuthError):
            await run.call("helper", task="Do it")
        await run.call("pay")
        await run.call("send")
        return "Done."

    helper = desk.helper([Call("look"), *[Failure(401)] * 2])
    agent = desk.agent([], helper, strategy=workflow)
    agent.run("Go", run_id="r")
    page = open_run(agent)
    calls = ["helper | Failed | 2.0 s", "look | 2.0 s", "pay | 4.0 s"]
    check(page, "Approval asked", "6.0 s", calls)
    assert requests(page) == ["helper-model | <1 ms", "helper-model | Failed"]
    press(page, "Approve")
    check(page, "Done.", "9.0 s", [*calls, "send | 3.0 s"])


def dead_run(desk):
    """It died in `pay`, 20 s ago, after 2 s of work."""
    helper = desk.helper([Call("look"), Call("pay"), "ok", "ok"])
    agent = desk.agent([TASK, "Done.", "Done."], helper)
    agent.run("Go", run_id="r")
    desk.crash("pay")
    desk.now += 20
    return agent


@pytest.mark.parametrize(
    ("choice", "work", "pay"),
    [("It took effect", "2.0 s", "pay"), ("Run it again", "6.0 s", "pay | 4.0 s")],
)
def test_a_call_that_a_crash_cut_off_counts_once(desk, open_run, choice, work, pay):
    agent = dead_run(desk)
    agent.resume("r")
    page = open_run(agent)
    unknown = ["helper | Outcome unknown | 2.0 s", "look | 2.0 s", "pay | Outcome unknown"]
    check(page, "Outcome unknown", "2.0 s", unknown)
    press(page, choice)
    if choice == "It took effect":
        page.locator(".approval textarea").fill("paid")
        page.locator(".approval .primary").click()
    check(page, "Done.", work, [f"helper | {work}", "look | 2.0 s", pay])


def test_a_dead_run_does_no_work_until_it_is_stopped_or_after(desk, open_run):
    agent = dead_run(desk)
    page = open_run(agent)
    expect(page.locator(".step.tool .badge")).to_have_count(2)
    expect(page.locator(".step[data-state=running]")).to_have_count(0)
    press(page, "Stop")
    calls = ["helper | Stopped | 2.0 s", "look | 2.0 s"]
    check(page, "someone cancelled it", "2.0 s", [*calls, "pay | Outcome unknown"])
    desk.now += 20
    agent.resume("r", results={agent.resume("r").pending[0].id: "paid"})
    page.reload()
    check(page, "Result given by a person", "2.0 s", [*calls, "pay"])
    expect(page.locator(".step", has_text="someone cancelled it")).to_have_count(1)


def test_a_result_that_came_after_a_stop_says_how_long_it_took(desk, open_run):
    agent = dead_run(desk)
    started = desk.events()[-1]
    desk.stop()
    late = ev.CallFinished(started.call_id, "pay", "ok", "paid", seconds=25, scope=started.scope)
    record_late(desk.journal, "r", [late])
    page = open_run(agent)
    expect(page.locator(".step.tool .took")).to_have_text(["2.0 s", "2.0 s", "25.0 s"])
    bar, track = (page.locator(f".tool {part}").last.bounding_box() for part in (".bar", ".track"))
    assert bar["width"] <= track["width"]


@pytest.mark.parametrize("marked", [True, False], ids=["marked", "as released"])
@pytest.mark.parametrize("how", ["paused", "failed", "queued"])
def test_the_wait_before_a_stop_is_not_work(desk, open_run, how, marked):
    agent = desk.agent([Call("look"), Call("send") if how == "paused" else Failure(401)])
    if how == "queued":
        background.wait(control.submit(agent.setup, "Go", owner="", meta={}, run_id="r"))
    else:
        with suppress(AuthError):
            agent.run("Go", run_id="r")
    desk.now += 20
    desk.stop()
    if not marked:
        start, *rest = (replace(event, idle=False) for event in desk.events())
        desk.journal.delete("r")
        desk.journal.create(replace(start, attached=None), named=True, hold=False)
        desk.journal.claim("r", rest, hold=False)
    work, calls = ("<1 ms", []) if how == "queued" else ("2.0 s", ["look | 2.0 s"])
    calls += ["send | Not run | <1 ms"] * (how == "paused")
    check(open_run(agent), "someone cancelled it", work, calls)


@pytest.mark.parametrize(
    ("reply", "step"),
    [
        (Call("hang"), "hang | Outcome unknown | 7.0 s"),
        (Reply("Never said.", delay=3600), "helper-model | Stopped | 7.0 s"),
    ],
    ids=["in a call", "in a request"],
)
def test_a_run_that_is_stopped_at_work_has_worked_until_then(desk, open_run, reply, step):
    @tool(repeatable=True)
    async def hang():
        await asyncio.Event().wait()

    agent = desk.agent([TASK], desk.helper([reply], hang))
    background.wait(control.submit(agent.setup, "Go", owner="", meta={}, run_id="r"))
    page = open_run(agent)
    press(page, "Carry on")
    name = page.locator(".step[data-state=running] strong").last
    expect(name).to_have_text(step.partition(" |")[0])
    desk.now += 7
    press(page, "Stop")
    expect(page.locator(".step").last).to_contain_text("someone cancelled it")
    rows = page.locator(".step").evaluate_all(ROWS)
    assert {"helper | Stopped | 7.0 s", step} <= set(rows)
    expect(total(page, "Working time")).to_have_text("7.0 s")


@pytest.mark.parametrize(
    ("price", "shown"), [(None, ["–", "No price for inner"]), (Price(1e6, 0), ["23.00"])]
)
def test_part_of_a_cost_is_not_shown_as_the_total(tmp_path, open_run, price, shown):
    inner = ScriptedModel([Reply("ok", usage={"input": 3})], "inner", price=price)
    script = [Reply(calls=[TASK], usage={"input": 10}), Reply("Done.", usage={"input": 10})]
    boss = ScriptedModel(script, price=Price(1e6, 0))
    agent = Agent(boss, tools=[Agent(inner, name="helper")], journal=tmp_path / "j.db")
    agent.run("Go", run_id="r")
    page = open_run(agent)
    expect(page.locator(".step").last).to_contain_text("Answer")
    expect(page.locator(".totals > div", has_text="Cost").locator("dd")).to_have_text(shown)
    page.locator("a.back").click()
    expect(page.get_by_role("cell", name=shown[0])).to_be_visible()
