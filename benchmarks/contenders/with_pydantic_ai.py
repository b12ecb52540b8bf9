from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TOOLS, URL, measure
from pydantic_ai import Agent, UsageLimits
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

model = OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=URL, api_key=KEY))
agent = Agent(model, tools=TOOLS, instructions=INSTRUCTIONS)


async def consume(context, events):
    async for _ in events:
        pass


async def run(prompt):
    limits = UsageLimits(request_limit=STEPS + 10)
    return (await agent.run(prompt, usage_limits=limits, event_stream_handler=consume)).output


measure(run)
