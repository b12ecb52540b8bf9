"""What the tests of the loop share."""

from contextlib import contextmanager

from callwright import Agent, Model
from callwright.testing import ScriptedServer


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
