"""What the A2A tests share: our server, the SDK's server, and the SDK's client made blocking."""

import asyncio
import json
import os
from contextlib import asynccontextmanager, contextmanager

import httpx
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.compat.v0_3 import conversions
from a2a.compat.v0_3 import types as legacy_types
from a2a.helpers import get_text_parts, new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.server.tasks.task_manager import append_artifact_to_task
from google.protobuf.json_format import ParseDict
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from callwright import Agent
from callwright.server.app import create_app
from callwright.testing import ScriptedModel
from support.servers import running
from support.waiting import wait_for

VERSIONS = ("1.0", "0.3")
_TLS = httpx.create_ssl_context()


@contextmanager
def served(script, tools=(), *, app=None, **options):
    """The address of an agent named "a", and its model."""
    model = ScriptedModel(script)
    agent = Agent(model, name="a", tools=tools, **options)
    with running(create_app(agent, journal=":memory:", **(app or {}))) as url:
        yield f"{url}/a2a/a", model


def message(*parts, id=None, **fields):
    parts = [types.Part(text=part) if isinstance(part, str) else part for part in parts]
    id = id or os.urandom(8).hex()
    return types.Message(message_id=id, role=types.Role.ROLE_USER, parts=parts, **fields)


def state(task):
    return types.TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower()


def answer(task):
    return "".join(get_text_parts(task.artifacts[0].parts))


def fold(updates):
    """The task as the SDK's own rules rebuild it from a stream."""
    task = updates[0].task
    assert task.id
    for update in updates[1:]:
        if update.HasField("artifact_update"):
            append_artifact_to_task(task, update.artifact_update)
        else:
            assert update.HasField("status_update")
            task.status.CopyFrom(update.status_update.status)
    return task


def rpc(url, method, params, **headers):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return httpx.post(url, json=body, headers=headers, verify=_TLS, timeout=60, trust_env=False)


class Official:
    def __init__(self, url, version="1.0", token=None):
        self.url, self.version = url, version
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    @asynccontextmanager
    async def connect(self, **config):
        options = {"headers": self.headers, "verify": _TLS, "timeout": 60, "trust_env": False}
        async with httpx.AsyncClient(**options) as http:
            card = await A2ACardResolver(http, self.url).get_agent_card()
            del card.supported_interfaces[1 - VERSIONS.index(self.version)]
            yield await create_client(card, ClientConfig(httpx_client=http, **config))

    def stream(self, sent, on_update=None, **config):
        request = types.SendMessageRequest(message=sent)
        return self._collect("send_message", request, on_update, **config)

    def send(self, sent, **config):
        return fold(self.stream(sent, streaming=False, **config))

    def subscribe(self, id, on_update=None):
        return self._collect("subscribe", types.SubscribeToTaskRequest(id=id), on_update)

    def get(self, id, **fields):
        return self._call("get_task", types.GetTaskRequest(id=id, **fields))

    def cancel(self, id):
        return self._call("cancel_task", types.CancelTaskRequest(id=id))

    def list(self, **fields):
        return self._call("list_tasks", types.ListTasksRequest(**fields))

    def add_hook(self, config):
        return self._call("create_task_push_notification_config", config)

    def hook(self, task_id, id):
        request = types.GetTaskPushNotificationConfigRequest(task_id=task_id, id=id)
        return self._call("get_task_push_notification_config", request)

    def hooks(self, task_id):
        request = types.ListTaskPushNotificationConfigsRequest(task_id=task_id)
        return [*self._call("list_task_push_notification_configs", request).configs]

    def delete_hook(self, task_id, id):
        request = types.DeleteTaskPushNotificationConfigRequest(task_id=task_id, id=id)
        return self._call("delete_task_push_notification_config", request)

    def _call(self, method, request):
        async def call():
            async with self.connect() as client:
                return await getattr(client, method)(request)

        return asyncio.run(call())

    def _collect(self, method, request, on_update, **config):
        async def collect():
            updates = []
            async with self.connect(**config) as client:
                async for update in getattr(client, method)(request):
                    updates.append(update)
                    if on_update:
                        on_update(update)
            return updates

        return asyncio.run(collect())


class Receiver:
    """A caller's webhooks. `answers[path]` is an async function that gives the response."""

    def __init__(self):
        self.url, self.answers, self.requests = "", {}, []

    async def take(self, request):
        self.requests.append((request, await request.body()))
        respond = self.answers.get(request.url.path)
        return await respond() if respond else Response()

    def config(self, path="/hook", **fields):
        return types.TaskPushNotificationConfig(url=self.url + path, **fields)

    def tasks(self, count=0, path="/hook", version="1.0"):
        """Waits for that many, and reads them strictly, by the SDK's types."""

        def bodies():
            return [json.loads(body) for sent, body in self.requests if sent.url.path == path]

        wait_for(lambda: len(bodies()) >= count, 30)
        if version == "1.0":
            return [ParseDict(body, types.StreamResponse()).task for body in bodies()]
        return [conversions.to_core_task(legacy_types.Task(**body)) for body in bodies()]


@contextmanager
def receiving():
    receiver = Receiver()
    route = Route("/{path:path}", receiver.take, methods=["GET", "POST"])
    with running(Starlette(routes=[route])) as receiver.url:
        yield receiver


class _Executor(AgentExecutor):
    def __init__(self, work, cancelled):
        self.work, self.cancelled = work, cancelled

    async def execute(self, context, event_queue):
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        if not context.current_task and not getattr(self.work, "taskless", False):
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        await self.work(context, updater)

    async def cancel(self, context, event_queue):
        self.cancelled.append(context.task_id)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


@contextmanager
def sdk_server(work, version="1.0", *, streaming=True, binding="JSONRPC", cancelled=None):
    """The SDK's own server, which runs `await work(context, updater)` for each message."""
    app = Starlette()
    with running(app) as url:
        interface = types.AgentInterface(
            url=f"{url}/rpc", protocol_binding=binding, protocol_version=version
        )
        card = types.AgentCard(
            name="航班助手",
            description="Finds flights.",
            version="1",
            supported_interfaces=[interface],
            capabilities=types.AgentCapabilities(streaming=streaming),
            default_input_modes=["text/plain"],
            default_output_modes=["text/plain"],
            skills=[types.AgentSkill(id="s", name="search", description="By date.", tags=["s"])],
        )
        executor = _Executor(work, [] if cancelled is None else cancelled)
        handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)
        legacy = {"enable_v0_3_compat": version == "0.3"}
        app.routes.extend(create_agent_card_routes(card))
        if binding == "JSONRPC":
            app.routes.extend(create_jsonrpc_routes(handler, "/rpc", **legacy))
        else:
            app.routes.extend(create_rest_routes(handler, path_prefix="/rpc", **legacy))
        yield url
