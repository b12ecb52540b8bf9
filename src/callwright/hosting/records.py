"""What the journal says of a run, short of folding its events. These block."""

from callwright import events as ev
from callwright.errors import JournalError, RunNotFound
from callwright.journal import Journal, RunInfo
from callwright.journal.base import not_found


def owned(journal: Journal, run_id: str, owner: str, agent: str | None = None) -> RunInfo:
    """To anyone else, an owner's runs do not exist."""
    info = journal.info(run_id)
    if info.owner != owner or agent not in (None, info.agent):
        raise not_found(run_id)
    return info


def look_up(journal: Journal, run_id: str) -> RunInfo | None:
    try:
        return journal.info(run_id)
    except RunNotFound:
        return None


def start_of(journal: Journal, run_id: str) -> ev.RunStarted:
    match journal.read(run_id, limit=1):
        case [ev.RunStarted() as start]:
            return start
    raise JournalError(f"The record of how run {run_id} was started is damaged.")


def is_served(journal: Journal, run_id: str) -> bool:
    """Whether a run is a host's to carry on, and not that of the program that started it."""
    return bool(start_of(journal, run_id).meta.get("served"))


def has_no_writer(journal: Journal, info: RunInfo) -> bool:
    """Whether a run is under way with no process at work on it: it was cut off, or is queued."""
    return info.status == "running" and not journal.is_live(info)
