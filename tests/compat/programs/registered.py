"""A tool by name, with calls written as text, and two calls in one turn."""

import json
import threading

from qwen_agent.agents import Assistant
from qwen_agent.tools.base import BaseTool, register_tool


@register_tool("weather")
class Weather(BaseTool):
    description = "查询天气。"
    parameters = [{"name": "city", "type": "string", "description": "城市", "required": True}]

    def call(self, params, **kwargs):
        print("ran", repr(params), threading.current_thread().name)
        return {"city": json.loads(params)["city"], "sky": "晴"}


bot = Assistant(llm=llm(), function_list=["weather"], system_message="你是天气助手。")
print(bot.run_nonstream([{"role": "user", "content": "北京和上海的天气？"}]))
