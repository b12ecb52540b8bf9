import agents
from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TOOLS, URL, measure
from openai import AsyncOpenAI

agents.set_tracing_disabled(True)
agent = agents.Agent(
    name="bench",
    instructions=INSTRUCTIONS,
    model=agents.OpenAIChatCompletionsModel(MODEL, AsyncOpenAI(base_url=URL, api_key=KEY)),
    tools=[agents.function_tool(function) for function in TOOLS],
)


async def run(prompt):
    result = agents.Runner.run_streamed(agent, prompt, max_turns=STEPS + 10)
    async for _ in result.stream_events():
        pass
    return result.final_output


measure(run)
