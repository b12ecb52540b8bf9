"""What the sandbox's processes use together, which no limit on each of them can hold."""

import os
import re
from contextlib import suppress
from pathlib import Path

_MAX_FILES = 50_000


def exceeded(memory: int, processes: int) -> str:
    """The limit that has been passed, if any."""
    others = [pid for pid in os.listdir("/proc") if pid.isdigit() and pid != "1"]
    threads = [_threads(pid) for pid in others]
    if sum(map(len, threads)) > processes:
        return "processes"
    # The second measure is slower, but counts only once what forks share.
    if all(sum(_memory(each, exact) for each in threads) > memory for exact in (False, True)):
        return "memory"
    for disk in map(os.statvfs, ("/workspace", "/tmp", "/dev/shm")):
        if not disk.f_bfree or disk.f_files - disk.f_ffree > _MAX_FILES:
            return "disk"
    return ""


def _threads(pid: str) -> list[Path]:
    with suppress(OSError):
        return list(Path("/proc", pid, "task").iterdir())
    return []


def _memory(threads: list[Path], exact: bool) -> int:
    """A thread that has ended shows none, even if it is the process's first."""
    for thread in threads:
        for name in ("smaps_rollup", "status") if exact else ("status",):
            with suppress(OSError):
                text = (thread / name).read_bytes()
                if sizes := re.findall(rb"(?m)^(?:Pss|VmRSS|VmSwap|SwapPss):\s+(\d+) kB", text):
                    return 1024 * sum(map(int, sizes))
    return 0
