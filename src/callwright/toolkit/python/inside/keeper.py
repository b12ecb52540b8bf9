"""The sandbox's first process. It runs none of the code, which can neither signal nor trace it.

It talks to the agent's process in lines of JSON, some followed by a file's bytes.
"""

import ctypes
import errno
import json
import os
import resource
import select
import signal
import sys
import time
from contextlib import suppress
from typing import Any

from . import gauges, interpreter
from .mirror import Mirror

_SET_DEATH_SIGNAL, _SET_DUMPABLE = 1, 4
_WATCH_EVERY = 0.02  # seconds
_KEPT_OUTPUT = 20_000  # bytes from each end
_PIECE = 2**20


def send(**message: Any) -> None:
    sys.stdout.buffer.write(f"{json.dumps(message)}\n".encode())
    sys.stdout.buffer.flush()


class Keeper:
    def __init__(self, limits: dict[str, Any]) -> None:
        self._limits, self._mirror = limits, Mirror(self._fill)
        self._output, self._printed = b"", 0
        (jobs, self._jobs), (self._ends, ends), (self._prints, prints) = (os.pipe() for _ in "123")
        if not os.fork():
            try:
                self._become_interpreter(jobs, ends, prints)
            finally:
                os._exit(1)
        for theirs in (jobs, ends):
            os.close(theirs)
        os.set_blocking(self._prints, False)
        self._opens, opens = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(opens, warn_on_full_buffer=False)
        signal.signal(signal.SIGIO, lambda *_: None)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Which a first process never receives.
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    def _become_interpreter(self, jobs: int, ends: int, prints: int) -> None:
        for standard, file in enumerate((os.open(os.devnull, os.O_RDONLY), prints, prints)):
            os.dup2(file, standard)
        for ours in (self._jobs, self._ends, self._prints):
            os.close(ours)
        ctypes.CDLL(None).prctl(_SET_DUMPABLE, 1)
        for kind, wanted in {
            resource.RLIMIT_DATA: self._limits["memory"],
            resource.RLIMIT_FSIZE: self._limits["disk"] + _PIECE,
            resource.RLIMIT_NPROC: self._limits["processes"] + 2,  # Enough for the gauge to see.
            resource.RLIMIT_NOFILE: 512,
            resource.RLIMIT_CORE: 0,
        }.items():
            most = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (wanted if most < 0 else min(wanted, most),) * 2)
        interpreter.serve(jobs, ends)

    def serve(self) -> None:
        last_used = time.monotonic()
        while time.monotonic() < last_used + self._limits["idle"] and not self._exceeded():
            if not select.select([0], [], [], 1)[0]:
                continue
            request = json.loads(sys.stdin.buffer.readline())
            if "read" in request:
                self._hand_over(request["read"])
            else:
                self._mirror.update(request.pop("files"))
                self._run(request)
            last_used = time.monotonic()

    def _run(self, job: dict[str, Any]) -> None:
        self._output, self._printed = b"", 0
        deadline = time.monotonic() + self._limits["timeout"]
        _signal_all(signal.SIGCONT)
        with open(self._jobs, "w", closefd=False) as jobs:
            print(json.dumps(job), file=jobs)
        ready: list[int] = []
        next_look = 0.0
        while self._ends not in ready:
            ready = select.select([self._ends, self._prints, self._opens], [], [], _WATCH_EVERY)[0]
            if self._ends in ready:
                _signal_all(signal.SIGSTOP)  # Nothing runs between calls.
            if self._opens in ready:
                os.read(self._opens, _PIECE)
                self._mirror.fill_opened()
            self._listen()
            if (now := time.monotonic()) > next_look or self._ends in ready:
                next_look = now + _WATCH_EVERY
                if limit := "timeout" if now > deadline else self._exceeded():
                    self._stop(limit)
        if not (end := os.read(self._ends, _PIECE)):
            self._stop("exit")
        send(output=self._said(), failed=end != b"0", changes=self._mirror.changes())

    def _exceeded(self) -> str:
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        return gauges.exceeded(self._limits["memory"], self._limits["processes"])

    def _listen(self) -> None:
        with suppress(BlockingIOError):
            self._output += (piece := os.read(self._prints, _PIECE))
            self._printed += len(piece)
        if len(self._output) > 2 * _KEPT_OUTPUT:
            self._output = self._output[:_KEPT_OUTPUT] + self._output[-_KEPT_OUTPUT:]
        if self._printed > self._limits["output"]:
            self._stop("output")

    def _said(self) -> str:
        start, end = self._output[:_KEPT_OUTPUT], self._output[_KEPT_OUTPUT:]
        if left_out := self._printed - len(self._output):
            start += f"\n[{left_out:,} bytes of output are left out here.]\n".encode()
        return (start + end).decode(errors="replace")

    def _stop(self, limit: str) -> None:
        _signal_all(signal.SIGKILL)
        send(output=self._said(), stopped=limit)
        os._exit(0)

    def _fill(self, name: str, file: int) -> None:
        disk = os.statvfs("/workspace")
        if os.fstat(file).st_size > disk.f_bfree * disk.f_frsize:
            self._stop("disk")
        send(open=name)
        try:
            with open(file, "wb", closefd=False) as content:
                while size := int(sys.stdin.buffer.readline()):
                    content.write(sys.stdin.buffer.read(size))
                content.truncate()
        except OSError as error:
            self._stop("disk" if error.errno == errno.ENOSPC else "exit")

    def _hand_over(self, name: str) -> None:
        try:
            data = self._mirror.read(name)
        except OSError:
            return send(size=None)
        send(size=len(data))
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return None


def _signal_all(number: int) -> None:
    assert os.getpid() == 1  # Anywhere else, this would reach all of the user's processes.
    with suppress(ProcessLookupError):
        os.kill(-1, number)


def main(limits: dict[str, Any]) -> None:
    os.closerange(3, 2**16)
    if user := limits["user"]:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    libc = ctypes.CDLL(None)
    libc.prctl(_SET_DEATH_SIGNAL, signal.SIGKILL)  # A change of user clears it.
    libc.prctl(_SET_DUMPABLE, 0)
    del sys.path[0]
    if closed := [path for path in sys.path if os.path.isdir(path) and not os.access(path, 5)]:
        sys.exit(f"The user nobody cannot read {closed[0]}. Run chmod -R a+rX on it.")
    os.chdir("/workspace")
    keeper = Keeper(limits)
    send(ready=True)
    keeper.serve()


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
