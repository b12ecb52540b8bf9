"""A side effect's choice of one among several: an item of a result's list, or a member of an enum.

A small model that does not know takes the first. So it is asked again, of that alone and with the
order turned round, and a choice stands only if it is made twice.
"""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from callwright.capabilities.guided import clock
from callwright.capabilities.guided.copying import ID
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.grounding import is_identifier, occurs
from callwright.capabilities.guided.known import Known, data_of, rows_in
from callwright.capabilities.guided.menu import Entry, Parameter
from callwright.messages import clip, to_json
from callwright.record.sources.names import words_of

EACH = re.compile(r"(?i)\b(?:each|every\w*|all|both|them)\b|每|所有|分别|都|各|他们|全部")
_IN_ALL = re.compile(
    r"(?i)\b(?:both|each|altogether|combined|in total)\b|加起来|一共|总共|合计|分别"
)
_A_PERSON = re.compile(r"[A-Z][a-z'’][\w'’.-]*(?: [A-Z][\w'’-]+){0,2}|[\u4e00-\u9fff]{2,3}")
_MOST, _TOKENS = 12, 60


class Option(NamedTuple):
    value: Any
    # All that is known of it, such as "K41 at 07:30".
    text: str


def is_for_each(entry: Entry, known: Known) -> bool:
    """Whether the user wants a total, and the last result lists keys for this look-up."""
    if not _IN_ALL.search(known.request):
        return False
    rows = [row for result in known.worked()[-1:] for row in rows_in(data_of(result))]
    counts = [sum(p.name in row for row in rows) for p in entry.parameters if is_identifier(p)]
    return max(counts, default=0) > 1


def options_for(parameter: Parameter, value: Any, known: Known) -> dict[str, Option]:
    """By how the model names each. Empty if there was no choice to make."""
    if parameter.choices:
        said = known.said()
        named = {str(x): Option(x, clock.glossed(str(x), said)) for x in parameter.choices}
        return named if len(named) > 1 else {}
    if parameter.role == "prose" or not ID.fullmatch(str(value)):
        return {}
    if parameter.is_numbered and (named := _under_its_name(parameter, value, known)):
        return named
    for result in known.worked():
        data = data_of(result)
        for items in data.values() if isinstance(data, dict) else [data]:
            if isinstance(items, list) and len(options := _alike(value, items)) > 1:
                return options
    return {}


def by_post(parameter: Parameter, value: Any, known: Known) -> dict[str, Option]:
    """A rota's names, unless the request has the post of the one that the model took."""
    records = [record for _, record in known.records() if parameter.role != "prose"]
    inner = [each for record in records for each in record.values() if isinstance(each, dict)]
    for record in records + inner:
        rota = {k: v for k, v in record.items() if isinstance(v, str) and _A_PERSON.fullmatch(v)}
        named = [name for post, name in rota.items() if occurs(post, known.request)]
        # Where the request is in another language than the posts, only its shape tells a rota.
        is_a_rota = named or len(rota) == len(record) > 2
        if is_a_rota and value in rota.values() and value not in [*named, rota.get(parameter.name)]:
            # With the post after the name, the model does not match it to the request.
            return {name: Option(name, f"{post}: {name}") for post, name in rota.items()}
    return {}


def _under_its_name(parameter: Parameter, value: Any, known: Known) -> dict[str, Option]:
    """The results' pagers, where the model gave for `pager` the number that it had looked up."""
    name, used = parameter.name, (call.arguments for call in known.calls.values())
    own = {str(x[name]): Option(x[name], to_json(x)) for x in known.rows() if x.get(name)}
    is_another = str(value) not in own and any(value in x.values() and name not in x for x in used)
    return own if is_another else {}


def _alike(value: Any, items: list[Any]) -> dict[str, Option]:
    """What each item has in the place where one of them has this value."""
    records = [item for item in items if isinstance(item, dict)]
    for record in records:
        if keys := [key for key, each in record.items() if each == value]:
            found = (Option(each.get(keys[0]), to_json(each)) for each in records)
            return {str(each.value): each for each in found if each.value is not None}
    firsts = (ID.search(str(item)) for item in items if not isinstance(item, dict | list))
    is_number = type(value) is int
    tokens = {
        first[0]: Option(
            int(first[0]) if is_number and first[0].isdigit() else first[0], first.string
        )
        for first in firsts
        if first
    }
    return tokens if str(value) in tokens else {}


@dataclass
class Question:
    dialogue: Dialogue
    known: Known
    entry: Entry
    parameter: Parameter
    options: dict[str, Option]

    async def confirmed(self, value: Any) -> Any:
        """None if the model does not keep to one."""
        labels, written = list(self.options), str(value)
        if occurs(written, self.known.request) or len(labels) > _MOST:
            return value
        if (named := clock.part_of_day(labels, self.known.said())) and named != written:
            return named if await self._choice(labels) == named else None
        if (backwards := await self._choice(labels[::-1])) == written:
            return value
        forwards = await self._choice(labels)
        # Only the first is picked for want of a reason, so no other is overruled.
        if written in labels[1:]:
            return value if forwards == written else None
        return self.options[forwards].value if forwards and forwards == backwards else None

    async def _choice(self, labels: list[str]) -> str | None:
        name, texts = self.parameter.name, (self.options[label].text for label in labels)
        about = " ".join([self.entry.description, self.parameter.description]).split()
        lines = [f"{self.entry.name}: {clip(' '.join(about), _TOKENS)}", f"Its {name} is one of:"]
        lines += [f"- {clip(text, _TOKENS)}" for text in texts]
        lines += ["", f'Which {name} does this message mean? Give JSON of "{name}".', ""]
        lines += [f"Message: {clip(self.known.said(), 3 * _TOKENS)}"]
        # A result may be what decides it, as a ticket's own priority does.
        results = (result.text for result in self.known.worked() if self.parameter.choices)
        told = (text for text in results if any(occurs(label, text) for label in labels))
        lines += [f"Known: {clip(text, 2 * _TOKENS)}" for text in told][-2:]
        return await self.dialogue.choose("\n".join(lines), name, labels, alone=True)


async def is_asked_for(dialogue: Dialogue, said: str, flag: Parameter) -> bool:
    """Shown an option such as `express`, a small model turns it on."""
    words = words_of(flag.name)
    if any(re.search(rf"(?i)\b{re.escape(word[:5])}", said) for word in words if len(word) > 3):
        return True
    name = " ".join(words)
    question = f'{clip(said, 150)}\nDoes this request mention or imply "{name}"? Answer yes or no.'
    return bool(await dialogue.yes_or_no(question))
