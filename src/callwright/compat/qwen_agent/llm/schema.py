"""Messages, which programs read both as objects and as dicts."""

from typing import Any, Literal, Self

from pydantic import BaseModel, model_validator

ROLE, CONTENT, REASONING_CONTENT, NAME = "role", "content", "reasoning_content", "name"
SYSTEM, USER, ASSISTANT, FUNCTION = "system", "user", "assistant", "function"
FILE, IMAGE, AUDIO, VIDEO = "file", "image", "audio", "video"
DEFAULT_SYSTEM_MESSAGE = ""


class _Record(BaseModel):
    def __init__(self, /, *values: Any, **named: Any) -> None:
        super().__init__(**dict(zip(type(self).model_fields, values, strict=False)), **named)

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)

    def __setitem__(self, key: str, value: Any) -> None:
        setattr(self, key, value)

    def get(self, key: str, default: Any = None) -> Any:
        return getattr(self, key, None) or default

    def model_dump(self, **options: Any) -> dict[str, Any]:
        return super().model_dump(**{"exclude_none": True, **options})

    def model_dump_json(self, **options: Any) -> str:
        return super().model_dump_json(**{"exclude_none": True, **options})

    def __str__(self) -> str:
        return str(self.model_dump())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"


class FunctionCall(_Record):
    """A call to a tool. `arguments` is JSON text."""

    name: str
    arguments: str


class ContentItem(_Record):
    """One part of a message's content. Exactly one field is set."""

    text: str | None = None
    image: str | None = None
    file: str | None = None
    audio: str | dict[str, Any] | None = None
    video: str | list[Any] | None = None

    @model_validator(mode="after")
    def _holds_one_thing(self) -> Self:
        if len(self.model_dump()) != 1:
            raise ValueError("a ContentItem holds exactly one of text, image, file, audio, video")
        return self

    def get_type_and_value(self) -> tuple[str, Any]:
        """The name of the field that is set, and its value."""
        return self.model_dump().popitem()

    @property
    def type(self) -> str:
        return self.get_type_and_value()[0]

    @property
    def value(self) -> Any:
        return self.get_type_and_value()[1]


class Message(_Record):
    """A message, which reads both as an object and as a dict."""

    role: Literal["system", "user", "assistant", "function"]
    content: str | list[ContentItem] = ""
    reasoning_content: str | list[ContentItem] | None = None
    name: str | None = None
    function_call: FunctionCall | None = None
    extra: dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _null_is_empty(cls, given: Any) -> Any:
        absent = isinstance(given, dict) and given.get("content") is None
        return given | {"content": ""} if absent else given
