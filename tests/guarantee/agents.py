"""Random agents and tasks, with a model that does as its task says and remembers what it reads."""

import asyncio
import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from guarantee import peeking, relaying, remembering, tools

from callwright import Agent, Capability, Limits, Reflexion, ToolError
from callwright.capabilities import Interrupt
from callwright.testing import Call, Failure, Reply, ScriptedModel
from callwright.toolkit import ask_user

STRATEGIES = ("react", "react", "single", "plan", "plan", "reflexion", "workflow", "workflow")
# A guided call takes only values that were given.
_REFS = "Use refs such as a and b, and numbers such as 1 and 2."
_FAILED = re.compile("Make a new plan|The script failed")
CHANGES = ("renamed", "other strategy")
# Three spellings of one number, and another number.
NUMBERS = ({}, {}, {"n": 1}, {"n": 1.0}, {"n": 2})


@dataclass
class Cast:
    name: str
    strategy: str
    steps: int
    tools: list
    helpers: list
    # Whether its model is led through guided steps.
    small: bool
    # The agent that it hands the conversation to. The log counts that one's effects as its own.
    successor: "Cast | None" = None

    @property
    def watched(self):
        own = any(tools.KINDS[name].guarded for name in self.tools)
        return own or any(other and other.watched for other in [*self.helpers, self.successor])


@dataclass
class Task:
    id: str
    cast: Cast
    # Each round's calls, as (tool, arguments).
    rounds: list
    # Whether the calls of a plan's round wait for each other.
    in_order: bool
    # Whether its model takes back an earlier turn's waiting call, and insists on a repeat.
    withdraws: bool
    insists: bool
    turn: str
    # What its agent's successor does afterwards.
    then: "Task | None" = None


def random_cast(chance, name="boss", depth=0):
    count = chance.choice([[0, 0, 1, 2], [0, 0, 0, 1], [0]][depth])
    helpers = [random_cast(chance, f"{name}_{n}", depth + 1) for n in range(count)]
    kinds = chance.choices(list(tools.KINDS), [kind.weight for kind in tools.KINDS.values()], k=3)
    steps = chance.choice([200] * 7 + [2])
    strategy = chance.choice(STRATEGIES)
    cast = Cast(name, strategy, steps, list(dict.fromkeys(kinds)), helpers, chance.random() < 0.15)
    if not (depth or cast.small or strategy in ("single", "reflexion")) and chance.random() < 0.4:
        kinds = [kinds[0], *random_cast(chance, depth=2).tools]
        cast.successor = Cast(
            name, chance.choice(["react", "plan"]), 200, [*{}.fromkeys(kinds)], [], False
        )
    return cast


def random_task(world, cast, turn):
    chance = world.chance

    def random_call():
        if cast.helpers and chance.random() < 0.4:
            helper = chance.choice(cast.helpers)
            return helper.name, {"task": random_task(world, helper, turn).id}
        if chance.random() < 0.08:
            return "ask_user", {"question": f"Which {turn}{chance.choice('ab')}?"}
        return chance.choice(cast.tools), {"ref": turn + chance.choice("aab")} | chance.choice(
            NUMBERS
        )

    def random_round():
        calls = [random_call() for _ in range(chance.choice([1, 1, 2, 3]))]
        return calls + calls[-1:] * (chance.random() < 0.25)

    rounds = [random_round() for _ in range(chance.choice([1, 2, 3][: 3 - cast.name.count("_")]))]
    habits = [chance.random() < 0.4 for _ in "123"]
    task = Task(f"task {len(world.tasks)}", cast, rounds, *habits, turn)
    world.tasks[task.id] = task
    if cast.successor and chance.random() < 0.7:
        task.then = random_task(world, cast.successor, turn)
    return task


def asked_for(world, task):
    """How often the task wants each effect. Trying again wants none of them again."""
    wanted = asked_for(world, task.then) if task.then else Counter()
    for name, arguments in (call for calls in task.rounds for call in calls):
        if "task" in arguments:
            wanted += asked_for(world, world.tasks[arguments["task"]])
        elif "ref" in arguments:
            wanted[task.cast.name, name, arguments["ref"]] += 1
    return wanted


class Warden(Capability):
    """Only the first agent has it."""

    inherited = True

    async def judge_call(self, run, call):
        async def read_list():
            await asyncio.sleep(0.01)
            return [name for name, kind in tools.KINDS.items() if kind.guarded]

        guarded = await run.remember("guarded", read_list)
        return Interrupt("On the list.") if call.name.removesuffix("_v2") in guarded else None


