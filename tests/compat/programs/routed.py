"""A router answers, passes a request on, and calls an agent that it does not have."""

from qwen_agent.agents import Assistant
from qwen_agent.agents.router import Router
from qwen_agent.tools import BaseTool


class Stock(BaseTool):
    name = "stock"
    description = "How many are left."
    parameters = []

    def call(self, params, **kwargs):
        print("ran", params)
        return "Seven"


poet = Assistant(llm=llm(), name="poet", description="Writes verse.")
clerk = Assistant(llm=llm(), name="clerk", description="Knows the stock.", function_list=[Stock()])
bot = Router(llm=llm(), agents=[poet, clerk])
print(bot.agent_names)
messages = []
for question in ("Hi.", "Any pens?", "Say it in verse."):
    messages.append({"role": "user", "content": question})
    messages.extend(bot.run_nonstream(messages))
print(messages)
