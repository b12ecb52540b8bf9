"""What an open page keeps asking takes the same work however many runs there are."""

from contextlib import closing, contextmanager

import pytest

from callwright.journal import open_journal

RUNS = 20_000
# The owners' runs lie oldest first, where a walk back through the table finds them last.
FILL = f"""
    INSERT INTO runs (id, agent, conversation, owner, title, created, updated, status, reason, seq,
        lease)
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {RUNS})
    SELECT 'r' || n, 'agent',
        CASE WHEN n < 10 THEN 'c' || n WHEN n < 5000 THEN 'long' WHEN n < 12000 THEN ''
            ELSE 'c' || n / 4 END,
        CASE WHEN n < 5 THEN 'few' WHEN n < 10 THEN 'loose' WHEN n < 5000 THEN 'long'
            WHEN n < 12000 THEN 'loose' ELSE 'busy' END,
        'title', 0, 0, CASE WHEN n IN (1, 5, 10, 12000) THEN 'paused' ELSE 'done' END, '', 1, ''
    FROM numbers ORDER BY n"""
ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE relnamespace = 'callwright'::regnamespace"""


@pytest.fixture
def full(address):
    with closing(open_journal(address)) as journal:
        with journal._transaction(write=True) as execute:
            execute(FILL, ())
            if not hasattr(journal, "path"):
                execute("ANALYZE", ())
        yield journal


def work(journal, method, *arguments, **options):
    """Postgres's count of rows read, or SQLite's of instructions, at about 25 to a row."""
    counts, transaction = [], journal._transaction

    @contextmanager
    def counted(**settings):
        with transaction(**settings) as execute:
            if hasattr(journal, "path"):
                journal._db.set_progress_handler(lambda: counts.append(1), 25)
                yield execute
            else:
                counts.append(-execute(ROWS_READ, ()).fetchone()[0])
                yield execute
                counts.append(execute(ROWS_READ, ()).fetchone()[0])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(journal, "_transaction", counted)
        method(*arguments, **options)
    return sum(counts)


def test_an_owners_lists_read_about_a_page(full):
    for owner in ("busy", "few", "long", "loose", "nobody"):
        full.conversations(owner)  # Postgres's first reader clears the rows that writes replaced.
        for before in (None, 15_000):
            assert work(full, full.conversations, owner, before=before) < 300, owner
            for status in ({}, {"status": "done"}, {"status": "paused"}, {"status": "running"}):
                assert work(full, full.runs, owner=owner, before=before, **status) < 300, owner
    assert work(full, full.runs, owner="busy", conversation="c3000") < 300
    assert work(full, full.delete, "r19000") < 300
    # A search reads each of the owner's runs, but only once.
    assert 1000 < work(full, full.conversations, "busy", search="absent") < 2 * RUNS


def test_the_waiting_calls_are_found_without_reading_the_rest(full):
    fill = """
        INSERT INTO waiting SELECT number, owner, 'c', 'c', CASE WHEN number < 5 THEN 'rare'
        ELSE 'manager' END, CASE WHEN number < 3 THEN 1 ELSE 1e12 END FROM runs"""
    with full._transaction(write=True) as execute:
        execute(fill, ())
        if not hasattr(full, "path"):
            execute("ANALYZE", ())
    wanted = [{}, {"owner": "few"}, {"owner": "busy"}, {"role": "rare"}, {"role": "manager"}]
    for filters in [*wanted, {"expired_at": 2.0}, {"before": 500}]:
        assert full.waiting(**filters) and work(full, full.waiting, **filters) < 300, filters
