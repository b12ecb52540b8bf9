"""`callwright run`."""

from callwright.cli.exits import Exit
from callwright.cli.options import AgentOptions
from callwright.cli.text import harmless


def run(prompt: str, /, *, options: AgentOptions | None = None) -> int:
    """Do one task."""
    result = (options or AgentOptions()).build().run(prompt)
    print(harmless(result.text))
    return {"done": Exit.DONE, "paused": Exit.PAUSED, "stopped": Exit.STOPPED}[result.status]
