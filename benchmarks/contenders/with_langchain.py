from harness import INSTRUCTIONS, KEY, MODEL, STEPS, TALKS, TOOLS, URL, measure
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

model = ChatOpenAI(model=MODEL, base_url=URL, api_key=KEY)
tools, memory, thread = TOOLS, None, {}
if TALKS:
    from langchain_core.tools import StructuredTool
    from langgraph.checkpoint.memory import InMemorySaver

    tools = [StructuredTool.from_function(f, args_schema=f.schema) for f in TOOLS]
    memory, thread = InMemorySaver(), {"configurable": {"thread_id": "talk"}}
agent = create_agent(model, tools, system_prompt=INSTRUCTIONS, checkpointer=memory)


async def run(prompt):
    config = {"recursion_limit": 2 * STEPS + 10} | thread
    chunks = agent.astream({"messages": [("user", prompt)]}, config, stream_mode="messages")
    return "".join([chunk.content async for chunk, _ in chunks if chunk.type != "tool"])


measure(run)
