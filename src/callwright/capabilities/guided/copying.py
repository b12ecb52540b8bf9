"""The values that a look-up can be given by copying. Left free, a small model that does not know a
name writes "John Smith", and one that does may translate it."""

import re
from collections.abc import Iterator
from typing import Any

from callwright.capabilities.guided.grounding import CHINESE, is_identifier
from callwright.capabilities.guided.menu import Entry, Parameter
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
_JOINS = re.compile(r"\b(?:to|for|me|my|his|her|is|was)\b|\b(?:an?|the|and|of|on|in)\Z")
_TITLE = re.compile(r"\b[A-Z][a-z]+['’]s(?: [A-Z][a-z]+){1,3}")
_A_NAME = re.compile(
    r"(?<=[\w,:] )(?!\w+day\b)[A-Z][\w-]*(?: [A-Z][\w-]*)*|(?<=[\"“])[^\"“”\n]+(?=[\"”])"
    r"|\w*[\d\u4e00-\u9fff][\w-]*"
)
_PEOPLE = ("who", "person", "owner", "customer", "member", "guest", "recipient")
_ANYBODY = re.compile(
    r"(?i)(?:(?:an?|the|this|that|our|my|one|of|some|another|new)\b ?)*"
    r"(?:(?:gentleman|lady|man|woman|guy|person|someone|somebody|he|she|they|him|her|them|guest"
    r"|customer|client|tenant|member|patient|pupil|student|parent|colleague|user|caller|owner"
    r"|reader|driver|child|kid)s?(?:['’]s)?(?: name)?)?"
    r"|有?[一这那某]?[位个名]?(?:人|客人|顾客|客户|租客|住户|会员|病人|患者|学生|同学|家长|孩子|同事"
    r"|员工|用户|读者|车主|主人|先生|女士|小伙子?|姑娘|师傅|大[姐哥爷妈]|阿姨|叔叔|老人|[他她]们?)的?(?:名字|姓名)?"
)


def is_for_a_name(parameter: Parameter) -> bool:
    is_named = words_of(parameter.name)[-1:] == ["name"] or parameter.is_title
    return is_named or parameter.name in _PEOPLE


def names_nobody(parameter: Parameter, value: Any, text: str) -> bool:
    """Made to copy where "a guest" has no name, the model takes those words. Mr Guest has one."""
    if not (is_for_a_name(parameter) and isinstance(value, str) and _ANYBODY.fullmatch(value)):
        return False
    is_proper = (
        value[1:] and value.istitle() and re.search(rf"(?:\w|Mrs?\.|[MD][sr]\.) {value}", text)
    )
    return not (is_proper or f'"{value}"' in text)


def is_copied(parameter: Parameter) -> bool:
    if parameter.place.kinds - {"null"} != {"string"} or parameter.choices or parameter.shape:
        return False
    if (
        parameter.role not in ("other", "id", "recipient")
        or {"pattern", "format"} & parameter.schema.keys()
    ):
        return False
    return is_identifier(parameter) or not _REWORDED.search(
        f"{parameter.name} {parameter.description}"
    )


def word_for(entry: Entry) -> Parameter | None:
    """All that it needs, if that is the name of a thing."""
    needed = [p for p in entry.parameters if p.required]
    fits = len(needed) == 1 and is_copied(needed[0]) and not is_identifier(needed[0])
    return needed[0] if fits else None


def names_in(instructions: str) -> str:
    """No more is offered: on its way to "Wang", the model would be led to "With The Staff"."""
    return "\n".join(_A_NAME.findall(instructions))


def choices(parameter: Parameter, texts: list[str], data: list[Any]) -> list[str]:
    """Empty if there are too many to list."""
    # Of "leeks: 65 g", a look-up takes the leeks.
    values = [re.split(r": (?=\d)", value)[0] for value in strings_in(data) if value.strip()]
    cased: list[str] = []
    if is_identifier(parameter) or words_of(parameter.name)[-1:] == ["number"]:
        tokens = (token for text in (*strings_in(data), *texts) for token in ID.findall(text))
        found = [token for token in tokens if not re.fullmatch(r"\d{4}-\d\d-\d\d", token)]
    else:
        found = [value for value in values if len(value) <= _LONGEST]
        found += [piece for text in texts for piece in _pieces(text)]
        # Wanting "Chess" where the user wrote "chess", it would be forced on into "Chandran".
        plain = (each for each in found if each.islower() and not _JOINS.search(each))
        cased = [form for each in plain for form in (each.capitalize(), each.title())]
    lists = (list(dict.fromkeys(each)) for each in (found + cased, found))
    return next((each for each in lists if len(each) <= _MOST), [])


def _pieces(text: str) -> Iterator[str]:
    yield from _TITLE.findall(text[:2000])
    for phrase in re.split(
        r"[,;:!?\"()，。；：！？、“”《》（）\n]|\.(?: |$)|['’]s\b| '|'(?!\w)", text[:2000]
    ):
        units = list(re.finditer(r"[\u4e00-\u9fff]|[^\s\u4e00-\u9fff]+", phrase))
        for at, first in enumerate(units):
            is_chinese = CHINESE.match(first[0])
            most = _CHARACTERS if is_chinese else _WORDS
            for last in units[at + bool(is_chinese) : at + most]:
                yield phrase[first.start() : last.end()]
