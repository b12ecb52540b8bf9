"""`callwright inbox`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

from cyclopts import Parameter, validators

from callwright import background
from callwright.callers import decider
from callwright.cli.approval import deciding_flags, remarks_on, why_waiting
from callwright.cli.finding import journals
from callwright.cli.launch import anchored, public_address, recorded_launch, resume_line
from callwright.cli.loading import find_agents
from callwright.cli.narration import Narrator
from callwright.cli.options import SearchedFlag
from callwright.cli.text import emit, harmless, local_time, note
from callwright.errors import JournalError, RunNotFound
from callwright.hosting.inbox import Inbox
from callwright.hosting.journals import own_journal
from callwright.hosting.records import start_of
from callwright.hosting.runs import MAX_PAGE, Runs, WaitingCall, inbox_page
from callwright.journal import Journal
from callwright.messages import to_json


def inbox(
    *,
    by: str | None = None,
    role: list[str] | None = None,
    agent: str | None = None,
    limit: Annotated[
        int, Parameter(alias="-n", validator=validators.Number(gt=0, lte=MAX_PAGE))
    ] = 20,
    json: bool = False,
    journal: SearchedFlag = None,
) -> None:
    """List the calls that wait for a person.

    Args:
        by: Only the calls in others' runs that this person may decide.
        role: A role that they have.
        agent: FILE.py:NAME. Needed where a function says who the approvers are.
        limit: How many to list.
        json: Print a JSON list.
    """
    caller, agents = decider(by, role or ()), find_agents(agent) if agent else []
    setups = {each.name: each.setup for each in agents}

    def look(record: Journal) -> list[tuple[WaitingCall, str, list[str]]]:
        if by:
            calls = background.wait(inbox_page(Inbox(record, setups), caller, limit, None))
        else:
            calls = Runs(record).pending(limit=limit)
        path = str(getattr(record, "path", ""))
        place = path or (journal and public_address(journal))
        where = [f"--journal={place}"] if place else []
        return [(call, path, where + _agent_flag(record, call, agent)) for call in calls]

    own = None if journal else own_journal(agents)
    found = sorted(look(own) if own else journals(journal, look), key=lambda x: -x[0].since)[:limit]
    if json:
        return emit(to_json([asdict(call) | {"journal": path or None} for call, path, _ in found]))
    if not found:
        return note("Nothing is waiting.")
    flags = [f"--by={by}", *(f"--role={each}" for each in caller.roles)] if by else []
    blocks = (_lines(call, flags, where) for call, _, where in found)
    return print(harmless("\n\n".join("\n".join(map(_flat, lines)) for lines in blocks)))


def _agent_flag(record: Journal, call: WaitingCall, agent: str | None) -> list[str]:
    """Only a run that the command line started records where its agent is."""
    if agent:
        return [f"--agent={anchored(agent)}"]
    with suppress(RunNotFound, JournalError):  # One bad run must not hide the others.
        if recorded_launch(start_of(record, call.run_id)):
            return []
    return ["--agent=FILE.py:NAME"]


def _lines(call: WaitingCall, flags: list[str], where: list[str]) -> Iterator[str]:
    about = [local_time(call.since), call.agent, call.owner and f"for {call.owner}"]
    about.append(f"expires {local_time(call.expires)}" if call.expires else "")
    yield " · ".join(filter(None, about))
    yield f"{Narrator(None).call(call.name, call.arguments)} {why_waiting(call)}."
    yield from remarks_on(call)
    yield f"  {resume_line(call.run_id, *deciding_flags(call, flags), *where)}"


def _flat(line: str) -> str:
    """So that no value can pass for a line of ours."""
    return line.replace("\n", " ")
