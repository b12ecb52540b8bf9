"""What every contender shares: its job, and the measuring. Standard library only.

A contender is run as `python FILE URL ARGUMENTS...`, and prints one line of JSON. The URL's path
names the job, which reads the arguments.
"""

import asyncio
import json
import sys
from importlib import import_module

URL = sys.argv[1]
MODEL, KEY, INSTRUCTIONS = "bench", "not-a-real-key", "You are a helpful assistant."

job = import_module(next((f"job_{n}" for n in ("waiting", "paying") if n in URL), "job_speed"))
TOOLS = job.TOOLS
STEPS, AT_ONCE = getattr(job, "STEPS", 40), getattr(job, "AT_ONCE", 1)
# Then the runs are the turns of one conversation, and each tool has a written `schema`.
TALKS = hasattr(job, "TALK")


def schema(function):
    """For the contenders that do not write their own, and for all in a conversation."""
    if TALKS:
        return function.schema
    kinds = {str: "string", int: "integer", float: "number"}
    members = {
        name: {"type": kinds[kind]} if kind in kinds else {"type": "array", "items": {}}
        for name, kind in function.__annotations__.items()
        if name != "return"
    }
    required = list(members)[: len(members) - len(function.__defaults__ or ())]
    return {"type": "object", "properties": members, "required": required}


def spec(function):
    return {
        "name": function.__name__,
        "description": function.__doc__,
        "parameters": schema(function),
    }


def measure(run, close=None):
    """`await run(prompt)` streams one run, and returns its answer."""

    async def main():
        print(json.dumps(await job.play(run)))
        if close:
            await close()

    asyncio.run(main())
