"""Every route of `create_app` and of the support desk, tried by each kind of caller.

Ann owns a waiting run, and Maria may approve its refund. Bo has a role, but not that one. Whatever
is for Ann alone holds the word SECRET.
"""

import asyncio
import json
import re
import runpy
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from itertools import product
from string import Template
from typing import NamedTuple, get_args
from uuid import uuid4

import httpx2
import pytest
from a2a.server.routes.jsonrpc_dispatcher import JSONRPC03Adapter, JsonRpcDispatcher
from PIL import Image
from support.servers import running
from support.waiting import wait_for

from callwright import Agent, Caller, Host, events, tool
from callwright.record.state import State
from callwright.server import create_app
from callwright.server.chat.pauses import notice
from callwright.server.mcp.handlers import make_server
from callwright.server.page.assets import edition
from callwright.server.page.conversations import id_prefix
from callwright.server.page.feed import Watches
from callwright.server.page.views import View
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import Files

USERS = {"ann": Caller("ann"), "maria": Caller("maria", "manager"), "bo": Caller("bo", "clerk")}
CONVERSATION = "a2a/desk/SECRET-chat"  # Named as A2A names it, so that one run serves all routes.
METADATA = {"ticket": "SECRET-metadata"}
# One comes from a tool, and the other from the prompt.
PAYER, COPY = "ann@example.com", "li@example.com"
# The ids and times of what a request itself makes.
FRESH = re.compile(r"[0-9a-f]{12,}|\d{4}-\d\d-\d\dT[\d:.+Z]+|\d{10}(\.\d+)?")


class Gets(NamedTuple):
    """Words in the response, what the request changes among Ann's runs, and the status."""

    words: str
    changes: str = ""
    status: int = 200


class Case(NamedTuple):
    route: str
    # The view or the protocol's method, and after a colon what sets this case apart.
    part: str
    request: dict
    owner: Gets
    # None if they get what a stranger does.
    approver: Gets | None = None


def http(route, owner, approver=None, *, part="", url=None, headers=None, **body):
    method, path = route.split()
    method = method.replace("*", "POST" if body else "GET")
    request = {"method": method, "url": url or path.replace("{", "${"), "headers": headers or {}}
    return Case(route, part, request | ({"json": body} if body else {}), owner, approver)


def page(route, query, owner, approver=None, **body):
    url = f"{route.split()[1]}?run=$run_id&{query}"
    return http(route, owner, approver, url=url, **body)


def view(name, owner, approver=None, **details):
    views = {"v": {"view": name, **details}}
    return http("POST /api/watch", owner, approver, part=name, views=views)


def chat(part, reply, owner, **more):
    messages = [{"role": "assistant", "content": "$notice"}, {"role": "user", "content": reply}]
    return http("POST /v1/chat/completions", owner, part=f":{part}", messages=messages, **more)


def mcp(part, owner, **params):
    method, version = part.partition(":")[0], "2025-11-25"
    headers = {"Accept": "application/json, text/event-stream", "Mcp-Method": method}
    if method not in ("initialize", "ping"):
        version = "2026-07-28"
        headers |= {"Mcp-Name": params["name"]} if params else {}
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
        }
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    headers["MCP-Protocol-Version"] = version
    return http("* /mcp", owner, part=part, headers=headers, **body)


def mcp_yes(why, call, owner, name="desk"):
    answers = {call: {"action": "accept", "content": {"approve": True}}}
    params = {"name": name, "requestState": "$run_id", "inputResponses": answers}
    return mcp(f"tools/call:{why}", owner, **params)


def a2a(part, owner, **params):
    method = part.partition(":")[0]
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    headers = {} if "/" in method else {"A2A-Version": "1.0"}
    return http(
        "POST /a2a/{agent:path}", owner, part=part, url="/a2a/desk", headers=headers, **body
    )


