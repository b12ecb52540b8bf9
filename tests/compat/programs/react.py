"""ReActChat's reply is one text."""

from qwen_agent.agents import ReActChat
from qwen_agent.tools import BaseTool


class Population(BaseTool):
    name = "population"
    description = "A city's population."
    parameters = [{"name": "city", "type": "string", "required": True}]

    def call(self, params, **kwargs):
        print("ran", params)
        return f"{len(params)} million"


bot = ReActChat(llm=llm(), function_list=[Population()], name="counter")
print(bot.run_nonstream([{"role": "user", "content": "Is Oslo or Paris larger?"}]))
