"""`chatbot_config`, read as the page's appearance."""

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from callwright.server.page.appearance import Appearance

_KEYS = (
    *("prompt.suggestions", "input.placeholder", "verbose"),
    *("user.name", "user.avatar", "agent.avatar"),
)


def warn_of_strays(config: Mapping[str, Any]) -> None:
    """Qwen-Agent ignores other keys, so programs that have them must still run."""
    if strays := [str(key) for key in config if key not in _KEYS]:
        warnings.warn(
            f"chatbot_config has no setting {', '.join(strays)}. It has: {', '.join(_KEYS)}.",
            stacklevel=3,
        )


def apply(config: Mapping[str, Any], appearance: "Appearance") -> None:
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
