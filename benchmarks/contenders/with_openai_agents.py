import json

import agents
from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TALKS, TOOLS, URL, measure
from openai import AsyncOpenAI


def written(function):
    async def call(context, arguments):
        return function(**json.loads(arguments))

    about = function.__name__, function.__doc__, function.schema
    return agents.FunctionTool(*about, call, strict_json_schema=False)


agents.set_tracing_disabled(True)
session = agents.SQLiteSession("talk") if TALKS else None
agent = agents.Agent(
    name="bench",
    instructions=INSTRUCTIONS,
    model=agents.OpenAIChatCompletionsModel(MODEL, AsyncOpenAI(base_url=URL, api_key=KEY)),
    tools=list(map(written if TALKS else agents.function_tool, TOOLS)),
)


async def run(prompt):
    result = agents.Runner.run_streamed(agent, prompt, max_turns=STEPS + 10, session=session)
    async for _ in result.stream_events():
        pass
    return result.final_output


measure(run)
