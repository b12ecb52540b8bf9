"""The docs' Python runs, their links lead somewhere, and the reference lists what is public."""

import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from callwright.models.providers import PROVIDERS
from callwright.testing import ScriptedServer

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
}
BLOCKS = [
    pytest.param(
        found[2], id=f"{path.stem}-{number}", marks=[pytest.mark.real_model] * bool(found[1])
    )
    for path, text in PAGES.items()
    for number, found in enumerate(
        re.finditer(r"(?ms)(^<!-- real model -->\n)?^```python\n(.*?)^```", text), 1
    )
    if path.stem != "cluster"  # The cluster's own tests run that page.
]


@pytest.fixture(scope="module")
def environment():
    """Every provider's address leads to a server that says "OK."."""
    with ScriptedServer(lambda request: "OK.", record=False) as server:
        own = {name: value for name, value in os.environ.items() if "CALLWRIGHT" not in name}
        for provider in map(str.upper, PROVIDERS):
            own |= {f"{provider}_BASE_URL": server.url, f"{provider}_API_KEY": "a-key-for-the-docs"}
        yield own | {"PYTHONPATH": str(ROOT / "examples"), "PYTHONUTF8": "1"}


@pytest.mark.parametrize("code", BLOCKS)
def test_a_block_runs(code, environment, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / ".block.py").write_text(code, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, ".block.py"],
        cwd=tmp_path,
        env=environment | {"CALLWRIGHT_HOME": str(tmp_path / "home")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.+)", text)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for path, text in PAGES.items():
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text)
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            linked = (path.parent / target).resolve() if target else path
            if not linked.exists() or (anchor and anchor not in anchors(PAGES[linked])):
                broken.append(f"{path.name}: {target}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_the_readme_leads_to_every_page(readme):
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[ROOT / readme]))
    assert linked == {path.name for path in ROOT.glob("docs/*.md")}


@pytest.mark.parametrize("module", ["", ".toolkit", ".testing", ".server", ".cluster"])
def test_the_reference_lists_the_public_names(module):
    package = importlib.import_module(f"callwright{module}")
    section = PAGES[ROOT / "docs/reference.md"].split(f"## `callwright{module}`\n")[1]
    cells = re.findall(r"(?m)^\| (`.*?) \|", section.split("\n## ")[0])
    listed = [name for cell in cells for name in re.findall(r"`(\w+)", cell)]
    assert sorted(listed) == sorted(package.__all__)
    assert all(getattr(package, name) for name in listed)
