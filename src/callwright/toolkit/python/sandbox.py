"""One live sandbox, from outside. Nothing that it sends is trusted."""

import json
import subprocess
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from callwright.errors import ToolError
from callwright.toolkit.python.confinement import REMEDY, Limits, launch
from callwright.toolkit.python.view import View

_GRACE = 30  # seconds past the time limit, for a sandbox that does not stop by itself
_MAX_LINE = 2**24


class Stopped(ToolError):
    """The sandbox has ended."""


class Outcome(NamedTuple):
    output: str
    failed: bool
    # The size of each file that was written, or None if it was deleted.
    changes: dict[str, int | None]


class Sandbox:
    def __init__(self, mounted: Sequence[str], limits: Limits, view: View) -> None:
        self._limits, self.view, self._last_used = limits, view, time.monotonic()
        self._talking, self._killed = threading.Lock(), False
        started: Future[subprocess.Popen[bytes]] = Future()
        holding = started, mounted, limits, self._talking
        with self._talking:
            threading.Thread(None, _hold, "callwright-python", holding, daemon=True).start()
            self._process = process = started.result()
            assert process.stdin and process.stdout and process.stderr
            self._to, self._from = process.stdin, process.stdout
            weakref.finalize(self, process.kill)
            if not self._from.readline():
                said = process.stderr.read(2000).decode(errors="replace").strip()
                raise Stopped(f"No code was run: the sandbox did not start ({said}). {REMEDY}")

    @property
    def is_usable(self) -> bool:
        is_due = time.monotonic() - self._last_used > 0.99 * self._limits.idle
        return self._process.returncode is None and not (self._killed or is_due)

    def kill(self) -> None:
        self._killed = True
        self._process.kill()

    def run(self, job: dict[str, Any]) -> Outcome:
        with self._conversation():
            reply = self._ask(job)
            output = str(reply["output"]).encode(errors="replace").decode().rstrip()
            if "stopped" in reply:
                raise Stopped(f"{output}\n{self._why(reply['stopped'])}".lstrip())
            sizes = {name: size and abs(int(size)) for name, size in reply["changes"].items()}
            return Outcome(output, bool(reply["failed"]), sizes)

    def read(self, name: str, size: int) -> bytes:
        with self._conversation():
            if (sent := self._ask({"read": name})["size"]) is not None:
                if sent != size or len(data := self._from.read(size)) != size:
                    raise ValueError(name)
                return data
        raise ToolError("It cannot be read.")

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        self._to.write(f"{json.dumps(request)}\n".encode())
        while True:
            self._to.flush()
            if "open" not in (reply := dict(json.loads(self._from.readline(_MAX_LINE)))):
                return reply
            with suppress(BrokenPipeError):  # It has stopped, and its next line says why.
                for piece in filter(None, self.view.content(reply["open"])):
                    self._to.write(b"%d\n%b" % (len(piece), piece))
                self._to.write(b"0\n")

    @contextmanager
    def _conversation(self) -> Iterator[None]:
        """Whatever goes wrong within it ends the sandbox."""
        timer = threading.Timer(self._limits.timeout + _GRACE, self.kill)
        timer.daemon = True
        timer.start()
        try:
            with self._talking:
                yield
        except BaseException as error:
            self.kill()
            if isinstance(error, OSError | ValueError | LookupError | TypeError | AttributeError):
                raise Stopped(self._why("exit")) from None
            raise
        finally:
            timer.cancel()
            self._last_used = time.monotonic()

    def _why(self, limit: str) -> str:
        limits = self._limits
        reason = {
            "timeout": f"it ran for over {limits.timeout:g} s. Do less in one call",
            "memory": f"it used over {limits.memory // 10**6:,} MB of memory. Work on less at once",
            "processes": f"it had over {limits.processes} processes and threads. Start fewer",
            "output": f"it printed over {limits.output:,} bytes. Print less, or write a file",
            "disk": f"the files that it opened and wrote are too many, or take over "
            f"{limits.disk // 10**6:,} MB of disk. Use fewer or smaller ones",
        }.get(limit, "the interpreter exited or crashed")
        return f"The code was stopped: {reason}."


def _hold(
    started: Future[subprocess.Popen[bytes]],
    mounted: Sequence[str],
    limits: Limits,
    talking: "threading.Lock",
) -> None:
    """A thread of its own, since the sandbox dies with the one that started it."""
    try:
        started.set_result(process := launch(mounted, limits))
    except Exception as error:
        return started.set_exception(error)
    process.wait()
    with talking, suppress(OSError), process:  # Closes its pipes.
        return None
