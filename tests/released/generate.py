"""Freezes a release: writes its journals, its exports and what it makes of them.

Run it once for each release, from the repository's root, with `initdb` and `pg_dump` installed:

    mkdir ../release && git archive RELEASE_COMMIT | tar -x -C ../release
    PYTHONPATH=../release/src:tests python -m released.generate

It writes tests/released/VERSION/, which is never edited afterwards. 0.1.0 is commit e6fadc2.
"""

import asyncio
import json
import multiprocessing
import os
import signal
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
from released import agents, probes

import callwright
from callwright.cluster.local import LocalPostgres
from callwright.replay import replay

THROUGHOUT = ("react", "plan", "reflexion", "workflow", "subagent", "summary", "hidden")
# A run's id is its kind of agent and its story, and also names its conversation.
RUNS = [
    *(f"{kind}-{story}" for kind in THROUGHOUT for story in ("done", "paused", "killed")),
    *("react-recovered", "payer-edited", "payer-denied", "payer-overtaken", "payer-cancelled"),
    *("limited-followed", "context-paused"),
    *("small-paused", "hooks-paused", "search-paused", "reference-paused"),
]


class FatalLog(agents.Log):
    """Kills the process inside two calls that have acted: one repeatable, and one not."""

    FATAL = frozenset({"send bob", "charge cus_7"})

    async def do(self, effect, context):
        receipt = await super().do(effect, context)
        if effect in self.FATAL:
            while not self.FATAL.issubset(self.effects):
                await asyncio.sleep(0.01)
            await asyncio.sleep(0.5)  # For the results of the other calls to be stored.
            os.kill(os.getpid(), signal.SIGKILL)
        return receipt


def start(run_id, log, address):
    kind = run_id.partition("-")[0]
    agent, _ = agents.build(kind, log, address)
    extras = {"files": agents.files_for(kind), "context": agents.context_for(kind)}
    return agent, agent.run(agents.TASK, run_id=run_id, conversation=run_id, **extras)


def play(run_id, log, address):
    kind, story = run_id.split("-")
    if kind == "summary":  # A turn that the summary then stands for.
        agents.build(kind, log, address)[0].run(
            agents.CHAT, run_id=f"{run_id}-before", conversation=run_id
        )
    if story in ("killed", "recovered"):
        spawn = multiprocessing.get_context("spawn")
        child = spawn.Process(target=start, args=(run_id, FatalLog(log.path), address))
        child.start()
        child.join()
        assert child.exitcode == -signal.SIGKILL
        agent, _ = agents.build(kind, log, address)
    else:
        agent, result = start(run_id, log, address)
    match story:
        case "done" | "recovered":
            probes.finish(agent, run_id)
        case "edited":
            agent.resume(run_id, approve={result.pending[0].id: {"to": "乙"}})
        case "denied":
            agent.resume(run_id, deny={result.pending[0].id: "Not this month."})
        case "cancelled":
            agent.cancel(run_id)
        case "overtaken" | "followed":
            agent.run(agents.CHAT, run_id=f"{run_id}-after", conversation=run_id)


def play_all(address, folder):
    """What each run's tools did."""
    folder.mkdir()
    logs = {run_id: agents.Log(folder / run_id) for run_id in RUNS}
    for run_id, log in logs.items():
        play(run_id, log, address)
    return {run_id: log.lines for run_id, log in logs.items()}


def dump_sqlite(address):
    with closing(sqlite3.connect(address)) as db:
        names = ("application_id", "user_version", "journal_mode")
        pragmas = [f"PRAGMA {n} = {db.execute(f'PRAGMA {n}').fetchone()[0]};" for n in names]
        return [*pragmas, *db.iterdump()]


def dump_postgres(url):
    flags = ["--rows-per-insert=1000", "--no-owner", "--schema=callwright", "--dbname", url]
    lines = subprocess.check_output(["pg_dump", *flags], encoding="utf-8").split("\n")
    # Only psql reads the backslash commands, and a newer pg_dump's settings fail on older servers.
    return [line for line in lines if line and not line.startswith(("--", "\\", "SET "))]


def observe(run_id, lines, target, scratch):
    """What the release itself makes of a stored run, each time on a fresh copy."""
    kind = run_id.partition("-")[0]
    context, log = agents.context_for(kind), agents.Log(scratch / f"{run_id}.log")
    log.path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    first, second = (
        probes.restore(target / "sqlite.sql", str(scratch / f"{run_id}.{n}.db")) for n in (1, 2)
    )
    agent, _ = agents.build(kind, log, first)
    return {
        "log": lines,
        "replay": probes.outcome(
            replay(agent, target / f"exports/{run_id}.jsonl", context=context)
        ),
        "next_turn": probes.next_turn(kind, log, second, run_id),
        "resume": probes.finish(agent, run_id, context),
        "log_after": log.lines,
    }


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def generate(target, scratch):
    (target / "exports").mkdir(parents=True)
    note = f"-- Written by Callwright {callwright.__version__}, and never edited."
    address = str(scratch / "runs.db")
    logs = play_all(address, scratch / "sqlite-logs")
    write(target / "sqlite.sql", [note, *dump_sqlite(address)])
    for run_id in RUNS:
        probes.export(address, run_id, target / f"exports/{run_id}.jsonl")
    with LocalPostgres(scratch) as server:
        with psycopg.connect(server.url(), autocommit=True) as db:
            db.execute("CREATE DATABASE runs")
        # The same keys in both, so that one set of answers serves.
        assert play_all(server.url("runs"), scratch / "postgres-logs") == logs
        write(target / "postgres.sql", [note, *dump_postgres(server.url("runs"))])
    answers = ({"run": run_id, **observe(run_id, logs[run_id], target, scratch)} for run_id in RUNS)
    write(target / "answers.jsonl", (json.dumps(each, ensure_ascii=False) for each in answers))


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    if here.parents[1] / "src" in Path(callwright.__file__).resolve().parents:
        raise SystemExit("This is today's code. Put a release's src/ first in PYTHONPATH.")
    with tempfile.TemporaryDirectory() as folder:
        generate(here / callwright.__version__, Path(folder))
