"""Plays a script to a real agent over loopback HTTP, and keeps everything that happened."""

import io
from dataclasses import dataclass, field

from callwright import Agent, Model, Result, ToolContext, tool
from callwright import events as ev
from callwright.errors import CallwrightError
from callwright.testing import Failure, Raw, Received, ScriptedServer

PROTOCOLS = ("chat", "anthropic", "responses")
AT_ONCE = {"Retry-After": "0"}
B7 = ("stock", {"sku": "B7"})
PIXEL = b"\x89PNG\r\n\x1a\n" + bytes(16)

# The required parameters, then the types of all of them.
_TOOLS = {
    "stock": (["sku"], {"sku": "string"}),
    "add": (["a"], {"a": "integer"}),
    "purge": ([], {"table": "string", "older_than": "integer"}),
    "now": ([], {}),
}


@dataclass
class Played:
    ran: list = field(default_factory=list)
    events: list = field(default_factory=list)
    requests: list[Received] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    result: Result | None = None
    error: CallwrightError | None = None

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def shown(self):
        return "".join(event.text for event in self.of(ev.TextDelta))

    @property
    def repairs(self):
        return [repair for event in self.of(ev.Repaired) for repair in event.repairs]

    @property
    def told(self):
        """The tool results in the last request."""
        return self.requests[-1].results

    @property
    def bodies(self):
        return [request.body for request in self.requests]


def recording(ran, name, schema):
    """Its context keeps it from starting early, so `ran` has only calls of whole replies."""

    async def function(_: ToolContext, /, **arguments):
        ran.append((name, arguments))
        return "ok"

    return tool(function, name=name, description=f"Does {name}.", schema=schema, repeatable=True)


def shop(ran):
    return [
        recording(
            ran,
            name,
            {
                "type": "object",
                "properties": {key: {"type": kind} for key, kind in types.items()},
                "required": required,
            },
        )
        for name, (required, types) in _TOOLS.items()
    ]


def play(
    script,
    wire=None,
    *,
    name="m",
    server=None,
    model=None,
    prompt="Go.",
    files=(),
    fails=None,
    refused=0,
    **agent,
):
    """`wire` and `model` are Model's settings. `fails` is the error that the run must raise, and
    `refused` the number of requests that the server must refuse."""
    played = Played()
    agent.setdefault("tools", shop(played.ran))
    with ScriptedServer(script, **(server or {})) as scripted:
        played.requests, played.refusals = scripted.requests, scripted.refusals
        chosen = Model(name, base_url=scripted.url, **(wire or {}) | (model or {}))
        try:
            for event in Agent(chosen, **agent).stream(prompt, files=files):
                played.events.append(event)
            played.result = event.result
        except CallwrightError as error:
            if type(error) is not fails:
                raise
            played.error = error
    assert len(played.refusals) == refused, played.refusals
    assert bool(played.error) == bool(fails)
    return played


def busy(status=503, message="", code=None):
    return Failure(status, message, code, AT_ONCE)


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def fragment(arguments=None, name=None, index=0, **fields):
    place = {} if index is None else {"index": index}
    return chunk(tool_calls=[place | fields | {"function": {"name": name, "arguments": arguments}}])


def streamed(*chunks, finish="tool_calls"):
    return Raw([*chunks, chunk(finish), "[DONE]"])


# For each of the server's providers, a model as the client is told of it.
MODELS = {
    "openai": "gpt-5.4",
    "azure": "azure:gpt-5.4",
    "anthropic": "claude-opus-5-5",
    "bedrock": "bedrock:anthropic.claude-opus-5-5",
    "deepseek": "deepseek-flash",
    "dashscope": "qwen3.8-max",
    "gemini": "gemini-3.8-flash",
    "moonshot": "kimi-k3",
    "zhipu": "glm-5.3-flash",
    "doubao": "doubao-seed-2-0-pro",
    "minimax": "MiniMax-M3",
    "siliconflow": "siliconflow:Qwen/Qwen3-VL-32B-Instruct",
    "openrouter": "openrouter:anthropic/claude-sonnet-4.6",
    "mistral": "mistral-large-latest",
    "vllm": "vllm:Qwen/Qwen3-32B",
    "ollama": "ollama:qwen3:32b",
    "llamacpp": "llamacpp:qwen3-32b",
}


def play_at(provider, script, name=None, *, disguised=False, model=None, **rest):
    """If `disguised`, the client knows the model as "m", as it would behind a gateway."""
    name, model = name or MODELS[provider], model or {}
    if disguised:
        name, model = "m", model | {"options": {"model": name.rpartition(":")[2]}}
    return play(script, name=name, server={"provider": provider}, model=model, **rest)


def picture(form, size=(16, 16)):
    from PIL import Image

    file = io.BytesIO()
    Image.new("RGB", size, "red").save(file, form)
    return file.getvalue()
