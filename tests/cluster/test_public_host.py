"""`Host` does the same in one process and on a cluster."""

import asyncio
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

import pytest

from callwright import Agent, Hooks, Host, Injected, errors, events, tool
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import ask_user

MARIA = {"by": "maria", "roles": ["manager"]}


@dataclass
class User:
    name: str


class Desk:
    def __init__(self):
        self.acts, self.heard, self.gate = [], [], asyncio.Event()

    def agent(self, **settings):
        async def act(user: Injected[User]):
            await self.gate.wait()
            self.acts.append(user.name)
            return f"for {user.name}"

        def script(request):
            wanted = next(m["content"] for m in request.messages if m["role"] == "user")
            arguments = {"question": "Which?"} if wanted == "ask_user" else {}
            return request.results[-1] if len(request.results) > 1 else Call(wanted, arguments)

        def instructions(user: Injected[User]):
            return f"Help {user.name}."

        tools = [
            *(act, ask_user, tool(act, name="refund", approvers="manager")),
            tool(act, name="leave", approvers=lambda owner, decider: decider == f"{owner}'s boss"),
        ]
        billing = Agent(ScriptedModel(script), name="billing", tools=tools)
        return Agent(
            ScriptedModel(lambda request: Call("transfer_to_billing")),
            instructions=instructions,
            handoffs=[billing],
            context=User,
            hooks=Hooks(on_pending=self.heard.append),
            **settings,
        )


@pytest.fixture(params=["here", pytest.param("workers", marks=pytest.mark.cluster)])
def hosted(request, tmp_path):
    @asynccontextmanager
    async def here(agent):
        async with Host(agent, journal=tmp_path / "runs.db") as host:
            yield host

    @asynccontextmanager
    async def on_workers(agent):
        from callwright.cluster import Worker

        worker = Worker(agent, **where)
        working = asyncio.create_task(worker.run())
        async with Host(agent, **where) as host:
            yield host
        worker.stop()
        await working

    if request.param == "here":
        return here
    fixture = request.getfixturevalue
    where = {"journal": fixture("postgres_url"), "temporal": fixture("temporal").address}
    return on_workers


async def refused(error, attempt):
    with pytest.raises(error):
        await attempt


def test_runs_outlive_their_followers_and_are_decided_by_the_right_people(hosted):
    desk = Desk()

    async def scene():
        async with hosted(desk.agent()) as host:
            run_id = await host.start("act", owner="ann", metadata={"n": 1})
            async with aclosing(host.follow(run_id, owner="ann")) as stream:
                async for event in stream:
                    if isinstance(event, events.CallStarted) and event.name == "act":
                        break
            desk.gate.set()
            *_, end = [each async for each in host.follow(run_id, after=event.seq)]
            assert (end.result.text, end.result.agent) == ("for ann", "billing")

            ids = {
                name: await host.start(name, owner="bo") for name in ("refund", "leave", "ask_user")
            }
            calls = {name: (await host.result(id_)).pending for name, id_ in ids.items()}
            assert sorted(call.name for call in desk.heard) == sorted(ids)
            assert [call.name for call in await host.inbox(**MARIA)] == ["refund"]
            assert [call.name for call in await host.inbox("bo's boss")] == ["leave"]
            assert await host.inbox("bo", "manager") == await host.inbox("ann") == []

            refund, approve = ids["refund"], {"approve": calls["refund"]}
            await refused(
                errors.NotAllowed, host.decide(refund, **approve, by="bo", roles="manager")
            )
            await refused(errors.RunNotFound, host.decide(refund, **approve, by="ann"))
            await refused(errors.RunNotFound, host.decide(refund, **MARIA))
            await refused(errors.RunNotFound, host.result(refund, owner="maria"))
            await refused(errors.RunNotFound, host.cancel(refund, owner="ann"))
            await refused(errors.RunNotFound, anext(host.follow(refund, owner="ann")))
            for _ in range(2):
                await host.decide(refund, **approve, **MARIA)
            await host.decide(ids["ask_user"], results={calls["ask_user"][0]: "This."}, by="bo")
            await host.cancel(ids["leave"], owner="bo")
            await refused(
                errors.RunError, host.decide(ids["leave"], approve=calls["leave"], by="bo's boss")
            )
            assert [(await host.result(id_)).text for id_ in ids.values()] == [
                "for bo",
                "",
                "This.",
            ]
            assert desk.acts == ["ann", "bo"] and host.runs.get(run_id).metadata == {"n": 1}

    asyncio.run(scene())


def test_an_approval_that_does_not_come_ends_its_run(hosted):
    async def scene():
        async with hosted(Desk().agent(approval_timeout=0.2)) as host:
            run_id = await host.start("refund", owner="ann")
            while (result := await host.result(run_id)).status == "paused":
                await asyncio.sleep(0.05)
            assert (result.reason, await host.inbox(**MARIA)) == ("expired", [])

    asyncio.run(scene())


def test_a_signed_in_user_cannot_decide_a_run_that_has_no_owner():
    async def scene():
        host = Host(Desk().agent(), journal=":memory:")
        paused = await host.result(await host.start("ask_user"))
        await refused(errors.RunNotFound, host.decide(paused.run_id, deny=paused.pending, by="eve"))
        await host.close()

    asyncio.run(scene())
