"""What is remembered of a person, which they can look through and delete."""

from dataclasses import asdict

from pydantic import BaseModel, Field
from starlette.requests import Request

from callwright.capabilities.memory import Memory
from callwright.capabilities.memory.memories import Memories
from callwright.hosting.hosting import Hosting
from callwright.run.setup import AgentTool, Setup
from callwright.server.page.requests import Json, body_of


class _Fact(BaseModel):
    id: str = Field(max_length=200)


class Remembered:
    """All but `forget_memory` block."""

    def __init__(self, host: Hosting) -> None:
        self._journal = host.journal
        self._is_served = any(map(_has_memory, host.setups.values()))

    def is_offered(self, owner: str) -> bool:
        """Memories outlast the agent that saved them, and must still be within reach."""
        return self._is_served or bool(Memories(self._journal, owner).list())

    def listed(self, owner: str, limit: int) -> Json:
        facts = Memories(self._journal, owner).list()
        return {"memories": list(map(asdict, facts[:limit])), "more": len(facts) > limit}

    async def forget_memory(self, request: Request) -> None:
        """One that is gone already, or is another's, is answered the same."""
        fact = await body_of(request, _Fact)
        await self._journal.call(Memories(self._journal, request.state.owner).delete, fact.id)


def _has_memory(setup: Setup) -> bool:
    """Itself, or an agent that it calls or hands over to."""
    ways = (*setup.handoffs, *setup.toolbox.latest.whole.by_name.values())
    return any(isinstance(each, Memory) for each in setup.capabilities.own) or any(
        _has_memory(each.agent) for each in ways if isinstance(each, AgentTool)
    )
