"""A Postgres that the tests start themselves. Import these fixtures in a conftest."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import psycopg
import pytest

__all__ = ["postgres", "postgres_url"]

EXTERNAL = Path(__file__).parents[2] / ".cache/external"


def find_installed_programs():
    """Those of .ci/cluster.sh."""
    for folder in (EXTERNAL / "postgres/bin", EXTERNAL / "temporal/bin"):
        if str(folder) not in os.get_exec_path():
            os.environ["PATH"] += f"{os.pathsep}{folder}"


@cache
def _server():
    """One for the process, however many conftests import the fixtures."""
    from callwright.cluster.local import LocalPostgres

    find_installed_programs()
    folder = Path(tempfile.mkdtemp(prefix="callwright-postgres-"))
    atexit.register(shutil.rmtree, folder)
    with pytest.MonkeyPatch.context() as patch:  # Ours has pgvector, so it goes first.
        patch.setenv("PATH", str(EXTERNAL / "postgres/bin"), prepend=os.pathsep)
        server = LocalPostgres(folder)
    server.start()
    atexit.register(server.stop)
    # Tests crash Postgres but not the machine, and syncing each new database's files is slow.
    with psycopg.connect(server.url(), autocommit=True) as db:
        db.execute("ALTER SYSTEM SET fsync = off")
        db.execute("SELECT pg_reload_conf()")
    return server


@pytest.fixture(scope="session")
def postgres():
    """The server. A test that calls its `stop()` must `start()` it again."""
    return _server()


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    name = f"test_{os.urandom(6).hex()}"
    with psycopg.connect(postgres.url(), autocommit=True) as db:
        db.execute(f"CREATE DATABASE {name}")
    yield postgres.url(name)
    # Journals that the test left open would use up the server's connections.
    with psycopg.connect(postgres.url(), autocommit=True) as db:
        db.execute(f"DROP DATABASE {name} WITH (FORCE)")
