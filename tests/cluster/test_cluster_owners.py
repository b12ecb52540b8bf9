"""A worker knows a run's owner from the journal, and keeps their files as a server does."""

import pytest
from support.owners import obey, read, two_owners, write

from callwright import Agent, Model

pytestmark = pytest.mark.cluster

AGENT = """
from callwright import Agent, Model
from callwright.toolkit import Files

agent = Agent(Model("m", base_url={url!r}), tools=[Files({root!r})], name={name!r})
"""


def test_owners_files_stay_apart_on_a_worker(site, tmp_path):
    site.script = obey
    (root := tmp_path / "shared").mkdir()
    program = tmp_path / "clerk.py"
    program.write_text(AGENT.format(url=site.model.url, root=str(root), name=site.name))
    site.workers(1, program=program)
    # It has no tools, so only the worker can have made the calls.
    agent = Agent(Model("m", base_url=site.model.url), name=site.name)
    with two_owners(agent, journal=site.url, temporal=site.temporal) as (ann, bo):
        ann.do(write("pay.txt", "91000"), agent=site.name)
        assert "does not exist" in bo.do(read("pay.txt"), agent=site.name)
        assert ann.download()().text == ann.do(read("pay.txt"), agent=site.name) == "91000"
