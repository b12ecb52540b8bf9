"""Own the child process that runs llama.cpp's server.

Inside our process that server can hang the exit, both just after it starts and with a reply
open. A child can always be killed, and its logs and crashes stay its own.
"""

import atexit
import json
import re
import secrets
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from callwright.errors import ConfigError


@dataclass(frozen=True)
class LocalServer:
    """Where a running local model speaks the OpenAI chat protocol."""

    name: str
    base_url: str
    api_key: str = field(repr=False)
    context_window: int


class Engine:
    """A loaded model. It ends with this process, even one that is killed: its pipe closes."""

    def __init__(self, name: str, path: Path) -> None:
        key = secrets.token_urlsafe(32)
        with tempfile.TemporaryFile() as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("llama_server.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # Ctrl-C cancels a reply; it must not take the model with it.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            atexit.register(self._stop)
            answer = self._exchange({"name": name, "path": str(path), "key": key})
            if not answer:
                self._stop()
                log.seek(0)
                raise _load_error(path, log.read().decode(errors="replace"))
        address, context_window = answer.split()
        self.server = LocalServer(name, f"{address}/v1", key, int(context_window))

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def _exchange(self, settings: dict[str, str]) -> str:
        # Over a pipe, because other users can read a command line.
        assert self._process.stdin and self._process.stdout
        with self._process.stdout as answers:
            with suppress(BrokenPipeError):
                self._process.stdin.write(json.dumps(settings).encode() + b"\n")
                self._process.stdin.flush()
            return answers.readline().decode()

    def _stop(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._process.stdin.close()


def _load_error(path: Path, log: str) -> ConfigError:
    reason = re.search(r"(?:error loading model|\w+Error): (.*)", log)
    return ConfigError(
        f"Cannot load {path}: it is damaged or cut short, is not a GGUF model that llama.cpp "
        "knows, or does not fit in memory. Delete it and fetch it again, or choose another."
        + (f" The cause given: {reason[1][:200]!r}" if reason else "")
    )
