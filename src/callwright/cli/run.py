"""`callwright run` and `callwright resume`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from callwright.callers import decider
from callwright.cli.approval import read_arguments, read_result
from callwright.cli.consent import check_resume
from callwright.cli.finding import find
from callwright.cli.launch import Launch
from callwright.cli.loading import find_agents, load_agents
from callwright.cli.options import AgentFlag, AgentOptions, JournalFlag, SearchedFlag
from callwright.cli.session import Session, report_failure
from callwright.errors import CallwrightError, ConfigError
from callwright.events import Decided
from callwright.hosting.journals import named_by
from callwright.hosting.questions import answer_to
from callwright.hosting.records import look_up, start_of
from callwright.journal import Journal, open_journal
from callwright.record import history
from callwright.record.decisions import gather
from callwright.record.state import State

Yes = Annotated[
    bool,
    Parameter(
        alias="-y",
        help="Approve every call, except one that may have run, or has a note or approvers.",
    ),
]
Json = Annotated[bool, Parameter(help="Print one JSON object, and ask no questions.")]
Quiet = Annotated[bool, Parameter(alias="-q", help="Show only the answer.")]
Files = Annotated[list[Path] | None, Parameter(alias="-f", help="An image or document to attach.")]
Owner = Annotated[str | None, Parameter(help="The user that it works for.")]

MAX_PROMPT_BYTES = 16_000_000


def run(
    prompt: str | None = None,
    /,
    *,
    file: Files = None,
    conversation: str | None = None,
    run_id: str | None = None,
    owner: Owner = None,
    yes: Yes = False,
    json: Json = False,
    quiet: Quiet = False,
    agent: AgentFlag = None,
    journal: JournalFlag = None,
    options: AgentOptions | None = None,
) -> int:
    """Do one task.

    Args:
        prompt: What to do. Default: standard input.
        conversation: Continue the conversation of this name, or begin it.
        run_id: Name the run. A run of that name is carried on, and never started twice.
    """
    try:
        text = _standard_input() if prompt is None else prompt
        launch = Launch(options or AgentOptions(), agent, journal)
        session = Session(launch, yes=yes, json=json, quiet=quiet, caller=decider(owner, ()))
    except CallwrightError as error:
        return report_failure(error, json=json)
    return session.start(text, file or (), conversation, run_id)


def resume(
    run_id: str,
    /,
    *,
    approve: list[str] | None = None,
    deny: list[str] | None = None,
    result: list[str] | None = None,
    by: str | None = None,
    role: list[str] | None = None,
    takeover: bool = False,
    yes: Yes = False,
    json: Json = False,
    quiet: Quiet = False,
    agent: AgentFlag = None,
    journal: SearchedFlag = None,
    options: AgentOptions | None = None,
) -> int:
    """Carry on a paused, failed or interrupted run.

    Args:
        run_id: The run. It keeps the folder and the flags that it started with.
        approve: ID, or ID=JSON to run the call with other arguments.
        deny: ID, or ID=REASON to tell the model why.
        result: ID=TEXT: a question's answer, or what happened to a call whose outcome is unknown.
        by: Who decides, for the record.
        role: A role that they have, for a call that has approvers.
        takeover: Displace a process that is stuck on the run.
    """
    try:
        results = _pairs(result, str)
        if not all(text and text.strip() for text in results.values()):
            raise ConfigError(
                "--result takes ID=TEXT, where the text is the answer, or what happened."
            )
        approved, denied = _pairs(approve, read_arguments), _pairs(deny, str)
        record = open_journal(journal) if journal else _journal_of(run_id, agent)
        start = start_of(record, run_id)
        decisions = _read_decisions(history.load(record, run_id), approved, denied, results)
        launch = Launch.again(start, options or AgentOptions(), agent, journal)
        launch.record = record
        answers = {"approve": approve, "deny": deny, "result": result, "role": role}
        answers["by"] = [by] if by else None
        switches = {"takeover": takeover, "yes": yes, "json": json, "quiet": quiet}
        flags = [f"--{name}={each}" for name, given in answers.items() for each in given or ()]
        flags += [f"--{name}" for name, given in switches.items() if given]
        check_resume(launch, run_id, start, decisions, flags)
        os.chdir(launch.folder)
        caller = decider(by, role or ())
        session = Session(launch, name=start.agent, yes=yes, json=json, quiet=quiet, caller=caller)
    except CallwrightError as error:
        return report_failure(error, json=json)
    return session.resume(run_id, decisions, takeover)


def _read_decisions(
    state: State, approve: dict[str, Any], deny: dict[str, Any], results: dict[str, str]
) -> list[Decided]:
    """A question's answer is read as it is at the prompt, and any other result as data."""
    questions = {id_: asked.pending() for id_, asked in state.requests.items() if asked.question}
    if mistaken := sorted(questions.keys() & approve):
        raise ConfigError(f"{mistaken[0]} is a question. Use --result ID=ANSWER, or --deny ID.")
    values = {
        id_: answer_to(questions[id_], text).value if id_ in questions else read_result(text)
        for id_, text in results.items()
    }
    return gather(approve, deny, values)


def _journal_of(run_id: str, target: str | None) -> Journal:
    """The agent's, if the run is there. An agent that names its journal is held to it."""
    if target:
        journals = [agent.setup.journal for agent in load_agents(target)]
        for journal in journals:
            if look_up(journal, run_id):
                return journal
        if all(map(named_by, find_agents(target))):
            return journals[0]
    return find(None, run_id).journal


def _pairs(given: list[str] | None, read: Callable[[str], Any]) -> dict[str, Any]:
    split = (item.partition("=") for item in given or ())
    return {name.strip(): read(value) if value else None for name, _, value in split}


def _standard_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise ConfigError('Say what to do: callwright run "PROMPT". Or use callwright chat.')
    data = sys.stdin.buffer.read(MAX_PROMPT_BYTES + 1)
    if len(data) > MAX_PROMPT_BYTES:
        raise ConfigError("The prompt is over 16 MB. Attach long documents with --file.")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").strip()
    except UnicodeDecodeError:
        raise ConfigError(
            "Standard input is not UTF-8 text. Convert it, or attach the file with --file."
        ) from None
