"""A subclass that vets calls, and a program that walks away before a call runs."""

from qwen_agent.agents import Assistant
from qwen_agent.tools import BaseTool


class Send(BaseTool):
    name = "send"
    description = "Send an email."
    parameters = {"type": "object", "properties": {"to": {"type": "string"}}, "required": ["to"]}

    def call(self, params, **kwargs):
        print("ran", params)
        return "Sent."


class Careful(Assistant):
    def _call_tool(self, tool_name, tool_args="{}", **kwargs):
        if "everyone" in tool_args:
            return "Refused."
        return super()._call_tool(tool_name, tool_args, **kwargs)


bot = Careful([Send()], llm(use_raw_api=True))
question = [{"role": "user", "content": "Tell them."}]
print(bot.run_nonstream(question))
for response in bot.run(question):
    if response[-1]["role"] == "function":
        print("left at", response[-1])
        break
