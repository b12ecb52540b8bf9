from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TALKS, TOOLS, URL, measure
from pydantic_ai import Agent, Tool, UsageLimits
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

model = OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=URL, api_key=KEY))
tools = [Tool.from_schema(f, f.__name__, f.__doc__, f.schema) if TALKS else f for f in TOOLS]
agent = Agent(model, tools=tools, instructions=INSTRUCTIONS)
history = []


async def consume(context, events):
    async for _ in events:
        pass


async def run(prompt):
    limits = UsageLimits(request_limit=STEPS + 10)
    result = await agent.run(
        prompt, message_history=history, usage_limits=limits, event_stream_handler=consume
    )
    if TALKS:
        history[:] = result.all_messages()
    return result.output


measure(run)