def a2a_messages(method):
    def send(why, owner, kind, content, **place):
        old = "/" in method
        part = {kind: content} | ({"kind": kind} if old else {})
        message = {"messageId": "m", "role": "user" if old else "ROLE_USER", "parts": [part]}
        return a2a(f"{method}:{why}", owner, message=message | place)

    refund = {"approve": ["$call_id"]}
    return [
        send("yes", Gets("approval by manager", SENT), "text", "yes", taskId="$run_id"),
        send("refund", Gets("error"), "data", refund, taskId="$run_id"),
        send("context", Gets("I see", "new run"), "text", "Hello", contextId="SECRET-chat"),
    ]


def ag_ui(part, owner, **body):
    body = {"threadId": "t", "runId": "r", "messages": []} | body
    return http("POST /ag-ui/{agent:path}", owner, part=f":{part}", url="/ag-ui/desk", **body)


def ag_ui_yes(interrupt):
    return [{"interruptId": interrupt, "status": "resolved", "payload": {"approved": True}}]


HELLO = {"role": "user", "content": "Hello"}
SENT, REFUNDED = "ann decided, send ran", "maria decided, refund ran"
ASKED, NO_PUSH, NO_CARD = Gets("SECRET-letter"), Gets("or poll it"), Gets("only its public card")
HOOK = {"url": "http://127.0.0.1/unused"}
IN_CHAT = {"conversation": CONVERSATION}
PUBLIC = {"GET /health": "/health", "GET /": "/", "* /static/{edition}": "/static/{}/problems.js"}
CALLBACK = "/oauth/0123456789abcdef/callback?code=c&state=s"
PUBLIC["GET /oauth/{issuer_hash}/callback"] = CALLBACK
SERVED = [
    http("GET /api/site", Gets('"owner":"ann"')),
    page("GET /api/asset", "index=0", Gets("logo")),
    page("GET /api/form", "id=$call_id", Gets("A17"), Gets("A17")),
    page("GET /api/form", "id=$own_call", ASKED, part=":own call"),
    page("GET /api/form", "id=", Gets("call_gone", status=404), part=":no call"),
    page("GET /api/request", "seq=$asked", Gets("SECRET-prompt")),
    page("GET /api/export", "", Gets("SECRET-metadata")),
    page("GET /api/result", "seq=$wrote", Gets("SECRET-name")),
    page("GET /api/file", "seq=$wrote", Gets("SECRET-file")),
    page("GET /api/media", "seq=1", Gets("PNG")),
    page("GET /api/passages", "file=a.md", Gets("passage_gone", status=404)),
    page("POST /api/stop", "", Gets("{}", "stopped")),
    page("POST /api/retry", "", Gets("{}")),
    page(
        "POST /api/decide",
        "",
        Gets("", status=403),
        Gets("{}", REFUNDED),
        approve={"$call_id": None},
    ),
    *(
        page(
            "POST /api/decide",
            "",
            Gets("", status=403),
            Gets("{}", did),
            part=f":{how}",
            **{how: {"$call_id": value}},
        )
        for how, value, did in [
            ("deny", "No.", "maria decided"),
            ("results", "Paid by hand.", "maria decided"),
            ("edit", {"order": {"text": "A18", "json": False}}, REFUNDED),
        ]
    ),
    page("POST /api/decide", "", Gets("{}", SENT), part=":own call", approve={"$own_call": None}),
    page(
        "POST /api/decide",
        "",
        Gets("", status=403),
        part=":both",
        approve={"$own_call": None, "$call_id": None},
    ),
    page("POST /api/decide", "", Gets("Name a call", status=400), part=":none", approve={}),
    http(
        "POST /api/start",
        Gets("sent_before", status=409),
        agent="desk",
        prompt="Hello",
        run_id="$run_id",
        **IN_CHAT,
    ),
    http("POST /api/withdraw", Gets("{}", "stopped"), run_id="$run_id", **IN_CHAT),
    http("POST /api/rename", Gets("{}", "renamed"), name="Mine", **IN_CHAT),
    http("POST /api/forget", Gets("{}", "deleted"), **IN_CHAT),
    http("POST /api/forget_memory", Gets("{}"), id="m1"),
    view("memories", Gets('"memories":[]')),
    view("menu", Gets('"memories":false')),
    view("conversations", Gets("SECRET-prompt")),
    view("chat", Gets("SECRET-prompt"), id=CONVERSATION),
    view("approvals", ASKED, Gets("find_order")),
    view("badge", Gets('"count":2'), Gets('"count":2')),
    view("runs", Gets("SECRET-other"), search="SECRET"),
    view("run", ASKED, id="$run_id"),
    http("POST /api/watch", ASKED, part="events", events={"e": {"run": "$run_id"}}),
    http("POST /oauth/{issuer_hash}/callback", Gets("another user", status=403), url=CALLBACK),
    ag_ui("rejoin", Gets("SECRET-thread")),
    ag_ui("message", Gets("I see", "new run, written to"), messages=[{"id": "m", **HELLO}]),
    ag_ui("stop", Gets("cancelled", "stopped"), forwardedProps={"stop": True}),
    ag_ui("yes", Gets("approval by manager", SENT), resume=ag_ui_yes("$thread_send")),
    ag_ui("refund", Gets("", status=403), resume=ag_ui_yes("$thread_refund")),
    ag_ui("another thread's", Gets("no interrupt", status=409), resume=ag_ui_yes("$other_call")),
    http("GET /v1/models", Gets("desk")),
    http("GET /v1/models/{name:path}", Gets("desk"), url="/v1/models/desk"),
    chat("yes", "yes", Gets("approval by", SENT)),
    chat("streamed", "yes", Gets("approval by", SENT), stream=True),
    chat("no", "no", Gets("approval by", "ann decided")),
    chat("other words", "Hello", Gets("I see", "new run, stopped")),
    mcp(
        "initialize",
        Gets("callwright"),
        protocolVersion="2025-11-25",
        capabilities={},
        clientInfo={"name": "test", "version": "1"},
    ),
    mcp("ping", Gets('"result"')),
    mcp("server/discover", Gets("2026-07-28")),
    mcp("tools/list", Gets("desk")),
    mcp("tools/call", Gets("I see", "new run"), name="desk", arguments={"task": "Hello"}),
    mcp_yes("yes", "$own_call", Gets("approval by manager", SENT)),
    mcp_yes("refund", "$call_id", Gets('"isError":true')),
    mcp_yes("as a direct call", "$own_call", Gets("no run"), name="send"),
    http("GET /.well-known/agent-card.json", Gets("desk")),
    http(
        "GET /a2a/{agent:path}/.well-known/agent-card.json",
        Gets("desk"),
        url="/a2a/desk/.well-known/agent-card.json",
    ),
    *(
        case
        for method in ("SendMessage", "SendStreamingMessage", "message/send", "message/stream")
        for case in a2a_messages(method)
    ),
    *(
        a2a(m, ASKED, id="$run_id")
        for m in ("GetTask", "SubscribeToTask", "tasks/get", "tasks/resubscribe")
    ),
    *(a2a(m, Gets("$run_id", "stopped"), id="$run_id") for m in ("CancelTask", "tasks/cancel")),
    a2a("ListTasks", ASKED),
    a2a("ListTasks:context", ASKED, contextId="SECRET-chat"),
    a2a("CreateTaskPushNotificationConfig", NO_PUSH, taskId="$run_id", **HOOK),
    a2a("GetTaskPushNotificationConfig", NO_PUSH, taskId="$run_id", id="1"),
    a2a("ListTaskPushNotificationConfigs", NO_PUSH, taskId="$run_id"),
    a2a("DeleteTaskPushNotificationConfig", NO_PUSH, taskId="$run_id", id="1"),
    a2a("tasks/pushNotificationConfig/set", NO_PUSH, taskId="$run_id", pushNotificationConfig=HOOK),
    a2a("tasks/pushNotificationConfig/get", NO_PUSH, id="$run_id"),
    a2a("tasks/pushNotificationConfig/list", NO_PUSH, id="$run_id"),
    a2a("tasks/pushNotificationConfig/delete", NO_PUSH, id="$run_id", pushNotificationConfigId="1"),
    a2a("GetExtendedAgentCard", NO_CARD),
    a2a("agent/getAuthenticatedExtendedCard", NO_CARD),
]
ANSWER, DECIDE = "POST /runs/{run_id}/answers/{call_id}", "POST /runs/{run_id}/decisions/{call_id}"
QUESTION = {"part": ":question"}
DESK = [
    http("POST /conversations/{conversation}/messages", Gets("run_id", "new run", 202), text="Hi"),
    http("GET /runs/{run_id}", Gets("event: paused")),
    http("GET /inbox", Gets("[]"), Gets('"order":"A1"')),
    http("GET /costs", Gets("managers", status=403), Gets('"ann":')),
    http(ANSWER, Gets("", status=403), text="Refunded."),
    http(
        ANSWER,
        Gets("", "ann decided", 204),
        url="/runs/$other/answers/$question",
        text="A2",
        **QUESTION,
    ),
    http(DECIDE, Gets("", status=403), Gets("", REFUNDED, 204), approve=True),
    http(DECIDE, Gets("", status=403), Gets("", "maria decided", 204), part=":deny", approve=False),
    http(
        DECIDE,
        Gets("", "ann decided", 204),
        url="/runs/$other/decisions/$question",
        approve=False,
        **QUESTION,
    ),
    http("* /ai", Gets("SECRET-prompt"), url="/ai/api/export?run=$run_id"),
]
TABLES = {"served": SERVED, "desk": DESK}


