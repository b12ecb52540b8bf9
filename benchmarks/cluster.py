"""What a cluster costs: runs a second, latency over one process, and CPU and bytes for each run.

A run asks a scripted model three times and makes two calls with side effects. Everything shares
this machine's cores, so the CPU for each run says more about a deployment than runs a second do.
Linux only; needs `initdb` and `temporal`, which `bash .ci/cluster.sh` installs.
"""

import argparse
import asyncio
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psycopg

from callwright import Agent, Model
from callwright.cluster import Cluster
from callwright.cluster.local import LocalPostgres, LocalTemporal, Service
from callwright.cluster.queues import Queues
from callwright.testing import Call, Reply, ScriptedServer

PROMPT = "Look the order up, and tell the customer."
AT_ONCE = 50
SIZES = """SELECT pg_total_relation_size('callwright.runs')
    + pg_total_relation_size('callwright.events'), pg_current_wal_lsn() - '0/0'"""


def act(step: int) -> str:
    return os.urandom(500).hex()  # 1 KB that does not compress


def build(model_url: str, journal: object = None) -> Agent:
    return Agent(Model("m", base_url=model_url), tools=[act], journal=journal)


if "BENCHMARK_MODEL" in os.environ:  # A worker is loading this file.
    agent = build(os.environ["BENCHMARK_MODEL"])


def serve_model(pipe, seconds: float) -> None:
    def script(request):
        if len(request.results) < 2:
            return Reply(calls=[Call("act", {"step": len(request.results)})], delay=seconds)
        return Reply("The order has shipped. " * 35, delay=seconds)  # 100 deltas

    with ScriptedServer(script, record=False) as server:
        pipe.send(server.url)
        pipe.recv()


def cpu_seconds(pid: int, *, children: bool = True) -> float:
    try:
        times = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        living = Path(f"/proc/{pid}/task/{pid}/children").read_text().split() if children else []
    except OSError:
        return 0
    own = sum(map(int, times if children else times[:2])) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_seconds(int(child)) for child in living)


async def latency(run, count: int) -> float:
    seconds = []
    for _ in range(count + 1):
        began = time.perf_counter()
        await run()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds[1:])


async def throughput(run, count: int) -> float:
    left = iter(range(count))

    async def caller() -> None:
        for _ in left:
            await run()

    began = time.perf_counter()
    await asyncio.gather(*(caller() for _ in range(AT_ONCE)))
    return count / (time.perf_counter() - began)


def checked(run):
    async def call():
        result = await run()
        assert (result.status, result.usage.steps) == ("done", 3), result
        return result

    return call


async def measure(stack: ExitStack, folder: Path, model_url: str, size: argparse.Namespace) -> None:
    postgres = stack.enter_context(LocalPostgres(folder))
    temporal = stack.enter_context(LocalTemporal(folder))
    db = stack.enter_context(psycopg.connect(postgres.url(), autocommit=True))
    rows = {}
    for name, journal in (("SQLite", folder / "runs.db"), ("Postgres", postgres.url())):
        alone = build(model_url, journal)
        stack.callback(alone.setup.journal.close)
        run = checked(lambda alone=alone: alone.arun(PROMPT))
        rows[f"one process, {name}"] = (
            await latency(run, size.samples),
            await throughput(run, size.runs),
        )

    command = [sys.executable, "-m", "callwright", "worker", f"{__file__}:agent"]
    command += ["--temporal", temporal.address, "--journal", postgres.url()]
    environment, crew = os.environ | {"BENCHMARK_MODEL": model_url}, []

    def totals() -> dict[str, float]:
        stored, logged = db.execute(SIZES).fetchone()
        return {
            "ms of CPU in workers": 1000 * sum(cpu_seconds(w.process.pid) for w in crew),
            "ms of CPU in Postgres": 1000 * cpu_seconds(postgres.process.pid),
            "ms of CPU in Temporal, with its SQLite": 1000 * cpu_seconds(temporal.process.pid),
            "ms of CPU to submit and await": 1000 * cpu_seconds(os.getpid(), children=False),
            "KB of journal, with indexes": stored / 1000,
            "KB of Postgres write-ahead log": float(logged) / 1000,
        }

    async with Cluster(alone, temporal=temporal.address) as cluster:

        @checked
        async def run():
            return await cluster.result(await cluster.submit(PROMPT))

        for name in ("cluster, 1 worker", "cluster, 2 workers"):
            log = folder / f"{name}.log"
            ready = lambda log=log: "Working for" in log.read_text()  # noqa: E731
            crew.append(stack.enter_context(Service(name, command, ready, log, env=environment)))
            await throughput(run, 10)
            waited, before = await latency(run, size.samples), totals()
            rows[name] = waited, await throughput(run, size.runs)
        costs = {name: (total - before[name]) / size.runs for name, total in totals().items()}
        run_id = (await run()).run_id
    queues = await Queues.open(temporal.address, alone.setup.journal)
    workflow = queues.client.get_workflow_handle(queues.workflow_of(run_id))
    await workflow.result()
    history = (await workflow.fetch_history()).events
    costs["KB of Temporal history"] = sum(event.ByteSize() for event in history) / 1000
    costs["journal commits"] = alone.setup.journal.info(run_id).seq

    base_latency, base_rate = rows["one process, SQLite"]
    print(f"{os.cpu_count()} cores; {size.runs} runs, {AT_ONCE} at once; latency is of a lone run")
    print(f"{'':24}{'median ms':>10}{'added ms':>10}{'runs/s':>8}{'ratio':>7}")
    for name, (seconds, rate) in rows.items():
        added = 1000 * (seconds - base_latency)
        print(f"{name:24}{1000 * seconds:10.0f}{added:10.0f}{rate:8.1f}{rate / base_rate:7.2f}")
    print(f"\n{'With two workers':42}{'a run':>7}   a million runs a day")
    for name, cost in costs.items():
        # A million a day is 11.6 a second.
        unit = {"ms": f"{cost / 86.4:.2f} cores", "KB": f"{cost:.1f} GB a day"}
        print(f"{name:42}{cost:7.1f}   {unit.get(name[:2], f'{cost * 1e6 / 86400:.0f} a second')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200, help="for each runs-a-second figure")
    parser.add_argument("--samples", type=int, default=20, help="for each latency figure")
    parser.add_argument("--model-seconds", type=float, default=0, help="for each model reply")
    size = parser.parse_args()
    installed = (Path(__file__).parents[1] / ".cache/external").glob("*/bin")
    os.environ["PATH"] = os.pathsep.join([os.environ["PATH"], *map(str, installed)])
    ours, theirs = multiprocessing.Pipe()
    model = multiprocessing.Process(target=serve_model, args=(theirs, size.model_seconds))
    model.start()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        stack.callback(ours.send, "stop")
        asyncio.run(measure(stack, Path(folder), ours.recv(), size))


if __name__ == "__main__":
    main()
