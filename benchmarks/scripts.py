"""Scripts beside plans and plain calls: one task under each, and what a script itself costs.

    python benchmarks/scripts.py

The models are scripted and answer at once, so this measures the machinery only. It says nothing of
how well a real model writes a plan or a script.
"""

import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from callwright import Agent, Limits, Model
from callwright.testing import Call, ScriptedModel, ScriptedServer
from callwright.toolkit import Email

sys.path.append(str(Path(__file__).resolve().parent.parent / "examples"))

from shop import Shop
from standins import SmtpServer

ORDERS, BATCHES, ROUNDS = 500, 9, 21
LETTER = {"to": "admin@example.com", "subject": "未发货订单", "body": "见附件。"}
WAITING = "orders[?status=='未发货']"
SCRIPT = f"""\
waiting = [order for order in list_orders()["orders"] if order["status"] == "未发货"]
for start in range(0, len(waiting), 20):
    add_to_pdf(waiting[start : start + 20])
send_email(**{LETTER}, attachments=[close_pdf()])
"""


def by_calls():
    """At its best: the orders pass by reference, and all batches go in one reply."""
    batches = (f"{WAITING} | [{20 * n}:{20 * n + 20}]" for n in range(BATCHES))
    return [
        Call("list_orders"),
        Call("sign_in"),
        Call("list_orders", id="listed"),
        [Call("add_to_pdf", {"orders": {"$result": "listed", "query": q}}) for q in batches],
        Call("close_pdf"),
        Call("send_email", LETTER | {"attachments": ["未发货订单.pdf"]}),
    ]


def by_plan():
    each = {"for_each": f"{{{{listed.{WAITING}}}}}", "batch": 20}
    rest = [
        {"id": "added", "tool": "add_to_pdf", "arguments": {"orders": "{{item}}"}, **each},
        {"id": "pdf", "tool": "close_pdf", "after": ["added"]},
        {"id": "mail", "tool": "send_email", "arguments": LETTER | {"attachments": ["{{pdf}}"]}},
    ]
    listed = {"id": "listed", "tool": "list_orders"}
    signed_in = [{"id": "login", "tool": "sign_in"}, listed | {"after": ["login"]}]
    return [Call("run_plan", {"steps": [*first, *rest]}) for first in ([listed], signed_in)]


def by_script():
    return [Call("run_code", {"code": first + SCRIPT}) for first in ("", "sign_in()\n")]


def order_report(strategy, replies):
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        SmtpServer() as smtp,
        ScriptedServer([*replies, "已发送。"]) as server,
    ):
        tools = [shop := Shop(ORDERS, "."), Email(smtp.url, sender=smtp.sender)]
        agent = Agent(Model("m", base_url=server.url), tools=tools, strategy=strategy)
        began = time.perf_counter()
        paused = agent.run("把所有未发货的订单整理成 PDF，发给 admin@example.com")
        usage = agent.resume(paused.run_id, approve=paused.pending).usage
        seconds = time.perf_counter() - began
        assert len(smtp.messages) == 1 and len(shop._rows) == len(set(shop._rows)) == ORDERS // 3
        return usage, seconds


def look_up(number: int) -> int:
    return number


def cpu_seconds():
    """Of this process and its interpreters."""
    own = psutil.Process()
    ticks = (Path(f"/proc/{child.pid}/task").glob("*/schedstat") for child in own.children())
    theirs = sum(int(file.read_text().split()[0]) for files in ticks for file in files)
    return time.process_time() + theirs / 1e9


def cost(strategy, replies, calls):
    """Seconds, and seconds of CPU."""
    model = ScriptedModel([*replies, "Done."], context_window=10**7)
    agent = Agent(model, tools=[look_up], strategy=strategy, limits=Limits(steps=None))
    used, began = cpu_seconds(), time.perf_counter()
    result = agent.run("Look them up.")
    spent = time.perf_counter() - began, cpu_seconds() - used
    events = agent.setup.journal.read(result.run_id)
    made = [e.outcome for e in events if e.type == "CallFinished" and e.name == "look_up"]
    assert made == ["ok"] * calls
    return spent


def in_a_reply(calls):
    return cost("react", [[Call("look_up", {"number": n}) for n in range(calls)]], calls)


def in_a_workflow(calls):
    async def workflow(run):
        for number in range(calls):
            await run.call(look_up, number=number)

    return cost(workflow, [], calls)


def in_a_script(calls):
    code = f"found = [look_up(n) for n in range({calls})]\nprint(len(found))"
    return cost("code", [Call("run_code", {"code": code})], calls)


def main():
    for strategy, replies in {"react": by_calls, "plan": by_plan, "code": by_script}.items():
        usage, _ = order_report(strategy, replies())
        seconds = statistics.median(order_report(strategy, replies())[1] for _ in range(7))
        tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
        print(f"{strategy}: {usage.steps} requests, {tokens}, {1000 * seconds:.0f} ms")

    added = [in_a_script(1)[0] - in_a_reply(1)[0] for _ in range(ROUNDS)]
    print(f"A warm script adds {1000 * statistics.median(added):.1f} ms")
    ways = in_a_script, in_a_reply, in_a_workflow
    for calls in (25, 250):
        rounds = [[(way(calls + 1)[1] - way(1)[1]) / calls for way in ways] for _ in range(ROUNDS)]
        script, reply, workflow = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"CPU for each of {calls:,} calls: {1e6 * script:.0f} µs in a script, which is "
            f"{script / reply:.2f} times a call in a reply and {script / workflow:.2f} times one "
            "in a workflow"
        )


if __name__ == "__main__":
    main()
