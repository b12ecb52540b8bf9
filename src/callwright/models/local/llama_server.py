"""The child process: serve one GGUF file until standard input closes.

It reads one line of JSON settings, and answers with one line that holds its address.
"""

import json
import os
import sys
from http.client import HTTPConnection
from typing import Any

# The cache for this many tokens takes 0.6 GB with SmolLM3-3B, and 1.6 GB with SmolLM2-1.7B.
MAX_CONTEXT = 8192


def main() -> None:
    # OpenMP reads this as it loads. Its default spins for so long that generation
    # all but stops whenever another program wants a core.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Nothing that a library prints may pass for the answer.
    import xllamacpp  # type: ignore[import-untyped]

    settings = json.loads(sys.stdin.readline())
    server = xllamacpp.Server(_configure(xllamacpp.CommonParams(), **settings))
    try:
        address = server.listening_address
        print(address, _context_window(address, settings["key"]), file=answer, flush=True)
        sys.stdin.read()
    finally:
        os._exit(0)  # The server's own shutdown can wait forever.


def _configure(parameters: Any, name: str, path: str, key: str) -> Any:
    parameters.model.path = path
    parameters.model_alias = {name}
    parameters.hostnames, parameters.port, parameters.api_keys = ["127.0.0.1"], 0, [key]
    parameters.ui = parameters.endpoint_slots = False
    parameters.verbosity = 1  # Errors only.
    parameters.warmup = False
    parameters.n_ctx = MAX_CONTEXT  # The server lowers it to what the model was trained for.
    parameters.n_parallel = 1
    # A cancelled request is noticed only between batches.
    parameters.n_batch = parameters.n_ubatch = 128
    parameters.cache_ram_mib = 1024  # Earlier prompts, kept for reuse. The default is 8 GB.
    # Or it would look there only when most of the last prompt is of no use, as no short one is.
    parameters.slot_prompt_similarity = 0
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = _threads()
    return parameters


def _threads() -> int:
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # On larger machines half are usually hyperthreads, and memory is the limit anyway.
    return min(cpus, max(4, cpus // 2), 16)


def _context_window(address: str, key: str) -> int:
    # Unlike urllib, http.client never sends the key through a configured proxy.
    connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
    connection.request("GET", "/props", headers={"Authorization": f"Bearer {key}"})
    return int(json.load(connection.getresponse())["default_generation_settings"]["n_ctx"])


if __name__ == "__main__":
    main()
