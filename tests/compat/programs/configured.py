"""A tool from a config, and what reaches `call` and the server besides the arguments."""

from qwen_agent.agents import Assistant
from qwen_agent.tools.base import BaseTool, register_tool


@register_tool("greet")
class Greet(BaseTool):
    description = "Greet the user."

    def call(self, params, messages, **kwargs):
        print("ran", params, self.cfg, kwargs, messages)
        return f"{self.cfg['word']}, {kwargs['user']}!"


model = llm(temperature=0.2, top_k=5, extra_body={"enable_thinking": False}, request_timeout=60)
bot = Assistant([{"name": "greet", "word": "Hello"}], model, "First.")
messages = [{"role": "system", "content": "Second."}, {"role": "user", "content": "Hi"}]
print(bot.run_nonstream(messages, user="Ada", seed=7))
print(messages)
