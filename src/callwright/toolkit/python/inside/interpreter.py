"""Runs each piece of code as a notebook runs a cell, and each script as a shell would."""

import ast
import json
import linecache
import os
import runpy
import subprocess
import sys
import traceback
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from . import figures


def serve(jobs: int, ends: int) -> None:
    pid, sys.argv = os.getpid(), [""]
    sys.modules["__main__"] = main = ModuleType("__main__")
    sys.path.append("/workspace")
    figures.prepare()
    with open(jobs) as lines:
        for number, job in enumerate(map(json.loads, lines), 1):
            os.chdir("/workspace")
            if "code" in job:
                failed = _attempt(partial(_cell, job["code"], f"<call {number}>", vars(main)))
            else:
                failed = _attempt(partial(_script, job["command"]))
            if os.getpid() != pid:  # A fork that ran off the end of the code.
                os._exit(failed)
            failed |= _attempt(figures.show)
            os.write(ends, b"%d" % failed)


def _attempt(work: Any) -> bool:
    """Whether it failed."""
    try:
        work()
    except SystemExit as end:
        if end.code:
            print(f"Exited with status {end.code}." if isinstance(end.code, int) else end.code)
        return bool(end.code)
    except BaseException as error:
        print(_described(error), file=sys.__stderr__)
        return True
    finally:
        with suppress(Exception):
            sys.stdout.flush()
    return False


def _cell(code: str, name: str, variables: dict[str, Any]) -> None:
    linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
    tree = ast.parse(code, name)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr) or code.rstrip().endswith(";"):
        return exec(compile(tree, name, "exec"), variables)
    exec(compile(ast.Module(tree.body[:-1], []), name, "exec"), variables)
    if (value := eval(compile(ast.Expression(last.value), name, "eval"), variables)) is not None:
        print(repr(value))
    return None


def _script(command: list[str]) -> None:
    if command[0].endswith(".sh"):
        sys.exit(subprocess.call(["bash" if os.path.exists("/bin/bash") else "sh", *command]))
    sys.argv = command
    sys.path[:0] = os.path.dirname(command[0]), "/skill"
    runpy.run_path(command[0], run_name="__main__")


def _described(error: BaseException) -> str:
    """With the code's own lines, and none of a library's."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.filename.startswith(("<call", "/workspace/", "/skill/"))]
    text = "".join([*traceback.format_list(own[-8:]), *traceback.format_exception_only(error)])
    if isinstance(error, MemoryError):
        text += "That needs more memory than the limit allows. Work on less at a time."
    elif isinstance(error, ModuleNotFoundError):
        text += "Nothing can be installed here. Use another library."
    return text.rstrip()
