"""A plan of eight independent half-second calls, beside a plan of one and eight calls in turn."""

import time

from callwright import Agent, Model
from callwright.testing import Call, ScriptedServer


def look_up(number: int) -> int:
    time.sleep(0.5)
    return number


def timed(script, strategy):
    with ScriptedServer([*script, "Done."]) as server:
        agent = Agent(Model("m", base_url=server.url), tools=[look_up], strategy=strategy)
        began = time.perf_counter()
        result = agent.run("Look them up.")
        assert result.status == "done"
        return time.perf_counter() - began, result.usage.steps


def plan(size):
    steps = [{"id": f"s{n}", "tool": "look_up", "arguments": {"number": n}} for n in range(size)]
    return [Call("run_plan", {"steps": steps})]


timed([], "react")  # Imports and the first connection.
one = timed(plan(1), "plan")
for label, (seconds, requests) in {
    "A plan of one call": one,
    "A plan of eight": timed(plan(8), "plan"),
    "Eight calls in turn": timed([Call("look_up", {"number": n}) for n in range(8)], "react"),
}.items():
    print(f"{label}: {seconds:.2f} s, {seconds / one[0]:.2f} times one; {requests} model requests")
