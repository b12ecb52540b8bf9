"""BFCL on the local model, scored by BFCL's own checker: Callwright beside a stock client.

    python benchmarks/bfcl.py [--each 38] [--arm callwright] [--tuning] [--report]

Both use the same server, and decode greedily. Replies are kept under .cache/bfcl, so a second run
carries on. On two cores a case takes half a minute to a minute for each.
"""

import argparse
import itertools
import json
import random
import sys
import types
from collections import defaultdict

import bfcl_data
import openai
from kept import Kept
from model_server import serving

from callwright import Agent, Model
from callwright.evaluation.judging import interval
from callwright.events import ModelReplied, TextDelta
from callwright.tools.tool import Tool

CATEGORIES = ("simple_python", "multiple", "parallel", "irrelevance")
MAX_TOKENS = 512
# Only calls are scored, so a reply is not read past this many pieces of prose.
MAX_PROSE = 40
TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def sample(each, tuning):
    """The reported cases come from one end of a seeded shuffle, and those to tune on the other."""
    picked = []
    for category in CATEGORIES:
        cases = bfcl_data.load(category)
        random.Random(0).shuffle(cases)
        picked.append([(category, case) for case in (cases[::-1] if tuning else cases)[:each]])
    return [pair for row in zip(*picked, strict=True) for pair in row]


def standard(schema):
    if not isinstance(schema, dict):
        return schema
    return {
        key: TYPES.get(value, value)
        if key == "type" and isinstance(value, str)
        else standard(value)
        for key, value in schema.items()
    }


def tools_of(case):
    """As BFCL itself sends them to OpenAI: JSON Schema's types, and no dots in names."""
    functions = [standard(each) | {"name": each["name"].replace(".", "_")} for each in case.tools]
    return [{"type": "function", "function": function} for function in functions]


def model_on(server):
    """What `local` sets, on a server that another client can share."""
    settings = {"max_tokens": MAX_TOKENS, "options": {"temperature": 0}, "thinking": False}
    settings["timeout"] = 7200  # A busy machine is not a wrong answer.
    return Model(f"llamacpp:{server.name}", base_url=server.url, api_key=server.key, **settings)


def ask_callwright(server, case):
    """The calls of its first reply."""
    tools = [Tool(lambda **arguments: "", **each["function"]) for each in tools_of(case)]
    for event in Agent(model_on(server), tools=tools).stream(case.messages):
        if isinstance(event, ModelReplied) and event.message.calls:
            return [{"name": c.name, "arguments": c.arguments} for c in event.message.calls]
        if isinstance(event, TextDelta):
            break
    return []


def ask_stock_client(server, case):
    client = openai.OpenAI(base_url=server.url, api_key=server.key, max_retries=0, timeout=3600)
    settings = {"model": server.name, "temperature": 0, "max_tokens": MAX_TOKENS, "stream": True}
    names, arguments, prose = defaultdict(str), defaultdict(str), 0
    with client.chat.completions.create(
        messages=case.messages, tools=tools_of(case), **settings
    ) as chunks:
        for delta in (choice.delta for chunk in chunks for choice in chunk.choices):
            for call in delta.tool_calls or ():
                names[call.index] += call.function.name or ""
                arguments[call.index] += call.function.arguments or ""
            if (prose := prose + bool(delta.content)) > MAX_PROSE and not names:
                break
    return [{"name": names[at], "arguments": json.loads(arguments[at])} for at in names]


ARMS = {
    "callwright": ("Callwright", ask_callwright),
    "stock": ("Stock client, a tool-aware template", ask_stock_client),
}


def ask(cases, arms):
    """Case by case, since the template holds the date, and the server can reuse a shared prompt."""
    kept = {arm: Kept(f"bfcl/{arm}") for arm in arms}
    with serving(tool_aware=True) as server:
        for (_, case), arm in itertools.product(cases, arms):
            if case.id in kept[arm].rows:
                continue
            try:
                kept[arm].add({"id": case.id, "calls": ARMS[arm][1](server, case)})
            except (openai.APIStatusError, ValueError) as error:
                kept[arm].add({"id": case.id, "calls": [], "error": str(error)})


def official_checker():
    # The real module imports every provider's SDK, to learn this one fact about a model.
    config = types.ModuleType("bfcl_eval.constants.model_config")
    config.MODEL_CONFIG_MAPPING = {"model": types.SimpleNamespace(underscore_to_dot=True)}
    sys.modules[config.__name__] = config
    sys.path.append(str(bfcl_data.install()))
    from bfcl_eval.constants.enums import Language
    from bfcl_eval.eval_checker.ast_eval.ast_checker import ast_checker

    def check(category, case, row):
        calls = [{call["name"]: call["arguments"]} for call in row["calls"]]
        if category == "irrelevance":  # BFCL's rule: whatever holds no call passes.
            return not calls
        verdict = ast_checker(case.tools, calls, case.answers, Language.PYTHON, category, "model")
        return verdict["valid"]

    return check


def report(cases):
    check = official_checker()
    print("| | Simple | Multiple | Parallel | Irrelevance | All (95% interval) | Errors |")
    print("|---" + "|--:" * 6 + "|")
    for arm, (label, _) in ARMS.items():
        rows, marks = Kept(f"bfcl/{arm}").rows, defaultdict(list)
        answered = [(category, case) for category, case in cases if case.id in rows]
        for category, case in answered:
            marks[category].append(check(category, case, rows[case.id]))
        if answered:
            right = sum(map(sum, marks.values()))
            low, high = interval(right, len(answered))
            errors = sum("error" in rows[case.id] for _, case in answered)
            cells = [f"{sum(marks[category])}/{len(marks[category])}" for category in CATEGORIES]
            cells += [f"{right / len(answered):.0%} ({low:.0%} to {high:.0%})", errors]
            print(f"| {label} |", *(f"{cell} |" for cell in cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--report", action="store_true", help="only score the replies so far")
    parser.add_argument("--each", type=int, default=38, help="cases from each category")
    parser.add_argument("--tuning", action="store_true", help="use cases that are not reported")
    parser.add_argument("--arm", choices=ARMS, action="append", help="ask only this one")
    options = parser.parse_args()
    cases = sample(options.each, options.tuning)
    if not options.report:
        ask(cases, options.arm or ARMS)
    report(cases)


if __name__ == "__main__":
    main()
