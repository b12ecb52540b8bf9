"""Listing one owner's runs, and the calls that wait, among few runs and among many.

    python benchmarks/listing.py [--runs 1000000] [--postgres URL URL]

The two Postgres databases must be empty. The runs that are listed are real, and the oldest, where a
walk back through the table would find them last. The rest are rows without events, of 5,000 owners.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack, closing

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


def milliseconds(journals, method, filters):
    """The median for each journal. They take turns, so that a busy machine slows both."""
    times = {Runs(journal): [] for journal in journals}
    for _ in range(SAMPLES):
        for runs, taken in times.items():
            began = time.perf_counter()
            assert len(method(runs, limit=50, **filters)) == 50
            taken.append(time.perf_counter() - began)
    return [1000 * statistics.median(taken) for taken in times.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--postgres", metavar="URL", nargs=2)
    options = parser.parse_args()
    print(f"| A page of 50 | ms among {FEW:,} | among {options.runs:,} | Ratio |")
    print("|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as opened:
        places = options.postgres or [f"{folder}/few.db", f"{folder}/many.db"]
        journals = [opened.enter_context(closing(open_journal(place))) for place in places]
        for journal, size in zip(journals, (FEW, options.runs), strict=True):
            record_real_runs(journal)
            fill(journal, REAL, size)
        for method, cases in ((Runs.list, LISTS), (Runs.pending, PENDING)):
            for name, filters in cases.items():
                few, many = milliseconds(journals, method, filters)
                print(f"| {name} | {few:.2f} | {many:.2f} | {many / few:.2f} |")


if __name__ == "__main__":
    main()
