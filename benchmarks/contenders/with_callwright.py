"""Every safeguard at its default."""

from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TOOLS, URL, job, measure

from callwright import Agent, Limits, Model, tool

agent = Agent(
    Model(MODEL, base_url=URL, api_key=KEY, context_window=1_000_000),
    tools=[tool(function, repeatable=job.REPEATABLE) for function in TOOLS],
    instructions=INSTRUCTIONS,
    limits=Limits(steps=STEPS + 10),
    journal=getattr(job, "JOURNAL", None),
)


async def run(prompt):
    async for event in agent.astream(prompt):
        last = event
    return last.result.text


measure(run)
