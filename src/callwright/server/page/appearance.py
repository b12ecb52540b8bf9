"""What a program can change about the chat. `WebUI` sets it from Qwen-Agent's `chatbot_config`."""

from dataclasses import dataclass, field
from typing import Any

from callwright.agent.attachments import File


@dataclass
class Appearance:
    placeholder: str = ""
    user_name: str = ""
    # Avatars and suggestions name a file by its place here, so a caller can ask for no other.
    files: list[File] = field(default_factory=list)
    # For "user" and for "agent".
    avatars: dict[str, int] = field(default_factory=dict)
    # Each has a `text`, and the `files` that go with it.
    suggestions: list[dict[str, Any]] = field(default_factory=list)

    def add_file(self, file: File) -> int:
        self.files.append(file)
        return len(self.files) - 1

    def for_page(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "files"}
