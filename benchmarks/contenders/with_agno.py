from agno.agent import Agent
from agno.models.openai.like import OpenAILike
from harness import INSTRUCTIONS, KEY, MODEL, TALKS, TOOLS, URL, measure, spec

model = OpenAILike(id=MODEL, base_url=URL, api_key=KEY)
settings = {"tools": TOOLS}
if TALKS:
    from agno.db.in_memory import InMemoryDb
    from agno.tools.function import Function

    tools = [Function(**spec(f), entrypoint=f, skip_entrypoint_processing=True) for f in TOOLS]
    settings = {"tools": tools, "db": InMemoryDb(), "add_history_to_context": True}
agent = Agent(model=model, instructions=INSTRUCTIONS, telemetry=False, **settings)


async def run(prompt):
    return "".join([event.content or "" async for event in agent.arun(prompt, stream=True)])


measure(run)
