"""Finds agents and tools in the user's Python files."""

import copy
import inspect
import re
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any

from callwright.agent import Agent
from callwright.cli import programs
from callwright.cli.programs import split_target
from callwright.errors import ConfigError
from callwright.hosting.home import default_journal, named_journal, program_name
from callwright.hosting.journals import named_by, own_journal
from callwright.journal import Journal, open_journal
from callwright.journal.files import check_not_journal
from callwright.tools.tool import Tool


def load_agents(target: str, journal: str | Journal | None = None) -> list[Agent]:
    """The agents that "file.py:name" or "module:name" names; without a name, all that it holds.

    They record in `journal` if given, else in their own, else in their program's.
    """
    found = find_agents(target)
    if journal is None and all(map(named_by, found)):
        return found
    shared = open_journal(journal or _default_for([target]))
    return [a if journal is None and named_by(a) else altered(a, journal=shared) for a in found]


def load_served(targets: Sequence[str], journal: str | None) -> list[Agent]:
    """The agents of all `targets`, in the one journal that a server or a worker keeps."""
    found = [agent for target in targets for agent in find_agents(target)]
    shared = open_journal(journal or own_journal(found) or _default_for(targets))
    return [altered(agent, journal=shared) for agent in found]


def program_of(targets: Sequence[str]) -> str:
    places = {programs.of_agents(*_open(target), find_agents(target)) for target in targets}
    return program_name(*sorted(places))


def _default_for(targets: Sequence[str]) -> str:
    return named_journal() or default_journal(program_of(targets))


def altered(agent: Agent, **changes: Any) -> Agent:
    """A copy with these changes to its setup."""
    agent = copy.copy(agent)
    agent.setup = replace(agent.setup, **changes)
    return agent


def find_agents(target: str) -> list[Agent]:
    """As the file made them."""
    module, name = _open(target)
    if name:
        value = _member(module, name, target)
        found = list(value) if isinstance(value, list | tuple) else [value]
    else:
        found = list({id(v): v for v in vars(module).values() if isinstance(v, Agent)}.values())
    if not found or not all(isinstance(agent, Agent) for agent in found):
        raise ConfigError(
            f"{target} holds no Agent. Write `agent = Agent(...)` at the top level of the file, "
            "and name it as FILE.py:agent."
        )
    return found


def load_tools(target: str) -> list[Any]:
    """The named object, or else `__all__`, or else the file's own public functions but `main`."""
    module, name = _open(target)
    if names := ([name] if name else getattr(module, "__all__", None)):
        return [_member(module, name, target) for name in names]
    found = {
        id(value): value
        for name, value in vars(module).items()
        if not name.startswith("_") and name != "main"
        if isinstance(value, Tool)
        or (callable(value) and inspect.isfunction(inspect.unwrap(value)))
        if isinstance(value, Tool) or value.__module__ == module.__name__
    }
    if not found:
        raise ConfigError(
            f"{target} defines no public function. Add one, or name an object as {target}:NAME."
        )
    return list(found.values())


def _open(target: str) -> tuple[ModuleType, str]:
    place, name = split_target(target)
    path = Path(place).expanduser().resolve()
    named_as_file = place.endswith(".py") or path.suffix == ".py"
    dotted = all(part.isidentifier() for part in place.split(".")) and not named_as_file
    if not dotted:
        check_not_journal(path)
        if not (path.suffix == ".py" and path.is_file()):
            raise ConfigError(f"There is no Python file {place}. Check the path.")
    # Last, so that a file such as email.py cannot hide the standard library's.
    if (folder := str(Path.cwd() if dotted else path.parent)) not in sys.path:
        sys.path.append(folder)
    try:
        with redirect_stdout(sys.stderr):
            return _import(place) if dotted else _execute(path), name
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = "".join([f", line {f.lineno}" for f in frames if f.filename == str(path)][-1:])
        garbled = isinstance(error, SyntaxError) and re.search("(?i)utf-8|null", str(error))
        remedy = ". Save the file as UTF-8." if garbled else ""
        raise ConfigError(
            f"Loading {place} failed{line}: {type(error).__name__}: {error}{remedy}"
        ) from None


def _import(place: str) -> ModuleType:
    for name in accumulate(place.split("."), "{}.{}".format):
        spec = None
        with suppress(ModuleNotFoundError, ValueError):  # The import says what is missing.
            spec = find_spec(name)
        # "runs.db" reads as a module's name too.
        check_not_journal((spec.origin or "") if spec else place)
    return import_module(place)


@cache
def _execute(path: Path) -> ModuleType:
    name = path.stem.replace(".", "_")
    known = getattr(sys.modules.get(name), "__file__", None)
    if known == str(path):
        return sys.modules[name]
    while name in sys.modules or getattr(find_spec(name), "origin", str(path)) != str(path):
        name += "_"
    spec = spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _member(module: ModuleType, name: str, target: str) -> Any:
    if not hasattr(module, name):
        usable = [n for n, v in vars(module).items() if isinstance(v, Agent | Tool)]
        hint = f"It has: {', '.join(usable)}." if usable else "Check the name."
        raise ConfigError(f"{split_target(target)[0]} has nothing called {name!r}. {hint}")
    return getattr(module, name)
