"""A second opinion on which side effects a request asks for.

The model's list may stop at a question that comes before an order, or bill a guest for the towels
that they asked to be sent. Shown only the side effects, it chooses better, and its slips change
with their order.
"""

from collections.abc import Mapping, Sequence

from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.orders import forbids, is_about, may_tell
from callwright.capabilities.guided.provisos import proviso_in
from callwright.messages import clip

_QUESTION = (
    "Actions:\n{}none: The user only asks for information, or chats{}.\n\n"
    "Which action does this message ask for, even if only on a condition? "
    'Give JSON of "action".\n\n'
    "Message: {}"
)
_KIND = (
    "Kinds of message:\nchat: thanks, small talk, general knowledge, or help with wording.\n"
    "look-up: asks for a fact from our records.\n"
    "action: asks to send, book, change or record something.\n\n"
    'Which kind is this message? Give JSON of "kind".\n\nMessage: {}'
)
_MESSAGE_TOKENS = 150


class Intent:
    def __init__(self, dialogue: Dialogue, menu: Mapping[str, Entry]) -> None:
        self._dialogue, self._menu = dialogue, menu
        self.acts = [alias for alias, entry in menu.items() if entry.acts]

    async def of(self, message: str) -> str:
        """Empty for none."""
        return await self._choice(message, self.acts)

    async def agreed(self, message: str) -> str:
        """Empty unless it is the same in both orders."""
        first = await self.of(message)
        return first if first and first == await self._choice(message, self.acts[::-1]) else ""

    async def is_chat(self, message: str) -> bool:
        question = _KIND.format(clip(message, _MESSAGE_TOKENS))
        kinds = ["chat", "look-up", "action"]
        return await self._dialogue.choose(question, "kind", kinds, alone=True) == "chat"

    async def corrected(self, request: str, listed: list[str], stepless: list[str]) -> list[str]:
        """The side effects to make. One that the request's own words point to always stands.
        The model wanted the `stepless`, and then wrote no line for them."""
        doubted = [alias for alias in listed if not _is_named(request, self._menu[alias])]
        # A long request is shown only in part, and the rest may ask for anything.
        if not doubted or len(self.acts) < 2 or clip(request, _MESSAGE_TOKENS) != request:
            return listed
        # A question that comes before the order may be all that it sees, or tip it to another.
        proviso, first = proviso_in(request, may_quote=True), ""
        messages = [request, proviso.then] if proviso else [request]
        for message in messages[::-1] if listed[1:] else messages:
            if first := await self.of(message):
                break
        if not first:
            return listed
        if first not in listed:
            holds = doubted == listed and first == await self._choice(message, self.acts[::-1])
            return [first] if holds else listed
        return [
            alias
            for alias in listed
            if alias == first
            or alias not in doubted
            or (alias not in stepless and await self._choice(request, [alias], besides=first))
        ]

    async def _choice(self, message: str, acts: Sequence[str], *, besides: str = "") -> str:
        lines = (f"{alias}: {self._menu[alias].summary}\n" for alias in acts)
        other = f", or wants {besides}" * bool(besides)
        question = _QUESTION.format("".join(lines), other, clip(message, _MESSAGE_TOKENS))
        name = await self._dialogue.choose(question, "action", ["none", *acts], alone=True)
        return name if name and name in acts else ""


def _is_named(request: str, entry: Entry) -> bool:
    return (is_about(request, entry) or may_tell(request, entry)) and not forbids(request, entry)
