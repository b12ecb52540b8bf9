"""Every test that takes `address` runs on SQLite and on Postgres."""

from contextlib import closing

import pytest

from callwright.journal import open_journal
from support.processes import Nursery
from support.scenarios import Effects


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.cluster)])
def address(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return str(tmp_path / "runs.db")


@pytest.fixture(params=["memory", "sqlite", pytest.param("postgres", marks=pytest.mark.cluster)])
def journal(request, tmp_path):
    local = {"memory": ":memory:", "sqlite": tmp_path / "runs.db"}.get(request.param)
    journal = open_journal(local or request.getfixturevalue("postgres_url"))
    yield journal
    journal.close()


@pytest.fixture(scope="session")
def processes():
    with closing(Nursery()) as warm:
        yield warm


@pytest.fixture
def effects(tmp_path):
    return Effects(tmp_path / "effects.log")
