"""The job of speed.py.

Its arguments are steps a run, runs in a row and runs at once; for Callwright, a journal's path and
"repeatable" may follow.
"""

import asyncio
import resource
import sys
import time

STEPS, RUNS, AT_ONCE = map(int, sys.argv[2:5])
REPEATABLE = "repeatable" in sys.argv[6:]
JOURNAL = sys.argv[5] if sys.argv[5:] else None
calls = []


def get_weather(city: str, days: int = 1) -> str:
    """Get the weather forecast for a city."""
    calls.append(city)
    return f"{city}: sunny, 21 degrees, light wind from the north-west, for {days} days."


def send_email(to: str, subject: str, body: str) -> str:
    """Send an email."""
    return "Sent."


def search_web(query: str, limit: int = 5) -> str:
    """Search the web."""
    return "Nothing found."


def read_file(path: str) -> str:
    """Read a text file."""
    return ""


def add(a: float, b: float) -> float:
    """Add two numbers."""
    return a + b


def translate(text: str, to: str) -> str:
    """Translate text into a language."""
    return text


def book_hotel(name: str, nights: int, guests: list[str]) -> str:
    """Book a hotel."""
    return "Booked."


TOOLS = [get_weather, send_email, search_web, read_file, add, translate, book_hotel]


async def play(run):
    """RUNS of 0 means one cold run."""

    async def checked(steps):
        answer = await run(f"Take {steps} steps.")
        assert answer == f"That took {steps} steps, and it is sunny everywhere.", answer

    async def one_after_another():
        for _ in range(RUNS):
            await checked(STEPS)

    await checked(2)
    calls.clear()
    cpu, wall = time.process_time(), time.perf_counter()
    await asyncio.gather(*(one_after_another() for _ in range(AT_ONCE)))
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    assert len(calls) == (STEPS - 1) * RUNS * AT_ONCE
    steps = STEPS * RUNS * AT_ONCE
    return {
        "cpu_ms": 1000 * (cpu / steps if steps else time.process_time()),
        "steps_a_second": steps / wall,
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }
