"""A call acts for whoever its run was started for."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest
from pydantic import BaseModel

from callwright import Agent, Injected, errors, tool
from callwright.record.export import export_lines
from callwright.testing import Call, ScriptedModel


@dataclass
class User:
    name: str
    seen: list = field(default_factory=list)


class Admin(User):
    pass


class Model(BaseModel):
    name: str


class Pair(NamedTuple):
    name: str


class Plain:
    def __init__(self, name):
        self.name, self.db, self.log = name, sqlite3.connect(":memory:"), [object()]


class Guarded:
    __slots__ = ("_name",)
    name = property(lambda self: self._name)

    def __init__(self, name):
        self._name = name


def row(name):
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        return db.execute("SELECT ? AS name", [name]).fetchone()


@pytest.fixture
def agent(tmp_path):
    def visit(user: Injected[User | None] = None):
        return user and user.seen.append("visit")

    @tool(approval=True)
    def refund(user: Injected[User | None] = None):
        return user.name if user else "nobody"

    script = [Call("visit"), Call("refund"), lambda request: request.results[-1]]
    return Agent(ScriptedModel(script), tools=[visit, refund], journal=tmp_path / "j")


@pytest.mark.parametrize(
    "make",
    [
        *(User, Pair, Plain, Guarded, str),
        lambda name: Model(name=name),
        lambda name: {"user": name},
        lambda name: Plain({"sub": name}),
        row,
        lambda name: {User: User(name)},
        lambda name: [object(), User(name)],
        lambda name: User(name) if name == "ann" else Admin("ann"),
    ],
)
def test_another_context_is_refused_and_an_equal_one_taken(agent, make):
    paused = agent.run("go", context=make("ann"))
    with pytest.raises(errors.RunError, match=r"context=.*change_context=True"):
        agent.resume(paused.run_id, approve=paused.pending, context=make("boss"))
    done = agent.resume(paused.run_id, approve=paused.pending, context=make("ann"))
    assert done.status == "done" and done.text != "boss"


def test_a_change_that_is_meant_is_taken(agent):
    paused = agent.run("go", context=User("ann"))
    changed = {"context": User("boss"), "change_context": True}
    assert agent.resume(paused.run_id, approve=paused.pending, **changed).text == "boss"


def test_what_the_runs_own_tools_did_to_it_is_no_change_and_it_is_not_stored(agent):
    paused = agent.run("go", context=(user := User("ann-the-secret")))
    assert user.seen and "secret" not in "".join(export_lines(agent.setup.journal, paused.run_id))
    assert agent.resume(paused.run_id, approve=paused.pending, context=[user]).status == "done"


def test_one_that_was_forgotten_can_be_added(agent):
    paused = agent.run("go", context="shop")
    both = ["shop", User("ann")]
    assert agent.resume(paused.run_id, approve=paused.pending, context=both).text == "ann"