def build(world, cast, code="first", *, second=False):
    suffix = "_v2" * (code == "renamed")
    strategy = cast.strategy
    if code == "other strategy":
        strategy = "react" if strategy == "workflow" else "workflow"
    if world.scripts and strategy in ("plan", "single"):
        strategy = "code"
    elif strategy == "workflow":
        strategy = _workflow(world, cast, suffix)
    elif strategy == "reflexion":
        strategy = Reflexion(lambda answer: "Once more." if answer == "attempt 0" else None)
    reply = _guided_reply if cast.small else _reply
    model = ScriptedModel(_troubled(world, partial(reply, world, cast)), small=cast.small)
    return Agent(
        peeking.slow_to_end(world, model),
        name="second" if second else cast.name,
        handoffs=[cast.name]
        if second
        else [build(world, c, second=True) for c in [cast.successor] if c],
        instructions=_REFS * cast.small,
        tools=[
            *(tools.make(world, cast.name, name, suffix) for name in cast.tools),
            ask_user,
            *peeking.tools(world),
            *(build(world, helper) for helper in cast.helpers),
        ],
        strategy=strategy,
        limits=Limits(steps=cast.steps, repeats=None),
        capabilities=[Warden()] * (cast is world.cast and cast.watched)
        + remembering.capabilities(world),
        journal=world.journal,
        **relaying.settings(world),
    )


def _troubled(world, reply):
    """A provider that now and then limits the rate, or voids a reply whose calls must not run."""
    troubles = Counter()

    def script(request):
        asked = json.dumps(request.body)
        if troubles[asked] > 1 or world.chance.random() > 0.05:
            return reply(request)
        troubles[asked] += 1
        if world.chance.random() < 0.5 and isinstance(voided := reply(request), Reply):
            calls = [replace(call, id=f"void{call.id}") for call in voided.calls]
            return replace(voided, calls=calls, finish="MALFORMED_FUNCTION_CALL")
        return Failure(429, "Please retry in 0.5s.")

    return script


def _workflow(world, cast, suffix):
    async def workflow(run):
        async def step(place, name, arguments):
            await asyncio.sleep(world.chance.choice([0, 0, 0, 0.3]))  # Its own code takes time too.
            try:
                value = await run.call(name + suffix * ("ref" in arguments), **arguments)
            except ToolError:
                return
            world.returned[run.id, run.scope, place] = cast.name, name, arguments, value

        # Equal calls may swap places from one start to the next, so only the latest counts.
        world.returned = {k: v for k, v in world.returned.items() if k[:2] != (run.id, run.scope)}
        for number, calls in enumerate(world.tasks[run.prompt].rounds):
            await asyncio.gather(*(step((number, at), *call) for at, call in enumerate(calls)))
        if world.tasks[run.prompt].then:
            await run.call("transfer_to_second")
        return "finished"

    return workflow


def _reply(world, cast, request):
    messages = request.messages
    _take_in(world, cast, messages)
    start = max(at for at, m in enumerate(messages) if m["content"] in world.tasks)
    task, said = world.tasks[messages[start]["content"]], messages[start:]
    world.notes_out_of_place += [m for m in messages[:start] if "must stop" in str(m["content"])]
    owners = {job.id: job.owner for job in world.jobs}
    seen = {owners[world.tasks[m["content"]].turn] for m in messages if m["content"] in world.tasks}
    world.owners_mixed |= len(seen) > 1
    if cast is not task.cast:
        record = world.journal.read(task.turn)
        if not any(event.type == "HandedOver" for event in record):  # It kept an earlier turn.
            world.counts["kept"] += 1
            return _transfer(world, request, cast.name)
        passed = (at for at, m in enumerate(said) if "You are now second" in str(m["content"]))
        task, said = task.then, said[max(passed, default=0) :]
    lessons = [at for at, m in enumerate(said) if "Once more." in str(m["content"])]
    said = said[lessons[-1] if lessons else 0 :]
    if aside := _aside(world, task, messages, said, request.tools):
        return aside
    if aside := remembering.aside(world, task, messages, said, request.tools):
        return aside
    citation = remembering.citation(world, cast, said)
    said = [m for m in said if not _call_id(m).startswith("aside")]
    planning = not {"run_plan", "run_code"}.isdisjoint(request.tools)
    done = _plans_done(said) if planning else sum(m["role"] == "assistant" for m in said)
    delay = world.chance.choice([0, 0, 0.05])
    if done >= len(task.rounds) and task.then:
        return _transfer(world, request, "second")
    if done >= len(task.rounds) or not request.tools or request.body.get("tool_choice") == "none":
        return Reply(f"attempt {len(lessons)}{citation}", delay=delay)
    calls = [("run_plan", _plan(task, done))] if planning else task.rounds[done]
    if "run_code" in request.tools:
        calls = [("run_code", {"code": _script(world, task, done, str(said[-1:]))})]
    calls = [Call(*call, world.next_id()) for call in calls]
    plain = Reply(calls=[*peeking.call(world, request, task, done), *calls], delay=delay)
    return relaying.reply(world, request, plain)


