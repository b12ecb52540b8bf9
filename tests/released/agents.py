"""The agents behind the stored runs. A release and today's code both run this file.

Replay compares their instructions, tools and questions with the record word for word. So add to
them freely, but change none that a stored run uses.
"""

import asyncio
import re
from dataclasses import dataclass
from pathlib import Path

from callwright import (
    Agent,
    Hooks,
    Injected,
    Limits,
    Reflexion,
    ToolContext,
    ToolError,
    ToolSearch,
    tool,
)
from callwright.testing import Call, Reply, ScriptedModel

TASK = "Write to ann and bob, charge cus_7, then pay 甲."
# Turns that follow the task in its conversation.
# A context window in which a new turn sets off no compaction.
ROOMY = 8000
CHAT = "Thanks. What is left?"
READ = "Read again: "
HANDBOOK = "\n\n".join(
    [*(f"Rule {n}: keep the receipt of each order for {n} weeks." for n in range(1, 31)), "Zebra."]
)


@dataclass(frozen=True)
class Clerk:
    name: str


class Log:
    """The tools' own account of what they did: a line for each attempt, with its key."""

    def __init__(self, path):
        self.path = Path(path)

    async def do(self, effect, context):
        with self.path.open("a", encoding="utf-8") as file:
            file.write(f"{effect}\t{context.idempotency_key}\n")
        return f"<{effect}>"

    @property
    def lines(self):
        return sorted(self.path.read_text("utf-8").splitlines()) if self.path.exists() else []

    @property
    def effects(self):
        return [line.partition("\t")[0] for line in self.lines]


def _tools(log):
    async def send(to: str, context: ToolContext) -> str:
        """Write."""
        return await log.do(f"send {to}", context)

    @tool(repeatable=True)
    async def charge(to: str, context: ToolContext) -> str:
        """Charge."""
        return await log.do(f"charge {to}", context)

    @tool(approval=True)
    async def pay(to: str, context: ToolContext) -> str:
        """Pay."""
        return await log.do(f"pay {to}", context)

    @tool(approval=True)
    async def sign(to: str, clerk: Injected[Clerk], context: ToolContext) -> str:
        """Sign."""
        return await log.do(f"sign {to} as {clerk.name}", context)

    return send, charge, pay, sign


@tool(repeatable=True)
def people() -> list[str]:
    """List."""
    return ["ann", "bob"]


@tool(repeatable=True)
def page(number: int) -> str:
    """Read."""
    return f"Page {number} opens. " + "Nothing is due. " * 22 + f"Page {number} closes."


@tool(repeatable=True)
def ledger() -> dict:
    """Read."""
    return {"rows": [{"to": f"payee {n}"} for n in range(40)], "due": "甲"}


ANN, BOB = Call("send", {"to": "ann"}), Call("send", {"to": "bob"})
CHARGE, PAY = Call("charge", {"to": "cus_7"}), Call("pay", {"to": "甲"})
PLAN = [
    {"id": "who", "tool": "people"},
    {"id": "tell", "tool": "send", "for_each": "{{who}}", "arguments": {"to": "{{item}}"}},
    {"id": "bill", "tool": "charge", "arguments": {"to": "cus_7"}},
    {"id": "settle", "tool": "pay", "arguments": {"to": "甲"}, "after": ["tell", "bill"]},
]


def _receipts(request):
    """An answer that shows which results reached the model, however Callwright words them."""
    seen = re.findall(r"<(?:send|charge|pay|sign) [^<>]+>", str(request.messages))
    return " ".join(["Done.", *sorted(set(seen))])


def _later_turn(request):
    asked = next(m["content"] for m in reversed(request.messages) if m["role"] == "user")
    if asked.startswith(CHAT):
        return "Nothing is left."
    if not asked.startswith(READ):
        return None
    if request.messages[-1]["role"] == "tool":
        return request.results[-1]
    name, _, query = asked.removeprefix(READ).partition(" ")
    return Call("read_result", {"id": name} | ({"query": query} if query else {}), "call_read")


def _model(*turns, tag="call", answer=_receipts, **settings):
    """It finds its place from its last reply, so it carries on in any process, and after a summary.

    Its calls have fixed ids, so that a call made after a resume has a key that can be foretold.
    """
    replies = [
        Reply(
            "".join(part for part in turn if isinstance(part, str)),
            [
                Call(part.name, part.arguments, f"{tag}_{number}_{place}")
                for place, part in enumerate(turn)
                if isinstance(part, Call)
            ],
        )
        for number, turn in enumerate(turns)
    ]
    marks = [reply.calls[0].id if reply.calls else reply.text for reply in replies]

    def script(request):
        if later := _later_turn(request):
            return later
        last = next((m for m in reversed(request.messages) if m["role"] == "assistant"), {})
        mark = last["tool_calls"][0]["id"] if last.get("tool_calls") else last.get("content")
        place = marks.index(mark) + 1 if mark in marks else 0
        may_call = request.body.get("tool_choice") != "none"
        return replies[place] if place < len(replies) and may_call else answer(request)

    return ScriptedModel(script, **settings)


