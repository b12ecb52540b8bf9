"""Qwen-Agent's code interpreter, on the toolkit's sandbox."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from callwright import background, toolkit
from callwright.agent.attachments import MAX_FILE_BYTES, _read
from callwright.errors import ConfigError, ToolError
from callwright.redaction import redact
from callwright.retrieval.index import stamp_of
from callwright.toolkit import guard
from callwright.toolkit.python.saving import HOW_TO_ASK
from callwright.tools.context import ToolContext
from callwright.tools.tool import Tool

from .._missing import attribute
from ..llm._history import places
from ..llm.schema import Message
from ._documents import _WEB, _located, name_of
from .base import BaseTool, register_tool

__getattr__ = attribute

_SETTINGS = ("timeout", "memory_mb", "disk_mb", "font")


@register_tool("code_interpreter")
class CodeInterpreter(BaseTool):
    """`code_interpreter`: Python in the toolkit's sandbox."""

    description = (
        "Run Python as in a notebook, with pandas and matplotlib but no network. Variables last. "
        "The user's files are in the current folder. Python 代码沙盒。"
    )
    parameters = {  # noqa: RUF012
        "type": "object",
        "properties": {"code": {"type": "string", "description": "The Python code."}},
        "required": ["code"],
    }
    file_access = True

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        super().__init__(cfg)
        base = os.environ.get("QWEN_AGENT_DEFAULT_WORKSPACE") or "workspace"
        default = os.environ.get("M6_CODE_INTERPRETER_WORK_DIR") or f"{base}/tools/{self.name}"
        self.work_dir = os.path.abspath(os.path.expanduser(self.cfg.get("work_dir") or default))
        os.makedirs(self.work_dir, exist_ok=True)
        settings = {key: self.cfg[key] for key in _SETTINGS if key in self.cfg}
        self._python = toolkit.Python(self.work_dir, **settings)
        # Both loops look here to learn that it may be run again, and whose words it may return.
        self._tool = Tool(self.call, name=self.name, repeatable=True, untrusted=True, timeout=None)
        # By place: its stamp and its content.
        self._files: dict[str, tuple[str, bytes]] = {}

    def call(self, params: Any, **kwargs: Any) -> str:
        try:
            code = self._verify_json_format_args(params)["code"]
        except ValueError:
            if isinstance(params, Mapping) or params.lstrip().startswith('{"'):
                raise
            code = params  # Qwen-Agent also takes the code itself.
        attached: dict[str, Any] = self._attached(kwargs)
        context = ToolContext("", attachments=attached)
        try:
            result = background.wait(self._python.run_python(code, context=context))
        except ToolError as error:
            result = str(error)
        text = result if isinstance(result, str) else result[0]
        pictures = (path for path in context._files if path.lower().endswith((".png", ".jpg")))
        links = (f"\n\n![fig-{number:03}]({path})" for number, path in enumerate(pictures, 1))
        return redact(text.replace(HOW_TO_ASK, "Use another name.") + "".join(links))

    def _attached(self, kwargs: Mapping[str, Any]) -> dict[str, bytes]:
        """Those that the program or the user gave. A tool's result could name any file."""
        messages = [Message.model_validate(each) for each in kwargs.get("messages") or ()]
        returned = places(
            [m for m in messages if m.role not in ("system", "user")], "file", "image"
        )
        given = [str(file) for file in kwargs.get("files") or () if file not in returned]
        self._files = {file: self._load(file) for file in given if not file.startswith("data:")}
        return {name_of(place): content for place, (_, content) in self._files.items()}

    def _load(self, place: str) -> tuple[str, bytes]:
        if place.startswith(_WEB):
            if place in self._files:
                return self._files[place]
            fetching = guard.fetch(place, allow_private=True, max_bytes=MAX_FILE_BYTES)
            return "", background.wait(fetching).body
        path, stamp = Path(_located(place, guarded=False)), ""
        with suppress(OSError):  # Reading it will say what is wrong.
            stamp = stamp_of(path.stat())
        if (kept := self._files.get(place)) and kept[0] == stamp:
            return kept
        if len(content := _read(path)) > MAX_FILE_BYTES:
            raise ConfigError(f"{path.name} is over 100 MB. Put it in {self.work_dir} instead.")
        return stamp, content
