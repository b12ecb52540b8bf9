"""Takes a run as far as it can go from this terminal, and reports how it ended."""

import traceback
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text

from callwright import background
from callwright import events as ev
from callwright.agent import control
from callwright.agent.prompt import Prompt
from callwright.agent.streaming import Opener, iterate
from callwright.callers import Caller
from callwright.cli import approval, consent
from callwright.cli.display import Display
from callwright.cli.exits import Exit, complain, exit_code
from callwright.cli.former_journals import journal_for
from callwright.cli.launch import Launch
from callwright.cli.narration import Narrator, totals
from callwright.cli.text import brief, emit, note
from callwright.errors import CallwrightError, RunError
from callwright.journal import Journal
from callwright.messages import to_json
from callwright.record import history
from callwright.record.decisions import signed
from callwright.result import Pending, Result
from callwright.run.approvals import check_approvals

_EXITS = {"done": Exit.DONE, "paused": Exit.PAUSED, "stopped": Exit.STOPPED}


class Session:
    def __init__(
        self,
        launch: Launch,
        *,
        caller: Caller,
        name: str | None = None,
        yes: bool = False,
        json: bool = False,
        quiet: bool = False,
    ) -> None:
        """`caller` owns the runs that it starts, and gives its decisions."""
        self._caller = caller
        self.launch = launch
        self.agent = launch.build(name)
        self.display = Display(quiet=quiet, json=json)
        self._setup = self.agent.setup
        self._yes, self._json, self._quiet = yes, json, quiet
        self._run_id = ""

    @property
    def journal(self) -> Journal:
        return self._setup.journal

    def start(
        self,
        prompt: Prompt,
        files: Sequence[Path] = (),
        conversation: str | None = None,
        run_id: str | None = None,
    ) -> Exit:
        about: dict[str, Any] = {"files": files, "conversation": conversation, "run_id": run_id}
        about["owner"] = self._caller.owner
        self._run_id, own = "", self.agent.setup
        try:
            named = (None, None) if self._caller.owner else (conversation, run_id)
            journal = journal_for(self.launch, own.journal, *named)
        except CallwrightError as error:
            return self._failed(error)
        self._setup = own if journal is own.journal else replace(own, journal=journal)
        consent.remember_start(self.launch, journal)
        return self._see_through(
            partial(control.start, self._setup, prompt, meta=self.launch.meta(), **about)
        )

    def resume(self, run_id: str, decisions: Sequence[ev.Decided], takeover: bool) -> Exit:
        self.display.catch_up(self.journal.read(run_id))
        return self._see_through(self._reopening(run_id, decisions, takeover=takeover))

    def _reopening(self, run_id: str, decisions: Sequence[ev.Decided], *, takeover: bool) -> Opener:
        given, by = signed(decisions, self._caller), self._caller.owner
        return partial(control.reopen, self._setup, run_id, given, by=by, takeover=takeover)

    def _see_through(self, opening: Opener) -> Exit:
        deferred: set[str] = set()
        try:
            while True:
                result = self._watch(opening)
                try:
                    decisions = self._decide(result, deferred)
                except (KeyboardInterrupt, EOFError):
                    self._report(result)
                    return Exit.INTERRUPTED
                if not decisions:
                    self._report(result)
                    return _EXITS[result.status]
                opening = self._reopening(result.run_id, decisions, takeover=False)
        except KeyboardInterrupt:
            self._interrupted()
            return Exit.INTERRUPTED
        except BrokenPipeError:
            raise
        except Exception as error:
            return self._failed(error)

    def _watch(self, opening: Opener) -> Result:
        with self.display.watching(), closing(iterate(opening)) as events:
            for event in events:
                if isinstance(event, ev.RunStarted | ev.RunResumed):
                    self._run_id = event.run_id
                self.display.show(event)
        assert isinstance(event, ev.RunEnded)
        return event.result

    def _decide(self, result: Result, deferred: set[str]) -> list[ev.Decided]:
        own = [call for call in result.pending if self._is_theirs(call)]
        # Even --yes leaves what may already have taken effect, or has a note for its approver.
        if self._yes and (plain := [call for call in own if call.is_plain_approval]):
            return [ev.Decided(call.id, "approve") for call in plain]
        if self._json or result.status != "paused" or not approval.at_terminal():
            return []
        decisions = []
        for call in own:
            if call.id not in deferred:
                check = partial(self._check, result.run_id)
                if decision := approval.ask(call, self.display.console, check):
                    decisions.append(decision)
                else:
                    deferred.add(call.id)
        return decisions

    def _is_theirs(self, call: Pending) -> bool:
        """An approver names each call that they decide, and is not asked about the owner's."""
        return call.approvers is None and (self._caller.owner in ("", call.owner) or not call.owner)

    def _check(self, run_id: str, decision: ev.Decided) -> None:
        state = history.load(self.journal, run_id)
        background.wait(check_approvals(state, [decision], self._setup))

    def _command(self, run_id: str, *flags: str) -> str:
        return self.launch.resume_command(self.journal, run_id, *flags, *["--yes"] * self._yes)

    def _report(self, result: Result) -> None:
        if self._json:
            typed = result.output is not None
            report = {
                "text": result.text,
                "status": result.status,
                "run_id": result.run_id,
                "reason": result.reason,
                "agent": result.agent,
                "output": approval.read_result(result.text) if typed else None,
                "pending": [asdict(call) for call in result.pending],
                "usage": asdict(result.usage),
                "sources": [asdict(passage) for passage in result.sources],
                "files": [str(path) for path in result.files],
            }
            emit(to_json(report))
        else:
            self.display.answer(result.text)
        if not self._quiet or result.status != "done":
            seconds = history.load(self.journal, result.run_id).active
            line = totals(result.status, result.reason, result.usage, seconds)
            line = " · ".join([line, *map(brief, result.usage_by_model), f"run {result.run_id}"])
            self.display.say(Text(line, "dim" if result.status == "done" else "yellow"))
        if result.pending:
            self._explain_pause(result)

    def _explain_pause(self, result: Result) -> None:
        flags, own = [], [call for call in result.pending if call.approvers is None]
        for call in result.pending:
            shown, code = Narrator(None).call_and_code(call.name, call.arguments)
            note(f"{call.id}: {shown} {approval.why_waiting(call)}.")
            for line in (*map(str, code), *approval.remarks_on(call)):
                note(line)
            flags += ["--approve", call.id] if call in own and call.kind == "approval" else []
        if asked := [f"--result={call.id}=ANSWER" for call in own if call.kind == "question"]:
            note(f"To answer, run:\n  {self._command(result.run_id, *asked)}")
        # To approve a call that may have taken effect would run it again.
        if guarded := [
            f"--result={call.id}=It took effect."
            if call.outcome_unknown
            else f"--approve={call.id}"
            for call in result.pending
            if call not in own
        ]:
            command = self._command(result.run_id, *guarded, "--by=NAME", "--role=ROLE")
            note(f"An approver, who is not the run's owner, can run:\n  {command}")
        if flags:
            note(f"To approve, run:\n  {self._command(result.run_id, *flags)}")
            note("Or use --deny ID, --deny ID=REASON, or --approve ID=JSON for other arguments.")
        if unknown := [call.id for call in own if call.outcome_unknown]:
            told = [word for id_ in unknown for word in ("--result", f"{id_}=It took effect.")]
            note(f"If you find that it did, run:\n  {self._command(result.run_id, *told)}")
            if result.status == "paused":
                note("If not, use --approve ID to run it again, or --deny ID to go on without.")
        for line in self.launch.secrets_needed(self.agent):
            note(line)

    def _interrupted(self) -> None:
        if self._run_id:
            for call in history.load(self.journal, self._run_id).calls.values():
                if call.side_effect and (not call.finished or call.finished.outcome == "unknown"):
                    note(f"The call to {brief(call.name)} may have taken effect.")
        note(f"Cancelled run {self._run_id}." if self._run_id else "Cancelled.")
        if self._json:
            ending = {"status": "stopped", "run_id": self._run_id or None, "reason": "cancelled"}
            emit(to_json({"text": "", **ending}))

    def _failed(self, error: Exception) -> Exit:
        code = report_failure(error, json=self._json)
        if self._run_id and not isinstance(error, RunError):
            note(f"Once that is put right, carry on with:\n  {self._command(self._run_id)}")
            for line in self.launch.secrets_needed(self.agent):
                note(line)
        return code


def report_failure(error: Exception, *, json: bool) -> Exit:
    if isinstance(error, CallwrightError):
        complain(error)
    else:  # From a workflow or a hook, whose author needs to see where.
        note("".join(traceback.format_exception(error)).rstrip())
    if json:
        report = {"text": "", "status": "failed", "run_id": getattr(error, "run_id", None)}
        emit(to_json(report | {"reason": type(error).__name__, "error": str(error)}))
    return exit_code(error)
