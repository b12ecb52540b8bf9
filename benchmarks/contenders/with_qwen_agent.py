"""Qwen-Agent has no async form, so each run gets a thread. Its calls are native here."""

import asyncio
import json
import logging
import os
from concurrent.futures import ThreadPoolExecutor

from harness import AT_ONCE, INSTRUCTIONS, KEY, MODEL, STEPS, TALKS, TOOLS, URL, measure, schema

os.environ["QWEN_AGENT_MAX_LLM_CALL_PER_RUN"] = str(STEPS + 10)

from qwen_agent.agents import FnCallAgent
from qwen_agent.tools.base import BaseTool

logging.disable(logging.INFO)


def as_tool(function):
    class Tool(BaseTool):
        name, description, parameters = function.__name__, function.__doc__, schema(function)

        def call(self, params, **kwargs):
            return function(**json.loads(params))

    return Tool()


llm = {"model": MODEL, "model_server": URL, "api_key": KEY, "generate_cfg": {"use_raw_api": True}}
agent = FnCallAgent(list(map(as_tool, TOOLS)), llm, INSTRUCTIONS)
threads = ThreadPoolExecutor(AT_ONCE)
history = []


def blocking_run(prompt):
    asked = {"role": "user", "content": prompt}
    for messages in agent.run([*history, asked]):
        last = messages
    if TALKS:
        history.extend([asked, *last])
    return last[-1]["content"]


measure(lambda prompt: asyncio.get_running_loop().run_in_executor(threads, blocking_run, prompt))
