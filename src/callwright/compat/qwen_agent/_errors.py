"""The errors that Qwen-Agent programs catch."""

from typing import Any

from callwright.errors import CallwrightError, ConfigError, ModelError


class _ServiceError(CallwrightError):
    def __init__(
        self,
        exception: Exception | None = None,
        code: str | None = None,
        message: str | None = None,
        extra: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(exception or f"{code}: {message}")
        self.exception, self.code, self.message, self.extra = exception, code, message, extra


class ModelServiceError(_ServiceError, ModelError):
    """The model service did not give a usable reply."""


class DocParserError(_ServiceError, ConfigError):
    """A document could not be read, or may not be."""


class ToolServiceError(_ServiceError):
    """Raised in a tool, it ends the run and reaches the program."""
