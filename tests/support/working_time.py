"""Runs whose every second is known: the clock moves only when a tool or a test moves it."""

import asyncio
import time

import pytest

from callwright import Agent, background, tool
from callwright import events as ev
from callwright.record import claims
from callwright.record.state import State
from callwright.testing import Call, ScriptedModel
from support.agents import plan_of


class Desk:
    """A clock, a journal, and tools that take seconds on that clock."""

    def __init__(self, path):
        self.now = time.time() // 1
        self.path = path

        @tool(repeatable=True)
        async def look():
            self.now += 2

        @tool(approval=True)
        async def send():
            self.now += 3

        async def pay():
            self.now += 4

        @tool(repeatable=True)
        async def slow():
            """Goes on for long after another call has asked for approval."""
            while not any(isinstance(e, ev.ApprovalNeeded) for e in self.events()):
                await asyncio.sleep(0.01)
            self.now += 10

        self.tools = [look, send, pay, slow]

    def agent(self, script, *helpers, **options):
        tools = [*self.tools, *helpers]
        agent = Agent(ScriptedModel(script), tools=tools, journal=self.path, **options)
        self.journal = agent.setup.journal
        return agent

    def helper(self, script, *helpers, name="helper", **options):
        model = ScriptedModel(script, f"{name}-model")
        return Agent(model, tools=[*self.tools, *helpers], name=name, **options)

    def events(self):
        return self.journal.read("r")

    def worked(self):
        return State([self.events()]).active

    def crash(self, name):
        """Leaves the record as it was when the tool `name` had just begun."""
        start, *rest = self.events()
        self.journal.delete("r")
        lease = self.journal.create(start, named=True)
        for event in rest:
            self.journal.append("r", lease, event)
            if isinstance(event, ev.CallStarted) and event.name == name:
                break
        self.journal.release("r", lease)
        self.now = event.time

    def stop(self):
        background.wait(claims.cancel(self.journal, "r"))

    def approve_later(self, agent, result):
        while result.status == "paused":
            self.now += 100
            result = agent.resume("r", approve=result.pending[:1])

    def pause_twice(self, kind):
        """A plan or an agent that works for 8 s, beside a call that works for 10 s."""
        if kind == "run_plan":
            steps = "look", {"tool": "send", "after": ["s0"]}, {"tool": "send", "after": ["s1"]}
            agent = self.agent([[plan_of(*steps), Call("slow")], "Done."], strategy="plan")
        else:
            again = self.tools[1].function
            send_more = tool(again, name="send_more", approval=True)
            helper = self.helper([Call("look"), Call("send"), Call("send_more"), "ok"], send_more)
            agent = self.agent([[TASK, Call("slow")], "Done."], helper)
        self.approve_later(agent, agent.run("Go", run_id="r"))
        return agent


TASK = Call("helper", {"task": "Do it"})


@pytest.fixture
def desk(tmp_path, monkeypatch):
    desk = Desk(tmp_path / "journal.db")
    monkeypatch.setattr(time, "time", lambda: desk.now)
    return desk
