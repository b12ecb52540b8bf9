"""A provider's cache holds a request's start, so each request must begin as the last one did."""

import json
import re

import pytest
from support.faults import play, recording

from callwright import Agent, Model, ToolSearch
from callwright.testing import Call, Failure, Reply, ScriptedServer

MODELS = {
    "qwen3.7-plus": "dashscope",
    "deepseek-flash": "deepseek",
    "kimi-k3": "moonshot",
    "gemini-3.8-flash": "gemini",
    "gpt-6-sol": "openai",
    "gpt-6.2-sol": "openai",
    "claude-opus-5-6": "anthropic",
    "openrouter:anthropic/claude-opus-5.6": "openrouter",
}
TOPICS = ["weather", "stock", "invoice", "holiday", "printer", "parking"]
LONG = "Be brief. " * 400
MARKER = {"type": "ephemeral"}


def parts(body):
    """A request's bytes: its settings, its tools and its messages, each without its closing."""
    found = re.fullmatch(rb'(.*?),"tools":(.*)\],"(?:messages|input)":(.*)\]\}', body, re.S)
    return found.groups()


@pytest.fixture
def sent(monkeypatch):
    """The bytes that go out, which the server has parsed by the time that it keeps them."""
    from callwright.net.route import Route

    bodies, request = [], Route.request

    def keeping(self, claim, body, *more):
        bodies.append(body)
        return request(self, claim, body, *more)

    monkeypatch.setattr(Route, "request", keeping)
    return bodies


def tools():
    schema = {"type": "object", "properties": {"编号": {"type": "string"}}}
    return [recording([], topic, schema) for topic in TOPICS]


def thought(*calls):
    return Reply("" if calls else "Done.", calls, reasoning="Hm.")


@pytest.mark.parametrize("name", MODELS)
def test_each_request_starts_with_the_last_across_searches_and_turns(name, sent, tmp_path):
    search = Call("find_tools", {"query": "stock"})
    script = [thought(Call("weather")), thought(search), thought(Call("stock")), thought()]
    script += [thought(Call("weather")), thought(), thought(), thought()]
    with ScriptedServer(script, provider=MODELS[name]) as server:
        for prompt in ("weather?", "And the weather tomorrow?", "Thanks.", "invoice?"):
            # A new agent and a new model each time, as in another process.
            settings = {"instructions": LONG, "journal": tmp_path / "runs.db"}
            model, searching = Model(name, base_url=server.url), ToolSearch(above=2, offer=2)
            agent = Agent(model, tools=tools(), tool_search=searching, **settings)
            assert agent.run(prompt, conversation="c").text == "Done."
    assert server.refusals == [] and len(sent) == 8
    grown = []
    for before, after in zip(map(parts, sent), map(parts, sent[1:]), strict=False):
        assert after[0] == before[0]
        assert after[1].startswith(before[1]) and after[2].startswith(before[2])
        grown.append(after[1] != before[1])
    # The list grows only where a tool is wanted that is not on it.
    assert grown == [False, True, False, False, False, False, True]
    assert server.requests[-1].tools == ["weather", "find_tools", "stock", "invoice"]


def test_tools_do_not_pile_up_without_end():
    with ScriptedServer(lambda _: "Done.") as server:
        model = Model("m", base_url=server.url)
        agent = Agent(model, tools=tools(), tool_search=ToolSearch(above=1, offer=1))
        for topic in TOPICS:
            agent.run(topic, conversation="c")
    assert [len(request.tools) for request in server.requests] == [2, 3, 4, 5, 2, 3]
    assert all(topic in r.tools for topic, r in zip(TOPICS, server.requests, strict=True))


@pytest.mark.parametrize("name", ["claude-opus-5-6", "openrouter:anthropic/claude-opus-5.6"])
def test_claude_gets_markers_until_a_server_refuses_them(name):
    script = [Failure(400, "cache_control: Extra inputs are not permitted"), "Hi."]
    marked, bare = play(script, name=name, instructions=LONG).bodies
    (system,) = marked.get("system") or marked["messages"][0]["content"]
    assert marked["cache_control"] == system["cache_control"] == MARKER
    assert "cache_control" not in json.dumps(bare) and LONG.strip() in json.dumps(bare)


def test_other_models_get_no_marker():
    assert "cache_control" not in str(play(["Hi."], name="openrouter:z-ai/glm-5").bodies)


def test_requests_with_the_same_instructions_share_a_key_on_responses():
    keys = [
        play(["Hi."], name="gpt-6-sol", instructions=text, prompt=prompt).bodies[0][
            "prompt_cache_key"
        ]
        for text, prompt in (("A.", "1"), ("A.", "2"), ("B.", "1"))
    ]
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize(("name", "leads"), [("gpt-6.2-sol", True), ("gpt-6-sol", False)])
def test_instructions_go_where_they_are_cached(name, leads):
    (body,) = play(["Hi."], name=name, instructions="Be brief.").bodies
    assert (body["input"][0] == {"role": "system", "content": "Be brief."}) == leads
    assert ("instructions" in body) != leads
