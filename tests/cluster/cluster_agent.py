"""The agent that the cluster tests serve. Its side effects are lines in a file."""

import asyncio
import os
from pathlib import Path

from callwright import Agent, Injected, Model, ToolContext, tool

folder = Path(os.environ["TEST_FOLDER"])


def _act(label):
    with open(folder / "effects", "a") as effects:
        effects.write(f"{label} {os.getpid()}\n")
    return f"did {label}"


async def send(label: str, seconds: float = 0) -> str:
    """Acts in the middle of its time, so a crash can come before the effect or after it."""
    await asyncio.sleep(seconds / 2)
    result = _act(label)
    await asyncio.sleep(seconds / 2)
    return result


@tool(approval=True)
def pay(label: str) -> str:
    return _act(label)


@tool(repeatable=True)
async def wait(label: str) -> None:
    while not (folder / f"open-{label}").exists():
        await asyncio.sleep(0.1)


async def hold(label: str, call: ToolContext) -> str:
    """Acts, and returns when the test opens its gate."""
    result = _act(label)
    call.progress("holding")
    try:
        while not (folder / f"open-{label}").exists():
            await asyncio.sleep(0.02)
    except asyncio.CancelledError:
        _act(f"{label}-abandoned")
        raise
    return result


@tool(repeatable=True)
async def look(label: str, call: ToolContext) -> str:
    return await hold(label, call)


def whose(label: str, owner: Injected[str]) -> str:
    return owner


agent = Agent(
    Model("m", base_url=os.environ["TEST_MODEL"]),
    tools=[send, pay, wait, hold, look, whose],
    name=os.environ["TEST_AGENT"],
)
