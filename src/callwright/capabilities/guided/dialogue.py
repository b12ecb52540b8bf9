"""The requests of one checklist. Each is the last with a little added, so a server's cache has
all but that. The examples come first, and are the same for every task."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import takewhile
from typing import Any

from callwright.capabilities import Completion, Constraint, Message, Run, Send, Turn
from callwright.capabilities.guided import days
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.progress import Progress
from callwright.jsontext import BadJSON
from callwright.messages import ToolCall, clip, to_json
from callwright.models.arguments import read_call

_EXAMPLES = (
    """For each request, name the tool that does what the user wants. \
Then list the few steps that lead to it.

Tools:
find_member(name): Get a member's id, phone and guardian.
get_loan(title): Get a book's borrower and days late.
add_fine(member_id, amount): Fine a member.
notify(phone, text): Send a message.

Request: Ann Lee is after Emma. Let her know who has it.""",
    """Wanted: notify
find_member: Ann Lee's phone
get_loan: who has Emma
notify: tell Ann Lee who has Emma""",
    "Request: 早上好，辛苦啦！",
    "Wanted: none",
    "Request: 借《活着》那位的监护人电话是多少？",
    """Wanted: find_member
get_loan: 《活着》的借书人
find_member: 借书人的监护人
find_member: 监护人的电话""",
    "Request: 《三体》逾期几天了？过了七天就罚王明5元，再告诉他。",
    """Wanted: add_fine, notify
