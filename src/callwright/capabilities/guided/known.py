"""What the record holds, as a checklist needs to see it."""

import re
from contextlib import suppress
from datetime import date
from typing import Any

from callwright.capabilities import Run
from callwright.capabilities.guided.copying import CODE, ID, is_copied, names_in
from callwright.capabilities.guided.days import WHEN, today_in
from callwright.capabilities.guided.dialogue import fact, written_call
from callwright.capabilities.guided.grounding import Evidence, is_identifier, occurs
from callwright.capabilities.guided.menu import Entry, Parameter
from callwright.capabilities.guided.orders import is_hinted
from callwright.capabilities.guided.progress import Progress
from callwright.capabilities.guided.provisos import proviso_in
from callwright.capabilities.guided.reports import ALL_KINDS
from callwright.capabilities.provenance.actions import action_of
from callwright.events import CallFinished
from callwright.jsontext import BadJSON, read_value
from callwright.messages import ToolCall, to_json
from callwright.record.citations import found_by, without_labels
from callwright.record.sources.names import words_of

_SEVERAL = re.compile(
    r"(?i)\b(?:two|three|four) (?!(?:minute|hour|day|week|month|year)s)\w+s\b|\banother\b"
    r"|\bseparate|\bthen (?:e-?mail|text|send)\b|[两三四](?:[封条张份]|个(?!小时|月))|分别|再发"
)
_AGAIN = re.compile(r"(?i)\b(?:again|more|same|re-?\w+|yes|ok|go|do)\b|再|重|又|还|同样|好的|是")
_NAMED = re.compile(r"(?<![\w.+-])(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)+|[A-Z]+-?\d+\b)", re.ASCII)
_POINTS_BACK = re.compile(r"(?i)\b(?:it|its|that|both|too|also)\b|[它其这那该都也]")
_PROPER = re.compile(r"\b([A-Z][a-z]+(?: [A-Z][a-z]+)+)|《([^《》]+)》")
_A_TIME = re.compile(r"\d\d?(?::\d\d|[ap]m\b| ?[点月])")
_ONCE_ONLY = frozenset(["send", "pay", "book", "add"])
_MOST_RESULTS = 20


def _form(identifier: str) -> str:
    if re.fullmatch(r"\S+@\S+", identifier):
        return "@"
    return re.sub(r"\d+", "0", re.sub("[A-Za-z]+", "a", identifier))


def data_of(result: CallFinished) -> Any:
    if not result.is_json and result.text.startswith(("{", "[")):
        with suppress(BadJSON):
            return read_value(result.text, exact=True)
    return result.value


def rows_in(data: Any) -> list[dict[str, Any]]:
    inner = data.values() if isinstance(data, dict) else [data]
    items = [data, *(item for each in inner if isinstance(each, list) for item in each)]
    return [item for item in items if isinstance(item, dict)]


def has_failed(result: CallFinished) -> bool:
    """Many tools return their error instead of raising it."""
    if result.is_error:
        return True
    if isinstance(data := data_of(result), dict):
        return bool(data.get("error")) or any(data.get(key) is False for key in ("ok", "success"))
    return bool(re.match(r"(?i)(?:error|failed|错误|失败)\s?[:：]", result.text))


