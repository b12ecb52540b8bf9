"""How long each agent used as a tool has worked. Its result counts only since the last resume."""

from collections import defaultdict

from callwright import events as ev
from callwright.record.keys import SET_ASIDE
from callwright.record.state import State


class AgentTimes:
    """An agent is at work unless one of its calls waits and nothing else in it is at work."""

    def __init__(self) -> None:
        # By the id of the call to the agent.
        self.seconds: dict[str, float] = defaultdict(float)
        # For those at work: the run's working time when they were last heard of.
        self._since: dict[str, float] = {}
        # Their requests and plain calls, at any depth.
        self._busy: dict[str, set[str]] = defaultdict(set)
        self._waiting: dict[str, set[str]] = defaultdict(set)
        self._scope = ""

    def see(self, event: ev.Event, state: State) -> None:
        """`state` has taken the event in."""
        scope = event.scope
        if isinstance(event, ev.RunResumed):
            self._busy.clear()
            self._since = {each: state.active for each in self.seconds if not self._waiting[each]}
        elif isinstance(event, ev.RunFailed):
            scope = self._scope  # The last to be heard of is taken to be the one that failed.
        elif isinstance(event, ev.CallFinished) and event.call_id in state.conversations:
            scope = event.call_id
        self._scope = scope
        for each in filter(None, state.lineage(scope)):
            self.seconds[each] += state.active - self._since.pop(each, state.active)
            self._track(event, self._busy[each], self._waiting[each])
            if self._busy[each] or not self._waiting[each]:
                self._since[each] = state.active

    @staticmethod
    def _track(event: ev.Event, busy: set[str], waiting: set[str]) -> None:
        match event:
            case ev.ModelAsked():
                busy.add(event.key)
            case ev.ModelReplied():
                busy.discard(event.key.removesuffix(SET_ASIDE))
            case ev.ApprovalNeeded():
                waiting.add(event.call_id)
            case ev.CallStarted():
                waiting.discard(event.call_id)
                busy.add(event.call_id)
            case ev.CallFinished() | ev.PlanMade() | ev.ScriptMade():
                waiting.discard(event.call_id)
                busy.discard(event.call_id)
            case ev.Delegated():
                busy.discard(event.scope)
