"""The Python in a call, as it is run and as it is shown to a person."""

import re
import textwrap
from collections.abc import Mapping
from typing import Any

RUN_CODE, CODE = "run_code", "code"
CODE_TOOLS = (RUN_CODE, "run_python")

_FENCED = re.compile(r"\s*```\w*[ \t]*\n(.*)```\s*", re.DOTALL)


def as_run(code: str) -> str:
    """Without the Markdown fence or the indent that a model may write around it."""
    code = re.sub(r"\r\n?", "\n", code).removeprefix("\ufeff")
    return textwrap.dedent(fenced[1] if (fenced := _FENCED.fullmatch(code)) else code)


def code_in(tool: str, arguments: Mapping[str, Any]) -> str:
    """With the lines that Python sees, so that an error's line number points to the right one."""
    is_code = tool in CODE_TOOLS and isinstance(arguments.get(CODE), str)
    return as_run(arguments[CODE]).rstrip() if is_code else ""
