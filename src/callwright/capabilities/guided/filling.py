"""Gives a step its arguments. The model writes them with the results before it, and each must
have been given or follow from what was."""

import re
from typing import Any

from callwright.capabilities.guided import carried, clock, copying, days, grounding, labels
from callwright.capabilities.guided.checklist import Step
from callwright.capabilities.guided.copying import ID
from callwright.capabilities.guided.dialogue import Dialogue, as_object, is_from_examples
from callwright.capabilities.guided.grounding import Evidence, occurs
from callwright.capabilities.guided.known import Known
from callwright.capabilities.guided.menu import Entry, Parameter
from callwright.capabilities.guided.misses import Misses
from callwright.capabilities.guided.seeking import GUESSED
from callwright.messages import clip, to_json
from callwright.record.sources.names import words_of
from callwright.record.sources.values import fold

_REQUEST_TOKENS, _FACT_TOKENS = 100, 400
_WHOSE = re.compile(
    r"([A-Z][a-z]+ [A-Z][a-z]+)(?:['’]s [a-z ]+)?\Z|([\u4e00-\u9fff]{2,3})(?:的|\Z)"
)


class Missing(Exception):
    """Neither the user nor a result has given this parameter."""

    def __init__(
        self,
        parameter: Parameter,
        *,
        is_made_up: bool = False,
        fact: str = "",
        written: dict[str, Any] | None = None,
    ) -> None:
        """`fact` is what a message's text lacks. `written` is the model's call, if it was asked."""
        self.parameter, self.is_made_up, self.fact = parameter, is_made_up, fact
        self.written = written or {}


class Unwritten(Exception):
    """The reply was cut off, is no JSON, or only repeats an example or the request."""


