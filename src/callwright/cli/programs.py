"""Which program a command stands for, and so whose runs it may take up."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from callwright import data_folder
from callwright.agent import Agent
from callwright.hosting import home


def common_journal() -> Path:
    """Where version 0.1 kept every program's runs."""
    return data_folder.home() / "journal.db"


def default_journals() -> list[str]:
    """Every program's, of those that exist."""
    if named := home.named_journal():
        return [named]
    paths = [*sorted(home.journals_folder().glob("*.db")), common_journal()]
    return [str(path) for path in paths if os.path.exists(path)]


def split_target(target: str) -> tuple[str, str]:
    place, _, name = target.rpartition(":")
    return (place, name) if place and name.isidentifier() else (target, "")


def located(target: str, folder: str) -> str:
    """`target` as written in `folder`, in a form that can be compared."""
    if "://" in target:
        return target
    if target.startswith("@"):  # The settings of an API.
        return "@" + located(target[1:], folder)
    place, name = split_target(target)
    return os.path.realpath(Path(folder, os.path.expanduser(place))) + (name and f":{name}")


def anchored_api(value: str) -> str:
    """A value of `--openapi`, in a form that means the same in any folder."""
    if "://" in value:
        return value
    path = os.path.abspath(os.path.expanduser(value.removeprefix("@")))
    return "@" * value.startswith("@") + path


def own_files(folder: str, tools: Iterable[str], paths: Iterable[str | Path | None]) -> set[str]:
    """The model and the toolkit's tools may change from one command to the next, so they do not
    count."""
    given = [*(name for name in tools if not name.isidentifier()), *filter(None, paths)]
    return {located(str(each), folder) for each in given} - {folder}


def of_flags(folder: str, tools: Iterable[str], paths: Iterable[str | Path | None]) -> str:
    """The folder's name, followed by one for the user's own tools and what they work on."""
    name, files = home.program_name(folder), sorted(own_files(folder, tools, paths))
    return f"{name}.{home.program_name(*files)}" if files else name


def of_agents(module: ModuleType, variable: str, chosen: Sequence[Agent]) -> str:
    """The place of the agents' file.

    Two agents of one name in a file, such as `staging` and `production`, are two programs. The
    one that was there first keeps the file's runs, so each choice is noted.
    """
    file = home.place_of(module.__file__ or module.__name__, module.__name__)
    apart = f"{file}:{variable}"
    if variable and _noted(apart):
        return apart
    held = [(name, agent) for name, value in vars(module).items() for agent in _agents_in(value)]
    for agent in chosen:
        names = [name for name, other in held if other is agent]
        if all(other is agent or other.name != agent.name for _, other in held):
            _note(names[0] if names else variable, file, agent.name)
        elif variable and _noted(file, agent.name) not in names:
            _note(variable, apart)
            return apart
    return file


def _agents_in(value: object) -> list[Agent]:
    listed = value if isinstance(value, list | tuple) else [value]
    return [each for each in listed if isinstance(each, Agent)]


def _noted(*about: str) -> str:
    with suppress(OSError, ValueError):
        return (data_folder.home() / "programs" / home.program_name(*about)).read_text("utf-8")
    return ""


def _note(variable: str, *about: str) -> None:
    if _noted(*about) != variable:
        with suppress(OSError):  # The journal beside it will say what is wrong.
            (folder := data_folder.home() / "programs").mkdir(
                mode=0o700, parents=True, exist_ok=True
            )
            (folder / home.program_name(*about)).write_text(variable, "utf-8")
