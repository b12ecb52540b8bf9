"""A script as it is written: what it calls, what is wrong with it, and which calls may overlap."""

import ast
import gc
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from itertools import accumulate, chain
from typing import Any

from callwright.errors import ToolError
from callwright.record.repeats import may_act
from callwright.strategies.code import dialect
from callwright.strategies.code.stubs import Function
from callwright.tools.rendering import as_data
from callwright.tools.validation import InvalidArguments, problems_in
from callwright.written_code import as_run

_MOST_PROBLEMS = 10
_UNKNOWN = "…"
_STOPS_EARLY = ("any", "all", "next", "iter", "zip", "islice", "takewhile")
_EAGER = "A generator here does not stop early, and would make every call. Write a loop"
_MISSING = {ast.Delete: "del", ast.Yield: "yield", ast.YieldFrom: "yield"}
_pausing_collector = threading.Lock()


class Script:
    def __init__(self, code: str) -> None:
        self.source = as_run(code)
        self.lines = self.source.split("\n")
        try:
            self._parse()
            if edits := list(dialect.edits(self._nodes)):
                self._edit(edits)
        except SyntaxError as error:
            raise self.refused([(error.lineno or 1, f"SyntaxError: {error.msg}")]) from None
        except (ValueError, RecursionError, MemoryError):
            raise self.refused([(1, "This is nested too deeply, or is not text")]) from None
        self.prelude = dialect.PRELUDE if edits else ""
        self.names = dict.fromkeys(node.id for node in self._nodes if isinstance(node, ast.Name))
        # The places, in bytes, of the calls whose results the script waits for later.
        self.awaited = set(map(self._span, self._awaited()))

    def _parse(self) -> None:
        with warnings.catch_warnings(action="ignore"):
            self._nodes = list(ast.walk(_tree(self.source)))
        self._calls = [node for node in self._nodes if isinstance(node, ast.Call)]
        self._starts = [0, *accumulate(len(line) + 1 for line in self.source.encode().split(b"\n"))]

    def _edit(self, edits: list[dialect.Edit]) -> None:
        """Each line keeps its number."""
        data, changes = self.source.encode(), []
        for edit in edits:
            start, end = self._span(edit.node)
            if edit.replaces and b"\n" not in data[start:end]:
                changes.append((start, end, edit.before))
            elif not edit.replaces and (not edit.drops or data[end - edit.drops] == ord(".")):
                changes += [(start, start, edit.before), (end - edit.drops, end, edit.after)]
        pieces, done = [], 0
        for start, end, text in sorted(changes, key=lambda change: change[:2]):
            if start >= done:  # Or it is within what has been replaced.
                pieces += [data[done:start], text.encode()]
                done = end
        self.source = b"".join([*pieces, data[done:]]).decode()
        self._parse()

    def _span(self, node: ast.expr) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset

    def _awaited(self) -> Iterator[ast.Call]:
        """Those that are awaited or gathered, at once or through a name that has no other use."""
        given: dict[str, list[ast.expr]] = defaultdict(list)
        uses: dict[str, set[ast.expr]] = defaultdict(set)
        waited: list[ast.expr] = []
        receivers = set()
        for node in self._nodes:
            match node:
                case ast.Await(value):
                    waited.append(value)
                case ast.Call(ast.Name(id=name), arguments) if name == dialect.GATHER:
                    waited += arguments
                case ast.Call(ast.Attribute(ast.Name(name) as held, "append" | "extend"), [value]):
                    given[name].append(value)
                    receivers.add(held)
                case ast.Assign([ast.Name(name)], value) | ast.AugAssign(ast.Name(name), _, value):
                    given[name].append(value)
                case ast.Name(name, ast.Load()) if node not in receivers:
                    uses[name].add(node)
        while waited:
            match node := waited.pop():
                case ast.Call():
                    yield node
                case ast.Starred(inner) | ast.ListComp(inner) | ast.GeneratorExp(inner):
                    waited.append(inner)
                case ast.List(members) | ast.Tuple(members):
                    waited += members
                case ast.Name(name):
                    uses[name].discard(node)
                    waited += [] if uses[name] else given.pop(name, [])

    def problems(self, functions: Mapping[str, Function]) -> list[tuple[int, str]]:
        """What a type checker would let pass."""
        found = []
        coroutines = {node.name for node in self._nodes if isinstance(node, ast.AsyncFunctionDef)}
        for node in self._nodes:
            line = getattr(node, "lineno", 1)
            if (name := _bound_by(node)) in functions:
                found.append((line, f"{name} is a tool, and exists already. Only call it"))
            elif word := _MISSING.get(type(node)):
                found.append((line, f"`{word}` cannot be used here"))
            elif _called_alone(node) in coroutines:
                found.append((line, "Without `await` this does nothing"))
        found += [(each.lineno, _EAGER) for each in self._lazy_effects(functions)]
        for call, function, arguments in self._tool_calls(functions):
            try:
                function.tool.signature.check_spelling(arguments)
                if _UNKNOWN not in (*arguments, *arguments.values()):
                    function.tool.signature.read(arguments)
            except ToolError as error:
                found.append((call.lineno, f"{function.name}: {problems_in(error)}"))
        return found

    def _lazy_effects(self, functions: Mapping[str, Function]) -> Iterator[ast.GeneratorExp]:
        """Monty runs a generator to its end, so `any(send(x) for x in xs)` would send them all."""
        acting = {n for n in self.names if n in functions and may_act(functions[n].tool)}
        for node in self._nodes:  # And whatever may stand for one.
            if isinstance(node, ast.FunctionDef) and _mentions(node, acting):
                acting.add(node.name)
            elif isinstance(node, ast.Assign) and _holds(node.value, acting):
                acting |= {name for target in node.targets if (name := _bound_by(target))}
        whole = (call.args for call in self._calls if dialect.name_called(call) not in _STOPS_EARLY)
        used_up = {each.value if isinstance(each, ast.Starred) else each for each in chain(*whole)}
        generators = (node for node in self._nodes if isinstance(node, ast.GeneratorExp))
        return (each for each in generators if each not in used_up and _mentions(each, acting))

    def steps(self, functions: Mapping[str, Function]) -> list[dict[str, Any]]:
        """Each place that calls a tool, with the arguments that are written out there."""
        calls = self._tool_calls(functions)
        return [{"tool": each.tool_name, "arguments": written} for _, each, written in calls]

    def _tool_calls(
        self, functions: Mapping[str, Function]
    ) -> Iterator[tuple[ast.Call, Function, dict[str, Any]]]:
        for call in self._calls:
            if isinstance(call.func, ast.Name) and (function := functions.get(call.func.id)):
                named = {each.arg or _UNKNOWN: _literal(each.value) for each in call.keywords}
                try:
                    yield call, function, function.arguments([*map(_literal, call.args)], named)
                except TypeError:  # The type checker says why.
                    yield call, function, {_UNKNOWN: _UNKNOWN}

    def at(self, line: int, problem: str) -> str:
        written = "".join(self.lines[line - 1 : line]).strip()
        return f"Line {line}: {written[:200]}\n  {problem}"

    def refused(self, problems: list[tuple[int, str]]) -> ToolError:
        listed = (self.at(*each) for each in sorted(set(problems))[:_MOST_PROBLEMS])
        return InvalidArguments("\n".join([*listed, "Nothing was run. Correct the script."]))


