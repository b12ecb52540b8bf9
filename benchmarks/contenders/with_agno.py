from agno.agent import Agent
from agno.models.openai.like import OpenAILike
from harness import INSTRUCTIONS, KEY, MODEL, TOOLS, URL, measure

model = OpenAILike(id=MODEL, base_url=URL, api_key=KEY)
agent = Agent(model=model, tools=TOOLS, instructions=INSTRUCTIONS, telemetry=False)


async def run(prompt):
    return "".join([event.content or "" async for event in agent.arun(prompt, stream=True)])


measure(run)