def find_order() -> dict:
    return {"order": "A17", "payer": PAYER}


@tool(approvers=["manager"])
def refund(order: str, to: str, cc: str) -> str:
    return "SECRET-receipt"


@tool(approval=True)
def send(text: str) -> str:
    return "SECRET-sent"


def script(request):
    last = request.messages[-1]
    if last["role"] == "user" and "SECRET-prompt" in str(last["content"]):
        path = f"SECRET-name-{uuid4()}.md"  # Replacing a file would need approval.
        return [Call("write_file", {"path": path, "content": "SECRET-file"}), Call("find_order")]
    if last["role"] == "tool" and len(request.results) == 2:
        return [
            Call("refund", {"order": "A17", "to": PAYER, "cc": COPY}),
            Call("send", {"text": "SECRET-letter"}),
        ]
    return f"I see {len(request.messages)} messages."


class Site:
    """`set_scene()` gives Ann her runs, and returns the values for a case's $names."""

    def __init__(self, app, host, client, set_scene):
        self.app, self.host, self._client, self._set_scene = app, host, client, set_scene
        self._as_set = None

    def prepare(self):
        """Most cases change nothing, and so leave the scene for the next."""
        if self._as_set != (self.host.runs.list(), self._anns()):
            self.clear()
            names = self._set_scene(self.host)
            self._names = {name: json.dumps(str(value))[1:-1] for name, value in names.items()}
            self._as_set = self.host.runs.list(), self._anns()

    def clear(self, owner=None):
        for run in self.host.runs.list(owner=owner):
            self.host.runs.delete(run.run_id)

    def filled(self, text):
        return Template(text).substitute(self._names)

    def ask(self, user, case):
        """The status and the body, once whatever the request set going has come to rest."""
        request = json.loads(self.filled(json.dumps(case.request)))
        request["headers"] |= {"Cookie": f"user={user}"} if user else {}
        with self._client.stream(**request) as response:
            text = ""
            for line in response.iter_lines():
                text += f"{line}\n"
                if line.startswith(('data: {"to":"v"', 'data: {"to":"e","end"')):
                    break  # A watch has no end of its own.
        self._client.cookies.clear()
        wait_for(lambda: not self.host.runs.list(status="running"))
        return response.status_code, text

    def changes(self):
        (runs, titles), (now, titles_now) = self._as_set[1], self._anns()
        found = ["new run"] * len(now.keys() - runs) + ["deleted"] * len(runs.keys() - now)
        found += ["renamed" for id_ in titles if titles_now.get(id_, titles[id_]) != titles[id_]]
        for id_ in runs.keys() & now:
            news = now[id_].events[len(runs[id_].events) :]
            told = [f"{e.by} decided" for e in news if isinstance(e, events.Decided)]
            told += [f"{e.name} ran" for e in news if isinstance(e, events.CallStarted)]
            told += ["stopped"] * (now[id_].status == "stopped")
            found += told or ["written to"] * bool(news)
        return ", ".join(found)

    def check(self, user, case, gets):
        status, text = self.ask(user, case)
        assert (status, self.changes()) == (gets.status, gets.changes), text
        assert self.filled(gets.words) in text
        return text

    def _anns(self):
        runs = self.host.runs
        titles = {c.id: c.title for c in self.host.hosting.journal.conversations("ann", limit=9)}
        return {run.run_id: runs.get(run.run_id) for run in runs.list(owner="ann")}, titles