def _tree(source: str) -> ast.Module:
    """Python 3.11's parses share one count of depth, so one fails if another cuts into it. Only
    the garbage collector, by running finalizers, can let that other one in."""
    with suppress(SystemError):
        return ast.parse(source)
    with _pausing_collector, ExitStack() as after:
        if gc.isenabled():
            gc.disable()
            after.callback(gc.enable)
        return ast.parse(source)


def _mentions(node: ast.AST, names: set[str]) -> bool:
    """The list that a generator goes through is made at once in any Python."""
    first = node.generators[0].iter if isinstance(node, ast.GeneratorExp) else ast.Pass()
    inner = set(ast.walk(node)) - set(ast.walk(first))
    return any(isinstance(each, ast.Name) and each.id in names for each in inner)


def _holds(node: ast.expr, functions: set[str]) -> bool:
    """Whether its value may be one of them, or call one, as opposed to a result of theirs."""
    if isinstance(node, ast.Dict | ast.List | ast.Tuple):
        members = node.values if isinstance(node, ast.Dict) else node.elts
        return any(_holds(member, functions) for member in members)
    return isinstance(node, ast.Name | ast.Lambda) and _mentions(node, functions)


def _called_alone(node: ast.AST) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name
    return None


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name):
            return name
        case ast.alias(name, other):
            return other or name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler():
            return node.name
        case ast.MatchAs() | ast.MatchStar():
            return node.name
    return None


def _literal(node: ast.expr) -> Any:
    try:
        return as_data(ast.literal_eval(node))
    except Exception:
        return _UNKNOWN