class Known:
    def __init__(self, run: Run, progress: Progress) -> None:
        self._run, self._progress, view = run, progress, run.view
        # The list's calls that have ended, in order.
        ended = (c for m in view.record[progress.began :] for c in m.calls if c.id in view.results)
        self.calls = {call.id: call for call in ended}
        self.results, self.request = view.results, view.task.text
        self.instructions = view.instructions

    @property
    def retrying(self) -> list[str]:
        return self._progress.retrying

    def today(self) -> date:
        """Recorded on its first use, so that a later resume or replay reads the same."""
        self._progress.today = self._progress.today or today_in(self.instructions)
        return date.fromisoformat(self._progress.today)

    @property
    def respelt_request(self) -> str:
        """With each name as its tool spells it, or the model takes the result for another's."""
        request = self.request
        for old, new in self._progress.respelt:
            request = request if new in request else request.replace(old, new)
        return request

    def worked(self) -> list[CallFinished]:
        ended = (self.results[id_] for id_ in self._progress.made if id_ in self.results)
        return [result for result in ended if not has_failed(result)]

    def records(self) -> list[tuple[ToolCall, dict[str, Any]]]:
        """Each of the list's calls that returned one object."""
        found = ((self.calls[result.call_id], data_of(result)) for result in self.worked())
        single = ((c, x[0] if isinstance(x, list) and len(x) == 1 else x) for c, x in found)
        return [(call, record) for call, record in single if isinstance(record, dict)]

    def rows(self) -> list[dict[str, Any]]:
        """Each object that the list's calls returned, by itself or in a list."""
        return [row for result in self.worked() for row in rows_in(data_of(result))]

    def may_have_number(self, parameter: Parameter) -> bool:
        """Whether any figure that has been given could be this id."""
        words, results = {"id", "number", "no", *words_of(parameter.name)}, self.worked()
        has_field = any(words.intersection(words_of(key)) for row in self.rows() for key in row)
        is_tabled = self.facts() and all(rows_in(data_of(result)) for result in results)
        text = self.said() if is_tabled and not has_field else self.all_text()
        return bool(re.search(r"\d", _A_TIME.sub("", text)))

    def facts(self) -> str:
        """The list's calls that worked, as the model was shown them. Empty if a picture or an
        earlier turn may hold one."""
        messages, worked = self._run.view.messages, {result.call_id for result in self.worked()}
        if sum(m.role == "user" for m in messages) > 1 or any(m.media for m in messages):
            return ""
        return "\n".join(fact(self.calls[m.call_id], m) for m in messages if m.call_id in worked)

    def has_passages(self) -> bool:
        return any(found_by(result.name, result.text) for result in self.worked())

    def has_tried(self, entry: Entry) -> bool:
        return any(self.calls[id_].name == entry.name for id_ in self._progress.retrying)

    def given_to(self, entry: Entry) -> str:
        return to_json([c.arguments for c in self.calls.values() if c.name == entry.name])

    def source_of(self, entry: Entry, parameter: Parameter) -> str:
        """The look-up that gave an earlier call of this side effect its value."""
        worked = [(self.calls[result.call_id], result) for result in self.worked()]
        given = [
            call.arguments.get(parameter.name) for call, _ in worked if call.name == entry.name
        ]
        found = (
            call.name
            for call, result in worked
            if not self._acts(call.name) and call.arguments
            if given and given[0] not in call.arguments.values() and occurs(given[0], result.text)
        )
        return next(found, "") if entry.acts and is_identifier(parameter) else ""

    def is_misplaced(self, arguments: dict[str, Any]) -> bool:
        """Whether it has a code that has failed under that name, and has worked under another."""
        worked = [self.calls[result.call_id] for result in self.worked()]
        return any(
            CODE.fullmatch(str(value))
            and words_of(name)[-1:] != ["name"]
            and all(call.arguments.get(name) != value for call in worked)
            and any(value in call.arguments.values() for call in worked)
            and any(call.arguments.get(name) == value for call in self.calls.values())
            for name, value in arguments.items()
        )

    def to_copy(self, *, only_results: bool) -> tuple[list[str], list[Any]]:
        """The latest words, of which any piece may be a value, and the results that are data."""
        view = self._run.view
        said = [message.text for message in view.messages if message.role == "user"][-3:]
        ids = [message.call_id for message in view.messages if message.call_id in self.results]
        data = [data_of(self.results[id_]) for id_ in ids[-_MOST_RESULTS:]]
        texts = [self.results[i].text for i in ids[-3:] if not has_failed(self.results[i])]
        plain = [text for text in texts if not text.startswith(("{", "["))]
        if only_results:
            return plain, data
        return [*said, *plain, names_in(view.instructions[:300])], data

    def said(self) -> str:
        """The user's words, with their answers to questions."""
        view = self._run.view
        said = [message.text for message in view.messages if message.role == "user"]
        questions = {name for name, tool in self._run.tools.by_name.items() if tool.asks}
        said += [r.text for r in self.results.values() if r.name in questions and not r.is_error]
        return "\n".join(said + [view.task.text] * (view.task.text not in said))

    def all_text(self) -> str:
        return "\n".join(message.text for message in self._run.view.messages)

    def lacks_a_figure_of(self, answer: str) -> bool:
        """A short one is more often a count, an hour or a day."""
        figures = re.findall(r"(?<![\d.])\d{3,}", answer.replace(",", ""))
        if not (figures and self.facts()):
            return False
        given = f"{self.instructions}\n{self._progress.today}\n{self.all_text()}".replace(",", "")
        return any(figure not in given for figure in figures)

    def evidence(self, dates: str, *, strict: bool) -> Evidence:
        view = self._run.view
        seen = [message.text for message in view.messages if message.role != "user"]
        setting = f"{view.instructions}\n{dates}"
        return Evidence(self.said(), setting, without_labels("\n".join(seen)), strict=strict)

    def effects(self) -> list[str]:
        """The list's side effects that worked. A result may not be for the user's eyes."""
        return [written_call(self.calls[r.call_id]) for r in self.worked() if self._acts(r.name)]

    def _acts(self, name: str) -> bool:
        return name in self._run.tools.by_name and Entry.of(self._run.tools.by_name[name]).acts

    def kinds_done(self) -> set[str]:
        """The kinds of action that the conversation has seen through."""
        view, done = self._run.view, set[str]()
        names = {line.partition("(")[0] for line in view.effects()}
        names -= {call.name for call in self.calls.values()}
        calls = (call for message in view.messages for call in message.calls)
        names |= {
            c.name for c in calls if c.id in self.results and not has_failed(self.results[c.id])
        }
        for tool in filter(None, map(self._run.tools.by_name.get, names)):
            kinds = action_of(tool.name, tool.description).kinds - {"read"}
            acts = Entry.of(tool).acts
            done |= ALL_KINDS if tool.delegates or (acts and not kinds) else kinds
        return done

    def has_read(self, entry: Entry, arguments: dict[str, Any]) -> bool:
        """Whether the list has read just this, and nothing has acted since."""
        for result in reversed(self.worked()):
            call = self.calls[result.call_id]
            if (call.name, call.arguments) == (entry.name, arguments):
                return True
            if self._acts(call.name):
                break
        return False

    def has_done(self, entry: Entry, arguments: dict[str, Any], coming: list[ToolCall]) -> bool:
        """Whether it would only put in other words a side effect of this task."""
        view, made = self._run.view, self._progress.made
        start = next((at for at, m in enumerate(view.record) if m is view.task), 0)
        # After a word of thanks, the model may list the last task again.
        is_asked = _AGAIN.search(self.request) or is_hinted(self.request, entry)
        is_asked = is_asked or any(occurs(value, self.request) for value in arguments.values())
        messages = view.record[start:] if is_asked else view.messages
        ended = (c for m in messages for c in m.calls if c.id in self.results)
        # Under an earlier list, a file may rightly be written again, but no message sent again.
        lasting = not entry.kinds.isdisjoint(_ONCE_ONLY)
        done = [
            c for c in ended if (lasting or c.id in made) and not has_failed(self.results[c.id])
        ]
        done += coming
        if not lasting:  # What was set, and then set otherwise, may be set again.
            done = [call for call in done if self._acts(call.name)][-1:]
        names = [p.name for p in entry.parameters if p.required and p.role != "prose"]
        if not (names and entry.kinds) or _SEVERAL.search(view.task.text):
            names = [parameter.name for parameter in entry.parameters]
        return any(
            call.name == entry.name
            and all(call.arguments.get(n) == arguments.get(n) for n in names)
            for call in done
        )

    def left_out(self) -> list[str]:
        """The request's ids and addresses that no call had, though a side effect had their like."""
        made = [self.calls[result.call_id] for result in self.worked()]
        used = to_json([call.arguments for call in self.calls.values()])
        acted_on = [v for call in made if self._acts(call.name) for v in call.arguments.values()]
        forms = {_form(value) for value in acted_on if isinstance(value, str)}
        named = dict.fromkeys(_NAMED.findall(self.request[:5000]))
        return [each for each in named if _form(each) in forms and not occurs(each, used)]

    def unused_name(self, words: str, arguments: dict[str, Any]) -> str:
        """The one name from the request that is in these words, and in no call or result."""
        calls = [call.arguments for call in self.calls.values()]
        used = "\n".join([to_json([arguments, calls]), *(each.text for each in self.worked())])
        names = {"".join(found) for found in _PROPER.findall(words)}
        left = [name for name in names if name in self.request and not occurs(name, used)]
        return left[0] if len(left) == 1 else ""

    def is_only_tested(self, value: Any) -> bool:
        """As A17 is in "If A17 has shipped, cancel A18"."""
        found = proviso_in(self.request, may_quote=False)
        if not (found and isinstance(value, str) and self.request.count(value) == 1):
            return False
        has_another = _form(value) in map(_form, _NAMED.findall(found.then))
        return has_another and value in found.condition and not _POINTS_BACK.search(found.then)

    def key_for(self, entry: Entry) -> dict[str, Any]:
        """For a look-up of one thing, where the model finds nothing to give it: what another call
        took under that name, or else the one code that no call has had a use for."""
        needed = [p for p in entry.parameters if p.required]
        if entry.acts or len(needed) != 1:
            return {}
        if not (is_copied(needed[0]) or (needed[0].is_text and needed[0].name == "code")):
            return {}
        name, worked = needed[0].name, self.worked()
        if words_of(name)[-1:] == ["name"]:
            return {}
        taken = [self.calls[result.call_id].arguments for result in worked]
        if not (found := [each[name] for each in taken if name in each]):
            text = "\n".join([self.request[:5000], *(result.text[:5000] for result in worked)])
            used = to_json(taken)
            others = self._meant_for_others(name)
            found = [c for c in set(CODE.findall(text)) if not occurs(c, used) and c not in others]
        tried = [c.arguments.get(name) for c in self.calls.values() if c.name == entry.name]
        left = {each for each in found if isinstance(each, str) and each not in tried}
        return {name: left.pop()} if len(left) == 1 else {}

    def _meant_for_others(self, name: str) -> list[Any]:
        """The values of fields that have the name of another parameter."""
        tools = self._run.tools.by_name.values()
        others = {each for tool in tools for each in tool.parameters.get("properties", ())} - {name}
        return [record[key] for _, record in self.records() for key in others & record.keys()]

    def parameters(self) -> list[Parameter]:
        """Those of all the tools."""
        return [p for tool in self._run.tools.by_name.values() for p in Entry.of(tool).parameters]

    def can_begin(self, entry: Entry) -> bool:
        """Whether there may be something to give it: a name, a field for it, or an unused id."""
        data = map(data_of, self.worked())
        items = (item for each in data for item in (each[:1] if isinstance(each, list) else [each]))
        fields = {
            w for item in items if isinstance(item, dict) for key in item for w in words_of(key)
        }
        used = to_json([self.calls[result.call_id].arguments for result in self.worked()])
        has_id = any(not occurs(token, used) for token in ID.findall(self._run.view.task.text))
        return bool(self.key_for(entry)) or all(
            words[-1:] == ["name"]
            or words[:1] == [*fields & {*words[:1]}]
            or (has_id and p.role == "id")
            or (p.shape == "date" and bool(WHEN.search(self.request[:2000].lower())))
            for p in entry.parameters
            if p.required
            for words in [words_of(p.name)]
        )
