"""What an agent has to work with. Runs share it and never change it."""

from dataclasses import dataclass
from typing import Any

from callwright.journal import Journal
from callwright.models.model import Model
from callwright.models.request import Thinking
from callwright.models.router import Router
from callwright.run.limits import Limits
from callwright.run.output import Output
from callwright.tools.injection import Rule
from callwright.tools.toolbox import Toolbox


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    name: str
    # The fallback chain or, with a router, all that it chooses from.
    models: list[Model]
    router: Router | None
    toolbox: Toolbox
    instructions: str
    output: Output | None
    limits: Limits
    thinking: Thinking
    tool_choice: str
    journal: Journal
    approval_timeout: float | None = None
    # From a run's owner to its context, and from that to its instructions.
    find_context: Rule | None = None
    find_instructions: Rule | None = None
    # The values for `Injected` parameters, in the copy that one run has.
    context: Any = None
