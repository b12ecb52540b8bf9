"""The agent that calls tools until the model answers."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from callwright.errors import ConfigError
from callwright.tools.foreign import ours_inside

from .._missing import NotOffered
from ..agent import FAILED, Agent
from ..llm._history import places, text_of
from ..llm._loop import converse
from ..llm._repeats import EarlierCalls
from ..llm.schema import Message
from ..tools.retrieval import Retrieval

_NOT_AGAIN = "This same call was already made for this request, and was not run again. It returned:"
_RAG_KEYS = (
    "max_ref_token",
    "parser_page_size",
    "rag_searchers",
    "rag_keygen_strategy",
    "embedder",
)


class FnCallAgent(Agent):
    """An agent that calls tools until the model answers."""

    # Whether a call with a made-up or planted recipient is refused.
    provenance = True
    _tool_format: str | None = None

    def __init__(
        self,
        function_list: Iterable[Any] | None = None,
        llm: Any = None,
        system_message: str | None = "",
        name: str | None = None,
        description: str | None = None,
        files: Sequence[str] | None = None,
        rag_cfg: dict[str, Any] | None = None,
    ) -> None:
        self._retrieval = _retrieval_for(rag_cfg) if rag_cfg else None
        super().__init__(function_list, llm, system_message, name, description)
        listed = [files] if isinstance(files, str | os.PathLike) else files or ()
        self._files = [os.fspath(file) for file in listed]

    def _run(
        self, messages: list[Message], lang: str = "en", **kwargs: Any
    ) -> Iterator[list[Message]]:
        return self._converse(messages, (), kwargs)

    def _converse(
        self, messages: list[Message], documents: Sequence[str], kwargs: dict[str, Any]
    ) -> Iterator[list[Message]]:
        for method in ("_call_llm", "_detect_tool"):
            if getattr(getattr(self, method), "__func__", None) is not getattr(Agent, method):
                raise NotOffered(
                    f"overriding {method} under the built-in loop",
                    "Write the loop in your own _run, or use callwright.Hooks on a native agent.",
                )

        earlier = EarlierCalls(messages, lambda m: text_of(m.content).startswith(FAILED))

        def call_tool(name: str, params: str, reply: list[Message]) -> Any:
            repeatable = getattr(ours.get(name), "repeatable", False)
            if not repeatable and (result := earlier.take(name, params)) is not None:
                return f"{_NOT_AGAIN}\n{result.removeprefix(_NOT_AGAIN).lstrip()}"
            return self._call_tool(name, params, messages=[*messages, *reply], **kwargs)

        seed = {} if kwargs.get("seed") is None else {"seed": kwargs["seed"]}
        tools = self.function_map
        model, choice = self._model()._native(
            self.extra_generate_cfg | seed, bool(tools), self._tool_format
        )
        functions = [tool.function for tool in tools.values()]
        direct = {name for name, tool in tools.items() if getattr(tool, "return_direct", False)}
        ours = {name: ours_inside(tool) for name, tool in tools.items()}
        return converse(
            model,
            choice,
            messages,
            functions,
            call_tool,
            files=documents,
            direct=direct,
            ours=ours,
            provenance=self.provenance,
        )

    def _call_tool(self, tool_name: str, tool_args: Any = "{}", **kwargs: Any) -> Any:
        if getattr(self.function_map.get(tool_name), "file_access", False):
            kwargs["files"] = [*places(kwargs.get("messages", ()), "file", "image"), *self._files]
        return super()._call_tool(tool_name, tool_args, **kwargs)


def _retrieval_for(rag_cfg: Any) -> Retrieval:
    if not isinstance(rag_cfg, dict):
        raise ConfigError("rag_cfg is a dict, such as {'max_ref_token': 4000}.")
    if unknown := [key for key in rag_cfg if key not in _RAG_KEYS]:
        raise ConfigError(f"rag_cfg has no setting {unknown[0]!r}. It has {', '.join(_RAG_KEYS)}.")
    return Retrieval(rag_cfg)
