"""Imports point downward, as docs/architecture.md draws them, and never lead round in a circle."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import callwright

ROOT = Path(callwright.__file__).parent
# From the top. A part may use another of its layer, but then not be used by it.
LAYERS = [
    "__init__ __main__ cli",
    "compat evaluation server host cluster replay testing",
    "hosting",
    "agent",
    "strategies capabilities toolkit remote",
    "run",
    "record",
    "models tools journal retrieval",
    "net",
    "background callers errors events data_folder extras jsontext markup messages openai_format"
    " redaction result threads written_code yes_or_no __version__",
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}


def statements(root, file):
    """(module, name) for each import, wherever in the file it stands. `import x` has no name."""
    package = ".".join([root.name, *Path(file).parts[:-1]])
    for node in ast.walk(ast.parse((root / file).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((module, alias.name) for alias in node.names)


def imports(root):
    """The files that each file imports. A stub stands for the names that it loads lazily."""
    files = [p.relative_to(root).as_posix() for p in root.rglob("*") if p.suffix in (".py", ".pyi")]
    found = {file: list(statements(root, file)) for file in files}

    def source(path, name):
        stub = path / "__init__.pyi"
        lazy = not name or any(name == listed for _, listed in found.get(stub.as_posix(), ()))
        submodule = [path / f"{name}.py", path / name / "__init__.py"] if name else []
        places = [*submodule, *[stub] * lazy, path / "__init__.py", Path(f"{path}.py")]
        return next((place.as_posix() for place in places if place.as_posix() in found), None)

    graph = {file: set() for file in files}
    for file in files:
        for module, name in found[file]:
            top, *inner = module.split(".")
            if top == root.name:
                target = source(Path(*inner), name)
                assert target, f"{file} imports {module}, which does not exist"
                graph[file].add(target)
    return graph


def part_of(file):
    # Apart from its stub's names, the root holds only the version.
    return "__version__" if file == "__init__.py" else Path(Path(file).parts[0]).stem


def upward(graph, depth):
    return sorted(
        f"{file} imports {target}"
        for file, targets in graph.items()
        for target in targets
        if depth[part_of(target)] < depth[part_of(file)]
    )


def cycles(graph):
    """Each group whose members all lead to each other, as the imports that hold it together."""
    reach = {}
    for start in graph:
        reach[start], new = set(), graph[start]
        while new:
            reach[start] |= new
            new = set().union(*(graph[node] for node in new)) - reach[start]
    groups = {frozenset(other for other in reach[node] if node in reach[other]) for node in graph}
    return sorted(
        sorted(f"{node} imports {target}" for node in group for target in graph[node] & group)
        for group in groups
        if group
    )


def between_parts(graph):
    parts = {part_of(file): set() for file in graph}
    for file, targets in graph.items():
        parts[part_of(file)] |= set(map(part_of, targets)) - {part_of(file)}
    return parts


@pytest.fixture(scope="module")
def graph():
    return imports(ROOT)


def test_no_import_points_upward(graph):
    assert upward(graph, DEPTH) == []


def test_no_files_import_each_other(graph):
    assert cycles(graph) == []


def test_no_packages_import_each_other(graph):
    assert cycles(between_parts(graph)) == []


@pytest.fixture
def made_up(tmp_path):
    def imports_of(files):
        for name, text in ({"__init__.py": ""} | files).items():
            (tmp_path / "app" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "app" / name).write_text(text)
        return imports(tmp_path / "app")

    return imports_of


@pytest.mark.parametrize(
    "back",
    [
        "import app.a",
        "from app import a",
        "from . import a",
        "from .a import A",
        "if TYPE_CHECKING:\n    from app.a import A",
        "def later():\n    from app.a import A",
    ],
)
def test_an_import_counts_however_it_is_written(made_up, back):
    graph = made_up({"a.py": "import os, app.b", "b.py": back})
    assert cycles(graph) == [["a.py imports b.py", "b.py imports a.py"]]
    assert upward(graph, {"a": 0, "b": 1}) == ["b.py imports a.py"]


def test_a_longer_cycle_is_found_without_the_files_that_only_lead_to_it(made_up):
    files = {"a.py": "import app.b", "b/__init__.py": "from .c import C", "d.py": "import app.a"}
    assert cycles(made_up(files | {"b/c.py": "from ..a import A"})) == [
        ["a.py imports b/__init__.py", "b/__init__.py imports b/c.py", "b/c.py imports a.py"]
    ]


def test_packages_can_import_each_other_though_no_files_do(made_up):
    files = {"a/x.py": "import app.b.y", "b/x.py": "import app.a.y", "a/y.py": "", "b/y.py": ""}
    graph = made_up(files)
    assert cycles(graph) == []
    assert cycles(between_parts(graph)) == [["a imports b", "b imports a"]]


def test_only_a_lazy_name_leads_through_the_stub(made_up):
    files = {"__init__.pyi": "from .a import A as A", "a.py": "import app.b", "c.py": ""}
    assert cycles(made_up(files | {"b.py": "from app import c, __version__"})) == []
    assert cycles(made_up(files | {"b.py": "from app import A"})) == [
        ["__init__.pyi imports a.py", "a.py imports b.py", "b.py imports __init__.pyi"]
    ]


def test_a_plain_run_loads_no_extra_and_no_terminal_library():
    program = """
import sys
from callwright import Agent, Model
from callwright.testing import Call, ScriptedServer

def add(a: int, b: int = 1):
    return a + b

with ScriptedServer([Call("add", {"a": 1}), "2"]) as server:
    Agent(Model("m", base_url=server.url), tools=[add], journal=None).run("go")
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = "a2a cyclopts mcp numpy opentelemetry psycopg pydantic rich starlette temporalio"
    assert "callwright.run.calling" in loaded
    assert set(heavy.split()).isdisjoint(loaded)
