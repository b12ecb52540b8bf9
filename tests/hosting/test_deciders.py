"""People who decide through a `Host`: two at once, and those whom the application does not know."""

import asyncio

import pytest
from support.agents import last_result
from support.journals import journal  # noqa: F401
from support.postgres import postgres, postgres_url  # noqa: F401

from callwright import Agent, Host, errors, tool
from callwright.testing import Call, ScriptedModel


def refunding(refunded, **settings):
    def script(request):
        return last_result(request) if request.results else Call("refund")

    refund = tool(lambda: refunded.append(1) or "Refunded.", name="refund", **settings)
    return Agent(ScriptedModel(script), tools=[refund])


def test_a_denial_that_follows_an_approval_is_either_obeyed_or_refused(journal):  # noqa: F811
    refunded, outcomes = [], set()

    async def trial(host, turns):
        refunded.clear()
        run_id = await host.start("go", owner="ann")
        (call,) = (await host.result(run_id)).pending

        async def deny():
            for _ in range(turns):
                await asyncio.sleep(0)
            await host.decide(run_id, deny={call.id: "No."}, by="bo", roles="manager")

        approving = host.decide(run_id, approve=call, by="maria", roles="manager")
        _, refusal = await asyncio.gather(approving, deny(), return_exceptions=True)
        assert (await host.result(run_id)).status == "done"
        assert (type(refusal), refunded) in ((type(None), []), (errors.RunError, [1])), turns
        outcomes.add(type(refusal))

    async def main():
        async with Host(refunding(refunded, approvers=["manager"]), journal=journal) as host:
            for turns in [*range(24), 50, 100, 200, 500, 20_000]:
                await trial(host, turns)

    asyncio.run(main())
    assert len(outcomes) == 2


def test_a_name_that_the_approvers_function_fails_on_is_a_stranger(caplog):
    ranks = {"ann": 1, "maria": 2}
    agent = refunding([], approvers=lambda owner, decider: ranks[decider] > ranks[owner])

    async def main():
        async with Host(agent, journal=":memory:") as host:
            paused = await host.result(await host.start("go", owner="ann"))
            assert [len(await host.inbox(name)) for name in ("maria", "nobody")] == [1, 0]
            with pytest.raises(errors.RunNotFound):
                await host.decide(paused.run_id, approve=paused.pending, by="nobody")
            for after in (-1, "3", None):
                with pytest.raises(errors.ConfigError, match="after="):
                    await anext(host.follow(paused.run_id, after=after))

    asyncio.run(main())
    assert "KeyError('nobody')" in caplog.text
