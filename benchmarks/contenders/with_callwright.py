"""Every safeguard at its default."""

from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TALKS, TOOLS, URL, job, measure, spec

from callwright import Agent, Limits, Model, tool

agent = Agent(
    Model(MODEL, base_url=URL, api_key=KEY, context_window=getattr(job, "WINDOW", 1_000_000)),
    tools=[tool(f, repeatable=job.REPEATABLE, schema=spec(f) if TALKS else None) for f in TOOLS],
    instructions=INSTRUCTIONS,
    limits=Limits(steps=STEPS + 10),
    journal=getattr(job, "JOURNAL", None),
)


async def run(prompt):
    async for event in agent.astream(prompt, conversation="talk" if TALKS else None):
        last = event
    return last.result.text


measure(run)
