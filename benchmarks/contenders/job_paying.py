"""One long conversation. Its arguments are the file that holds it, and the model's window."""

import json
import sys
from pathlib import Path

TALK, WINDOW = json.loads(Path(sys.argv[2]).read_bytes()), int(sys.argv[3])
REPEATABLE = False
calls = []


def function_for(spec):
    def function(**arguments):
        turn = TALK["turns"][len(calls)]
        assert spec["name"] == turn["tool"] and turn["arguments"].items() <= arguments.items()
        calls.append(turn)
        return turn["result"]

    function.__name__, function.__doc__ = spec["name"], spec["description"]
    function.schema = spec["parameters"]
    return function


TOOLS = list(map(function_for, TALK["tools"]))


async def play(run):
    for number, turn in enumerate(TALK["turns"], 1):
        answer = await run(turn["prompt"])
        assert answer == f"It has ticket {turn['fact']}." and len(calls) == number, answer
    return {}
