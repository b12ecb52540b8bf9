from common import KEY, MODEL, OPTIONS, PROMPT, STEP, URL, read_inbox, send_email
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ToolCallLimitMiddleware
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

model = ChatOpenAI(model=MODEL, base_url=URL, api_key=KEY, streaming="streaming" in OPTIONS)
middleware, answer = [], None
if "approval" in OPTIONS:
    middleware.append(HumanInTheLoopMiddleware({"send_email": True}))
    answer = Command(resume={"decisions": [{"type": "approve"}]})
if "ToolCallLimitMiddleware" in OPTIONS:
    middleware.append(ToolCallLimitMiddleware(tool_name="send_email", run_limit=1))

with SqliteSaver.from_conn_string("runs.db") as saver:
    agent = create_agent(model, [read_inbox, send_email], middleware=middleware, checkpointer=saver)
    given = {"messages": [("user", PROMPT)]} if STEP == "start" else answer
    state = agent.invoke(given, {"configurable": {"thread_id": "run"}}, durability="sync")
print("paused" if "__interrupt__" in state else repr(state["messages"][-1].content))
