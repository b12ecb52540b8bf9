"""BFCL on the local model, scored by BFCL's own checker: Callwright beside a stock client.

    python benchmarks/bfcl.py callwright own aware [--each 38] [--tuning]

All arms use the same model file, llama.cpp build and settings, and decode greedily. Replies are
kept under .cache/bfcl, so a second run carries on. It takes about two hours on two cores.
"""

import argparse
import json
import os
import random
import secrets
import subprocess
import sys
import types
from collections import defaultdict
from multiprocessing import Process
from pathlib import Path

import bfcl_data

from callwright.evaluation.judging import interval

CATEGORIES = ("simple_python", "multiple", "parallel", "irrelevance")
ARMS = {
    "callwright": "Callwright",
    "own": "Stock client, the model's own template",
    "aware": "Stock client, a tool-aware template",
}
FOLDER = bfcl_data.CACHE / "bfcl"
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
    functions = [standard(tool) | {"name": tool["name"].replace(".", "_")} for tool in case.tools]
    return [{"type": "function", "function": function} for function in functions]


def ask_callwright(cases, results):
    listed = FOLDER / "cases.jsonl"
    rows = ({"id": c.id, "prompt": c.messages, "tools": tools_of(c)} for _, c in cases)
    listed.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    command = ["eval", listed, "--model", "local", "--concurrency", "1", "--results", results]
    subprocess.run([sys.executable, "-m", "callwright", *command], stdout=subprocess.DEVNULL)


def ask_stock_client(cases, results, template):
    import openai
    import xllamacpp

    from callwright.models.local import llama_server, store

    name, path = store.obtain("", print)
    key = secrets.token_hex()
    settings = llama_server._configure(xllamacpp.CommonParams(), name, str(path), key)
    settings.chat_template = template
    server = xllamacpp.Server(settings)
    client = openai.OpenAI(base_url=f"{server.listening_address}/v1", api_key=key, max_retries=0)
    known = read(results)
    for _, case in cases:
        if case.id in known:
            continue
        row = {"id": case.id, "calls": []}
        try:
            reply = client.chat.completions.create(
                model=name,
                messages=case.messages,
                tools=tools_of(case),
                temperature=0,
                # Its own template drops the tools, so the reply is prose however long it runs.
                max_tokens=2048 if template else 32,
            )
            row["text"] = reply.choices[0].message.content
            for call in reply.choices[0].message.tool_calls or ():
                arguments = json.loads(call.function.arguments)
                row["calls"].append({"name": call.function.name, "arguments": arguments})
        except (openai.APIStatusError, ValueError) as error:
            row |= {"calls": [], "text": str(error), "status": "failed"}
        with results.open("a") as file:
            print(json.dumps(row), file=file)
    os._exit(0)  # The server's own shutdown can wait forever.


def read(results):
    lines = results.read_bytes().splitlines() if results.exists() else []
    return {row["id"]: row for row in map(json.loads, lines)}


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
    for arm, label in ARMS.items():
        rows, marks = read(FOLDER / f"{arm}.jsonl"), defaultdict(list)
        answered = [(category, case) for category, case in cases if case.id in rows]
        for category, case in answered:
            marks[category].append(check(category, case, rows[case.id]))
        if answered:
            right = sum(map(sum, marks.values()))
            low, high = interval(right, len(answered))
            errors = sum(rows[case.id].get("status") == "failed" for _, case in answered)
            cells = [f"{sum(marks[category])}/{len(marks[category])}" for category in CATEGORIES]
            cells += [f"{right / len(answered):.0%} ({low:.0%} to {high:.0%})", errors]
            print(f"| {label} |", *(f"{cell} |" for cell in cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("arms", nargs="*", help=f"some of {', '.join(ARMS)}; none only reports")
    parser.add_argument("--each", type=int, default=38, help="cases from each category")
    parser.add_argument("--tuning", action="store_true", help="use cases that are not reported")
    options = parser.parse_args()
    cases = sample(options.each, options.tuning)
    FOLDER.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    templates = {"own": "", "aware": Path(__file__).with_name("tool_aware.jinja").read_text()}
    for arm in options.arms:
        results = FOLDER / f"{arm}.jsonl"
        if arm == "callwright":
            ask_callwright(cases, results)
        else:
            asking = Process(target=ask_stock_client, args=(cases, results, templates[arm]))
            asking.start()
            asking.join()
    report(cases)


if __name__ == "__main__":
    main()
