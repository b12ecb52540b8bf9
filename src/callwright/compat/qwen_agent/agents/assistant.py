"""The agent that also reads documents."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from callwright.agent.attachments import with_documents
from callwright.messages import to_json

from ..agent import with_system
from ..llm._history import items_of, places, words_in
from ..llm.schema import ContentItem, Message
from ..tools._documents import is_media, name_of, size_in
from ..tools.search_tools.base_search import Found, RefMaterialOutput
from .fncall_agent import FnCallAgent


class Assistant(FnCallAgent):
    """An agent that calls tools and also reads documents."""

    def _run(
        self, messages: list[Message], lang: str = "en", knowledge: Any = "", **kwargs: Any
    ) -> Iterator[list[Message]]:
        if knowledge:
            return self._converse(_with_knowledge(messages, knowledge, lang), (), kwargs)
        files = list(dict.fromkeys([*self._files, *places(messages, "file")]))
        if not self._retrieval:
            return self._converse(messages, files, kwargs)
        window = self._model()._native(self.extra_generate_cfg, False)[0].context_window
        sizes = self._retrieval.cfg | kwargs
        query = next((words_in(m) for m in reversed(messages) if m.role == "user"), "")
        found = self._retrieval.call(
            {"query": query, "files": [file for file in files if not is_media(file)]},
            max_ref_token=min(size_in(sizes, "max_ref_token"), window // 2),
            parser_page_size=size_in(sizes, "parser_page_size"),
        )
        return self._converse(_with_passages(messages, found), [*filter(is_media, files)], kwargs)


def _with_knowledge(messages: list[Message], knowledge: Any, lang: str) -> list[Message]:
    with suppress(TypeError, ValueError):
        listed = json.loads(knowledge) if isinstance(knowledge, str) else knowledge
        if found := [RefMaterialOutput.model_validate(each).to_dict() for each in listed]:
            return _with_passages(messages, found)
    heading = "知识库" if lang == "zh" else "Knowledge Base"
    text = knowledge if isinstance(knowledge, str) else to_json(knowledge)
    return with_system(messages, "", f"# {heading}\n\n{text}")


def _with_passages(messages: list[Message], found: Found) -> list[Message]:
    """As attachments, which provenance takes for a stranger's. A system message it would trust."""
    if not found:
        return messages
    names = [name_of(each["url"]) for each in found]
    documents = {
        name if names.count(name) == 1 else f"{number}-{name}": ["\n\n...\n\n".join(each["text"])]
        for number, (name, each) in enumerate(zip(names, found, strict=True), 1)
    }
    passages = ContentItem(text="\n\n" + with_documents("", documents, {}))
    at = max((at for at, m in enumerate(messages) if m.role == "user"), default=len(messages))
    asked = messages[at] if at < len(messages) else Message(role="user")
    asked = asked.model_copy(update={"content": [*items_of(asked.content), passages]})
    return [*messages[:at], asked, *messages[at + 1 :]]
