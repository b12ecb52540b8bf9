"""Random agents under random events keep the guarantee, and would not without its parts."""

import gc
import logging
from collections import Counter

import pytest
from guarantee import moves
from guarantee.sequence import play

from callwright import Memory
from callwright.agent import streaming
from callwright.capabilities import knowledge
from callwright.capabilities.provenance import doubts
from callwright.journal import memory
from callwright.messages import NOT_RUN
from callwright.record import claims, conversation, keys, repeats, resuming, state
from callwright.run import approvals, call_files, calling, dispatch, driver, head_starts
from callwright.strategies import handoffs, plan
from callwright.strategies.code import report, script
from callwright.tools import context_digests

SEEDS = 150
# A tool's question is withdrawn beside calls that wait for approval.
RARE = [818]


def test_every_sequence_keeps_the_guarantee(tmp_path):
    counts = sum((play(seed, tmp_path) for seed in [*range(SEEDS), *RARE]), Counter())
    assert all(counts[each.__name__] for each in [*moves.MOVES, *moves.MANNERS])
    assert counts["effects"] > 4 * SEEDS and counts["insisted"] and counts["withdrawn"]
    assert counts["taken"] and counts["planted"] and counts["guided"] and counts["outright"]
    assert counts["managed"] and counts["answered"] and counts["handed over"] and counts["kept"]
    assert counts["remembered"] and counts["planted memory"] and counts["cited"]
    assert counts["scripted"] and counts["corrected"] and counts["asked midway"] and counts["early"]
    assert counts["relayed"]


def test_a_seed_always_plays_the_same(tmp_path_factory):
    first, second = ([play(n, tmp_path_factory.mktemp("n")) for n in range(4)] for _ in "12")
    assert first == second


async def nothing(*args, **kwargs):
    pass


async def no_objection(self, run, call):
    pass


async def anyone(*args):
    return True


def the_last_alike(self, call, tool, asker):
    alike = (c for c in self._state.calls.values() if c.name == call.name and c.reviewed)
    return next((c for c in alike if c.finished and c.arguments == call.arguments), None)


TAKEN_OUT = {
    "changed code": (resuming.Backlog, "before_call", nothing, "An effect was repeated"),
    "a waiting call": (state, "_WAITING", NOT_RUN, "said not to run, ran"),
    "grace": (driver, "GRACE_SECONDS", 0, "cut in half|result was lost"),
    "leaving": (streaming._Stream, "showing", lambda _, event: event, "cancelled"),
    "context": (context_digests, "check_same", lambda *_: None, "DID NOT RAISE"),
    "spelling": (keys, "_plainest", lambda value, _: value, "tried again|repeat"),
    "reuse": (repeats.Repeats, "find", the_last_alike, "passed off|share one|repeat|again"),
    "inheriting": (dispatch.Capabilities, "under", lambda own, *_: own, "not allowed"),
    "approvers": (approvals, "may_decide", anyone, "DID NOT RAISE"),
    "checks after a hand-over": (
        handoffs,
        "_under",
        lambda *all: all[2].capabilities,
        "not allowed",
    ),
    "the index": (memory, "change_by", lambda *_: None, "index is wrong"),
    "provenance": (doubts, "unasked_order", lambda *_: None, "It was planted"),
    "the memory's guard": (Memory, "judge_call", no_objection, "memory was planted"),
    "the check of citations": (knowledge, "check_citations", lambda *_: None, "never retrieved"),
    "a bad edit": (approvals, "agent_at", lambda *_: None, "It was spent"),
    "a changed file": (call_files.CallFiles, "changed_since", lambda *_: [], "file changed"),
    "order on a file": (calling, "wait_for", nothing, "overlapped|not allowed|plain repeat"),
    "a stuck model": (repeats.Repeats, "_latest_effects", lambda *_: [], "plain repeat"),
    "withdrawing": (claims, "withdraw", lambda *_: claims.WITHDRAWN, "withdrawn call ran"),
    "the stop note": (conversation, "STOP_NOTE", "none like it", "stop note outlived"),
    "dropping": (head_starts.HeadStarts, "drop", lambda _: None, "result was kept"),
    "a corrected script": (script.Script, "steps", lambda *_: [], "An effect was repeated"),
    "edits in scripts": (report, "edits", lambda *_: [], "edit went untold"),
    "edits in plans": (plan, "_remarks", lambda *_, **__: "", "edit went untold|row did not run"),
}


# Seeds that have found the rarer faults. They go first, only to save time.
LIKELY = {
    "a bad edit": 55,
    "a changed file": 178,
    "a corrected script": 2,
    "a waiting call": 43,
    "changed code": 10,
    "checks after a hand-over": 44,
    "edits in plans": 24,
    "edits in scripts": 146,
    "grace": 31,
    "inheriting": 47,
    "leaving": 18,
    "spelling": 19,
    "the check of citations": 64,
    "the memory's guard": 24,
    "withdrawing": 43,
}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("part", TAKEN_OUT)
def test_it_finds_a_fault_when_a_part_is_taken_out(part, monkeypatch, tmp_path):
    *replacement, complaint = TAKEN_OUT[part]
    monkeypatch.setattr(*replacement)
    monkeypatch.setattr(logging.getLogger("asyncio"), "disabled", True)
    with pytest.raises((AssertionError, pytest.fail.Exception), match=complaint):
        # Each once, or it would find the file that it left.
        for seed in dict.fromkeys([LIKELY.get(part, 2 * SEEDS), *range(2 * SEEDS)]):
            play(seed, tmp_path)
    gc.collect()
