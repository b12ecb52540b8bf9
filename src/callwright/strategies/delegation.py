"""An agent as a tool. Its events join the caller's run, under the call's id as their scope."""

import json
from typing import Any

from callwright import events as ev
from callwright.errors import ToolError
from callwright.messages import Message
from callwright.run.answering import AgentSteps, answer, wind_up
from callwright.run.part import Part
from callwright.run.run import Run
from callwright.run.setup import AgentTool, Setup, instructions_for
from callwright.tools.run_tool import parameters
from callwright.tools.tool import Approval, Tool

_TASK = {"type": "string", "minLength": 1, "description": "The whole task; it sees nothing else."}


def delegation(agent: Setup, description: str, approval: Approval) -> Tool:
    async def delegate(caller: Run, call_id: str, /, task: str) -> Any:
        ledger, steps = caller.part.ledger, caller.steps
        assert isinstance(steps, AgentSteps)
        with ledger.working():
            setup = await agent.for_run(caller.owner, outer=caller.context)
        if call_id not in ledger.state.conversations:
            ledger.hide(setup.instructions)
            prompt = (Message("user", ledger.hide(task)),)
            about = setup.name, instructions_for(setup), prompt, caller.scope
            await ledger.record(ev.Delegated(*about, scope=call_id))
        part = Part(setup, ledger, call_id, caller.part)
        capabilities = setup.capabilities.under(steps.capabilities, caller)
        # A workflow may leave branches behind, whose calls must not stay waiting after it.
        try:
            found = await (setup.relay or answer)(part, setup, capabilities, steps.forms)
        except ToolError:
            await wind_up(part)
            raise
        await wind_up(part)
        if found.reason:
            raise ToolError(f"{setup.name} stopped early ({found.reason}). {found.text}".rstrip())
        return json.loads(found.text) if found.is_json else found.text

    vars(delegate)["stands_for"] = agent  # Each as_tool() of one agent is the same work.
    schema = parameters(["task"], task=_TASK)
    made = AgentTool(delegate, name=agent.name, description=description, parameters=schema)
    return made.but(agent=agent, approval=approval)
