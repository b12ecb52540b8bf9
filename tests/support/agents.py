"""What the tests of the loop share."""

from contextlib import contextmanager

from callwright import Agent, Model
from callwright.testing import Call, ScriptedServer


@contextmanager
def serving(script, *, server=None, model=None, name="m", **agent):
    """An agent and the loopback server behind it, which must refuse none of its requests."""
    with ScriptedServer(script, **(server or {})) as scripted:
        yield Agent(Model(name, base_url=scripted.url, **(model or {})), **agent), scripted
        assert scripted.refusals == []


def of_type(events, kind):
    return [event for event in events if isinstance(event, kind)]


def last_result(request):
    return request.results[-1]


def approve_all(agent, result, **settings):
    while result.status == "paused":
        result = agent.resume(result.run_id, approve=result.pending, **settings)
    return result


def plan_of(*steps):
    """Each step is a tool's name, or a dict of its fields. Ids are s0, s1 and so on."""
    steps = [{"tool": step} if isinstance(step, str) else step for step in steps]
    return Call("run_plan", {"steps": [{"id": f"s{n}"} | step for n, step in enumerate(steps)]})


def everything_said(request):
    return "\n".join(str(message["content"]) for message in request.messages)
