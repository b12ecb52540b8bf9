"""Where the command line and the server keep their data. Each program has its own part."""

import hashlib
import os
import re
from pathlib import Path

from callwright.data_folder import home


def program_name(*places: str) -> str:
    """A file name that stands for `places`, and shows how the first one ends.

    Runs are found by it, so a change here, or in what callers pass, strands them.
    """
    label = "-".join(re.findall(r"\w+", " ".join(Path(places[0]).parts[-2:]).replace(".py", "")))
    digest = hashlib.sha256(os.fsencode("\0".join(map(os.path.normcase, places)))).hexdigest()
    return f"{label[-40:]}-{digest[:12]}".lstrip("-")


def place_of(file: str, module: str) -> str:
    """What identifies a program's code, however it is edited.

    An installed module moves with each environment, and may serve several projects.
    """
    return str(Path.cwd() / module if is_installed(file) else Path(file).resolve())


def is_installed(file: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def named_journal() -> str | None:
    return os.environ.get("CALLWRIGHT_JOURNAL") or None


def journals_folder() -> Path:
    return home() / "journals"


def default_journal(program: str) -> str:
    return named_journal() or str(journals_folder() / f"{program}.db")
