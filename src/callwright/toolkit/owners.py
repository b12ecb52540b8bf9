"""Where the files that an owner's runs make are kept, apart from everyone else's.

An owner's `docs/a.txt` is stored as `docs/.callwright-owners/KEY/a.txt`, in the deepest folder
of its path that exists. Its place so follows from the path alone, in any process, and in any
workspace that holds `docs`. A "plain" path is one as the owner knows it, without those two parts.
"""

import hashlib
import re
from pathlib import Path

from callwright.tools.context import run_owner

STORE = ".callwright-owners"


def is_store(name: str) -> bool:
    return name.casefold() == STORE  # Some file systems ignore case.


def key() -> str:
    """The folder name of the run's owner, or "" if it has none."""
    if not (owner := run_owner.get()):
        return ""
    # The readable part is for the operator. Only the digest tells owners apart.
    readable = re.sub(r"\W+", "-", owner.lower())[:32].strip("-") or "owner"
    return f"{readable}-{hashlib.sha256(owner.encode(errors='surrogatepass')).hexdigest()[:20]}"


def plain(root: Path, real: Path) -> Path:
    """`real` as the run's owner knows it. A path in anyone else's store stays as it is."""
    parts = real.relative_to(root).parts
    if STORE in parts and parts[(at := parts.index(STORE)) + 1 : at + 2] == (key(),):
        return root.joinpath(*parts[:at], *parts[at + 2 :])
    return real


def stored_in(folder: Path, path: Path) -> Path:
    return folder / STORE / key() / path.relative_to(folder)


def places(root: Path, path: Path) -> list[Path]:
    """Wherever the run's owner may have a plain path stored, the deepest first."""
    if not run_owner.get():
        return []
    return [stored_in(folder, path) for folder in path.parents if folder.is_relative_to(root)]
