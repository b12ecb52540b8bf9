"""What every agent has: its tools, its system message, and `run` around a subclass's `_run`."""

import json
import logging
import re
import traceback
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from callwright.errors import ConfigError
from callwright.redaction import redact_error
from callwright.tools.rendering import as_shown

from ._missing import NotOffered, attribute
from .llm import BaseChatModel, get_chat_model
from .llm._history import as_given, read_input, text_of
from .llm.schema import ContentItem, Message
from .tools._loading import load_tools
from .tools.base import BaseTool, ToolServiceError

__getattr__ = attribute

# Programs look for these words in a result.
FAILED = "An error occurred when calling tool"


class Agent(ABC):
    """The base of every agent. A subclass defines `_run`."""

    _is_human = False

    def __init__(
        self,
        function_list: Iterable[Any] | None = None,
        llm: Any = None,
        system_message: str | None = "",
        name: str | None = None,
        description: str | None = None,
    ) -> None:
        self.llm: Any = llm if isinstance(llm, BaseChatModel | None) else get_chat_model(llm)
        self.system_message = system_message
        self.name = name
        self.description = description
        self.extra_generate_cfg: dict[str, Any] = {}
        self.function_map: dict[str, BaseTool] = {}
        if isinstance(function_list, str | Mapping):
            raise ConfigError("function_list is a list. Put [ ] around it.")
        for entry in function_list or ():
            self._init_tool(entry)

    def run(self, messages: Sequence[Any], **kwargs: Any) -> Iterator[list[Any]]:
        """Yields all the new messages so far. The agent keeps no history."""
        history, objects = read_input(messages)
        if "lang" not in kwargs:
            chinese = any(re.search("[\u4e00-\u9fff]", text_of(m.content)) for m in history)
            kwargs["lang"] = "zh" if chinese else "en"
        for reply in self._run(messages=with_system(history, self.system_message, ""), **kwargs):
            named = [Message.model_validate(message) for message in reply]
            for message in named:
                message.name = message.name or self.name
            yield as_given(named, objects)

    def run_nonstream(self, messages: Sequence[Any], **kwargs: Any) -> list[Any]:
        """The last list that `run` yields."""
        return deque(self.run(messages, **kwargs), maxlen=1).pop()

    @abstractmethod
    def _run(
        self, messages: list[Message], lang: str = "en", **kwargs: Any
    ) -> Iterator[list[Message]]: ...

    def _init_tool(self, tool: Any) -> None:
        try:
            self.function_map |= {each.name: each for each in load_tools(tool)}
        except NotOffered as refusal:
            if not (isinstance(tool, Mapping) and "mcpServers" in tool):
                raise
            raise ConfigError(
                f"{refusal} Or, since its server marks it as destructive, list it in that server's "
                'entry, without the server\'s name: under "excludeTools" to leave it out, or under '
                '"autoApprove" to let it run unasked.'
            ) from None

    def _model(self) -> BaseChatModel:
        if not isinstance(self.llm, BaseChatModel):
            raise ConfigError("This agent has no model. Pass llm={'model': ...}.")
        return self.llm

    def _call_llm(
        self,
        messages: Sequence[Any],
        functions: Sequence[Mapping[str, Any]] | None = None,
        stream: bool = True,
        extra_generate_cfg: Mapping[str, Any] | None = None,
    ) -> Any:
        settings = {**self.extra_generate_cfg, **(extra_generate_cfg or {})}
        return self._model().chat(messages, functions, stream, extra_generate_cfg=settings)

    def _call_tool(self, tool_name: str, tool_args: Any = "{}", **kwargs: Any) -> Any:
        if tool_name not in self.function_map:
            return f"There is no tool {tool_name!r}; choose from {', '.join(self.function_map)}."
        try:
            value = self.function_map[tool_name].call(tool_args, **kwargs)
        except ToolServiceError:
            raise
        except Exception as error:
            text = redact_error(f"{FAILED} `{tool_name}`:\n{type(error).__name__}: {error}")
            # The traceback is for the programmer, not for the model.
            trace = redact_error("".join(traceback.format_exception(error)))
            logging.getLogger("callwright").warning("%s raised:\n%s", tool_name, trace)
            return text
        items = isinstance(value, list) and value and all(isinstance(v, ContentItem) for v in value)
        if items or isinstance(value, str):
            return value
        return json.dumps(as_shown(value), ensure_ascii=False, indent=4)

    def _detect_tool(self, message: Message) -> tuple[bool, str | None, str | None, Any]:
        call = message.function_call
        if call is None:
            return False, None, None, message.content
        return True, call.name, call.arguments, message.content


def with_system(messages: list[Message], before: str | None, after: str) -> list[Message]:
    """The messages, with text added around the system message."""
    if not (before or after):
        return messages
    has_one = bool(messages) and messages[0].role == "system"
    parts = (before, text_of(messages[0].content) if has_one else "", after)
    return [Message(role="system", content="\n\n".join(filter(None, parts))), *messages[has_one:]]
