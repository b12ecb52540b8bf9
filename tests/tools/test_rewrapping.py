"""However a tool is wrapped again, it keeps its approval and its other settings."""

import asyncio
import functools
import inspect
from functools import partial

import pytest

from callwright import Agent, ToolContext, tool
from callwright.compat.openai import Tools
from callwright.errors import ConfigError
from callwright.testing import Call, ScriptedModel
from callwright.tools.tool import Tool
from callwright.tools.toolbox import Toolbox


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


class Counted:
    def __init__(self, function):
        functools.update_wrapper(self, function, updated=())

    def __call__(self, *args, **kwargs):
        return self.__wrapped__(*args, **kwargs)


@pytest.fixture
def sent():
    return []


@pytest.fixture
def send(sent):
    def send(via: str = "post", to: str = "") -> str:
        """Send a letter."""
        sent.append((via, to))
        return "sent"

    return send


def held(item):
    (only,) = Toolbox([item]).latest.by_name.values()
    return only


def attempt(item, **arguments):
    script = [Call(held(item).name, arguments), "done"]
    agent = Agent(ScriptedModel(script), tools=[item])
    return agent, agent.run("Go.")


def call_from_workflow(function, tools, **arguments):
    async def workflow(run):
        return await run.call(function, **arguments)

    agent = Agent(ScriptedModel([]), tools=tools, strategy=workflow)
    return agent, agent.run("Go.")


def approve(agent, paused):
    assert paused.status == "paused"
    return agent.resume(paused.run_id, approve=[paused.pending[0].id])


WRAPPINGS = {
    "tool": tool,
    "keyword": lambda f: partial(f, via="x"),
    "position": lambda f: partial(f, "x"),
    "wraps": logged,
    "object": Counted,
    "cache": functools.cache,
    "updated partial": lambda f: functools.update_wrapper(partial(f, "x"), f),
    "wrapped partial": lambda f: logged(partial(f, via="x")),
    "all at once": lambda f: partial(tool(logged(partial(logged(f), via="y"))), via="x"),
}
wrappings = pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)


@wrappings
def test_a_rewrapped_tool_waits_for_approval(wrap, send, sent):
    agent, result = attempt(wrap(tool(send, approval=True)), to="ann")
    assert sent == []
    assert approve(agent, result).status == "done"
    assert [to for _, to in sent] == ["ann"]


@wrappings
def test_every_setting_carries_over(wrap, send):
    made = Tool(
        send, name="mail", description="Mails.", repeatable=True, timeout=7, source="s", direct=True
    )
    new = held(wrap(made))
    assert (new.name, new.description, new.source) == ("mail", "Mails.", "s")
    assert (new.repeatable, new.timeout, new.direct) == (True, 7, True)


def test_only_what_is_restated_changes(send):
    first = tool(send, approval=True, repeatable=True, timeout=7)
    renamed = tool(first, name="mail")
    assert (renamed.name, renamed.approval, renamed.timeout) == ("mail", True, 7)
    free = tool(logged(renamed), approval=False, timeout=None)
    assert (free.name, free.approval, free.timeout, free.repeatable) == ("mail", False, None, True)
    assert (first.name, first.approval) == ("send", True)
    wrapper = logged(first)
    wrapper.__name__ = "post"
    assert held(wrapper).name == "post"


@pytest.mark.parametrize("how", ["keyword", "position", "updated partial", "all at once"])
@pytest.mark.parametrize(
    "asks",
    [
        lambda via: via == "x",
        lambda via="post": via == "x",
        lambda arguments: arguments.get("via") == "x",
        lambda **all_: all_.get("via") == "x",
    ],
)
def test_an_approval_function_sees_what_a_partial_fixed(how, asks, send):
    wrap = WRAPPINGS[how]
    for item in (wrap(tool(send, approval=asks)), tool(wrap(send), approval=asks)):
        assert list(held(item).parameters["properties"]) == ["to"]
        assert attempt(item, to="ann")[1].status == "paused"
    assert attempt(partial(tool(send, approval=asks), "post"), to="ann")[1].status == "done"


def test_the_model_cannot_change_what_a_wrapped_partial_fixed(send, sent):
    attempt(tool(logged(partial(send, via="x")), name="send"), via="y", to="ann")
    assert sent == []


def test_a_wrapper_that_hides_what_approval_judges_is_refused(send):
    wrapper = logged(tool(send, approval=lambda arguments: arguments.get("via") == "x"))
    wrapper.__signature__ = inspect.signature(lambda to: None)
    with pytest.raises(ConfigError, match="hides 'via'"):
        held(wrapper)
    assert held(tool(wrapper, approval=True)).approval is True


def test_methods_keep_approval_under_other_decorators():
    def asks(self, amount):
        return amount > self.limit

    class Bank:
        limit = 10

        @logged
        @tool(approval=asks)
        def pay(self, amount: int): ...

        @tool(approval=asks)
        def move(self, amount: int, note: str = ""): ...

        tip = functools.partialmethod(move, note="tip")

        @staticmethod
        @tool(approval=True)
        def close(amount: int): ...

        def unmarked(self): ...

    bank = Bank()
    for item in (bank.pay, bank.tip, logged(bank.move), partial(Bank.move, bank), bank.close):
        assert attempt(item, amount=11)[1].status == "paused"
    assert attempt(bank.pay, amount=9)[1].status == "done"
    del Bank.tip
    assert list(Toolbox([bank]).latest.by_name) == ["pay", "move", "close"]


