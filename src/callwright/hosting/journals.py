"""Chooses the journal in which a server records its agents' runs."""

import inspect
import os
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType

from callwright.agent import Agent
from callwright.errors import ConfigError
from callwright.hosting import home
from callwright.journal import Journal
from callwright.journal.memory import MemoryJournal

_PACKAGE = Path(__file__).parents[1]


def named_by(agent: Agent) -> Journal | None:
    journal = agent.setup.journal
    return None if isinstance(journal, MemoryJournal) and not journal.chosen else journal


def own_journal(agents: Iterable[Agent]) -> Journal | None:
    """The one that the agents name. A server has one journal, and must pass over nobody's."""
    named = {_address(own): (agent.name, own) for agent in agents if (own := named_by(agent))}
    if len(named) > 1:
        first, second, *_ = (name for name, _ in named.values())
        raise ConfigError(
            f"The agents {first!r} and {second!r} have different journals, and a server or a "
            "worker keeps all its runs in one. Start each on its own, or give them the same "
            "journal=."
        )
    return next((journal for _, journal in named.values()), None)


def _address(journal: Journal) -> object:
    if isinstance(journal, MemoryJournal):
        return ":memory:"
    if settings := getattr(journal, "settings", None):
        return tuple(settings.get(part) for part in ("service", "host", "port", "dbname", "user"))
    return getattr(journal, "path", journal)


def callers_journal() -> str:
    """The default journal of the program that is calling.

    That is the outermost of the user's files on the stack: two programs may build their apps
    with one helper, and be started by one launcher, such as uvicorn.
    """
    callers = [(frame.f_code.co_filename, frame.f_globals.get("__name__")) for frame in _callers()]
    own = [caller for caller in callers if not home.is_installed(caller[0])]
    # With no file, as in a notebook, the program is known by its folder.
    file, module = own[-1] if own else callers[0] if callers else ("__main__", "")
    return home.default_journal(home.program_name(home.place_of(file, str(module))))


def _callers() -> Iterator[FrameType]:
    """Innermost first, leaving out Python's own files, ours, and launchers' scripts."""
    standard, frame = Path(sysconfig.get_path("stdlib")), inspect.currentframe()
    while frame:
        path = Path(frame.f_code.co_filename)
        built_in = path.is_relative_to(standard) and not home.is_installed(str(path))
        ours = path.is_relative_to(_PACKAGE)
        if path.suffix == ".py" and not (built_in or ours) and os.path.isfile(path):
            yield frame
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") == "__main__":
            return  # Beyond it is a debugger or a profiler.
        frame = frame.f_back
