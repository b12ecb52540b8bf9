"""BFCL on the local model, scored by BFCL's own checker: Callwright beside a stock client.

    python benchmarks/bfcl.py [--each 38] [--tuning] [--report]

All arms use the same model file, llama.cpp build and settings, and decode greedily. Replies are
kept under .cache/bfcl, so a second run carries on. It takes over an hour on two cores.
"""

import argparse
import json
import os
import random
import secrets
import subprocess
import sys
import tempfile
import types
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing import Process
from pathlib import Path

import bfcl_data
import openai

from callwright.evaluation.judging import interval
from callwright.models.local import llama_server, store

CATEGORIES = ("simple_python", "multiple", "parallel", "irrelevance")
ARMS = {
    "callwright": "Callwright",
    "own": "Stock client, the model's own template",
    "aware": "Stock client, a tool-aware template",
}
FOLDER = bfcl_data.CACHE / "bfcl"
TEMPLATE = Path(__file__).with_name("tool_aware.jinja")
MAX_TOKENS = 512
# Replies that are generated together, which halves their cost on a CPU.
SLOTS = 8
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


AGENT = """
from callwright import Agent, Model

# What "local" comes to, which would otherwise use this server's template.
settings = {{"tool_format": "smollm", "options": {{"temperature": 0}}, "max_tokens": {max_tokens}}}
agent = Agent(Model("llamacpp:{name}", base_url="{url}", timeout=3600, **settings))
"""


def ask_callwright(cases, name, url, key):
    with tempfile.TemporaryDirectory() as folder:
        rows = ({"id": c.id, "prompt": c.messages, "tools": tools_of(c)} for c in cases)
        Path(folder, "cases.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        Path(folder, "app.py").write_text(AGENT.format(name=name, url=url, max_tokens=MAX_TOKENS))
        command = ["eval", "cases.jsonl", "--agent", "app.py", "--concurrency", str(SLOTS)]
        env = os.environ | {"LLAMACPP_API_KEY": key}
        program = [sys.executable, "-m", "callwright"]
        subprocess.run([*program, *command], cwd=folder, env=env, stdout=subprocess.DEVNULL)
        return list(map(json.loads, Path(folder, "cases.results.jsonl").read_bytes().splitlines()))


def ask_stock_client(name, client, max_tokens, case):
    try:
        reply = client.chat.completions.create(
            model=name,
            messages=case.messages,
            tools=tools_of(case),
            temperature=0,
            max_tokens=max_tokens,
        )
        message = reply.choices[0].message
        calls = [
            {"name": call.function.name, "arguments": json.loads(call.function.arguments)}
            for call in message.tool_calls or ()
        ]
    except (openai.APIStatusError, ValueError) as error:
        return {"id": case.id, "calls": [], "text": str(error), "status": "failed"}
    return {"id": case.id, "calls": calls, "text": message.content}


def ask(cases, tool_aware):
    """Starts a server, which can be stopped only by ending the process."""
    import xllamacpp

    name, path = store.obtain("")
    key = secrets.token_hex()
    settings = llama_server._configure(xllamacpp.CommonParams(), name, str(path), key)
    settings.chat_template = TEMPLATE.read_text() if tool_aware else ""
    settings.n_parallel, settings.n_ctx, settings.cache_ram_mib = SLOTS, SLOTS * 2048, 3072
    server = xllamacpp.Server(settings)
    url = f"{server.listening_address}/v1"
    client = openai.OpenAI(base_url=url, api_key=key, max_retries=0, timeout=3600)
    arm = "aware" if tool_aware else "own"
    # A few at a time, so that the second arm finds the first one's prompts in the server's cache.
    while batch := unanswered(cases, arm)[: 2 * SLOTS]:
        if tool_aware:
            keep("callwright", ask_callwright(batch, name, url, key))
        # The model's own template drops the tools, so that reply is prose however long it runs.
        limit = MAX_TOKENS if tool_aware else 16
        with ThreadPoolExecutor(SLOTS) as threads:
            keep(arm, threads.map(partial(ask_stock_client, name, client, limit), batch))
    os._exit(0)


def unanswered(cases, arm):
    known = read(arm)
    return [case for _, case in cases if case.id not in known]


def keep(arm, rows):
    with (FOLDER / f"{arm}.jsonl").open("a") as file:
        file.write("".join(f"{json.dumps(row)}\n" for row in rows))


def read(arm):
    results = FOLDER / f"{arm}.jsonl"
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
        rows, marks = read(arm), defaultdict(list)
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
    parser.add_argument("--report", action="store_true", help="only score the replies so far")
    parser.add_argument("--each", type=int, default=38, help="cases from each category")
    parser.add_argument("--tuning", action="store_true", help="use cases that are not reported")
    options = parser.parse_args()
    cases = sample(options.each, options.tuning)
    FOLDER.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    for tool_aware in () if options.report else (True, False):
        asking = Process(target=ask, args=(cases, tool_aware))
        asking.start()
        asking.join()
    report(cases)


if __name__ == "__main__":
    main()