def _small_model():
    """Asks for everything at once, each time."""

    def script(request):
        if later := _later_turn(request):
            return later
        if not request.tools:
            return _receipts(request)
        turn = len(request.results)
        return [Call(c.name, c.arguments, f"call_{turn}_{c.name}") for c in (ANN, PAY)]

    return ScriptedModel(script, small=True)


def _judge(request):
    passed = "A draft." not in request.messages[-1]["content"]
    return Call("final_answer", {"passed": passed, "lesson": "" if passed else "Do it all."}, "v")


async def _workflow(run):
    first = await run.remember("first", lambda: "ann")
    second = await run.ask("Who else, besides ann? Is it bob?")
    sent = [await run.call("send", to=first)]
    sent += await asyncio.gather(run.call("send", to=second), run.call("charge", to="cus_7"))
    return " ".join(["Done.", *sorted([*sent, await run.call("pay", to="甲")])])


@dataclass
class Report:
    paid: bool


def _must_be_paid(report):
    if not report.paid:
        raise ToolError("Pay first.")


def _not_to_bob(call):
    if call.arguments.get("to") == "bob":
        raise ToolError("bob is away.")


def build(kind, log, journal=None, window=None):
    """The agent, and its model. `window` widens the context of those that compact."""
    send, charge, pay, sign = _tools(log)
    work = [[ANN], [BOB, CHARGE], [PAY]]
    settings = {"tools": [send, charge, pay], "instructions": "Be brief."}
    match kind:
        case "react":
            model = _model(*work)
        case "plan":
            model = _model([Call("run_plan", {"steps": PLAN})])
            settings |= {"strategy": "plan", "tools": [people, send, charge, pay]}
        case "reflexion":
            # The second attempt asks for the first one's side effect again.
            model = _model([ANN], ["A draft."], [ANN, BOB, CHARGE], [PAY])
            settings["strategy"] = Reflexion(model=ScriptedModel(_judge, "judge"))
        case "workflow":
            model = ScriptedModel(lambda request: "bob")
            settings["strategy"] = _workflow
        case "subagent":
            inner = Agent(_model(*work[1:], tag="inner"), name="clerk", **settings)
            model = _model([ANN, Call("clerk", {"task": "Write to bob, charge cus_7, pay 甲."})])
            settings["tools"] = [send, inner]
        case "summary":
            musing = "Let me think this over with care. " * 38
            model = _model(
                [musing, ANN], [Call("people")], *work[1:], context_window=window or 1000
            )
            settings["tools"] = [people, send, charge, pay]
            settings["summarizer"] = ScriptedModel(lambda request: "So far: <send ann>.", "brief")
        case "hidden":
            reading = [Call("page", {"number": n}) for n in range(1, 5)]
            model = _model(
                [ANN, *reading], [Call("people")], *work[1:], context_window=window or 800
            )
            settings["tools"] = [page, people, send, charge, pay]
        case "payer":
            model = _model([ANN, PAY])
            settings["tools"] = [send, pay]
        case "limited":
            model = _model([ANN], [BOB])
            settings |= {"tools": [send], "limits": Limits(steps=1)}
        case "context":
            model = _model([Call("sign", {"to": "甲"})])
            settings["tools"] = [sign]
        case "small":
            model = _small_model()
            settings["tools"] = [send, pay]
        case "hooks":
            early, late = (Call("final_answer", {"paid": paid}) for paid in (False, True))
            model = _model([ANN, BOB], [early], [PAY], [late])
            hooks = Hooks(before_call=_not_to_bob, before_answer=_must_be_paid)
            settings |= {"tools": [send, pay], "output": Report, "hooks": hooks}
        case "search":
            model = _model([Call("find_tools", {"query": "sign"})], [Call("sign", {"to": "甲"})])
            settings |= {"tools": [pay, sign], "tool_search": ToolSearch(above=1, offer=1)}
        case "reference":
            due = {"$result": "call_0_0", "query": "due"}
            model = _model([Call("ledger")], [Call("pay", {"to": due})])
            settings |= {"tools": [ledger, pay], "limits": Limits(result_tokens=150)}
    return Agent(model, journal=journal, **settings), model


def context_for(kind):
    return Clerk("li") if kind in ("context", "search") else None


def files_for(kind):
    return [("handbook.txt", HANDBOOK.encode())] if kind == "summary" else []
