"""A group chat's members, from a dict that describes them."""

from collections.abc import Mapping
from typing import Any

from callwright.errors import ConfigError

from ..agent import Agent
from .assistant import Assistant
from .user_agent import UserAgent

_MANNERS = (
    "What the others say reaches you as lines that start with the speaker's name. Write only your "
    "own next message, in the language of the chat, without your name in front. To have a member "
    "answer next, write @ and their name."
)


def members_from(config: Mapping[str, Any], llm: Any) -> list[Agent]:
    entries = config.get("agents")
    if not (isinstance(entries, list) and all(map(_is_named, entries))):
        raise ConfigError(
            "A group's config lists its members, each with a name: "
            "{'background': ..., 'agents': [{'name': ..., 'description': ...}]}."
        )
    if llm is None and not all(entry.get("is_human") for entry in entries):
        raise ConfigError("The members in a config need a model. Pass llm={'model': ...}.")
    return [
        UserAgent(name=entry["name"], description=entry.get("description"))
        if entry.get("is_human")
        else Assistant(
            entry.get("selected_tools"),
            llm,
            _instructions(entry, config),
            entry["name"],
            entry.get("description"),
            entry.get("knowledge_files"),
        )
        for entry in entries
    ]


def _is_named(entry: Any) -> bool:
    return isinstance(entry, Mapping) and isinstance(entry.get("name"), str)


def _instructions(entry: Mapping[str, Any], config: Mapping[str, Any]) -> str:
    others = ", ".join(each["name"] for each in config["agents"] if each is not entry)
    about = {
        "The other members": others,
        "The setting": config.get("background"),
        "Who you are": entry.get("description"),
        "Your instructions": entry.get("instructions"),
    }
    parts = (f"{label}: {str(text).strip()}" for label, text in about.items() if text)
    return "\n\n".join([f"You are {entry['name']}, a member of a group chat.", *parts, _MANNERS])
