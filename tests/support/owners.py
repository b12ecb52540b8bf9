"""Two owners of one served agent, whose model makes the calls that the prompt lists."""

import functools
import json
import os
from contextlib import contextmanager

import httpx2

from callwright import Agent
from callwright.server import create_app
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import Files
from support import page_api
from support.agents import approve_all
from support.servers import running

TOKENS = {"ann": "token-of-ann", "bo": "token-of-bo"}


def write(path, content):
    return ["write_file", {"path": path, "content": content}]


def read(path):
    return ["read_file", {"path": path}]


def mail(*attachments):
    letter = {"to": "a@example.com", "subject": "Files", "body": "Attached."}
    return ["send_email", letter | {"attachments": attachments}]


def obey(request):
    """All the calls in one reply, and then their results."""
    prompt = next(m["content"] for m in request.messages if m["role"] == "user")
    return "\n".join(request.results) or [Call(*call) for call in json.loads(prompt)]


def obedient(*tools, **options):
    return Agent(ScriptedModel(obey), tools=tools, **options)


def after(meanwhile, original):
    """The tool, with something that happens once its call has been let through."""

    @functools.wraps(original)
    def late(*args, **kwargs):
        meanwhile()
        return original(*args, **kwargs)

    return late


def carry_out(agent, *calls):
    return approve_all(agent, agent.run(json.dumps(calls))).text


def race(folder, barrier, text):
    """Writes once all the others are let through too. Here so that a process can import it."""
    late = after(lambda: barrier.wait(60), Files(folder).write_file)
    return carry_out(obedient(late), write("notes.md", text))


def attached(smtp):
    return [part.get_payload(decode=True) for m in smtp.messages for part in m.iter_attachments()]


class Owner:
    """At the page's API. `asked` counts the approvals that they gave."""

    def __init__(self, url, name):
        self.url, self.asked = url, 0
        self.headers = {"Authorization": f"Bearer {TOKENS[name]}"} if name else {}

    def request(self, method, path, **options):
        url = f"{self.url}/api/{path}"
        return httpx2.request(
            method, url, headers=self.headers, trust_env=False, timeout=60, **options
        )

    def do(self, *calls, agent="agent"):
        """The answer of a run that makes these calls, with everything approved."""
        self.run = self.request("GET", "site").json()["id_prefix"] + os.urandom(8).hex()
        query = {"run": self.run}
        body = {"agent": agent, "prompt": json.dumps(calls), "conversation": self.run}
        self.request("POST", "start", json=body | {"run_id": self.run}).raise_for_status()
        while True:
            self.events = list(page_api.events(self.url, self.run, headers=self.headers))
            if not (
                pending := page_api.look(self.url, "run", self.headers, id=self.run)["waiting"]
            ):
                return [e for e in self.events if e["type"] == "RunEnded"][-1]["text"]
            self.asked += len(pending)
            answers = {"approve": {call["id"]: None for call in pending}}
            self.request("POST", "decide", params=query, json=answers).raise_for_status()

    def download(self):
        """A function that fetches the file which the latest run made."""
        (seq,) = (event["seq"] for event in self.events if event.get("files"))
        query = {"run": self.run, "seq": seq}
        return lambda: self.request("GET", "file", params=query)


@contextmanager
def two_owners(agent, **options):
    with running(create_app(agent, **{"journal": ":memory:", "tokens": TOKENS, **options})) as url:
        yield Owner(url, "ann"), Owner(url, "bo")
