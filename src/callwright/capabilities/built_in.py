"""The capabilities that an agent has unasked. They come after its own, nearest the model."""

from collections.abc import Sequence

from callwright.capabilities import Capability
from callwright.capabilities.context import ContextManagement
from callwright.capabilities.guided import GuidedSteps
from callwright.capabilities.provenance import Provenance
from callwright.capabilities.read_result import READ_RESULT
from callwright.capabilities.refused_loops import RefusedLoops
from callwright.capabilities.servers import ServerInstructions
from callwright.capabilities.tool_search import FIND_TOOLS, Searching
from callwright.models.model import Model
from callwright.tools.search import ToolSearch

# The names of the tools that Callwright's own capabilities and strategies add.
BUILT_IN_TOOLS = (READ_RESULT.name, FIND_TOOLS, "run_plan")


def built_in(
    summarizer: Sequence[Model],
    search: ToolSearch | None,
    always_offered: Sequence[str],
    *,
    provenance: bool,
    servers: bool,
) -> list[Capability]:
    searching = [Searching(search, always_offered)] if search else []
    return [
        ContextManagement(summarizer),
        *[ServerInstructions()] * servers,
        *searching,
        GuidedSteps(),
        RefusedLoops(),
        *[Provenance()] * provenance,
    ]


def is_built_in(capability: Capability) -> bool:
    kinds = ContextManagement, ServerInstructions, Searching, GuidedSteps, RefusedLoops, Provenance
    return isinstance(capability, kinds)
