"""The page on clusters, with this test's Postgres and Temporal in place of the ones it names."""

import re
import shutil
import subprocess
import sys

import pytest
from support.cluster import AGENT_FILE
from support.docs import SHELLS, Terminal, blocks, commands, environment

from callwright import Agent
from callwright.testing import Call, ScriptedModel

pytestmark = pytest.mark.cluster


def here(text, site):
    text = text.replace("temporal.internal:7233", site.temporal)
    text = re.sub(r'postgresql://[^"]+', site.url, text)
    assert ".internal" not in text
    return text


@pytest.mark.parametrize("block", blocks("python", cluster=True), ids=str)
def test_the_program_runs(block, site):
    shutil.copy(AGENT_FILE, site.folder / "app.py")
    site.script = lambda request: "Sent." if request.results else Call("pay", {"label": "report"})
    site.workers(1)
    command = [sys.executable, "-c", here(block.text, site)]
    assert subprocess.check_output(command, cwd=site.folder, text=True) == "Sent.\n"
    assert site.done() == ["report"]


@pytest.mark.timeout(400)
def test_the_commands_run(site):
    shutil.copy(AGENT_FILE, site.folder / "app.py")
    old = Agent(ScriptedModel(["Hello."]), journal=site.folder / "journal.db").run("Hi")
    with Terminal(site.folder, environment(site.model.url, site.folder / "home")) as terminal:
        for block in blocks(*SHELLS, cluster=True):
            for command in commands(block):
                terminal.run(here(command, site))
        assert site.result(site.submit("send a")).text == "完成: did a"
    assert site.journal.info(old.run_id).status == "done"