def _transfer(world, request, name):
    stopped = not request.tools or request.body.get("tool_choice") == "none"
    return "attempt" if stopped else Call(f"transfer_to_{name}", {}, f"aside{world.next_id()}")


def _guided_reply(world, cast, request):
    """A checklist of the task's calls, each with its arguments as its purpose."""
    said, last = "\n".join(m["content"] for m in request.messages), request.messages[-1]["content"]
    if "grammar" in request.body and "Wanted" in request.body["grammar"]:
        task = world.tasks[re.findall(r"equest: (task \d+)", said)[-1]]
        calls = [call for calls in task.rounds for call in calls]
        lines = (f"{name}: {json.dumps(arguments)}" for name, arguments in calls)
        return "\n".join([f"Wanted: {', '.join(name for name, _ in calls)}", *lines])
    if offered := [each["function"]["name"] for each in request.body.get("tools", ())]:
        world.counts["outright"] += 1
        task = world.tasks[re.findall(r"task \d+", last)[-1]]
        calls = dict.fromkeys((name, json.dumps(a)) for calls in task.rounds for name, a in calls)
        return Reply(calls=[Call(*call) for call in calls if call[0] in offered])
    if "response_format" in request.body:
        return (re.findall(r"(?m)^\w+: (\{.*\})$", last) or ["{}"])[-1]
    return f"attempt {said.count('Once more.')}"


def _call_id(message):
    return message.get("tool_call_id") or (message.get("tool_calls") or [{"id": ""}])[0]["id"]


def _aside(world, task, messages, said, offered):
    """A call that is no part of the task's rounds. There are never two in a row."""
    last, id_ = said[-1], f"aside{world.next_id()}"
    if task.withdraws and last["content"] == task.id and "withdraw_call" in offered:
        waiting = re.findall(
            r'withdraw_call\(id="(\w+)"', " ".join(str(m["content"]) for m in messages)
        )
        return waiting and Call("withdraw_call", {"id": world.chance.choice(waiting)}, id_)
    hint = re.search(r'call_again\(id="(\w+)".*\n<R', str(last["content"]))
    if task.insists and hint and "call_again" in offered:
        world.insisted.add(id_)
        return Call("call_again", {"id": hint[1]}, id_)
    return None


def _plans_done(said):
    """A plan or a script that fails is made once more, as it was."""
    done, retried = 0, False
    for message in said:
        if message["role"] == "tool":
            retried = bool(_FAILED.search(message["content"])) and not retried
            done += not retried
    return done


def _plan(task, number):
    steps = []
    for (name, arguments), equal in groupby(task.rounds[number]):
        step = {"id": f"s{len(steps)}", "tool": name, "arguments": arguments}
        if (rows := len(list(equal))) > 1:
            step["for_each"] = list(range(rows))
        steps.append(step | ({"after": [steps[-1]["id"]]} if steps and task.in_order else {}))
    return {"steps": steps}


def _script(world, task, number, last_said):
    """It prints each result after its call. Its first version may end with a slip."""
    calls = [f"{name}(**{arguments!r})" for name, arguments in task.rounds[number]]
    results = ", ".join(calls)
    results = f"[{results}]" if task.in_order else f"await asyncio.gather({results})"
    slips = not _FAILED.search(last_said) and world.chance.random() < 0.3
    return "\n".join(
        [
            f"import asyncio, json\nasked = {task.rounds[number]!r}",
            f"for call, result in zip(asked, {results}):",
            "    print('row', json.dumps([*call, result]))",
            "asked[99]" * slips,
        ]
    )


def _take_in(world, cast, messages):
    calls = {call["id"]: call["function"] for m in messages for call in m.get("tool_calls") or ()}
    for message in messages:
        if message["role"] == "tool":
            id_, call = message["tool_call_id"], relaying.meant(calls[message["tool_call_id"]])
            told = cast.name, id_, call["name"], call["arguments"], message["content"]
            world.told.setdefault(told, len(world.log))
