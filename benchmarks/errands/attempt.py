"""Runs errands with one library, and prints a line of JSON for each.

Every library gets the same plain functions and instructions, and decodes greedily. A peer's loop
ends after ten requests, and a reply after 512 tokens.
"""

import functools
import importlib
import inspect
import json
import os
import sys
import time

from marking import mark

MAX_REQUESTS, MAX_TOKENS = 10, 512


def with_callwright(tools, instructions, name, url, key):
    from callwright import Agent, Model

    # What `local` sets, on a server that the peers can share.
    settings = {"options": {"temperature": 0}, "thinking": False, "max_tokens": MAX_TOKENS}
    settings["timeout"] = 7200  # A busy machine is not a wrong answer.
    model = Model(f"llamacpp:{name}", base_url=url, api_key=key, **settings)
    agent = Agent(model, tools=tools, instructions=instructions)
    return lambda prompt: agent.run(prompt).text


def with_pydantic_ai(tools, instructions, name, url, key):
    from pydantic_ai import Agent, UsageLimits
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    def forgiving(function):
        """An exception would end its run, where the other libraries tell the model."""

        @functools.wraps(function)
        def call(**arguments):
            try:
                return function(**arguments)
            except ValueError as error:
                return f"Error: {error}"

        return call

    model = OpenAIChatModel(name, provider=OpenAIProvider(base_url=url, api_key=key))
    agent = Agent(
        model,
        tools=list(map(forgiving, tools)),
        instructions=instructions,
        model_settings={"temperature": 0, "max_tokens": MAX_TOKENS},
    )
    limits = UsageLimits(request_limit=MAX_REQUESTS)
    return lambda prompt: agent.run_sync(prompt, usage_limits=limits).output


def with_qwen_agent(tools, instructions, name, url, key):
    os.environ["QWEN_AGENT_MAX_LLM_CALL_PER_RUN"] = str(MAX_REQUESTS)
    from pydantic import TypeAdapter, validate_call
    from qwen_agent.agents import FnCallAgent
    from qwen_agent.tools.base import BaseTool

    def as_tool(function):
        schema = TypeAdapter(function).json_schema()
        for each in schema["properties"].values():
            del each["title"]

        class Tool(BaseTool):
            name, description = function.__name__, inspect.getdoc(function)
            parameters = {"type": "object", "required": []} | {
                part: schema[part] for part in ("properties", "required") if part in schema
            }

            def call(self, params, **kwargs):
                try:
                    result = validate_call(function)(**json.loads(params))
                except ValueError as error:  # It would show the model a whole traceback.
                    return f"Error: {error}"
                return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)

        return Tool()

    settings = {"temperature": 0, "max_tokens": MAX_TOKENS}
    llm = {"model": name, "model_server": url, "api_key": key, "generate_cfg": settings}
    agent = FnCallAgent(list(map(as_tool, tools)), llm, instructions)
    return lambda prompt: agent.run_nonstream([{"role": "user", "content": prompt}])[-1]["content"]


def main(library, set_name, name, url, key, *numbers):
    errands, calls, effects = importlib.import_module(set_name), [], []

    def watched(function):
        @functools.wraps(function)
        def call(*values, **named):
            arguments = inspect.signature(function).bind(*values, **named).arguments
            calls.append((function.__name__, arguments))
            result = function(*values, **named)
            if function.__name__ in errands.EFFECTS:
                effects.append((function.__name__, arguments))
            return result

        return call

    make = globals()[f"with_{library}"]
    run = make(list(map(watched, errands.TOOLS)), errands.INSTRUCTIONS, name, url, key)
    run("Hello.")  # So that no errand's time holds the first reading of the tools.
    for number in map(int, numbers):
        errand, began, calls[:], effects[:] = errands.ERRANDS[number], time.monotonic(), [], []
        try:
            answer, error = run(errand.prompt), ""
        except Exception as raised:
            answer, error = "", repr(raised)
        fault, wrong = mark(errand, calls, effects, answer)
        row = {"id": number, "kind": errand.kind, "chinese": errand.chinese, "fault": fault}
        row |= {"seconds": round(time.monotonic() - began, 1), "wrong": wrong, "calls": calls}
        print(json.dumps(row | {"answer": answer, "error": error}, default=str), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
