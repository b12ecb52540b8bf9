"""An instance with a JSON Schema, native calls, reasoning and a named agent."""

from qwen_agent.agents import FnCallAgent
from qwen_agent.tools import BaseTool


class Add(BaseTool):
    name = "add"
    description = "Add two numbers."
    parameters = {
        "type": "object",
        "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}},
        "required": ["a", "b"],
    }

    def call(self, params, **kwargs):
        numbers = self._verify_json_format_args(params)
        print("ran", numbers)
        return numbers["a"] + numbers["b"]


bot = FnCallAgent([Add()], llm(use_raw_api=True), "Be exact.", "bot")
print(bot.function_map["add"].function)
print(bot.run_nonstream([{"role": "user", "content": "1+2 and 3+4, then add those."}]))
