from ..agent import Agent
from .assistant import Assistant
from .fncall_agent import FnCallAgent
from .react_chat import ReActChat

__all__ = ["Agent", "Assistant", "FnCallAgent", "ReActChat"]
