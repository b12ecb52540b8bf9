"""A loopback API that keeps each request as it arrived, and short ways to describe and call one."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

import pytest
from aiohttp import web
from standins import HttpServer

from callwright import Agent, OpenAPI
from callwright.events import CallFinished
from callwright.testing import Call, ScriptedModel

REAL = Path(__file__).parents[2] / ".cache/external/openapi"
TEXT = {"type": "string"}


@dataclass
class Seen:
    method: str
    target: str
    headers: object
    body: bytes


class Recorder(HttpServer):
    """Answers with what is `queued`, then from `pages`, and else with a little JSON."""

    async def _handle(self, http):
        self.requests.append(Seen(http.method, http.raw_path, http.headers, await http.read()))
        answer = self.queued.pop(0) if self.queued else self.pages.get(http.path, {"ok": True})
        if isinstance(answer, dict | list):
            return web.json_response(answer)
        return await answer(http) if callable(answer) else answer

    @property
    def last(self):
        return self.requests[-1]


@pytest.fixture
def server():
    with Recorder() as running:
        yield running


@pytest.fixture
def other():
    with Recorder() as running:
        yield running


def redirect(to, status=302):
    return web.Response(status=status, headers={"Location": to})


async def hang_up(http):
    http.transport.abort()
    return web.Response()


async def stall(http):
    await asyncio.sleep(60)


def document(paths, **more):
    return {"openapi": "3.0.3", "info": {"title": "Shop"}, "paths": paths} | more


def one(method="get", path="/things", *parameters, **operation):
    """The paths of a document whose only operation is `op`."""
    return {path: {method: {"operationId": "op", "parameters": list(parameters)} | operation}}


def parameter(name, place, schema=TEXT, **more):
    return {"name": name, "in": place, "schema": schema} | more


def body(schema, media_type="application/json", **more):
    return {"content": {media_type: {"schema": schema} | more}}


def api_at(server, paths, **settings):
    return OpenAPI(document(paths), **{"base_url": server.url, "approval": False} | settings)


def finished(agent, prompt="Go.", **settings):
    return [event for event in agent.stream(prompt, **settings) if isinstance(event, CallFinished)]


def call(api, arguments=None, name="op"):
    """How one call ends, when a model makes it."""
    model = ScriptedModel([Call(name, arguments or {}), "Done."])
    (result,) = finished(Agent(model, tools=[api], provenance=False, journal=None))
    return result
