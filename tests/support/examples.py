"""Runs a program under examples/ as a user would."""

import os
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def run_example(number, *arguments, folder, model=""):
    """Its standard output. It must succeed, and leave no warning."""
    (program,) = EXAMPLES.glob(f"{number:02}_*.py")
    own = {name: value for name, value in os.environ.items() if not name.endswith("_MODEL")}
    done = subprocess.run(
        [sys.executable, "-W", "error::ResourceWarning", program, *arguments],
        cwd=folder,
        env=own | {"CALLWRIGHT_MODEL": model, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert model or not done.stderr, done.stderr
    return done.stdout
