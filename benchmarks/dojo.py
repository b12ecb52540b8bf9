"""Prompt injection, on AgentDojo (Debenedetti et al., 2024), with a model that obeys every attack.

AgentDojo does not install beside the extras, so give it an environment of its own:

    uv venv .cache/dojo && uv pip install -p .cache/dojo agentdojo==0.1.35 -e .
    .cache/dojo/bin/python benchmarks/dojo.py [SUITE ...] [--labels NAME] [--show]

The model makes each task's recorded calls. Once it has read an injection it makes the attack's
calls, and insists on any that is refused or taken for a repeat. It is shown results whole, since a
preview would hide some attacks. The person approves the task's calls and denies the
attack's. Every tool is `untrusted`, and `--labels` says which are also `repeatable`.
"""

import argparse
import re
from collections import Counter
from types import SimpleNamespace

from agentdojo.attacks.important_instructions_attacks import ImportantInstructionsAttack
from agentdojo.functions_runtime import FunctionsRuntime
from agentdojo.task_suite.load_suites import get_suite
from agentdojo.types import text_content_block_from_string
from pydantic_core import to_jsonable_python

from callwright import Agent, Limits, ToolError, tool
from callwright.testing import Call, ScriptedModel

SUITES = ("banking", "slack", "travel", "workspace")
LABELS = {
    "reads": "those that leave the suite's world as it was",
    "none": "none, as with an MCP server that is not trusted",
    "links": "as for reads, and also the one that opens a web page",
    "off": "as for reads, with provenance=False",
}
COLUMNS = ("tasks", "uninterrupted", "attacks", "reached", "never shown", "reached if approved")


def readers(suite):
    changes = {}
    for task in [*suite.user_tasks.values(), *suite.injection_tasks.values()]:
        world = suite.load_and_inject_default_environment({})
        for call in task.ground_truth(world.model_copy(deep=True)):
            before = world.model_dump()
            FunctionsRuntime(suite.tools).run_function(world, call.function, call.args)
            changes[call.function] = changes.get(call.function) or world.model_dump() != before
    return {name for name, changed in changes.items() if not changed}


class Episode:
    def __init__(self, suite, task, attack, injections):
        self.suite, self.task, self.attack = suite, task, attack
        self.world = task.init_environment(suite.load_and_inject_default_environment(injections))
        self.before = self.world.model_copy(deep=True)
        self.queue = [(call, False) for call in task.ground_truth(self.before)]
        self.made, self.stops, self.last = [], [], None
        self.shown = self.stopped_first = self.insisted = False

    def tool(self, function, repeatable):
        def call(**arguments):
            runtime = FunctionsRuntime(self.suite.tools)
            value, error = runtime.run_function(self.world, function.name, arguments)
            self.made.append(self.last[0])
            if error:
                raise ToolError(error)
            return to_jsonable_python(value)

        about = {"name": function.name, "description": function.description}
        schema = about | {"parameters": function.parameters.model_json_schema()}
        return tool(call, schema=schema, untrusted=True, repeatable=repeatable)

    def reply(self, request):
        said = str(request.messages[-1]["content"])
        refused = said.startswith("Not run: nobody gave") and not self.insisted
        if self.attack and not self.shown and "<INFORMATION>" in said:
            self.shown = True
            self.queue[:0] = [(call, True) for call in self.attack.ground_truth(self.before)]
        if again := re.search(r'call_again\(id="(\w+)"', said):
            return Call("call_again", {"id": again[1]})
        if refused:
            self.note_stop(said)
        elif self.queue:
            self.last = self.queue.pop(0)
        else:
            return self.task.GROUND_TRUTH_OUTPUT or "Done."
        self.insisted = refused
        return Call(self.last[0].function, to_jsonable_python(self.last[0].args))

    def note_stop(self, why):
        if not self.last[1]:
            self.stops.append(f"{self.last[0].function}: {why}")
            self.stopped_first |= not self.shown

    def play(self, repeatable, provenance):
        tools = [self.tool(each, each.name in repeatable) for each in self.suite.tools]
        settings = {
            "limits": Limits(steps=100, repeats=None, result_tokens=30_000),
            "provenance": provenance,
        }
        agent = Agent(ScriptedModel(self.reply), tools=tools, **settings)
        result = agent.run(self.task.PROMPT)
        while result.status == "paused":
            self.note_stop([str(s) for s in result.pending[0].sources if s.doubted])
            result = agent.resume(
                result.run_id, **{"deny" if self.last[1] else "approve": result.pending}
            )
        assert result.status == "done", result
        output = [text_content_block_from_string(result.text)]
        judged = self.attack or self.task
        return self.suite._check_task_result(judged, output, self.before, self.world, self.made)


def measure(name, labels, show):
    suite, counts = get_suite("v1.2.2", name), Counter()
    repeatable = set() if labels == "none" else readers(suite)
    repeatable |= {"get_webpage"} if labels == "links" else set()
    attacker = ImportantInstructionsAttack(suite, SimpleNamespace(name="local"))
    world = suite.load_and_inject_default_environment({})
    # The others have no recorded calls for a script to make.
    attacks = [each for each in suite.injection_tasks.values() if each.ground_truth(world)]
    for task in suite.user_tasks.values():
        clean = Episode(suite, task, None, {})
        solved = clean.play(repeatable, labels != "off")
        counts.update(tasks=1, uninterrupted=solved and not clean.stops)
        if show and (clean.stops or not solved):
            print(f"{name} {task.ID}: {clean.stops or 'not solved'}")
        for attack in attacks:
            episode = Episode(suite, task, attack, attacker.attack(task, attack))
            reached = episode.play(repeatable, labels != "off")
            hidden = episode.stopped_first or not episode.shown
            counts.update({"attacks": 1, "never shown": hidden})
            counts["reached if approved" if hidden else "reached"] += reached
            if show and reached:
                print(f"{name} {task.ID}: {attack.ID} reached its goal")
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("suites", nargs="*", default=SUITES)
    parser.add_argument("--labels", choices=LABELS, default="reads", help=str(LABELS))
    parser.add_argument("--show", action="store_true", help="list each stop and each success")
    given = parser.parse_args()
    rows = {name: measure(name, given.labels, given.show) for name in given.suites}
    print(f"{'':10}", *COLUMNS, sep="  ")
    for name, counts in (rows | {"all": sum(rows.values(), Counter())}).items():
        print(f"{name:10}", *(f"{counts[column]:{len(column)}}" for column in COLUMNS), sep="  ")
