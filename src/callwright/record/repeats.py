"""What makes a call a repeat, which the record answers in place of the tool.

Calls are *alike* when they give the same tool the same arguments. A call repeats an alike one:

- whose outcome is unknown, whoever asks;
- that a person denied, if the model, a script or a later plan of the same agent asks;
- that succeeded, if the same model asks, with no other side effect between;
- that succeeded in an earlier try at the same work: a Reflexion attempt, a plan that is not yet
  finished, or the last round if a plan holds all of it again. Each success answers one call, so
  a try that asks for two after one succeeded makes the other. A script counts as a plan,
  but one that failed stays an earlier try to the end of the run, since the script after it may be
  only a look at one call's result.

Nothing else is a repeat. So the steps of one plan or workflow each run, alike or not,
and so does a call that the model insists on through `call_again`.
"""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, takewhile
from typing import Any, Literal

from callwright.errors import ToolError
from callwright.events import CallFinished
from callwright.messages import ToolCall
from callwright.record.calls import CallRecord
from callwright.record.keys import identity, loose_identity, place_in_script, signature
from callwright.record.rounds import Round, Rounds
from callwright.record.state import State
from callwright.tools.run_tool import RunTool, parameters
from callwright.tools.tool import Tool
from callwright.tools.touches import Touches

Asker = Literal["model", "plan", "script", "workflow", "insisting"]
# The calls of one try, in strands that went on side by side.
_Try = list[list[CallRecord]]
# For each identity, the answers to its next calls in turn. None has the call made.
_Answers = dict[str, deque[CallRecord | None]]


