"""What one request asks of an agent beyond its prompt.

The terms are in the run's first event, so they hold in whichever process carries the run on.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from callwright.agent.schema_output import SchemaOutput
from callwright.capabilities import BoundCall, Capability, Run
from callwright.capabilities.earlier_tries import EarlierTries
from callwright.messages import FINAL_ANSWER
from callwright.run.dispatch import Capabilities
from callwright.run.setup import Setup
from callwright.strategies.handoffs import changed_handoffs
from callwright.strategies.react import react
from callwright.tools.toolbox import Toolbox

_KEY = "terms"


@dataclass(frozen=True, slots=True)
class Terms:
    no_calls: bool = False
    # The request is for the agent's model alone, under the agent's checks and limits.
    model_only: bool = False
    # A JSON Schema for the answer, as text.
    schema: str = ""
    # What earlier tries at the same job did, as `EarlierTries` takes it.
    tried: dict[str, Any] | None = None

    @classmethod
    def of(cls, meta: Mapping[str, Any]) -> "Terms":
        return cls(**meta.get(_KEY, {}))

    def as_meta(self) -> dict[str, Any]:
        return {} if self == Terms() else {_KEY: asdict(self)}

    def applied_to(self, setup: Setup) -> Setup:
        if self.model_only:
            setup = _model_only(setup)
        elif self.no_calls:
            checks = Capabilities([_NoCalls(), *setup.capabilities.own])
            setup = replace(setup, tool_choice="none", capabilities=checks)
        if self.schema:
            setup = replace(setup, output=SchemaOutput(json.loads(self.schema)))
        if self.tried:
            checks = Capabilities([EarlierTries(**self.tried), *setup.capabilities.own])
            setup = replace(setup, capabilities=checks)
        if setup.handoffs and self != Terms():
            setup = replace(setup, handoffs=changed_handoffs(setup, self.applied_to))
        return setup


class _NoCalls(Capability):
    """A workflow's code makes calls whatever the model may do."""

    async def judge_call(self, run: Run, call: BoundCall) -> None:
        await run.stop("tool_choice", "")


class _NoOffer(Capability):
    async def offer(self, run: Run, names: Sequence[str]) -> Sequence[str]:
        return [name for name in names if name == FINAL_ANSWER]


def _model_only(setup: Setup) -> Setup:
    checks = Capabilities(setup.capabilities.own)
    checks.defining |= {"instructions": [], "offer": [_NoOffer()]}
    if setup.output:  # These take an object of that type, and there will be none.
        checks.defining["judge_answer"] = []
    return replace(
        setup,
        instructions="",
        find_instructions=None,
        handoffs=(),
        relay=None,
        toolbox=Toolbox(()),
        tool_choice="none",
        output=None,
        strategy=react,
        capabilities=checks,
    )
