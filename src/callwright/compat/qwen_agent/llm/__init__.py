from typing import Any

from .base import BaseChatModel, ModelServiceError

__all__ = ["BaseChatModel", "ModelServiceError", "get_chat_model"]


def get_chat_model(cfg: dict[str, Any] | str = "qwen-plus") -> BaseChatModel:
    """The model for a name, or for the dict that an agent takes as `llm`."""
    return BaseChatModel({"model": cfg} if isinstance(cfg, str) else cfg)
