"""What every contender shares: the seven tools and the measuring. Standard library only.

A contender is run as `python FILE URL STEPS RUNS AT_ONCE`, and prints one line of JSON.
"""

import asyncio
import json
import resource
import sys
import time

URL = sys.argv[1]
STEPS, RUNS, AT_ONCE = map(int, sys.argv[2:5])
MODEL, KEY, INSTRUCTIONS = "bench", "not-a-real-key", "You are a helpful assistant."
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


def schema(function):
    """For the contenders that do not write their own."""
    kinds = {str: "string", int: "integer", float: "number"}
    members = {
        name: {"type": kinds[kind]} if kind in kinds else {"type": "array", "items": {}}
        for name, kind in function.__annotations__.items()
        if name != "return"
    }
    required = list(members)[: len(members) - len(function.__defaults__ or ())]
    return {"type": "object", "properties": members, "required": required}


def measure(run, close=None):
    """`await run(prompt)` streams one run, and returns its answer. RUNS of 0 means one cold run."""

    async def checked(steps):
        answer = await run(f"Take {steps} steps.")
        assert answer == f"That took {steps} steps, and it is sunny everywhere.", answer

    async def one_after_another():
        for _ in range(RUNS):
            await checked(STEPS)

    async def main():
        await checked(2)
        calls.clear()
        cpu, wall = time.process_time(), time.perf_counter()
        await asyncio.gather(*(one_after_another() for _ in range(AT_ONCE)))
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        assert len(calls) == (STEPS - 1) * RUNS * AT_ONCE
        steps = STEPS * RUNS * AT_ONCE
        figures = {
            "cpu_ms": 1000 * (cpu / steps if steps else time.process_time()),
            "steps_a_second": steps / wall,
            "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        }
        print(json.dumps(figures))
        if close:
            await close()

    asyncio.run(main())
