"""The base class of tools, and the registry that lets `function_list` name them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeVar

from callwright.errors import ConfigError, ToolError
from callwright.jsontext import BadJSON, read_arguments
from callwright.tools.foreign import qwen_schema
from callwright.tools.schema import as_parameters
from callwright.tools.validation import Validator

from .._errors import ToolServiceError as ToolServiceError
from .._missing import attribute

__getattr__ = attribute

Kind = TypeVar("Kind", bound="type[BaseTool]")

# The tools that `function_list` can name.
TOOL_REGISTRY: dict[str, type["BaseTool"]] = {}


def register_tool(name: str, allow_overwrite: bool = False) -> Callable[[Kind], Kind]:
    """A class decorator that lets `function_list` name the tool."""

    def register(kind: Kind) -> Kind:
        taken = TOOL_REGISTRY.get(name)
        # A program's own "retrieval" takes the place of ours.
        if taken and not (allow_overwrite or taken.__module__.startswith(f"{__package__}.")):
            raise ConfigError(f"A tool named {name!r} already exists. Pass allow_overwrite=True.")
        if kind.name not in ("", name):
            raise ConfigError(f"{kind.__name__}.name is {kind.name!r}, not {name!r}. Use one name.")
        kind.name = name
        TOOL_REGISTRY[name] = kind
        return kind

    return register


class BaseTool(ABC):
    """A subclass sets `name`, `description` and `parameters`, and defines `call`."""

    name: str = ""
    description: str = ""
    parameters: Any = []  # noqa: RUF012
    file_access: bool = False

    def __init__(self, cfg: dict[str, Any] | None = None) -> None:
        self.cfg = cfg or {}
        if not self.name:
            raise ConfigError(f"{type(self).__name__} needs a name, or @register_tool(name).")
        try:
            self._validator()
        except ConfigError as error:
            raise ConfigError(f"Cannot use {self.name} as a tool: {error}") from None

    @abstractmethod
    def call(self, params: Any, **kwargs: Any) -> Any:
        """`params` is a JSON string."""

    @property
    def function(self) -> dict[str, Any]:
        """The definition that the model is sent."""
        return {"name": self.name, "description": self.description, "parameters": self.parameters}

    def _validator(self) -> Validator:
        return Validator(as_parameters(qwen_schema(self.parameters)), closed=False)

    def _verify_json_format_args(self, params: Any, strict_json: bool = False) -> dict[str, Any]:
        try:
            if isinstance(params, str):
                params = json.loads(params) if strict_json else read_arguments(params)[0][0]
            return self._validator().check(params)[0]
        except (BadJSON, json.JSONDecodeError) as error:
            raise ValueError(f"The arguments are not valid JSON: {error}") from None
        except ToolError as error:
            raise ValueError(str(error)) from None
