"""Two programs on one machine, or on one Temporal, leave each other's runs alone."""

import shutil
from functools import partial

import httpx
import psycopg
import pytest
from support import page_api
from support.cluster import AGENT_FILE, Site, task
from support.waiting import wait_for

from callwright.cluster.local import accepts, free_port

pytestmark = pytest.mark.cluster


def test_each_program_has_a_local_cluster_of_its_own(site, monkeypatch):
    monkeypatch.setenv("CALLWRIGHT_HOME", str(site.folder / "home"))

    def runs_seen_by(program, prompt=None):
        port, path = free_port(), shutil.copy(AGENT_FILE, site.folder / program)
        flags = ["--port", str(port), "--workers", "1"]
        cluster = site.spawn("cluster", str(path), *flags, ready=partial(accepts, port))
        site.callback(cluster.stop)
        wait_for(lambda: "callwright worker" in cluster.log.read_text())
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http:
            if prompt:
                body = {"model": site.name, "messages": [{"role": "user", "content": prompt}]}
                http.post("/v1/chat/completions", json=body)
            found = [run["status"] for run in page_api.look(http.base_url, "runs")["runs"]]
        cluster.stop()
        return found

    assert runs_seen_by("staging.py", task("pay a")) == ["paused"]
    assert runs_seen_by("production.py") == []
    assert runs_seen_by("staging.py") == ["paused"]


def test_two_journals_share_a_namespace_an_agent_name_and_a_run_id(site, monkeypatch):
    database = site.name.replace("-", "_")
    with psycopg.connect(site.url, autocommit=True) as db:
        db.execute(f"CREATE DATABASE {database}")
        url = site.url.replace(f"/{db.info.dbname}?", f"/{database}?")
    site.workers(1)
    site.submit("hold a", run_id="daily")
    site.doer("a")
    with Site(site.folder, url, site.temporal, monkeypatch, name=site.name) as other:
        (pid,) = other.workers(1)
        other.submit("send b", run_id="daily")
        assert other.doer("b") == pid
    site.open_gate("a")
    assert site.result("daily").text == "完成: did a"
