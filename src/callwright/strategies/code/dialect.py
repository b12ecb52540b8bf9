"""Edits a script where Monty lacks common Python, or would give another result than Python does.

- Its `asyncio.gather` takes no `return_exceptions`, and no finished result.
- Its `re.sub` takes no function, and reads `\\1年` as a group named "1年".
- Its generators are lists, so they are never used up.
- It can call a method, but not pass one, as in `max(d, key=d.get)`.
"""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

GATHER, SUB = "asyncio_gather", "sub_of"
PRELUDE = rf"""
import asyncio as _asyncio, re as _re
async def _settled(each, return_exceptions):
    if type(each).__name__.lower() not in ("coroutine", "future"):
        return each
    try:
        return await each
    except Exception as error:
        if return_exceptions:
            return error
        raise
async def {GATHER}(*awaited, return_exceptions=False):
    return await _asyncio.gather(*[_settled(each, return_exceptions) for each in awaited])
def _filled(template, found):
    text = ""
    for name, number, sign, plain in template:
        if group := name or number:
            text += found.group(int(group) if group.isdigit() else group) or ""
        elif sign:
            text += dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\")).get(sign, "\\" + sign)
        text += plain
    return text
def _sub(pattern, repl, string, count=0, flags=0):
    pieces, end = [], 0
    if is_text := isinstance(repl, str):
        repl = _re.findall(r"(?s)\\g<(\w+)>|\\([1-9][0-9]?)|\\(.)|([^\\]+)", repl)
    pattern = _re.compile(pattern, flags) if isinstance(pattern, str) else pattern
    for found in pattern.finditer(string)[: count or None]:
        pieces += [string[end : found.start()], _filled(repl, found) if is_text else repl(found)]
        end = found.end()
    return "".join(pieces) + string[end:]
def {SUB}(owner):
    if type(owner).__name__ == "module":
        return _sub
    if type(owner).__name__ == "Pattern":
        return lambda *given, **named: _sub(owner, *given, **named)
    return lambda *given, **named: owner.sub(*given, **named)
"""
# The type checker does not know these. `hasattr` stays unknown, since it sees no built-in method.
_UNLISTED = (
    *(GATHER, SUB, "_sub", "map", "filter", "format", "getattr", "setattr", "issubclass"),
    *("ImportError", "UnicodeDecodeError", "UnicodeEncodeError"),
)
DECLARED = "\n".join(["from typing import Any", *(f"{name}: Any = ..." for name in _UNLISTED)])
_EAGER = ("zip", "enumerate", "reversed", "finditer")


class Edit(NamedTuple):
    node: ast.expr
    before: str = ""
    after: str = ""
    # Whether the node's own text goes.
    replaces: bool = False
    # Or else how much of its end does.
    drops: int = 0


def edits(nodes: Sequence[ast.AST]) -> Iterator[Edit]:
    renamed = dict(_imported(nodes))
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name) as called) if name in renamed:
                yield Edit(called, renamed[name], replaces=True)
            case ast.Call(ast.Attribute(ast.Name(module), "gather") as called):
                if f"{module}.gather" in renamed:
                    yield Edit(called, GATHER, replaces=True)
            case ast.Call(ast.Attribute(_, "sub") as called):
                yield Edit(called, f"{SUB}(", ")", drops=len(".sub"))
            case ast.Call(ast.Name("next"), [value]) if isinstance(value, ast.GeneratorExp):
                yield Edit(value, "(iter", ")")  # It shares its brackets with the call.
            case (
                ast.Call(ast.Name("next"), [value, *_])
                | ast.Assign(value=value)
                | ast.AnnAssign(value=ast.expr() as value)
                | ast.Return(ast.expr() as value)
            ):
                if isinstance(value, ast.GeneratorExp) or name_called(value) in _EAGER:
                    yield Edit(value, "iter(", ")")
            case ast.Call():
                yield from (Edit(m, _as_lambda(m), replaces=True) for m in _passed_methods(node))


def _imported(nodes: Sequence[ast.AST]) -> Iterator[tuple[str, str]]:
    ours = {("asyncio", "gather"): GATHER, ("re", "sub"): "_sub"}
    for node in nodes:
        match node:
            case ast.alias("asyncio", other):
                yield f"{other or 'asyncio'}.gather", GATHER
            case ast.ImportFrom(str(module), listed):
                known = (each for each in listed if (module, each.name) in ours)
                yield from ((each.asname or each.name, ours[module, each.name]) for each in known)


def name_called(node: ast.expr) -> str:
    called = getattr(node, "func", None)
    return str(getattr(called, "id", None) or getattr(called, "attr", ""))


def _passed_methods(call: ast.Call) -> list[ast.Attribute]:
    passed = call.args[:1] if name_called(call) in ("map", "filter") else []
    if name_called(call) in ("max", "min", "sorted", "sort"):
        passed = [each.value for each in call.keywords if each.arg == "key"]
    return [each for each in passed if isinstance(each, ast.Attribute)]


def _as_lambda(method: ast.Attribute) -> str:
    if (written := ast.unparse(method)).startswith("str."):
        return f"lambda _each: _each.{method.attr}()"
    return f"lambda *_each: {written}(*_each)"
