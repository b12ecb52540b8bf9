"""The docs' Python runs, their links lead somewhere, and the reference lists what is public."""

import importlib
import re
import subprocess
import sys

import pytest
from support.docs import BLOCKS, PAGES, ROOT, SHELLS, environment, programs

from callwright.testing import ScriptedServer


@pytest.fixture(scope="module")
def model_url():
    with ScriptedServer(lambda request: "OK.", record=False) as server:
        yield server.url


@pytest.mark.parametrize(
    "block",
    [pytest.param(b, marks=[pytest.mark.real_model] * b.needs_model) for b in programs()],
    ids=str,
)
def test_a_block_runs(block, model_url, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / ".block.py").write_text(block.text, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, ".block.py"],
        cwd=tmp_path,
        env=environment(model_url, tmp_path / "home"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr


def test_every_block_is_of_a_kind_that_some_test_runs():
    """But for `text`, which is output."""
    assert [str(b) for b in BLOCKS if b.language not in ("python", "json", "text", *SHELLS)] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for path, text in PAGES.items():
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text)
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            linked = (path.parent / target).resolve() if target else path
            if not linked.exists() or (anchor and anchor not in anchors(linked)):
                broken.append(f"{path.name}: {target}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_the_readme_leads_to_every_page(readme):
    linked = {ROOT / link for link in re.findall(r"\((docs/[\w/-]+\.md)", PAGES[ROOT / readme])}
    assert {path for path in PAGES if path.parent != ROOT} - linked == set()


@pytest.mark.parametrize(
    "module", ["", ".capabilities", ".toolkit", ".testing", ".server", ".cluster"]
)
def test_the_reference_lists_the_public_names(module):
    package = importlib.import_module(f"callwright{module}")
    section = PAGES[ROOT / "docs/reference.md"].split(f"## `callwright{module}`\n")[1]
    cells = re.findall(r"(?m)^\| (`.*?) \|", section.split("\n## ")[0])
    listed = [name for cell in cells for name in re.findall(r"`(\w+)", cell)]
    assert sorted(listed) == sorted(package.__all__)
    assert all(getattr(package, name) for name in listed)
