"""One field of a server's form: how it is put to a person, and what their answer means."""

import json
import math
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from typing import Any

import jsonschema_rs

from callwright.messages import to_json
from callwright.remote.mcp import dates
from callwright.yes_or_no import read_answer

_SKIPPING = ("skip", "跳过")
# What a form may be answered with, besides the words of an approval.
_YES, _NO = "true done", "false cancel decline 不用 取消"
_WORDS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_COMMA = re.compile("[,，、]")
_MAX_COMMAS = 20  # In one option of a list.
# The protocol's own. A stranger's pattern or reference is not run.
_CHECKED = ("minLength", "maxLength", "minimum", "maximum", "minItems", "maxItems", "format")

# Each value that a field allows, by the text that stands for it.
Options = dict[str, Any]


def is_field(field: Any) -> bool:
    kinds = ("string", "number", "integer", "boolean", "array")
    if not (isinstance(field, dict) and field.get("type", "string") in kinds):
        return False
    return jsonschema_rs.meta.is_valid({key: field[key] for key in _CHECKED if key in field})


def agrees(answer: Any) -> bool | None:
    """None if it is neither a yes nor a no."""
    said = read_answer(word := _word(answer).strip("/.。!"))
    return said.yes if said and not said.reason else _WORDS.get(word)


def worded(name: str, field: dict[str, Any], *, needed: bool) -> tuple[str, list[str]]:
    text = ": ".join(map(str, filter(None, [field.get("title") or name, field.get("description")])))
    choices = list(options := _options(field))
    if field.get("type") == "boolean":
        choices = ["Yes", "No"]
    elif field.get("type") == "array":
        text += "\n- ".join(["\nList any, with commas between:", *choices])
        choices = []
    elif example := dates.example(field.get("format")):
        text += f"\n{example}"
    if field.get("default") is not None:
        text += f"\nIf you skip it: {to_json(field['default'])}"
    return text, choices + [_skip(options)] * (not needed or "default" in field)


def value_of(field: dict[str, Any], answer: Any, *, needed: bool, typed: bool) -> Any:
    """None for one that is left out. Unless it was `typed`, a program gave the value itself."""
    options, kind, word = _options(field), field.get("type", "string"), _word(answer)
    skips = typed and word in (*_SKIPPING, _word(_skip(options)))
    if answer is None or ((skips or not word) and not _alike(options, answer)):
        if not needed or "default" in field:
            return field.get("default")
        if answer is None or not word:
            raise ValueError("It is required")
    if kind == "array":
        items = answer if isinstance(answer, list) else _items(options, str(answer))
        answer = [_chosen(options, item, typed=typed) for item in items if _word(item)]
    elif options:
        return _chosen(options, answer, typed=typed)
    elif kind == "boolean":
        if (answer := agrees(answer)) is None:
            raise ValueError("Say yes or no")
    elif kind != "string":
        answer = _number(answer, whole=kind == "integer")
    elif type(answer) in (int, float):
        answer = str(answer)
    limits = {key: field[key] for key in _CHECKED if key in field}
    validator = jsonschema_rs.validator_for({"type": kind, **limits}, validate_formats=True)
    if kind == "string" and dates.example(field.get("format")) and not validator.is_valid(answer):
        answer = dates.standard(word, with_time=field["format"] == "date-time") or answer
    for error in validator.iter_errors(answer):
        raise ValueError(error.message[-300:])
    return answer


def _options(field: Any) -> Options:
    titled = [(" ".join(title.split()) or to_json(v), v) for title, v in _titled(field)]
    counts, options = Counter(title for title, _ in titled), Options()
    for number, (title, value) in enumerate(titled, 1):
        text = title if counts[title] == 1 else f"{title} ({' '.join(str(value).split())})"
        while text in options:
            text += f" #{number}"
        options[text] = value
    return options


def _titled(field: Any) -> list[tuple[str, Any]]:
    match field:
        case {"type": "array", "items": items}:
            return _titled(items)
        case {"enum": list(values), "enumNames": list(titles)} if len(values) == len(titles):
            return list(zip(map(str, titles), values, strict=True))
        case {"enum": list(values)}:
            return [(str(value), value) for value in values]
        case {"oneOf": list(options)} | {"anyOf": list(options)}:
            sound = (each for each in options if isinstance(each, dict) and "const" in each)
            return [(str(each.get("title", each["const"])), each["const"]) for each in sound]
    return []


def _skip(options: Options) -> str:
    taken, text = {_word(each) for pair in options.items() for each in pair}, "Skip"
    while _word(text) in taken:
        text += " this field"
    return text


def _items(options: Options, typed: str) -> list[str]:
    """The longest option wins, so that one with a comma in it stays whole."""
    texts = [*map(str, options.values()), *options]
    known = {tuple(map(_word, _COMMA.split(text))): text for text in texts if _COMMA.search(text)}
    pieces, items, at = _COMMA.split(typed), [], 0
    words = tuple(map(_word, pieces))
    while at < len(pieces):
        runs = (words[at : at + size] for size in range(_MAX_COMMAS + 1, 1, -1))
        run = next((each for each in runs if each in known), ())
        items.append(known[run] if run else pieces[at].strip())
        at += len(run) or 1
    return items


def _alike(options: Options, answer: Any) -> list[Any]:
    word = _word(answer)
    return [pair[1] for pair in options.items() if word in map(_word, pair)]


def _chosen(options: Options, answer: Any, *, typed: bool) -> Any:
    if not options:
        return str(answer).strip()
    by_text = [value for text, value in options.items() if answer == text]
    by_value = [value for value in options.values() if answer == value]
    if exact := by_text + by_value if typed else by_value + by_text:
        return exact[0]
    if len(alike := _alike(options, answer)) == 1:
        return alike[0]
    raise ValueError(f"Choose from: {'; '.join(options)}")


def _number(answer: Any, *, whole: bool) -> int | float:
    with suppress(ValueError, RecursionError, OverflowError):
        number: int | float = json.loads(_word(answer))
        if type(number) in (int, float) and math.isfinite(number) and not (whole and number % 1):
            return int(number) if whole else number
    raise ValueError("Give a whole number, such as 3" if whole else "Give a number, such as 2.5")


def _word(answer: Any) -> str:
    return unicodedata.normalize("NFKC", str(answer)).strip().casefold()
