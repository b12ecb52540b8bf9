"""Every safeguard at its default. Further arguments: a journal's path, then "repeatable"."""

import sys

from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TOOLS, URL, measure

from callwright import Agent, Limits, Model, tool

agent = Agent(
    Model(MODEL, base_url=URL, api_key=KEY, context_window=1_000_000),
    tools=[tool(function, repeatable="repeatable" in sys.argv[6:]) for function in TOOLS],
    instructions=INSTRUCTIONS,
    limits=Limits(steps=STEPS + 10),
    journal=sys.argv[5] if sys.argv[5:] else None,
)


async def run(prompt):
    async for event in agent.astream(prompt):
        last = event
    return last.result.text


measure(run)
