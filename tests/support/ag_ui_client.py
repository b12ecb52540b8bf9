"""An AG-UI client that keeps its messages as the official one does, and checks events' order."""

import json
import ssl
from contextlib import contextmanager
from uuid import uuid4

import httpx2
from ag_ui.core import Event
from pydantic import TypeAdapter

from callwright.server import create_app
from support.agents import serving
from support.servers import running
from support.serving import Desk

# Loading certificates for each request would take most of the time.
_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
EVENT = TypeAdapter(Event)
PAINT = {
    "name": "paint",
    "description": "Colour the page.",
    "parameters": {"type": "object", "properties": {"colour": {"type": "string"}}},
}


class Refused(Exception):
    pass


class Client:
    def __init__(self, url, thread="t", agent="agent", token=None):
        self.url, self.thread, self.agent, self.token = url, thread, agent, token
        self.messages, self.state, self.events = [], {}, []

    def reloaded(self, url=None):
        return Client(url or self.url, self.thread, self.agent, self.token)

    def add(self, content, role="user", **more):
        self.messages.append({"id": uuid4().hex, "role": role, "content": content, **more})

    def say(self, content, **body):
        self.add(content)
        return self.run(**body)

    def answer(self, *payloads, **body):
        """One for each interrupt. None cancels it."""
        resume = [
            {"interruptId": each["id"], "status": "cancelled" if given is None else "resolved"}
            | {"payload": given}
            for each, given in zip(self.interrupts, payloads, strict=True)
        ]
        return self.run(resume=resume, **body)

    def run(self, **body):
        """The last event."""
        *_, last = self.stream(**body)
        assert last["type"] in ("RUN_FINISHED", "RUN_ERROR")
        return last

    def resend(self):
        return self.run(**self.sent)

    def stream(self, **body):
        own = {"threadId": self.thread, "runId": uuid4().hex, "state": self.state}
        content = json.dumps(own | {"messages": self.messages} | body)
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        options = {"headers": headers, "timeout": 60, "trust_env": False, "verify": _TLS}
        url, self.sent = f"{self.url}/ag-ui/{self.agent}", json.loads(content)
        with httpx2.stream("POST", url, content=content, **options) as response:
            if response.is_error:
                raise Refused(f"{response.status_code} {response.read().decode()}")
            self.events, self._open = [], set()
            for line in response.iter_lines():
                if line.startswith("data: "):
                    EVENT.validate_python(event := json.loads(line[6:]))
                    assert (event["type"] == "RUN_STARTED") == (not self.events)
                    self.events.append(event)
                    self._apply(event)
                    yield event

    @property
    def interrupts(self):
        return self.events[-1].get("outcome", {}).get("interrupts", [])

    @property
    def shown(self):
        """Each message in a few words."""

        def words(message):
            calls = (call["function"] for call in message.get("toolCalls", ()))
            return message.get("content", "".join(c["name"] + c["arguments"] for c in calls))

        return [f"{m['role']}: {words(m)}" for m in self.messages if words(m)]

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def _apply(self, event):
        kind, id_ = event["type"], event.get("toolCallId") or event.get("messageId")
        family, _, step = kind.rpartition("_")
        if step == "START":
            assert (family, id_) not in self._open
            self._open.add((family, id_))
        elif step in ("CONTENT", "ARGS"):
            assert (family, id_) in self._open and event["delta"]
        elif step == "END":
            self._open.remove((family, id_))
        known = {message["id"]: message for message in self.messages}
        calls = {call["id"]: (m, call) for m in self.messages for call in m.get("toolCalls", ())}
        match kind:
            case "RUN_FINISHED":
                assert not self._open
            case "MESSAGES_SNAPSHOT":
                given = {m["id"]: m for m in json.loads(json.dumps(event["messages"]))}
                stays = {"reasoning"} - {m["role"] for m in given.values()}
                kept = {i: m for i, m in known.items() if i in given or m["role"] in stays}
                self.messages = []
                results = {m["toolCallId"]: m for m in given.values() if m["role"] == "tool"}
                for m in (m for m in (kept | given).values() if m["role"] != "tool"):
                    ids = [call["id"] for call in m.get("toolCalls", ())]
                    self.messages += [m, *(results[each] for each in ids if each in results)]
            case "TEXT_MESSAGE_START" | "REASONING_MESSAGE_START" if id_ not in known:
                self.messages.append({"id": id_, "role": event["role"], "content": ""})
            case "TEXT_MESSAGE_CONTENT" | "REASONING_MESSAGE_CONTENT":
                known[id_]["content"] += event["delta"]
            case "TOOL_CALL_START":
                assert id_ not in calls and event["parentMessageId"] not in known
                call = {"id": id_, "function": {"name": event["toolCallName"], "arguments": ""}}
                message = {"id": event["parentMessageId"], "role": "assistant"}
                self.messages.append(message | {"toolCalls": [call]})
            case "TOOL_CALL_ARGS":
                calls[id_][1]["function"]["arguments"] += event["delta"]
            case "TOOL_CALL_RESULT":
                result = {"id": event["messageId"], "role": "tool", "toolCallId": id_}
                place = self.messages.index(calls[id_][0]) + 1
                self.messages.insert(place, result | {"content": event["content"]})
            case "STATE_DELTA":
                self.state |= {change["path"][1:]: change["value"] for change in event["delta"]}


@contextmanager
def front_end(script, *, app=None, **options):
    """A client of a served agent. It also has the `desk`, the `model` and the journal's `runs`."""
    desk = Desk()
    with serving(script, **{"tools": [desk], **options}) as (agent, model):
        served = create_app(agent, **{"journal": ":memory:", **(app or {})})
        with running(served) as url:
            client = Client(url)
            client.desk, client.model, client.runs = desk, model, served.hosting.journal.runs
            client.served = agent
            try:
                yield client
            finally:
                desk.release.set()
