"""Built-in tools by name and by config. Their results are worded differently, by design."""

import os

from qwen_agent.agents import Assistant

weather = {"name": "amap_weather", "token": os.environ["WEATHER_KEY"]}
bot = Assistant(llm=llm(), function_list=[weather, "web_search"])
for message in bot.run_nonstream([{"role": "user", "content": "吉林市的天气？绿茶怎么泡？"}]):
    print(f"ran {message['name']}" if message["role"] == "function" else message)
