"""The values that a look-up can be given by copying. Left free, a small model that does not know a
name writes "John Smith", and one that does may translate it."""

import re
from collections.abc import Iterator
from typing import Any

from callwright.capabilities.guided.grounding import CHINESE, is_identifier
from callwright.capabilities.guided.menu import Parameter
from callwright.messages import strings_in
from callwright.record.sources.names import words_of

_MOST = 600
_LONGEST = 60
_WORDS, _CHARACTERS = 4, 8
# What these take is worked out or reworded, and not copied.
_REWORDED = re.compile(
    r"(?i)expression|formula|equation|quer|keyword|search|term|lang|currenc|unit|zone|code|symbol"
    r"|ticker|format|pattern|time|e\.g\.|such as|example|english|如|格式|表达式|算式|英文|关键|代码"
)
ID = re.compile(r"[A-Za-z-]*\d[\w-]*", re.ASCII)
# One that cannot be an amount or a date, such as R4172.
CODE = re.compile(r"\b[A-Za-z]+-?\d[\w-]*", re.ASCII)


def is_copied(parameter: Parameter) -> bool:
    if parameter.place.kinds - {"null"} != {"string"} or parameter.choices or parameter.shape:
        return False
    if parameter.role not in ("other", "id") or {"pattern", "format"} & parameter.schema.keys():
        return False
    return is_identifier(parameter) or not _REWORDED.search(
        f"{parameter.name} {parameter.description}"
    )


def choices(parameter: Parameter, texts: list[str], data: list[Any]) -> list[str]:
    """Empty if there are too many to list."""
    values = [value for value in strings_in(data) if value.strip()]
    cased: list[str] = []
    if is_identifier(parameter) or words_of(parameter.name)[-1:] == ["number"]:
        tokens = (token for text in (*values, *texts) for token in ID.findall(text))
        found = [token for token in tokens if not re.fullmatch(r"\d{4}-\d\d-\d\d", token)]
    else:
        found = [value for value in values if len(value) <= _LONGEST]
        found += [piece for text in texts for piece in _pieces(text)]
        # Wanting "Chess" where the user wrote "chess", it would be forced on into "Chandran".
        cased = [form for x in found if x.islower() for form in (x.capitalize(), x.title())]
    lists = (list(dict.fromkeys(each)) for each in (found + cased, found))
    return next((each for each in lists if len(each) <= _MOST), [])


def _pieces(text: str) -> Iterator[str]:
    for phrase in re.split(
        r"[,;:!?\"()，。；：！？、“”《》（）\n]|\.(?: |$)|['’]s\b| '|' |'$", text[:2000]
    ):
        units = list(re.finditer(r"[\u4e00-\u9fff]|[^\s\u4e00-\u9fff]+", phrase))
        for at, first in enumerate(units):
            is_chinese = CHINESE.match(first[0])
            most = _CHARACTERS if is_chinese else _WORDS
            for last in units[at + bool(is_chinese) : at + most]:
                yield phrase[first.start() : last.end()]
