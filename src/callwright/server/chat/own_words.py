"""What a person typed, without what Open WebUI puts before it: sources, and a list of files.

A source can imitate the end of the template, but the real end always follows it. So only what
comes after the last end is the person's.
"""

import re
from typing import Any, NamedTuple

from callwright.server.chat.prompt import text_of

_SOURCES_END = re.compile(r"</source>\s*</context>")
_CONTEXT_END = re.compile("</context>")
_FILES = re.compile(r"<attached_files>\n(?:<file .*/>\n)+</attached_files>")


class OwnWords(NamedTuple):
    text: str
    with_files: bool


def own_words(message: Any) -> OwnWords:
    content = message.get("content") if isinstance(message, dict) else None
    # Each text part gets the template.
    parts = [{"content": [part]} for part in content] if isinstance(content, list) else [message]
    texts = [_after_sources(text_of(part)) for part in parts]
    lists = [_FILES.match(text) for text in texts]
    typed = [
        text[found.end() :] if found else text for text, found in zip(texts, lists, strict=True)
    ]
    has_media = isinstance(content, list) and any(
        isinstance(part, dict) and "text" not in part for part in content
    )
    return OwnWords("\n".join(typed), has_media or any(lists))


def _after_sources(text: str) -> str:
    if not (text.startswith("### Task:") and "<context>" in text):
        return text
    ends = [*_SOURCES_END.finditer(text)] or [*_CONTEXT_END.finditer(text)]
    rest = text[ends[-1].end() :].strip() if ends else text
    # Under a template that an admin has changed, the last end may be a source's own.
    return text if "</source>" in rest else _said_once(rest)


def _said_once(text: str) -> str:
    """The template of earlier versions ends with a copy of the words."""
    copy, _, words = text.partition("</user_query>")
    return words.strip() if copy == f"<user_query>\n{words.strip()}\n" else text
