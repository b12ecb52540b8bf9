"""The core knows no feature, and the built-in features have no door that users lack."""

import ast
import re
from pathlib import Path

import pytest

import callwright

SOURCE = Path(callwright.__file__).parent
MANUAL = (Path(__file__).parents[2] / "docs/capabilities.md").read_text(encoding="utf-8")
DOCUMENTED = {
    word for code in re.findall(r"`([^`\n]+)`", MANUAL) for word in re.findall(r"\w+", code)
}
FEATURES = re.compile(
    r"(?i)compaction|read_result|find_tools|tool_?search|\.small\b|hooks?\b|run_plan|provenance"
)


def undocumented(source):
    """What it takes from a run or its view, or imports from the core, that the manual lacks."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in (
            "run",
            "view",
            "run.view",
        ):
            found |= {node.attr} - DOCUMENTED
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("callwright.run"):
            found.add(node.module)
    return found


# The public names, and the check of a user's class.
AGENTS_SIDE = [SOURCE / "capabilities/__init__.py", SOURCE / "capabilities/form.py"]
BUILT_IN = sorted(p for p in SOURCE.glob("capabilities/**/*.py") if p not in AGENTS_SIDE)


@pytest.mark.parametrize("path", BUILT_IN, ids=lambda path: path.name)
def test_a_built_in_capability_uses_only_what_the_manual_gives_users(path):
    assert undocumented(path.read_text(encoding="utf-8")) == set()


def test_a_private_door_would_be_found():
    source = "from callwright.run.part import Part\nrun.part.ledger, run.view.stale, run.prompt"
    assert undocumented(source) == {"callwright.run.part", "part", "stale"}


def test_the_core_names_no_feature():
    files = sorted(SOURCE.glob("run/*.py"))
    named = {path.name: FEATURES.findall(path.read_text(encoding="utf-8")) for path in files}
    assert "calling.py" in named
    assert {name: words for name, words in named.items() if words} == {}
