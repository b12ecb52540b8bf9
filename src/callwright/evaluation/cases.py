"""Reads a JSON Lines file of cases. Every mistake in it is found before anything runs."""

import io
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from callwright.capabilities.built_in import BUILT_IN_TOOLS
from callwright.errors import CallwrightError, ConfigError, ToolError
from callwright.openai_format import read_messages
from callwright.tools.decorator import tool
from callwright.tools.documents import plain
from callwright.tools.toolbox import Toolbox

MAX_BYTES = 200_000_000
MAX_CALLS = 200
MAX_DEPTH = 50

_FIELDS = ("id", "prompt", "calls", "answer", "tools", "group", "output")
# Not None, since a case may expect a null.
_NO_OUTPUT = object()


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    prompt: str | list[Any]
    # What is expected; None is not judged.
    calls: list[dict[str, Any]] | None = None
    answer: list[Any] | None = None
    # The case's own tools, which have schemas and no code.
    toolbox: Toolbox | None = field(default=None, repr=False)
    group: str = ""
    output: Any = _NO_OUTPUT

    @property
    def expects_output(self) -> bool:
        return self.output is not _NO_OUTPUT

    @property
    def is_judged(self) -> bool:
        return self.calls is not None or self.answer is not None or self.expects_output

    @property
    def task(self) -> str:
        return self.prompt if isinstance(self.prompt, str) else _messages(self.prompt)[-1].text


def read_cases(path: Path, note: Callable[[str], object] | None = None) -> list[Case]:
    """`note` hears of an encoding that was guessed."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ConfigError(f"{path} is over 200 MB. Split it.")
        text, remark = plain.decode(data, str(path))
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except ToolError as error:
        raise ConfigError(str(error)) from None
    if remark and note:
        note(f"{path}: {remark}")
    cases: dict[str, Case] = {}
    # Not `splitlines`, which also breaks at separators that JSON leaves unescaped.
    for number, line in enumerate(map(str.strip, io.StringIO(text, newline=None)), 1):
        if not line:
            continue
        try:
            case = _case(json.loads(line), number)
            if cases.setdefault(case.id, case) is not case:
                raise ConfigError(f"the id {case.id!r} is used twice. Give each case its own.")
        except json.JSONDecodeError as error:
            raise ConfigError(
                f"{path}, line {number}: {error.msg} at column {error.colno}. "
                "Write each case as one JSON object on one line."
            ) from None
        except RecursionError:
            raise ConfigError(f"{path}, line {number}: the case is nested too deeply.") from None
        except (CallwrightError, ValueError) as error:
            raise ConfigError(f"{path}, line {number}: {error}") from None
    if not cases:
        raise ConfigError(f'{path} has no cases. One looks like {{"prompt": "1+1?", "answer": 2}}.')
    return list(cases.values())


def _case(data: Any, line: int) -> Case:
    if not isinstance(data, dict):
        raise ConfigError("write each case as one JSON object on one line, not in a list.")
    if unknown := [name for name in data if name not in _FIELDS]:
        raise ConfigError(f"{unknown[0]!r} is not a field. A case has: {', '.join(_FIELDS)}.")
    name, prompt, calls, answer, tools, group, output = map(data.get, _FIELDS)
    if not (prompt.strip() if isinstance(prompt, str) else _messages(prompt)):
        raise ConfigError("the prompt is empty.")
    if not all(isinstance(label, str | int | None) for label in (name, group)):
        raise ConfigError('"id" and "group" are text or whole numbers.')
    if "output" in data and tools is not None:
        raise ConfigError('a case with its own "tools" gets no typed answer. Remove "output".')
    _check_pattern(output, 0)
    return Case(
        str(line if name is None else name),
        prompt,  # type: ignore[arg-type]
        None if calls is None else _calls(calls),
        None if answer is None else _answer(answer),
        None if tools is None else _toolbox(tools),
        "" if group is None else str(group),
        data.get("output", _NO_OUTPUT),
    )


def _messages(prompt: Any) -> list[Any]:
    if not isinstance(prompt, list):
        raise ConfigError('a case needs a "prompt": text, or a list of OpenAI-style messages.')
    return read_messages(prompt, set())[1]


def _calls(calls: Any) -> list[dict[str, Any]]:
    if not isinstance(calls, list) or len(calls) > MAX_CALLS:
        raise ConfigError(f'"calls" is a list of up to {MAX_CALLS} calls.')
    for call in calls:
        shaped = isinstance(call, dict) and call.keys() <= {"name", "arguments"}
        named = shaped and isinstance(call.get("name"), str)
        if not (named and isinstance(call.get("arguments", {}), dict)):
            raise ConfigError('a call looks like {"name": "add", "arguments": {"a": 1}}.')
        _check_pattern(call.get("arguments"), 0)
    return calls


def _check_pattern(value: Any, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict) and value.keys() & {"$any", "$contains"}:
        has_choices = isinstance(value.get("$any"), list) and value["$any"]
        if len(value) > 1 or not ("$contains" in value or has_choices):
            raise ConfigError('write {"$any": [A, B]} or {"$contains": TEXT}, with no other key.')
        if "$contains" in value:
            _answer(value["$contains"])
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            _check_pattern(member, depth + 1)


def _answer(answer: Any) -> list[Any]:
    def usable(part: Any) -> bool:
        return type(part) in (str, int, float) and bool(str(part).strip())

    parts = answer if isinstance(answer, list) else [answer]
    for part in parts or [None]:
        choices = part["$any"] if isinstance(part, dict) and [*part] == ["$any"] else [part]
        if not (isinstance(choices, list) and choices and all(map(usable, choices))):
            raise ConfigError(
                'expected text is text, a number, {"$any": [A, B]} or a list of those.'
            )
    return parts


def _toolbox(schemas: Any) -> Toolbox:
    def never_runs(**arguments: Any) -> None:
        raise AssertionError

    def named(schema: Any) -> bool:
        inner = schema.get("function", schema) if isinstance(schema, dict) else None
        return (
            isinstance(inner, dict) and isinstance(inner.get("name"), str) and inner["name"] != ""
        )

    if not (isinstance(schemas, list) and all(map(named, schemas))):
        raise ConfigError('"tools" is a list of OpenAI-style tool definitions, each with a name.')
    return Toolbox([tool(never_runs, schema=schema) for schema in schemas], BUILT_IN_TOOLS)
