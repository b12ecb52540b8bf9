"""`WebUI`, on Callwright's own page."""

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from callwright.errors import ConfigError
from callwright.extras import needing
from callwright.journal.memory import MemoryJournal

from .._missing import NotOffered
from ..agent import Agent
from ..llm._history import read_input
from ..multi_agent_hub import MultiAgentHub
from ._mirror import as_native

if TYPE_CHECKING:
    from callwright.server.page.appearance import Appearance

__all__ = ["WebUI"]

_KEYS = (
    *("prompt.suggestions", "input.placeholder", "verbose"),
    *("user.name", "user.avatar", "agent.avatar"),
)


class WebUI:
    """Serves agents on Callwright's own web page."""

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
        # Qwen-Agent ignores other keys, so programs that have them must still run.
        if strays := [str(key) for key in self._config if key not in _KEYS]:
            warnings.warn(
                f"chatbot_config has no setting {', '.join(strays)}. It has: {', '.join(_KEYS)}.",
                stacklevel=2,
            )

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
        if enable_mention and not all(isinstance(a, MultiAgentHub) for a in self.agent_list):
            raise NotOffered(
                "enable_mention outside a GroupChat", "The page has a menu of the agents."
            )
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
        _configure(self._config, app.appearance)
        port = 7860 if server_port is None else server_port
        listening.serve(app, host, port, lambda url: print(f"Serving at {url}", flush=True))


def _configure(config: Mapping[str, Any], appearance: "Appearance") -> None:
    """Read `chatbot_config` as the page's appearance."""
    appearance.placeholder = str(config.get("input.placeholder") or "")
    appearance.user_name = str(config.get("user.name") or "")
    for speaker in ("user", "agent"):
        if avatar := config.get(f"{speaker}.avatar"):
            appearance.avatars[speaker] = appearance.add_file(avatar)
    for given in _listed(config.get("prompt.suggestions")):
        entry = _listed(given)[0] if given else ""  # Gradio also takes each one in a list.
        entry = entry if isinstance(entry, Mapping) else {"text": entry}
        files = [appearance.add_file(file) for file in _listed(entry.get("files"))]
        appearance.suggestions.append({"text": str(entry.get("text") or ""), "files": files})


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value] if value else []
