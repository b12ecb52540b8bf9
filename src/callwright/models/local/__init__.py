"""The embedded model: llama.cpp's server, on loopback, behind a random key."""

import threading
from importlib.util import find_spec
from pathlib import Path

from callwright.errors import MissingExtra
from callwright.models.local import store
from callwright.models.local.engine import Engine, LocalServer
from callwright.models.local.progress import readable_size, say

_starting = threading.Lock()
_engines: dict[Path, Engine] = {}


def start(spec: str) -> LocalServer:
    """Serve a model until the process exits, fetching it first if need be. Blocks.

    `spec` is "" for the default, a hub repository as "REPO" or "REPO:QUANT", or a .gguf path.
    """
    if not all(map(find_spec, ("xllamacpp", "gguf", "huggingface_hub"))):
        raise MissingExtra("local", "The local model")
    name, path = store.obtain(spec.strip())
    with _starting:
        if path not in _engines or not _engines[path].running:
            say(f"Loading the local model {name} ({readable_size(path.stat().st_size)})")
            _engines[path] = Engine(name, path)
        return _engines[path].server
