"""Listing one owner's runs, and the calls that wait, among few runs and among many.

    python benchmarks/listing.py [--runs 1000000] [--postgres URL]

The Postgres database must be empty. The runs that are listed are real, and the oldest, where a walk
back through the table would find them last. The rest are rows without events, of 5,000 owners.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import closing

from callwright import Agent, Runs, tool
from callwright.journal import open_journal
from callwright.testing import Call, ScriptedModel

FEW, REAL, SAMPLES = 10_000, 200, 60
FILL = """
    INSERT INTO runs (id, agent, conversation, owner, title, created, updated, status, reason, seq,
        lease)
    WITH RECURSIVE numbers (n) AS (SELECT {} UNION ALL SELECT n + 1 FROM numbers WHERE n < {})
    SELECT 'r' || n, 'agent', '', 'owner' || (n - n / 5000 * 5000), 'A title', 1e9 + n, 1e9 + n,
        'done', '', 1, '' FROM numbers"""
LISTS = {
    "An owner's runs": {"owner": "ann"},
    "An owner's paused runs": {"owner": "ann", "status": "paused"},
}
PENDING = {
    "The pending calls": {},
    "An owner's": {"owner": "ann"},
    "A role's": {"roles": "manager"},
}


def record_real_runs(journal):
    def script(request):
        return Call("refund") if int(request.messages[0]["content"]) % 2 else "Done."

    refund = tool(lambda: "Refunded.", name="refund", approvers=["manager"])
    Agent(ScriptedModel(script), tools=[refund], journal=journal).map(
        map(str, range(REAL)), owner="ann"
    )


def fill(journal, first, last):
    with journal._transaction(write=True) as execute:
        execute(FILL.format(first + 1, last), ())
        if not hasattr(journal, "path"):  # As autovacuum would.
            execute("ANALYZE", ())


def milliseconds(method, filters):
    times = []
    for _ in range(SAMPLES):
        began = time.perf_counter()
        assert len(method(limit=50, **filters)) == 50
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def measure(journal):
    runs = Runs(journal)
    cases = ((runs.list, LISTS), (runs.pending, PENDING))
    return {name: milliseconds(method, f) for method, each in cases for name, f in each.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--postgres", metavar="URL")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_journal(options.postgres or f"{folder}/runs.db")) as journal,
    ):
        record_real_runs(journal)
        fill(journal, REAL, FEW)
        few = measure(journal)
        fill(journal, FEW, options.runs)
        many = measure(journal)
    print(
        f"| A page of 50 | ms among {FEW:,} | among {options.runs:,} | Ratio |\n|---|--:|--:|--:|"
    )
    for name in few:
        print(f"| {name} | {few[name]:.2f} | {many[name]:.2f} | {many[name] / few[name]:.2f} |")


if __name__ == "__main__":
    main()
