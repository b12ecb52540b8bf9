"""An agent whose model writes given scripts."""

from callwright import Agent, ToolError, tool
from callwright.testing import Call, ScriptedModel
from support.agents import last_result


def add(a: int, b: int) -> int:
    return a + b


def coder(*scripts, tools=(add,), **settings):
    """It runs each script in turn, and answers with the last report."""
    calls = [Call("run_code", {"code": s}) if isinstance(s, str) else s for s in scripts]
    model = ScriptedModel([*calls, last_result])
    agent = Agent(model, tools=tools, strategy="code", **settings)
    agent.requests = model.requests
    return agent


def said(*scripts, **settings):
    result = coder(*scripts, **settings).run("go")
    assert result.status == "done"
    return result.text


class Post:
    def __init__(self, **settings):
        self.sent, self.broken = [], set()

        @tool(**settings)
        def send(to: str, body: str = "") -> str:
            if to in self.broken:
                self.broken.remove(to)
                raise ToolError("The line is busy.")
            self.sent.append(to + body)
            return f"sent {len(self.sent)}"

        self.send = send


def results_of(agent):
    return [m["content"] for m in agent.requests[-1].messages if m["role"] == "tool"]
