"""Tools that keep their own log. To add a kind, add it to KINDS."""

import asyncio
from dataclasses import dataclass

from guarantee.simulation import process
from guarantee.world import Effect, User

from callwright import Injected, ToolContext, ToolError, tool
from callwright.errors import OutcomeUnknown

TIMEOUT = 30


@dataclass(frozen=True)
class Kind:
    weight: int = 2
    approval: bool = False
    repeatable: bool = False
    blocking: bool = False
    # Between the two halves of its effect.
    seconds: float = 0
    fails_once: bool = False
    doubts: bool = False


KINDS = {
    "look": Kind(repeatable=True, seconds=0.1),
    "send": Kind(weight=4),
    "note": Kind(blocking=True),
    "pay": Kind(weight=12, approval=True, seconds=0.01),
    "move": Kind(seconds=1),
    "haul": Kind(weight=1, seconds=10),
    "stall": Kind(weight=1, seconds=2 * TIMEOUT),
    "flake": Kind(fails_once=True),
    "risk": Kind(approval=True, fails_once=True),
    "doubt": Kind(doubts=True),
}


def make(world, agent, name, suffix=""):
    kind = KINDS[name]

    def begin(call, user, ref, n):
        process().moment()
        if process().dead:
            raise ToolError("The process is dead.")
        if kind.fails_once and (agent, name, ref) not in world.failed_once:
            world.failed_once.add((agent, name, ref))
            raise ToolError("Out of order.")
        world.log.append(Effect(call.run_id, call.call_id, agent, name, ref, n, user, process()))
        process().moment()
        return len(world.log) - 1

    def end(receipt):
        world.log[receipt].whole = not process().dead
        process().moment()
        if kind.doubts:
            raise OutcomeUnknown("No answer came.")
        return f"<R{receipt}>"

    def blocking(ref: str, call: ToolContext, user: Injected[User], n: float = 1):
        return end(begin(call, user, ref, n))

    async def waiting(ref: str, call: ToolContext, user: Injected[User], n: float = 1):
        receipt = begin(call, user, ref, n)
        await asyncio.sleep(kind.seconds)
        return end(receipt)

    return tool(
        blocking if kind.blocking else waiting,
        name=name + suffix,
        approval=kind.approval,
        repeatable=kind.repeatable,
        timeout=TIMEOUT,
    )
