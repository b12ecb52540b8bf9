"""Tables whose queries run in the test's own process, which saves starting one for each."""

import json

import pytest

from callwright.toolkit import Tables
from callwright.toolkit.tables import process, worker


@pytest.fixture
def in_process(monkeypatch):
    def run(job, timeout, memory_mb):
        job = json.loads(json.dumps(job() | {"memory": memory_mb * 10**6}))
        return json.loads(json.dumps(worker.answer(job)))

    monkeypatch.setattr(process, "run", run)


@pytest.fixture
def tables(in_process, tmp_path):
    return Tables(tmp_path)


def save(tables, text, name="t.csv", encoding="utf-8"):
    path = tables.workspace.root / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))


def rows(tables, sql="SELECT * FROM t", **options):
    return [list(row.values()) for row in tables.query_tables(sql, **options)["rows"]]
