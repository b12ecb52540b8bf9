"""The embedded model: llama.cpp's server, on loopback, behind a random key."""

import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from callwright.errors import MissingExtra
from callwright.models.local import store
from callwright.models.local.engine import Engine, LocalServer
from callwright.models.local.progress import readable_size

__all__ = ["LocalServer", "start"]

_starting = threading.Lock()
_engines: dict[Path, Engine] = {}


def start(spec: str) -> LocalServer:
    """Serve a model until the process exits, fetching it first if need be. Blocks.

    `spec` is "" for the default, a hub repository as "REPO" or "REPO:QUANT", or a .gguf path.
    """
    if not all(map(find_spec, ("xllamacpp", "gguf", "huggingface_hub"))):
        raise MissingExtra("local", "The local model")
    name, path = store.obtain(spec.strip(), _say)
    with _starting:
        if path not in _engines or not _engines[path].running:
            _say(f"Loading the local model {name} ({readable_size(path.stat().st_size)})")
            _engines[path] = Engine(name, path)
        return _engines[path].server


def _say(line: str) -> None:
    with suppress(OSError):  # A closed pipe is no reason to lose a download.
        print(line, file=sys.stderr, flush=True)
