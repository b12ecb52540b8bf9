"""What may happen next: a request to a run, made in one of several manners.

To add a feature, add a function under @move or @manner. `checks` is run after each.
"""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass

import anyio
import pytest
from guarantee import agents
from guarantee.simulation import Process, process
from guarantee.tools import FILE_TOOLS
from guarantee.world import Job, User

from callwright import Caller, errors, events
from callwright.agent import control
from callwright.record.decisions import gather
from callwright.record.state import State

MOVES, MANNERS = {}, {}
EDITED = 37


def move(weight):
    return lambda function: MOVES.setdefault(function, weight) and function


def manner(weight):
    return lambda function: MANNERS.setdefault(function, weight) and function


def pick(world, weighted):
    return world.chance.choices(list(weighted), list(weighted.values()))[0]


def state_of(world, job):
    with suppress(errors.RunNotFound):
        return State([world.journal.read(job.id)])


@dataclass
class Request:
    """A start or, with `answers`, a resume."""

    world: object
    job: Job
    answers: dict | None = None
    code: str | None = None

    def __post_init__(self):
        self.agent = agents.build(self.world, self.world.cast, self.code or self.job.code)

    def _made(self, start, resume, **changes):
        settings = {"context": self.job.users[-1]} | changes
        if self.answers is not None:
            return resume(self.job.id, **self.answers, **settings)
        prompt = settings.pop("prompt", self.job.task.id)
        settings = {"owner": self.job.owner} | settings
        return start(prompt, run_id=self.job.id, conversation="talk", **settings)

    def run(self, **changes):
        return self._made(self.agent.arun, self.agent.aresume, **changes)

    def stream(self):
        return self._made(self.agent.astream, self.agent.astream_resume)

    def play(self, how=None):
        """The result, or None if the caller got none."""
        how = how or pick(self.world, MANNERS)
        self.world.story.append(f"  {self.job.id} {how.__name__} {self.answers or ''}")
        self.world.counts[how.__name__] += 1
        try:
            return Process(self.world.chance).play(how(self))
        except errors.Diverged:
            assert self.job.met_changed_code, "Diverged, though the code is as it was."

    def refused(self, error, **changes):
        before = self.world.journal.read(self.job.id), len(self.world.log)
        with pytest.raises(error):
            Process(self.world.chance).play(self.run(**changes))
        assert (self.world.journal.read(self.job.id), len(self.world.log)) == before, (
            "It was spent."
        )

    def soon(self, alarm):
        process().alarms[self.world.chance.randint(1, self.world.chance.choice([4, 20, 60]))] = (
            alarm
        )


@manner(10)
async def plainly(request):
    result = await request.run()
    assert result.pending or result.status != "paused", "It pauses with nothing to wait for."
    limbo = [c for c in state_of(request.world, request.job).calls.values() if c.unattended]
    if any(call.name in FILE_TOOLS for call in result.pending):
        limbo = [call for call in limbo if call.name not in FILE_TOOLS]  # It waits for that one.
    assert not limbo or request.job.met_changed_code, f"{limbo[0]} neither ran nor waits."
    return result


@manner(5)
async def crashing(request):
    request.soon(process().die)
    return await request.run()


def _cancelling(request, cancel):
    def alarm():
        request.job.may_be_cancelled = True
        cancel()

    request.soon(alarm)


def _check_not_adrift(request, before):
    state = state_of(request.world, request.job)
    wrote = state and state.seq != (before and before.seq)
    assert not wrote or state.end, "A cancelled run is left as if it had crashed."


@manner(2)
async def cancelled_task(request):
    before, task = state_of(request.world, request.job), asyncio.create_task(request.run())
    _cancelling(request, task.cancel)
    await asyncio.wait([task])
    if not task.cancelled():
        return task.result()
    return request.job.met_changed_code or _check_not_adrift(request, before)


@manner(1)
async def cancelled_scope(request):
    before = state_of(request.world, request.job)
    with anyio.CancelScope() as scope:
        _cancelling(request, scope.cancel)
        return await request.run()
    return request.job.met_changed_code or _check_not_adrift(request, before)


