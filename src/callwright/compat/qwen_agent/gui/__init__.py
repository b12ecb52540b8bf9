"""`WebUI`, on Callwright's own page."""

from collections.abc import Mapping, Sequence
from typing import Any

from callwright.errors import ConfigError
from callwright.extras import needing
from callwright.journal.memory import MemoryJournal

from .._missing import NotOffered
from ..agent import Agent
from ..llm._history import read_input
from . import _config
from ._mirror import as_native

__all__ = ["WebUI"]


class WebUI:
    def __init__(
        self, agent: Agent | Sequence[Agent], chatbot_config: Mapping[str, Any] | None = None
    ) -> None:
        listed: Any = agent if isinstance(agent, list | tuple) else [agent]
        if not listed or not all(isinstance(each, Agent) for each in listed):
            raise ConfigError(
                "WebUI takes agents of this layer. Serve a native one with `callwright serve`."
            )
        self.agent_list: list[Agent] = list(listed)
        self._config = dict(chatbot_config or {})
        _config.warn_of_strays(self._config)

    def run(
        self,
        messages: Sequence[Any] | None = None,
        share: bool = False,
        server_name: str | None = None,
        server_port: int | None = None,
        concurrency_limit: int = 10,
        enable_mention: bool = False,
        token: str = "",
        **kwargs: Any,
    ) -> None:
        """Serve until Ctrl-C. Other keywords go to each `run` of the agent."""
        if share:
            raise NotOffered("share=True", "Use server_name='0.0.0.0' with token=.")
        if enable_mention:
            raise NotOffered("enable_mention", "The page has a menu of the agents.")
        with needing("server", "WebUI"):
            from callwright.server import create_app, listening
        host = server_name or "127.0.0.1"
        listening.check_exposure(host, [token], "pass it as run(token=...)")
        opening, _ = read_input(messages or [])
        agents = {}
        for number, agent in enumerate(self.agent_list, 1):
            name = agent.name or "assistant"
            name = f"{name}-{number}" if name in agents else name
            agents[name] = as_native(agent, name, opening, self._config, kwargs)
        app = create_app(
            agents.values(),
            journal=MemoryJournal(),
            tokens=token or (),
            max_runs=concurrency_limit,
        )
        _config.apply(self._config, app.appearance)
        port = 7860 if server_port is None else server_port
        listening.serve(app, host, port, lambda url: print(f"Serving at {url}", flush=True))
