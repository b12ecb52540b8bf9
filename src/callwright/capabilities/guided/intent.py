"""A second opinion on which side effect a request asks for.

Given a question and then an order, the model's list often stops at the question. Made to write the
list again, it takes any side effect. Shown only those, it chooses well.
"""

from collections.abc import Mapping

from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.menu import Entry
from callwright.messages import clip, to_json

_QUESTION = (
    "Actions:\n{}none: The user only asks for information, or chats.\n\n"
    "Which action does this message ask for, even if only on a condition? Give its name.\n\n"
    "Message: {}"
)
_DESCRIPTION_TOKENS, _MESSAGE_TOKENS = 40, 150


async def side_effect(dialogue: Dialogue, menu: Mapping[str, Entry], message: str) -> str:
    """Empty for none."""
    acts = {alias: " ".join(e.description.split()) for alias, e in menu.items() if e.acts}
    lines = (f"{alias}: {clip(about, _DESCRIPTION_TOKENS)}\n" for alias, about in acts.items())
    question = _QUESTION.format("".join(lines), clip(message, _MESSAGE_TOKENS))
    said = await dialogue.ask_alone(question, " | ".join(map(to_json, ["none", *acts])))
    return name if (name := said.strip("`*.\"' ")) in acts else ""
