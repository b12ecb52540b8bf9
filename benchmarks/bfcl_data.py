"""Cases from the Berkeley Function Calling Leaderboard (Gorilla team, Apache 2.0).

They come from the `bfcl-eval` package, installed on first use into the git-ignored .cache/.
"""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kept import CACHE

VERSION = "2026.3.23"


@dataclass(frozen=True)
class Case:
    id: str
    messages: list[dict[str, str]]
    tools: list[dict[str, Any]]  # as BFCL writes them, with types such as "dict" and "float"
    answers: list[dict[str, Any]]  # one {tool: {argument: accepted values}} for each call

    @property
    def question(self) -> str:
        return "\n".join(m["content"] for m in self.messages if m["role"] == "user")


def install() -> Path:
    """The folder that holds the `bfcl_eval` package."""
    target = CACHE / f"bfcl-eval-{VERSION}"
    if not target.exists():
        CACHE.mkdir(exist_ok=True)
        # Renamed once whole, so that an interrupted install is not taken for a finished one.
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            staged = Path(scratch, "packages")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
            wanted = [f"bfcl-eval=={VERSION}", "mpmath"]  # Its mathematics tools need the second.
            subprocess.run([*pip, "--target", staged, *wanted], check=True)
            staged.rename(target)
    return target


def load(category: str) -> list[Case]:
    """The cases of a single-turn category, such as "simple_python"."""
    keyed = {} if category == "irrelevance" else answers(category)
    return [
        Case(row["id"], row["question"][0], row["function"], keyed.get(row["id"], []))
        for row in rows(f"BFCL_v4_{category}.json")
    ]


def answers(category: str) -> dict[str, Any]:
    return {r["id"]: r["ground_truth"] for r in rows(f"possible_answer/BFCL_v4_{category}.json")}


def rows(name: str) -> list[dict[str, Any]]:
    lines = (install() / "bfcl_eval" / "data" / name).read_bytes().splitlines()
    return [json.loads(line) for line in lines]
