"""BFCL's multi-turn cases on the local model, scored by BFCL's own checker.

    python benchmarks/bfcl_turns.py [--cases 20] [--report]

A case fails with its first wrong turn, so its later turns are not asked. Results are kept under
.cache/bfcl, so a second run carries on. On two cores a turn takes two to four minutes.
"""

import argparse
import functools
import random
import sys

import bfcl_data
from bfcl import model_on, standard
from kept import Kept
from model_server import serving

from callwright import Agent, tool
from callwright.errors import ModelError

CATEGORY = "multi_turn_base"


def sample(count):
    cases = bfcl_data.rows(f"BFCL_v4_{CATEGORY}.json")
    random.Random(0).shuffle(cases)
    return cases[:count]


def attempt(case, truth, model):
    """How many turns were right, and why the next was not."""
    from bfcl_eval.constants.executable_backend_config import MULTI_TURN_FUNC_DOC_FILE_MAPPING
    from bfcl_eval.eval_checker.multi_turn_eval.multi_turn_checker import multi_turn_checker
    from bfcl_eval.eval_checker.multi_turn_eval.multi_turn_utils import execute_multi_turn_func_call

    world, turns = (case["initial_config"], case["involved_classes"], "live", case["id"]), []

    def execute(name, /, **arguments):
        turns[-1].append([call := f"{name}(**{arguments!r})"])
        return execute_multi_turn_func_call([call], *world)[0][0]

    tools = [
        tool(
            functools.partial(execute, spec["name"]),
            name=spec["name"],
            description=spec["description"],
            schema=standard(spec["parameters"]),
        )
        for api in case["involved_classes"]
        for spec in bfcl_data.rows(f"multi_turn_func_doc/{MULTI_TURN_FUNC_DOC_FILE_MAPPING[api]}")
        if spec["name"] not in case.get("excluded_function", ())
    ]
    agent = Agent(model, tools=tools)
    for number, messages in enumerate(case["question"]):
        turns.append([])
        try:
            agent.run(messages, conversation="case")
        except ModelError as error:
            return number, type(error).__name__
        # Under a new name each time, since the checker keeps the state of each that it has seen.
        verdict = multi_turn_checker(turns, truth[: number + 1], case, CATEGORY, f"turn{number}")
        if not verdict["valid"]:
            return number, verdict["error_type"]
    return len(turns), ""


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cases", type=int, default=20)
    parser.add_argument("--report", action="store_true", help="only score the results so far")
    options = parser.parse_args()
    sys.path.append(str(bfcl_data.install()))
    kept, cases, truths = Kept("bfcl/turns"), sample(options.cases), bfcl_data.answers(CATEGORY)
    if not options.report:
        with serving() as server:
            # Cases with the same tools go together, so that the server reads those once.
            left = (case for case in cases if case["id"] not in kept.rows)
            for case in sorted(left, key=lambda case: case["involved_classes"]):
                right, fault = attempt(case, truths[case["id"]], model_on(server))
                kept.add({"id": case["id"], "right": right, "fault": fault})
    rows = [kept.rows[case["id"]] for case in cases if case["id"] in kept.rows]
    print(f"{sum(not row['fault'] for row in rows)} of {len(rows)} cases passed.")
    print(f"{sum(row['right'] > 0 for row in rows)} had their first turn right.")


if __name__ == "__main__":
    main()
