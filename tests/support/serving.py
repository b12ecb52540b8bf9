"""An agent behind a real server, with tools that a test can hold and count."""

import asyncio
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2

from callwright import ToolContext, tool
from callwright.server import create_app
from callwright.testing import Call
from support.agents import serving
from support.retries import Impatient
from support.servers import running

SEND = Call("send", {"to": "李雷"})


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def then_report(*calls):
    """A script that makes these calls, and then says their results."""
    return lambda request: " | ".join(request.results) or list(calls)


class Desk:
    def __init__(self):
        self.sent, self.finished = [], []
        self.entered, self.release = threading.Event(), threading.Event()

    @tool(approval=True)
    def send(self, to: str) -> str:
        """Send a letter."""
        self.sent.append(to)
        return f"sent to {to}"

    @tool
    async def hold(self, context: ToolContext) -> str:
        context.progress("holding")
        self.entered.set()
        while not self.release.is_set():
            await asyncio.sleep(0.005)
        self.finished.append(context.run_id)
        return "released"


@contextmanager
def site(script, *, app=None, **options):
    desk = Desk()
    with serving(script, **{"tools": [desk], **options}) as (agent, model):
        served = create_app(agent, **{"journal": ":memory:", "tools": [desk], **(app or {})})
        with (
            running(served) as url,
            httpx2.Client(base_url=url, timeout=60) as http,
            Impatient(base_url=f"{url}/v1", api_key="none", http_client=http) as client,
        ):

            def ask(*messages, model="agent", **more):
                listed = [user(m) if isinstance(m, str) else m for m in messages]
                return client.chat.completions.create(model=model, messages=listed, **more)

            def said(*messages, stream=False, **more):
                reply = ask(*messages, stream=stream, **more)
                return "".join(pieces(reply)) if stream else reply.choices[0].message.content

            try:
                yield SimpleNamespace(
                    url=url,
                    http=http,
                    client=client,
                    ask=ask,
                    said=said,
                    desk=desk,
                    model=model,
                    runs=served.hosting.journal.runs,
                )
            finally:
                desk.release.set()


def pieces(stream):
    return [text for c in stream if c.choices and (text := c.choices[0].delta.content)]
