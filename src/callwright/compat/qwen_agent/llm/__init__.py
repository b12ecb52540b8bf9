from typing import Any

from .base import BaseChatModel, ModelServiceError

__all__ = ["BaseChatModel", "ModelServiceError", "get_chat_model"]


def get_chat_model(cfg: dict[str, Any] | str = "qwen-plus") -> BaseChatModel:
    return BaseChatModel({"model": cfg} if isinstance(cfg, str) else cfg)