class Filler:
    def __init__(self, dialogue: Dialogue, known: Known, evidence: Evidence, language: str) -> None:
        self._dialogue, self._known = dialogue, known
        self._evidence, self._language = evidence, language

    async def arguments(
        self, step: Step, entry: Entry, settled: dict[str, Any], *, several: bool, copy: bool
    ) -> list[dict[str, Any]]:
        """Those of each call that the step comes to. The model does not write the `settled`."""
        if not several:
            settled = (
                self._named(step, entry)
                | self._passed_on(step, entry)
                | self._dated(entry)
                | settled
            )
        asked = [parameter for parameter in entry.parameters if parameter.name not in settled]
        for parameter in asked:
            if parameter.required and self._is_plainly_unknown(step, parameter):
                raise Missing(parameter)
        if not asked:
            return [settled]
        schema = self._schema(entry, asked, several=several, copy=copy)
        try:
            question = self._question(step, asked, several=several)
            if entry.acts and self._known.calls:  # By now it is far behind, and a purpose is brief.
                request = clip(self._known.respelt_request, _REQUEST_TOKENS)
                question = f"Request: {request}\n{question}"
            written = await self._ask(question, schema, asked)
        except Missing as missing:
            if not missing.is_made_up and (key := self._known.key_for(entry)):
                return [key]
            # Its list may hold a figure from nowhere, which it has now copied.
            if not (entry.acts and missing.is_made_up and self._known.worked()):
                raise
            question = f"Nobody gave that {missing.parameter.name}. Again, with null if unknown."
            written = await self._ask(question, schema, asked)
        for parameter in asked if entry.acts else ():
            for value in (each.get(parameter.name) for each in written):
                is_anothers = labels.is_anothers(parameter, value, self._known)
                if is_anothers or self._known.is_only_tested(value):
                    raise Missing(parameter)
        for body in (p for p in asked if p.is_body):
            for each in (each for each in written if self._is_an_echo(each.get(body.name))):
                each[body.name] = await self._from_the_facts(step, body)
        order = [parameter.name for parameter in entry.parameters]
        whole = [settled | each for each in written]
        for each in whole if "send" in entry.kinds else ():
            self._check_message(entry, each)
        return [{name: each[name] for name in order if name in each} for each in whole]

    def _is_an_echo(self, text: Any) -> bool:
        """Whether a message that waited for results is only the user's request again. A follow-up
        has no `facts`, and may be a name that the message rightly holds."""
        request = fold(self._known.request).strip(" \n.!?。")
        return bool(request and self._known.facts()) and request in fold(str(text))

    async def _from_the_facts(self, step: Step, body: Parameter) -> str:
        """With the request in view, the model would copy it again."""
        facts = clip(self._known.facts(), _FACT_TOKENS)
        question = f"{facts}\n{self._question(step, [body], several=False)}".strip()
        schema = as_object({body.name: body.schema}, [body.name])
        text = (await self._dialogue.ask_for(question, schema, alone=True) or {}).get(body.name)
        if not isinstance(text, str) or self._is_an_echo(text):
            raise Unwritten
        return str(self._checked([body], {body.name: text}).get(body.name, ""))

    def _check_message(self, entry: Entry, arguments: dict[str, Any]) -> None:
        """Its subject may hold the fact too."""
        prose = {p.name for p in entry.parameters if p.role == "prose" or p.is_body}
        text = "\n".join(str(value) for name, value in arguments.items() if name in prose)
        others = {name: value for name, value in arguments.items() if name not in prose}
        body = next((p for p in entry.parameters if p.is_body), None)
        if body and (fact := carried.lacking(self._known, text, others)):
            raise Missing(body, fact=fact)

    async def _ask(
        self, question: str, schema: dict[str, Any], asked: list[Parameter]
    ) -> list[dict[str, Any]]:
        if (reply := await self._dialogue.ask_for(question, schema)) is None:
            raise Unwritten
        written = [reply] if any(p.name == "calls" for p in asked) else reply.get("calls", [reply])
        if not (isinstance(written, list) and written and all(type(w) is dict for w in written)):
            written = [{}]
        # Having listed all that there is, it may add a call of nulls.
        given = [each for each in written if any(v is not None for v in each.values())]
        return [self._checked(asked, each) for each in given or written[:1]]

    def _named(self, step: Step, entry: Entry) -> dict[str, Any]:
        """A look-up's name, where the step is for "Ann Lee's phone" and the user said "Ann Lee"."""
        purpose = re.sub(r"\Afor (?=[A-Z][a-z]+ [A-Z][a-z]+\Z)", "", step.purpose)
        found = _WHOSE.match(purpose)
        words = words_of(entry.parameters[0].name) if len(entry.parameters) == 1 else []
        if not (found and words) or entry.acts or self._known.has_tried(entry):
            return {}
        is_a_word = entry.parameters[0].is_title or copying.is_copied(entry.parameters[0])
        is_whole = found[1] == purpose and is_a_word
        if words[-1] != "name" and (not is_whole or grounding.is_identifier(entry.parameters[0])):
            return {}
        name = found[1] or found[2]
        is_new = all(call.name != entry.name for call in self._known.calls.values())
        # In Chinese nothing tells a name from "the owner", who is in a result if anywhere.
        is_plain = is_new and (found[1] or not self._known.calls)
        is_plain = is_plain and not copying.names_nobody(entry.parameters[0], name, "")
        return (
            {entry.parameters[0].name: name}
            if is_plain and occurs(name, self._evidence.text)
            else {}
        )

    def _passed_on(self, step: Step, entry: Entry) -> dict[str, Any]:
        """A look-up's id, where the step names just one, or else a result has a field for it."""
        known, parameters = self._known, entry.parameters
        words = words_of(parameters[0].name) if len(parameters) == 1 and not entry.acts else []
        if words[-1:] not in (["id"], ["number"], ["no"]) or known.has_tried(entry):
            return {}
        used = to_json([call.arguments for call in known.calls.values()])
        named = [token for token in ID.findall(step.purpose) if not occurs(token, used)]
        named = [token for token in named if token[2:] or not step.purpose.startswith(GUESSED)]
        found = [token for token in named if occurs(token, self._evidence.text)]
        for _, record in () if named or len(words) < 2 else known.records():
            found += [str(v) for key, v in record.items() if {*words[:-1]} <= {*words_of(key)}]
        if len(found) != 1 or not ID.fullmatch(found[0]):
            return {}
        if "string" in (kinds := parameters[0].place.kinds):
            return {parameters[0].name: found[0]}
        return (
            {parameters[0].name: int(found[0])} if found[0].isdigit() and "integer" in kinds else {}
        )

    def _dated(self, entry: Entry) -> dict[str, Any]:
        """The one day that the request names, for a tool that takes one."""
        dates = [p for p in entry.parameters if p.shape == "date"]
        days = set(self._dialogue.days.values())
        is_plain = len(dates) == len(days) == 1 and "time" not in str(dates[0]).lower()
        if not is_plain or self._known.has_tried(entry) or self._dialogue.names_other_days:
            return {}
        return {dates[0].name: days.pop()}

    def _on_the_day(self, value: Any) -> Any:
        """The model may put the right time on another day than the only one that was named."""
        named, time = set(self._dialogue.days.values()), clock.time_of(str(value))
        found = re.match(r"\d{4}-\d\d-\d\d(?=[T ])", str(value))
        if not found or len(named) != 1 or self._dialogue.names_other_days:
            return value
        is_given = any(found[0] in result.text for result in self._known.worked())
        # The small hours of "tonight" are tomorrow's.
        may_differ = is_given or days.A_ZONE.search(self._evidence.text) or time < "05"
        return value if may_differ else value.replace(found[0], named.pop(), 1)

    def _is_plainly_unknown(self, step: Step, parameter: Parameter) -> bool:
        if parameter.shape in ("email", "phone"):
            return not grounding.addresses_in(self._evidence.text, parameter.shape)
        if parameter.role == "id" and parameter.place.kinds == {"integer"}:
            return not self._known.may_have_number(parameter)
        # As `city` is in "Tom's city", before anything has been looked up.
        owned = rf"['’]s (?:\w+ )?{re.escape(parameter.name)}\b"
        return bool(not self._known.calls and parameter.is_text and re.search(owned, step.purpose))

    def _question(self, step: Step, asked: list[Parameter], *, several: bool) -> str:
        listed = ", ".join(map(str, asked))
        if self._dialogue.has_asked(listed):
            listed = ", ".join(parameter.name for parameter in asked)
        lines = [f"{step.tool}: {step.purpose}".rstrip(": ")]
        what = f'"calls", a list with each call\'s {listed}' if several else listed
        lines.append(f"Give JSON of {what}, null if unknown.")
        if any(parameter.is_body for parameter in asked):
            lines.append(
                f"Write to the reader{self._language}, briefly, with each detail asked for."
            )
        return "\n".join(lines)

    def _schema(
        self, entry: Entry, asked: list[Parameter], *, several: bool, copy: bool
    ) -> dict[str, Any]:
        """Only a look-up is limited to the values that were given. A server forces the nearest,
        which for a side effect would turn a made-up address into another person's real one."""
        schemas = {parameter.name: parameter.schema for parameter in asked}
        misses = Misses(self._known, entry)
        is_spent = misses.was_early or misses.took_another_key  # It would give the same word again.
        for parameter in filter(copying.is_copied, asked if copy and not entry.acts else ()):
            if listed := copying.choices(parameter, *self._known.to_copy(only_results=is_spent)):
                schemas[parameter.name] = {"enum": listed}
        for parameter in filter(self._evidence.is_local, asked):
            schemas[parameter.name] = {"type": "string", "pattern": days.WITHOUT_ZONE}
        # Left free to skip a date, the model would ask about today.
        needed = [
            p.name for p in asked if p.required or (p.shape == "date" and self._dialogue.days)
        ]
        one = as_object({n: {"anyOf": [s, {"type": "null"}]} for n, s in schemas.items()}, needed)
        if several:
            one = as_object({"calls": {"type": "array", "items": one, "minItems": 1}}, ["calls"])
        return one | {
            key: entry.schema[key] for key in ("$defs", "definitions") if key in entry.schema
        }

    def _checked(self, asked: list[Parameter], written: dict[str, Any]) -> dict[str, Any]:
        found = {}
        for parameter in asked:
            value = self._evidence.tidied(parameter, written.get(parameter.name))
            if parameter.shape == "date":
                value = self._dialogue.days.get(str(value).lower(), value)
                if isinstance(value, str):
                    value = days.in_its_year(value, self._evidence.text, self._known.today())
                if sum(each.shape == "date" for each in asked) == 1:
                    value = self._on_the_day(value)
            if is_from_examples(value) and not occurs(value, self._evidence.text):
                if parameter.is_body:
                    raise Unwritten
                value = None
            if copying.names_nobody(parameter, value, self._evidence.text):
                value = None
            others = [each for name, each in written.items() if name != parameter.name]
            if value is not None and self._evidence.supports(parameter, value, others):
                found[parameter.name] = value
            elif parameter.required and value is None and "null" in parameter.place.kinds:
                found[parameter.name] = None
            elif parameter.required:
                is_figure = type(value) in (int, float) and not grounding.is_identifier(parameter)
                raise Missing(parameter, is_made_up=is_figure, written=written)
        return found
