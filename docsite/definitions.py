"""Finds where a name is defined, and words it as the source does."""

import ast
import importlib
import re
import textwrap
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
WIDTH = 88


class Definition(NamedTuple):
    module: str
    node: ast.stmt

    def text(self, node):
        """A part of it, on one line."""
        lines = [line.encode() for line in _source(self.module)[node.lineno - 1 : node.end_lineno]]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        joined = " ".join(line.decode().strip() for line in lines)
        return joined if len(lines) == 1 else re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", joined)

    def comments(self):
        """The lines of comment right above it."""
        found = []
        for line in reversed(_source(self.module)[: self.node.lineno - 1]):
            if not line.lstrip().startswith("# "):
                break
            found.insert(0, line.strip())
        return found

    def doc(self):
        if isinstance(self.node, (ast.ClassDef, *FUNCTIONS)):
            return ast.get_docstring(self.node) or ""
        return "\n".join(line[2:] for line in self.comments())

    def members(self):
        """By name. Of overloads, the last, which is the real one."""
        return {name_of(n): Definition(self.module, n) for n in self.node.body if name_of(n)}

    def bases(self):
        named = (base.id for base in self.node.bases if isinstance(base, ast.Name))
        found = (find(self.module, name) for name in named)
        return [base for base in found if base and isinstance(base.node, ast.ClassDef)]

    def wrapped(self):
        """The function, if this is a tool that is made from one."""
        made = isinstance(self.node, ast.Assign) and re.match(
            r"Tool\((\w+)", self.text(self.node.value)
        )
        return find(self.module, made[1]) if made else self

    def imported(self, name):
        """The full name of a module that this one calls `name`."""
        return getattr(getattr(importlib.import_module(self.module), name, None), "__name__", "")

    def is_record(self):
        bases = (self.text(base).partition("[")[0] for base in self.node.bases)
        return self.is_decorated("dataclass") or not {"NamedTuple", "list"}.isdisjoint(bases)

    def is_decorated(self, word):
        return any(word in self.text(each) for each in self.node.decorator_list)

    def annotation(self, node):
        quoted = isinstance(node, ast.Constant) and isinstance(node.value, str)
        return node.value if quoted else self.text(node)

    def default(self, node):
        """A constant's name would tell the reader nothing, so it gives way to its value."""
        if isinstance(node, ast.Name):
            value = getattr(importlib.import_module(self.module), node.id, None)
            if type(value) in (int, float, str) and len(repr(value)) < 60:
                return repr(value).replace("'", '"')
            if node.id.startswith("_"):
                return "..."
        if isinstance(node, ast.Call) and self.text(node.func) == "field":
            given = {each.arg: each.value for each in node.keywords}
            if "init" in given:
                return ""
            if factory := given.get("default_factory"):
                return {"dict": "{}", "list": "[]"}.get(self.text(factory), "...")
            return self.default(given["default"]) if "default" in given else ""
        return self.text(node)

    def declaration(self, name, annotation, default):
        typed = f"{name}: {self.annotation(annotation)}" if annotation else name
        value = default and self.default(default)
        return f"{typed}{' = ' if annotation else '='}{value}" if value else typed

    def parameters(self):
        args = self.node.args
        placed = [*args.posonlyargs, *args.args]
        defaults = [None] * (len(placed) - len(args.defaults)) + args.defaults

        def word(arg, default=None, stars=""):
            return self.declaration(stars + arg.arg, arg.annotation, default)

        words = list(map(word, placed, defaults))
        if args.posonlyargs:
            words.insert(len(args.posonlyargs), "/")
        if args.vararg or args.kwonlyargs:
            words.append(word(args.vararg, stars="*") if args.vararg else "*")
        words += map(word, args.kwonlyargs, args.kw_defaults)
        words += [word(args.kwarg, stars="**")] if args.kwarg else []
        words = [each for each in words if each not in ("self", "cls")]
        return words[1:] if words[:1] == ["/"] else words

    def signature(self, name, words=None):
        node, words = self.node, words or self.parameters()
        returns = node.returns and node.name != "__init__" and self.annotation(node.returns)
        if self.is_decorated("property"):
            return f"{name}: {returns}"
        start = f"{'async ' * isinstance(node, ast.AsyncFunctionDef)}{name}("
        end = f") -> {returns}" if returns else ")"
        if len(line := start + ", ".join(words) + end) <= WIDTH:
            return line
        if len(line := ", ".join(words)) <= WIDTH - 4:
            return f"{start}\n    {line}\n{end}"
        return "\n".join([start, *(f"    {word}," for word in words), end])

    def assignment(self):
        node, name = self.node, name_of(self.node)
        annotation = getattr(node, "annotation", None)
        if isinstance(node.value, ast.DictComp | ast.Tuple) and not node.col_offset:
            # Show what such a table holds, and not how it was put together.
            table = getattr(importlib.import_module(self.module), name)
            keys = ", ".join(f'"{key}"' + ":\xa0..." * isinstance(table, dict) for key in table)
            line = f"{name} = {{{keys}}}" if isinstance(table, dict) else f"{name} = ({keys})"
        elif annotation and self.text(annotation) == "TypeAlias":
            line = f"{name} = {self.annotation(node.value)}"
        elif annotation:
            line = self.declaration(name, annotation, node.value)
        else:
            line = f"{name} = {self.default(node.value)}"
        filled = textwrap.fill(line, WIDTH, subsequent_indent="    ", break_on_hyphens=False)
        return filled.replace("\xa0", " ")


def name_of(node):
    if isinstance(node, ASSIGNMENTS):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        return getattr(target, "id", "")
    return node.name if isinstance(node, (ast.ClassDef, *FUNCTIONS)) else ""


@cache
def _source(module):
    path = Path(find_spec(module).origin)
    stub = path.with_suffix(".pyi")
    return (stub if stub.exists() else path).read_text("utf-8").split("\n")


@cache
def _statements(module):
    body = ast.parse("\n".join(_source(module))).body
    return [each for node in body for each in (node.body if isinstance(node, ast.If) else [node])]


@cache
def find(module, name):
    """Follows imports. None for a name that is not Callwright's."""
    for node in reversed(_statements(module) if module.startswith("callwright") else []):
        if name_of(node) == name:
            return Definition(module, node)
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            if (alias.asname or alias.name) == name:
                written = "." * node.level + (node.module or "")
                origin = resolve_name(written, find_spec(module).parent)
                return find(origin, alias.name)
    return None
