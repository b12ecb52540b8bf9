"""A client's retry joins its first try at whichever server a load balancer hands it to."""

import pytest
from support.cluster import task
from support.retries import after, arrives, ask, loses_reply, times_out

pytestmark = pytest.mark.cluster


def test_a_retry_at_another_replica_joins_a_run_that_is_queued_or_finished(site):
    one, two = site.replica(), site.replica()
    prompt = task("send a")
    queued = ask((one, times_out(site.journal.runs)), (two, after(site.worker)), content=prompt)
    finished = ask((two, loses_reply), (one, arrives), content=prompt)
    assert queued[0] == finished[0] == "完成: did a"
    assert [run.id for run in site.journal.runs()] == [finished[1], queued[1]]
    assert site.done() == ["a", "a"]