def test_a_callable_object_keeps_the_approval_of_its_method():
    class Wipe:
        @tool(approval=True)
        def __call__(self, disk: str): ...

    assert attempt(tool(Wipe(), name="wipe"), disk="a")[1].status == "paused"


def test_an_override_keeps_approval_unless_it_says_otherwise():
    class Mail:
        @tool(approval=lambda to: to != "me")
        def send(self, to: str): ...

    class Plain(Mail):
        def send(self, to: str):
            return super().send(to)

    class Marked(Plain):
        @tool(timeout=5)
        def send(self, to: str): ...

    class Free(Mail):
        @tool(approval=False)
        def send(self, to: str): ...

    statuses = [attempt(kind(), to="ann")[1].status for kind in (Plain, Marked, Free)]
    assert statuses == ["paused", "paused", "done"]


def test_a_tool_with_a_written_schema_as_from_mcp_can_be_narrowed(sent):
    async def call(context: ToolContext, /, **arguments):
        sent.append(arguments)

    both = {"repo": {"type": "string"}, "title": {"type": "string"}}
    schema = {"type": "object", "properties": both, "required": list(both)}
    listed = Tool(call, name="open", parameters=schema, approval=True)
    narrowed = partial(listed, repo="ours")
    assert held(narrowed).parameters["required"] == ["title"]
    assert attempt(narrowed, repo="theirs", title="t")[1].status == "done"
    approve(*attempt(narrowed, title="t"))
    assert sent == [{"repo": "ours", "title": "t"}]
    assert held(tool(listed, name="file")).parameters == listed.parameters
    with pytest.raises(ConfigError, match="by name"):
        held(partial(listed, "ours"))


def test_an_agent_can_be_renamed_but_not_wrapped():
    clerk = Agent(ScriptedModel(["filed", "filed"]), name="clerk")
    gated = clerk.as_tool(approval=True)
    for item in (tool(gated, name="desk"), tool(clerk, approval=True)):
        script = [Call(item.name, {"task": "File it."}), lambda request: request.results[-1]]
        agent = Agent(ScriptedModel(script), tools=[item])
        assert approve(agent, agent.run("Go.")).text == "filed"
    for wrap in (logged, lambda t: partial(t, task="x"), lambda t: tool(t, timeout=1)):
        with pytest.raises(ConfigError, match="clerk is an agent"):
            held(wrap(gated))


@wrappings
def test_a_workflow_cannot_wrap_its_way_round_approval(wrap, send, sent):
    gated = tool(send, approval=True)
    for function, tools in ((wrap(gated), []), (wrap(send), [gated]), (send, [wrap(gated)])):
        arguments = {"via": "x"} if function is send else {}
        agent, result = call_from_workflow(function, tools, to="ann", **arguments)
        assert sent == []
        assert approve(agent, result).text == "sent"
        sent.clear()


def test_a_workflow_is_asked_only_about_what_the_agent_guards(send):
    express = tool(partial(send, via="air"), approval=lambda to: to != "me")
    free = tool(send, name="free")

    def status(function, **arguments):
        return call_from_workflow(function, [express, free], **arguments)[1].status

    assert status(send, via="air", to="ann") == "paused"
    assert status(partial(send, "air"), to="ann") == "paused"
    assert status(send, via="air", to="me") == "done"
    assert status(send, to="ann") == "done"
    assert status(partial(send, via="sea"), to="ann") == "done"
    assert status(free, via="air", to="ann") == "done"


def test_approval_for_one_object_leaves_another_alone():
    class Disk:
        def wipe(self, fast: bool = False): ...

    live, spare = Disk(), Disk()
    tools = [tool(live.wipe, approval=True)]
    assert call_from_workflow(partial(live.wipe, fast=True), tools)[1].status == "paused"
    assert call_from_workflow(partial(spare.wipe, fast=True), tools)[1].status == "done"


def test_a_handwritten_loop_asks_about_a_rewrapped_tool(send):
    with pytest.raises(ConfigError, match="needs approval"):
        Tools([partial(tool(send, approval=True), via="x")]).schemas()


def test_the_qwen_layer_refuses_a_tool_that_hides_approval(send):
    from callwright.compat.qwen_agent.tools import BaseTool
    from callwright.compat.qwen_agent.tools._loading import load_tools

    class Send(BaseTool):
        name, description, parameters = "send", "Sends.", ()

        @tool(approval=True)
        def call(self, params, **kwargs): ...

    for item in (logged(tool(send, approval=True)), Send()):
        with pytest.raises(Exception, match="approval"):
            load_tools(item)
    assert attempt(Send())[1].status == "paused"


def test_a_langchain_tool_made_from_ours_keeps_its_approval(send):
    langchain = pytest.importorskip("langchain_core.tools")
    ours = tool(send, approval=lambda to: to != "me", timeout=7)
    theirs = held(langchain.StructuredTool(name="send", func=ours, args_schema=ours.parameters))
    assert asyncio.run(theirs.needs_approval({"to": "ann"}))
    assert not asyncio.run(theirs.needs_approval({"to": "me"}))
    assert theirs.timeout == 7


def test_a_workflow_is_asked_about_a_foreign_tool_that_the_agent_guards(send):
    theirs = pytest.importorskip("langchain_core.tools").tool(send)
    tools = [tool(theirs, approval=True)]
    assert call_from_workflow(tool(theirs), tools, to="ann")[1].status == "paused"
