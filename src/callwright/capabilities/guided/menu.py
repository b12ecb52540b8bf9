"""The tools on offer as the model is shown them, and what their schemas say of each parameter."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from callwright.capabilities import Run
from callwright.capabilities.guided.reading import only_reads
from callwright.capabilities.provenance.actions import action_of
from callwright.messages import FINAL_ANSWER, clip, to_json
from callwright.record.sources.names import Role, role_of, words_of
from callwright.tools.schema_places import Place, choices_in
from callwright.tools.tool import Tool
from callwright.written_code import RUN_CODE

# The checklist is itself a plan or a script, and a typed answer comes after it.
_NEVER_LISTED = (FINAL_ANSWER, "run_plan")
_TYPES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_SHAPES = {
    "email": r"e-?mail|邮箱|邮件",
    "phone": r"phone|mobile|\bsms\b|手机|电话|短信",
    "url": r"\bur[li]s?\b|网址",
}
_KEYS = ("id", "name", "number", "no")
_BY_KEY = re.compile(
    r"\b(?:by|from|given) (?:[\w'’]+ ){0,3}(?:name|id|number)\b|(?:按|根据)..?.?名字?"
)
_NUMBERED = re.compile(r"\b([a-z]+) (?:numbers?\b|ids?\b|no\.|号)")
_COUNTS = re.compile(r"^(?:.|total|max\w*|min\w*|page|base|target|\w*count|quantity|size)$")
_DEFAULT = r"(?i)(?:defaults?(?: value)?(?: is| to)?|默认[为是]?)[ :：='\"]*"
_BREAK = re.compile(r"(?:[.:]\s+|[。：]\s*)(?=\S)")
_STOP = re.compile(r"(?<=\.) (?=[A-Z])|(?<=。)")
_BOILERPLATE_BYTES, _SUMMARY_TOKENS = 60, 40
_BODIES = {"body", "text", "content", "message", "msg", "note", "comment", "正文", "内容", "消息"}


@dataclass(frozen=True)
class Parameter:
    name: str
    schema: dict[str, Any]
    place: Place
    required: bool
    # The words of its tool, which tell what a parameter such as `to` holds.
    setting: str
    # Whether some tool speaks of its "number", so that it says which one and not how many.
    is_numbered: bool = False

    @property
    def role(self) -> Role:
        role = role_of(self.name)
        if role == "other" and self.is_numbered and self.place.kinds - {"null"} == {"integer"}:
            return "id"
        return "other" if role == "prose" and self.choices else role

    @property
    def description(self) -> str:
        return " ".join(str(self.schema.get("description", "")).split())

    @cached_property
    def choices(self) -> list[Any]:
        """Empty unless these are all that it takes."""
        listed = [choices_in(o) for o in self.place.options if o.get("type") != "null"]
        return [] if None in listed else [choice for each in listed for choice in each or ()]

    @property
    def is_text(self) -> bool:
        return "string" in self.place.kinds and not self.choices

    @cached_property
    def shape(self) -> str:
        """An "email", "phone", "url" or "date", where the schema leaves no doubt."""
        formats = " ".join(str(option.get("format", "")) for option in self.place.options)
        words = words_of(self.name)
        if not self.is_text or self.role in ("prose", "id", "path", "command"):
            return ""
        if re.search(r"\bdate|yyyy|日期", " ".join([formats, *words, self.description.lower()])):
            return "date"
        if "name" in words or re.search(r"(?i)\bnames?\b|姓名|名字", self.description):
            return ""
        about = [formats, self.name if words[-1:] != ["model"] else ""]
        about += [self.description, self.setting] * (self.role == "recipient")
        found = ([s for s, sign in _SHAPES.items() if re.search(sign, t.lower())] for t in about)
        shapes = next(filter(None, found), [])
        return shapes[0] if len(shapes) == 1 else ""

    @property
    def is_moment(self) -> bool:
        return any(option.get("format") == "date-time" for option in self.place.options)

    @property
    def is_body(self) -> bool:
        """Whether it is the text of a message, which is written once the facts are known."""
        return self.is_text and not _BODIES.isdisjoint(words_of(self.name)[-1:])

    @property
    def is_title(self) -> bool:
        return self.is_text and words_of(self.name)[-1:] == ["title"]

    def is_default(self, value: Any) -> bool:
        return self.defaults_to(value) and not self.required

    def defaults_to(self, value: Any) -> bool:
        """By its schema or, as is common, only by its description."""
        named = rf"{_DEFAULT}{re.escape(str(value))}(?!\w|\.\d)"
        return bool(value == self.schema.get("default") or re.search(named, self.description))

    def member(self, name: str) -> "Parameter":
        place = self.place.member(name)
        return Parameter(name, place.options[0], place, True, self.setting)

    def item(self) -> "Parameter":
        place = self.place.item(0) if self.place.taking("array") else self.place
        return Parameter(self.name, self.schema, place, True, self.setting)

    def __str__(self) -> str:
        kind = _type(self.place)
        notes = [kind * (kind != "str"), "optional" * (not self.required), self.description]
        return f"{self.name} ({', '.join(filter(None, notes))})" if any(notes) else self.name


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    schema: dict[str, Any]
    # None for one that works on the run, such as a search for more tools.
    tool: Tool | None
    # The things that any tool on offer says have a number, as in "pager numbers".
    numbered: frozenset[str] = frozenset()

    @classmethod
    def of(cls, tool: Tool) -> "Entry":
        return cls(tool.name, tool.description, tool.parameters, tool)

    @cached_property
    def parameters(self) -> list[Parameter]:
        required, setting = self.schema.get("required", ()), f"{self.name} {self.description[:80]}"
        found = []
        for name, schema in self.schema.get("properties", {}).items():
            own = schema if isinstance(schema, dict) else {}
            is_numbered = name.lower() in self.numbered and not _COUNTS.search(name.lower())
            place = Place.of(own, self.schema)
            found.append(Parameter(name, own, place, name in required, setting, is_numbered))
        return found

    @property
    def kinds(self) -> frozenset[str]:
        return action_of(self.name, self.description).kinds

    @cached_property
    def acts(self) -> bool:
        """Whether it seems to have a side effect. This steers the list, and no guarantee."""
        if self.tool is None:
            return self.name in ("withdraw_call", "call_again")
        if self.tool.repeatable or only_reads(self.name, self.description):
            return bool(self.tool.approval) and not self.tool.asks
        return True

    def may_give(self, parameter: Parameter) -> bool:
        """Whether its description says that it returns such a value."""
        words = [word for word in words_of(parameter.name) if word not in _KEYS]
        sign = _SHAPES.get(parameter.shape) or "|".join(rf"\b{re.escape(word)}" for word in words)
        sign = r"姓名|名字|\bname" if parameter.name == "name" else sign
        takes_it = any(each.name == parameter.name for each in self.parameters)
        about = " ".join([*words_of(self.name), self._returns])
        return bool(sign and not (takes_it or parameter.is_body) and re.search(sign, about))

    def may_name(self, other: "Entry") -> bool:
        """Whether it returns the thing that the other looks up, as "a pet's vet and medicine" has
        one for `get_medicine`."""
        own = words_of(" ".join([self.name, *(parameter.name for parameter in self.parameters)]))
        noun = "".join(words_of(other.name)[1:][-1:])
        named = rf"\b{re.escape(noun)}\b(?!['’]s)"
        return bool(noun and noun not in own and re.search(named, self._returns))

    @property
    def _returns(self) -> str:
        return _BY_KEY.sub("", self.description.lower())

    def requiring(self, names: list[str]) -> "Entry":
        """As if these had no defaults."""
        properties = {
            p.name: {k: v for k, v in p.schema.items() if k != "default" or p.name not in names}
            for p in self.parameters
        }
        required = [*self.schema.get("required", ()), *names]
        return replace(self, schema=self.schema | {"properties": properties, "required": required})

    def without_defaults(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A call is the same whether or not it spells them out."""
        spelt = {p.name for p in self.parameters if p.is_default(arguments.get(p.name))}
        return {name: value for name, value in arguments.items() if name not in spelt}

    @property
    def summary(self) -> str:
        """Its first sentence."""
        return clip(_STOP.split(" ".join(self.description[:500].split()))[0], _SUMMARY_TOKENS)

    def line(self, alias: str) -> str:
        names = ", ".join(parameter.name for parameter in self.parameters)
        return f"{alias}({names}): {' '.join(self.description.split())}".rstrip(": ")


