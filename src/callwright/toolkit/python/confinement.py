"""Starts bubblewrap, with the parts of this machine that an interpreter needs and no others."""

import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from callwright.errors import ConfigError
from callwright.toolkit.python import syscalls

REMEDY = (
    "It needs Linux on x86-64 or ARM64, with user namespaces and bubblewrap 0.7 or later "
    "(apt install bubblewrap). See docs/python.md for containers and other systems."
)
_NOBODY = 65534
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"),
)
_SETTINGS = {
    "PATH": "/sandbox/bin:/usr/bin:/bin",
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "MPLBACKEND": "agg",
    **dict.fromkeys(("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "PYTHONUTF8"), "1"),
    # Each thread counts as a process, and reserves memory.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


@dataclass(frozen=True)
class Limits:
    """In seconds and bytes."""

    timeout: float
    memory: int
    disk: int
    processes: int = 64
    output: int = 10**6
    idle: float = 600


def find_bubblewrap() -> str:
    is_known = sys.platform == "linux" and platform.machine() in syscalls.MACHINES
    if not (is_known and (program := shutil.which("bwrap"))):
        raise ConfigError(f"Python runs code only in a sandbox, and there is none here. {REMEDY}")
    return program


def mounts(workspace: Path, fonts: Sequence[Path]) -> list[str]:
    """Packages are found by folder and no .pth file is read, so editable installs stay out."""
    base = Path(sys.base_prefix).resolve()
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    folders = (Path(entry).resolve() for entry in sys.path)
    packages = [each for each in folders if each.name in ("site-packages", "dist-packages")]
    needed = [*map(Path, _SYSTEM), base / "lib", base / sys.platlibdir, python, *packages]
    shown = {path: path.resolve() for path in needed if path.exists()}
    steps = [(path, ["--ro-bind", real, path]) for path, real in shown.items()]
    covered = [
        path / private.relative_to(real)
        for private in {workspace, Path.cwd(), Path(os.path.realpath(os.path.expanduser("~")))}
        for path, real in shown.items()
        if real in private.parents and private not in shown.values()
    ]
    steps += [(path, ["--tmpfs", path]) for path in covered]
    words: list[object] = []
    for path, step in sorted(steps, key=lambda each: each[0]):  # The outer ones first.
        words += ["--dir", path.parent, *step]
    for path in covered:
        words += ["--remount-ro", path]
    words += ["--dir", "/sandbox/bin", "--dir", "/fonts"]
    words += ["--ro-bind", Path(__file__).with_name("inside"), "/sandbox/inside"]
    for name in ("python", "python3"):
        words += ["--symlink", python, f"/sandbox/bin/{name}"]
    for number, font in enumerate(fonts):
        words += ["--ro-bind", font, f"/fonts/{number}{font.suffix}"]
    words += ["--setenv", "PYTHONPATH", os.pathsep.join(map(str, packages))]
    if str(base / "lib") in os.environ.get("LD_LIBRARY_PATH", ""):
        words += ["--setenv", "LD_LIBRARY_PATH", base / "lib"]
    return list(map(str, words))


def launch(mounted: Sequence[str], limits: Limits) -> subprocess.Popen[bytes]:
    """The sandbox dies with the thread that calls this."""
    # The kernel does not limit root's processes, so there the code runs as nobody.
    user = _NOBODY if os.getuid() == 0 and _has_nobody() else 0
    words = [find_bubblewrap(), "--unshare-all", "--unshare-user", "--hostname", "sandbox"]
    words += ["--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for disk, size in {"/workspace": limits.disk, "/tmp": limits.disk, "/dev/shm": 2**26}.items():
        words += ["--perms", "0777", "--size", str(size), "--tmpfs", disk]
    words += [*mounted, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/sandbox"]
    with ExitStack() as files:
        (rules, to_rules), (info, to_info), (gate, to_gate) = (
            [
                files.enter_context(open(*end, 0))
                for end in zip(os.pipe(), ("rb", "wb"), strict=True)
            ]
            for _ in range(3)
        )
        to_rules.write(syscalls.program(platform.machine()))
        to_rules.close()
        passed = {"--seccomp": rules.fileno()}
        if user:
            passed |= {"--info-fd": to_info.fileno(), "--userns-block-fd": gate.fileno()}
            words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
        words += [str(word) for option in passed.items() for word in option]
        words += ["python", "-m", "inside.keeper", json.dumps(asdict(limits) | {"user": user})]
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            words, -1, None, pipe, pipe, pipe, env=_SETTINGS, pass_fds=[*passed.values()]
        )
        to_info.close()
        with suppress(OSError, ValueError):  # Then it does not start, and says why.
            pid = json.loads(info.read())["child-pid"]
            for name in ("uid_map", "gid_map"):
                Path(f"/proc/{pid}/{name}").write_text(f"0 0 1\n{user} {user} 1\n")
            to_gate.write(b"1")
    return process


def _has_nobody() -> bool:
    """A container may have only a root, which is then an ordinary user to the kernel."""
    ranges = (
        map(int, line.split()) for line in Path("/proc/self/uid_map").read_text().splitlines()
    )
    return any(first <= _NOBODY < first + count for first, _, count in ranges)
