"""The agent that also reads documents."""

from collections.abc import Iterator
from typing import Any

from callwright.messages import to_json

from ..agent import with_system
from ..llm._history import places
from ..llm.schema import Message
from .fncall_agent import FnCallAgent


class Assistant(FnCallAgent):
    def _run(
        self, messages: list[Message], lang: str = "en", knowledge: Any = "", **kwargs: Any
    ) -> Iterator[list[Message]]:
        if not knowledge:
            documents = list(dict.fromkeys([*self._files, *places(messages, "file")]))
            return self._converse(messages, documents, kwargs)
        heading = "知识库" if lang == "zh" else "Knowledge Base"
        text = knowledge if isinstance(knowledge, str) else to_json(knowledge)
        return self._converse(with_system(messages, "", f"# {heading}\n\n{text}"), (), kwargs)
