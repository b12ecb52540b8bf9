from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TOOLS, URL, measure
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

model = ChatOpenAI(model=MODEL, base_url=URL, api_key=KEY)
agent = create_agent(model, TOOLS, system_prompt=INSTRUCTIONS)


async def run(prompt):
    limit = {"recursion_limit": 2 * STEPS + 10}
    chunks = agent.astream({"messages": [("user", prompt)]}, limit, stream_mode="messages")
    return "".join([chunk.content async for chunk, _ in chunks if chunk.type != "tool"])


measure(run)
