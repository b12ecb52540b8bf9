"""What the command tests serve."""

import os
import time
from pathlib import Path

from callwright import Agent, Model, tool


def add(a: int, b: int) -> int:
    """Add two numbers."""
    print("A tool that prints must not disturb the protocol.")
    return a + b


@tool(approval=True)
def send(to: str) -> str:
    return f"sent to {to}"


def slow() -> str:
    with open("effects", "a") as effects:
        effects.write("began\n")
    while not Path("release").exists():
        time.sleep(0.01)
    return "finished"


agent = Agent(Model("m", base_url=os.environ["MODEL_URL"]), tools=[add, send, slow], name="office")