get_loan: 《三体》逾期的天数
if: 逾期天数 > 7
find_member: 王明的编号和电话
add_fine: 罚王明5元
notify: 告诉王明被罚了5元""",
    "Request: How many pages does Dune have?",
    "Wanted: none",
    "Request: Tim asks if Emma is late. What should I say?",
    "Wanted: get_loan\nget_loan: how late Emma is",
)
_NAMES = ("Ann Lee", "Emma", "Dune", "Tim", "王明", "活着", "三体")
_ARGUMENT_TOKENS = 30


class Dialogue:
    def __init__(
        self, run: Run, turn: Turn, send: Send, progress: Progress, menu: Mapping[str, Entry]
    ) -> None:
        self._turn, self._send, self._progress, self._menu = turn, send, progress, menu
        named = progress.today and days.named_in(run.prompt, date.fromisoformat(progress.today))
        self.days = {words: day.isoformat() for words, day in dict(named or {}).items()}
        self.names_other_days = days.has_others(run.prompt, self.days)
        self.dates = ", ".join(map(" = ".join, self.days.items()))
        # The latest reply, which stands for the turn in the record.
        self.latest: Completion | None = None

    async def ask(
        self, question: str, constraint: Constraint, *, aloud: bool = False
    ) -> Completion:
        """The results that have come since the last request go before the question."""
        exchanges, made = self._progress.exchanges, self._progress.made
        shown = sum(len(each["results"]) for each in exchanges)
        ended = [id_ for id_ in made[shown:] if id_ not in self._progress.awaited]
        exchange = {"results": ended, "question": question}
        turn = self._turn.but(
            with_tools=False,
            constraint=constraint,
            rewrite=lambda messages: self._written(messages, [*exchanges, exchange]),
            quiet=self._turn.quiet if aloud else lambda: True,
        )
        self.latest = reply = await self._send(turn)
        exchanges.append(exchange | {"reply": reply.message.text.strip()})
        return reply

    async def ask_for(
        self, question: str, schema: dict[str, Any], *, alone: bool = False
    ) -> dict[str, Any] | None:
        """None if the reply holds no whole JSON object."""
        reply = await self._asked(question, Constraint(schema=schema), alone)
        return None if reply.truncated else _object_in(reply.message.text)

    async def ask_for_value(self, question: str) -> Any:
        schema = as_object({"value": {"type": ["number", "string", "null"]}}, ["value"])
        return (await self.ask_for(question, schema) or {}).get("value")

    async def ask_for_calls(self, names: Sequence[str]) -> Completion:
        """Apart from the rest: the conversation as any model is sent it, with only these tools."""
        rules = Constraint(calls_only=True)
        self.latest = await self._send(
            self._turn.but(only=names, constraint=rules, quiet=lambda: True)
        )
        return self.latest

    async def yes_or_no(self, question: str, *, alone: bool = True) -> bool | None:
        """None if it says neither."""
        reply = await self._asked(question, Constraint(r'root ::= "\n"? ("Yes" | "No")'), alone)
        found = re.match(r"(?i)\W*(?:(yes)|no\b)", reply.message.text)
        return bool(found[1]) if found else None

    async def choose(
        self, question: str, key: str, choices: Sequence[str], *, alone: bool = False
    ) -> str | None:
        """The question asks for JSON of `key`. Held to one bare word, a small model picks about
        as well as chance. One that no server holds may still give just the word."""
        rules = Constraint(schema=as_object({key: {"enum": list(choices)}}, [key]))
        text = (await self._asked(question, rules, alone)).message.text
        said = str((_object_in(text) or {}).get(key, text)).lower().lstrip(" \n*`\"'")
        named = (each for each in choices if re.match(rf"{re.escape(each.lower())}(?![a-z])", said))
        return max(named, key=len, default=None)

    async def _asked(self, question: str, constraint: Constraint, alone: bool) -> Completion:
        """If `alone`, none of the model's own lines are in view, since it would agree with them."""
        if not alone:
            return await self.ask(question, constraint)
        turn = self._turn.but(
            with_tools=False,
            constraint=constraint,
            rewrite=lambda messages: [Message("user", question)],
            quiet=lambda: True,
        )
        return await self._send(turn)

    def forget_after(self, count: int) -> None:
        """For replies that came too early to be of use, and that the model would only repeat."""
        del self._progress.exchanges[count:]

    def forget_last(self) -> None:
        self._progress.exchanges.pop()

    def has_asked(self, words: str) -> bool:
        return any(words in each["question"] for each in self._progress.exchanges)

    def wrote(self, call: ToolCall) -> bool:
        """Whether any of its values is from a reply of JSON."""
        replies = [each["reply"] for each in self._progress.exchanges if "{" in each["reply"]]
        return any(to_json(value) in text for value in call.arguments.values() for text in replies)

    def _written(self, view: Sequence[Message], exchanges: list[dict[str, Any]]) -> list[Message]:
        made = set(self._progress.made)
        calls = {call.id: call for message in view for call in message.calls}
        results = {message.call_id: message for message in view if message.call_id in made}
        # Notes that have come since, such as a warning of a loop, are for a model that loops.
        others = list(takewhile(lambda m: made.isdisjoint(call.id for call in m.calls), view))
        examples = enumerate(_EXAMPLES if self._menu else ())
        written = [Message("assistant" if at % 2 else "user", text) for at, text in examples]
        for at, each in enumerate(exchanges):
            shown = [results[id_] for id_ in each["results"] if id_ in results]
            lines = [] if at else list(self._opening(others, calls))
            lines += [fact(calls[message.call_id], message) for message in shown]
            media = tuple(item for m in (shown if at else [*others, *shown]) for item in m.media)
            written.append(Message("user", "\n".join([*lines, each["question"]]).strip(), media))
            if "reply" in each:
                written.append(Message("assistant", each["reply"] or "none"))
        return written

    def _opening(self, messages: list[Message], calls: Mapping[str, ToolCall]) -> Iterator[str]:
        if self._menu:
            yield from ["New tools:", *(e.line(alias) for alias, e in self._menu.items()), ""]
        asked = max((at for at, m in enumerate(messages) if m.role == "user"), default=0)
        for at, message in enumerate(messages):
            if message.role == "tool":
                yield fact(calls[message.call_id], message)
            elif message.role == "user":
                is_request = all(m.role == "user" for m in messages[at:asked])
                yield f"{'Request' if is_request else 'Earlier request'}: {message.text}"
            elif message.text:
                yield f"Your reply: {message.text}"
        if self.dates:
            yield f"({self.dates})"


def _object_in(text: str) -> dict[str, Any] | None:
    if not (written := text[text.find("{") : text.rfind("}") + 1]):
        return None
    try:
        return next(iter(read_call(written, "", {})[0]), {})
    except BadJSON:
        return None


def is_from_examples(value: Any) -> bool:
    is_line = isinstance(value, str) and len(value) > 5
    return value in _NAMES or (is_line and not value.isalpha() and value in "\n".join(_EXAMPLES))


def fact(call: ToolCall, result: Message) -> str:
    return f"{written_call(call)} {'failed:' if result.is_error else '->'} {result.text}"


def written_call(call: ToolCall) -> str:
    given = (clip(to_json(value), _ARGUMENT_TOKENS) for value in call.arguments.values())
    return re.sub(r"\n\[….*…\]\n", "…", f"{call.name}({', '.join(given)})")


def as_object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    closed = {"required": required, "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
