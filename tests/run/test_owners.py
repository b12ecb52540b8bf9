"""What depends on whose run it is."""

from dataclasses import dataclass
from functools import partial

import pytest
from support.agents import everything_said, last_result, plan_of

from callwright import (
    Agent,
    Hooks,
    Injected,
    Runs,
    ToolContext,
    ToolError,
    ToolSearch,
    errors,
    tool,
)
from callwright.compat.openai import Tools
from callwright.record.export import export_lines
from callwright.replay import replay
from callwright.testing import Call, ScriptedModel


@dataclass
class User:
    name: str
    staff: bool = False


@dataclass
class Database:
    name: str


def is_staff(user: Injected[User]):
    return user.staff


class Shop:
    def __init__(self):
        self.staff, self.wiped = {"maria"}, []

        def wipe(user: Injected[User], what: str = "all") -> str:
            """Wipe the ledger."""
            self.wiped.append(user.name)
            return "wiped"

        self.function, self.wipe = wipe, tool(wipe, when=is_staff)

    def user(self, owner):
        return User(owner, owner in self.staff)

    def agent(self, script, tools=None, **settings):
        self.model = ScriptedModel(script)
        return Agent(self.model, tools=tools or [self.wipe], context=self.user, **settings)


@pytest.fixture
def shop():
    return Shop()


def test_each_owner_has_their_own_conversation(journal):
    agent = Agent(ScriptedModel(everything_said), journal=journal)
    agent.run("ann's secret", conversation="1", owner="ann")
    assert agent.run("hi", conversation="1", owner="bo").text == "hi"
    assert agent.run("hi", conversation="1").text == "hi"
    assert "ann's secret" in agent.run("again", conversation="1", owner="ann").text


@pytest.mark.parametrize("other", ["bo", None])
def test_a_run_id_never_gives_another_owners_run(journal, other):
    agent = Agent(ScriptedModel(["private"]), journal=journal)
    agent.run("go", run_id="r", owner="ann")
    with pytest.raises(errors.RunError, match="Use a new id"):
        agent.run("go", run_id="r", owner=other)
    with pytest.raises(errors.RunNotFound):
        agent.resume("r", by="bo")
    assert agent.resume("r", by="ann").text == agent.run("go", run_id="r", owner="ann").text


def test_tools_see_the_owner_and_metadata_and_the_model_does_not(journal):
    def who(call: ToolContext):
        return [call.owner == "ann", call.metadata == {"工单": 17}]

    model = ScriptedModel([Call("who"), last_result])
    result = Agent(model, tools=[who], journal=journal).run(
        "go", owner="ann", metadata={"工单": 17}
    )
    assert result.text == "[true,true]"
    assert not any(word in str(model.requests[-1].body) for word in ("ann", "工单"))
    assert Runs(journal).list()[0].metadata == {"工单": 17}


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"owner": 17}, r"str\(value\)"),
        ({"owner": ""}, "1 to 200"),
        ({"owner": "a\nb"}, "printable"),
        ({"metadata": "x"}, "takes a dict"),
        ({"metadata": {"a": object()}}, "JSON"),
        ({"metadata": {"a": "x" * 20_000}}, "16 KB"),
    ],
)
def test_a_bad_owner_or_metadata_is_refused(settings, remedy):
    with pytest.raises(errors.ConfigError, match=remedy):
        Agent(ScriptedModel([])).run("go", **settings)


def test_the_context_is_found_anew_on_each_resume(address):
    tokens = iter(["first", "renewed"])

    async def context(owner):
        return User(f"{owner} {next(tokens)}")

    @tool(approval=True)
    def act(user: Injected[User]):
        return user.name

    def agent(*script):
        return Agent(ScriptedModel(script), tools=[act], context=context, journal=address)

    paused = agent(Call("act")).run("go", owner="ann")
    assert agent(last_result).resume(paused.run_id, approve=paused.pending).text == "ann renewed"


def test_a_context_that_was_given_is_not_swapped_for_the_agents(shop):
    agent = shop.agent([Call("wipe"), "ok"], [tool(shop.wipe, approval=True)])
    paused = agent.run("go", owner="ann", context=User("root", staff=True))
    with pytest.raises(errors.RunError, match="another User"):
        agent.resume(paused.run_id, approve=paused.pending)
    agent.resume(paused.run_id, approve=paused.pending, context=User("root", staff=True))
    assert shop.wiped == ["root"]


def test_an_agent_within_has_its_own_context_and_then_its_callers(shop):
    def look(user: Injected[User], db: Injected[Database]):
        return f"{user.name} {db.name}"

    def instructions(user: Injected[User]):
        return f"For {user.name}."

    inner = ScriptedModel([Call("look"), last_result])
    helper = Agent(inner, name="helper", tools=[look], context=Database, instructions=instructions)
    agent = shop.agent([Call("helper", {"task": "look"}), last_result], [helper])
    assert agent.run("go", owner="ann").text == "ann ann"
    assert inner.requests[0].messages[0]["content"] == "For ann."


