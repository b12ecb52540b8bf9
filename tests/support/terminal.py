"""Runs `callwright` as a user does: in this process, in one of its own, or on a terminal."""

import fcntl
import io
import json
import os
import pty
import select
import struct
import subprocess
import sys
import termios
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pyte
import pytest

from callwright.cli import main
from callwright.testing import ScriptedServer

PROGRAM = str(Path(sys.executable).with_name("callwright"))
TOOLS = '''
import time
from os.path import join
from pathlib import Path

from callwright import tool

print("loading tools")


def weather(city: str) -> dict:
    """查询天气。"""
    print("looking it up")
    return {"城市": city, "temp": 21}


@tool(approval=True)
def send(to: str, body: str = "") -> str:
    """Send an email."""
    with open("sent.txt", "a", encoding="utf-8") as sent:
        sent.write(f"{to}\\n")
    return f"sent to {to}"


def charge(amount: int) -> str:
    """Take a payment, and then hang."""
    with open("charged.txt", "a") as charged:
        charged.write(f"{amount}\\n")
    time.sleep(100)


def _private(): ...
def main(): ...
'''


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def command(self):
        """The command that it said to run next."""
        return next(line for line in self.err.splitlines() if " resume " in line).strip()


class Cli:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack

    def serve(self, script, **settings):
        """Starts a model server, and gives the flags that choose it."""
        self.server = self._stack.enter_context(ScriptedServer(script, **settings))
        return ["--model", "m", "--base-url", self.server.url]

    def __call__(self, *words, stdin=b""):
        """In this process, which saves starting Python."""
        given, out, err = (
            io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (stdin, b"", b"")
        )
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
            patch.setattr(sys, "stdin", given)
            with pytest.raises(SystemExit) as ended:
                main(list(map(str, words)))
        out.seek(0), err.seek(0)
        return Outcome(ended.value.code or 0, out.read(), err.read())

    def shell(self, command, **options):
        done = subprocess.run(command, shell=True, capture_output=True, input=b"", **options)
        return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())

    def spawn(self, *words, **streams):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen([PROGRAM, *words], **pipes | streams)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def terminal(self, *words, rows=30, columns=80):
        ours, theirs = pty.openpty()
        self._stack.callback(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        process = self.spawn(
            *words,
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(theirs)
        return Terminal(process, ours, rows, columns)

    def lines(self, name):
        path = self.folder / name
        return path.read_text("utf-8").splitlines() if path.exists() else []


class Terminal:
    """What a person would see, worked out by a terminal emulator."""

    def __init__(self, process, descriptor, rows, columns):
        self.process, self.raw, self._descriptor = process, b"", descriptor
        self.screen = pyte.HistoryScreen(columns, rows, history=10_000)
        self.screen.write_process_input = self.type
        self._stream = pyte.ByteStream(self.screen)

    @property
    def text(self):
        rows = [
            *self.screen.history.top,
            *(self.screen.buffer[y] for y in range(self.screen.lines)),
        ]
        lines = ("".join(row[x].data for x in range(self.screen.columns)) for row in rows)
        return "\n".join(line.rstrip() for line in lines).rstrip()

    def type(self, keys):
        os.write(self._descriptor, keys.encode())

    def expect(self, wanted, times=1):
        while self.text.count(wanted) < times:
            assert self._read(), f"{wanted!r} never appeared in:\n{self.text}"

    def answer(self, question, keys, times=1):
        self.expect(question, times)
        self.type(keys)

    def finish(self):
        while self._read():
            pass
        return self.process.wait()

    def _read(self):
        assert select.select([self._descriptor], [], [], 60)[0], f"It hangs at:\n{self.text}"
        try:
            data = os.read(self._descriptor, 65536)
        except OSError:
            return False
        self.raw += data
        self._stream.feed(data)
        return bool(data)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """An empty folder holding tools.py, a journal of its own, and no model or key configured."""
    for name in list(os.environ):
        unwanted = ("COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR")
        if name.endswith(("_API_KEY", "_BASE_URL")) or "CALLWRIGHT" in name or name in unwanted:
            monkeypatch.delenv(name)
    monkeypatch.setenv("CALLWRIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tools.py").write_text(TOOLS, "utf-8")
    before = set(sys.modules)
    with ExitStack() as stack:
        yield Cli(tmp_path, stack)
    for name in sys.modules.keys() - before:
        if str(getattr(sys.modules[name], "__dict__", {}).get("__file__")).startswith(
            str(tmp_path)
        ):
            del sys.modules[name]
