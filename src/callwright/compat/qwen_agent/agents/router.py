"""The agent that answers by itself, or has one of its agents answer."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..agent import Agent
from ..llm._history import text_of
from ..llm.schema import Message
from ..multi_agent_hub import MultiAgentHub, replies_of, roster
from .assistant import Assistant

_INSTRUCTIONS = """\
You can pass a request on to one of these colleagues:
{roster}

Answer by yourself when you are able to. When a colleague is better placed, write only this line, \
with their name exactly as it is listed:
Call: NAME

They then answer the user. In earlier turns, their words follow "Reply:"; never write that part \
yourself. Use the user's language, and do not mention this arrangement."""

_CALL = re.compile(r"(?<![A-Za-z])Call[:：][\s*]*(.*)")
_CALL_OR_ITS_START = re.compile(r"(?<![A-Za-z])(?:Call[:：]|(?:C|Ca|Cal|Call)\Z)")
# What a model may put before the line.
_DECORATION = " \t\r\n*`#>"


class Router(Assistant, MultiAgentHub):
    """Answers by itself, or has one of its agents answer."""

    def __init__(
        self,
        function_list: Iterable[Any] | None = None,
        llm: Any = None,
        files: Sequence[str] | None = None,
        name: str | None = None,
        description: str | None = None,
        agents: list[Agent] | None = None,
        rag_cfg: dict[str, Any] | None = None,
    ) -> None:
        self._agents = agents
        instructions = _INSTRUCTIONS.format(roster=roster(self.agents))
        super().__init__(function_list, llm, instructions, name, description, files, rag_cfg)

    def _run(
        self, messages: list[Message], lang: str = "en", knowledge: Any = "", **kwargs: Any
    ) -> Iterator[list[Message]]:
        if knowledge:
            kwargs["knowledge"] = knowledge
        own: list[Message] = []
        for own in super()._run([*map(self._attributed, messages)], lang, **kwargs):
            if shown := _before_call(own):
                yield shown
            # The model would go on to make up the reply.
            if self._named_in(_last_words(own).rpartition("\n")[0]):
                break
        if (agent := self._chosen(_last_words(own))) is None:
            yield own
            return
        # The router's own calls stay in the list, so that nobody makes them again.
        acted = max((at for at, m in enumerate(own, 1) if m.role == "function"), default=0)
        history = [message for message in messages if message.role != "system"] + own[:acted]
        shown = _before_call(own)
        for reply in replies_of(agent, history, lang=lang, **kwargs):
            yield shown + reply

    def _attributed(self, message: Message) -> Message:
        """An agent's earlier words, in the form that shows the model how they came about."""
        if message.role != "assistant" or message.name not in self.agent_names:
            return message
        text = text_of(message.content)
        return message.model_copy(
            update={"content": text and f"Call: {message.name}\nReply: {text}"}
        )

    def _named_in(self, text: str) -> Agent | None:
        return next(filter(None, map(self._agent_called, _CALL.findall(text))), None)

    def _chosen(self, text: str) -> Agent | None:
        if agent := self._named_in(text):
            return agent
        if not any(_CALL.match(line.lstrip(_DECORATION)) for line in text.splitlines()):
            return None
        logging.getLogger("callwright").warning(
            "The router called none of its agents, so the first, %s, answers.", self.agent_names[0]
        )
        return self.agents[0]


def _last_words(reply: list[Message]) -> str:
    return text_of(reply[-1].content) if reply and reply[-1].role == "assistant" else ""


def _before_call(reply: list[Message]) -> list[Message]:
    """Without what is, or may become, the line that calls an agent: what is shown must stay."""
    if not (text := _last_words(reply)):
        return reply
    kept = _CALL_OR_ITS_START.split(text, maxsplit=1)[0].rstrip(_DECORATION)
    return reply[:-1] + [reply[-1].model_copy(update={"content": kept})] * bool(kept)
