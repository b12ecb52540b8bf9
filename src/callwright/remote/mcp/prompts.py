"""An MCP server's prompts, as messages that `agent.run` takes."""

import html
from dataclasses import dataclass
from typing import Any

from callwright.errors import ConfigError
from callwright.messages import Media
from callwright.remote.mcp.results import parts_of

Messages = list[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Prompt:
    server: str
    name: str
    description: str
    # The description of each, by its name.
    arguments: dict[str, str]
    required: tuple[str, ...]


def choose(prompts: list[Prompt], name: str, arguments: dict[str, Any]) -> Prompt:
    named = {f"{prompt.server}/{prompt.name}": prompt for prompt in prompts}
    found = [named[name]] if name in named else [each for each in prompts if each.name == name]
    if len(found) != 1:
        problem = "Several MCP servers have a prompt" if found else "There is no MCP prompt"
        raise ConfigError(f"{problem} {name!r}. Choose from: {', '.join(named) or 'none'}.")
    (prompt,) = found
    if missing := [each for each in prompt.required if each not in arguments]:
        raise ConfigError(f"The prompt {name!r} needs a value for: {', '.join(missing)}.")
    if unknown := [each for each in arguments if each not in prompt.arguments]:
        known = ", ".join(prompt.arguments) or "none"
        raise ConfigError(f"The prompt {name!r} has no argument {unknown[0]!r}. It has: {known}.")
    return prompt


def as_messages(sent: Messages) -> Messages:
    """The protocol has a message for each block. Neighbours in one role become one."""
    messages: Messages = []
    for message in sent:
        if not messages or messages[-1]["role"] != message["role"]:
            messages.append({"role": message["role"], "content": []})
        parts = parts_of(block := message["content"])
        if block["type"] == "resource" and isinstance(parts[-1], str):
            # As an attachment, so that a document's words are not taken for the user's.
            name = html.escape(" ".join(block["resource"]["uri"].split()))
            parts = [f'\n\n<file name="{name}">\n{parts[-1]}\n</file>']
        messages[-1]["content"] += map(_part, parts)
    return messages


def _part(part: str | Media) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if part.kind == "audio":
        sound = {"data": part.data, "format": part.mime.partition("/")[2]}
        return {"type": "input_audio", "input_audio": sound}
    if part.kind == "document":
        return {"type": "file", "file": {"file_data": part.address, "filename": part.name}}
    return {"type": f"{part.kind}_url", f"{part.kind}_url": {"url": part.address}}