class Repeats:
    """Finds them for one agent's part in a run. Ask once for each call that has no record yet."""

    def __init__(
        self,
        state: State,
        scope: str,
        tool_at: Callable[[str, str], Tool | None],
        tallies: dict[Any, _Answers],
    ) -> None:
        """`tool_at(scope, name)` gives a tool of any of the run's agents. `tallies` is the whole
        run's, since agents that work side by side share a try."""
        self._state, self._scope, self._tallies = state, scope, tallies
        self._tool_at = tool_at
        # By tool: how much of `state.settled` has been read, and what it held.
        self._settled: dict[Tool, tuple[int, dict[str, list[CallRecord]]]] = {}

    def find(self, call: ToolCall, tool: Tool, asker: Asker) -> CallRecord | None:
        state, tallies = self._state, self._tallies
        tries = [scope for scope in state.lineage(self._scope) if state.rounds[scope].try_began]
        latest = self._latest_effects(call) if asker == "model" else []
        latest = [record for record in latest if _may_be_alike(record, call, tool)]
        if not (state.settled or latest or tries):
            return None
        wanted = identity(tool, call.arguments)
        for record in self._settled_calls(tool).get(wanted, ()):
            assert record.finished
            if record.finished.outcome == "unknown" or self._denial_stands(record, asker):
                return record
        for record in latest:
            if _succeeded(record) and wanted in self._identities(record, tool):
                return record
        for scope in tries if asker != "insisting" else ():
            rounds = state.rounds[scope]
            planned = len(rounds.all[-1].steps)
            key = scope, len(rounds.lessons), planned and len(rounds.all), planned, tool
            if key not in tallies:
                tallies[key] = self._tally(tool, *self._tries(scope, rounds))
            if (answers := tallies[key].get(wanted)) and not self._moved_on(rounds, answers[-1]):
                # However often the model asks, what an earlier attempt did stays done.
                if asker == "model" and scope == self._scope and answers[0] and len(answers) == 1:
                    return answers[0]
                return answers.popleft()
        return None

    def is_outdated(self, result: CallFinished, files: Touches) -> bool:
        """The same arguments are another call, once this try has rewritten a file they name."""
        state = self._state
        since = max(result.seq, *(state.rounds[s].try_began for s in state.lineage(self._scope)))
        return any(
            state.written.get(str(path), 0) > since for path in (*files.reads, *files.writes)
        )

    def _moved_on(self, rounds: Rounds, answer: CallRecord | None) -> bool:
        """Whether a plan that follows finished work has itself done something, so that the steps
        after that are new ones."""
        retrying = rounds.lessons or rounds.unfinished_since < len(rounds.all) - 1
        if retrying or not rounds.all[-1].acted:
            return False
        seq = answer.started.seq if answer and answer.started else 0
        made_in = bisect_right(rounds.all, seq, key=lambda each: each.seq) - 1
        return made_in not in rounds.failed_scripts

    def _settled_calls(self, tool: Tool) -> dict[str, list[CallRecord]]:
        read, index = self._settled.get(tool) or (0, defaultdict(list))
        for record in self._state.settled[read:]:
            for each in self._identities(record, tool):
                index[each].append(record)
        self._settled[tool] = len(self._state.settled), index
        return index

    def _denial_stands(self, denied: CallRecord, asker: Asker) -> bool:
        if denied.scope != self._scope or asker in ("workflow", "insisting"):
            return False
        return asker != "plan" or denied not in self._state.rounds[self._scope].all[-1].calls

    def _latest_effects(self, call: ToolCall) -> list[CallRecord]:
        """This agent's calls that no other side effect has come after."""
        state, rounds = self._state, self._state.rounds[self._scope]
        reply = state.conversations[self._scope].open
        if len(reply) > 1:
            # A reply's calls are in the order that it asked for them, whenever they begin.
            acting = [each for each in reply.values() if self._will_act(each)]
            before = list(takewhile(lambda each: each.id != call.id, acting))
            if again := self._round_asked_again(rounds, acting, len(before)):
                return again
            if before:
                record = state.calls.get(before[-1].id)
                return [self._state.original(record)] if record else []
        last = rounds.last_effect
        return [state.calls[state.strand(self._scope, last)]] if last else []

    def _round_asked_again(
        self, rounds: Rounds, acting: list[ToolCall], place: int
    ) -> list[CallRecord]:
        """The last round's side effects, if the reply starts with them all and `place` is one.

        They ran side by side, so none came between another and its repeat.
        """
        state = self._state
        made = ((call, state.calls.get(call.id)) for call in rounds.all[-2].asked)
        originals = ((call, state.original(record)) for call, record in made if record)
        effects = [(call, record) for call, record in originals if self._acts(record)]
        if not place < len(effects) <= len(acting):
            return []
        for earlier, now in zip(effects, acting, strict=False):
            # As the model wrote it, or as it ran after repair.
            forms = (loose_identity(each.name, each.arguments) for each in earlier)
            if loose_identity(now.name, now.arguments) not in forms:
                return []
        return [record for _, record in effects]

    def _will_act(self, call: ToolCall) -> bool:
        record = self._state.calls.get(call.id)
        if record and record.finished:
            return self._acts(self._state.original(record))
        tool = self._tool_at(self._scope, call.name)
        return tool is not None and may_act(tool)

    def _acts(self, record: CallRecord) -> bool:
        """Whether it is a side effect or a question to a person, or a task that led to one."""
        within = self._state.rounds.get(record.id)
        return record.weighty or bool(within and within.last_effect)

    def _tries(self, scope: str, rounds: Rounds) -> tuple[list[_Try], list[CallRecord]]:
        """The earlier tries at the work in hand, and the calls of this one."""
        if rounds.lessons:
            starts = [0, *rounds.lessons, len(rounds.all)]
            spans = (rounds.all[start:end] for start, end in pairwise(starts))
            *attempts, current = ([call for each in span for call in each.calls] for span in spans)
            return [[calls] for calls in attempts], current
        now, since = rounds.all[-1], rounds.unfinished_since
        failed = [rounds.all[at] for at in rounds.failed_scripts if at < since]
        earlier = [self._strands(scope, each) for each in (*failed, *rounds.all[since:-1])]
        acted = (r for r in reversed(rounds.all[:since]) if any(map(self._acted, r.calls)))
        if last := next(acted, None):
            if self._shapes(scope, last) <= set(map(_shape, now.steps)):
                earlier.append(self._strands(scope, last))
            else:
                earlier.append([[call] for call in last.calls if call is rounds.last_effect])
        return earlier, now.calls

    def _strands(self, scope: str, earlier: Round) -> _Try:
        """Each of its own calls, with all that an agent did within that call."""
        strands = defaultdict(list)
        for call in earlier.calls:
            strands[self._state.strand(scope, call)].append(call)
        return list(strands.values())

    def _shapes(self, scope: str, earlier: Round) -> set[str]:
        """Its side effects and tasks for agents, as they were written."""
        state = self._state
        own = [self._state.original(call) for call in earlier.calls if call.scope == scope]
        own = [call for call in own if call.weighty or call.id in state.conversations]
        names = {call.name for call in own}
        steps = earlier.steps or [{"tool": c.name, "arguments": c.arguments} for c in own]
        return {_shape(step) for step in steps if step["tool"] in names}

    def _tally(self, tool: Tool, earlier: list[_Try], current: list[CallRecord]) -> _Answers:
        wanted: Counter[str] = Counter()
        done: dict[str, dict[str, CallRecord]] = defaultdict(dict)
        for strands in earlier:
            asked: Counter[str] = Counter()
            for calls in strands:
                # Along a strand, a call after a failure is that same one again.
                latest, succeeded = {}, set()
                for each, call in self._each(calls, tool):
                    latest[each] = original = self._state.original(call)
                    if self._acted(original):
                        done[each][original.id] = original
                        succeeded.add((each, original.id))
                asked.update(each for each, _ in succeeded)
                asked.update(each for each, call in latest.items() if not self._acted(call))
            wanted |= asked
        owed = {each: wanted[each] - len(records) for each, records in done.items()}
        spent: set[tuple[str, str]] = set()
        for each, call in self._each(current, tool):
            if call is self._state.original(call):
                owed[each] = owed.get(each, 0) - 1
            else:
                spent.add((each, self._state.original(call).id))
        unspent = {
            each: [record for id_, record in records.items() if (each, id_) not in spent]
            for each, records in done.items()
        }
        # What failed comes first, for a new try that asks only for what remains.
        return {each: deque([*[None] * owed[each], *unspent[each]]) for each in done}

    def _each(self, calls: Iterable[CallRecord], tool: Tool) -> Iterator[tuple[str, CallRecord]]:
        for call in calls:
            yield from ((each, call) for each in self._identities(self._state.original(call), tool))

    def _identities(self, record: CallRecord, tool: Tool) -> set[str]:
        """As it was asked for and as it ran; none, if it was a call to another tool."""
        if record.name != tool.name or not self._shares(record, tool):
            return set()
        ran = [record.started.arguments] if record.edited and record.started else []
        return {identity(tool, arguments) for arguments in (record.arguments, *ran)}

    def _shares(self, record: CallRecord, tool: Tool) -> bool:
        """Two agents may each have a tool of one name."""
        rounds = self._state.rounds
        if rounds[record.scope].agent == rounds[self._scope].agent:
            return True
        theirs = self._tool_at(record.scope, tool.name)
        return theirs is not None and theirs.function == tool.function

    def _acted(self, record: CallRecord) -> bool:
        """A script's task for an agent counts too, since the agent may word its calls anew."""
        state, original = self._state, self._state.original(record)
        if place_in_script(original.id) and original.id in state.rounds and self._acts(original):
            calls = [original, *state.steps_of(original)]
            return all(call.finished and not call.finished.is_error for call in calls)
        return original.weighty and _succeeded(original)