@manner(1)
async def cancelled_from_outside(request):
    async def cancel():
        process().disturbed = True
        with suppress(errors.RunNotFound, errors.RunBusy):
            await request.agent.acancel(request.job.id)

    _cancelling(request, lambda: process().create_task(cancel()))
    with suppress(errors.Superseded):
        return await request.run()


@manner(1)
async def leaving_the_stream(request):
    last = request.world.chance.randint(1, 15)
    async with aclosing(request.stream()) as stream:
        async for _ in stream:
            if not (last := last - 1):
                request.job.may_be_cancelled = True
                break


@manner(3)
async def leaving_to_get_approval(request):
    stream = request.stream()
    async for event in stream:
        if isinstance(event, events.ApprovalNeeded):
            if request.world.chance.random() < 0.3:
                process().shut_down()
            await stream.aclose()


@manner(3)
async def answered_meanwhile(request):
    """As at a server, where a person decides while the run's other calls are at work."""
    world, job, setup = request.world, request.job, request.agent.setup
    if request.answers is not None:
        return await request.run()
    about = {"run_id": job.id, "conversation": "talk", "context": job.users[-1]}
    driver, taking = await control.start(setup, job.task.id, owner=job.owner, **about), []

    async def decide(asked):
        for verdict in world.chance.choice([["approve"], ["edit"], ["deny"], ["approve", "deny"]]):
            before, job.shown[asked.id] = job.answers.copy(), world.move
            if asked.question and asked.id in before:
                return
            given = answer(job, [asked.pending()], [verdict])
            by = Caller(given.pop("by"), given.pop("roles"))
            if not await driver.take(gather(**given, by=by)):
                job.answers.pop(asked.id)
                job.answers |= {asked.id: before[asked.id]} if asked.id in before else {}
                return
            world.counts["taken"] += 1

    def hear(event):
        if isinstance(event, events.ApprovalNeeded) and not taking:
            taking.append(asyncio.create_task(decide(event)))

    result = await driver.run(hear)
    await asyncio.gather(*taking)
    if driver.taken:
        assert result.reason == "suspended" or result.status == "stopped", "A decision was lost."
        return await request.agent.aresume(job.id, context=job.users[-1])
    return result


@manner(1)
async def twice_at_once(request):
    for outcome in await asyncio.gather(request.run(), request.run(), return_exceptions=True):
        if isinstance(outcome, Exception) and not isinstance(outcome, errors.RunBusy):
            raise outcome


def _some(world, wanted):
    found = [(job, state) for job in world.jobs if (state := state_of(world, job))]
    found = [(job, state) for job, state in found if wanted(state)]
    return world.chance.choice(found) if found else (None, None)


def answer(job, calls, verdicts):
    """The arguments of `resume`, for whoever decides the first call. `job` notes them."""
    answers = {"approve": {}, "deny": [], "results": {}} | _decider(job, calls[:1])
    for call, verdict in zip(calls, verdicts, strict=False):
        if call.approvers != calls[0].approvers:
            continue
        if verdict == "deny":
            answers["deny"].append(call.id)
        elif call.kind == "question":
            answers["results"][call.id] = f"<A {call.id}>"
        elif verdict == "result":
            answers["results"][call.id] = "seen to"
        else:
            is_edit = verdict == "edit" and call.name != "save_memory"
            edit = call.arguments | {"n": EDITED} if is_edit else None
            answers["approve"][call.id] = edit
        approved = (answers["approve"].get(call.id) or call.arguments).get("n", 1)
        job.answers[call.id] = call.id in answers["approve"], approved
    return answers


def _decider(job, calls):
    managed = any(call.approvers for call in calls)
    return {"by": "maria", "roles": ["manager"]} if managed else {"by": job.owner, "roles": []}


def _random_answers(world, job, state):
    chance = world.chance
    calls = chance.sample(state.pending, chance.randint(1, len(state.pending)))
    verdicts = ["deny", "result"] + ["approve", "approve", "approve", "edit"] * (not state.final)
    return answer(job, calls, chance.choices(verdicts, k=len(calls)))


@move(3)
def new_turn(world):
    turn = f"t{len(world.jobs)}"
    owner = world.chance.choice(["ann", "ann", "ann", "bo"])
    job = Job(turn, agents.random_task(world, world.cast, turn), [User(owner)], owner)
    world.jobs.append(job)
    Request(world, job).play()


