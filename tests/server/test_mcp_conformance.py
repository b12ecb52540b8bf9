"""The official suite against `callwright serve`. `.ci/node.sh` installs it."""

import re
import subprocess
from pathlib import Path

import pytest
from support.servers import serve_process

from callwright.testing import ScriptedServer

pytestmark = pytest.mark.external

EXTERNAL = Path(__file__).parents[2] / ".cache/external"
SUITE = [EXTERNAL / "node/bin/node", EXTERNAL / "npm/node_modules/.bin/conformance"]
KINDS = "simple-text image audio embedded-resource mixed-content error with-progress".split()  # noqa: SIM905
SHARED = ["tools-list", *(f"tools-call-{kind}" for kind in KINDS), "dns-rebinding-protection"]
SCENARIOS = {
    "2025-11-25": [*SHARED, "server-initialize", "ping"],
    "2026-07-28": [
        *SHARED,
        "server-sse-multiple-streams",
        "http-header-validation",
        "http-custom-header-server-validation",
    ],
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    tools = Path(__file__).with_name("conformance_tools.py")
    with ScriptedServer(lambda request: "OK.") as model:
        flags = ["--model", "m", "--base-url", model.url, "--mcp-tools", tools]
        with serve_process(tmp_path_factory.mktemp("served"), *flags) as served:
            yield f"{served.url}/mcp"


@pytest.mark.parametrize(
    ("revision", "scenario"), [(r, s) for r, scenarios in SCENARIOS.items() for s in scenarios]
)
def test_conformance(revision, scenario, url, tmp_path):
    options = ["--url", url, "--scenario", scenario, "--spec-version", revision]
    done = subprocess.run(
        [*SUITE, "server", *options], cwd=tmp_path, capture_output=True, text=True
    )
    report = done.stdout + done.stderr
    assert done.returncode == 0, report
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed", report), report
