"""The floor: the loop as people write it by hand, with no validation, retry or record."""

import json
from functools import cache

import aiohttp
from harness import INSTRUCTIONS, KEY, MODEL, TALKS, TOOLS, URL, measure, spec

FUNCTIONS = {function.__name__: function for function in TOOLS}
SPECS = [{"type": "function", "function": spec(function)} for function in TOOLS]
history = [{"role": "system", "content": INSTRUCTIONS}]


@cache
def session():
    connector = aiohttp.TCPConnector(limit=0)
    return aiohttp.ClientSession(connector=connector, headers={"Authorization": f"Bearer {KEY}"})


async def ask(messages):
    text, calls = "", {}
    body = {"model": MODEL, "stream": True, "messages": messages, "tools": SPECS}
    async with session().post(f"{URL}/chat/completions", json=body) as response:
        async for line in response.content:
            for choice in json.loads(line[6:])["choices"] if line.startswith(b"data: {") else ():
                text += choice["delta"].get("content") or ""
                for piece in choice["delta"].get("tool_calls", ()):
                    if (call := calls.setdefault(piece.pop("index"), piece)) is not piece:
                        call["function"]["arguments"] += piece["function"]["arguments"]
    return text, list(calls.values())


async def run(prompt):
    messages = history if TALKS else history.copy()
    messages.append({"role": "user", "content": prompt})
    while True:
        text, calls = await ask(messages)
        if not calls:
            messages.append({"role": "assistant", "content": text})
            return text
        messages.append({"role": "assistant", "content": text, "tool_calls": calls})
        for call in calls:
            function = call["function"]
            result = FUNCTIONS[function["name"]](**json.loads(function["arguments"]))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})


measure(run, lambda: session().close())