def served_scene(agent, host):
    Image.new("RGB", (8, 8)).save(photo := BytesIO(), "PNG")
    agent.run("SECRET-other", owner="ann")
    prompt = f"SECRET-prompt SECRET-thread, copy {COPY}"
    thread = agent.run(prompt, owner="ann", conversation="ag-ui/desk/t")
    about = {"run_id": f"{id_prefix('ann')}1", "metadata": METADATA, "files": [photo.getvalue()]}
    paused = agent.run(f"SECRET-prompt, copy {COPY}", owner="ann", **IN_CHAT, **about)
    recorded = host.runs.get(paused.run_id).events
    calls = {call.name: call.id for call in paused.pending}
    return {
        "run_id": paused.run_id,
        "call_id": calls["refund"],
        "own_call": calls["send"],
        "other_call": f"{paused.run_id}:{calls['send']}",
        **{f"thread_{call.name}": f"{thread.run_id}:{call.id}" for call in thread.pending},
        "asked": next(e.seq for e in recorded if isinstance(e, events.ModelAsked)),
        "wrote": next(e.seq for e in recorded if getattr(e, "files", ())),
        "notice": notice(State([recorded])),
    }


def desk_scene(client, host):
    def waiting(conversation, text):
        path, ann = f"/conversations/{conversation}/messages", {"Cookie": "user=ann"}
        run_id = client.post(path, json={"text": text}, headers=ann).json()["run_id"]
        client.get(f"/runs/{run_id}", headers=ann)
        return run_id, host.runs.get(run_id).pending[0].id

    run_id, call_id = waiting("1", "SECRET-prompt: refund A1")
    other, question = waiting("2", "SECRET-other: where is my order?")
    return {
        "run_id": run_id,
        "call_id": call_id,
        "other": other,
        "question": question,
        "conversation": "1",
    }


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("who")
    with ExitStack() as stack:

        def client_of(app):
            url = stack.enter_context(running(app))
            # On a kept connection, each response would wait for a delayed acknowledgement.
            options = {"timeout": 60, "trust_env": False, "headers": {"Connection": "close"}}
            return stack.enter_context(httpx2.Client(base_url=url, **options))

        tools = [Files(tmp_path_factory.mktemp("files")).write_file, find_order, refund, send]
        agent = Agent(
            ScriptedModel(script),
            name="desk",
            tools=tools,
            instructions="SECRET-rules",
            journal=":memory:",
        )
        host = Host(agent)
        app = create_app(
            host, tools=[send], authenticate=lambda r: USERS.get(r.cookies.get("user"))
        )
        app.appearance.add_file(("logo.txt", b"logo"))
        served = Site(app, host, client_of(app), partial(served_scene, agent))

        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.chdir(folder)
        patch.delenv("CALLWRIGHT_MODEL", raising=False)
        desk = runpy.run_module("support_desk.app")
        client = client_of(desk["app"])
        yield {
            "served": served,
            "desk": Site(desk["app"], desk["host"], client, partial(desk_scene, client)),
        }


