"""An agent served over A2A, asked by a plain JSON-RPC request and then by a second agent."""

import asyncio
import json
import socket
import tempfile

import aiohttp
import uvicorn
from scripted import model

from callwright import A2A, Agent
from callwright.server import create_app
from callwright.testing import Call

QUESTION = "请帮我查询明天的航班"


def search_flights(day: str) -> str:
    """查询某一天北京到上海的航班。"""
    return f"{day}：CA1501 08:30 起飞，MU5102 09:00 起飞"


flights = Agent(
    model([Call("search_flights", {"day": "明天"}), lambda request: request.results[-1]] * 2),
    name="flights",
    description="查询北京到上海的航班。",
    tools=[search_flights],
)


async def send_by_hand(url):
    """The same as: curl URL -H 'Content-Type: application/json' -d BODY"""
    message = {"role": "user", "parts": [{"kind": "text", "text": QUESTION}], "messageId": "msg-1"}
    body = {"jsonrpc": "2.0", "id": "1", "method": "message/send", "params": {"message": message}}
    async with aiohttp.request("POST", url, json=body) as response:
        task = (await response.json())["result"]
    print(task["status"]["state"], task["artifacts"][0]["parts"][0]["text"])


async def delegate(url):
    script = [
        Call("flights", {"message": QUESTION}),
        lambda request: f"航班助手说，{json.loads(request.results[-1])['answer']}。",
    ]
    assistant = Agent(model(script), tools=[A2A(url)])
    print((await assistant.arun(QUESTION)).text)


async def main(folder):
    # Usually this is a process of its own: callwright serve flights.py:flights
    app = create_app(flights, journal=f"{folder}/runs.db")
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/a2a/flights"
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await send_by_hand(url)
        await delegate(url)
    finally:
        server.should_exit = True
        await serving


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(folder))
