"""A thread is a conversation in the journal. This does to it what a request asks."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ag_ui import core as ui

from callwright import events as ev
from callwright.agent import front_end
from callwright.agent.overtaking import overtaking
from callwright.callers import MAX_NAME_LENGTH, Caller
from callwright.errors import ConfigError, RunError
from callwright.hosting.hosting import Hosting
from callwright.hosting.records import look_up
from callwright.journal import RunInfo
from callwright.messages import to_bytes
from callwright.record import claims, history
from callwright.record.decisions import signed, still_open
from callwright.record.state import State
from callwright.server.ag_ui import interrupts
from callwright.server.ag_ui.reading import Input, files_of, text_of
from callwright.server.ag_ui.turns import KEY, Turn
from callwright.server.chat.narration import can_stream

# How many of a thread's latest turns a client is shown, and can answer.
MAX_TURNS = 200

_NO_CONTEXT = "[The user's app no longer shows what it did.]"
_LEFT_OUT = "[Some of what the user attached could not be read, and is left out.]"


class Place(NamedTuple):
    """The run that a reply follows, and the seq after which its events are news."""

    run_id: str
    after: int


@dataclass
class Thread:
    host: Hosting
    agent: str
    owner: str
    id: str

    def __post_init__(self) -> None:
        self.name, self._journal = f"ag-ui/{self.agent}/{self.id}", self.host.journal
        team = self.host.setup(self.agent).team.values()
        self._live = all(can_stream(replace(each, output=None)) for each in team)
        if (excess := len(self.name) - MAX_NAME_LENGTH) > 0:
            raise ConfigError(f"threadId takes up to {len(self.id) - excess} characters.")
        # Oldest first, by the id of its run.
        self.turns: dict[str, Turn] = {}
        self._runs: dict[str, RunInfo] = {}
        self._read: dict[str, int] = {}
        # The request's answers that did not count: each call's name, by its interrupt's id.
        self.too_late: dict[str, str] = {}

    def _catch_up(self, until: Place | None = None) -> None:
        """It blocks. Only what has not been read yet is read."""
        names = {"conversation": self.name, "owner": self.owner, "agent": self.agent}
        listed = self._journal.runs(limit=MAX_TURNS, **names)  # type: ignore[arg-type]
        self._runs = {info.id: info for info in reversed(listed)}
        for id_, info in self._runs.items():
            read = self._read.get(id_, 0)
            end = until.after if until and until.run_id == id_ else info.seq
            for event in self._journal.read(id_, read, end - read) if end > read else ():
                if isinstance(event, ev.RunStarted):
                    self.turns[id_] = Turn(event, live=self._live)
                for _ in self.turns[id_].take(event):
                    pass
                self._read[id_] = event.seq

    async def state(self, run_id: str) -> State:
        info = await self._journal.call(self._journal.info, run_id)
        return await self._journal.call(history.alone, self._journal, info)

    async def act(self, sent: Input) -> Place | None:
        """Afterwards `turns` holds all that comes before the place."""
        await self._journal.call(self._catch_up)
        said = await self._new_among(sent)
        opening = await self._opening(sent, said) if said else None
        answers = await self._answers(sent, with_message=bool(said))
        place = None
        for run_id, decisions in answers.items():
            place = Place(run_id, self._read[run_id])
            await self._decide(run_id, decisions)
            if said:
                await self.host.wait(run_id, place.after)
        if opening:
            for info in self._runs.values():
                if info.id in answers or info.status in ("running", "paused", "failed"):
                    await self._give_way(info, [each.id for each in answers.get(info.id, ())])
            place = Place(await self.host.start(self.agent, owner=self.owner, **opening), 1)
        place = place or await self._rejoin(sent)
        await self._journal.call(self._catch_up, place)
        return place

    async def _new_among(self, sent: Input) -> list[ui.UserMessage]:
        known = {id_ for turn in self.turns.values() for id_ in turn.message_ids}
        said: list[ui.UserMessage] = []
        for message in () if sent.stops else sent.last_said():
            said = [] if message.id in known else [*said, message]
        if not said:
            return []
        for turn in self.turns.values():
            if turn.about.get("run") == sent.run_id:
                if turn.about["digest"] != _digest([text_of(each.content) for each in said]):
                    raise RunError("This runId has started another message. Use a new one.")
                return []
        # It may be older than the turns that were read.
        older = await self._journal.call(look_up, self._journal, self._run_id(said))
        return [] if older else said

    def _run_id(self, said: list[ui.UserMessage]) -> str:
        """Two servers that are sent the same message start one run."""
        return _digest([self.owner, self.agent, self.id, said[-1].id])

    async def _opening(self, sent: Input, said: list[ui.UserMessage]) -> dict[str, Any]:
        """The arguments that start its run. They are checked before anything else is done."""
        texts, (files, left_out) = [text_of(each.content) for each in said], await files_of(said)
        if not (files or "".join(texts).strip()):
            raise ConfigError("The message is empty. Say what you want done.")
        context = sent.context()
        about = {"run": sent.run_id, "messages": [each.id for each in said], "left_out": left_out}
        about |= {"digest": _digest(texts), "context": _digest(context) if context else ""}
        told = [] if about["context"] == self._last_context() else [context or _NO_CONTEXT]
        told += [_LEFT_OUT] * bool(left_out)
        tools = front_end.offer(self.host.setup(self.agent), sent.tools, sent.chosen_tool)
        return {
            "prompt": [{"role": "user", "content": text} for text in (*told, "\n\n".join(texts))],
            "files": files,
            "conversation": self.name,
            "run_id": self._run_id(said),
            "meta": {KEY: about} | tools,
        }

    def _last_context(self) -> str:
        """The digest of the app's context as the model has it. A summary may have lost it."""
        for info in reversed(self._runs.values()):
            if (turn := self.turns[info.id]).is_compacted:
                break
            if turn.about and not history.is_left_out(info):
                return str(turn.about["context"])
        return ""

    async def _answers(self, sent: Input, *, with_message: bool) -> dict[str, list[ev.Decided]]:
        """By run, those that have yet to take effect. Nothing is recorded unless all are sound."""
        entries: dict[str, list[ui.ResumeEntry]] = {id_: [] for id_ in self._runs}
        for entry in sent.resume:
            if run_id := next((r for r in entries if entry.interrupt_id.startswith(f"{r}:")), ""):
                entries[run_id].append(entry)
            elif entry.status != "cancelled":
                raise interrupts.no_such(entry)
        answers = {}
        for info in () if sent.stops else self._runs.values():
            if entries[info.id] or info.status in ("running", "paused", "failed"):
                state = await self.state(info.id)
                given = interrupts.results_in(sent, state)
                given += interrupts.decisions_in(entries[info.id], state)
                fresh = {each.id for each in still_open(state, self._in_time(given, state))}
                if with_message:  # It withdraws these. Told of a refusal, a tool might go on.
                    own = {each.id for each in interrupts.own_requests(state)}
                    fresh -= own & {d.id for d in given if d.verdict == "deny" and not d.value}
                    given = [*map(overtaking, given)]
                if chosen := {each.id: each for each in given if each.id in fresh}:
                    answers[info.id] = signed(chosen.values(), Caller(self.owner))
        return answers

    def _in_time(self, decisions: list[ev.Decided], state: State) -> list[ev.Decided]:
        """The rest are noted and not refused, or the client would keep their interrupts."""
        late = {each.id for each in decisions if interrupts.is_too_late(each, state)}
        self.too_late |= {f"{state.start.run_id}:{i}": state.requests[i].name for i in sorted(late)}
        return [each for each in decisions if each.id not in late]

    async def _decide(self, run_id: str, decisions: list[ev.Decided]) -> None:
        try:
            await self.host.decide(run_id, decisions)
        except RunError:  # Someone may have decided just now, by another way in.
            if (rest := self._in_time(decisions, await self.state(run_id))) == decisions:
                raise
            if rest:
                await self._decide(run_id, rest)
        else:
            self._in_time(decisions, await self.state(run_id))  # It may have expired instead.

    async def _give_way(self, info: RunInfo, decided: list[str]) -> None:
        """To a new message. What approvers are asked for stays theirs, and keeps its turn open."""
        state = await self.state(run_id := info.id)
        waits_for_owner = bool(interrupts.own_requests(state))
        is_last = run_id == next(reversed(self._runs)) and info.status != "failed"
        if state.final or not (decided or waits_for_owner or is_last):
            return
        if _has_approvers(state):
            if waits_for_owner:
                await self.host.carry_on(info)
                await self.host.wait(run_id, state.seq)  # Its other calls may be at work.
                await claims.withdraw_own(self._journal, run_id)
        elif decided:
            await claims.end_after(self._journal, run_id, decided)
        else:
            self.host.abandon(run_id)  # Its calls in progress finish.
            await self.host.wait(run_id, state.seq)
            await self.host.cancel(run_id)

    async def _rejoin(self, sent: Input) -> Place | None:
        """The latest run that is at work or waits for this client. Else, or to stop, the last."""
        if not self._runs:
            return None
        info = next(reversed(self._runs.values()))
        for each in () if sent.stops else reversed(self._runs.values()):
            if each.status == "running" or (
                each.status == "paused" and interrupts.own_requests(await self.state(each.id))
            ):
                info = each
                break
        turn = self.turns[info.id]
        if sent.stops:
            if info.status in ("running", "paused"):
                await self.host.cancel(info.id)
        else:
            asks_again = turn.message_ids[-1] in [message.id for message in sent.last_said()]
            is_retry = asks_again and sent.run_id != turn.about.get("run")
            await self.host.carry_on(info, failed=is_retry)
        return Place(info.id, self._read[info.id])


def _has_approvers(state: State) -> bool:
    asked = (each for each in state.requests.values() if each.approvers is not None)
    return any(not state.has_finished(each.call_id) for each in asked)


def _digest(data: object) -> str:
    return hashlib.sha256(to_bytes(data)).hexdigest()[:32]
