import threading
from contextlib import ExitStack
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect
from support.agents import serving
from support.browser import chromium
from support.servers import running

from callwright import Agent
from callwright.server import create_app
from callwright.testing import ScriptedServer

PATIENCE_MS = 45_000


@dataclass
class Site:
    url: str
    agent: Agent
    model: ScriptedServer


@pytest.fixture
def serve(tmp_path):
    """Serves an agent whose model follows a script."""
    with ExitStack() as stack:

        def start(script, *, tokens=(), **options):
            journal = tmp_path / "journal.db"
            agent, model = stack.enter_context(serving(script, journal=journal, **options))
            return Site(
                stack.enter_context(running(create_app(agent, tokens=tokens))), agent, model
            )

        yield start


@pytest.fixture
def gates(serve):
    """Events for tools and streams to wait on. None stays shut once the test is over."""
    made = [threading.Event() for _ in range(3)]
    yield made
    for gate in made:
        gate.set()


# Playwright keeps an event loop running in this thread, which other folders' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with chromium(light=True) as launched:
        yield launched


@pytest.fixture
def visit(browser, serve):
    """Opens a URL. A script error, or anything that the page's policy blocks, fails the test."""
    problems = []
    with ExitStack() as stack:

        def watch(message):
            if message.type == "error" and not message.text.startswith("Failed to load resource"):
                problems.append(message.text)

        def open_page(url, *, beside=None, **options):
            """In a browser of its own, or as another tab `beside` a page."""
            options = {"locale": "en-GB", "reduced_motion": "reduce", **options}
            context = beside.context if beside else browser.new_context(**options)
            page = (context if beside else stack.enter_context(context)).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.on("console", watch)
            page.on("pageerror", lambda error: problems.append(error.stack))
            page.goto(url)
            return page

        yield open_page
    assert problems == []