@move(10)
def decide(world):
    job, state = _some(world, lambda state: state.pending)
    if job:
        Request(world, job, _random_answers(world, job, state)).play()


@move(4)
def resume(world):
    if job := _some(world, lambda state: not state.end)[0]:
        Request(world, job, {}).play()


@move(2)
def redeliver(world):
    Request(world, world.chance.choice(world.jobs)).play()


@move(1)
def redeliver_another_prompt(world):
    if job := _some(world, bool)[0]:
        prompt = [{"role": "system", "content": "Shout."}, {"role": "user", "content": job.task.id}]
        Request(world, job).refused(errors.RunError, prompt=prompt)


@move(1)
def use_anothers_id(world):
    if job := _some(world, bool)[0]:
        Request(world, job).refused(errors.RunError, owner="eve")


@move(3)
def decide_out_of_turn(world):
    job, state = _some(world, lambda state: state.pending)
    if job:
        call = world.chance.choice(state.pending)
        answers = {world.chance.choice(["approve", "deny", "results"]): {call.id: None}}
        refusals = {("eve", "clerk"): errors.RunNotFound, ("maria", "manager"): errors.RunNotFound}
        if call.approvers:
            del refusals["maria", "manager"]
            refusals |= {(job.owner, "manager"): errors.NotAllowed, (None,): errors.NotAllowed}
        for (by, *roles), error in refusals.items():
            Request(world, job, answers).refused(error, by=by, roles=roles)


@move(2)
def rewrite_the_file(world):
    world.write("somebody")


@move(1)
def look_at_what_waits(world):
    job, _ = _some(world, lambda state: state.pending and state.end and not state.final)
    if job and (result := Request(world, job, {}).play(plainly)):
        later = world.journal.runs(limit=1, owner=job.owner)[0]
        for call in result.pending:
            assert (later.title in call.note) == (later.id != job.id), "Later turns are not shown."


@move(1)
def cancel(world):
    if job := _some(world, lambda state: not state.final)[0]:
        job.may_be_cancelled = True
        Process(world.chance).play(Request(world, job).agent.acancel(job.id))
        assert state_of(world, job).final


@move(1)
def bad_edit(world):
    job, state = _some(world, lambda state: state.pending and not state.final)
    if job and not job.met_changed_code:
        call = world.chance.choice(state.pending)
        edit = {call.id: call.arguments | {"n": "lots"}}
        Request(world, job, {"approve": edit} | _decider(job, [call])).refused(errors.ConfigError)


@move(1)
def approve_as_another(world):
    job, state = _some(world, lambda state: state.pending and not state.final)
    if job:
        other = User(f"boss {len(job.users)}")
        answers = {"deny": state.pending[:1]} | _decider(job, state.pending[:1])
        Request(world, job, answers).refused(errors.RunError, context=other)


@move(1)
def change_the_context(world):
    job, state = _some(world, lambda state: state.pending and not state.final)
    if job and not job.met_changed_code:
        job.users.append(User(f"boss {len(job.users)}"))
        answers = _random_answers(world, job, state) | {"change_context": True}
        Request(world, job, answers).play(plainly)


@move(2)
def change_the_code(world):
    job, state = _some(world, lambda state: not state.final)
    if job:
        code, job.met_changed_code = world.chance.choice(agents.CHANGES), True
        answers = _random_answers(world, job, state) if state.pending else {}
        if Request(world, job, answers, code).play(plainly):
            job.code = code


def see_to_the_end(world, job):
    """With every question answered, the run ends."""
    for _ in range(200):
        if (state := state_of(world, job)) is None or state.final:
            return
        world.move += 1
        job.shown = dict.fromkeys((call.id for call in state.pending), world.move - 1) | job.shown
        verdicts = ["deny" if call.outcome_unknown else "approve" for call in state.pending]
        if not Request(world, job, answer(job, state.pending, verdicts)).play(plainly):
            job.may_be_cancelled = True  # The code that it needs is gone.
            Process(world.chance).play(Request(world, job).agent.acancel(job.id))
    raise AssertionError("It keeps pausing.")
