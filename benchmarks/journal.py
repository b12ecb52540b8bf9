"""How the SQLite journal grows with a run, and how opening a run depends on the others.

python benchmarks/journal.py [--runs 100000] [--steps 1000]
"""

import argparse
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from callwright import Agent, Limits
from callwright.journal import open_journal
from callwright.record import history
from callwright.testing import Call, ScriptedModel

FEW_RUNS = 100
SAMPLES = 300


def save(number: int) -> str:
    """A tool with a side effect, so that each call waits for the disk."""
    return f"saved {number:06} " * 10


async def save_many(run):
    for number in range(int(run.prompt)):
        await run.call(save, number=number)


def record(path, steps, strategy="react"):
    """The CPU seconds that a run of `steps` calls takes, and the bytes that it adds."""
    script = [*(Call("save", {"number": number}) for number in range(steps)), "Done."]
    model = ScriptedModel(script, context_window=10**7)
    agent = Agent(model, tools=[save], strategy=strategy, journal=path, limits=Limits(steps=None))
    journal = agent.setup.journal
    journal.runs()
    journal.close()
    empty, began = path.stat().st_size, time.process_time()
    assert agent.run(str(steps), run_id="run-1", conversation="chat-1").status == "done"
    seconds = time.process_time() - began
    journal.close()
    return seconds, path.stat().st_size - empty


def multiply(path, runs):
    """Copies the first run until there are `runs`, each in a conversation of its own."""
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF")
        own = {"number": "n", "id": "'run-' || n", "conversation": "'chat-' || n"}
        columns = ", ".join(
            own.get(row[1], row[1]) for row in db.execute("PRAGMA table_info(runs)")
        )
        db.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY)")
        db.executemany("INSERT INTO copies VALUES (?)", ((n,) for n in range(2, runs + 1)))
        db.execute(f"INSERT INTO runs SELECT {columns} FROM copies, runs WHERE number = 1")
        db.execute(
            "INSERT INTO events SELECT n, seq, data FROM copies CROSS JOIN events WHERE run = 1"
        )
        db.executescript("PRAGMA journal_mode = WAL")


def open_one(path, run_id):
    """What a resume in a new process does: open the file, and rebuild the run's state."""
    wall, cpu = time.perf_counter(), time.process_time()
    journal = open_journal(path)
    assert history.load(journal, run_id).final
    journal.close()
    return time.perf_counter() - wall, time.process_time() - cpu


def growth(folder, steps):
    sizes = (steps // 10, steps)
    record(folder / "warm.db", 5)
    short, long = (record(folder / f"react-{n}.db", n)[1] / n for n in sizes)
    print(f"Bytes a step in a run of {sizes[0]:,} steps: {short:,.0f}; of {steps:,}: {long:,.0f}")
    print(f"  ratio {long / short:.2f}")
    # A workflow, since the scripted model's own time grows with the history that it checks.
    short, long = (record(folder / f"fixed-{n}.db", n, save_many)[0] * 1e3 / n for n in sizes)
    print(f"CPU a call in a run of {sizes[0]:,} calls: {short:.2f} ms; of {steps:,}: {long:.2f} ms")
    print(f"  ratio {long / short:.2f}")


def opening(folder, runs):
    paths = {count: folder / f"runs-{count}.db" for count in (FEW_RUNS, runs)}
    for count, path in paths.items():
        record(path, 1)
        multiply(path, count)
    chance, times = random.Random(0), {count: [] for count in paths}
    for _ in range(SAMPLES):
        for count, path in paths.items():
            times[count].append(open_one(path, f"run-{chance.randint(1, count)}"))
    print(f"Opening one run among {FEW_RUNS}, and among {runs:,}:")
    for column, clock in enumerate(("wall", "CPU")):
        few, many = (statistics.median(t[column] for t in times[n]) * 1e3 for n in (FEW_RUNS, runs))
        print(f"  {clock} time {few:.2f} ms and {many:.2f} ms, ratio {many / few:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000, help="runs in the large journal")
    parser.add_argument("--steps", type=int, default=1000, help="steps in the long run")
    arguments = parser.parse_args()
    # A tenth of fewer steps may add no page to the file, and so leave nothing to compare.
    if arguments.steps < 100 or arguments.runs < FEW_RUNS:
        parser.error(f"give at least 100 steps and {FEW_RUNS} runs")
    with tempfile.TemporaryDirectory() as folder:
        growth(Path(folder), arguments.steps)
        opening(Path(folder), arguments.runs)


if __name__ == "__main__":
    main()