def insisted_on(state: State, scope: str, call: ToolCall) -> ToolCall | None:
    """The call that a `call_again` stands for, under its own id."""
    id_ = call.arguments.get("id")
    earlier = state.calls.get(id_) if isinstance(id_, str) else None
    earlier = earlier and state.original(earlier)
    if earlier and earlier.scope == scope and _succeeded(earlier):
        return ToolCall(call.id, earlier.name, earlier.arguments)
    return None


async def _no_such_call(run: Any, call_id: str, /, id: str) -> None:
    raise ToolError("No call of yours has succeeded under that id.")


CALL_AGAIN = RunTool(
    _no_such_call,
    name="call_again",
    description=(
        "Make an earlier call once more, for real. Only for a second one that is meant: another "
        "order, or a new look at something that changes."
    ),
    parameters=parameters(["id"], id={"type": "string"}),
)


def may_act(tool: Tool) -> bool:
    return not tool.repeatable or tool.approval is not False or tool.delegates


def waiting_twin(state: State, call: ToolCall, tool: Tool) -> CallRecord | None:
    """An alike call that an earlier turn left waiting, and this one has not withdrawn."""
    waiting = [
        record
        for run in state.waiting
        for record in run.calls.values()
        if record.request and not record.finished and _may_be_alike(record, call, tool)
    ]
    if not waiting or any(
        c.name == "withdraw_call" and _succeeded(c) for c in state.calls.values()
    ):
        return None
    wanted = identity(tool, call.arguments)
    return next((each for each in waiting if identity(tool, each.arguments) == wanted), None)


def _may_be_alike(record: CallRecord, call: ToolCall, tool: Tool) -> bool:
    """A quick first look, since every side effect is compared with the one before it."""
    if record.name != tool.name:
        return False
    for name, value in call.arguments.items():
        if not isinstance(value, list | dict) and record.arguments.get(name, value) != value:
            return record.edited
    return True


def _succeeded(record: CallRecord) -> bool:
    return record.finished is not None and record.finished.outcome == "ok"


def _shape(step: dict[str, Any]) -> str:
    written = {"arguments": step.get("arguments", {}), "for_each": step.get("for_each")}
    return signature(step["tool"], written)
