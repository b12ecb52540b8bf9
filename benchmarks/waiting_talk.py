"""A conversation of 30 turns with 200 tools, from a seed.

The tools, the questions and their calls are those that people gave to BFCL (live_multiple), and
each turn needs another tool. Results are made of the example responses and the prose in GitHub's
OpenAPI document. Each holds one fact, at a seeded place, which the turn asks for.
"""

import json
import math
import random
import re
from functools import cache

import bfcl_data
from openapi import DOCUMENT

TOOLS, TURNS = 200, 30
# Sizes are spread evenly on a log scale: the median is 4 kB, and one in five is over 20 kB.
SMALLEST, LARGEST = 300, 60_000
TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def conversation(seed):
    chance, specs, cases = random.Random(seed), {}, {}
    for case in bfcl_data.load("live_multiple"):
        for tool in case.tools:
            specs.setdefault(tool["name"], tool)
        (name,) = case.answers[0]
        if specs[name] in case.tools and len(case.messages) == 1 and _call(case, specs[name]):
            cases.setdefault(name, []).append(case)
    needed = chance.sample(sorted(cases), TURNS)
    others = chance.sample(sorted(specs.keys() - set(needed)), len(specs) - TURNS)
    named = {}
    for name in needed + others:
        named.setdefault(_safe(name), specs[name])
    tools = [_schema(spec) | {"name": name} for name, spec in list(named.items())[:TOOLS]]
    chance.shuffle(tools)
    steps = [(number + 0.5) / TURNS for number in range(TURNS)]
    results = [(SMALLEST * (LARGEST / SMALLEST) ** s, KINDS[n % 3]) for n, s in enumerate(steps)]
    chance.shuffle(results)
    turns = []
    for name, (size, kind) in zip(needed, results, strict=True):
        case, fact = chance.choice(cases[name]), f"K{chance.randrange(10**5, 10**6)}X"
        turn = _call(case, specs[name]) | kind(chance, size, fact) | {"fact": fact}
        turns.append(turn | {"need": case.question, "prompt": f"{case.question} {turn['asks']}"})
    return {"tools": tools, "turns": turns}


def _safe(name):
    return re.sub(r"[^\w-]", "_", name)


def _schema(node):
    if not isinstance(node, dict):
        return node
    return {
        key: TYPES.get(value, value) if key == "type" and type(value) is str else _schema(value)
        for key, value in node.items()
    }


def _call(case, spec):
    """With the required arguments, if they are plain values that fit the schema."""
    (accepted,), schema = case.answers[0].values(), spec["parameters"]
    arguments = {key: next(iter(accepted.get(key, ())), None) for key in schema["required"]}
    kinds = {"string": str, "integer": int, "float": float, "boolean": bool}
    for key, value in arguments.items():
        member = schema["properties"][key]
        if type(value) is not kinds.get(member["type"]) or value not in member.get("enum", [value]):
            return None
    return {"tool": _safe(spec["name"]), "arguments": arguments}


@cache
def _material():
    document = json.loads(DOCUMENT.read_bytes())
    values = [each["value"] for each in document["components"]["examples"].values()]
    values = [value[0] if isinstance(value, list) and value else value for value in values]
    records = [v for v in values if isinstance(v, dict) and type(v.get("id")) is int]
    operations = (each for path in document["paths"].values() for each in path.values())
    prose = [each["description"] for each in operations if each.get("description")]
    return [(len(json.dumps(record)), record) for record in records], prose


def _page(chance, size, fact):
    record = chance.choice([record for length, record in _material()[0] if length <= size])
    count = round(size / len(json.dumps(record)))
    items = [record | {"id": id_} for id_ in chance.sample(range(10**5, 10**6), count)]
    wanted = chance.choice(items)
    wanted["remark"] = f"On hold under ticket {fact}."
    return json.dumps({"total_count": count, "items": items}), wanted["id"]


def by_key(chance, size, fact):
    """The question names the record, so a query can fetch it."""
    result, id_ = _page(chance, size, fact)
    return {"result": result, "asks": f"Which ticket has number {id_} got?", "id": id_}


def by_reading(chance, size, fact):
    """The question names nothing to filter by, so the records must be read in order."""
    return {"result": _page(chance, size, fact)[0], "asks": "Is anything amiss there?"}


def in_text(chance, size, fact):
    prose = "\n\n".join(chance.sample(_material()[1], 400))
    paragraphs = prose[: math.ceil(size)].split("\n\n")
    line = f"The ticket for the delayed shipment is {fact}."
    paragraphs.insert(chance.randint(0, len(paragraphs)), line)
    asks = "Which ticket has the delayed shipment got?"
    return {"result": "\n\n".join(paragraphs), "asks": asks, "words": "delayed shipment ticket"}


KINDS = (by_key, by_reading, in_text)