def test_instructions_that_change_do_not_change_a_run_under_way(shop):
    hours = iter(range(9))

    async def workflow(run):
        return await run.call("pay", note=await run.ask("Word it."))

    pay = tool(lambda note: note, name="pay", approval=True)
    agent = shop.agent(
        everything_said, [pay], strategy=workflow, instructions=lambda: f"{next(hours)}h"
    )
    paused = agent.run("go")
    assert agent.resume(paused.run_id, approve=paused.pending).text == "0h\nWord it."


WAYS = {
    "by name": ([Call("wipe"), "end"], {}),
    "in a plan": ([plan_of("wipe"), "end"], {"strategy": "plan"}),
    "by search": (
        [Call("find_tools", {"query": "wipe the ledger"}), Call("wipe"), "end"],
        {"tool_search": ToolSearch(above=2, offer=1)},
    ),
    "in a checklist": (["Wanted: wipe\nwipe: all", "{}", "end"], {}),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_tool_that_is_not_offered_cannot_be_called(shop, way):
    script, settings = WAYS[way]
    others = [tool(lambda: 0, name=f"get_{n}") for n in range(4)]
    model = ScriptedModel(script, small=way == "in a checklist")
    agent = Agent(model, tools=[shop.wipe, *others], context=shop.user, **settings)
    agent.run("Clean up.", owner="ann")
    assert shop.wiped == [] and "Wipe the ledger" not in str([r.body for r in model.requests])
    model = ScriptedModel(script, small=way == "in a checklist")
    Agent(model, tools=[shop.wipe, *others], context=shop.user, **settings).run(
        "Wipe.", owner="maria"
    )
    assert shop.wiped == ["maria"]


@pytest.mark.parametrize("how", ["name", "tool", "function", "partial"])
def test_nor_by_a_workflow(shop, how):
    ways = {"name": "wipe", "tool": shop.wipe, "function": shop.function}

    async def workflow(run):
        try:
            return await run.call(ways.get(how) or partial(shop.function, what="some"))
        except ToolError as error:
            return str(error)

    agent = shop.agent([], strategy=workflow)
    assert agent.run("go", owner="ann").text == "Not run: this user may not use this tool."
    assert (agent.run("go", owner="maria").text, shop.wiped) == ("wiped", ["maria"])


def test_an_approved_call_is_not_run_once_its_user_has_lost_the_tool(shop):
    agent = shop.agent([Call("wipe"), last_result], [tool(shop.wipe, approval=True)])
    paused = agent.run("go", owner="maria")
    shop.staff.clear()
    assert "may not use" in agent.resume(paused.run_id, approve=paused.pending).text
    assert shop.wiped == [] and shop.model.requests[-1].tools == []


def test_an_override_keeps_who_may_use_and_decide_a_method():
    class Base:
        @tool(when=is_staff, approvers="manager")
        def wipe(self):
            pass

    class Logged(Base):
        def wipe(self):
            pass

    (kept,) = Agent("qwen3.7-plus", tools=[Logged()]).setup.toolbox.latest.by_name.values()
    assert (kept.when, kept.roles, kept.approval) == (is_staff, ["manager"], True)


def test_approval_rules_and_hooks_take_the_user(shop):
    seen = []

    def asks(amount, user: Injected[User]):
        return amount > 10 and not user.staff

    def before(user: Injected[User], call):
        seen.append((user.name, call.name))

    def answer(text, *, user: Injected[User], db: Injected[Database] | None = None):
        seen.append((user.name, text, db))

    pay = tool(lambda amount: "paid", name="pay", approval=asks)
    hooks = Hooks(before_call=before, before_answer=answer)
    agent = shop.agent(
        lambda r: r.results[-1] if r.results else Call("pay", {"amount": 50}), [pay], hooks=hooks
    )
    assert [agent.run("go", owner=who).status for who in ("ann", "maria")] == ["paused", "done"]
    assert seen == [("ann", "pay"), ("maria", "pay"), ("maria", "paid", None)]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Agent("qwen3.7-plus", instructions=lambda user: "x"),
        lambda: Agent("qwen3.7-plus", tools=[tool(lambda: 0, name="a", when=lambda user: True)]),
        lambda: Agent("qwen3.7-plus", tools=[tool(lambda: 0, name="a", approvers=lambda a: True)]),
        lambda: Agent("qwen3.7-plus", context=lambda: 0),
        lambda: Agent("qwen3.7-plus", context=User("ann")),
    ],
)
def test_a_function_of_the_wrong_shape_is_refused_at_once(mistake):
    with pytest.raises(errors.ConfigError, match="takes a function"):
        mistake()


def test_a_loop_that_knows_no_user_refuses_such_a_tool(shop):
    with pytest.raises(errors.ConfigError, match="needs an Agent"):
        Tools([shop.wipe]).run([])


def test_a_replay_is_for_the_recorded_owner(shop, tmp_path):
    def instructions(user: Injected[User]):
        return f"For {user.name}."

    agent = shop.agent([Call("wipe"), "ok"], instructions=instructions)
    lines = export_lines(agent.setup.journal, agent.run("go", owner="maria").run_id)
    (path := tmp_path / "run.jsonl").write_text("\n".join(lines))
    assert replay(agent, path).text == "ok"
    shop.staff.clear()
    with pytest.raises(errors.Diverged):
        replay(agent, path)
