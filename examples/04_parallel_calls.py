"""Calls in one reply run at once, and each result finds its call whenever it finishes."""

import asyncio

from scripted import model

from callwright import Agent, tool
from callwright.events import CallFinished, CallStarted, RunEnded
from callwright.testing import Call

# Seconds that the lookup takes, and its result.
CITIES = {"北京": (0.3, "晴，21°C"), "上海": (0.1, "多云，24°C"), "广州": (0.2, "雷阵雨，29°C")}


@tool(repeatable=True)
async def get_weather(city: str) -> str:
    """查询城市的实时天气。"""
    seconds, weather = CITIES[city]
    await asyncio.sleep(seconds)
    return weather


script = [
    [Call("get_weather", {"city": city}) for city in CITIES],
    lambda request: "；".join(map("：".join, zip(CITIES, request.results, strict=True))),
]

for event in Agent(model(script), tools=[get_weather]).stream("北京、上海和广州的天气怎么样？"):
    match event:
        case CallStarted():
            print("started ", event.arguments)
        case CallFinished():
            print("finished", event.text)
        case RunEnded():
            print(event.result.text)
