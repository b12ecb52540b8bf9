"""Everyday errands on the local model: Callwright beside Pydantic AI and Qwen-Agent.

    python benchmarks/errands/run.py [--set held_out] [--with callwright] [--model REPO] [--report]

Results are kept under .cache/errands, so a second run carries on. On two cores a set takes up to
half an hour for each library. Only `held_out` was not used for tuning.
"""

import argparse
import importlib
import json
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

from kept import Kept  # noqa: E402
from model_server import SMOLLM3, serving  # noqa: E402
from speed import PEERS, python_with  # noqa: E402

LIBRARIES = {"callwright": "Callwright", "pydantic_ai": "Pydantic AI", "qwen_agent": "Qwen-Agent"}
TUNED_ON = "office shop sports library garage farm clinic school hotel lettings"


def results(options, library):
    model = options.model.rpartition("/")[2] + "-tool-aware" * options.tool_aware
    return Kept(f"errands/{options.set}-{model}-{library}")


def attempt(options, library, server):
    """In a process of its own, since each peer has its own environment."""
    kept, errands = results(options, library), importlib.import_module(options.set).ERRANDS
    if left := [str(at) for at in range(len(errands)) if at not in kept.rows]:
        name = LIBRARIES[library]
        python = python_with(library, PEERS[name]) if name in PEERS else sys.executable
        command = [python, HERE / "attempt.py", library, options.set, *server, *left]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            for line in process.stdout:
                kept.add(json.loads(line))


def report(options):
    print("| | English | Chinese | Passed | With a wrong effect | Median seconds | Slowest |")
    print("|---" + "|--:" * 6 + "|")
    for library, name in LIBRARIES.items():
        if rows := list(results(options, library).rows.values()):
            passed = Counter(row["chinese"] for row in rows if not row["fault"])
            tried = Counter(row["chinese"] for row in rows)
            seconds = [row["seconds"] for row in rows]
            cells = [f"{passed[chinese]}/{tried[chinese]}" for chinese in (False, True)]
            cells += [f"{passed.total() / len(rows):.0%}", sum(bool(r["wrong"]) for r in rows)]
            cells += [round(statistics.median(seconds)), round(max(seconds))]
            print(f"| {name} |", *(f"{cell} |" for cell in cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--set", choices=(*TUNED_ON.split(), "held_out"), default="held_out")
    parser.add_argument("--with", dest="libraries", choices=LIBRARIES, action="append")
    parser.add_argument("--model", default=SMOLLM3, help="as after local:")
    parser.add_argument("--tool-aware", action="store_true", help="mend the model's template")
    parser.add_argument("--report", action="store_true", help="only score the results so far")
    options = parser.parse_args()
    if not options.report:
        with serving(options.model, tool_aware=options.tool_aware) as server:
            for library in options.libraries or LIBRARIES:
                attempt(options, library, server)
    report(options)


if __name__ == "__main__":
    main()
