"""Every test that takes `address` gets a fresh copy of the release's SQLite or Postgres journal."""

from dataclasses import dataclass
from typing import Any

import pytest
from released import agents, probes, stored
from support.postgres import *  # noqa: F403


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.cluster)])
def address(request, tmp_path):
    on_disk = request.param == "sqlite"
    empty = str(tmp_path / "runs.db") if on_disk else request.getfixturevalue("postgres_url")
    return probes.restore(stored.FOLDER / f"{request.param}.sql", empty)


@dataclass
class StoredRun:
    id: str
    kind: str
    context: Any
    # It starts with what the tools had done when the run was stored.
    log: agents.Log
    released: dict[str, Any]

    def agent(self, address=None, window=None):
        agent, self.model = agents.build(self.kind, self.log, address, window)
        return agent


@pytest.fixture
def run(run_id, tmp_path):
    kind, released = run_id.partition("-")[0], stored.ANSWERS[run_id]
    log = agents.Log(tmp_path / "tools.log")
    log.path.write_text("".join(f"{line}\n" for line in released["log"]), "utf-8")
    return StoredRun(run_id, kind, agents.context_for(kind), log, released)