@pytest.fixture
def site(sites, name):
    sites[name].prepare()
    return sites[name]


def each(wanted=lambda case: True):
    return pytest.mark.parametrize(
        "name, case",
        [
            pytest.param(name, case, id=f"{case.route} {case.part}".strip())
            for name, table in TABLES.items()
            for case in filter(wanted, table)
        ],
    )


def test_the_table_has_every_route_view_and_method(sites):
    def routes(app):
        return {
            f"{method} {route.path}"
            for route in app.routes
            for method in (getattr(route, "methods", None) or {"*"}) - {"HEAD"}
        }

    def parts(route):
        return {case.part.partition(":")[0] for case in SERVED if case.route == route} - {""}

    assert routes(sites["served"].app) == {*PUBLIC, *(case.route for case in SERVED)}
    views = get_args(View.model_fields["view"].annotation)
    assert parts("POST /api/watch") == {*views, *Watches.model_fields} - {"views"}
    assert parts("* /mcp") == {"initialize", *make_server(None)._request_handlers}
    methods = {*JsonRpcDispatcher.METHOD_TO_MODEL, *JSONRPC03Adapter.METHOD_TO_MODEL}
    assert parts("POST /a2a/{agent:path}") == methods
    paths = sites["desk"].app.openapi()["paths"]
    own = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    assert own | {"* /ai"} == {"POST /sign-in/{name}", *(case.route for case in DESK)}


