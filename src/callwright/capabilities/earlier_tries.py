"""Keeps a job's new run from repeating the side effects of its earlier ones."""

from dataclasses import dataclass
from typing import Any

from callwright.capabilities import Answered, BoundCall, Capability, Interrupt, Run
from callwright.errors import ToolError
from callwright.events import Remembered
from callwright.messages import clip, to_json
from callwright.record.keys import identity

_TOLD = "An earlier try at this task made these calls. They stay made, so do not repeat them:"
_MOST_TOLD, _TOKENS = 50, 100
_KEY = "tried:"


@dataclass(frozen=True)
class EarlierTries(Capability):
    # Each has the `name` and `value` of a call, its `arguments` as asked and as run, and whether
    # its outcome is `known`.
    effects: list[dict[str, Any]]
    # Whether the task or the agent has changed since, so that a repeat may well be worded anew.
    changed: bool
    inherited = True

    async def instructions(self, run: Run) -> str:
        lines = (
            f"- {each['name']}({clip(to_json(each['arguments'][-1]), _TOKENS)}): "
            + clip(to_json(each["value"]), _TOKENS)
            for each in self.effects[:_MOST_TOLD]
        )
        return "\n".join([_TOLD, *lines])

    async def judge_call(self, run: Run, call: BoundCall) -> Answered | Interrupt | None:
        if call.tool.repeatable or call.asker == "person":
            return None
        same_tool = {at: each for at, each in enumerate(self.effects) if each["name"] == call.name}
        wanted = identity(call.tool, call.arguments)
        for at, each in same_tool.items():
            if any(identity(call.tool, given) == wanted for given in each["arguments"]):
                if not each["known"]:
                    raise ToolError("an earlier try made this call, and it may have taken effect.")
                # Each step of a plan or a workflow is meant, so one effect answers only one.
                if call.asker == "model" or run.memory.get(f"{_KEY}{at}", call.id) == call.id:
                    if call.asker != "model":
                        await run.record(Remembered(f"{_KEY}{at}", call.id))
                    return Answered(each["value"])
        if same_tool and self.changed:
            return Interrupt(f"An earlier try already called {call.name}, so this may repeat that.")
        return None
