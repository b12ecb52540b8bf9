"""How the web page copes with a long run and with many runs, each against a tenth of that size.

python benchmarks/page.py [--steps 1000] [--runs 10000]

Needs Chromium and Playwright. "Longest freeze" is the longest task on the page's main thread;
Chromium reports none under 50 ms.
"""

import argparse
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from callwright import Agent, Limits, Model, tool
from callwright import events as ev
from callwright.messages import Message
from callwright.server import create_app
from callwright.testing import Call, ScriptedServer

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.browser import chromium, press, say
from support.servers import running

REPEATS = 3
WATCH = """window.freeze = 0;
new PerformanceObserver(list => {
    for (const task of list.getEntries()) freeze = Math.max(freeze, task.duration);
}).observe({type: "longtask"});"""
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


@tool(repeatable=True)
def look_up(order: int) -> dict:
    return {"order": order, "status": "shipped"}


@contextmanager
def site(browser, script):
    with tempfile.TemporaryDirectory() as folder, ScriptedServer(script, record=False) as server:
        model = Model("m", base_url=server.url, context_window=1_000_000)
        agent = Agent(model, tools=[look_up], limits=Limits(steps=None), journal=f"{folder}/j.db")
        with running(create_app(agent)) as url, browser.new_context(locale="en") as context:
            context.add_init_script(WATCH)
            context.set_default_timeout(300_000)
            yield agent.setup.journal, url, context.new_page()


def timed(page, act, selector):
    """Milliseconds from an action until the page has painted what `selector` matches."""
    began = time.perf_counter()
    act()
    page.wait_for_function("selector => !!document.querySelector(selector)", arg=selector)
    page.evaluate(PAINTED)
    return 1000 * (time.perf_counter() - began)


def medians(measure):
    samples = [measure() for _ in range(REPEATS)]
    return {name: statistics.median(sample[name] for sample in samples) for name in samples[0]}


def long_run(browser, steps):
    numbers = count(1)

    def script(request):
        number = next(numbers)
        return Call("look_up", {"order": number}) if number < steps else "All shipped."

    with site(browser, script) as (journal, url, page):
        page.goto(url)
        say(page, "Check every order")
        page.wait_for_function("() => !!document.querySelector('[data-status=done]')")
        figures = {"longest freeze while it streams": page.evaluate("freeze")}
        chat, (run,) = page.url, journal.runs()
        assert run.usage.steps == steps

        def measure():
            page.goto("about:blank")
            found = {"open its chat": timed(page, lambda: page.goto(chat), ".markdown p")}
            freeze = page.evaluate("freeze")
            page.goto("about:blank")
            address, last = f"{url}/#/runs/{run.id}", ".group:last-child .model + .moment"
            found["open its waterfall"] = timed(page, lambda: page.goto(address), last)
            unfold = "[...document.querySelectorAll('.model > summary')].at(-1).click()"
            found["show its last request"] = timed(page, lambda: page.evaluate(unfold), ".message")
            return found | {"longest freeze in those": max(freeze, page.evaluate("freeze"))}

        return figures | medians(measure)


def many_runs(browser, runs):
    with site(browser, []) as (journal, url, page):
        for number in range(runs):
            prompt, now = (Message("user", f"查询订单 [{number}]"),), time.time()
            start = ev.RunStarted(f"r{number}", "agent", "", prompt, f"c{number // 5}")
            start.seq, start.time = 1, now
            lease = journal.create(start, named=False)
            journal.append(start.run_id, lease, ev.RunEnded("done", seq=2, time=now))

        def measure():
            def first(number):
                return f"tbody tr:first-child a[href$='/r{number}']"

            page.goto("about:blank")
            search = page.get_by_label("Search prompt or id")
            return {
                "open the list": timed(page, lambda: page.goto(f"{url}/#/runs"), first(runs - 1)),
                "next page": timed(page, lambda: press(page, "Older"), first(runs - 51)),
                "find the oldest": timed(page, lambda: search.fill("[0]"), first(0)),
                "longest freeze in those": page.evaluate("freeze"),
            }

        return medians(measure)


def compare(browser, measure, size, unit):
    small, large = measure(browser, size // 10), measure(browser, size)
    print(f"{'ms':34}{f'{size // 10:,} {unit}':>13}{f'{size:,} {unit}':>13}{'ratio':>8}")
    for name, value in large.items():
        ratio = f"{value / small[name]:.1f}" if small[name] else "-"
        print(f"{name:34}{small[name]:13.0f}{value:13.0f}{ratio:>8}")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=10_000)
    options = parser.parse_args()
    if options.steps < 20 or options.runs < 510:
        parser.error("Give at least 20 steps and 510 runs.")
    with chromium() as browser:
        compare(browser, long_run, options.steps, "steps")
        compare(browser, many_runs, options.runs, "runs")


if __name__ == "__main__":
    main()
