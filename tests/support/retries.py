"""The official client behind a network that treats each of its tries as a test says."""

import base64
from contextlib import closing
from http.client import HTTPConnection

import httpx2
import openai

from support.waiting import wait_for

NOTE = {"type": "file", "file": {"filename": "a.txt", "file_data": base64.b64encode(b"A").decode()}}


class Network(httpx2.HTTPTransport):
    """Each step is a server's URL and what happens on the way there."""

    def __init__(self, steps):
        super().__init__()
        self.steps = list(steps)

    def handle_request(self, request):
        url, fate = self.steps.pop(0)
        request.url = request.url.copy_with(port=httpx2.URL(url).port)
        return fate(request, super().handle_request)


def arrives(request, send):
    return send(request)


def loses_reply(request, send):
    send(request).read()
    raise httpx2.ReadError("The reply was lost.")


def never_arrives(request, send):
    raise httpx2.ConnectError("No route.")


def times_out(when=lambda: True):
    """Hangs up with no reply read, once the server has had a turn and `when()` holds."""

    def step(request, send):
        with closing(HTTPConnection(request.url.host, request.url.port)) as connection:
            connection.request("POST", request.url.path, request.read(), request.headers)
            httpx2.get(request.url.copy_with(path="/health"), trust_env=False, timeout=60)
            wait_for(when)
        raise httpx2.ReadTimeout("No reply in time.")

    return step


def after(act):
    def step(request, send):
        act()
        return send(request)

    return step


class Impatient(openai.OpenAI):
    """The official client, with shorter waits between its tries."""

    def _calculate_retry_timeout(self, *args, **kwargs):
        return super()._calculate_retry_timeout(*args, **kwargs) / 20


def ask(*steps, content="go", stream=False, **more):
    """One call of the client, which tries once for each step. The text, and the run's id."""
    http = httpx2.Client(transport=Network(steps), timeout=60)
    options = {"api_key": "none", "http_client": http, "max_retries": len(steps) - 1}
    with Impatient(base_url=f"{steps[0][0]}/v1", **options) as client:
        messages = [{"role": "user", "content": content}]
        reply = client.chat.completions.create(model="m", messages=messages, stream=stream, **more)
        if not stream:
            return reply.choices[0].message.content, reply.callwright["run_id"]
        chunks = list(reply)
        text = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
        return text, chunks[-1].callwright["run_id"]
