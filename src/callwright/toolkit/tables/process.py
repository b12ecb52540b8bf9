"""Runs a job in a process that holds no keys, and is killed at a limit of time or memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from callwright.errors import ToolError
from callwright.extras import library

# What Python needs in order to start.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
_WATCH_EVERY = 0.02  # seconds


def run(job: Callable[[], dict[str, Any]], timeout: float, memory_mb: int) -> dict[str, Any]:
    """`job` is called while the process starts, as each takes a while."""
    psutil = library("psutil", "tables", "Querying tables")
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    memory = memory_mb * 10**6
    too_large = ToolError(
        f"The query was stopped, as it needs over {memory_mb:,} MB of memory. "
        "Check that each join has a condition, and select fewer rows or columns."
    )
    with tempfile.TemporaryDirectory(prefix="callwright-query-") as folder:
        answer, errors = Path(folder, "answer.json"), Path(folder, "errors.txt")
        with errors.open("wb") as log:
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "callwright.toolkit.tables.worker"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=folder,
                env=environment,
            )
        assert worker.stdin
        try:
            message = json.dumps(job() | {"memory": memory, "answer": str(answer)})
            deadline = time.monotonic() + timeout
            # The pipe stays open: the worker ends if it closes, as when this process is killed.
            with suppress(OSError):
                worker.stdin.write(f"{message}\n".encode())
                worker.stdin.flush()
            watched = psutil.Process(worker.pid)
            while worker.poll() is None:
                if time.monotonic() > deadline:
                    raise ToolError(
                        f"The query was stopped after {timeout:g} s. "
                        "Check that each join has a condition, or ask for less."
                    )
                with suppress(psutil.Error):
                    if watched.memory_info().rss > memory:
                        raise too_large
                time.sleep(_WATCH_EVERY)
        finally:
            worker.kill()
            worker.wait()
            with suppress(OSError):
                worker.stdin.close()
        if worker.returncode:
            said = errors.read_text(errors="replace").strip().rpartition("\n")[2][:300]
            raise ToolError(f"The query's process failed: {said or worker.returncode}")
        found: dict[str, Any] = json.loads(answer.read_bytes())
    if found.get("out_of_memory"):
        raise too_large
    return found
