"""One run for each strategy, with side effects that land in a file. Any process can play them."""

import asyncio
import re
from pathlib import Path

from callwright import Agent, Reflexion, tool
from callwright.testing import Call, ScriptedModel

# What each scenario must have done by its end: these, once each.
EFFECTS = {
    "single": ["send a", "send b"],
    "react": ["pay 甲", "send a", "send b"],
    "plan": ["pay 甲", "send x", "send y"],
    "reflexion": ["send a", "send b"],
    "workflow": ["pay 甲", "send a", "send 你好"],
    "delegation": ["pay 甲", "send a", "send b"],
}
PROMPT = "请处理订单"


class Effects:
    def __init__(self, path, after=lambda: None):
        self.path = Path(path)
        self.after = after

    def do(self, effect):
        with self.path.open("a", encoding="utf-8") as file:
            file.write(effect + "\n")
        self.after()
        return f"{effect}: done"

    @property
    def done(self):
        return sorted(self.path.read_text("utf-8").splitlines()) if self.path.exists() else []


def by_turn(*turns):
    """A script that keeps no count of its own, and so carries on in another process."""

    def script(request):
        turn = sum(message["role"] == "assistant" for message in request.messages)
        results = re.sub(r'id="\w+"', "id", " | ".join(request.results))  # Ids are random.
        return turns[turn] if turn < len(turns) else results

    return ScriptedModel(script)


def tools_for(effects):
    def send(to: str) -> str:
        """Send a message."""
        return effects.do(f"send {to}")

    @tool(approval=True)
    def pay(to: str) -> str:
        """Pay an invoice."""
        return effects.do(f"pay {to}")

    @tool(repeatable=True)
    def look() -> list[str]:
        """List the recipients."""
        return ["x", "y"]

    return [send, pay, look]


A, B, PAY = Call("send", {"to": "a"}), Call("send", {"to": "b"}), Call("pay", {"to": "甲"})
STEPS = [
    {"id": "who", "tool": "look"},
    {"id": "tell", "tool": "send", "for_each": "{{who}}", "arguments": {"to": "{{item}}"}},
    {"id": "settle", "tool": "pay", "arguments": {"to": "甲"}, "after": ["tell"]},
]


async def workflow(run):
    first = await run.remember("first", lambda: "a")
    greeting = await run.ask("Write a greeting.")
    sent = await asyncio.gather(run.call("send", to=first), run.call("send", to=greeting))
    return [*sent, await run.call("pay", to="甲")]


def build(scenario, effects, journal=":memory:", **changes):
    tools = tools_for(effects)
    clerk = Agent(by_turn([B, PAY]), tools=tools, name="clerk")
    settings = {
        "single": {"model": by_turn([A, B]), "strategy": "single"},
        "react": {"model": by_turn([Call("look"), A], [B, PAY])},
        "plan": {"model": by_turn(Call("run_plan", {"steps": STEPS})), "strategy": "plan"},
        "reflexion": {
            # The second attempt asks for the first one's side effect again.
            "model": by_turn(A, "draft", [A, B]),
            "strategy": Reflexion(lambda answer: "Say more." if answer == "draft" else None),
        },
        "workflow": {"model": by_turn("你好"), "strategy": workflow},
        "delegation": {
            "model": by_turn([A, Call("clerk", {"task": "Pay."})]),
            "tools": [tools[0], clerk],
        },
    }[scenario]
    return Agent(**{"tools": tools, "journal": journal, **settings, **changes})


def carry_on(agent, effects, run_id, watch=lambda event: None):
    """Takes a run to its end as a careful person would: looks at what happened, then decides."""
    stream = agent.stream(PROMPT, run_id=run_id)
    while True:
        for event in stream:
            watch(event)
        if event.result.status != "paused":
            return event.result
        stream = agent.stream_resume(run_id, **decide(event.result.pending, effects))


def decide(pending, effects):
    assert pending, "A paused run must say what it waits for."
    happened = {
        call.id: f"{effect}: done"
        for call in pending
        if call.outcome_unknown
        and (effect := f"{call.name} {call.arguments['to']}") in effects.done
    }
    return {
        "approve": [call.id for call in pending if call.id not in happened],
        "results": happened,
    }
