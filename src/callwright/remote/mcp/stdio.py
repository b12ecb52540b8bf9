"""Runs an MCP server as a child process.

The SDK's own transport waits for the pipes to close, so on POSIX a server that dies and leaves
a child behind looks alive, and the child is never stopped. This one watches the process itself.
"""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
from mcp import StdioServerParameters, stdio_client
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage

from callwright.redaction import redact_error
from callwright.remote.mcp.config import ServerConfig
from callwright.remote.mcp.messages import read_message

MAX_MESSAGE = 64 * 2**20
TOO_LARGE = f"it sent a message of over {MAX_MESSAGE >> 20} MiB"

_SECONDS_TO_EXIT = 2  # After its input closes.
_SECONDS_TO_TERMINATE = 1  # After SIGTERM.
_SECONDS_TO_DRAIN = 0.2  # For the last output of a dead server whose child holds the pipes.
_STDERR_KEPT = 2**16
_STDERR_SHOWN = 1500

_log = logging.getLogger("callwright.mcp")


@asynccontextmanager
async def stdio(config: ServerConfig, explain: Callable[[str], None]) -> AsyncIterator[Any]:
    """Yields the SDK's pair of streams. `explain` hears why, if the server ends them."""
    if sys.platform == "win32":  # There the SDK's job object stops the whole tree.
        command, *args = config.command
        parameters = StdioServerParameters(
            command=command, args=args, env=config.env, cwd=config.cwd
        )
        async with stdio_client(parameters) as streams:
            yield streams
        return
    child = _Child(config.name)
    outgoing, to_write = anyio.create_memory_object_stream[SessionMessage]()
    with outgoing, to_write, child.inbox, child.incoming:
        with anyio.CancelScope(shield=True):
            process, _ = await asyncio.get_running_loop().subprocess_exec(
                lambda: child,
                *config.command,
                env=get_default_environment() | config.env,
                cwd=config.cwd,
                start_new_session=True,
            )
        stdin: Any = process.get_pipe_transport(0)

        async def write() -> None:
            async for item in to_write:
                line = item.message.model_dump_json(by_alias=True, exclude_unset=True)
                if not stdin.is_closing():
                    stdin.write(line.encode() + b"\n")

        async def watch() -> None:
            await child.ending.wait()
            with anyio.move_on_after(_SECONDS_TO_DRAIN):
                await child.finished.wait()
            explain(child.last_words(process.get_returncode()))
            child.inbox.close()

        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(write)
                tasks.start_soon(watch)
                yield child.incoming, outgoing
                tasks.cancel_scope.cancel()
        finally:
            with anyio.CancelScope(shield=True):
                stdin.close()
                with anyio.move_on_after(_SECONDS_TO_EXIT):
                    await child.exited.wait()
                await _stop_group(process.get_pid())
                with anyio.move_on_after(_SECONDS_TO_TERMINATE):
                    await child.exited.wait()
                process.close()
                with anyio.move_on_after(_SECONDS_TO_DRAIN):
                    await child.finished.wait()


async def _stop_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGTERM)
        with anyio.move_on_after(_SECONDS_TO_TERMINATE):
            while True:
                await anyio.sleep(0.01)
                os.killpg(group, 0)
        os.killpg(group, signal.SIGKILL)


class _Child(asyncio.SubprocessProtocol):
    """Turns the server's output into messages, and keeps the end of its stderr."""

    def __init__(self, name: str) -> None:
        self.inbox, self.incoming = anyio.create_memory_object_stream[SessionMessage](float("inf"))
        self.ending = asyncio.Event()  # No more answers will come.
        self.exited = asyncio.Event()
        self.finished = asyncio.Event()  # It has exited, and every pipe is closed.
        self._name = name
        self._lines = {1: bytearray(), 2: bytearray()}
        self._stderr = ""
        self._overflowed = False

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if self._overflowed:
            return
        line = self._lines[fd]
        *ends, rest = data.split(b"\n")
        for end in ends:
            line += end
            if fd == 2 or not self._deliver(line):
                self._note(line)
            line.clear()
        line += rest
        if fd == 2:
            del line[:-_STDERR_KEPT]
        elif len(line) > MAX_MESSAGE:
            self._overflowed = True
            self.ending.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd != 2:
            self.ending.set()

    def process_exited(self) -> None:
        self.exited.set()
        self.ending.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.finished.set()

    def last_words(self, code: int | None) -> str:
        if self._overflowed:
            return TOO_LARGE
        self._note(self._lines[2])
        if code is None:
            ending = "it closed its input or output"
        else:
            ending = f"it exited with code {code}" if code >= 0 else f"signal {-code} killed it"
        output = self._stderr.strip()
        return f"{ending}. Its last output:\n{output}" if output else ending

    def _deliver(self, line: bytearray) -> bool:
        message = read_message(line)
        if message is not None:
            with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                self.inbox.send_nowait(SessionMessage(message))
        return message is not None

    def _note(self, line: bytearray) -> None:
        # Masked before it is cut, so that no half of a key survives.
        text = redact_error(line.decode(errors="replace"))
        text = "".join(filter(str.isprintable, text[-_STDERR_SHOWN:]))
        if text:
            _log.debug("%s: %s", self._name, text)
            self._stderr = f"{self._stderr}{text}\n"[-_STDERR_SHOWN:]
