"""What a chat request asks beyond its prompt holds on the worker that does the run."""

import json

import openai
import pytest
from support.servers import running

from callwright import Agent, Model
from callwright.server import create_app
from callwright.testing import Call, Reply

pytestmark = pytest.mark.cluster

AGENT = """
from callwright import Agent, Model

def ring() -> str:
    return "rang"

agent = Agent(Model("m", base_url={url!r}), tools=[ring], instructions="Secret.", name={name!r})
"""


def test_a_worker_keeps_a_requests_terms(site, tmp_path):
    requests = []

    def ring(request):
        requests.append(request)
        return "".join(request.results) or Reply("Quiet.", [Call("ring")])

    site.script = ring
    program = tmp_path / "bell.py"
    program.write_text(AGENT.format(url=site.model.url, name=site.name))
    site.workers(1, program=program)
    agent = Agent(Model("m", base_url=site.model.url), name=site.name, instructions="Secret.")
    with (
        running(create_app(agent, journal=site.url, temporal=site.temporal)) as url,
        openai.OpenAI(base_url=f"{url}/v1", api_key="none") as client,
    ):

        def said(**more):
            messages = [{"role": "user", "content": "go"}]
            reply = client.chat.completions.create(model=site.name, messages=messages, **more)
            return reply.choices[0].message.content

        assert said() == "rang"
        assert said(tool_choice="none") == "Quiet."
        assert said(extra_headers={"X-Callwright-Task": "title_generation"}) == "Quiet."
        assert "ring" not in str(requests[-1].tools) and "Secret" not in str(requests[-1].messages)
        site.script = lambda request: Call("final_answer", {"value": {"a": 1}})
        assert json.loads(said(response_format={"type": "json_object"})) == {"a": 1}
