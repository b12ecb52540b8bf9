"""Whether approvals and conversations cost more for each piece as they grow.

python benchmarks/growth.py [--calls 2000] [--turns 1000]
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

from callwright import Agent, events, tool
from callwright.testing import Call, ScriptedModel

REPEATS = 5
# Turns either side of the one that is measured. Their median is its time.
NEARBY = 10


async def approving(journal, calls):
    """Seconds that a plan takes from start to end, when each of its `calls` needs approval."""
    added = []

    @tool(approval=True)
    def add(row: int) -> str:
        added.append(row)
        return "added"

    step = {"id": "all", "tool": "add", "arguments": {"row": "{{item}}"}}
    plan = Call("run_plan", {"steps": [step | {"for_each": list(range(calls))}]})
    agent = Agent(ScriptedModel([plan, "Done."]), tools=[add], strategy="plan", journal=journal)
    began = time.perf_counter()
    result = await agent.arun("Add them.")
    while result.pending:
        result = await agent.aresume(result.run_id, approve=result.pending)
    assert sorted(added) == list(range(calls))
    return time.perf_counter() - began


async def turn_starts(journal, turns):
    """Seconds until the first request, for the turns around each of `turns`.

    Each is a conversation of its own, and they take turns, so that both meet the same machine.
    No summary shortens their histories.
    """
    model = ScriptedModel(lambda request: "Noted.", context_window=10**7)
    agent = Agent(model, journal=journal)

    async def take(goal, turn):
        began = time.time()
        async for event in agent.astream(f"Turn {turn}.", conversation=f"to {goal}"):
            if isinstance(event, events.ModelAsked):
                seconds = event.time - began
        assert len(model.requests.pop().messages) == 2 * turn + 1
        return seconds

    for goal in turns:
        for turn in range(goal - NEARBY):
            await take(goal, turn)
    pairs = [[await take(goal, goal + n) for goal in turns] for n in range(-NEARBY, NEARBY)]
    return zip(*pairs, strict=True)


async def measure(name, journal, calls, turns):
    await approving(journal(), 20)
    sizes, times = (calls // 10, calls), ([], [])
    for _ in range(REPEATS):
        for size, taken in zip(sizes, times, strict=True):
            taken.append(await approving(journal(), size))
    few, many = map(statistics.median, times)
    print(f"{name}: approving {sizes[0]:,} calls {few:.2f} s, and {calls:,} calls {many:.2f} s")
    print(f"  ratio {many / few:.1f}")
    starts = await turn_starts(journal(), (turns // 10, turns))
    early, late = (statistics.median(seconds) * 1e3 for seconds in starts)
    print(f"{name}: starting turn {turns // 10:,} {early:.2f} ms, and turn {turns:,} {late:.2f} ms")
    print(f"  ratio {late / early:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2000, help="calls in the large plan")
    parser.add_argument("--turns", type=int, default=1000, help="turns in the conversation")
    arguments = parser.parse_args()
    if arguments.calls < 10 or arguments.turns < 10 * NEARBY:
        parser.error(f"give at least 10 calls and {10 * NEARBY} turns")
    with tempfile.TemporaryDirectory() as folder:
        numbers = count()
        journals = {"Memory": lambda: None, "SQLite": lambda: Path(folder, f"{next(numbers)}.db")}
        for name, journal in journals.items():
            asyncio.run(measure(name, journal, arguments.calls, arguments.turns))


if __name__ == "__main__":
    main()
