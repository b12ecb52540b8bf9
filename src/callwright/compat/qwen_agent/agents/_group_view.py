"""A group's conversation as one member sees it: its own turns, with the rest as the user's."""

from collections.abc import Sequence

from ..llm._history import items_of, text_of
from ..llm._repeats import RELAYED
from ..llm.schema import ContentItem, Message
from .user_agent import PENDING_USER_INPUT


def words_of(message: Message) -> str:
    """What the group hears of it. Calls, their results and reasoning are a member's own."""
    unsaid = message.content == PENDING_USER_INPUT or message.get("extra", {}).get("interrupted")
    if unsaid or message.role == "function":
        return ""
    return text_of([item for item in items_of(message.content) if item.type == "text"]).strip()


def line_of(message: Message) -> str:
    words = words_of(message)
    return words and f"{message.name or message.role}: {words}"


def seen_by(name: str, messages: Sequence[Message]) -> list[Message]:
    view: list[Message] = []
    heard: list[Message] = []
    own = False
    for message in messages:
        if message.role != "function":  # A result belongs to whoever made the call.
            own = message.role == "assistant" and message.name == name
        if not own:
            heard += [message] * bool(words_of(message) or _attachments(message))
            continue
        if heard:
            view.append(_as_prompt(heard))
        elif not view or _begins_turn(message, view[-1]):
            view.append(_as_prompt([], f"{name}: "))
        heard = []
        view.append(message)
    return [*view, _as_prompt(heard, f"{name}: ")]


def _begins_turn(message: Message, last: Message) -> bool:
    finished = last.role == "assistant" and last.content and not last.function_call
    return bool(finished) and message.role == "assistant" and not message.function_call


def _attachments(message: Message) -> list[ContentItem]:
    items = items_of(message.content) if message.role == "user" else []
    return [item for item in items if item.type != "text"]


def _as_prompt(heard: list[Message], cue: str = "") -> Message:
    text = "\n".join(filter(None, [*map(line_of, heard), cue]))
    attached = [item for message in heard for item in _attachments(message)]
    from_person = any(m.role == "user" and not m.get("extra", {}).get(RELAYED) for m in heard)
    return Message(
        role="user",
        content=[*attached, ContentItem(text=text)] if attached else text,
        extra=None if from_person else {RELAYED: True},
    )
