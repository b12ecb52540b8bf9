"""The docs' code blocks, and a terminal in which to follow them as a reader would."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from callwright.cluster.local import free_port
from callwright.models.providers import PROVIDERS
from support.waiting import wait_for

ROOT = Path(__file__).parents[2]
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"), *GUIDES])
}
SHELLS = ("sh", "console")
# What each command that keeps running prints once it is ready.
READY = {"serve": "Serving ", "worker": "Working for ", "cluster": "The cluster is up"}
# tests/conftest.py has put these aside.
_ONLINE = 'SSL_CERT_FILE="$ALL_CERTIFICATES"'
# At full size these take minutes.
SMALLER = {
    "growth.py": "--calls 100 --turns 100",
    "speed.py": "--no-peers --rounds 1",
    "tool_search.py": "--no-embeddings",
    "waiting.py": "--no-peers",
}


class Block(NamedTuple):
    page: str
    line: int
    language: str
    text: str
    needs_model: bool

    def __str__(self):
        return f"{self.page}:{self.line}"


def _name(path):
    return f"guides/{path.stem}" if path in GUIDES else path.stem


BLOCKS = [
    Block(_name(path), text.count("\n", 0, found.start()) + 1, found[3], found[4], bool(found[1]))
    for path, text in PAGES.items()
    for found in re.finditer(r"(?ms)(^<!-- real model -->\n)?^ *(```+)(\w*)\n(.*?)^ *\2$", text)
]


def blocks(*languages, cluster=False):
    """The page on clusters needs Postgres and Temporal, so the cluster's tests follow it."""
    return [b for b in BLOCKS if b.language in languages and (b.page == "cluster") == cluster]


def programs():
    """A block of Python stands alone, but a guide's blocks are one program. That has each line at
    its number in the page, for the sake of a traceback."""
    found = [b for b in blocks("python") if b.page not in map(_name, GUIDES)]
    for page in map(_name, GUIDES):
        text = ""
        for block in (b for b in blocks("python") if b.page == page):
            text += "\n" * (block.line - text.count("\n")) + block.text
        assert text, f"{page} has no Python."
        found.append(Block(page, 1, "python", text, needs_model=False))
    return found


def environment(model_url, home):
    """Every provider's address leads to the one scripted server."""
    own = {name: value for name, value in os.environ.items() if "CALLWRIGHT" not in name}
    for provider in map(str.upper, PROVIDERS):
        own |= {f"{provider}_BASE_URL": model_url, f"{provider}_API_KEY": "a-key-for-the-docs"}
    return own | {
        "CALLWRIGHT_HOME": str(home),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{own['PATH']}",
        "PYTHONPATH": str(ROOT / "examples"),
        "PYTHONUTF8": "1",
    }


def commands(block):
    pending = ""
    for line in block.text.splitlines(keepends=True):
        pending += re.sub(r"^\$ | +# .*", "", line)
        if not pending.endswith("\\\n"):
            with suppress(ValueError):  # A quotation that the next line goes on with.
                shlex.split(pending)
                yield pending.strip()
                pending = ""
    assert not pending


class Terminal(ExitStack):
    """Runs each command in bash, and requires success. Servers get a free port in place of 8000,
    and installers only work out what they would install."""

    def __init__(self, folder, env):
        super().__init__()
        self.folder, self.env, self.port = folder, dict(env), 0

    def run(self, command):
        program, *words = shlex.split(command)
        if program == "make":
            steps = (ROOT / ".ci/run").read_text()
            assert re.search(rf"(?m)^(step make|for target in).* {words[0]}(?![\w-])", steps)
        elif program == "pip":
            assert "does not have an extra" not in _try_pip(command, self.env["PATH"])
        elif program == "micromamba":
            self.bash("micromamba create --quiet --yes --prefix ./conda")
            self.bash(f"{_ONLINE} {command} --override-channels --yes --dry-run --prefix ./conda")
        elif program == "export":
            name = words[0].partition("=")[0]
            self.env[name] = self.bash(f"{command}; printenv {name}").strip()
        elif program == "curl":
            assert shutil.which("curl"), "Install curl: apt-get install curl"
            assert self.port, "Nothing was started for curl to call."
            return self.bash(f"{command.replace(':8000/', f':{self.port}/')} --noproxy '*' --fail")
        elif program == "callwright" and words[0] in READY:
            self._start(command.replace(" --port 8000", ""), words[0])
        else:
            smaller = (flags for name, flags in SMALLER.items() if f"benchmarks/{name}" in command)
            typed = "你好\n" if words[0] == "chat" else ""
            return self.bash(" ".join([command, *smaller]), typed)
        return ""

    def bash(self, command, typed="", code=0):
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=self.folder,
            env=self.env,
            input=typed,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == code, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    def _start(self, command, kind):
        if kind != "worker":
            self.port = free_port()
            command += f" --port {self.port}"
        log = self.folder / f"{kind}-{self.port}.log"
        with log.open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            process = subprocess.Popen(
                ["bash", "-c", f"exec {command}"], cwd=self.folder, env=self.env, **streams
            )

        @self.callback
        def stop():
            process.terminate()
            assert process.wait(90) == 0, log.read_text()

        wait_for(lambda: READY[kind] in log.read_text() or process.poll() is not None, 100)
        assert process.poll() is None, log.read_text()


@cache
def _try_pip(command, path):
    """uv resolves in a tenth of pip's time."""
    dry = f"{_ONLINE} uv {command} --dry-run --python {sys.executable} -c requirements-dev.txt"
    return subprocess.check_output(
        dry,
        shell=True,
        cwd=ROOT,
        env=os.environ | {"PATH": path},
        text=True,
        stderr=subprocess.STDOUT,
    )
