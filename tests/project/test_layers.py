"""Imports point downward, as docs/architecture.md draws them."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import callwright

ROOT = Path(callwright.__file__).parent
# From the top. Parts of one layer may use each other.
LAYERS = [
    "__main__ cli",
    "compat evaluation server cluster replay testing",
    "hosting",
    "__init__ agent streaming",
    "strategies",
    "run",
    "record",
    "toolkit remote",
    "models tools journal",
    "net",
    "addresses background errors events extras jsontext markup messages openai_format"
    " redaction result threads __version__",
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}


def imported(path):
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_no_import_points_upward():
    upward = []
    for path in ROOT.rglob("*.py"):
        depth = DEPTH[path.relative_to(ROOT).parts[0].removesuffix(".py")]
        for name in imported(path):
            top, part, *_ = f"{name}.".split(".")
            if top == "callwright" and DEPTH.get(part, DEPTH["__init__"]) < depth:
                upward.append(f"{path.relative_to(ROOT)} imports {name}")
    assert upward == []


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
