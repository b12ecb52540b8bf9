"""Holds a run whose latest decisions came together with the user's next message.

Its model has not seen that message. So the calls that were decided are dealt with, and then the
run pauses, for its host to end. The mark is in the record, so this holds in any process.
"""

from dataclasses import replace

from callwright import events as ev
from callwright.capabilities import BoundCall, Capability, Run

# In place of the digest of the message that carried a decision.
_MARK = "overtaken"


def overtaking(decision: ev.Decided) -> ev.Decided:
    return replace(decision, message_digest=_MARK)


class Hold(Capability):
    def __init__(self, *, inherited: bool) -> None:
        """One that is inherited cannot tell which agent asks, so it lets an approved task work."""
        self.inherited = inherited

    async def should_stop(self, run: Run) -> None:
        if not run.part.ledger.calls:  # A tool at work may have a question for the model.
            await self._hold(run)

    async def judge_call(self, run: Run, call: BoundCall) -> None:
        if call.asker != "person":
            await self._hold(run)

    async def _hold(self, run: Run) -> None:
        ledger, state = run.part.ledger, run.part.ledger.state
        if not state.decisions or next(reversed(state.decisions.values())).message_digest != _MARK:
            return
        marked = (each for each in state.decisions.values() if each.message_digest == _MARK)
        calls = (state.requests[each.id].call_id for each in marked)
        at_work = any(id_ in state.conversations and not state.has_finished(id_) for id_ in calls)
        if self.inherited and at_work:
            return
        # A stop would cut off decided calls that have yet to start. A pause waits for them.
        with ledger.resting():
            await run.part.park()


HOLDS = Hold(inherited=False), Hold(inherited=True)
