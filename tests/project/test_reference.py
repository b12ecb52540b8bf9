"""docs/reference/ is what the source says today, and covers what the manual shows."""

import importlib
import inspect
import re
from pathlib import Path

import pytest

from docsite import public
from docsite.definitions import FUNCTIONS, find
from docsite.reference import DOCS, Reference, prose, shown_members


@pytest.fixture(scope="module")
def reference():
    return Reference()


def test_the_pages_match_the_source(reference):
    written = {path: path.read_text("utf-8") for path in DOCS.glob("reference/*.md")}
    stale = [p.name for p in written | reference.pages if written.get(p) != reference.pages.get(p)]
    assert stale == [], "Run: make reference"


def test_every_public_name_has_a_docstring(reference):
    """Or, for a constant, a comment above it."""
    assert reference.undescribed == []


def test_it_has_every_name_that_the_manual_imports():
    missing = set()
    for page in [*DOCS.rglob("*.md"), *DOCS.parent.glob("README*.md")]:
        imports = r"(?m)^ *from (callwright[\w.]*) import (\([^)]*|.*)"
        for module, names in re.findall(imports, page.read_text("utf-8")):
            for name in re.findall(r"(\w+)(?: as \w+)?", names.partition("#")[0]):
                is_module = DOCS.parent.joinpath("src", *module.split("."), f"{name}.py").exists()
                if not (is_module or find(module, name) in public.definitions()):
                    missing.add(f"{page.name}: {module}.{name}")
    assert missing == set()


def test_parameters_are_those_that_python_finds():
    compared = 0
    for found in public.definitions():
        owner = getattr(
            importlib.import_module(found.module), getattr(found.node, "name", ""), None
        )
        if inspect.isfunction(owner):
            functions = [(owner, found)]
        elif inspect.isclass(owner):
            functions = [(getattr(owner, n, None), m) for n, m in shown_members(found).items()]
        else:
            continue
        for real, written in functions:
            if callable(real) and isinstance(written.node, FUNCTIONS):
                taken = [n for n in inspect.signature(real).parameters if n != "self"]
                shown = [name for w in written.parameters() for name in re.findall(r"^\**(\w+)", w)]
                assert shown == taken, real
                compared += 1
    assert compared > 100


def test_an_entry_has_its_signature_docstring_and_topic(reference):
    page = reference.pages[Path(DOCS, "reference/callwright.md")]
    assert 'class LocalEmbedder(model: str = "ibm-granite/' in page
    assert "cancel(run_id: str) -> None\nasync acancel(...) -> None\n```\n\nEnd a run" in page
    assert "    # Model requests.\n    steps: int | None = 50\n" in page
    assert "See [Batches](../batches.md)." in page


def test_a_docstring_stays_text():
    doc = "Finds <a> in `<b>`.\n\nArgs:\n    name: Such as\n        *.pdf.\n    n: ![](x)\n\nMore."
    listed = "- `name`: Such as \\*.pdf.\n- `n`: !\\[](x)"
    assert prose(doc) == f"Finds &lt;a> in `<b>`.\n\n{listed}\n\nMore."