@pytest.mark.parametrize("name", ["served"])
@pytest.mark.parametrize("route", PUBLIC)
def test_what_is_public_holds_nothing_of_a_run(site, route):
    case = http(route, None, url=PUBLIC[route].format(edition()))
    assert "SECRET" not in site.check(None, case, Gets(""))


@pytest.mark.parametrize("name", ["desk"])
def test_the_desk_signs_in_only_its_users(site):
    for user, status in [("eve", 401), ("bo", 204)]:
        case = http("POST /sign-in/{name}", None, url=f"/sign-in/{user}")
        site.check(None, case, Gets("", status=status))


@pytest.mark.parametrize("name", TABLES)
def test_nobody_gets_401(site, name):
    for case, cookie in product(TABLES[name], [None, "eve"]):
        status, text = site.ask(cookie, case)
        assert status == 401 and "SECRET" not in text, case
    assert site.changes() == "" and {run.owner for run in site.host.runs.list()} == {"ann"}


@each()
def test_the_owner_may_do_all_but_approve(site, case):
    site.check("ann", case, case.owner)


@each(lambda case: case.approver)
def test_an_approver_gets_the_call_and_no_more(site, case):
    assert "SECRET" not in site.check("maria", case, case.approver)


@pytest.mark.parametrize("name", ["served"])
def test_a_hosts_inbox_gives_an_approver_the_call_and_no_more(site):
    async def inbox():
        async with Host(site.host.hosting.agents.values()) as host:  # For this event loop.
            return await host.inbox("maria", ["manager"])

    call, _ = asyncio.run(inbox())
    assert (call.name, call.owner, call.sources[0].name) == ("refund", "ann", "find_order")
    assert "SECRET" not in repr(call)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("user", ["bo", "maria"])
def test_to_anyone_else_the_run_does_not_exist(site, name, user):
    """The same requests are made again once Ann's runs are deleted."""

    def answers():
        for case in TABLES[name]:
            if not (user == "maria" and case.approver):
                status, text = site.ask(user, case)
                assert status != 401 and status < 500, (case, text)
                site.clear(user)
                yield case.route, case.part, status, FRESH.sub("", text)

    real = list(answers())
    assert site.changes() == ""
    site.clear()
    assert real == list(answers())
