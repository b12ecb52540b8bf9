"""Replies go back in as history, and are typed out as they come."""

from qwen_agent.agents import Assistant
from qwen_agent.tools import BaseTool
from qwen_agent.utils.output_beautify import typewriter_print


class Stock(BaseTool):
    name = "stock"
    description = "How many are left."
    parameters = {
        "type": "object",
        "properties": {"item": {"type": "string"}},
        "required": ["item"],
    }

    def call(self, params, **kwargs):
        return str(len(self._verify_json_format_args(params)["item"]))


bot = Assistant(llm=llm(use_raw_api=True), function_list=[Stock()])
messages = []
for question in ("Any pens?", "And pencils?"):
    messages.append({"role": "user", "content": question})
    typed = ""
    for response in bot.run(messages=messages):
        typed = typewriter_print(response, typed)
    messages.extend(response)
print(messages)
