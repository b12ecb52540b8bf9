"""From a model's name to a file on disk. A file in the cache is whole, or it is not there."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from callwright.errors import ConfigError
from callwright.models.local.progress import say

DEFAULT_REPOS = ("Qwen/Qwen3-1.7B-GGUF", "HuggingFaceTB/SmolLM3-3B")

_HUB_SPEC = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::([\w-]+))?", re.ASCII)


def obtain(spec: str) -> tuple[str, Path]:
    """The model's name and its GGUF file."""
    if spec.lower().endswith(".gguf"):
        path = Path(os.path.expanduser(spec)).resolve()
        if not os.path.isfile(path):
            raise ConfigError(f"There is no model file at {path}. Check the path.")
        return Path(spec).stem, path
    if not spec:
        repo, quant = _default_repo(), ""
    elif found := _HUB_SPEC.fullmatch(spec):
        repo, quant = found[1], (found[2] or "").upper()
    else:
        raise ConfigError(
            f"{spec!r} does not name a local model. Give a hub repository "
            "(OWNER/NAME or OWNER/NAME:QUANT) or the path of a .gguf file."
        )
    name = re.sub(r"(?i)[-_.]gguf$", "", repo.partition("/")[2])
    return name, _ensure(repo, quant)


def _cached(repo: str, quant: str) -> Path:
    from platformdirs import user_cache_path

    home = os.environ.get("CALLWRIGHT_HOME")
    root = Path(home).expanduser() if home else user_cache_path("callwright", appauthor=False)
    stem = "--".join(filter(None, [*repo.split("/"), quant]))
    return root.resolve() / "models" / f"{stem}.gguf"


def _default_repo() -> str:
    for repo in DEFAULT_REPOS:
        if os.path.exists(_cached(repo, "")):
            return repo
    from callwright.models.local.hub import NotServed

    # Only a refusal moves on: an outage must not settle the cache on the second choice.
    for repo in DEFAULT_REPOS[:-1]:
        try:
            _ensure(repo, "")
            return repo
        except NotServed:
            say(f"The hub does not serve {repo}; trying the next model.")
    return DEFAULT_REPOS[-1]


def _ensure(repo: str, quant: str) -> Path:
    target = _cached(repo, quant)
    if os.path.exists(target):
        return target
    from callwright.models.local import hub

    try:
        with _scratch_for(target) as scratch:
            if not target.exists():
                made = hub.fetch(repo, quant, scratch)
                with made.open("r+b") as stream:
                    if stream.read(4) != b"GGUF":
                        raise ConfigError(f"The file in {repo} is not a GGUF model. Try another.")
                    os.fsync(stream.fileno())
                made.replace(target)
    except OSError as error:
        raise ConfigError(
            f"Cannot store {repo} in {target.parent}: {error.strerror or error}. "
            "Make room there, or set CALLWRIGHT_HOME to another folder."
        ) from error
    return target


@contextmanager
def _scratch_for(target: Path) -> Iterator[Path]:
    """A folder beside `target`, held by one thread of one process at a time. It outlasts an
    interruption, so that the download carries on."""
    from filelock import FileLock, Timeout

    from callwright.models.local.hub import NoRoom

    scratch = target.with_suffix(".partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Waiting for another download of the same model to finish.")
        lock.acquire()
    is_of_use = True
    try:
        scratch.mkdir(exist_ok=True)
        yield scratch
        is_of_use = False
    except ConfigError as error:
        is_of_use = isinstance(error, NoRoom)
        raise
    finally:
        if not (is_of_use and any(path.is_file() for path in scratch.rglob("*"))):
            shutil.rmtree(scratch, ignore_errors=True)
        lock.release()
