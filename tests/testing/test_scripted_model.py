import pytest

from callwright import Agent
from callwright.errors import ContextTooLong, RequestError
from callwright.testing import Call, Failure, Reply, ScriptedModel


def double(n: int) -> int:
    return 2 * n


@pytest.mark.parametrize("stream", [True, False])
def test_it_plays_calls_failures_and_usage(stream):
    script = [
        Reply(calls=[Call("double", '{"n": 4}}')], usage={"input": 5, "output": 2}),
        Failure(503, headers={"Retry-After": "0"}),
        lambda request: Reply(request.results[-1], usage={"input": 7, "output": 1}),
    ]
    model = ScriptedModel(script, stream=stream)
    result = Agent(model, tools=[double]).run("Twice four?")
    assert (result.text, result.usage.total_tokens, len(model.requests)) == ("8", 15, 3)


@pytest.mark.parametrize(
    ("script", "words"),
    [([], "no item left"), (lambda _: 1 / 0, "ZeroDivision"), ([Reply(cut=1)], "ScriptedServer")],
)
def test_a_mistake_in_the_script_fails_the_run_at_once(script, words):
    model = ScriptedModel(script)
    with pytest.raises(RequestError, match=words):
        Agent(model).run("Hi")
    assert len(model.requests) == 1


def test_it_keeps_to_its_context_window():
    with pytest.raises(ContextTooLong):
        Agent(ScriptedModel(["Hi."], context_window=100)).run("Hi " * 500)
