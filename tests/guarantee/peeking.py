"""A look-up that opens each round of calls, and so starts while its reply still streams."""

import asyncio
import re

from guarantee.world import User

from callwright import Injected, tool
from callwright.testing import Call


def _tick(world):
    world.counts["ticks"] += 1
    return world.counts["ticks"]


def tools(world):
    @tool(repeatable=True)
    async def peek(at: str, user: Injected[User]):
        world.counts["early"] += at in world.streaming
        began = _tick(world)
        await asyncio.sleep(0.002)
        return f"<P {at} {began}>"

    return [peek] * world.peeks


def call(world, request, task, number):
    """The same in a reply that is voided and in the one that follows it, but for its id."""
    if "peek" not in request.tools or {"run_plan", "run_code"} & {*request.tools}:
        return []
    world.streaming.add(at := f"{task.id}/{number}")
    return [Call("peek", {"at": at}, f"peek{_tick(world)}")]


def slow_to_end(world, model):
    answer = model.transport

    async def transport(*arguments):
        before = {*world.streaming}
        await answer(*arguments)
        own = world.streaming - before
        await asyncio.sleep(0.001)
        world.streaming -= own

    if world.peeks:
        model.transport = transport
    return model


def check(world):
    for _, call_id, name, written, text in world.told:
        if name == "peek" and (found := re.search(r"<P (.*) (\d+)>", text)):
            assert f'"{found[1]}"' in written, "Another call's result is passed off as this one's."
            assert int(found[2]) > int(call_id[4:]), "A voided reply's result was kept."