def menu_of(run: Run) -> dict[str, Entry]:
    """By the names that the model writes."""
    menu: dict[str, Entry] = {}
    unlisted = _NEVER_LISTED + (RUN_CODE,) * (RUN_CODE not in run.tools.by_name)
    entries = [entry_for(run, name) for name in run.view.offered if name not in unlisted]
    about = "\n".join(entry.description[:300].lower() for entry in entries)
    numbered = frozenset(["sku", *_NUMBERED.findall(about)])
    for entry in _without_boilerplate(entries):
        menu[_identifier(entry.name, menu)] = replace(entry, numbered=numbered)
    return menu


def _without_boilerplate(entries: list[Entry]) -> Iterator[Entry]:
    """A service's tools often open with the same sentences, which bury what each one does."""
    openings = [
        [entry.description[: found.end()] for found in _BREAK.finditer(entry.description[:1000])]
        for entry in entries
    ]
    counts = Counter(opening for each in openings for opening in each)
    for entry, own in zip(entries, openings, strict=True):
        shared = max((each for each in own if counts[each] >= 3), key=len, default="")
        is_long = len(shared.encode()) >= _BOILERPLATE_BYTES
        yield replace(entry, description=entry.description[len(shared) :]) if is_long else entry


def entry_for(run: Run, name: str) -> Entry:
    spec = run.view.specs[name]
    return Entry(name, spec["description"], spec["parameters"], run.tools.by_name.get(name))


def _identifier(name: str, taken: Container[str]) -> str:
    alias = re.sub(r"\W|^\d", "_", name)
    while alias in ("if", "else", "none") or alias in taken:
        alias += "_"
    return alias


def _type(place: Place, depth: int = 0) -> str:
    def one(option: dict[str, Any], kind: str) -> str:
        if choices := choices_in(option):
            return " | ".join(map(to_json, choices))
        if kind == "array":
            return f"list[{_type(place.item(0), depth + 1)}]" if depth < 3 else "list"
        if kind == "object":
            names = option.get("properties", ()) if depth < 3 else ()
            members = (f"{to_json(name)}: {_type(place.member(name), depth + 1)}" for name in names)
            return "{" + ", ".join(members) + "}" if names else "dict"
        return " ".join(filter(None, [_TYPES.get(kind, "any"), option.get("format")]))

    def kinds(option: dict[str, Any]) -> list[str]:
        given = option.get("type", "")
        return [given] if isinstance(given, str) else given

    shown = (one(option, k) for option in place.options for k in kinds(option) if k != "null")
    return " | ".join(dict.fromkeys(shown)) or "None"
