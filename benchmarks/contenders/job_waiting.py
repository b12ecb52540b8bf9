"""One turn with eight calls. Its argument is the seconds that the first call takes."""

import sys
import time

SLOW, QUICK = float(sys.argv[2]), 0.05
REPEATABLE = True
calls = []


def get_weather(city: str, days: int = 1) -> str:
    """Get the weather forecast for a city."""
    calls.append(city)
    time.sleep(SLOW if city == "City 1" else QUICK)
    return f"{city}: sunny, for {days} days."


TOOLS = [get_weather]


async def play(run):
    await run("Warm up.")
    calls.clear()
    began = time.perf_counter()
    answer = await run("What is the weather in my eight cities?")
    seconds = time.perf_counter() - began
    assert answer == "It is sunny in all eight of your cities.", answer
    assert sorted(calls) == [f"City {n}" for n in range(1, 9)], calls
    return {"seconds": seconds}
