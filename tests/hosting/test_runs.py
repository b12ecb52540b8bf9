import time
from datetime import date, datetime, timedelta

import pytest
from support.journals import journal  # noqa: F401
from support.postgres import postgres, postgres_url  # noqa: F401

from callwright import Agent, Price, Runs, errors, tool
from callwright.testing import Call, Reply, ScriptedModel
from callwright.toolkit import ask_user

CALLS = {"q": Call("ask_user", {"question": "Which?"}), "r": Call("refund"), "w": Call("wire")}


@pytest.fixture
def agent(journal):  # noqa: F811
    """Its prompt's letters are the calls to make."""

    def script(request):
        calls = [CALLS[c] for c in request.messages[0]["content"] if c in CALLS]
        return Reply("ok", () if request.results else calls, usage={"input": 10**6, "output": 0})

    refund = tool(lambda: 0, name="refund", approvers=["manager", "finance"])
    wire = tool(lambda: 0, name="wire", approvers=["finance"])
    model = ScriptedModel(script, price=Price(2, 0), context_window=10**8)
    return Agent(model, tools=[ask_user, refund, wire], journal=journal)


def paged(method, **filters):
    found, page = [], method(limit=2, **filters)
    while True:
        found += page
        if page.next is None:
            return found
        page = method(limit=2, before=page.next, **filters)


def test_lists_are_filtered_and_paged(agent):
    for n, owner in enumerate(["ann", "bo", "ann", "ann", None, "ann"]):
        agent.run(
            f"{n}{'q' * (n == 2)}", owner=owner, metadata={"n": n}, conversation=str(n % 2) + str(n)
        )

    def listed(**filters):
        return [run.metadata["n"] for run in paged(Runs(agent).list, **filters)]

    assert (listed(), listed(owner="ann"), listed(owner="")) == (
        [5, 4, 3, 2, 1, 0],
        [5, 3, 2, 0],
        [4],
    )
    assert listed(status="paused") == listed(conversation="02") == [2]
    assert listed(agent="other") == listed(owner="bo", status="paused") == []


def test_dates_and_totals(agent, monkeypatch):
    first = datetime(2026, 3, 1, 23, 59, 59, 900_000)
    for owner, moment in (
        ("ann", first),
        ("ann", first + timedelta(seconds=0.1)),
        ("bo", first + timedelta(1)),
    ):
        monkeypatch.setattr(time, "time", moment.timestamp)
        agent.run("x", owner=owner)
    runs = Runs(agent)
    for day in (
        date(2026, 3, 2),
        "2026-03-02",
        datetime(2026, 3, 2),
        datetime(2026, 3, 2).timestamp(),
    ):
        assert (len(runs.list(since=day)), len(runs.list(until=day))) == (2, 1)

    def costs(by, **filters):
        return {key: usage.cost for key, usage in runs.usage(by, **filters).items()}

    assert costs("owner") == {"ann": 4, "bo": 2} and costs("owner", since="2026-03-02") == {
        "ann": 2,
        "bo": 2,
    }
    assert sum(costs("conversation", owner="ann").values()) == 4
    with pytest.raises(errors.ConfigError, match="owner="):
        costs("conversation")
    assert costs("day") == {"2026-03-01": 2, "2026-03-02": 4}
    assert (
        runs.usage().steps,
        runs.usage(owner="bo").input_tokens,
        runs.usage(owner="x").steps,
    ) == (3, 10**6, 0)
    Agent(ScriptedModel(["free?"]), journal=agent.setup.journal).run("x", owner="bo")
    assert costs("owner") == {"ann": 4, "bo": None} and runs.usage().cost is None


def test_pending_calls_are_paged_within_a_run_and_go_when_decided(agent):
    runs = Runs(agent)
    old, new = agent.run("qrw", owner="ann", metadata={"t": 1}), agent.run("wr", owner="bo")

    def listed(**filters):
        found = [f"{call.owner} {call.name}" for call in paged(runs.pending, **filters)]
        assert found == sorted(found, key=lambda each: each.startswith("ann"))
        return sorted(found)

    assert len(listed()) == len(set(listed())) == 5
    assert listed(owner="bo") == ["bo refund", "bo wire"]
    assert listed(roles="manager") == ["ann refund", "bo refund"]
    assert (
        len(listed(roles=["manager", "finance"])) == 4
        and listed(roles=[]) == listed(agent="x") == []
    )
    (call,) = runs.pending(owner="ann", roles="manager")
    assert (call.run_id, call.agent, call.metadata) == (old.run_id, "agent", {"t": 1})
    agent.resume(call.run_id, approve=[call], by="maria", roles="manager")
    agent.cancel(new.run_id)
    assert listed() == ["ann ask_user", "ann wire"]
    runs.delete(old.run_id)
    assert listed() == agent.setup.journal.waiting() == []


def test_another_owners_run_does_not_exist(agent):
    runs, run_id = Runs(agent), agent.run("x", owner="ann").run_id
    for method in (runs.get, runs.delete):
        with pytest.raises(errors.RunNotFound):
            method(run_id, owner="bo")
    assert (runs.get(run_id, owner="ann").text, runs.get(run_id).events[-1].type) == (
        "ok",
        "RunEnded",
    )


@pytest.mark.parametrize(
    "filters",
    [{"status": "waiting"}, {"since": "March"}, {"limit": 0}, {"before": "x"}, {"owner": 7}],
)
def test_a_bad_filter_is_refused(filters):
    with pytest.raises(errors.ConfigError):
        Runs(":memory:").list(**filters)
